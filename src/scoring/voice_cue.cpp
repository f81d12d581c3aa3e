#include "scoring/voice_cue.h"

#include <cmath>

#include "math/regression.h"
#include "math/statistics.h"

namespace earmark {

float VoiceCue::operator()(std::span<const float> voice_shape) const {
  return static_cast<float>(logistic(dot(weights, voice_shape) + bias));
}

VoiceCue VoiceCue::fit(const Matrix& voice_shapes, std::span<const float> importance) {
  constexpr double kRidge = 100;
  constexpr float kBiasScale = 10;  // keeps the ridge off the bias
  const size_t size = voice_shapes.columns();
  Matrix standard(voice_shapes.rows(), size + 1);
  std::vector<Moments> spreads;
  std::vector<float> column(voice_shapes.rows());
  for (size_t c = 0; c < size; ++c) {
    for (size_t i = 0; i < column.size(); ++i) column[i] = voice_shapes.row(i)[c];
    const Moments& spread = spreads.emplace_back(moments(column));
    for (size_t i = 0; i < column.size(); ++i) {
      standard.row(i)[c] = static_cast<float>((column[i] - spread.mean) / spread.deviation);
      standard.row(i)[size] = kBiasScale;
    }
  }
  const auto loss = [&](size_t i, double at) { return logistic_loss(at, importance[i] > 0, std::abs(importance[i])); };
  const std::vector<float> fitted = fit_linear(standard, loss, std::vector<float>(size + 1), kRidge);
  VoiceCue cue{{}, fitted.back() * kBiasScale};
  for (size_t c = 0; c < size; ++c) {
    cue.weights.push_back(static_cast<float>(fitted[c] / spreads[c].deviation));
    cue.bias -= cue.weights.back() * static_cast<float>(spreads[c].mean);
  }
  return cue;
}

}  // namespace earmark
