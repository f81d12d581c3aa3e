#include "api/recognize.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "api/batch.h"
#include "api/enroll.h"
#include "api/ledger.h"
#include "api/models.h"
#include "api/people.h"
#include "api/profiles.h"
#include "api/store_difficulty.h"
#include "data/date.h"
#include "decisions/reasons.h"

namespace earmark::api {
namespace {

std::optional<double> if_known(double value) { return std::isnan(value) ? std::nullopt : std::optional(value); }

Answer answer_of(const Verdict& verdict, const Model& model, const Rule& rule, std::string reason,
                 const Settings& settings) {
  Answer answer{verdict.decision, {}, {}, model.name, std::move(reason), settings.false_accept, rule.extrapolated()};
  if (settings.explain) answer.explanation.emplace();
  if (!verdict.comparison) return answer;
  answer.llr = if_known(verdict.comparison->llr);
  answer.score = verdict.comparison->score;
  answer.gap_years = if_known(verdict.comparison->gap_years);
  answer.llr_without_gap = if_known(verdict.comparison->llr_without_gap);
  answer.gap_extrapolated = gap_is_extrapolated(model, verdict.comparison->gap_years);
  answer.reason += explain_gap(model, verdict.comparison->gap_years);
  answer.voice_llr = if_known(verdict.comparison->voice_llr);
  answer.words_llr = if_known(verdict.comparison->words_llr);
  if (answer.words_llr && model.words->name != model.name)
    answer.model = (answer.voice_llr ? model.name + " + " : "") + model.words->name;
  return answer;
}

void hold_to_own_threshold(const Rule& rule, const Verdict& verdict, const std::string& name, RaisedThresholds& raised,
                           Answer& answer) {
  if (answer.decision != Decision::match || !answer.voice_llr) return;
  answer.threshold_raise = raised.of(name);
  if (rule.accepts(verdict.comparison.value(), answer.threshold_raise)) return;
  answer.decision = Decision::cannot_tell;
  answer.reason = explain_lamb(*verdict.comparison, name);
}

struct Listened {
  Heard heard;
  Voiceprint voiceprint;
  std::shared_ptr<const Text> text;

  Listened() = default;
  Listened(const Model& model, const Sample& sample, const Voice& voice, Use use = Use::as_test)
      : heard{sample.id, voice.channel}, voiceprint(model.enroll({&voice.evidence}, use)), text(voice.evidence.text) {
    voiceprint.year = year_of(sample.date);
    heard.conditions = voiceprint.conditions;
    heard.words = text ? text->length() : 0;
  }

