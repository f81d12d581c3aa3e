#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "audit/slopes.h"
#include "data/date.h"
#include "data/dating.h"
#include "scoring/gap_calibration.h"
#include "studies/aging_causes.h"
#include "support.h"

namespace earmark {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(LineSums, MergeAsThePlainFormulaHasIt) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed);
    const size_t count = 3 + random.below(40);
    std::array<LineSums, 3> parts{};
    std::vector<std::array<double, 2>> points;
    double mean_x = 0;
    for (size_t i = 0; i < count; ++i) {
      points.push_back({random.uniform(1950, 2020), 1e4 + random.normal()});
      parts[random.below(parts.size())].add(points[i][0], points[i][1]);
      mean_x += points[i][0] / static_cast<double>(count);
    }
    double xx = 0;
    double xy = 0;
    for (const auto [x, y] : points) {
      xx += (x - mean_x) * (x - mean_x);
      xy += (x - mean_x) * (y - points[0][1]);
    }
    LineSums whole;
    for (const LineSums& part : parts) whole.merge(part);
    RC_ASSERT(std::abs(whole.slope() - xy / xx) < 1e-8);
  }));
}

TEST(SpeakerRatio, OfEqualSpeakersIsStudentsInterval) {
  const std::vector<RatioPart> parts = {{1}, {2}, {3}, {4}, {5}};
  const double reach = 2.776445 * std::sqrt(0.5);
  for (const Measured& mean : {Measured(ratio_over_speakers(parts)), jackknifed_ratio(parts)}) {
    const Interval interval = mean.interval.value_or(Interval{});
    EXPECT_NEAR(interval.low, 3 - reach, 1e-5);
    EXPECT_NEAR(interval.high, 3 + reach, 1e-5);
  }
}

TEST(SpeakerRatio, JackknifeHoldsWhereOneSpeakerHasMostWeight) {
  constexpr int kRuns = 1000;
  Random random(1);
  int clustered = 0;
  int jackknifed = 0;
  for (int run = 0; run < kRuns; ++run) {
    std::vector<RatioPart> parts;
    for (const double weight : {40, 5, 2, 1, 1, 1, 1, 1}) parts.push_back({weight * random.normal(), weight});
    clustered += ratio_over_speakers(parts).excludes_zero() ? 1 : 0;
    jackknifed += jackknifed_ratio(parts).excludes_zero() ? 1 : 0;
  }
  EXPECT_GT(clustered, kRuns / 5);
  EXPECT_LT(jackknifed, kRuns / 20);
}

TEST(DateColumn, ReadsEveryDayInTheOrderThatOneCellShows) {
  EXPECT_TRUE(rc::check([](uint64_t seed, bool day_first) {
    Random random(seed);
    const auto year = 1900 + random.below(130);
    const auto month = 1 + random.below(12);
    const auto day = 1 + random.below(28);
    const std::string cell = fmt::format("{}/{}/{}", day_first ? day : month, day_first ? month : day, year);
    DateColumn column;
    column.note(cell);
    column.note(day_first ? "23/04/2020" : "04/23/2020");
    const auto iso = [&](auto in_year) { return fmt::format("{}-{:02}-{:02}", in_year, month, day); };
    RC_ASSERT(column.iso(cell) == iso(year));
    RC_ASSERT(year_of(iso(year + 7)) - year_of(iso(year)) == 7);
  }));
}

TEST(DateColumn, RefusesWhatItDoesNotSettle) {
  DateColumn column;
  for (const char* cell : {"03/04/2020", "2020-04-23", "31/02/2020"}) column.note(cell);
  EXPECT_THAT([&] { column.iso("03/04/2020"); }, ThrowsWith("no other date in the column settles it"));
  EXPECT_EQ(column.iso("NA"), "");
  for (const char* cell : {"23/04/2020", "04/23/2020"}) column.note(cell);
  EXPECT_THAT([&] { column.iso("03/04/2020"); }, ThrowsWith("the day first in '23/04/2020' and the month first"));
}

TEST(Age, IsInYears) {
  for (const char* cell : {"34.5", " 34,5", "34.5 years", "34.5y"}) EXPECT_EQ(parse_age(cell), 34.5) << cell;
  EXPECT_TRUE(std::isnan(parse_age("n/a")));
  for (const char* cell : {"-1", "999", "30-39", "18 months", "30s"})
    EXPECT_THAT([&] { parse_age(cell); }, ThrowsWith("not an age")) << cell;
  EXPECT_THAT([] { age_at(1980, 1990); }, ThrowsWith("born in 1990"));
}

Dating dating_of_one_speaker(const std::vector<Attribute>& columns) {
  return date_recordings(columns, std::vector<uint32_t>(columns.front().values.size(), 0));
}

TEST(Dating, FillsDatesAndAgesFromOneAnother) {
  const Dating mixed = dating_of_one_speaker({{"date", {"1980", "1990", ""}}, {"age", {"30", "", "55"}}});
  EXPECT_THAT(mixed.ages, ElementsAre(30, 40, 55));
  EXPECT_EQ(mixed.gap(0, 2), 25);
  EXPECT_THAT(dating_of_one_speaker({{"year", {"1980", "1990"}}, {"dob", {"1950", ""}}}).ages, ElementsAre(30, 40));
  EXPECT_EQ(dating_of_one_speaker({{"age", {"30.3", "32.3"}}}).gap(0, 1), 2);
}

