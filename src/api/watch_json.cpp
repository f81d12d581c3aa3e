// Live answers, the log, the watch-list and its queue.
#include "api/json.h"
#include "api/json_values.h"
#include "api/live.h"
#include "api/log.h"
#include "api/watch.h"

namespace earmark::api {
namespace {

Json json_of_alert(const QueuedAlert& queued) {
  const Alert& alert = queued.alert;
  return {{"id", alert.id},
          {"time", local_time(alert.time)},
          {"speaker", alert.speaker},
          {"file", alert.source},
          {"channel", alert.channel > 0 ? Json(alert.channel) : Json()},
          {"start", rounded(alert.start)},
          {"llr", alert.llr},
          {"score", alert.score},
          {"rarity", alert.rarity},
          {"threshold", alert.threshold},
          {"difficult", alert.difficulty > 0},
          {"enrolled_audio", alert.enrolled_audio},
          {"chance", or_null(queued.chance)},
          {"priority", queued.priority},
          {"verdict", or_null(alert.verdict)}};
}

Json json_of_plan(const WatchPlan& plan, const WatchStatus& status) {
  return {{"model", plan.model},
          {"time", local_time(plan.time)},
          {"budget", plan.budget},
          {"calls_per_day", plan.calls_per_day},
          {"per_voice", plan.per_voice},
          {"enrolled", status.enrolled},
          {"sample_calls", plan.sample_calls},
          {"threshold", plan.threshold(status.enrolled)},
          {"forecast", plan.budget},
          {"forecast_low", plan.budget / plan.doubt},
          {"forecast_high", std::min(plan.calls_per_day, plan.budget * plan.doubt)},
          {"extrapolated", plan.extrapolated},
          {"raised", array_of(status.raised, [](const Raise& raise) {
             return Json{{"speaker", raise.speaker}, {"threshold_raise", raise.amount}, {"callers", raise.callers}};
           })}};
}

}  // namespace

std::string to_json(const LiveAnswer& result, const std::string& session) {
  Json json{{"seconds", rounded(result.seconds)},
            {"speech_seconds", rounded(result.speech_seconds)},
            {"enough", result.enough},
            {"enough_seconds", LiveStream::kEnoughToEnroll},
            {"decision", to_string(result.decision)},
            {"speaker", or_null(result.speaker)},
            {"llr", or_null(result.llr)},
            {"reason", result.reason},
            {"false_accept", result.false_accept},
            {"extrapolated", result.extrapolated}};
  if (!session.empty()) json["id"] = session;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_json(const Logbook& result) {
  const auto day = [](const Attendance& one) {
    return Json{{"date", one.date},
                {"speaker", one.speaker},
                {"first", local_time(one.first)},
                {"last", local_time(one.last)},
                {"times", one.times}};
  };
  const auto entry = [](const LogEntry& one) {
    return Json{{"time", local_time(one.time)},
                {"speaker", one.speaker},
                {"file", one.source},
                {"recorded", or_null(one.recorded)},
                {"way", one.way},
                {"model", one.model},
                {"false_accept", one.false_accept},
                {"threshold", one.threshold},
                {"rarity", one.rarity},
                {"llr", one.llr}};
  };
  if (result.by_day) return text_of({{"total", result.total}, {"days", array_of(result.days, day)}});
  return text_of({{"total", result.total}, {"entries", array_of(result.entries, entry)}});
}

std::string to_json(const WatchStatus& result) {
  return text_of({{"summary", result.summary()},
                  {"waiting", result.waiting},
                  {"plan", result.plan ? json_of_plan(*result.plan, result) : Json()},
                  {"failures", json_of(result.failures)}});
}

std::string to_json(const Screening& result) {
  return text_of({{"model", result.model},
                  {"enrolled", result.enrolled},
                  {"calls", result.calls},
                  {"alerts", array_of(result.alerts, json_of_alert)},
                  {"failures", json_of(result.failures)}});
}

std::string to_json(const ReviewQueue& result) {
  return text_of({{"waiting", result.waiting},
                  {"same", result.same},
                  {"different", result.different},
                  {"unsure", result.unsure},
                  {"alerts", array_of(result.alerts, json_of_alert)}});
}

}  // namespace earmark::api
