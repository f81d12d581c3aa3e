#include "features/trajectories.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace earmark {
namespace {

constexpr size_t kReach = 2;

// With its first and last frames repeated.
Matrix extended(const Matrix& frames, size_t margin) {
  Matrix longer(frames.rows() + 2 * margin, frames.columns());
  for (size_t t = 0; t < longer.rows(); ++t) {
    std::ranges::copy(frames.row(std::clamp(t, margin, margin + frames.rows() - 1) - margin), longer.row(t).begin());
  }
  return longer;
}

// Of each frame that has `kReach` on either side.
Matrix slopes(const Matrix& frames) {
  const size_t width = frames.columns();
  Matrix result(frames.rows() - 2 * kReach, width);
  const std::span<const float> in = frames.values();
  const std::span<float> out = result.values();
  for (size_t i = 0; i < out.size(); ++i)
    out[i] = 0.2F * (in[i + 4 * width] - in[i]) + 0.1F * (in[i + 3 * width] - in[i + width]);
  return result;
}

}  // namespace

void rasta_filter(Matrix& frames) {
  constexpr double kPole = 0.98;
  if (frames.rows() == 0) return;
  normalize_frames(frames, frames.columns(), 0, false);
  Matrix padded(frames.rows() + 2 * kReach, frames.columns());
  std::ranges::copy(frames.values(), padded.row(kReach).begin());
  frames = slopes(padded);
  // What the frames before the first would have left in the filter.
  add_scaled(frames.row(0), padded.row(kReach), kPole * (0.1 + 0.2 * kPole));
  add_scaled(frames.row(0), padded.row(kReach + 1), kPole * 0.2);
  for (size_t t = 1; t < frames.rows(); ++t) add_scaled(frames.row(t), frames.row(t - 1), kPole);
}

Matrix with_deltas(const Matrix& frames, size_t order) {
  Matrix all(frames.rows(), frames.columns() * (order + 1));
  if (frames.rows() == 0) return all;
  Matrix level = extended(frames, order * kReach);
  for (size_t k = 0; k <= order; ++k) {
    if (k > 0) level = slopes(level);
    for (size_t t = 0; t < all.rows(); ++t)
      std::ranges::copy(level.row(t + (order - k) * kReach), &all.row(t)[k * frames.columns()]);
  }
  return all;
}

void normalize_frames(Matrix& frames, size_t columns, size_t window, bool variance, double mean_share) {
  constexpr double kLeastVariance = 1e-6;
  const size_t count = frames.rows();
  window = window == 0 ? count : std::min(window, count);
  const Matrix original = frames;
  std::vector<double> sums(columns);
  std::vector<double> squares(columns);
  std::vector<float> means(columns);
  std::vector<float> factors(columns, 1);
  const auto tally = [&](size_t t, double sign) {
    const std::span<const float> row = original.row(t);
    for (size_t c = 0; c < columns; ++c) sums[c] += sign * row[c];
    for (size_t c = 0; variance && c < columns; ++c) squares[c] += sign * row[c] * row[c];
  };
  for (size_t t = 0, end = 0; t < count; ++t) {
    const size_t wanted = std::clamp(t + window - window / 2, window, count);
    const bool moved = end < wanted;
    for (; end < wanted; ++end) {
      tally(end, 1);
      if (end >= window) tally(end - window, -1);
    }
    const double share = 1 / static_cast<double>(window);
    for (size_t c = 0; moved && c < columns; ++c) means[c] = static_cast<float>(sums[c] * share * mean_share);
    for (size_t c = 0; moved && variance && c < columns; ++c) {
      factors[c] =
          static_cast<float>(1 / std::sqrt(std::max(kLeastVariance, (squares[c] - sums[c] * sums[c] * share) * share)));
    }
    const std::span<float> row = frames.row(t);
    for (size_t c = 0; c < columns; ++c) row[c] = (row[c] - means[c]) * factors[c];
  }
}

}  // namespace earmark