  Named named() const { return {heard.file == "-" ? std::string_view("standard input") : heard.file, voiceprint}; }
};

std::vector<Sample> dated_samples(const Sources& sources, const Settings& settings) {
  std::vector<Sample> samples = read_samples(sources, settings);
  if (settings.dates.size() > 1 && settings.dates.size() != sources.files.size())
    throw InputError("give one date for each file, in their order, or one for all");
  DateColumn column;
  for (const std::string& date : settings.dates) column.note(date);
  for (size_t i = 0; i < samples.size() && !settings.dates.empty(); ++i) {
    const std::string& date = settings.dates[settings.dates.size() == 1 ? 0 : i];
    if (samples[i].date.empty()) samples[i].date = is_today(date) ? today() : column.iso(date);
  }
  return samples;
}

// A renewal is enrolled as any recording is, so its speech is kept alike.
Ears ears_to_recognize(const Model& model, const Settings& settings, std::span<const Sample> samples) {
  Ears ears = open_ears(model, settings, samples);
  if (settings.renew) ears.listening.keep_seconds = kKeptSeconds;
  return ears;
}

bool matched_by_voice(const Answer& answer) { return answer.decision == Decision::match && answer.voice_llr; }

void explain(const Model& model, const Voiceprint& enrolled, const Listened& test, Answer& answer) {
  constexpr size_t kHabitsEachWay = 10;
  if (!answer.explanation || !share_words(enrolled, test.voiceprint) || (answer.voice_llr && !answer.words_llr)) return;
  answer.explanation = model.words->explain(enrolled.words, test.voiceprint.words, *test.text, kHabitsEachWay);
}

}  // namespace

PairAnswer compare(const Path& a, const Path& b, const Settings& settings) {
  const std::vector<Sample> samples = dated_samples({.files = {a, b}}, settings);
  if (settings.dates.size() == 1) throw InputError("--dates takes two, one for each recording: --dates 1990,2020-04");
  if (samples[0].is_text != samples[1].is_text && settings.transcripts.empty()) {
    const Sample& text = samples[samples[0].is_text ? 0 : 1];
    throw InputError("{} is text, and the other is not; compare two recordings, or two texts named .txt", text.id);
  }
  const Model model = choose_model(settings, {}, Needs::of(samples));
  const Ears ears = open_ears(model, settings, samples);
  std::array<Listened, 2> sides;
  parallel_for(sides.size(), settings.thread_count(), [&](size_t i) {
    // A call's second channel may be compared with a recording that has only one.
    Sample sample = samples[i];
    sample.any_channel_if_mono = true;
    sides[i] = {model, sample, ears.hear(sample), model.words ? Use::both : i == 0 ? Use::as_model : Use::as_test};
  });
  if (settings.channel > 1 && !samples[0].is_text && sides[0].heard.channel == 0 && sides[1].heard.channel == 0) {
    throw InputError("there is no channel {}: both files have only one", settings.channel);
  }
  const Rule rule(settings.false_accept);
  const Verdict verdict = judge(model, rule, sides[0].voiceprint, sides[1].voiceprint);
  Answer answer =
      answer_of(verdict, model, rule, explain_comparison(verdict, sides[0].named(), sides[1].named()), settings);
  const size_t longer = sides[0].heard.words >= sides[1].heard.words ? 0 : 1;
  explain(model, sides[longer].voiceprint, sides[1 - longer], answer);
  return {answer, {}, {sides[0].heard, sides[1].heard}};
}

PairAnswer verify(const std::string& name, const Path& file, const Settings& settings) {
  const std::vector<Sample> samples = dated_samples({.files = {file}}, settings);
  const Enrolled enrolled = read_enrolled(settings, Needs::of(samples), name);
  const Model& model = enrolled.model;
  const std::string speaker = clean_name(name);
  const Voice voice = ears_to_recognize(model, settings, samples).hear(samples[0]);
  const Listened test(model, samples[0], voice);
  const auto people = by_speaker(enrolled.recordings);
  const auto own = static_cast<size_t>(
      std::ranges::find_if(people, [&](auto recordings) { return recordings.front().speaker == speaker; }) -
      people.begin());
  const Lineup lineup(model, people, {&test.voiceprint.year, 1}, settings.thread_count(), own);
  const Voiceprint& person = lineup.voiceprints()[lineup.entries_for(test.voiceprint.year)[own]];
  const Rule rule(settings.false_accept);
  const Verdict verdict = judge(model, rule, person, test.voiceprint);
  Answer answer =
      answer_of(verdict, model, rule, explain_verification(verdict, {speaker, person}, test.named()), settings);
  RaisedThresholds raised(model, settings);
  hold_to_own_threshold(rule, verdict, speaker, raised, answer);
  explain(model, person, test, answer);
  Ledger ledger(model, settings);
  if (matched_by_voice(answer))
    answer.renewed = ledger.note({speaker, samples[0], voice, *verdict.comparison, settings.renew});
  ledger.close();
  return {answer, speaker, {test.heard}};
}

Identification identify(const IdentifyRequest& request, const Settings& settings) {
  if (request.top == 0) throw InputError("--top has to be at least 1");
  std::vector<Sample> samples = dated_samples(request.sources, settings);
  const Enrolled enrolled = read_enrolled(settings, Needs::of(samples));
  const Model& model = enrolled.model;
  add_lines(recipes_of(model), request.sources, settings, samples);
  const Ears ears = ears_to_recognize(model, settings, samples);
  const auto people = by_speaker(enrolled.recordings);
  std::vector<double> years(samples.size());
  std::ranges::transform(samples, years.begin(), [](const Sample& sample) { return year_of(sample.date); });
  const Lineup lineup(model, people, years, settings.thread_count());
  const std::span<const Voiceprint> list = lineup.voiceprints();
  const std::span<const std::string> names = lineup.names();
  const Rule rule(settings.false_accept, people.size());
  RaisedThresholds raised(model, settings);

  using Found = std::pair<Identity, std::optional<Sighting>>;
  const auto identity_of = [&](const Sample& sample, const Voice& voice) -> Found {
    const Listened test(model, sample, voice);
    const Search found =
        search(model, rule, list, lineup.entries_for(test.voiceprint.year), test.voiceprint, request.top);
    const Verdict verdict{found.decision, found.best.empty() ? std::nullopt : std::optional(found.best[0].comparison)};
    Identity identity{test.heard,
                      answer_of(verdict, model, rule, explain_search(found, names, list, test.named()), settings)};
    for (const auto& [index, comparison] : found.best) {
      identity.candidates.push_back({names[index], comparison.llr, comparison.score, comparison.rarity});
    }
    if (found.best.empty()) return {identity, {}};
    hold_to_own_threshold(rule, verdict, names[found.best[0].index], raised, identity.answer);
    explain(model, list[found.best[0].index], test, identity.answer);
    if (identity.answer.decision == Decision::match) identity.speaker = identity.candidates.front().speaker;
    if (!matched_by_voice(identity.answer)) return {identity, {}};
    return {identity, Sighting(*identity.speaker, sample, voice, *verdict.comparison, settings.renew)};
  };
  Identification result{model.name, people.size()};
  Ledger ledger(model, settings);
  hear_each(
      samples, settings,
      [&](size_t i) {
        std::vector<Found> identities;
        for (const Voice& voice : hear_voices(ears.embedders, samples[i], ears.listening)) {
          identities.push_back(identity_of(samples[i], voice));
        }
        return identities;
      },
      [&](size_t, std::vector<Found> identities) {
        for (auto& [identity, sighting] : identities) {
          identity.answer.renewed = sighting && ledger.note(*sighting);
          result.results.push_back(std::move(identity));
        }
      },
      [&](size_t, const Failure& failure) {
        Identity& unread = result.results.emplace_back();
        unread.recording.file = failure.file;
        unread.answer = answer_of({}, model, rule, failure.error, settings);
        unread.error = failure.error;
        result.failures.push_back(failure);
      },
      settings.renew ? kHeldWithSpeech : kHeldWithoutSpeech);
  ledger.close();
  return result;
}

}  // namespace earmark::api
