#include "scoring/fusion.h"

#include <algorithm>

#include "math/regression.h"
#include "math/statistics.h"

namespace earmark {

std::vector<float> fit_fusion(const Matrix& targets, const Matrix& nontargets, double ridge) {
  constexpr float kOffsetScale = 100;  // keeps the ridge off the offset
  const size_t size = targets.columns();
  Matrix examples(targets.rows() + nontargets.rows(), size + 1);
  std::vector<Moments> spreads;
  std::vector<float> column(examples.rows());
  for (size_t c = 0; c < size; ++c) {
    for (size_t i = 0; i < column.size(); ++i)
      column[i] = i < targets.rows() ? targets.row(i)[c] : nontargets.row(i - targets.rows())[c];
    Moments& spread = spreads.emplace_back(moments(column));
    if (spread.deviation == 0) spread.deviation = 1;
    for (size_t i = 0; i < column.size(); ++i)
      examples.row(i)[c] = static_cast<float>((column[i] - spread.mean) / spread.deviation);
  }
  for (size_t i = 0; i < examples.rows(); ++i) examples.row(i)[size] = kOffsetScale;
  const auto loss = [&](size_t i, double at) {
    const bool target = i < targets.rows();
    return logistic_loss(at, target, 0.5 / static_cast<double>((target ? targets : nontargets).rows()));
  };
  std::vector<float> weights = fit_linear(examples, loss, std::vector<float>(size + 1), ridge);
  weights.back() *= kOffsetScale;
  for (size_t c = 0; c < size; ++c) {
    weights[c] /= static_cast<float>(spreads[c].deviation);
    weights.back() -= weights[c] * static_cast<float>(spreads[c].mean);
  }
  return weights;
}

}  // namespace earmark
