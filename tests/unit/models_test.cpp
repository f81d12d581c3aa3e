// The mathematics of the trainable recognizers: against plain formulas, and on data with planted parameters.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/error.h"
#include "math/factorizations.h"
#include "models/codebook.h"
#include "models/frame_scoring.h"
#include "models/joint_factors.h"
#include "models/mllr.h"
#include "models/plda.h"
#include "models/polynomial.h"
#include "models/projections.h"
#include "models/svm.h"
#include "support.h"

namespace earmark {
namespace {

using testing::FloatNear;
using testing::Pointwise;

Matrix normal_matrix(size_t rows, size_t columns, Random& random, double deviation = 1) {
  Matrix matrix(rows, columns);
  for (float& value : matrix.values()) value = static_cast<float>(deviation * random.normal());
  return matrix;
}

Matrix gram_of(const Matrix& rows) { return product(Operand(rows).transposed(), rows); }

double relative_error(const Matrix& found, const Matrix& expected) {
  Matrix gap = found;
  add_scaled(gap.values(), expected.values(), -1);
  return std::sqrt(dot(gap.values(), gap.values()) / dot(expected.values(), expected.values()));
}

Gmm any_gmm(size_t mixtures, size_t dimensions, double spread, Random& random) {
  Gmm gmm{random_values(mixtures, random, 1, 2),
          normal_matrix(mixtures, dimensions, random, spread),
          {dimensions, random_values(mixtures * dimensions, random, 0.5, 2)}};
  scale(gmm.weights, 1 / std::accumulate(gmm.weights.begin(), gmm.weights.end(), 0.0));
  return gmm;
}

Matrix frames_from(const Gmm& gmm, size_t count, Random& random) {
  Matrix frames(count, gmm.dimensions());
  for (size_t t = 0; t < count; ++t) {
    size_t c = 0;
    for (double lot = random.uniform(); c + 1 < gmm.mixtures() && (lot -= gmm.weights[c]) > 0;) ++c;
    for (size_t d = 0; d < gmm.dimensions(); ++d) {
      frames.row(t)[d] = gmm.means.row(c)[d] + std::sqrt(gmm.variances.row(c)[d]) * static_cast<float>(random.normal());
    }
  }
  return frames;
}

double plain_density(const Gmm& gmm, size_t c, std::span<const float> frame) {
  double density = gmm.weights[c];
  for (size_t d = 0; d < frame.size(); ++d) {
    const double variance = gmm.variances.row(c)[d];
    density *= std::exp(-std::pow(frame[d] - gmm.means.row(c)[d], 2) / variance / 2) /
               std::sqrt(2 * std::numbers::pi * variance);
  }
  return density;
}

double plain_log_likelihood(const Gmm& gmm, const Matrix& frames) {
  double sum = 0;
  for (size_t t = 0; t < frames.rows(); ++t) {
    double density = 0;
    for (size_t c = 0; c < gmm.mixtures(); ++c) density += plain_density(gmm, c, frames.row(t));
    sum += std::log(density);
  }
  return sum;
}

TEST(DotProducts, AreThePlainSumsWhateverTheBatch) {
  on_every_instruction_set([] {
    Random random(1);
    for (const size_t length : {1U, 17U, 192U, 2500U}) {
      const Matrix left = normal_matrix(1 + random.below(110), length, random);
      const Matrix right = normal_matrix(1 + random.below(11), length, random);
      const auto starts = [](const Matrix& rows) {
        std::vector<const float*> all(rows.rows());
        for (size_t i = 0; i < all.size(); ++i) all[i] = rows.row(i).data();
        return all;
      };
      const Matrix found = dot_products(starts(left), starts(right), length);
      EXPECT_THAT(found.values(), Pointwise(FloatNear(1e-3F), row_products(left, right).values()));
      EXPECT_EQ(found.values().back(),
                dot_products(std::array{starts(left).back()}, std::array{starts(right).back()}, length).values()[0]);
    }
  });
}

TEST(Factorizations, InvertAndDiagonalize) {
  Random random(2);
  for (const size_t size : {1U, 7U, 16U, 45U}) {
    const Matrix one = gram_of(normal_matrix(3 * size + 2, size, random));
    const Matrix other = gram_of(normal_matrix(3 * size + 2, size, random));
    EXPECT_LT(relative_error(product(one, Cholesky(one).inverse()), identity(size)), 1e-4);
    Matrix solved = one;
    Cholesky(one).solve(solved.values());
    EXPECT_LT(relative_error(solved, identity(size)), 1e-4);
    const Eigenvectors axes = joint_eigenvectors(other, one);
    Matrix diagonal(size, size);
    for (size_t i = 0; i < size; ++i) diagonal.row(i)[i] = axes.values[i];
    EXPECT_LT(relative_error(row_products(product(axes.rows, one), axes.rows), identity(size)), 1e-3);
    EXPECT_LT(relative_error(row_products(product(axes.rows, other), axes.rows), diagonal), 1e-3);
  }
  EXPECT_THAT([] { Cholesky{Matrix(3, 3)}; }, ThrowsWith("not positive definite"));
}

TEST(Aligner, GivesThePlainPosteriorsAndLikelihood) {
  on_every_instruction_set([] {
    Random random(3);
    const Gmm gmm = any_gmm(70, 9, 1, random);
    const Matrix frames = frames_from(gmm, 200, random);
    const Alignment alignment = Aligner(gmm, 1, 1e-6)(frames);
    EXPECT_NEAR(alignment.log_likelihood, plain_log_likelihood(gmm, frames), 0.02);
    const Matrix sums = alignment.sums(frames, gmm.mixtures(), true);
    for (size_t c = 0; c < gmm.mixtures(); ++c) {
      std::array<double, 3> expected{};
      for (size_t t = 0; t < frames.rows(); ++t) {
        const Matrix one(9, {frames.row(t).begin(), frames.row(t).end()});
        const double posterior = plain_density(gmm, c, frames.row(t)) / std::exp(plain_log_likelihood(gmm, one));
        for (size_t power = 0; power < 3; ++power) expected[power] += posterior * std::pow(frames.row(t)[8], power);
      }
      for (size_t power = 0; power < 3; ++power) ASSERT_NEAR(sums.row(c)[9 * power], expected[power], 0.01);
    }
  });
}

TEST(Aligner, NeverNamesAMixtureThatIsOnlyPadding) {
  on_every_instruction_set([] {
    const Gmm absurd{{1}, Matrix(1, std::vector{0.F}), Matrix(1, std::vector{1e-32F})};
    EXPECT_THROW(Aligner{absurd}(Matrix(1, std::vector{1.F})), ModelError);
  });
}

TEST(Gmm, EmNeverLowersTheLikelihoodAndRecoversPlantedMixtures) {
  for (const uint64_t seed : {1U, 2U, 3U}) {
    Random random(seed);
    const Gmm planted = any_gmm(4, 6, 4, random);
    const Matrix frames = frames_from(planted, 20'000, random);
    Gmm gmm = Gmm::of_frames(frames);
    while (gmm.mixtures() < 4) {
      gmm = gmm.split(gmm.mixtures() + 1);
      double last = -1e30;
      for (int step = 0; step < 25; ++step) {
        GmmStatistics statistics(gmm);
        statistics.add(frames, Aligner(gmm)(frames));
        ASSERT_GE(statistics.mean_log_likelihood(), last - 1e-5);
        last = statistics.mean_log_likelihood();
        gmm = statistics.estimate(gmm, std::vector<float>(6, 0.01F));
      }
    }
    for (size_t c = 0; c < 4; ++c) {
      size_t own = 0;
      for (size_t k = 1; k < 4; ++k)
        own = plain_density(gmm, k, planted.means.row(c)) > plain_density(gmm, own, planted.means.row(c)) ? k : own;
      EXPECT_NEAR(gmm.weights[own], planted.weights[c], 0.015) << seed;
      EXPECT_THAT(gmm.means.row(own), Pointwise(FloatNear(0.1F), planted.means.row(c))) << seed;
      EXPECT_THAT(gmm.variances.row(own), Pointwise(FloatNear(0.2F), planted.variances.row(c))) << seed;
    }
  }
}

TEST(TopN, WithEveryMixtureIsThePlainLikelihoodRatio) {
  on_every_instruction_set([] {
    Random random(4);
    const Gmm background = any_gmm(7, 5, 1, random);
    const Matrix frames = frames_from(background, 150, random);
    const Matrix offsets = normal_matrix(19, 35, random, 0.3);
    std::vector<float> rows;
    std::vector<uint32_t> mixtures;
    keep_top(frames, Aligner(background)(frames), 7, rows, mixtures);
    std::vector<const float*> models(offsets.rows());
    for (size_t m = 0; m < models.size(); ++m) models[m] = offsets.row(m).data();
    const Matrix found = top_n_ratios(background, models, std::array{TopFrames{rows, mixtures}}, 7);
    for (size_t m = 0; m < models.size(); ++m) {
      Gmm adapted = background;
      for (size_t i = 0; i < 35; ++i)
        adapted.means.values()[i] += models[m][i] * std::sqrt(background.variances.values()[i]);
      ASSERT_NEAR(found.row(m)[0],
                  (plain_log_likelihood(adapted, frames) - plain_log_likelihood(background, frames)) / 150, 1e-3);
    }
  });
}

TEST(Codebook, FindsPlantedClustersAndThePlainDistortion) {
  Random random(5);
  Gmm planted = any_gmm(4, 3, 1, random);
  planted.means = {3, {20, 0, 9, 20, 0, -9, -20, 9, 0, -20, -9, 0}};
  const Matrix frames = frames_from(planted, 2000, random);
  const Matrix words = fit_codebook(frames, 4).words;
  const auto mean_distance = [&](const Matrix& points) {
    double sum = 0;
    for (size_t t = 0; t < points.rows(); ++t) {
      double least = 1e30;
      const auto x = points.row(t);
      for (size_t k = 0; k < 4; ++k)
        least =
            std::min<double>(least, std::hypot(x[0] - words.row(k)[0], x[1] - words.row(k)[1], x[2] - words.row(k)[2]));
      sum += least;
    }
    return sum / static_cast<double>(points.rows());
  };
  EXPECT_LT(mean_distance(planted.means), 0.2);
  on_every_instruction_set([&] {
    EXPECT_NEAR(mean_distortions(std::array{words.values().data()}, 4, 3, std::array{frames.values()}).values()[0],
                mean_distance(frames), 1e-3);
  });
  EXPECT_EQ(fit_codebook(Matrix(2, 3), 5).words.rows(), 5);
}

constexpr StatisticsLayout kLayout{8, 5};

// Those of about `frames` frames for each mixture, whose means are moved by each row of `offsets`.
Matrix statistics_from(const Matrix& offsets, double frames, Random& random) {
  Matrix rows(offsets.rows(), kLayout.size());
  for (size_t i = 0; i < rows.rows(); ++i) {
    for (size_t c = 0; c < kLayout.mixtures; ++c) {
      const float count = rows.row(i)[c] = static_cast<float>(random.uniform(0, 2 * frames));
      for (size_t d = 0; d < kLayout.dimensions; ++d) {
        kLayout.sums_of(rows.row(i), c)[d] =
            count * offsets.row(i)[c * kLayout.dimensions + d] + std::sqrt(count) * static_cast<float>(random.normal());
      }
    }
  }
  return rows;
}

Matrix basis_by_em(const Matrix& statistics, size_t rank) {
  Subspace subspace = Subspace::random(rank, kLayout, 1, 1);
  double last = -1e30;
  for (int step = 0; step < 12; ++step) {
    SubspaceStatistics gathered(subspace);
    gathered.add(statistics, 2);
    EXPECT_GE(gathered.mean_log_likelihood(), last - 1e-5 * std::abs(last));
    last = gathered.mean_log_likelihood();
    subspace = Subspace(gathered.estimate(2), kLayout);
  }
  return subspace.basis();
}

// A basis is known only up to a rotation, so it is judged by the covariance that it gives.
TEST(Ivectors, EmNeverLowersTheLikelihoodAndRecoversAPlantedSubspace) {
  Random random(6);
  const Matrix planted = normal_matrix(3, kLayout.supervector(), random, 0.4);
  const Matrix factors = normal_matrix(4000, 3, random);
  const Matrix statistics = statistics_from(product(factors, planted), 10, random);
  const Subspace found(basis_by_em(statistics, 3), kLayout);
  EXPECT_LT(relative_error(gram_of(found.basis()), gram_of(planted)), 0.08);
  EXPECT_LT(relative_error(product(found.factors(statistics), found.basis()), product(factors, planted)), 0.2);
}

TEST(Jfa, RecoversPlantedVoicesAndChannels) {
  constexpr size_t kSpeakers = 500;
  constexpr size_t kSessions = 16;
  Random random(7);
  const Matrix voices = normal_matrix(3, kLayout.supervector(), random, 0.4);
  const Matrix channels = normal_matrix(2, kLayout.supervector(), random, 0.3);
  const Matrix speakers = product(normal_matrix(kSpeakers, 3, random), voices);
  Matrix offsets = product(normal_matrix(kSpeakers * kSessions, 2, random), channels);
  for (size_t i = 0; i < offsets.rows(); ++i) add_scaled(offsets.row(i), speakers.row(i / kSessions), 1);
  const Matrix sessions = statistics_from(offsets, 10, random);
  Matrix pooled(kSpeakers, kLayout.size());
  for (size_t i = 0; i < sessions.rows(); ++i) add_scaled(pooled.row(i / kSessions), sessions.row(i), 1);

  const Matrix found_voices = basis_by_em(pooled, 3);
  const Matrix none(0, kLayout.supervector());
  const Matrix own = JointFactors(found_voices, none, kLayout, 1000).speaker_offsets(pooled);
  Matrix residuals = sessions;
  for (size_t i = 0; i < residuals.rows(); ++i) kLayout.shift(residuals.row(i), own.row(i / kSessions));
  const Matrix found_channels = basis_by_em(residuals, 2);
  EXPECT_LT(relative_error(gram_of(found_voices), gram_of(voices)), 0.15);
  EXPECT_LT(relative_error(gram_of(found_channels), gram_of(channels)), 0.1);

  // From one recording, the speaker comes out without the channel.
  Matrix firsts;
  for (size_t s = 0; s < kSpeakers; ++s) firsts.append(sessions.row(s * kSessions));
  const double by_map = relative_error(JointFactors(none, none, kLayout, 2).speaker_offsets(firsts), speakers);
  const JointFactors jfa(found_voices, found_channels, kLayout, 1000);
  jfa.remove_channels(firsts);
  EXPECT_LT(relative_error(jfa.speaker_offsets(firsts), speakers), std::min(0.2, by_map / 3));
}

struct Labeled {
  Matrix vectors;
  std::vector<uint32_t> speakers;
};

Labeled planted_speakers(const Matrix& between_root, const Matrix& within_root, uint32_t count, Random& random) {
  Labeled data;
  for (uint32_t s = 0; s < count; ++s) {
    const Matrix own = product(normal_matrix(1, between_root.rows(), random), between_root);
    for (uint32_t n = 0; n <= s % 4; ++n) {
      Matrix vector = product(normal_matrix(1, within_root.rows(), random), within_root);
      add_scaled(vector.values(), own.values(), 1);
      data.vectors.append(vector.values());
      data.speakers.push_back(s);
    }
  }
  return data;
}

TEST(Plda, RecoversPlantedCovariances) {
  Random random(8);
  const Matrix between = normal_matrix(8, 5, random);
  const Matrix within = normal_matrix(8, 5, random);
  const Labeled data = planted_speakers(between, within, 12'000, random);
  const Scatter scatter(data.vectors, data.speakers);
  const PldaCovariances found = PldaCovariances::fit(scatter);
  EXPECT_LT(relative_error(found.between, gram_of(between)), 0.07);
  EXPECT_LT(relative_error(found.within, gram_of(within)), 0.05);
  EXPECT_GT(relative_error(scatter.between(), gram_of(between)), 0.2);
}

TEST(Plda, RowsGiveTheLikelihoodRatio) {
  Random random(9);
  const std::vector<float> between = random_values(6, random, 0, 5);
  const std::vector<float> a = random_values(6, random, -3, 3);
  const std::vector<float> b = random_values(6, random, -3, 3);
  const auto log_normal = [](double x, double variance) { return -(x * x / variance + std::log(variance)) / 2; };
  double expected = 0;
  for (size_t d = 0; d < 6; ++d) {
    const double share = between[d] / (1 + between[d]);
    expected += log_normal(b[d] - share * a[d], 1 + share) - log_normal(b[d], 1 + between[d]);
  }
  EXPECT_NEAR(dot(plda_enrolled_row(a, between), plda_test_row(b, between)), expected, 1e-4);
}

TEST(Projections, TakeOutAPlantedNuisance) {
  Random random(10);
  const Matrix voice = normal_matrix(2, 30, random);
  Matrix within = identity(30);
  const Matrix nuisance = normal_matrix(1, 30, random, 6);
  within.append(nuisance.values());
  const Labeled data = planted_speakers(voice, within, 800, random);
  const Scatter scatter(data.vectors, data.speakers);
  const auto kept = [](Projection step, Matrix rows) {
    step.mean.clear();
    step.unit_length = false;
    const double before = dot(rows.values(), rows.values());
    step.apply(rows);
    return dot(rows.values(), rows.values()) / before;
  };
  for (const Projection& step : {nuisance_projection(scatter, 1, 0, 1), nuisance_projection(scatter, 5, 1, 1),
                                 discriminant_axes(scatter, 2, 0), within_class_whitening(scatter, 0)}) {
    EXPECT_LT(kept(step, nuisance), kept(step, voice) / 100);
  }
}

TEST(Svm, HasTheWidestMargin) {
  const Matrix plane = SvmBackground({3, {1, 0, 0, 0, 1, 0}}).hyperplanes({3, {0, 0, 1}});
  EXPECT_THAT(plane.values(), Pointwise(FloatNear(0.01F), std::array{-2.0F / 3, -2.0F / 3, 4.0F / 3, -1.0F / 3}));
}

TEST(Mllr, RecoversAPlantedTransform) {
  Random random(11);
  const Gmm background = any_gmm(24, 3, 30, random);
  const Gmm whole = background.merged();
  const Matrix planted = normal_matrix(3, 4, random, 0.01);
  Gmm moved = background;
  for (size_t c = 0; c < 24; ++c) {
    std::array<float, 4> input = {1};
    for (size_t d = 0; d < 3; ++d)
      input[d + 1] = (background.means.row(c)[d] - whole.means.values()[d]) / std::sqrt(whole.variances.values()[d]);
    for (size_t d = 0; d < 3; ++d)
      moved.means.row(c)[d] += static_cast<float>(dot(planted.row(d), input)) * std::sqrt(whole.variances.values()[d]);
  }
  const Matrix frames = frames_from(moved, 50'000, random);
  Matrix found(3, 4);
  Mllr(background, 1, 1)
      .transforms(statistics_row(frames, Aligner(background)(frames), background.means, inverse_deviations(background)),
                  found.values());
  EXPECT_LT(relative_error(found, planted), 0.05);
}

TEST(Glds, SumsEveryMonomialOnce) {
  std::vector<float> sums = monomial_sums({2, {2, 3}});
  std::ranges::sort(sums);
  EXPECT_THAT(sums, testing::ElementsAre(1, 2, 3, 4, 6, 8, 9, 12, 18, 27));
}

}  // namespace
}  // namespace earmark
