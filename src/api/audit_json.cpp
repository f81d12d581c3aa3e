#include "api/json.h"
#include "api/json_values.h"

namespace earmark::api {
namespace {

Json json_of(const Detection& detection) {
  Json min_dcf;
  for (size_t i = 0; i < kUsualCosts.size(); ++i) min_dcf[std::string(kUsualCosts[i].name)] = detection.min_dcf[i];
  return {{"targets", detection.targets},
          {"nontargets", detection.nontargets},
          {"distinct_scores", detection.distinct_scores},
          {"eer_interpolated", detection.eer_interpolated},
          {"eer_rocch", detection.eer_rocch},
          {"eer_threshold", detection.eer_threshold},
          {"misses", detection.misses},
          {"false_alarms", detection.false_alarms},
          {"min_dcf", min_dcf},
          {"cllr", detection.cllr},
          {"min_cllr", detection.min_cllr}};
}

Json json_of(const DecisionShares& shares) {
  Json json;
  for (size_t i = 0; i < shares.size(); ++i) json[std::string(kDecisionNames[i])] = shares[i];
  return json;
}

}  // namespace

std::string to_json(const Audit& result) {
  Json json{{"column", result.column},
            {"direction", result.direction == Direction::lower ? "lower" : "higher"},
            {"unscored", {{"targets", result.unscored_targets}, {"nontargets", result.unscored_nontargets}}},
            {"unlabeled", result.unlabeled},
            {"detection", json_of(result.detection)}};
  if (result.target_decisions && result.nontarget_decisions) {
    json["decisions"] = {{"targets", json_of(*result.target_decisions)},
                         {"nontargets", json_of(*result.nontarget_decisions)}};
  }
  return text_of(json);
}

}  // namespace earmark::api
