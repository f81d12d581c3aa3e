#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "math/factorizations.h"
#include "math/statistics.h"
#include "models/scatter.h"
#include "models/sparse_svm.h"
#include "models/sparse_wccn.h"
#include "models/trigrams.h"
#include "scoring/word_calibration.h"
#include "support.h"

namespace earmark {
namespace {

// The first dimensions are common, and the last rare.
std::vector<SparseVector> random_rows(size_t count, size_t dimensions, Random& random) {
  std::vector<SparseVector> rows(count);
  for (SparseVector& row : rows) {
    for (uint32_t d = 0; d < dimensions; ++d) {
      if (random.uniform() > 6.0 / (6 + d)) continue;
      row.indexes.push_back(d);
      row.values.push_back(static_cast<float>(random.uniform(0.1, 1)));
    }
    normalize(row.values);
  }
  return rows;
}

Matrix dense_of(std::span<const SparseVector> rows, size_t dimensions) {
  Matrix dense(rows.size(), dimensions);
  for (size_t i = 0; i < rows.size(); ++i) add_scaled(dense.row(i), rows[i], 1);
  return dense;
}

auto Near(const Matrix& expected, float tolerance) {
  return testing::Pointwise(testing::FloatNear(tolerance),
                            std::vector(expected.values().begin(), expected.values().end()));
}

std::vector<float> all_of(const Matrix& matrix) { return {matrix.values().begin(), matrix.values().end()}; }

TEST(SparseProducts, AreThoseOfTheDenseRows) {
  Random random(1);
  const auto rows = random_rows(230, 300, random);
  for (const size_t count : {1, 7, 230}) {
    const auto some = std::span(rows).first(count);
    EXPECT_THAT(all_of(sparse_products(pointers_to(some), pointers_to(rows), 300, 2)),
                Near(row_products(dense_of(some, 300), dense_of(rows, 300)), 1e-5));
  }
  EXPECT_THAT(all_of(SparseIndex::kernel(pointers_to(rows), 300)),
              Near(row_products(dense_of(rows, 300), dense_of(rows, 300)), 1e-5));
}

TEST(SparseWccn, IsWhiteningByTheFullScatter) {
  constexpr size_t kDimensions = 60;
  constexpr double kRidge = 0.7;
  Random random(2);
  Matrix background = dense_of(random_rows(24, kDimensions, random), kDimensions);
  Matrix tests = dense_of(random_rows(3, kDimensions, random), kDimensions);
  std::vector<uint32_t> speakers(background.rows());
  for (uint32_t i = 0; i < speakers.size(); ++i) speakers[i] = i / 4;
  const SparseWccn wccn = SparseWccn::fit(row_products(background, background), speakers, kRidge, 1);
  Matrix kernels = row_products(tests, background);
  const std::vector<float> mean = column_means(background);
  for (size_t i = 0; i < tests.rows(); ++i) {
    wccn.center(kernels.row(i));
    add_scaled(tests.row(i), mean, -1);
  }
  Matrix whitened = row_products(tests, tests);
  add_scaled(whitened.values(), row_products(row_products(kernels, wccn.nuisance), kernels).values(), -1);

  for (size_t i = 0; i < background.rows(); ++i) {
    add_scaled(background.row(i), mean, -1);
    normalize(background.row(i));
  }
  const Matrix deviations = Scatter(background, speakers).deviations;
  Matrix scatter = product(Operand(deviations).transposed(), deviations);
  scale(scatter.values(), 1 / kRidge);
  add_to_diagonal(scatter, 1);
  const Matrix metric = Cholesky(scatter).inverse();
  EXPECT_THAT(all_of(whitened), Near(row_products(product(tests, metric), tests), 1e-4));
  const Matrix members = row_products(product(background, metric), background);
  for (size_t j = 0; j < members.rows(); ++j) EXPECT_NEAR(wccn.member_norms[j], std::sqrt(members.row(j)[j]), 1e-4);
}

TEST(SparseSvms, EachReachTheirOptimum) {
  constexpr size_t kDimensions = 80;
  Random random(3);
  const auto rows = random_rows(120, kDimensions, random);
  std::vector<SvmExample> examples;
  examples.reserve(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) examples.push_back({&rows[i], i % 4, 3, i % 5 == 0 ? 0.0F : 1.0F});
  on_every_instruction_set([&] {
    const Matrix fitted = fit_sparse_svms(examples, 3, kDimensions, 1e-4F);
    for (size_t m = 0; m < fitted.rows(); ++m) {
      std::vector<float> gradient(fitted.row(m).begin(), fitted.row(m).end());
      for (const SvmExample& example : examples) {
        const float sign = example.owner == m ? 1 : -1;
        const float shortfall = std::max(0.0F, 1 - sign * (dot(*example.vector, fitted.row(m)) + fitted.row(m).back()));
        const float pull =
            -2 * sign * shortfall * (example.owner == m ? example.cost_for_owner : example.cost_for_others);
        add_scaled(gradient, *example.vector, pull);
        gradient.back() += pull;
      }
      EXPECT_GT(dot(fitted.row(m), fitted.row(m)), 1);
      EXPECT_LT(dot(gradient, gradient), 1e-3);
    }
  });
}

using Gram = std::vector<uint16_t>;

// Kneser and Ney's formula as it stands.
double plain_probability(const std::vector<uint16_t>& text, Gram gram, double symbols, double discount) {
  std::map<Gram, double> counts;
  for (size_t at = 2; at < text.size(); ++at) ++counts[{text[at - 2], text[at - 1], text[at]}];
  std::vector<std::pair<double, double>> levels;
  for (; !gram.empty(); gram.erase(gram.begin())) {
    double total = 0;
    double kinds = 0;
    std::map<Gram, double> shorter;
    for (const auto& [other, count] : counts) {
      ++shorter[{other.begin() + 1, other.end()}];
      if (!std::equal(gram.begin(), gram.end() - 1, other.begin())) continue;
      total += count;
      ++kinds;
    }
    if (total > 0)
      levels.emplace_back(counts.contains(gram) ? (counts[gram] - discount) / total : 0, discount * kinds / total);
    counts = shorter;
  }
  return std::accumulate(levels.rbegin(), levels.rend(), 1 / symbols,
                         [](double lower, auto level) { return level.first + level.second * lower; });
}

TEST(Trigrams, FollowKneserAndNey) {
  Random random(4);
  std::array<std::vector<uint16_t>, 3> texts;
  for (auto& text : texts) {
    for (int i = 0; i < 120; ++i) text.push_back(static_cast<uint16_t>(random.below(1 + random.below(9))));
  }
  const std::array<Trigrams::Symbols, 2> slices = {texts[0], texts[1]};
  const Matrix found = Trigrams(slices, 10, 0.8F).probabilities(texts[2]);
  for (size_t t = 0; t < found.rows(); ++t) {
    for (size_t s = 0; s < slices.size(); ++s)
      EXPECT_NEAR(found.row(t)[s],
                  plain_probability(texts[s], {texts[2][t], texts[2][t + 1], texts[2][t + 2]}, 10, 0.8), 1e-6);
  }
}

// Strangers score as a standard normal value, and a true speaker `strength` higher.
struct ScoreStream {
  ScoreStream(double strength, Random& random) : strength(strength), random(random) {
    std::vector<WordTrial> trials(40'000);
    for (size_t i = 0; i < trials.size(); ++i)
      trials[i] = {{500, 500}, static_cast<float>(score(i % 2 == 0)), i % 2 == 0};
    calibration = WordCalibration::fit(trials);
  }

  double score(bool target) { return random.normal() + (target ? strength : 0); }
  Meaning draw(bool target) { return calibration(score(target), {500, 500}); }

  double strength;
  Random& random;
  WordCalibration calibration;
};

TEST(VoiceAndWords, ReachTheTheoreticalErrorOfIndependentStreams) {
  Random random(5);
  for (const auto& [of_voice, of_words] : {std::pair{3.0, 2.0}, {2.0, 2.0}, {3.0, 0.5}}) {
    ScoreStream voice(of_voice, random);
    ScoreStream words(of_words, random);
    const auto draw = [&](size_t count) {
      std::vector<Joint::Trial> trials(count);
      for (size_t i = 0; i < count; ++i) trials[i] = {voice.draw(i % 2 == 0), words.draw(i % 2 == 0), i % 2 == 0};
      return trials;
    };
    const Joint joint = Joint::fit(draw(20'000), 1000);
    double errors = 0;
    double accepted = 0;
    const std::vector<Joint::Trial> trials = draw(400'000);
    for (const auto& [by_voice, by_words, target] : trials) {
      const Meaning both = joint(by_voice, by_words);
      errors += (both.llr > 0) != target ? 1 : 0;
      accepted += !target && both.rarity > normal_upper_quantile(0.01) ? 1 : 0;
    }
    // The streams are symmetric, so the error at even odds is the EER.
    const double theory = normal_cdf(-std::hypot(of_voice, of_words) / 2);
    const double found = errors / static_cast<double>(trials.size());
    RecordProperty(fmt::format("eer_{}_{}", of_voice, of_words), fmt::format("{:.4f} against {:.4f}", found, theory));
    EXPECT_NEAR(found, theory, 0.03 * theory);
    EXPECT_THAT(accepted / 200'000, testing::AllOf(testing::Gt(0.004), testing::Lt(0.011)));
  }
}

TEST(VoiceAndWords, AreTheVoiceAloneWhenTheWordsSayNothing) {
  const Meaning voice{2.5, 3.3, -2, 3};
  const Meaning both = Joint()(voice, {});
  EXPECT_EQ(both.llr, voice.llr);
  EXPECT_EQ(both.rarity, voice.rarity);
}

}  // namespace
}  // namespace earmark
