#include "scoring/normalizer.h"

#include <atomic>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "scoring/fusion.h"
#include "support.h"

namespace earmark {
namespace {

// Their means are 2 and 10, and their deviations 1 and 2. The higher half of each has a mean one deviation up.
constexpr std::array<float, 10> kOfModel = {1, 1, 1, 1, 1, 3, 3, 3, 3, 3};
constexpr std::array<float, 10> kOfTest = {8, 8, 8, 8, 8, 12, 12, 12, 12, 12};

float normalized(const Normalizer& normalizer, uint32_t channel = 0, std::optional<float> own_mean = {}) {
  return normalizer(14, normalizer.of_model(kOfModel, own_mean), normalizer.of_test(kOfTest), channel);
}

TEST(Normalizer, FollowsEachDefinition) {
  EXPECT_FLOAT_EQ(normalized({Norm::none}), 14);
  EXPECT_FLOAT_EQ(normalized({Norm::z}), 12);
  EXPECT_FLOAT_EQ(normalized({Norm::t}), 2);
  EXPECT_FLOAT_EQ(normalized({Norm::s}), 7);
  // The members' normalized scores are 1 and 2.
  EXPECT_FLOAT_EQ(normalized({.kind = Norm::zt, .member_spreads = std::vector(10, Spread{4, 4})}), 21);
  // The best eight have means of 2.25 and 10.5, and variances of 15/16 and 15/4.
  EXPECT_FLOAT_EQ(normalized({Norm::adaptive, 8}), (11.75F + 1.75F) / std::sqrt(15.0F / 16) / 2);
  EXPECT_FLOAT_EQ(normalized({.kind = Norm::f, .target_mean = 8}), 2);
  EXPECT_FLOAT_EQ(normalized({.kind = Norm::f, .target_mean = 8}, 0, 20), 1);
  const Normalizer by_handset{.kind = Norm::h, .channels = {1, 1, 1, 1, 2, 1, 2, 2, 2, 2}};
  EXPECT_FLOAT_EQ(normalized(by_handset, 1), (14 - 1.4F) / 0.8F);
  EXPECT_FLOAT_EQ(normalized(by_handset, 2), (14 - 2.6F) / 0.8F);
  EXPECT_FLOAT_EQ(normalized(by_handset, Normalizer::kAnyChannel), 12);
}

TEST(Fusion, FindsTheTrueLikelihoodRatioOfIndependentSystems) {
  Random random(1);
  Matrix targets;
  Matrix nontargets;
  for (int i = 0; i < 60'000; ++i) {
    const double same = i % 3 == 0 ? 1 : 0;
    (same > 0 ? targets : nontargets)
        .append(std::array{static_cast<float>(2 * same + random.normal()),
                           static_cast<float>(500 - 100 * (same + random.normal()))});
  }
  const std::vector<float> weights = fit_fusion(targets, nontargets, 1e-6);
  EXPECT_NEAR(weights[0], 2, 0.06);
  EXPECT_NEAR(weights[1], -0.01, 0.0005);
  EXPECT_NEAR(fused(std::array{1.0F, 450.0F}, weights), 0, 0.05);
}

TEST(Pipeline, KeepsOrderAndItsWindowAndStopsOnAnError) {
  for (const int threads : {1, 2, 7}) {
    std::atomic<size_t> consumed = 0;
    std::vector<size_t> order;
    const auto run = [&](size_t bad_to_produce, size_t bad_to_consume) {
      consumed = 0;
      order.clear();
      parallel_in_order(
          2000, 3, threads,
          [&](size_t i) {
            EXPECT_LT(i, consumed + 3);
            if (i == bad_to_produce) throw Error("in producing");
            return i;
          },
          [&](size_t i, size_t result) {
            if (i == bad_to_consume) throw Error("in consuming");
            order.push_back(result);
            ++consumed;
          });
    };
    run(2000, 2000);
    std::vector<size_t> expected(2000);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(order, expected);
    EXPECT_THAT([&] { run(500, 2000); }, ThrowsWith("in producing"));
    EXPECT_THAT([&] { run(2000, 500); }, ThrowsWith("in consuming"));
    EXPECT_EQ(order.size(), 500);
  }
}

}  // namespace
}  // namespace earmark
