#include <algorithm>
#include <cmath>
#include <numeric>

#include "features/filterbanks.h"
#include "math/cpu.h"
#include "math/vector_kernels.h"
#include "neural/layer.h"
#include "plain_networks.h"
#include "support.h"

namespace earmark {
namespace {

using testing::FloatNear;
using testing::Pointwise;

constexpr size_t kChannels = 32;
constexpr size_t kOutputs = 64;

std::vector<char> to_codes(const Coding& coding, const std::vector<float>& values) {
  std::vector<char> codes(coding.bytes(values.size()));
  const std::vector<float> no_shift(kChannels);
  kernels::rectify_to_codes(values.data(), kChannels, values.size() / kChannels, kChannels,
                            coding.inverse_steps().data(), no_shift.data(), coding.rows_at(codes.data()));
  return codes;
}

void check_convolution(Precision precision, size_t rows, Random& random) {
  const std::vector<float> weights = random_values(kOutputs * kChannels * 3, random);
  const std::vector<float> input = random_values((rows + 2) * kChannels, random, 0, 1);
  const std::vector<float> addend = random_values(rows * kOutputs, random);
  const std::vector<float> gate = random_values(kOutputs, random);
  const Affine after{random_values(kOutputs, random), random_values(kOutputs, random)};

  std::vector<float> expected;
  for (size_t i = 0; i < rows * kOutputs; ++i) {
    const size_t o = i % kOutputs;
    float sum = 0;
    for (size_t k = 0; k < 3 * kChannels; ++k)
      sum += weights[o * 3 * kChannels + k] * input[(i / kOutputs + k % 3) * kChannels + k / 3];
    expected.push_back(gate[o] * std::max(0.0F, sum * after.scale[o] + after.shift[o] + addend[i]));
  }

  const Coding coding(precision, random_values(kChannels, random, 1, 1.5), std::vector<float>(kChannels, 0.5));
  const std::vector<char> codes = to_codes(coding, input);
  const size_t row_bytes = coding.bytes(kChannels);
  std::vector<float> found(rows * kOutputs);
  Layer({{kOutputs, kChannels, 3}, weights}, after, coding, 3)(
      {{codes.data(), &codes[row_bytes], &codes[2 * row_bytes]}, kChannels}, rows,
      {.addend = addend.data(),
       .addend_stride = kOutputs,
       .rectify = true,
       .gate = gate.data(),
       .floats = found.data(),
       .floats_stride = kOutputs});
  const float tolerance = precision == Precision::int8 ? 0.06F : precision == Precision::int16 ? 3e-3F : 2e-5F;
  EXPECT_THAT(found, Pointwise(FloatNear(tolerance), expected)) << rows << " rows";
}

TEST(Product, IsAConvolutionForEveryCountOfRows) {
  on_every_instruction_set([] {
    Random random(1);
    for (const Precision precision : {Precision::int8, Precision::int16, Precision::fp32}) {
      if (precision < kernels::fastest_precision()) continue;
      for (const size_t rows : {1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U, 9U, 15U, 121U})
        check_convolution(precision, rows, random);
    }
  });
}

TEST(Product, DoesNotOverflowOnTheLargestInputs) {
  on_every_instruction_set([] {
    constexpr size_t kPositions = 64;
    const Coding coding(kernels::fastest_precision(), std::vector<float>(kChannels, 1), std::vector<float>(kChannels));
    const std::vector<float> weights(kOutputs * kChannels * kPositions, -1);
    const std::vector<char> codes = to_codes(coding, std::vector<float>(kChannels * kPositions, 1));
    std::vector<float> found(kOutputs);
    Layer({{kOutputs, kChannels, kPositions}, weights}, {}, coding)({{codes.data()}, 0}, 1, {.floats = found.data()});
    EXPECT_THAT(found, testing::Each(FloatNear(-2048, 8)));
  });
}

TEST(Product, CodesSaturateRatherThanWrap) {
  on_every_instruction_set([] {
    const Coding coding(Precision::int8, std::vector<float>(kChannels, 1), std::vector<float>(kChannels));
    std::vector<float> values(kChannels, 1e30F);
    values[0] = -1e30F;
    values[1] = 1.01F;
    const std::vector<char> codes = to_codes(coding, values);
    EXPECT_EQ(codes[0], 0);
    EXPECT_THAT(std::span(codes).subspan(1), testing::Each('\xff'));
  });
}

TEST(Framer, IsTheFourierTransformAtEverySize) {
  Random random(2);
  const Sound sound = random_values(4000, random);
  for (const size_t size : {2U, 10U, 256U, 400U, 512U, 640U, 1000U}) {
    const SpectrumPlan plan{.window = random_values(size - 1, random),
                            .fft_size = size,
                            .remove_dc = size > 256,
                            .preemphasis = 0.9F,
                            .bands = single_bins(size / 2 + 1),
                            .compression = Compression::root};
    const Matrix expected = plain::band_energies(plan, 173, sound);
    on_every_instruction_set([&] {
      const Matrix found = Framer(plan, 173)(sound);
      EXPECT_THAT(found.values(), Pointwise(FloatNear(1e-4F), expected.values())) << size;
    });
  }
}

TEST(Framer, GivesNothingForLessThanAFrameAndStaysFiniteOnSilence) {
  EXPECT_EQ(kaldi_filterbank(80)(Sound(399)).rows(), 0);
  const Matrix silence = kaldi_filterbank(80)(Sound(560));
  EXPECT_EQ(silence.rows(), 2);
  EXPECT_TRUE(all_finite(silence.values()));
  EXPECT_THAT([] { Framer({.window = {1}, .fft_size = 6, .bands = {}}, 1); }, ThrowsWith("FFT of 6"));
}

TEST(Matrix, ProductsAndSumsAreThePlainOnes) {
  Random random(3);
  const Matrix left(37, random_values(size_t{5} * 37, random));
  const Matrix right(37, random_values(size_t{3} * 37, random));
  const Matrix products = row_products(left, right);
  on_every_instruction_set([&] {
    const double expected = std::inner_product(left.row(4).begin(), left.row(4).end(), right.row(1).begin(), 0.0);
    EXPECT_NEAR(products.row(4)[1], expected, 1e-5);
    EXPECT_NEAR(dot(left.row(4), right.row(1)), expected, 1e-5);
    for (const size_t c : {0U, 36U})
      EXPECT_NEAR(column_means(right)[c], (right.row(0)[c] + right.row(1)[c] + right.row(2)[c]) / 3, 1e-6);
  });
}

TEST(Matrix, ProductsOfCodesAreThePlainOnes) {
  Random random(4);
  const std::vector<float> values = random_values(48, random);
  std::vector<int8_t> codes(3 * values.size());
  for (int8_t& code : codes) code = static_cast<int8_t>(random.uniform(-127, 127));
  on_every_instruction_set([&] {
    std::array<float, 3> products{};
    kernels::dot_codes(codes, values, products.data());
    for (size_t row = 0; row < products.size(); ++row)
      EXPECT_NEAR(products[row], std::inner_product(values.begin(), values.end(), &codes[row * values.size()], 0.0),
                  1e-2);
  });
}

}  // namespace
}  // namespace earmark
