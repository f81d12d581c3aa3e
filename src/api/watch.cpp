#include "api/watch.h"

#include <algorithm>
#include <ctime>
#include <nlohmann/json.hpp>
#include <numeric>

#include "api/answers.h"
#include "api/batch.h"
#include "api/people.h"
#include "api/store_difficulty.h"
#include "base/bytes.h"
#include "base/text.h"
#include "decisions/voice_clusters.h"

namespace earmark::api {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchPlan, model, calibration, time, budget, calls_per_day, per_voice, sample_calls,
                                   share, center, spread, doubt, extrapolated)

namespace {

constexpr double kClipSeconds = 20;

std::string digest_of_calibration(const Model& model) {
  return sha256(fmt::format("{}{}{}{}", model.fingerprint(), bytes_of(model.plain.value().rare),
                            bytes_of(model.normalized.rare), model.cohort ? bytes_of(model.cohort->traits) : ""));
}

struct Caller {
  Voiceprint voiceprint;
  std::vector<Hit> hits;
  std::vector<Comparison> comparisons;  // one for each
  int channel = 0;
  double start = 0;
  std::string digest;
  std::optional<PackedSpeech> clip;
};

// The list, and the way that calls are heard against it.
class Lookout {
 public:
  Lookout(std::span<const Sample> calls, bool per_voice, const Settings& settings)
      : directory_(Directory::open(settings, {}, years_of(calls))), per_voice_(per_voice) {
    if (!model().plain)
      throw InputError("a watch-list takes a calibrated model of voices, and {} is not one", model().name);
    if (per_voice) require_telling_apart(model(), settings);
    ears_ = open_ears(model(), settings, calls);
    ears_.listening.keep_seconds = kClipSeconds;
    ears_.listening.words.reset();
  }

  const Directory& list() const { return *directory_; }
  const Model& model() const { return *directory_->model(); }

  // Those with enough speech. Their speech is kept if any hit reaches `clip_from`.
  std::vector<Caller> callers_in(const Sample& call, Use use, double clip_from) const {
    constexpr size_t kHits = 8;
    std::vector<Caller> callers;
    for (const auto& [voice, turns] : talkers_in(call)) {
      Caller caller{Listened(model(), call, voice, use).voiceprint};
      if (!caller.voiceprint.has_voice() || !has_enough_speech(caller.voiceprint.conditions)) continue;
      const Directory::Found found = directory_->search(Rule(Settings().false_accept), caller.voiceprint, kHits);
      for (const Ranked& entry : found.search.best) {
        caller.hits.push_back({found.name(entry), entry.comparison.rarity});
        caller.comparisons.push_back(entry.comparison);
      }
      if (caller.hits.empty()) continue;
      caller.channel = voice.channel;
      caller.start = call.span.start + (turns.empty() ? 0 : turns.front().start);
      caller.digest = sha256(voice.evidence.to_bytes());
      if (!voice.speech.empty() && strongest(caller.hits, {}).second >= clip_from)
        caller.clip =
            PackedSpeech::from(SoundView(voice.speech).first(std::min(voice.speech.size(), samples_in(kClipSeconds))));
      callers.push_back(std::move(caller));
    }
    return callers;
  }

 private:
  std::vector<Talker> talkers_in(const Sample& call) const {
    if (per_voice_) return hear_talkers(model(), ears_, call, 1);
    std::vector<Talker> talkers;
    for (Voice& voice : hear_voices(ears_.embedders, call, ears_.listening)) talkers.push_back({std::move(voice), {}});
    return talkers;
  }

  std::shared_ptr<const Directory> directory_;
  bool per_voice_;
  Ears ears_;
};

// Only the highest voices can alert, so only they are compared with each other. The rest count as a caller each.
std::vector<SampleVoice> sample_voices(const Model& model, std::vector<Caller> callers, double share, int threads) {
  constexpr size_t kMostGrouped = 3000;
  constexpr double kLeastLlrOfOneCaller = 4;
  std::ranges::stable_sort(callers, std::greater(), [](const Caller& one) { return strongest(one.hits, {}).second; });
  std::vector<Voiceprint> highest(std::min({callers.size(), kMostGrouped, 2 * voices_in_tail(callers.size(), share)}));
  for (size_t i = 0; i < highest.size(); ++i) highest[i] = std::move(callers[i].voiceprint);
  const std::vector<uint32_t> groups = group_voiceprints(model, highest, kLeastLlrOfOneCaller, threads);
  std::vector<SampleVoice> voices(callers.size());
  for (size_t i = 0, next = std::ranges::max(groups) + 1; i < voices.size(); ++i)
    voices[i] = {std::move(callers[i].hits), i < groups.size() ? groups[i] : next++};
  return voices;
}

}  // namespace

