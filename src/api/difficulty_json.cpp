#include "api/difficulty.h"
#include "api/json.h"
#include "api/json_values.h"

namespace earmark::api {
namespace {

Json json_of_outcome(const PairOutcome& outcome) {
  return {{"pairs", outcome.pairs},
          {"trials", outcome.trials},
          {"false_accept_rate", outcome.false_accept_rate},
          {"min_dcf", outcome.min_dcf}};
}

Json json_of_evaluation(const PairEvaluation& evaluation) {
  Json json{{"scores", evaluation.system},
            {"same_sex", evaluation.same_sex},
            {"threshold", evaluation.threshold},
            {"all", json_of_outcome(evaluation.all)}};
  for (const MeasureOutcomes& outcomes : evaluation.measures) {
    for (size_t n = 0; n < kPairSelections.size(); ++n) {
      const PairOutcome& outcome = outcomes.selections[n];
      Json& entry = json["measures"][outcomes.measure][kPairSelections[n].key] = json_of_outcome(outcome);
      entry["false_accept_change"] = outcome.false_accept_change;
      entry["false_accept_change_interval"] =
          outcome.interval ? Json{outcome.interval->low, outcome.interval->high} : Json();
      entry["min_dcf_change"] = outcome.min_dcf_change;
    }
  }
  return json;
}

Json json_of_ranking(const report::PairStudy& study, size_t measure) {
  const auto pair = [&](const RankedPair& one) {
    return Json{{"speakers", Json::array({study.speakers[one.first], study.speakers[one.second]})},
                {"distance", study.measures[measure].distance(one.squared_distance)}};
  };
  const auto regular = [&](const Regular& one) {
    return Json{{"speaker", study.speakers[one.speaker]}, {"pairs", one.pairs}, {"expected", one.expected}};
  };
  const PairRanking& ranking = study.rankings[measure];
  return {{"description", study.measures[measure].description},
          {"pairs", ranking.pairs},
          {"most_similar", array_of(ranking.nearest, pair)},
          {"least_similar", array_of(ranking.farthest, pair)},
          {"often_similar", array_of(ranking.often_near, regular)},
          {"often_dissimilar", array_of(ranking.often_far, regular)}};
}

Json json_of_foresight(const PerSide<Foresight>& sides) {
  Json json;
  for (const Side side : kSides) {
    json[kSideKeys[side]] = {{"speakers", sides[side].speakers},
                             {"rank_correlation", sides[side].rank_correlation},
                             {"thresholds", array_of(sides[side].thresholds, [](const Confusion& at) {
                                return Json{{"threshold", at.threshold},
                                            {"precision", at.precision},
                                            {"recall", at.recall},
                                            {"specificity", at.specificity},
                                            {"f_measure", at.f_measure}};
                              })}};
  }
  return json;
}

}  // namespace

std::string to_json(const RankedPairs& result) {
  const report::PairStudy& study = result.study;
  Json json{{"speakers", study.speakers.size()},
            {"by", study.measures[study.listed].name},
            {"share", study.share},
            {"same_sex", study.same_sex}};
  for (size_t m = 0; m < study.measures.size(); ++m)
    json["measures"][study.measures[m].name] = json_of_ranking(study, m);
  json["evaluations"] = array_of(study.evaluations, json_of_evaluation);
  json["findings"] = report::pair_findings(study);
  json["cautions"] = study.cautions;
  json["written"] = array_of(result.written, [](const Path& path) { return path.string(); });
  json["failures"] = json_of(result.failures);
  return text_of(json);
}

std::string to_json(const PredictorTrained& result) {
  return text_of(
      {{"out", result.out.string()},
       {"method", result.method},
       {"model", or_null(result.model)},
       {"column", result.column},
       {"speakers", result.speakers},
       {"share", result.share},
       {"held_out",
        {{"one_recording", json_of_foresight(result.from_one)}, {"several", json_of_foresight(result.from_several)}}},
       {"failures", json_of(result.failures)}});
}

std::string to_json(const Predictions& result) {
  const auto row = [&](const Prediction& prediction) {
    Json json{{"speaker", prediction.speaker}, {"recordings", prediction.recordings}};
    for (const Side side : kSides) json[kSideKeys[side]] = prediction.difficulty[side];
    for (const Side side : kSides)
      json[std::string("difficult_") + kSideKeys[side]] = prediction.difficulty[side] >= result.threshold;
    if (!result.predictor.empty()) return json;
    json["threshold_raise"] = prediction.threshold_raise;
    json["nearest"] = array_of(prediction.nearest, [](const NearSpeaker& near) {
      return Json{{"speaker", near.speaker}, {"score", near.score}, {"llr", near.llr}, {"confused", near.confused}};
    });
    json["warnings"] = prediction.warnings;
    return json;
  };
  return text_of({{"model", or_null(result.model)},
                  {"predictor", or_null(result.predictor.string())},
                  {"threshold", result.threshold},
                  {"speakers", array_of(result.speakers, row)},
                  {"check", result.check ? json_of_foresight(*result.check) : Json()},
                  {"failures", json_of(result.failures)}});
}

}  // namespace earmark::api
