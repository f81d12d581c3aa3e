// What is NaN or infinite is written as null.
#include "api/aging_json.h"
#include "api/json.h"
#include "api/json_values.h"
#include "report/tables.h"

namespace earmark::api {
namespace {

constexpr PerRole<const char*> kErrorKeys = {"misses", "false_alarms_by_enroll", "false_alarms_by_test"};

using api::json_of;

Json& at_key(Json& json, const Estimate& estimate) { return json[Json::json_pointer('/' + estimate.key)]; }

void add_estimates(Json& json, const std::vector<Estimate>& estimates) {
  for (const Estimate& estimate : estimates) at_key(json, estimate) = estimate.value;
  for (const Estimate& estimate : estimates) {
    if (estimate.interval) at_key(json["ci95"], estimate) = json_of(estimate.interval);
  }
}

Json json_of(const Roc& roc, const RocPoint& point, double threshold) {
  return {
      {"threshold", threshold}, {"miss_rate", roc.miss_rate(point)}, {"false_alarm_rate", roc.false_alarm_rate(point)}};
}

// `sign` turns a score back into the file's own direction.
Json json_of(const Detection& detection, const std::vector<Estimate>& estimates, double false_accept, double sign) {
  Json json{{"targets", detection.targets},
            {"nontargets", detection.nontargets},
            {"distinct_scores", detection.distinct_scores},
            {"eer_threshold", sign * detection.eer_threshold + 0},
            {"misses", detection.misses},
            {"false_alarms", detection.false_alarms},
            {"auc", detection.auc},
            {"at_false_accept",
             json_of(detection.roc, detection.at_false_accept, sign * detection.at_false_accept.threshold + 0)}};
  json["at_false_accept"]["allowed"] = false_accept;
  add_estimates(json, estimates);
  return json;
}

Json json_of(const DecisionShares& shares) {
  Json json;
  for (size_t i = 0; i < shares.size(); ++i) json[std::string(kDecisionNames[i])] = shares[i];
  return json;
}

Json json_of(const ChoiceOfRecording& choice) {
  if (choice.speakers == 0) return {};
  return {{"speakers", choice.speakers},
          {"eer_best", choice.best},
          {"eer_given", choice.given},
          {"eer_worst", choice.worst}};
}

void add_test(Json& json, const std::string& name, const std::string& statistic,
              const std::optional<TestResult>& test) {
  json[statistic] = test ? Json(test->statistic) : Json();
  json[name + "_df"] = !test ? Json() : test->df_within > 0 ? Json::array({test->df, test->df_within}) : Json(test->df);
  json[name + "_p"] = test ? Json(test->p) : Json();
}

Json json_of(const Zoo& zoo, const Cast& cast) {
  const auto names = [&](const std::vector<uint32_t>& speakers) {
    return array_of(speakers, [&](uint32_t i) { return cast.speakers[i]; });
  };
  Json json{{"speaker_pairs", zoo.speaker_pairs}};
  for (const Role role : kRoles) {
    const RoleTests& tests = zoo.roles[role];
    Json of_role;
    add_test(of_role, "f", "f", tests.f);
    add_test(of_role, "kruskal", "kruskal_h", tests.kruskal);
    if (role == kGoat) {
      add_test(of_role, "variance", "variance_f", zoo.equal_variances);
      of_role["below_2.5_percentile"] = zoo.target_means.below.size();
      of_role["above_97.5_percentile"] = zoo.target_means.above.size();
      of_role["speakers_below"] = names(zoo.target_means.below);
    } else {
      add_test(of_role, "skillings_mack", "skillings_mack", tests.skillings_mack);
      add_test(of_role, "durbin", "durbin_t1", tests.durbin);
    }
    if (role == kLamb)
      of_role["highest_impostor"] = {{"models", zoo.models}, {"above_mean_target", zoo.models_outscored}};
    if (role == kWolf) {
      of_role["mean_highest"] = {{"below_2.5_percentile", zoo.highest_impostor_means.below.size()},
                                 {"above_97.5_percentile", zoo.highest_impostor_means.above.size()},
                                 {"speakers_above", names(zoo.highest_impostor_means.above)}};
    }
    of_role[role == kGoat ? "lowest_mean" : "highest_mean"] = names(tests.most_extreme);
    json[std::string(kRolePlurals[role])] = std::move(of_role);
  }
  json["spearman"] = {{"lamb_wolf_rank_sums", or_null(zoo.lamb_wolf_rank_sums)},
                      {"lamb_wolf_means", or_null(zoo.lamb_wolf_means)},
                      {"goat_lamb_means", or_null(zoo.goat_lamb_means)},
                      {"goat_wolf_means", or_null(zoo.goat_wolf_means)},
                      {"highest_impostor_target_means", or_null(zoo.highest_impostor_target_means)}};
  for (const Role role : kRoles) {
    const Concentration& errors = zoo.roles[role].errors;
    json[kErrorKeys[role]] = {{"speakers", errors.speakers},
                              {"speakers_for_half", errors.speakers_for_half},
                              {"share_of_worst_quarter", errors.share_of_worst_quarter}};
  }
  json["enrollment"] = json_of(zoo.enrollment);
  json["enrollment_swapped"] = json_of(zoo.swapped);
  return json;
}

Json json_of(const Group& group) {
  Json json{{"targets", group.rates[0].tally.trials},
            {"nontargets", group.rates[1].tally.trials},
            {"eer_interpolated", group.eer_interpolated},
            {"eer_rocch", group.eer_rocch}};
  for (size_t kind = 0; kind < 2; ++kind) {
    const GroupRate& rate = group.rates[kind];
    const std::string name = kind == 0 ? "miss_rate" : "fa_rate";
    json[name + "_at_pooled_threshold"] = rate.tally.rate();
    json[name + "_ci95"] = json_of(rate.interval);
    json[name + "_of_others"] = rate.others;
    json[name + "_difference_ci95"] = json_of(rate.difference);
    json[name + "_differs"] = rate.difference ? Json(rate.differs) : Json();
  }
  json["speakers"] = group.rates[0].speakers;
  return json;
}

void add_groups(Json& json, const Audit& audit) {
  json["groups"] = Json::object();
  for (const GroupColumn& column : audit.groups) {
    Json groups = Json::object();
    for (const Group& group : column.groups) {
      groups[group.value] = json_of(group);
      groups[group.value]["mean_target_score"] = audit.as_written(group.rates[0].tally.mean());
      groups[group.value]["mean_nontarget_score"] = audit.as_written(group.rates[1].tally.mean());
    }
    Json effects;
    for (const Role role : kRoles)
      add_test(effects[std::string(kRolePlurals[role])], "kruskal", "kruskal_h", column.effect_on_scores[role]);
    json["groups"][column.name] = {{"sides_differ", column.mixed ? json_of(*column.mixed) : Json()},
                                   {"effect_on_mean_scores", effects}};
    json["by_" + column.name] = std::move(groups);
  }
}

Json json_of(const RoleVerdicts& verdicts) {
  Json json;
  for (const Standing standing :
       {Standing::named, Standing::rests_on_one_session, Standing::ordinary, Standing::too_few_trials}) {
    json[std::string(to_string(standing))] = verdicts.count(standing);
  }
  add_test(json, "any_difference", "any_difference_f", verdicts.any_difference);
  json["speaker_deviation"] = verdicts.speaker_deviation;
  json["variances"] = {{"session", verdicts.variances[kSession]},
                       {"recording", verdicts.variances[kRecording]},
                       {"pair", verdicts.variances[kPair]},
                       {"trial", verdicts.variances[kTrial]}};
  const ChanceShares& chance = verdicts.chance;
  json["by_chance"] = chance.curve.empty() ? Json()
                                           : Json{{"speakers_for_half", chance.speakers_for_half},
                                                  {"share_of_worst_quarter", chance.share_of_worst_quarter},
                                                  {"share_range95", json_of(chance.share_range)}};
  return json;
}

Json speaker_row(const Audit& audit, const std::vector<const Grouping*>& groupings, size_t speaker) {
  const Cast& cast = audit.cast;
  Json row{{"speaker", cast.speakers[speaker]}};
  for (const Role role : kRoles)
    row[std::string(kRoleNames[role])] = audit.verdicts->roles[role].speakers[speaker].standing == Standing::named;
  const size_t first = cast.speaker_starts[speaker];
  const size_t last = cast.speaker_starts[speaker + 1] - 1;
  row["recordings"] = last - first + 1;
  row["sessions"] =
      cast.has_sessions ? Json(cast.recordings[last].session - cast.recordings[first].session + 1) : Json();
  for (const Role role : kRoles) {
    const SpeakerVerdict& verdict = audit.verdicts->roles[role].speakers[speaker];
    const RoleProfile& profile = audit.verdicts->roles[role].profile;
    row[fmt::format("as_{}", kRoleNames[role])] = {{"verdict", to_string(verdict.standing)},
                                                   {"trials", profile.trials[speaker]},
                                                   {"errors", profile.errors[speaker]},
                                                   {"independent_trials", verdict.independent_trials},
                                                   {"rate", verdict.errors.rate},
                                                   {"rate_ci95", json_of(verdict.errors.interval)},
                                                   {"mean_score", audit.as_written(profile.means[speaker])},
                                                   {"effect", verdict.effect},
                                                   {"standard_error", verdict.standard_error},
                                                   {"p", verdict.p},
                                                   {"q", verdict.false_discovery_rate}};
  }
  for (const Grouping* grouping : groupings)
    row["groups"][grouping->name] = or_null(report::value_of(*grouping, speaker));
  return row;
}

void add_verdicts(Json& json, const Audit& audit) {
  const Cast& cast = audit.cast;
  for (const Role role : kRoles)
    json["verdicts"][std::string(kRolePlurals[role])] = json_of(audit.verdicts->roles[role]);
  json["suspect_recordings"] = array_of(audit.verdicts->suspects, [&](const SuspectRecording& suspect) {
    const ListedRecording& first = cast.recordings[suspect.recording];
    return Json{
        {"recordings", array_of(recordings_of(suspect, cast), [&](uint32_t i) { return cast.recordings[i].id; })},
        {"session", or_null(first.session_name)},
        {"speaker", cast.speakers[first.speaker]},
        {"role", kRoleNames[suspect.role]},
        {"z", suspect.z},
        {"trials", suspect.tally.trials},
        {"errors", suspect.tally.errors},
        {"mean_score", audit.as_written(suspect.tally.mean())},
        {"sounds_like", suspect.sounds_like == kNoIndex ? Json() : Json(cast.speakers[suspect.sounds_like])}};
  });
  const std::vector<const Grouping*> groupings = report::speaker_groupings(audit);
  Json rows = Json::array();
  for (size_t i = 0; i < cast.speakers.size(); ++i) rows.push_back(speaker_row(audit, groupings, i));
  json["speakers"] = std::move(rows);
}

Json checks_of(const Audit& audit) {
  Json json{{"self_trials", audit.left_out.self_trials + audit.kept_self_trials},
            {"self_trials_kept", audit.kept_self_trials},
            {"other_labels", audit.left_out.other_labels}};
  if (!audit.checks) return json;
  json.update({{"duplicates", audit.checks->duplicates.count},
               {"conflicting_labels", audit.checks->conflicting_labels.count},
               {"labels_against_speakers", audit.checks->against_speakers.count},
               {"unknown_speakers", audit.checks->unknown_speakers.count},
               {"same_session_targets", audit.checks->same_session_targets.count},
               {"eer_across_sessions", audit.checks->eer_across_sessions}});
  return json;
}

}  // namespace

std::string to_json(const Audited& result) {
  const Audit& audit = result.audit;
  const DetectionOptions& options = audit.options.detection;
  const double sign = audit.as_written(1);
  Json json{{"column", audit.column},
            {"direction", sign < 0 ? "lower" : "higher"},
            {"findings", result.findings},
            {"cautions", result.cautions},
            {"inferred", audit.inferred},
            {"unscored", {{"targets", audit.unscored_targets}, {"nontargets", audit.unscored_nontargets}}},
            {"unlabeled", audit.left_out.unlabeled},
            {"checks", checks_of(audit)},
            {"seed", audit.options.seed},
            {"detection", json_of(audit.detection, audit.estimates, options.false_accept, sign)},
            {"operating_point",
             json_of(audit.detection.roc, audit.operating_point, audit.as_written(audit.operating_point.threshold))}};
  if (audit.target_decisions && audit.nontarget_decisions) {
    json["decisions"] = {{"targets", json_of(*audit.target_decisions)},
                         {"nontargets", json_of(*audit.nontarget_decisions)}};
  }
  if (const auto& comparison = audit.comparison) {
    const auto of_system = [&](const Detection& detection, double its_sign) {
      return json_of(detection, estimates_of(detection, options), options.false_accept, its_sign);
    };
    json["comparison"] = {
        {"name", comparison->name},
        {"first", of_system(comparison->first, sign)},
        {"second", of_system(comparison->second, audit.options.direction_of_versus() == Direction::lower ? -1 : 1)}};
    add_estimates(json["comparison"]["difference"], comparison->differences);
  }
  for (const Portrait& portrait : audit.portraits) {
    if (portrait.zoo)
      (portrait.group.empty() ? json["zoo"] : json["zoo"]["by_sex"][portrait.group]) =
          json_of(*portrait.zoo, audit.cast);
  }
  if (audit.options.sections.groups) add_groups(json, audit);
  if (audit.aging) json["aging"] = json_of(*audit.aging);
  if (audit.verdicts) add_verdicts(json, audit);
  json["written"] = array_of(result.written, [](const Path& path) { return path.string(); });
  return text_of(json);
}

}  // namespace earmark::api
