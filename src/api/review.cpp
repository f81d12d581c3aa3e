#include "api/review.h"

#include <algorithm>
#include "audio/pcm.h"

#include "api/log.h"
#include "api/outputs.h"
#include "api/people.h"
#include "base/text.h"
#include "data/table.h"
#include "decisions/review.h"

namespace earmark::api {
namespace {

AlertStanding standing_of(const Alert& alert) { return {alert.rarity - alert.threshold, alert.difficulty}; }

bool is_settled(const Alert& alert) { return alert.verdict == "same" || alert.verdict == "different"; }

std::vector<Alert> all_alerts(const Settings& settings) {
  const std::optional<Store> store = Store::open(settings.store_path());
  return store ? WatchRecords(*store).alerts() : std::vector<Alert>();
}

Alert require_alert(const Store& store, int64_t id) {
  std::optional<Alert> alert = WatchRecords(store).alert(id);
  if (!alert) throw InputError("there is no alert {}; `earmark review` lists the numbers", id);
  return std::move(*alert);
}

}  // namespace

ReviewQueue review_queue(const ReviewRequest& request, const Settings& settings) {
  const std::vector<Alert> alerts = all_alerts(settings);
  std::vector<JudgedAlert> verdicts;
  for (const Alert& alert : alerts) {
    if (is_settled(alert)) verdicts.push_back({standing_of(alert), alert.verdict == "same"});
  }
  const AlertOdds odds(verdicts);
  const auto count = [&](const char* verdict) {
    return static_cast<size_t>(std::ranges::count(alerts, verdict, &Alert::verdict));
  };
  ReviewQueue queue{count(""), count("same"), count("different"), count("unsure")};
  for (const Alert& alert : alerts) {
    if (alert.verdict.empty() == request.done) continue;
    queue.alerts.push_back({alert, odds.learned() ? std::optional(odds.chance(standing_of(alert))) : std::nullopt,
                            odds.priority(standing_of(alert))});
  }
  if (!request.done) std::ranges::stable_sort(queue.alerts, std::greater(), &QueuedAlert::priority);
  if (request.limit >= 0) queue.alerts.resize(std::min(queue.alerts.size(), static_cast<size_t>(request.limit)));
  return queue;
}

Change give_verdict(int64_t alert, const std::string& verdict, const Settings& settings) {
  const std::string word = ascii_lower(trimmed(verdict));
  if (word != "same" && word != "different" && word != "unsure" && word != "none")
    throw InputError("the verdict is '{}', and has to be same, different, unsure or none", verdict);
  const OpenStore store = open_store(settings);
  const Transaction writing = store.transaction(Transaction::Kind::write);
  const std::string speaker = require_alert(store, alert).speaker;
  WatchRecords(store).judge(alert, word == "none" ? "" : word);
  writing.commit();
  if (word == "none") return {fmt::format("Alert {} is back in the queue.", alert), 1, 1};
  return {fmt::format("Alert {} {} {}.", alert,
                      word == "same"        ? "is"
                      : word == "different" ? "is not"
                                            : "may be",
                      speaker),
          1, 1};
}

PackedSpeech clip_of_alert(int64_t alert, AlertSide side, const Settings& settings) {
  constexpr size_t kLongestBytes = samples_in(20) * sizeof(int16_t);
  const OpenStore store = open_store(settings);
  const Transaction reading = store.transaction(Transaction::Kind::read);
  const std::string speaker = require_alert(store, alert).speaker;
  // The fullest recording that someone vouched for.
  const Recording best = std::ranges::max(store.recordings_of(speaker), {}, [](const Recording& one) {
    return std::tuple(one.has_speech, !one.renewal, one.seconds);
  });
  std::optional<PackedSpeech> clip =
      side == AlertSide::call ? WatchRecords(store).clip_of(alert) : store.speech_of(best.id);
  if (!clip) throw InputError("the store has no audio of {}", side == AlertSide::call ? "that call" : speaker);
  clip->samples.resize(std::min(clip->samples.size(), kLongestBytes));
  return std::move(*clip);
}

PackedSpeech both_clips_of_alert(int64_t alert, const Settings& settings) {
  PackedSpeech both = clip_of_alert(alert, AlertSide::call, settings);
  try {
    both.samples +=
        std::string(samples_in(1) * sizeof(int16_t), 0) + clip_of_alert(alert, AlertSide::enrolled, settings).samples;
  } catch (const InputError& error) {
    settings.notice(error.what());
  }
  return both;
}

Change save_alert(int64_t alert, const Path& out, const Settings& settings) {
  write_private_file(out, wav_of(both_clips_of_alert(alert, settings)), settings);
  return {fmt::format("Wrote the call, then the enrolled voice, to {}.", out.string())};
}

std::string verdicts_table(const Settings& settings) {
  std::string text = "enroll\ttest\tscore\tllr\tlabel\n";
  for (const Alert& alert : all_alerts(settings)) {
    if (!is_settled(alert)) continue;
    text += fmt::format("{}\t{}\t{}\t{}\t{}\n", table_cell(alert.speaker),
                        table_cell(fmt::format("{} #{}", alert.source, alert.id)), alert.score, alert.llr,
                        alert.verdict == "same" ? "target" : "nontarget");
  }
  return text;
}

Change export_verdicts(const Path& out, const Settings& settings) {
  const std::string table = verdicts_table(settings);
  write_private_file(out, table, settings);
  const auto rows = static_cast<size_t>(std::ranges::count(table, '\n') - 1);
  return {fmt::format("Wrote {} to {}.", count_of(rows, "verdict"), out.string()), 0, rows};
}

Change clear_clips(const std::optional<std::string>& before, const Settings& settings) {
  const int64_t end = start_of_date(before);
  OpenStore store = open_store(settings);
  const size_t removed = WatchRecords(store).remove_clips(end);
  if (removed > 0) scrub(store, settings);
  return {fmt::format("Removed the audio of {}.", count_of(removed, "call")), 0, removed};
}

}  // namespace earmark::api
