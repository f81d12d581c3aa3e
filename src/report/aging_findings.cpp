#include "report/aging_findings.h"

#include <algorithm>

#include "base/text.h"
#include "report/sentences.h"
#include "report/wording.h"

namespace earmark::report {
namespace {

Measured negated(const Measured& measured) {
  return {-measured.value, measured.interval
                               ? std::optional(Interval{-measured.interval->high, -measured.interval->low})
                               : std::nullopt};
}

void tell_slope(const Aging& aging, Sentences& out) {
  const CommonSlope& common = aging.within_speaker;
  if (std::isnan(common.slope.value)) {
    return out.add(
        "Aging cannot be told from the difference between sessions: no speaker has two gaps across sessions.");
  }
  const std::string basis = fmt::format("{} of {}, up to {} apart", many(common.trials, "trial"),
                                        many(common.slope.speakers, "speaker"), years(aging.longest_gap));
  if (common.decays()) {
    out.add("Scores fall with time: a speaker's score drops by {} for each year between two recordings, on {}.",
            with_range(negated(common.slope)), basis);
  } else if (common.claimed()) {
    out.add(
        "Scores rise with time, by {} for each year between two recordings, on {}. Aging would not do that; look for "
        "what else changed.",
        with_range(common.slope), basis);
  } else {
    out.add("No aging is shown: a speaker's score changes by {} a year, on {}; {}.", with_range(common.slope), basis,
            common.slope.interval && !common.slope.excludes_zero() ? "chance could explain that"
                                                                   : "that rests on too few speakers");
  }
}

void tell_misses(const Aging& aging, Sentences& out) {
  if (!aging.within_speaker.decays() || aging.by_gap.size() < 2 || std::isnan(aging.threshold)) return;
  const auto at = [](const GapErrors& band) {
    return fmt::format("{} at {}", with_range(band.miss_rate, true), gap_name(band.from, band.to));
  };
  out.add("At one threshold, misses are {}, and {}.", at(aging.by_gap.front()), at(aging.by_gap.back()));
}

void tell_horizon(const Aging& aging, Sentences& out) {
  const SessionVariability& sessions = aging.sessions;
  const Measured& horizon = sessions.horizon;
  if (std::isnan(horizon.value)) return;
  const std::string spread = fmt::format(
      "the spread of a speaker's scores between sessions {} (a deviation of {})",
      sessions.deviation_gap < 1 ? "of one year" : fmt::format("about {} apart", years(sessions.deviation_gap)),
      number(sessions.deviation));
  if (std::isinf(horizon.value)) {
    return out.add(
        "Aging does not outgrow session variability at the gaps that enough speakers have: the drop stays within {}.",
        spread);
  }
  const std::string interval = !horizon.interval ? ""
                               : std::isinf(horizon.interval->high)
                                   ? fmt::format(" (at least {:.1f})", horizon.interval->low)
                                   : fmt::format(" ({:.1f} to {:.1f})", horizon.interval->low, horizon.interval->high);
  out.add("Aging leaves session variability behind after about {}{}: the drop then exceeds {}.", years(horizon.value),
          interval, spread);
}

void tell_turn(const Aging& aging, Sentences& out) {
  const TurnSearch& turn = aging.turn;
  if (turn.found) {
    const TurningPoint& point = *turn.found;
    out.add(
        "The slope turns {} at about age {:.0f}{}: it is {} a year before that and {} after ({}).",
        point.slope_after.value < point.slope_before.value ? "down" : "up", point.age.value,
        point.age.interval ? fmt::format(" ({:.0f} to {:.0f})", point.age.interval->low, point.age.interval->high) : "",
        with_range(point.slope_before), with_range(point.slope_after), p_value(turn.p));
  } else if (turn.ages) {
    out.add("No age from {:.0f} to {:.0f} is shown to be a turning point ({}, and {} is needed).", turn.ages->low,
            turn.ages->high, p_value(turn.p), TurnSearch::kLevel);
  } else {
    out.add("A turning point was not looked for: that needs {}.",
            aging.has_ages ? "five speakers, recorded over a range of ages" : "ages, or years of birth");
  }
}

void tell_headings(const Aging& aging, Sentences& out) {
  for (const Heading heading : kHeadings) {
    const HeadingLines& lines = aging.headings[heading];
    if (lines.mean_slope.speakers == 0) continue;
    out.add("{} year, the mean slope is {}, and {} of {} {}.",
            heading == kForward ? "Forward from each speaker's first" : "Back from each speaker's last",
            with_range(lines.mean_slope), with_commas(lines.negative), many(lines.mean_slope.speakers, "line"),
            lines.negative == 1 ? "falls" : "fall");
  }
}

void tell_same_session(const Aging& aging, Sentences& out) {
  if (aging.same_session_trials == 0) return;
  const double times = aging.with_same_session.slope.value / aging.within_speaker.slope.value;
  out.add("Trials within a session are kept out ({}). With them, as Kelly and Harte had it, the slope would be {}{}.",
          with_commas(aging.same_session_trials), with_range(aging.with_same_session.slope),
          aging.within_speaker.decays() ? fmt::format(", or {:.1f} times as steep", times) : "");
}

void tell_comparison(const AgingStudy& study, Sentences& out) {
  if (!study.comparison)
    return out.add("The systems cannot be compared: each needs a slope, and targets that outscore its nontargets.");
  const AgingComparison& comparison = *study.comparison;
  std::string worse;
  std::string level;
  for (size_t s = 0; s < study.systems.size(); ++s) {
    if (s == comparison.least) continue;
    std::string& list = comparison.excess[s].excludes_zero() ? worse : level;
    list += fmt::format("{}{} ({})", list.empty() ? "" : ", ", shortened(study.systems[s].name),
                        percent(comparison.lost[s].value));
  }
  const std::string least = shortened(study.systems[comparison.least].name);
  const std::string lost = with_range(comparison.lost[comparison.least], true);
  if (worse.empty()) {
    return out.add(
        "No system is shown to age least. Each year, {} loses {} of its margin over impostors, and is not told apart "
        "from {}.",
        least, lost, level);
  }
  out.add("{} ages {}: each year it loses {} of its margin over impostors, which is less than {}{}.", least,
          level.empty() ? "least" : "less than some", lost, worse,
          level.empty() ? "" : ". It is not told apart from " + level);
}

}  // namespace

std::vector<std::string> aging_headlines(const Aging& aging) {
  Sentences out;
  tell_slope(aging, out);
  tell_horizon(aging, out);
  if (aging.turn.found) tell_turn(aging, out);
  return out.all;
}

std::vector<std::string> findings(const Aging& aging) {
  Sentences out;
  for (const auto tell : {tell_slope, tell_misses, tell_horizon, tell_turn, tell_headings, tell_same_session})
    tell(aging, out);
  return out.all;
}

std::vector<std::string> cautions(const Aging& aging) {
  Sentences out{aging.notes};
  if (aging.undated_trials > 0)
    out.add("Left out of aging, for lack of a date, an age or a speaker: {}.",
            many(aging.undated_trials, "target trial"));
  if (!aging.sessions_known)
    out.add("Where sessions are not known, aging takes a speaker's recordings of one date or age for one session.");
  return out.all;
}

std::string methods(const Aging& aging, const Resampling& resampling) {
  return fmt::format(
      "Aging follows the experiments of Kelly and Harte (2011), with recordings dated by {}. Slopes are per year of "
      "gap, forward and reverse alike, by least squares within speakers, and leave out trials within one session. "
      "Their 95% intervals are clustered by speaker, and a slope is claimed only if a jackknife over speakers excludes"
      " zero too. Aging leaves session variability behind where the mean score has dropped by one deviation of a "
      "speaker's scores between sessions. A turning point is fitted to pairs of recording years beside a free curve in"
      " the gap, and is reported at p <= {} in a test that flips speakers' signs and allows for the search over ages. "
      "{}A slope is an association: whatever else changes with the years, such as microphones, is in it.",
      aging.columns, TurnSearch::kLevel,
      resampling.resamples == 0 ? ""
                                : fmt::format("Other intervals are from {} resamples of the speakers, with seed {}. ",
                                              with_commas(resampling.resamples), resampling.seed));
}

std::vector<std::string> findings(const AgedSystem& system) {
  Sentences out{findings(system.aging)};
  if (const auto& causes = system.causes) {
    // A share is known to no better than a percent.
    const auto share = [](const Measured& part) {
      const auto whole = [](double value) { return std::lround(100 * value); };
      return fmt::format(
          "{}%{}", whole(part.value),
          part.interval ? fmt::format(" ({}% to {}%)", whole(part.interval->low), whole(part.interval->high)) : "");
    };
    out.add(
        "Undoing each speaker's drift in pitch and energy removes {} of the decay: {} for pitch, and {} for energy.",
        share(causes->both), share(causes->pitch), share(causes->energy));
  }
  return out.all;
}

std::vector<std::string> findings(const AgingStudy& study) {
  if (study.systems.size() == 1) return findings(study.systems.front());
  Sentences out;
  tell_comparison(study, out);
  for (const AgedSystem& system : study.systems) out.add("{}: {}", shortened(system.name), findings(system).front());
  return out.all;
}

std::vector<std::string> cautions(const AgingStudy& study) {
  Sentences out;
  if (study.negated) out.add("Scores are negated, so that they rise with likeness.");
  for (const AgedSystem& system : study.systems) {
    if (system.unscored > 0)
      out.add("Left out for having no score from {}: {}.", shortened(system.name),
              many(system.unscored, "target trial"));
    for (std::string& caution : cautions(system.aging)) {
      if (std::ranges::count(out.all, caution) == 0) out.all.push_back(std::move(caution));
    }
  }
  return out.all;
}

}  // namespace earmark::report
