#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "math/matrix.h"

// Gaussian mixtures with diagonal covariances (Reynolds, Quatieri and Dunn, 2000).
namespace earmark {

struct Gmm {
  std::vector<float> weights;
  Matrix means;
  Matrix variances;

  size_t mixtures() const { return weights.size(); }
  size_t dimensions() const { return means.columns(); }

  // The one Gaussian with the same mean and variance.
  Gmm merged() const;

  // With its heaviest mixtures cut in two, up to twice as many in all.
  Gmm split(size_t mixtures) const;

  static Gmm of_frames(const Matrix& frames);
};

// Each frame's likeliest mixtures.
struct Alignment {
  std::vector<size_t> starts = {0};  // of each frame's entries, and then their end
  std::vector<uint32_t> mixtures;
  std::vector<float> posteriors;
  double log_likelihood = 0;  // of all the frames; it is one only at a temperature of 1

  // One row per mixture: the sum of its posteriors, of them times the frames and, if asked, times their squares.
  Matrix sums(const Matrix& frames, size_t mixture_count, bool squares) const;
};

class Aligner {
 public:
  // Log likelihoods are divided by `temperature`. A posterior under `least_share` of the frame's best is dropped.
  explicit Aligner(const Gmm& gmm, double temperature = 1, double least_share = 1e-4);

  Alignment operator()(const Matrix& frames) const;

 private:
  size_t mixture_count_;
  std::vector<float> center_;
  Matrix coefficients_;  // of 1, the centered frame and its square; a column per mixture
  float sharpness_;
  float reach_;
};

// What one step of EM needs.
class GmmStatistics {
 public:
  explicit GmmStatistics(const Gmm& gmm);

  void add(const Matrix& frames, const Alignment& alignment, double weight = 1);
  void merge(const GmmStatistics& other);

  // All that `merge` takes, to be written and read as it is.
  std::vector<std::span<char>> storage();

  double mean_log_likelihood() const { return log_likelihood_ / frames_; }

  // A mixture that got next to no frames stays as it is in `last`.
  Gmm estimate(const Gmm& last, std::span<const float> variance_floors) const;

 private:
  size_t width_;
  std::vector<double> sums_;
  double frames_ = 0;
  double log_likelihood_ = 0;
};

std::vector<float> variance_floors(const Gmm& gmm);

// One step of EM over all the frames.
using EmStep = std::function<Gmm(const Gmm& last, std::span<const float> floors)>;

// Splits and refits, from the one Gaussian of any of the frames.
Gmm grow_gmm(const Matrix& some_frames, size_t mixtures, const EmStep& step,
             const std::function<void()>& on_split = {});

}  // namespace earmark
