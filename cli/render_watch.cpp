// The log, the watch-list and its queue.
#include "api/log.h"
#include "api/watch.h"
#include "base/text.h"
#include "render.h"
#include "terminal.h"

namespace earmark::cli {
namespace {

std::string date_and_clock(int64_t time) { return api::local_time(time).substr(0, 19).replace(10, 1, " "); }

void print_alerts(const std::vector<api::QueuedAlert>& alerts) {
  if (alerts.empty()) return;
  say("  {:>6}  {:<24}  {:>6}  {:>6}  {:<9}  call", "alert", "speaker", "margin", "chance", "verdict");
  for (const auto& [alert, chance, priority] : alerts) {
    say("  {:>6}  {:<24}  {:+6.2f}  {:>6}  {:<9}  {}{} at {:.0f} s", alert.id,
        alert.speaker + (alert.difficulty > 0 ? " (difficult)" : ""), alert.rarity - alert.threshold,
        chance ? fmt::format("{:.0f}%", 100 * *chance) : "-", alert.verdict.empty() ? "-" : alert.verdict, alert.source,
        alert.channel > 0 ? fmt::format(", channel {},", alert.channel) : "", alert.start);
  }
}

}  // namespace

void render(const api::Logbook& result) {
  if (result.total == 0) return say("Nobody was recognized.");
  say("{}, the latest first:", count_of(result.total, "row"));
  for (const Attendance& day : result.days) {
    say("  {}  {:<24}  first {}, last {}, {}", day.date, day.speaker, date_and_clock(day.first).substr(11),
        date_and_clock(day.last).substr(11), count_of(static_cast<size_t>(day.times), "time"));
  }
  for (const LogEntry& entry : result.entries) {
    say("  {}  {:<24}  {:<8}  {:.1f} over a threshold of {:.1f} ({}, false accepts {:g})  {}",
        date_and_clock(entry.time), entry.speaker, entry.way, entry.rarity, entry.threshold, entry.model,
        entry.false_accept, entry.source);
  }
}

void render(const api::WatchStatus& result) {
  say("{}", result.summary());
  if (!result.plan) return;
  say("  The threshold is {:.2f}, set on {:.10} from {} with {}.", result.plan->threshold(result.enrolled),
      api::local_time(result.plan->time), count_of(result.plan->sample_calls, "call"), result.plan->model);
  for (const Raise& raise : result.raised)
    say("  It is {:.2f} higher for {}, whom {} different callers came near.", raise.amount, raise.speaker,
        raise.callers);
  if (result.waiting > 0) say("  Waiting for `earmark review`: {}.", count_of(result.waiting, "alert"));
}

void render(const api::Screening& result) {
  say("{} from {}, against {}.", count_of(result.alerts.size(), "new alert"), count_of(result.calls, "call"),
      count_of(result.enrolled, "speaker"));
  print_alerts(result.alerts);
}

void render(const api::ReviewQueue& result) {
  say("{} waiting. Verdicts so far: {} same, {} different, {} unsure.", count_of(result.waiting, "alert"), result.same,
      result.different, result.unsure);
  print_alerts(result.alerts);
}

}  // namespace earmark::cli
