#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "decisions/decide.h"
#include "math/statistics.h"
#include "recognizers/model_file.h"
#include "scoring/calibration.h"
#include "scoring/metrics.h"
#include "support.h"

namespace earmark {
namespace {

std::vector<uint32_t> everyone_in(const std::vector<Voiceprint>& list) {
  std::vector<uint32_t> entries(list.size());
  std::iota(entries.begin(), entries.end(), 0);
  return entries;
}

// Few distinct values, so that ties are common.
rc::Gen<std::vector<double>> tied_scores() {
  return rc::gen::nonEmpty(rc::gen::container<std::vector<double>>(rc::gen::cast<double>(rc::gen::inRange(-6, 7))));
}

double share_from(const std::vector<double>& scores, double threshold) {
  return static_cast<double>(std::ranges::count_if(scores, [&](double score) { return score >= threshold; })) /
         static_cast<double>(scores.size());
}

TEST(Metrics, OfAWorkedExample) {
  const Detection found = measure_detection({1, 3, 4, 5}, {0, 0, 2, 3});
  EXPECT_EQ(found.distinct_scores, 6);
  EXPECT_DOUBLE_EQ(found.eer_interpolated, 0.25);
  EXPECT_DOUBLE_EQ(found.eer_threshold, 3);
  EXPECT_DOUBLE_EQ(found.min_cllr, 0.5);
  EXPECT_DOUBLE_EQ(found.auc, 13.5 / 16);
  EXPECT_DOUBLE_EQ(measure_detection({0}, {0}).cllr, 1);
  EXPECT_DOUBLE_EQ(measure_detection({0}, {0}).eer_interpolated, 0.5);
}

TEST(Metrics, AgreeWithTryingEveryThreshold) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<double> targets = *tied_scores();
    const std::vector<double> nontargets = *tied_scores();
    double least_cost = 1;
    double least_worse_rate = 1;
    for (int threshold = -6; threshold <= 7; ++threshold) {
      const double miss = 1 - share_from(targets, threshold);
      least_cost = std::min(least_cost, miss + 19 * share_from(nontargets, threshold));
      least_worse_rate = std::min(least_worse_rate, std::max(miss, share_from(nontargets, threshold)));
    }
    const Detection found = measure_detection(targets, nontargets);
    RC_ASSERT(std::abs(found.min_dcf[2] - least_cost) < 1e-9);
    RC_ASSERT(found.eer_rocch <= found.eer_interpolated + 1e-9);
    RC_ASSERT(found.eer_interpolated <= least_worse_rate + 1e-9);
    RC_ASSERT(found.min_cllr <= found.cllr + 1e-9);
  }));
}

// Strangers score N(0, 1) on wide lines and N(2, 1) by telephone; the same speaker scores 4 higher.
TEST(Calibration, RecoversAKnownShiftAndItsTail) {
  const Traits wide;
  const Traits telephone{.narrow = 1};
  Random random(1);
  CalibrationTrials trials{.speakers = 1000};
  for (int i = 0; i < 200'000; ++i) {
    const Traits* line = i % 2 == 0 ? &wide : &telephone;
    const auto score = static_cast<float>(random.normal()) + 2 * line->narrow;
    if (i % 10 < 2) {
      trials.targets.push_back({line, line, score + 4, false});
    } else {
      trials.nontargets.push_back({line, line, score, false});
    }
  }
  const Calibration fitted = fit_calibration(trials, nullptr, 2);
  for (const Traits& line : {wide, telephone}) {
    const auto meaning = [&](double above_strangers) { return fitted(above_strangers + 2 * line.narrow, line, line); };
    EXPECT_NEAR(meaning(2).llr, 0, 0.2);
    EXPECT_NEAR(meaning(3).llr, 4, 0.4);
    EXPECT_NEAR(meaning(3.09).rarity, 3.09, 0.12);
    EXPECT_NEAR(meaning(4).rarity, 4, 0.25);
  }
}

TEST(Calibration, AsShippedIsSymmetricAndRisesWithTheScoreUnderAnyConditions) {
  Random random(2);
  const auto any_traits = [&] {
    const auto between = [&](double low, double high) { return static_cast<float>(random.uniform(low, high)); };
    return Traits::of({between(1, 90), between(2800, 8000), between(-60, 10), between(0, 60), between(60, 500),
                       std::floor(between(1, 4))},
                      between(0, 1), between(0, 1));
  };
  for (const char* name : {"campplus", "builtin"}) {
    const Calibration calibration = load_model(name).plain.value();
    for (int i = 0; i < 5000; ++i) {
      const Traits a = any_traits();
      const Traits b = any_traits();
      ASSERT_THAT(terms_of(a, b), testing::Pointwise(testing::FloatNear(1e-6F), terms_of(b, a)));
      const Meaning low = calibration(0.15, a, b);
      const Meaning high = calibration(0.9, a, b);
      ASSERT_GE(high.llr, low.llr);
      ASSERT_GT(high.rarity, low.rarity);
      ASSERT_FALSE(Rule(0.001).accepts({low, 0.15}));
    }
  }
}

TEST(Rule, NeverAcceptsWhatIsNotANumber) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Rule rule(0.001);
  EXPECT_EQ(rule.decide({{9, 5, -3}, 0.8}), Decision::match);
  EXPECT_EQ(rule.decide({{kNan, kNan, -3}, kNan}), Decision::cannot_tell);
  EXPECT_EQ(rule.decide({{kInfinity, kInfinity, -3}, kInfinity}), Decision::cannot_tell);
}

TEST(Rule, IsStricterForALongerList) {
  const Comparison one_in_ten_thousand{{6, normal_upper_quantile(1e-4), -3}, 0.6};
  EXPECT_TRUE(Rule(0.001, 9).accepts(one_in_ten_thousand));
  EXPECT_FALSE(Rule(0.001, 11).accepts(one_in_ten_thousand));
  EXPECT_FALSE(Rule(0.001, 20).extrapolated());
  EXPECT_TRUE(Rule(0.001, 100'000).extrapolated());
}

TEST(Search, NamesNobodyForStrangersHoweverLongTheList) {
  const Model model = load_model("campplus");
  Random random(3);
  // Spread as widely as real strangers' cosines are.
  const auto any_voice = [&] {
    Voiceprint print{.prints = {{std::vector<float>(100)}}, .conditions = {6, 8000, -4, 33, 120}};
    for (float& value : print.prints[0].model) value = static_cast<float>(random.normal() + 0.33);
    normalize(print.prints[0].model);
    print.traits = Traits::of(print.conditions, 0, 0);
    return print;
  };
  std::vector<Voiceprint> list(20'000);
  std::ranges::generate(list, any_voice);
  int named_with_one_threshold = 0;
  for (int i = 0; i < 30; ++i) {
    const Search found = search(model, Rule(0.001, list.size()), list, everyone_in(list), any_voice(), 1);
    EXPECT_NE(found.decision, Decision::match);
    named_with_one_threshold += Rule(0.001).accepts(found.best[0].comparison) ? 1 : 0;
  }
  EXPECT_GT(named_with_one_threshold, 5);

  const Search known = search(model, Rule(0.001, list.size()), list, everyone_in(list), list[77], 3);
  EXPECT_EQ(known.decision, Decision::match);
  EXPECT_EQ(known.best[0].index, 77);
  list[5] = list[77];
  EXPECT_TRUE(search(model, Rule(0.001, list.size()), list, everyone_in(list), list[77], 3).tied);
}

}  // namespace
}  // namespace earmark
