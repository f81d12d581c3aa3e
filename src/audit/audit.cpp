#include "audit/audit.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"

namespace earmark {
namespace {

std::optional<DecisionShares> shares_of(const ClassScores& scores) {
  const auto total = static_cast<double>(std::reduce(scores.decisions.begin(), scores.decisions.end()));
  if (total == 0) return std::nullopt;
  DecisionShares shares{};
  for (size_t i = 0; i < shares.size(); ++i) shares[i] = static_cast<double>(scores.decisions[i]) / total;
  return shares;
}

void orient(ScoreTable& table, std::vector<double> ClassScores::* column, Direction direction) {
  if (direction != Direction::lower) return;
  for (double& score : table.targets.*column) score = -score;
  for (double& score : table.nontargets.*column) score = -score;
}

void refuse_backward(const Detection& detection, Direction direction, const std::string& name, std::string_view flag) {
  if (direction != Direction::unstated || detection.auc >= 0.5 - 1e-9) return;
  throw InputError(
      "{0}: the scores run backward: a target outscores a nontarget only {1:.0f}% of the time. Pass {2} "
      "lower if they are distances, or {2} higher to take them as they are; or the labels are swapped",
      name, 100 * detection.auc, flag);
}

void measure_systems(ScoreTable& table, Audit& audit) {
  const AuditOptions& options = audit.options;
  DetectionOptions detection = options.detection;
  if (options.threshold) detection.thresholds.push_back(audit.as_written(*options.threshold));
  audit.detection = orient_and_measure(table, options.direction, detection);
  audit.estimates = estimates_of(audit.detection, detection);
  const double threshold = options.threshold                   ? detection.thresholds.back()
                           : options.threshold_at_false_accept ? audit.detection.at_false_accept.threshold
                                                               : audit.detection.eer_threshold;
  audit.operating_point = audit.detection.roc.at(threshold);
  audit.operating_point.threshold = threshold;
  if (table.versus_name.empty()) return;

  orient(table, &ClassScores::versus, options.direction_of_versus());
  audit.comparison = compare_systems(table, options.detection);
  // The first system's direction is only a guess at the second's.
  const bool both_backward = audit.detection.auc < 0.5;
  if (!both_backward)
    refuse_backward(audit.comparison->second, options.versus_direction, table.versus_name, "--versus-direction");
}

void portray(const SpeakerTrials& trials, double eer, const Audit& audit, Portrait& portrait) {
  const AuditOptions& options = audit.options;
  portrait.profile = profile_speakers(trials, audit.operating_point.threshold);
  if (options.sections.published)
    portrait.zoo = published_zoo(trials, *portrait.profile, eer, options.detection.threads);
  if (options.portraits) portrait.matrix = matrix_of(trials, *portrait.profile, find_sex(audit.groupings));
}

// On trials within the sex, as the published studies have it.
void portray_each_sex(const SpeakerTrials& trials, Audit& audit) {
  const Grouping* sex = find_sex(audit.groupings);
  for (size_t group = 0; sex != nullptr && group < std::min(sex->values.size(), kMostSexes); ++group) {
    const auto within = [&](const ClassScores& all) {
      return filtered(
          all, [&](size_t i, uint32_t enrolled, uint32_t test) { return sex->of(all, i, enrolled, test) == group; });
    };
    const ClassScores targets = within(trials.targets);
    const ClassScores nontargets = within(trials.nontargets);
    if (targets.scores.empty() || nontargets.scores.empty()) continue;
    DetectionOptions options = audit.options.detection;
    options.thresholds = {audit.operating_point.threshold};
    Detection detection = measure_detection(targets.scores, nontargets.scores, options);
    Portrait portrait{sex->values[group], std::move(detection.roc), {}};
    if (audit.options.portraits) portrait.histograms = histograms_of(targets.scores, nontargets.scores);
    portray({trials.cast, targets, nontargets}, detection.eer_interpolated, audit, portrait);
    portrait.profile->pairs = {};
    audit.portraits.push_back(std::move(portrait));
  }
}

void resample(const SpeakerTrials& trials, Audit& audit) {
  const AuditOptions& options = audit.options;
  const SpeakerBootstrap bootstrap(trials.speakers(), options.resamples, options.seed, options.detection.threads);
  add_intervals(audit.estimates, audit.detection, options.detection, trials, bootstrap);
  if (audit.comparison) add_intervals(*audit.comparison, options.detection, trials, bootstrap);
  for (size_t i = 0; i < audit.groups.size(); ++i) {
    add_intervals(audit.groups[i], audit.groupings[i], audit.operating_point.threshold, trials, bootstrap);
  }
}

void audit_speakers(const SpeakerTrials& trials, Audit& audit, Progress& progress) {
  const AuditOptions& options = audit.options;
  const Sections& sections = options.sections;
  if (sections.published || sections.speakers || sections.groups || options.portraits) {
    portray(trials, audit.detection.eer_interpolated, audit, audit.portraits.front());
    Profile& profile = *audit.portraits.front().profile;
    for (size_t i = 0; i < audit.groups.size(); ++i)
      test_effect_on_scores(audit.groups[i], audit.groupings[i], profile);
    progress.advance();
    if (sections.speakers) {
      audit.verdicts =
          judge_speakers(trials, profile, audit.groupings,
                         {audit.operating_point.threshold, options.intervals, options.seed, options.detection.threads});
    }
    profile.pairs = {};
  }
  progress.advance();
  if (sections.groups && (sections.published || options.portraits)) portray_each_sex(trials, audit);
  progress.advance();
  if (options.intervals && trials.speakers() >= SpeakerBootstrap::kLeastSpeakers) resample(trials, audit);
}

// Dates that cannot be read spoil no other section.
void audit_aging(const ScoreTable& table, Audit& audit) {
  const AuditOptions& options = audit.options;
  const Resampling resampling = options.resampling();
  if (options.sections.aging_wanted) {
    audit.aging = measure_aging(table, audit.operating_point.threshold, resampling);
    return;
  }
  try {
    audit.aging = aging_if_dated(table, audit.operating_point.threshold, resampling);
  } catch (const InputError& error) {
    audit.aging_fault = error.what();
  }
}

}  // namespace

Detection orient_and_measure(ScoreTable& table, Direction direction, const DetectionOptions& options) {
  orient(table, &ClassScores::scores, direction);
  if (table.nontargets.scores.empty()) return {.eer_threshold = NAN};
  Detection detection = measure_detection(table.targets.scores, table.nontargets.scores, options);
  refuse_backward(detection, direction, table.name, "--direction");
  return detection;
}

Audit audit_scores(ScoreTable table, const AuditOptions& options) {
  constexpr size_t kSteps = 5;
  Progress progress(options.on_progress, "Auditing", kSteps);
  Audit audit{table.name,
              table.column,
              options,
              std::move(table.inferred),
              table.left_out,
              table.kept_self_trials,
              table.targets.unscored,
              table.nontargets.unscored,
              shares_of(table.targets),
              shares_of(table.nontargets)};
  measure_systems(table, audit);
  audit.portraits.push_back({"", audit.detection.roc, {}});
  if (!options.needs_speakers()) return audit;

  const int threads = options.detection.threads;
  if (options.portraits) audit.portraits[0].histograms = histograms_of(table.targets.scores, table.nontargets.scores);
  if (options.sections.checks) audit.checks = check_trials(table, threads);
  Groupings groupings = find_groupings(table, options.groups);
  audit.groupings = std::move(groupings.chosen);
  if (options.sections.groups) {
    for (const Grouping& grouping : audit.groupings) {
      audit.groups.push_back(measure_groups(table, grouping, audit.operating_point.threshold, threads));
    }
    audit.inferred.insert(audit.inferred.end(), groupings.notes.begin(), groupings.notes.end());
  }
  if (options.sections.aging) audit_aging(table, audit);
  progress.advance();

  if (!table.cast.speakers.empty()) keep_trials_with_speakers(table);
  audit.has_speakers =
      !table.cast.speakers.empty() && !table.targets.scores.empty() && !table.nontargets.scores.empty();
  if (audit.has_speakers) audit_speakers({table.cast, table.targets, table.nontargets}, audit, progress);
  audit.cast = std::move(table.cast);
  return audit;
}

}  // namespace earmark
