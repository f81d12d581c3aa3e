// What is NaN or infinite is written as null.
#include "api/aging_json.h"

#include "api/aging.h"
#include "api/json.h"
#include "report/aging_findings.h"

namespace earmark::api {
namespace {

std::string gap_key(double from, double to) { return fmt::format("[{:.1f}, {:.1f})", from, to); }

Json json_as(const char* name, const Measured& measured) {
  return {{name, measured.value}, {"ci95", api::json_of(measured.interval)}};
}

void put_measured(Json& json, const std::string& name, const Measured& measured) {
  json[name] = measured.value;
  json[name + "_ci95"] = api::json_of(measured.interval);
}

Json common_slope_json(const CommonSlope& common) {
  return {{"trials", common.trials},
          {"speakers", common.slope.speakers},
          {"slope", common.slope.value},
          {"cluster_se", common.slope.standard_error},
          {"ci95", api::json_of(common.slope.interval)},
          {"jackknife_ci95", api::json_of(common.jackknifed.interval)},
          {"claimed", common.claimed()}};
}

Json mean_slope_json(const SpeakerRatio& mean) {
  Json json{{"speakers", mean.speakers}};
  json.update(json_as("mean_slope", mean));
  return json;
}

Json heading_json(const Aging& aging, Heading heading) {
  const HeadingLines& lines = aging.headings[heading];
  Json json = mean_slope_json(lines.mean_slope);
  json["negative"] = lines.negative;
  json["least_span"] = lines.least_span;
  json["keeping_same_video"] = mean_slope_json(lines.mean_slope_with_same_session);
  json["by_age"] = array_of(lines.by_age, [](const DecadeSlope& decade) {
    Json row{{"from_age", decade.from_age}, {"speakers", decade.slope.speakers}};
    row.update(json_as("slope", decade.slope));
    return row;
  });
  json["windows"] = array_of(lines.windows, [&](const AgingLine& window) {
    return Json{{"speaker", aging.speakers[window.speaker].name},
                {"age", window.age},
                {"longest_gap", window.across.most_x},
                {"slope", window.across.slope()}};
  });
  return json;
}

Json sessions_json(const SessionVariability& sessions) {
  Json json{{"deviation", sessions.deviation}, {"at_gap", sessions.deviation_gap}};
  put_measured(json, "exceeded_at_gap", sessions.horizon);
  for (const GapDistribution& band : sessions.distributions) {
    Json& row = json["distributions"][band.one_session ? "same_session" : gap_key(band.from, band.to)];
    row = {{"trials", band.trials.count},
           {"speakers", band.speakers},
           {"mean_gap", band.trials.mean_x},
           {"mean_score", band.trials.mean_y},
           {"deviation", std::sqrt(band.trials.yy / static_cast<double>(band.trials.count - 1))}};
    put_measured(row, "drop", band.drop);
  }
  return json;
}

Json turning_point_json(const std::optional<TurningPoint>& point) {
  if (!point) return {};
  Json json = json_as("age", point->age);
  put_measured(json, "slope_before", point->slope_before);
  put_measured(json, "slope_after", point->slope_after);
  return json;
}

Json speaker_slopes_json(const Aging& aging) {
  Json rows = Json::array();
  for (uint32_t i = 0; i < aging.speakers.size(); ++i) {
    const SpeakerAging& speaker = aging.speakers[i];
    if (speaker.across.count == 0) continue;
    rows.push_back({{"speaker", speaker.name},
                    {"trials", speaker.across.count},
                    {"longest_gap", speaker.across.most_x},
                    {"youngest", speaker.youngest},
                    {"oldest", speaker.oldest},
                    {"slope", speaker.across.slope()},
                    {"forward", aging.headings[kForward].slope_of(i)},
                    {"reverse", aging.headings[kReverse].slope_of(i)}});
  }
  return rows;
}

Json aged_system_json(const AgedSystem& system) {
  Json json = api::json_of(system.aging);
  json["explained"] = nullptr;
  if (const auto& causes = system.causes) {
    put_measured(json["explained"], "pitch", causes->pitch);
    put_measured(json["explained"], "energy", causes->energy);
    put_measured(json["explained"], "both", causes->both);
  }
  return json;
}

}  // namespace

Json json_of(const std::optional<Interval>& interval) {
  return interval ? Json::array({interval->low, interval->high}) : Json();
}

Json json_of(const Aging& aging) {
  Json json{{"same_video_trials", aging.same_session_trials},
            {"undated_trials", aging.undated_trials},
            {"longest_gap", aging.longest_gap},
            {"threshold", aging.threshold},
            {"within_speaker", common_slope_json(aging.within_speaker)},
            {"within_speaker_keeping_same_video", common_slope_json(aging.with_same_session)},
            {"per_speaker", mean_slope_json(aging.mean_slope)},
            {"by_gap", Json::object()}};
  json["per_speaker"]["negative"] = aging.negative_slopes;
  for (const GapErrors& band : aging.by_gap) {
    Json& row = json["by_gap"][gap_key(band.from, band.to)];
    row = {{"trials", band.trials.count}, {"speakers", band.mean_score.speakers}};
    put_measured(row, "mean_score", band.mean_score);
    put_measured(row, "miss_rate", band.miss_rate);
  }
  json["session_variability"] = sessions_json(aging.sessions);
  json["turning_point"] = turning_point_json(aging.turn.found);
  json["turning_point_search"] = {{"ages", json_of(aging.turn.ages)}, {"p", aging.turn.p}};
  for (const Heading heading : kHeadings) json[kHeadingNames[heading]] = heading_json(aging, heading);
  json["speakers"] = speaker_slopes_json(aging);
  return json;
}

Json gap_json_of(const CalibratedScores& result) {
  if (!result.gap.learned()) return {};
  Json json{{"weights", result.gap.weights},
            {"longest_years", result.gap.longest_years},
            {"trials_beyond", result.beyond_longest_gap},
            {"by_gap", Json::object()}};
  for (const GapCost& band : result.by_gap) {
    json["by_gap"][gap_key(band.from, band.to)] = {
        {"targets", band.targets}, {"cllr_without_gap", band.cllr_without}, {"cllr", band.cllr}};
  }
  return json;
}

std::string to_json(const Aged& result) {
  const AgingStudy& study = result.study;
  Json json{{"findings", result.findings},          {"cautions", result.cautions},
            {"inferred", study.inferred},           {"seed", study.resampling.seed},
            {"system", study.systems.front().name}, {"aging", aged_system_json(study.systems.front())}};
  for (size_t s = 0; s < study.systems.size() && study.systems.size() > 1; ++s) {
    const AgedSystem& system = study.systems[s];
    Json row{{"system", system.name}, {"findings", report::findings(system)}};
    put_measured(row, "margin_lost", study.comparison ? study.comparison->lost[s] : Measured());
    put_measured(row, "more_than_least", study.comparison ? study.comparison->excess[s] : Measured());
    row["aging"] = aged_system_json(system);
    json["systems"].push_back(std::move(row));
  }
  if (study.comparison) json["ages_least"] = study.systems[study.comparison->least].name;
  json["written"] = array_of(result.written, [](const Path& path) { return path.string(); });
  json["failures"] =
      array_of(result.failures, [](const Failure& one) { return Json{{"file", one.file}, {"error", one.error}}; });
  return text_of(json);
}

}  // namespace earmark::api