WatchStatus set_watch(const WatchRequest& request, const Settings& settings) {
  constexpr size_t kFewestVoices = 40;
  constexpr double kMostShare = 0.5;
  if (!(request.budget > 0 && request.budget <= kMostShare * request.calls_per_day && request.calls_per_day <= 1e9))
    throw InputError(
        "the budget is {:g} alerts in {:g} calls a day, and has to be above 0 and at most half of the calls",
        request.budget, request.calls_per_day);
  const std::vector<Sample> calls = dated_samples(request.sample, settings);
  const Lookout lookout(calls, request.per_voice, settings);
  std::vector<Caller> callers;
  std::vector<Failure> failures;
  hear_each(
      calls, settings, [&](size_t i) { return lookout.callers_in(calls[i], Use::both, HUGE_VAL); },
      [&](size_t, std::vector<Caller> found) { std::ranges::move(found, std::back_inserter(callers)); },
      [&](size_t, Failure failure) { failures.push_back(std::move(failure)); });
  if (callers.size() < kFewestVoices) {
    throw InputError("the sample has {} with enough speech, and it takes {}; a day's calls are best{}",
                     count_of(callers.size(), "voice"), kFewestVoices,
                     failures.empty() ? "" : ". " + failures.front().error);
  }
  const size_t heard = calls.size() - failures.size();
  const double share = std::min(kMostShare, request.budget / request.calls_per_day * static_cast<double>(heard) /
                                                static_cast<double>(callers.size()));
  const WatchFit fit = fit_watch(sample_voices(lookout.model(), std::move(callers), share, settings.thread_count()),
                                 lookout.list().size(), share, request.budget);
  const WatchPlan plan{lookout.model().name,
                       digest_of_calibration(lookout.model()),
                       std::time(nullptr),
                       request.budget,
                       request.calls_per_day,
                       request.per_voice,
                       heard,
                       share,
                       fit.tail.center,
                       fit.tail.spread,
                       fit.doubt,
                       fit.extrapolated};
  std::vector<Raise> raises;
  raises.reserve(fit.raises.size());
  for (const auto& [speaker, raised] : fit.raises)
    raises.push_back({speaker, raised.amount, static_cast<int64_t>(raised.callers)});
  {
    const OpenStore store = open_store(settings);
    const Transaction writing = store.transaction(Transaction::Kind::write);
    WatchRecords(store).set_plan(nlohmann::json(plan).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
                                 raises);
    writing.commit();
  }
  WatchStatus status = watch_status(settings);
  status.failures = std::move(failures);
  return status;
}

WatchStatus watch_status(const Settings& settings) {
  const std::optional<Store> store = Store::open(settings.store_path());
  if (!store) return {};
  const Transaction reading = store->transaction(Transaction::Kind::read);
  const WatchRecords records(*store);
  WatchStatus status{{}, store->count_names(), records.raises(), records.waiting()};
  if (const std::string plan = records.plan(); !plan.empty() && status.enrolled > 0)
    status.plan = nlohmann::json::parse(plan).get<WatchPlan>();
  return status;
}

std::string WatchStatus::summary() const {
  if (!plan) return "No budget is set. It takes some enrolled people, and a sample of ordinary calls.";
  const auto whole = [](double value) { return with_commas(static_cast<size_t>(value)); };
  return fmt::format(
      "Expect about {:g} false alerts a day from {} calls against {}; on nine days in ten, from {} to {}.{}{}",
      plan->budget, whole(plan->calls_per_day), count_of(enrolled, "speaker"),
      whole(std::floor(plan->budget / plan->doubt)),
      whole(std::ceil(std::min(plan->calls_per_day, plan->budget * plan->doubt))),
      plan->per_voice ? "" : " Each channel of a call is screened as one voice.",
      plan->extrapolated ? " That is extrapolated: too few of the sample's callers reach the threshold to vouch for it."
                         : "");
}

Screening screen(const Sources& calls, const Settings& settings) {
  const std::vector<Sample> samples = dated_samples(calls, settings);
  const WatchStatus status = watch_status(settings);
  if (!status.plan) throw InputError("no budget is set; start with: earmark watch set --budget N --calls N FILE...");
  const Lookout lookout(samples, status.plan->per_voice, settings);
  if (digest_of_calibration(lookout.model()) != status.plan->calibration) {
    throw ModelError(
        "the threshold was set for {} as it was then, and means nothing for {}; run `earmark watch set` again",
        status.plan->model, lookout.model().name);
  }
  Raises raises;
  for (const Raise& raise : status.raised) raises[raise.speaker] = {raise.amount};
  const double threshold = status.plan->threshold(lookout.list().size());
  Screening result{lookout.model().name, lookout.list().size()};
  std::vector<int64_t> fresh;
  const auto alert_for = [&](const Sample& call, const Caller& caller) {
    const auto [index, height] = strongest(caller.hits, raises);
    if (!(height >= threshold)) return;
    const auto& [speaker, rarity] = caller.hits[index];
    const Comparison& comparison = caller.comparisons[index];
    const Alert alert{0,
                      speaker,
                      std::time(nullptr),
                      call.id,
                      caller.channel,
                      caller.start,
                      caller.digest,
                      comparison.llr,
                      comparison.score,
                      rarity,
                      threshold + rarity - height,
                      std::max(rarity - height, threshold_raise_of(lookout.list().model(), speaker, settings))};
    const OpenStore store = open_store(settings);
    const Transaction writing = store.transaction(Transaction::Kind::write);
    if (const auto id = WatchRecords(store).add(alert, caller.clip)) fresh.push_back(*id);
    writing.commit();
  };
  hear_each(
      samples, settings, [&](size_t i) { return lookout.callers_in(samples[i], Use::as_test, threshold); },
      [&](size_t i, const std::vector<Caller>& callers) {
        ++result.calls;
        if (callers.empty()) settings.notice(fmt::format("{} has too little speech to screen", samples[i].id));
        for (const Caller& caller : callers) alert_for(samples[i], caller);
      },
      [&](size_t, Failure failure) { result.failures.push_back(std::move(failure)); });
  if (!fresh.empty()) result.alerts = review_queue({}, settings).alerts;
  std::erase_if(result.alerts,
                [&](const QueuedAlert& queued) { return !std::ranges::binary_search(fresh, queued.alert.id); });
  return result;
}

}  // namespace earmark::api
