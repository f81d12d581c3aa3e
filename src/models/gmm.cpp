#include "models/gmm.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/bytes.h"
#include "base/error.h"
#include "math/buffer.h"
#include "math/mixture_kernels.h"

namespace earmark {
namespace {

// 1, the frame less `center`, and as much of its square as is asked for.
void expand(std::span<const float> frame, std::span<const float> center, bool squares, std::span<float> row) {
  const size_t size = frame.size();
  row[0] = 1;
  for (size_t d = 0; d < size; ++d) row[1 + d] = frame[d] - center[d];
  for (size_t d = 0; squares && d < size; ++d) row[1 + size + d] = row[1 + d] * row[1 + d];
}

}  // namespace

Gmm Gmm::merged() const {
  Gmm one{{1}, Matrix(1, dimensions()), Matrix(1, dimensions())};
  for (size_t c = 0; c < mixtures(); ++c) add_scaled(one.means.values(), means.row(c), weights[c]);
  for (size_t c = 0; c < mixtures(); ++c) {
    for (size_t d = 0; d < dimensions(); ++d) {
      const float gap = means.row(c)[d] - one.means.values()[d];
      one.variances.values()[d] += weights[c] * (variances.row(c)[d] + gap * gap);
    }
  }
  return one;
}

Gmm Gmm::split(size_t mixtures) const {
  // The halves of a Gaussian have their means this many deviations from its own.
  constexpr float kShift = 0.8F;
  std::vector<size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t c) { return weights[c]; });
  order.resize(std::min(order.size(), mixtures - order.size()));
  const Gmm whole = merged();
  Gmm more = *this;
  for (const size_t c : order) {
    const auto breadth = [&](size_t d) { return variances.row(c)[d] / whole.variances.values()[d]; };
    size_t widest = 0;
    for (size_t d = 1; d < dimensions(); ++d) widest = breadth(d) > breadth(widest) ? d : widest;
    const float shift = kShift * std::sqrt(variances.row(c)[widest]);
    more.weights[c] /= 2;
    more.weights.push_back(weights[c] / 2);
    more.means.append(means.row(c));
    more.variances.append(variances.row(c));
    for (const size_t half : {c, more.mixtures() - 1}) {
      more.means.row(half)[widest] += half == c ? shift : -shift;
      more.variances.row(half)[widest] -= shift * shift;
    }
  }
  return more;
}

Gmm Gmm::of_frames(const Matrix& frames) {
  constexpr float kLeastVariance = 1e-8F;
  Gmm points{std::vector(frames.rows(), 1 / static_cast<float>(frames.rows())), frames,
             Matrix(frames.rows(), frames.columns())};
  std::ranges::fill(points.variances.values(), kLeastVariance);
  return points.merged();
}

Matrix Alignment::sums(const Matrix& frames, size_t mixture_count, bool squares) const {
  const std::vector<float> origin(frames.columns());
  std::vector<float> row(kernels::padded(1 + frames.columns() * (squares ? 2 : 1)));
  Matrix totals(mixture_count, row.size());
  for (size_t t = 0; t < frames.rows(); ++t) {
    expand(frames.row(t), origin, squares, row);
    kernels::scatter_add(row, std::span(mixtures).subspan(starts[t], starts[t + 1] - starts[t]),
                         posteriors.data() + starts[t], totals.values().data());
  }
  return totals;
}

Aligner::Aligner(const Gmm& gmm, double temperature, double least_share)
    : mixture_count_(gmm.mixtures()),
      coefficients_(1 + 2 * gmm.dimensions(), kernels::padded(gmm.mixtures())),
      sharpness_(static_cast<float>(1 / temperature)),
      reach_(static_cast<float>(-std::log(least_share))) {
  const Gmm whole = gmm.merged();
  center_.assign(whole.means.values().begin(), whole.means.values().end());
  std::ranges::fill(coefficients_.row(0), -1e30F);
  for (size_t c = 0; c < gmm.mixtures(); ++c) {
    double constant = std::log(gmm.weights[c]);
    for (size_t d = 0; d < gmm.dimensions(); ++d) {
      const float mean = gmm.means.row(c)[d] - center_[d];
      const float variance = gmm.variances.row(c)[d];
      constant -= (std::log(2 * std::numbers::pi * variance) + mean * mean / variance) / 2;
      coefficients_.row(1 + d)[c] = mean / variance;
      coefficients_.row(1 + gmm.dimensions() + d)[c] = -0.5F / variance;
    }
    coefficients_.row(0)[c] = static_cast<float>(constant);
  }
}

