#include "report/tables.h"

#include <algorithm>

#include "base/text.h"
#include "data/table.h"
#include "report/wording.h"

namespace earmark::report {
namespace {

std::string test_cell(const std::optional<TestResult>& test) {
  return test ? fmt::format("{}, {}", number(test->statistic), p_value(test->p)) : "-";
}

template <typename CellOf>
void add_role_row(TextTable& table, std::string name, CellOf cell_of) {
  table.rows.push_back({std::move(name), cell_of(kGoat), cell_of(kLamb), cell_of(kWolf)});
}

std::string exact(double value) { return std::isnan(value) ? "" : fmt::format("{:.6g}", value); }

}  // namespace

TextTable detection_table(const Audit& audit) {
  TextTable table{"Detection", {"Measure", "Value"}};
  const bool intervals = audit.estimates[0].interval.has_value();
  if (intervals) table.header.emplace_back("95% interval");
  std::vector<Estimate> second;
  if (audit.comparison) {
    table.header.insert(table.header.end(), {shortened(audit.comparison->name, 24), "Difference"});
    second = estimates_of(audit.comparison->second, audit.options.detection);
  }
  for (size_t i = 0; i < audit.estimates.size(); ++i) {
    const Estimate& estimate = audit.estimates[i];
    auto& row = table.rows.emplace_back(std::vector{estimate.name, with_range(estimate.value, {}, estimate.is_rate)});
    if (intervals) row.push_back(range(estimate.interval, estimate.is_rate));
    if (!audit.comparison) continue;
    const Estimate& difference = audit.comparison->differences[i];
    row.push_back(with_range(second[i].value, {}, estimate.is_rate));
    row.push_back(with_range(difference.value, difference.interval, estimate.is_rate));
  }
  table.rows.push_back({"Threshold of the EER", threshold(audit, audit.detection.eer_threshold)});
  if (audit.options.threshold) {
    const Roc& roc = audit.detection.roc;
    const std::string at = threshold(audit, audit.operating_point.threshold);
    table.rows.push_back({"Misses at " + at, percent(roc.miss_rate(audit.operating_point))});
    table.rows.push_back({"False accepts at " + at, percent(roc.false_alarm_rate(audit.operating_point))});
  }
  return table;
}

TextTable decision_table(const Audit& audit) {
  TextTable table{"The file's own decisions", {"Trials", "Match", "No match", "Cannot tell"}};
  for (const auto& [name, shares] :
       {std::pair{"Targets", audit.target_decisions}, {"Nontargets", audit.nontarget_decisions}}) {
    if (shares) table.rows.push_back({name, percent((*shares)[0]), percent((*shares)[1]), percent((*shares)[2])});
  }
  return table;
}

TextTable zoo_table(const Audit& audit, const Portrait& portrait) {
  TextTable table{"The published tests, which take trials for independent", {"Test", "Goats", "Lambs", "Wolves"}};
  if (!portrait.zoo) return table;
  const Zoo& zoo = *portrait.zoo;
  add_role_row(table, "F-test", [&](Role role) { return test_cell(zoo.roles[role].f); });
  add_role_row(table, "Kruskal-Wallis", [&](Role role) { return test_cell(zoo.roles[role].kruskal); });
  const bool balanced = zoo.roles[kLamb].durbin && zoo.roles[kWolf].durbin;
  add_role_row(table, balanced ? "Durbin" : "Skillings-Mack", [&](Role role) {
    return test_cell(balanced ? zoo.roles[role].durbin : zoo.roles[role].skillings_mack);
  });
  table.rows.push_back({"Unequal variances", test_cell(zoo.equal_variances), "-", "-"});
  table.rows.push_back({"Beyond the 2.5% tail", many(zoo.target_means.below.size(), "speaker"), "-",
                        many(zoo.highest_impostor_means.above.size(), "speaker")});
  const bool chance = audit.verdicts && portrait.group.empty();
  add_role_row(table, "Half the errors are from", [&](Role role) {
    const Concentration& errors = zoo.roles[role].errors;
    if (errors.curve.empty()) return std::string("-");
    return fmt::format("{} of {}", with_commas(errors.speakers_for_half), with_commas(errors.speakers));
  });
  if (chance)
    add_role_row(table, "  by chance alone",
                 [&](Role role) { return number(audit.verdicts->roles[role].chance.speakers_for_half); });
  add_role_row(table, "The worst quarter have",
               [&](Role role) { return percent(zoo.roles[role].errors.share_of_worst_quarter); });
  if (chance)
    add_role_row(table, "  by chance alone",
                 [&](Role role) { return percent(audit.verdicts->roles[role].chance.share_of_worst_quarter); });
  return table;
}

TextTable zoo_summary_table(const Portrait& portrait) {
  TextTable table{"Rank correlations, and the choice of recording", {"Measure", "Value"}};
  if (!portrait.zoo) return table;
  const Zoo& zoo = *portrait.zoo;
  for (const auto& [name, value] :
       {std::pair{"Lambs with wolves, by rank sums", zoo.lamb_wolf_rank_sums},
        {"Lambs with wolves, by means", zoo.lamb_wolf_means},
        {"Target mean with lamb mean", zoo.goat_lamb_means},
        {"Target mean with wolf mean", zoo.goat_wolf_means},
        {"A model's target mean with its highest impostor", zoo.highest_impostor_target_means}}) {
    if (value) table.rows.push_back({name, fmt::format("{:.2f}", *value)});
  }
  for (const auto& [name, choice] : {std::pair{"EER with the best, given and worst enrollment", zoo.enrollment},
                                     {"EER with those recordings as tests", zoo.swapped}}) {
    if (choice.speakers > 0)
      table.rows.push_back(
          {name, fmt::format("{}, {}, {}", percent(choice.best), percent(choice.given), percent(choice.worst))});
  }
  return table;
}

TextTable verdict_table(const Audit& audit) {
  TextTable table{"The verdicts, which allow for sessions, pairing and chance",
                  {"Speakers", "Goats", "Lambs", "Wolves"}};
  if (!audit.verdicts) return table;
  const PerRole<RoleVerdicts>& roles = audit.verdicts->roles;
  for (const auto& entry : {std::pair{"Named", Standing::named},
                            {"On one session only", Standing::rests_on_one_session},
                            {"Not shown to be one", Standing::ordinary},
                            {"Too few trials to say", Standing::too_few_trials}}) {
    add_role_row(table, entry.first, [&](Role role) { return with_commas(roles[role].count(entry.second)); });
  }
  add_role_row(table, "Do they differ at all?",
               [&](Role role) { return roles[role].any_difference ? p_value(roles[role].any_difference->p) : "-"; });
  add_role_row(table, "Spread, in deviations", [&](Role role) { return number(roles[role].speaker_deviation); });
  return table;
}

TextTable suspect_table(const Audit& audit) {
  TextTable table{"Recordings to listen to", {"Recording", "Speaker", "What is wrong"}};
  for (size_t i = 0; audit.verdicts && i < audit.verdicts->suspects.size(); ++i) {
    const SuspectRecording& suspect = audit.verdicts->suspects[i];
    table.rows.push_back({suspect_name(audit, suspect),
                          shortened(audit.cast.speakers[audit.cast.speaker_of(suspect.recording)]),
                          suspect_fault(audit, suspect)});
  }
  return table;
}

TextTable group_table(const GroupColumn& column) {
  TextTable table{fmt::format("By {}, at the shared threshold", shortened(column.name)),
                  {"Group", "Targets", "Misses", "Nontargets", "False accepts", "Own EER"}};
  std::vector<Group> groups = column.groups;
  // A long list is read from its top, where the groups that are best known should be.
  constexpr size_t kMostInOwnOrder = 8;
  if (groups.size() > kMostInOwnOrder) {
    std::ranges::stable_sort(groups, std::greater(), [](const Group& group) { return group.rates[0].tally.trials; });
  }
  if (column.mixed) groups.push_back(*column.mixed);
  for (const Group& group : groups) {
    auto& row = table.rows.emplace_back(std::vector{shortened(group.value, 32)});
    for (const GroupRate& rate : group.rates) {
      row.push_back(with_commas(rate.tally.trials));
      row.push_back(with_range(rate.tally.rate(), rate.interval, true) + (rate.differs ? " *" : ""));
    }
    row.push_back(percent(group.eer_interpolated));
  }
  return table;
}

std::vector<const Grouping*> speaker_groupings(const Audit& audit) {
  std::vector<const Grouping*> groupings;
  for (const Grouping& grouping : audit.groupings) {
    if (!grouping.of_speaker.empty()) groupings.push_back(&grouping);
  }
  return groupings;
}

std::string value_of(const Grouping& grouping, size_t speaker) {
  return grouping.of_speaker[speaker] == Grouping::kUnknown ? "" : grouping.values[grouping.of_speaker[speaker]];
}

std::string speakers_csv(const Audit& audit) {
  const std::vector<const Grouping*> groupings = speaker_groupings(audit);
  std::string text = "speaker,goat,lamb,wolf";
  for (const std::string_view role : kRoleNames) {
    for (const char* name :
         {"verdict", "trials", "errors", "mean_score", "rate", "rate_low", "rate_high", "effect", "q"}) {
      text += fmt::format(",{}_{}", role, name);
    }
  }
  for (const Grouping* grouping : groupings) (text += ',') += table_cell(grouping->name, ',');
  for (size_t i = 0; i < audit.cast.speakers.size(); ++i) {
    (text += '\n') += table_cell(audit.cast.speakers[i], ',');
    for (const RoleVerdicts& role : audit.verdicts->roles)
      text += role.speakers[i].standing == Standing::named ? ",true" : ",false";
    for (const Role role : kRoles) {
      const SpeakerVerdict& verdict = audit.verdicts->roles[role].speakers[i];
      const RoleProfile& profile = audit.verdicts->roles[role].profile;
      const Interval interval = verdict.errors.interval.value_or(Interval{NAN, NAN});
      text += fmt::format(",{},{},{}", to_string(verdict.standing), profile.trials[i], profile.errors[i]);
      for (const double value : {audit.as_written(profile.means[i]), verdict.errors.rate, interval.low, interval.high,
                                 verdict.effect, verdict.false_discovery_rate}) {
        (text += ',') += exact(value);
      }
    }
    for (const Grouping* grouping : groupings) (text += ',') += table_cell(value_of(*grouping, i), ',');
  }
  return text + '\n';
}

}  // namespace earmark::report
