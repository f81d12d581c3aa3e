#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "studies/difficulty_labels.h"
#include "studies/difficulty_learner.h"
#include "studies/pair_ranking.h"
#include "support.h"

namespace earmark {
namespace {

PairMeasure scattered_points(size_t speakers, size_t dimensions, Random& random) {
  return {.points = Matrix(dimensions, random_values(speakers * dimensions, random))};
}

std::vector<RankedPair> every_pair(const PairMeasure& measure, std::span<const uint32_t> groups) {
  std::vector<RankedPair> pairs;
  for (uint32_t a = 0; a < measure.points.rows(); ++a) {
    for (uint32_t b = a + 1; b < measure.points.rows(); ++b) {
      const float squared = measure.squared_distance(a, b);
      if (!std::isnan(squared) && (groups.empty() || groups[a] == groups[b])) pairs.push_back({squared, a, b});
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

TEST(PairRanking, ListsWhatSortingEveryPairDoes) {
  EXPECT_TRUE(rc::check([](uint64_t seed, bool grouped, bool whole_share) {
    Random random(seed);
    PairMeasure measure =
        scattered_points(2 + random.below(random.below(8) == 0 ? 300 : 30), 1 + random.below(6), random);
    std::vector<uint32_t> groups(grouped ? measure.points.rows() : 0);
    for (uint32_t& group : groups) group = static_cast<uint32_t>(random.below(3));
    if (measure.points.rows() > 3) std::ranges::fill(measure.points.row(1), NAN);
    const std::vector<RankedPair> sorted = every_pair(measure, groups);
    const PairRanking ranking = rank_pairs(measure, {0.05, 4, whole_share, groups, 1 + static_cast<int>(seed % 3)});
    RC_ASSERT(ranking.pairs == sorted.size());
    RC_ASSERT(ranking.nearest.size() ==
              std::min(sorted.size(), std::max<size_t>(4, whole_share ? ranking.in_nearest_share : 0)));
    RC_ASSERT(ranking.farthest.size() == std::min<size_t>(sorted.size(), 4));
    const auto true_square = [&](const RankedPair& pair) { return measure.squared_distance(pair.first, pair.second); };
    for (size_t i = 0; i < ranking.nearest.size(); ++i)
      RC_ASSERT(std::abs(true_square(ranking.nearest[i]) - sorted[i].squared_distance) < 1e-5);
    for (size_t i = 0; i < ranking.farthest.size(); ++i)
      RC_ASSERT(std::abs(true_square(ranking.farthest[i]) - sorted[sorted.size() - 1 - i].squared_distance) < 1e-5);
  }));
}

TEST(PairRanking, NamesWhoKeepsTurningUpAmongMorePairsThanAreSampled) {
  Random random(1);
  PairMeasure measure = scattered_points(2000, 40, random);
  std::ranges::fill(measure.points.row(7), 0);
  scale(measure.points.row(9), 2);
  const PairRanking ranking = rank_pairs(measure, {.list_nearest_share = true, .threads = 2});
  EXPECT_EQ(ranking.often_near.at(0).speaker, 7);
  EXPECT_EQ(ranking.often_far.at(0).speaker, 9);
  EXPECT_NEAR(ranking.often_near[0].expected, 19.99, 0.6);
  EXPECT_NEAR(ranking.nearest.back().squared_distance, every_pair(measure, {})[19'989].squared_distance, 1e-4);
}

TEST(PairMeasures, AreInTheirPublishedUnits) {
  const auto speaker = [](std::map<std::string, float> known) {
    SpeakerSummary summary;
    for (const std::string& name : VoiceMeasures::names())
      summary.measures.values.push_back(known.contains(name) ? known[name] : NAN);
    return summary;
  };
  std::map<std::string, double> distances;
  for (const PairMeasure& measure : pair_measures(
           {speaker(
                {{"f0_median", 100}, {"f1_mean", 500}, {"f2_mean", 1500}, {"f3_mean", 2500}, {"energy_median", -20}}),
            speaker(
                {{"f0_median", 150}, {"f1_mean", 530}, {"f2_mean", 1540}, {"f3_mean", 2380}, {"energy_median", -30}})}))
    distances[measure.name] = measure.distance(measure.squared_distance(0, 1));
  EXPECT_NEAR(distances.at("f0_median"), 40, 1e-3);
  EXPECT_NEAR(distances.at("formants"), 130, 1e-3);
  EXPECT_NEAR(distances.at("energy_median"), 100 * 9 / 5.5, 1e-3);
  EXPECT_FALSE(distances.contains("jitter"));
}

// The label follows the first feature, or its square.
Lessons planted_lessons(bool squared, Random& random) {
  Lessons lessons;
  std::vector<double> labels;
  for (size_t s = 0; s < 300; ++s) {
    std::vector<float> features = random_values(3, random);
    labels.push_back((squared ? features[0] * features[0] : features[0]) + 0.02 * random.normal());
    features[1] *= 1000;
    features[2] = s % 7 == 0 ? NAN : features[2];
    lessons.features.append(features);
    lessons.speakers.push_back(s);
  }
  lessons.places = percentiles(labels);
  return lessons;
}

Foresight foresight_on(const Lessons& unseen, const Learner& learner) {
  Round round{{}, unseen.places};
  for (size_t s = 0; s < unseen.places.size(); ++s) round.predictions.push_back(learner(unseen.features.row(s)));
  return measure_foresight({&round, 1}, 0.2);
}

TEST(Learners, FindWhatTheirKernelCanExpress) {
  Random random(2);
  const Lessons straight = planted_lessons(false, random);
  const Lessons curved = planted_lessons(true, random);
  const auto f_measure = [&](bool squared, const Learner& learner) {
    return foresight_on(planted_lessons(squared, random), learner).thresholds[2].f_measure;
  };
  EXPECT_GT(foresight_on(planted_lessons(false, random), learn_by_ridge(straight, {})).rank_correlation, 0.98);
  EXPECT_GT(f_measure(false, learn_by_svm(straight, 0.2, 1, true)), 0.98);
  EXPECT_GT(f_measure(false, learn_by_svm(straight, 0.2, 3, false)), 0.98);
  EXPECT_GT(f_measure(true, learn_by_svm(curved, 0.2, 2, true)), 0.98);
  EXPECT_LT(f_measure(true, learn_by_svm(curved, 0.2, 1, true)), 0.8);
}

TEST(Foresight, CountsOnlyTheTwoEnds) {
  const Round round{{0.55, 0.1, 0.9, 0.9, 0.9, 0.1, 0.1, 0.1, 0.65, 0.8, NAN}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}};
  const Foresight found = measure_foresight({&round, 1}, 0.2);
  EXPECT_EQ(found.speakers, 10);
  EXPECT_THAT(found.thresholds[2], testing::FieldsAre(0.5, testing::DoubleEq(2.0 / 3), 1, 0.5, testing::DoubleEq(0.8)));
  EXPECT_THAT(found.thresholds[4], testing::FieldsAre(0.7, 1, 0.5, 1, testing::DoubleEq(2.0 / 3)));
}

}  // namespace
}  // namespace earmark
