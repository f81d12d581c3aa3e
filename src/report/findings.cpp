#include "report/findings.h"

#include <algorithm>

#include "base/text.h"
#include "report/aging_findings.h"
#include "report/sentences.h"
#include "report/wording.h"

namespace earmark::report {
namespace {

void tell_detection(const Audit& audit, Sentences& out) {
  const Detection& found = audit.detection;
  out.add("The equal error rate is {}, on {} target and {} nontarget trials{}.",
          with_range(found.eer_interpolated, audit.estimates[0].interval, true), with_commas(found.targets),
          with_commas(found.nontargets),
          audit.has_speakers ? " of " + many(audit.cast.speakers.size(), "speaker") : "");
  const double rate = audit.options.detection.false_accept;
  if (std::isinf(found.at_false_accept.threshold)) {
    out.add("No threshold holds false accepts to {:g}% and accepts anyone.", 100 * rate);
  } else {
    out.add("To hold false accepts to {:g}%, accept from {} {}; that misses {} of targets{}.", 100 * rate,
            threshold(audit, found.at_false_accept.threshold), audit.as_written(1) > 0 ? "up" : "down",
            percent(found.miss_at_false_accept),
            rate * found.nontargets < 10 ? ", but so few nontargets cannot vouch for the rate" : "");
  }
  if (!audit.comparison) return;
  const SystemComparison& comparison = *audit.comparison;
  const Estimate& difference = comparison.differences[0];
  const std::string_view verdict = !difference.interval ? ""
                                   : difference.interval->low * difference.interval->high <= 0
                                       ? ", which chance could explain"
                                   : difference.value < 0 ? ": it is better"
                                                          : ": it is worse";
  out.add("On the same trials, {} has an equal error rate of {} against {}, a difference of {}{}.", comparison.name,
          percent(comparison.second.eer_interpolated), percent(comparison.first.eer_interpolated),
          with_range(difference.value, difference.interval, true), verdict);
}

std::string names_of_the_worst(const Audit& audit, Role role) {
  constexpr size_t kListed = 5;
  const std::vector<SpeakerVerdict>& speakers = audit.verdicts->roles[role].speakers;
  std::vector<size_t> named;
  for (size_t i = 0; i < speakers.size(); ++i) {
    if (speakers[i].standing == Standing::named) named.push_back(i);
  }
  std::ranges::stable_sort(named, {}, [&](size_t i) { return -speakers[i].errors.rate; });
  std::string list;
  for (size_t i = 0; i < std::min(kListed, named.size()); ++i) {
    const RoleProfile& profile = audit.verdicts->roles[role].profile;
    list += fmt::format("{}{} ({} of {})", i == 0 ? "" : ", ", shortened(audit.cast.speakers[named[i]]),
                        with_commas(profile.errors[named[i]]), with_commas(profile.trials[named[i]]));
  }
  return named.size() > kListed ? fmt::format("{} and {} more", list, with_commas(named.size() - kListed)) : list;
}

void tell_verdicts(const Audit& audit, Role role, Sentences& out) {
  constexpr PerRole<std::string_view> kMeanings = {"hard to recognize", "easy to imitate", "apt to pass as others"};
  const RoleVerdicts& verdicts = audit.verdicts->roles[role];
  const size_t named = verdicts.count(Standing::named);
  const size_t untested = verdicts.count(Standing::too_few_trials);
  const std::string too_few =
      untested == 0 ? "" : fmt::format(" For {}, there are too few trials to say.", many(untested, "speaker"));
  if (!verdicts.any_difference) {
    out.add("There are too few trials or sessions to say whether anyone is a {} ({}).", kRoleNames[role],
            kMeanings[role]);
  } else if (named == 0) {
    out.add("Nobody is shown to be a {} ({}){}.{}", kRoleNames[role], kMeanings[role],
            verdicts.any_difference->p < 0.01 ? ", though the speakers do differ" : "", too_few);
  } else {
    out.add("{} {} {}, {}. Their {}, against {} overall: {}.{}", many(named, "speaker"), named == 1 ? "is a" : "are",
            (named == 1 ? kRoleNames : kRolePlurals)[role], kMeanings[role], role == kGoat ? "misses" : "false accepts",
            percent(role == kGoat ? audit.detection.roc.miss_rate(audit.operating_point)
                                  : audit.detection.roc.false_alarm_rate(audit.operating_point)),
            names_of_the_worst(audit, role), too_few);
  }
}

void tell_zoo(const Audit& audit, const Zoo& zoo, Sentences& out) {
  const Concentration& misses = zoo.roles[kGoat].errors;
  const Concentration& accepts = zoo.roles[kLamb].errors;
  if (!misses.curve.empty() && !accepts.curve.empty() && misses.speakers >= 4) {
    const std::string by_chance = audit.verdicts
                                      ? fmt::format("; chance alone would give {} and {}",
                                                    percent(audit.verdicts->roles[kGoat].chance.share_of_worst_quarter),
                                                    percent(audit.verdicts->roles[kLamb].chance.share_of_worst_quarter))
                                      : "";
    out.add("The worst quarter of the enrolled speakers have {} of the misses and {} of the false accepts{}.",
            percent(misses.share_of_worst_quarter), percent(accepts.share_of_worst_quarter), by_chance);
  }
  if (zoo.enrollment.worst > zoo.enrollment.best) {
    out.add("Chosen in hindsight, each speaker's best enrollment gives an equal error rate of {}, and their worst {}.",
            percent(zoo.enrollment.best), percent(zoo.enrollment.worst));
  }
}

void tell_groups(const GroupColumn& column, Sentences& out) {
  constexpr size_t kListed = 3;
  const std::string name = shortened(column.name);
  const size_t before = out.all.size();
  bool compared = false;
  for (size_t kind = 0; kind < 2; ++kind) {
    std::vector<const Group*> worse;
    const Group* better = nullptr;
    for (const Group& group : column.groups) {
      const GroupRate& rate = group.rates[kind];
      compared = compared || rate.difference;
      if (rate.differs && rate.tally.rate() > rate.others) worse.push_back(&group);
      if (rate.differs && rate.tally.rate() < rate.others && better == nullptr) better = &group;
    }
    std::ranges::stable_sort(worse, {}, [&](const Group* group) { return -group->rates[kind].tally.rate(); });
    const bool any_worse = !worse.empty();
    if (!any_worse && better != nullptr) worse.push_back(better);
    std::string list;
    for (size_t i = 0; i < std::min(kListed, worse.size()); ++i) {
      const GroupRate& rate = worse[i]->rates[kind];
      list += fmt::format("{}'{}' has {} against {} for the rest", i == 0 ? "" : "; ", shortened(worse[i]->value),
                          with_range(rate.tally.rate(), rate.interval, true), percent(rate.others));
    }
    if (!list.empty())
      out.add("At the shared threshold, {} differ by {}: {}.", kind == 0 ? "misses" : "false accepts", name, list);
  }
  if (!compared || out.all.size() > before) return;
  const auto extremes = [&](size_t kind) {
    Interval found{NAN, NAN};
    for (const Group& group : column.groups) {
      const double rate = group.rates[kind].interval ? group.rates[kind].tally.rate() : NAN;
      found = {std::fmin(found.low, rate), std::fmax(found.high, rate)};
    }
    return range(found, true);
  };
  out.add("By {}, misses run from {} and false accepts from {}, which chance could explain.", name, extremes(0),
          extremes(1));
}

void tell_what_was_left_out(const Audit& audit, Sentences& out) {
  if (audit.unscored_targets + audit.unscored_nontargets > 0) {
    out.add("Left out for having no finite score: {} target and {} nontarget trials.",
            with_commas(audit.unscored_targets), with_commas(audit.unscored_nontargets));
  }
  if (audit.left_out.unlabeled > 0)
    out.add("Left out for having no label: {}.", many(audit.left_out.unlabeled, "trial"));
  constexpr size_t kMostLabels = 5;
  size_t told = 0;
  for (const auto& [label, count] : audit.left_out.other_labels) {
    if (told++ < kMostLabels) out.add("Left out for being labeled '{}': {}.", shortened(label), many(count, "trial"));
  }
  if (told > kMostLabels) out.add("Left out as well: the trials of {}.", many(told - kMostLabels, "further label"));
  if (audit.left_out.self_trials > 0) {
    out.add("Left out: {}, of a recording against itself; --keep-self-trials keeps them.",
            many(audit.left_out.self_trials, "self-trial"));
  }
  if (audit.kept_self_trials > 0) {
    out.add("Kept: {}, with one id on both sides. If that is one recording, the error rates are too low.",
            many(audit.kept_self_trials, "self-trial"));
  }
  if (audit.comparison) {
    const Detection& shared = audit.comparison->first;
    if (const size_t lacking =
            audit.detection.targets + audit.detection.nontargets - shared.targets - shared.nontargets;
        lacking > 0) {
      out.add("Left out of the comparison, for having no score in {}: {}.", audit.comparison->name,
              many(lacking, "trial"));
    }
  }
}

void tell_checks(const TrialChecks& checks, Sentences& out) {
  const auto tell = [&](const TrialChecks::Found& found, std::string_view what, std::string_view consequence) {
    if (found.count == 0) return;
    out.add("{}: {}, such as '{}'. {}", what, many(found.count, "trial"), shortened(found.example, 100), consequence);
  };
  tell(checks.duplicates, "Duplicates of an earlier trial", "Each counts as often as it is listed.");
  tell(checks.conflicting_labels, "Listed both as a target and as a nontarget", "Each counts as both.");
  tell(checks.against_speakers, "Labeled against their speakers", "They count for detection, and for no speaker.");
  tell(checks.unknown_speakers, "With a speaker who is not known", "They count for detection, and for no speaker.");
  if (checks.same_session_targets.count == 0) return;
  const std::string count = many(checks.same_session_targets.count, "trial");
  if (std::isnan(checks.eer_across_sessions)) {
    out.add("Every target is from one session ({}), so the error rates are likely too low.", count);
  } else {
    out.add("Targets from one session, which are easier: {}. Without them, the equal error rate is {}.", count,
            percent(checks.eer_across_sessions));
  }
}

}  // namespace

std::vector<std::string> findings(const Audit& audit) {
  Sentences out;
  tell_detection(audit, out);
  if (audit.verdicts) {
    for (const Role role : kRoles) tell_verdicts(audit, role, out);
    if (const auto& suspects = audit.verdicts->suspects; !suspects.empty()) {
      out.add(
          "{} {} scored far worse than the same speaker's others, which is not held against the speaker. The clearest "
          "is {}: {}.",
          with_commas(suspects.size()), suspects.size() == 1 ? "recording or session" : "recordings or sessions",
          suspect_name(audit, suspects[0]), suspect_fault(audit, suspects[0]));
    }
  }
  for (const GroupColumn& column : audit.groups) tell_groups(column, out);
  if (audit.aging) out.add_all(aging_headlines(*audit.aging));
  if (audit.everyone().zoo) tell_zoo(audit, *audit.everyone().zoo, out);
  if (const Detection& found = audit.detection; found.cllr > 1.25 * found.min_cllr + 0.05) {
    out.add(
        "The scores are not calibrated log likelihood ratios: Cllr is {}, and could be {}. Actual DCF assumes that "
        "they are.",
        number(found.cllr), number(found.min_cllr));
  }
  return out.all;
}

std::vector<std::string> cautions(const Audit& audit) {
  Sentences out;
  if (audit.detection.auc < 0.5 - 1e-9) out.add("Taken in this direction, the scores do worse than chance.");
  tell_what_was_left_out(audit, out);
  if (audit.checks) tell_checks(*audit.checks, out);
  if (audit.aging) out.add_all(cautions(*audit.aging));
  if (audit.aging && audit.options.direction == Direction::lower)
    out.add("Under aging, scores are negated, so that they rise with likeness.");
  if (!audit.aging_fault.empty()) out.add("Aging is not measured: {}.", audit.aging_fault);
  const AuditOptions& options = audit.options;
  if (!audit.has_speakers && options.needs_speakers()) {
    out.add("The speakers are not known, so there are no intervals and no goats, lambs or wolves. {}",
            audit.cast.has_ids
                ? "Name them with --meta (an utt2spk or a manifest) or --id-pattern."
                : "Pass --key with the trials' ids, or add the columns enroll_speaker and test_speaker.");
  }
  if (audit.has_speakers && options.intervals && !audit.estimates[0].interval) {
    out.add("There are too few speakers for intervals, which need {} or more.", SpeakerBootstrap::kLeastSpeakers);
  }
  if (audit.verdicts && !audit.cast.has_sessions) {
    out.add(fmt::runtime(
        audit.cast.has_ids
            ? "Sessions are not known, so each recording is taken for its own. If some share one, the verdicts are too "
              "sure; pass --meta with a column `session`."
            : "Nothing tells which trials share a recording, so nobody is judged; add the columns enroll and test."));
  }
  if (audit.verdicts && audit.verdicts->enrolled_as_models && audit.cast.has_ids) {
    out.add("Each speaker has one model, so a goat or lamb may only be badly enrolled.");
  }
  if (audit.verdicts && audit.verdicts->symmetric) {
    out.add(
        "Each pair of speakers is listed in one order only, so the verdicts take a score to hold both ways, and lambs "
        "and wolves are the same people.");
  }
  if (audit.verdicts && audit.verdicts->hidden_groupings > 0) {
    out.add(
        "The scores split the speakers into kinds, as sex or accent would, that no metadata explains. Lambs and wolves "
        "allow for {}; --meta with such columns does that better.",
        many(audit.verdicts->hidden_groupings, "such split"));
  }
  return out.all;
}

std::string methods(const Audit& audit) {
  const AuditOptions& options = audit.options;
  std::string text = fmt::format(
      "Scores are from column {} of {}, and {} ones are more alike. A trial is accepted from the threshold on, and "
      "equal "
      "scores are never parted. Errors of speakers and groups are counted at {}, {}. ",
      audit.column, audit.name, audit.as_written(1) > 0 ? "higher" : "lower",
      threshold(audit, audit.operating_point.threshold),
      options.threshold                   ? "as asked"
      : options.threshold_at_false_accept ? "which holds the false-accept rate"
                                          : "where the two error rates are closest");
  if (audit.estimates[0].interval) {
    text += fmt::format(
        "Intervals are 95% percentile intervals from {} resamples of the speakers, in which a nontarget trial is "
        "weighted "
        "by both its speakers; a rate's is no narrower than Wilson's. ",
        with_commas(options.resamples));
  }
  if (audit.verdicts) {
    text += fmt::format(
        "Goats, lambs and wolves are judged by a mean score whose standard error allows for effects of session, "
        "recording, pair and trial, with variances estimated within speakers. Nontarget scores are first adjusted "
        "for the other speaker and for the groups that the two share; where not everyone meets everyone, their "
        "standard errors are widened to the speakers' observed spread. A speaker is named if that mean is worse "
        "than the median speaker's by more than {} standard deviations, at a false discovery rate of {:g}% "
        "(Benjamini and Hochberg), and still at p < 0.05 without any one of their three weightiest sessions. "
        "Speakers' error rates are shrunken with a beta prior fitted to all. ",
        kLeastEffect, 100 * kFalseDiscoveryRate);
  }
  if (audit.everyone().zoo) {
    text +=
        "The published tests are those of Doddington et al. (1998) as Stoll (2011) describes them, and take every "
        "trial for independent. ";
  }
  if (audit.aging) text += methods(*audit.aging, options.resampling()) + ' ';
  return text + fmt::format("The seed is {}.", options.seed);
}

}  // namespace earmark::report
