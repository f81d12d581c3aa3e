#include "models/frame_scoring.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "math/mixture_kernels.h"
#include "models/statistics_row.h"

namespace earmark {
namespace {

using kernels::kGroup;

// `write(model, function, out)` gives a function's coefficients, `kGroup` apart. `add(group, test, sums)` returns how
// many frames it added.
template <typename Write, typename Add>
Matrix mean_by_groups(size_t models, size_t tests, size_t functions, size_t dimensions, Write write, Add add) {
  Matrix means(models, tests);
  Matrix coefficients(functions, (dimensions + 1) * kGroup);
  for (size_t first = 0; first < models; first += kGroup) {
    const size_t count = std::min(kGroup, models - first);
    for (size_t f = 0; f < functions; ++f) {
      for (size_t m = 0; m < count; ++m) write(first + m, f, &coefficients.row(f)[m]);
    }
    for (size_t t = 0; t < tests; ++t) {
      std::array<double, kGroup> sums{};
      const auto frames =
          static_cast<double>(add(kernels::AffineGroup{coefficients.values().data(), dimensions}, t, sums.data()));
      for (size_t m = 0; m < count; ++m) means.row(first + m)[t] = static_cast<float>(sums[m] / frames);
    }
  }
  return means;
}

}  // namespace

void keep_top(const Matrix& frames, const Alignment& alignment, size_t top, std::vector<float>& rows,
              std::vector<uint32_t>& mixtures) {
  constexpr float kNegligible = 1e-30F;
  std::vector<std::pair<float, uint32_t>> ranked;
  for (size_t t = 0; t < frames.rows(); ++t) {
    ranked.clear();
    for (size_t i = alignment.starts[t]; i < alignment.starts[t + 1]; ++i)
      ranked.emplace_back(alignment.posteriors[i], alignment.mixtures[i]);
    if (ranked.size() < top) ranked.resize(top, {kNegligible, ranked.empty() ? 0 : ranked[0].second});
    std::ranges::partial_sort(ranked, ranked.begin() + static_cast<ptrdiff_t>(top), std::greater());
    ranked.resize(top);
    float sum = 0;
    for (const auto& entry : ranked) sum += entry.first;
    rows.insert(rows.end(), frames.row(t).begin(), frames.row(t).end());
    for (const auto& [posterior, mixture] : ranked) {
      rows.push_back(std::log(posterior / sum));
      mixtures.push_back(mixture);
    }
  }
}

Matrix top_n_ratios(const Gmm& background, std::span<const float* const> models, std::span<const TopFrames> tests,
                    size_t top) {
  const size_t size = background.dimensions();
  const Matrix scales = inverse_deviations(background);
  // With only the means moved, a mixture's log likelihood ratio is affine in the frame.
  const auto write = [&](size_t model, size_t c, float* out) {
    const float* offsets = models[model] + c * size;
    float constant = 0;
    for (size_t d = 0; d < size; ++d) {
      out[d * kGroup] = offsets[d] * scales.row(c)[d];
      constant -= offsets[d] * (scales.row(c)[d] * background.means.row(c)[d] + offsets[d] / 2);
    }
    out[size * kGroup] = constant;
  };
  return mean_by_groups(
      models.size(), tests.size(), background.mixtures(), size, write, [&](auto group, size_t t, double* sums) {
        const size_t frames = tests[t].mixtures.size() / top;
        kernels::add_log_mixtures(group, tests[t].rows.data(), tests[t].mixtures.data(), frames, top, sums);
        return frames;
      });
}

Matrix mean_distortions(std::span<const float* const> codebooks, size_t words, size_t dimensions,
                        std::span<const std::span<const float>> tests) {
  const auto write = [&](size_t codebook, size_t index, float* out) {
    const std::span word(codebooks[codebook] + index * dimensions, dimensions);
    for (size_t d = 0; d < dimensions; ++d) out[d * kGroup] = -2 * word[d];
    out[dimensions * kGroup] = static_cast<float>(dot(word, word));
  };
  return mean_by_groups(codebooks.size(), tests.size(), words, dimensions, write,
                        [&](auto group, size_t t, double* sums) {
                          kernels::add_least_roots(group, words, tests[t].data(), tests[t].size() / dimensions, sums);
                          return tests[t].size() / dimensions;
                        });
}

}  // namespace earmark
