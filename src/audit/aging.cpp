#include "audit/aging.h"

#include <algorithm>

#include "base/error.h"
#include "math/hypothesis.h"
#include "scoring/gap_calibration.h"

namespace earmark {
namespace {

CommonSlope common_slope(std::span<const LineSums> speakers) {
  CommonSlope common;
  std::vector<RatioPart> parts;
  for (const LineSums& line : speakers) {
    common.trials += line.count;
    if (line.count > 0) parts.push_back(RatioPart::of_slope(line));
  }
  common.slope = ratio_over_speakers(parts);
  common.jackknifed = jackknifed_ratio(parts);
  return common;
}

void fit_slopes(const DatedTrials& trials, Aging& aging) {
  std::vector<LineSums> across(trials.speakers());
  std::vector<LineSums> all(trials.speakers());
  std::vector<RatioPart> slopes;
  for (size_t speaker = 0; speaker < trials.speakers(); ++speaker) {
    SpeakerAging& own = aging.speakers.emplace_back(SpeakerAging{trials.cast.speakers[speaker], {}});
    trials.for_each_of(speaker, [&](const DatedTrial& trial) {
      (trial.one_session ? all[speaker] : own.across).add(trial.gap, trial.score);
      for (const uint32_t side : {trial.enrolled, trial.test}) {
        own.youngest = std::fmin(own.youngest, trials.dating.ages[side]);
        own.oldest = std::fmax(own.oldest, trials.dating.ages[side]);
        aging.sessions_known =
            aging.sessions_known && (trial.gap > 0 || !trials.cast.recordings[side].session_name.empty());
      }
    });
    all[speaker].merge(across[speaker] = own.across);
    aging.has_ages = aging.has_ages || !std::isnan(own.oldest);
    aging.longest_gap = std::max(aging.longest_gap, own.across.most_x);
    if (!own.has_own_slope()) continue;
    slopes.push_back({own.across.slope()});
    aging.negative_slopes += own.across.slope() < 0 ? 1 : 0;
  }
  aging.within_speaker = common_slope(across);
  aging.with_same_session = common_slope(all);
  aging.mean_slope = ratio_over_speakers(slopes);
  aging.same_session_trials = aging.with_same_session.trials - aging.within_speaker.trials;
  aging.undated_trials = trials.targets.scores.size() - aging.with_same_session.trials;
}

std::vector<GapErrors> errors_by_gap(const DatedTrials& trials, double threshold) {
  std::vector<GapErrors> bands;
  bands.reserve(kReportedGaps);
  for (size_t band = 0; band < kReportedGaps; ++band)
    bands.push_back({kReportedGapEdges[band], kReportedGapEdges[band + 1]});
  std::array<std::vector<RatioPart>, kReportedGaps> scores;
  std::array<std::vector<RatioPart>, kReportedGaps> misses;
  for (size_t speaker = 0; speaker < trials.speakers(); ++speaker) {
    std::array<LineSums, kReportedGaps> lines{};
    std::array<double, kReportedGaps> missed{};
    trials.for_each_of(speaker, [&](const DatedTrial& trial) {
      if (trial.one_session) return;
      const size_t band = reported_gap(trial.gap);
      lines[band].add(trial.gap, trial.score);
      missed[band] += trial.score < threshold ? 1 : 0;
    });
    for (size_t band = 0; band < kReportedGaps; ++band) {
      if (lines[band].count == 0) continue;
      const auto count = static_cast<double>(lines[band].count);
      bands[band].trials.merge(lines[band]);
      scores[band].push_back({count * lines[band].mean_y, count});
      misses[band].push_back({missed[band], count});
    }
  }
  for (size_t band = 0; band < kReportedGaps; ++band) {
    bands[band].mean_score = ratio_over_speakers(scores[band]);
    if (std::isnan(threshold)) continue;
    SpeakerRatio& rate = bands[band].miss_rate = ratio_over_speakers(misses[band]);
    if (rate.interval) rate.interval = widened_for_rate(*rate.interval, rate.value, bands[band].trials.count);
  }
  std::erase_if(bands, [](const GapErrors& band) { return band.trials.count == 0; });
  return bands;
}

}  // namespace

std::optional<Aging> aging_if_dated(const ScoreTable& table, double threshold, const Resampling& resampling) try {
  if (table.cast.speakers.empty() || !has_dates_or_ages(table.cast.attributes)) return std::nullopt;
  const Dating dating = date_recordings(table.cast);
  const DatedTrials trials{table.cast, table.targets, dating};
  Aging aging{.columns = dating.columns, .notes = dating.notes, .threshold = threshold};
  fit_slopes(trials, aging);
  if (std::isnan(aging.with_same_session.slope.value)) return std::nullopt;
  if (!table.nontargets.scores.empty()) aging.mean_nontarget = mean_of(table.nontargets.scores);
  aging.by_gap = errors_by_gap(trials, threshold);
  aging.headings = fit_aging_lines(trials);
  aging.sessions = compare_with_sessions(trials, resampling);
  if (!aging.within_speaker.decays()) aging.sessions.horizon = {};
  if (aging.has_ages) aging.turn = find_turning_point(trials, resampling);
  return aging;
} catch (const InputError& error) {
  throw InputError("{} or its metadata: {}", table.name, error.what());
}

Aging measure_aging(const ScoreTable& table, double threshold, const Resampling& resampling) {
  if (table.cast.speakers.empty()) {
    throw InputError(
        "{}: aging is measured within speakers, and they are not known; name them with --meta or --id-pattern",
        table.name);
  }
  if (!has_dates_or_ages(table.cast.attributes)) {
    throw InputError(
        "{}: aging needs dates or ages; pass --meta with a column date or age, or add the columns enroll_date and "
        "test_date",
        table.name);
  }
  std::optional<Aging> aging = aging_if_dated(table, threshold, resampling);
  if (aging) return std::move(*aging);
  if (const Dating dating = date_recordings(table.cast);
      std::ranges::all_of(dating.times, [](double time) { return std::isnan(time); })) {
    throw InputError("{} or its metadata: no recording has a date or age in the column {}", table.name, dating.columns);
  }
  throw InputError("{}: a slope needs a speaker whose trials differ in the time between their sides, and it has none",
                   table.name);
}

}  // namespace earmark
