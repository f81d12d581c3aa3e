#include "api/live.h"

#include <utility>

#include "api/answers.h"
#include "api/people.h"

namespace earmark::api {
namespace {

Rule rule_for_each_look(const Directory& directory, const Settings& settings) {
  return Rule(settings.false_accept, directory.size() * LiveTurn::kLooksCounted);
}

std::shared_ptr<const Directory> directory_for(const Sample& source, const Settings& settings) {
  return Directory::open(settings, {}, years_of({&source, 1}));
}

}  // namespace

LiveStream::LiveStream(Aim aim, std::string source, Settings settings)
    : aim_(aim), source_{std::move(source)}, settings_(std::move(settings)) {
  settings_.check();
  if (!settings_.dates.empty()) source_.date = given_date(settings_.dates.front());
  latest_.false_accept = settings_.false_accept;
  if (aim_ == Aim::count_speech) return;
  const auto directory = directory_for(source_, settings_);
  if (!directory->model()->plain)
    throw InputError("a live answer takes a calibrated model of voices, and {} is not one", directory->model()->name);
  open_ears(*directory->model(), settings_);
  latest_.extrapolated = rule_for_each_look(*directory, settings_).extrapolated();
}

void LiveStream::take_step(SoundView step) {
  turn_.feed(step);
  latest_.seconds += seconds_of(step.size());
  latest_.enough = turn_.seconds_found() >= kEnoughToEnroll;
  if (aim_ == Aim::count_speech) latest_.speech_seconds = turn_.seconds_found();
}

std::vector<LiveAnswer> LiveStream::feed(SoundView sound) {
  waiting_.insert(waiting_.end(), sound.begin(), sound.end());
  std::vector<LiveAnswer> answers;
  const Sound all = std::exchange(waiting_, {});
  SoundView rest = all;
  for (; rest.size() >= LiveTurn::kStep; rest = rest.subspan(LiveTurn::kStep)) {
    take_step(rest.first(LiveTurn::kStep));
    if (++steps_ % LiveTurn::kStepsEachLook != 0) continue;
    look();
    answers.push_back(latest_);
  }
  waiting_.assign(rest.begin(), rest.end());
  return answers;
}

const LiveAnswer& LiveStream::finish() {
  if (!waiting_.empty()) take_step(std::exchange(waiting_, {}));
  look();
  return latest_;
}

void LiveStream::look() {
  // Among so many looks, a first word would now and then rule out the right person.
  constexpr double kLeastSecondsToRuleOut = 3;
  if (aim_ == Aim::count_speech) return;
  const auto directory = directory_for(source_, settings_);
  const Model& model = *directory->model();
  const std::optional<Voice> voice = turn_.look(model, open_ears(model, settings_).listening);
  if (std::exchange(turn_answered_, turn_.number()) != turn_.number()) {
    logged_.reset();
    latest_ = {.seconds = latest_.seconds,
               .enough = latest_.enough,
               .reason = "Not yet sure: nobody is speaking.",
               .false_accept = latest_.false_accept,
               .extrapolated = latest_.extrapolated};
  }
  if (!voice) return;
  const auto [identity, sighting] =
      recognize(*directory, rule_for_each_look(*directory, settings_), source_, *voice, 2, settings_);
  const Answer& answer = identity.answer;
  latest_.speech_seconds = voice->evidence.conditions.seconds;
  const bool too_soon = answer.decision == Decision::no_match && latest_.speech_seconds < kLeastSecondsToRuleOut;
  latest_.decision = too_soon ? Decision::cannot_tell : answer.decision;
  latest_.speaker = identity.speaker;
  latest_.llr = answer.llr;
  latest_.reason = latest_.decision == Decision::cannot_tell ? "Not yet sure: keep speaking." : answer.reason;
  latest_.extrapolated = answer.extrapolated;
  if (!sighting || std::exchange(logged_, identity.speaker) == identity.speaker) return;
  Ledger ledger(model, settings_, "listen");
  ledger.note(*sighting);
  ledger.close();
}

}  // namespace earmark::api