TEST(Dating, DoubtsWhatNoLifeAllows) {
  EXPECT_THAT(dating_of_one_speaker({{"date", {"1980", "1990"}}, {"age", {"30", "30"}}}).notes,
              ElementsAre(HasSubstr("passed over")));
  EXPECT_THAT(dating_of_one_speaker({{"date", {"1980", "1990"}}, {"age", {"30", "50"}}}).notes,
              ElementsAre(HasSubstr("disagree")));
  EXPECT_THAT([] { dating_of_one_speaker({{"date", {"1890", "1995"}}}); }, ThrowsWith("both 1890 and 1995"));
}

// Scores have unit variance. Those of targets lie 3 above the nontargets', less 0.05 for each year.
double margin_after(double years) { return 3 - 0.05 * years; }
double true_ratio(double score, double years) { return margin_after(years) * (score - margin_after(years) / 2); }

GapFold aging_trials(size_t count, uint32_t speakers, Random& random) {
  GapFold fold;
  for (size_t i = 0; i < count; ++i) {
    const double years = random.uniform(0, 30);
    fold.targets.push_back({static_cast<float>(true_ratio(margin_after(years) + random.normal(), 0)),
                            static_cast<float>(years), static_cast<uint32_t>(i % speakers)});
    fold.nontarget_llrs.push_back(static_cast<float>(true_ratio(random.normal(), 0)));
  }
  fold.calibration = fit_gap_calibration(fold.targets, fold.nontarget_llrs);
  return fold;
}

TEST(GapCalibration, LearnsTheTrueRatioFromFiveSpeakers) {
  Random random(1);
  const GapCalibration gap = aging_trials(20'000, 5, random).calibration;
  for (const double years : {2, 15, 28}) {
    for (const double score : {0.5, 1.5, 2.5})
      EXPECT_NEAR(gap(true_ratio(score, 0), years), true_ratio(score, years), 0.25) << years << ' ' << score;
  }
  EXPECT_FALSE(aging_trials(500, 4, random).calibration.learned());
}

TEST(GapCalibration, KeepsTheOrderOfScoresAndStopsAtItsData) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed);
    const GapCalibration gap{random_values(4, random, -2, 2), 30};
    const double llr = random.uniform(-20, 20);
    const double years = random.uniform(0, 60);
    RC_ASSERT(gap(llr + 0.1, years) > gap(llr, years));
    RC_ASSERT(gap(llr, -years) == gap(llr, years));
    RC_ASSERT(gap(llr, 30 + years) == gap(llr, 30));
    RC_ASSERT(gap(llr, NAN) == llr);
  }));
}

TEST(GapCost, SetsEachTargetAgainstEveryNontarget) {
  Random random(2);
  const std::vector<GapFold> folds = {aging_trials(400, 10, random), aging_trials(200, 10, random)};
  std::array<double, kReportedGaps> bits{};
  for (const GapFold& own : folds) {
    for (const GapTrial& target : own.targets) {
      double& sum = bits[reported_gap(target.years)];
      sum += std::log2(1 + std::exp(-own.calibration(target.llr, target.years)));
      for (const GapFold& other : folds) {
        for (const float llr : other.nontarget_llrs)
          sum += std::log2(1 + std::exp(other.calibration(llr, target.years))) / 600;
      }
    }
  }
  const std::vector<GapCost> costs = cost_by_gap(folds);
  ASSERT_EQ(costs.size(), kReportedGaps);
  for (size_t band = 0; band < kReportedGaps; ++band)
    EXPECT_NEAR(costs[band].cllr, bits[band] / 2 / static_cast<double>(costs[band].targets), 1e-3);
}

TEST(Drift, FollowsTheYearsPastARecordingWithNoVoice) {
  const std::vector<double> times = {1980, 1990, 2000, 2010, 2020};
  const std::vector<PitchAndEnergy> measured = {{80, -20}, {81, -22}, {}, {83, -26}, {84, -28}};
  std::vector<double> found;
  for (const PitchAndEnergy& drift : drift_of(times, measured)) {
    found.push_back(drift.semitones);
    EXPECT_NEAR(drift.decibels, -2 * drift.semitones, 1e-9);
  }
  EXPECT_THAT(found, testing::Pointwise(DoubleNear(1e-9), std::vector<double>{-2, -1, 0, 1, 2}));
}

TEST(Drift, IsTakenOutOfARealVoice) {
  for (const size_t person : {0, 2}) {
    const Sound sound = voice(person);
    const PitchAndEnergy before = PitchAndEnergy::of(sound);
    for (const double semitones : {-3, 2}) {
      const Sound steady = without_drift(sound, {semitones, 6});
      const PitchAndEnergy after = PitchAndEnergy::of(steady);
      EXPECT_EQ(steady.size(), sound.size());
      EXPECT_NEAR(before.semitones - after.semitones, semitones, 0.5);
      EXPECT_NEAR(before.decibels - after.decibels, 6, 1);
    }
  }
}

}  // namespace
}  // namespace earmark