Alignment Aligner::operator()(const Matrix& frames) const {
  // A block's log likelihoods stay in the second cache.
  constexpr size_t kBlock = 96;
  const size_t width = coefficients_.columns();
  Matrix expanded(kBlock, coefficients_.rows());
  Buffer<float> room;
  float* likelihoods = room.reserve(kBlock * width);
  std::vector<uint32_t> mixtures(width);
  std::vector<float> weights(width);
  Alignment alignment;
  const size_t usual = std::min<size_t>(width, 96) * frames.rows();
  alignment.mixtures.reserve(usual);
  alignment.posteriors.reserve(usual);
  for (size_t first = 0; first < frames.rows(); first += kBlock) {
    const size_t count = std::min(kBlock, frames.rows() - first);
    for (size_t t = 0; t < count; ++t) expand(frames.row(first + t), center_, true, expanded.row(t));
    multiply(Operand(expanded).row_range(0, count), coefficients_, likelihoods, width);
    for (size_t t = 0; t < count; ++t) {
      const kernels::Shortlist kept =
          kernels::shortlist({likelihoods + t * width, width}, sharpness_, reach_, mixtures.data(), weights.data());
      // Only absurd numbers put every mixture as low as the padding.
      if (kept.count > 0 && mixtures[kept.count - 1] >= mixture_count_)
        throw ModelError("the model's mixtures are nowhere near these frames, so it is damaged; train it again");
      scale(std::span(weights).first(kept.count), 1 / kept.sum);
      alignment.mixtures.insert(alignment.mixtures.end(), mixtures.data(), mixtures.data() + kept.count);
      alignment.posteriors.insert(alignment.posteriors.end(), weights.data(), weights.data() + kept.count);
      alignment.starts.push_back(alignment.mixtures.size());
      alignment.log_likelihood += kept.best + std::log(kept.sum);
    }
  }
  return alignment;
}

GmmStatistics::GmmStatistics(const Gmm& gmm)
    : width_(kernels::padded(1 + 2 * gmm.dimensions())), sums_(gmm.mixtures() * width_) {}

void GmmStatistics::add(const Matrix& frames, const Alignment& alignment, double weight) {
  const Matrix sums = alignment.sums(frames, sums_.size() / width_, true);
  for (size_t i = 0; i < sums_.size(); ++i) sums_[i] += weight * sums.values()[i];
  frames_ += weight * static_cast<double>(frames.rows());
  log_likelihood_ += weight * alignment.log_likelihood;
}

void GmmStatistics::merge(const GmmStatistics& other) {
  for (size_t i = 0; i < sums_.size(); ++i) sums_[i] += other.sums_[i];
  frames_ += other.frames_;
  log_likelihood_ += other.log_likelihood_;
}

std::vector<std::span<char>> GmmStatistics::storage() {
  return {storage_of(std::span(sums_)), storage_of(std::span(&frames_, 1)), storage_of(std::span(&log_likelihood_, 1))};
}

Gmm GmmStatistics::estimate(const Gmm& last, std::span<const float> variance_floors) const {
  constexpr double kFewestFrames = 3;
  Gmm next = last;
  const size_t size = last.dimensions();
  for (size_t c = 0; c < last.mixtures(); ++c) {
    const double* sums = &sums_[c * width_];
    next.weights[c] = static_cast<float>(std::max(1e-10, sums[0] / frames_));
    for (size_t d = 0; sums[0] >= kFewestFrames && d < size; ++d) {
      const double mean = sums[1 + d] / sums[0];
      next.means.row(c)[d] = static_cast<float>(mean);
      // A split may have left it below the floor, and raising it could lower the likelihood.
      const float floor = std::min(variance_floors[d], last.variances.row(c)[d]);
      next.variances.row(c)[d] = std::max(floor, static_cast<float>(sums[1 + size + d] / sums[0] - mean * mean));
    }
  }
  return next;
}

std::vector<float> variance_floors(const Gmm& gmm) {
  constexpr double kShare = 0.01;
  Gmm whole = gmm.merged();
  scale(whole.variances.values(), kShare);
  return {whole.variances.values().begin(), whole.variances.values().end()};
}

Gmm grow_gmm(const Matrix& some_frames, size_t mixtures, const EmStep& step, const std::function<void()>& on_split) {
  constexpr size_t kStepsPerSize = 3;
  Gmm gmm = step(Gmm::of_frames(some_frames), std::vector<float>(some_frames.columns(), 1e-6F));
  const std::vector<float> floors = variance_floors(gmm);
  while (gmm.mixtures() < mixtures) {
    gmm = gmm.split(std::min(mixtures, 2 * gmm.mixtures()));
    for (size_t n = 0; n < kStepsPerSize; ++n) gmm = step(gmm, floors);
    if (on_split) on_split();
  }
  return gmm;
}

}  // namespace earmark
