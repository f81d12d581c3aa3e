#include "models/joint_factors.h"

namespace earmark {
namespace {

// With no channels, the voices alone are never needed together with them.
Matrix stacked(const Matrix& voices, const Matrix& channels) {
  Matrix both = channels;
  for (size_t r = 0; channels.rows() > 0 && r < voices.rows(); ++r) both.append(voices.row(r));
  return both;
}

}  // namespace

JointFactors::JointFactors(const Matrix& voices, const Matrix& channels, StatisticsLayout layout, double relevance,
                           int threads)
    : layout_(layout),
      relevance_(relevance),
      voices_(voices, layout, threads),
      both_(stacked(voices, channels), layout, threads) {}

void JointFactors::remove_channels(Matrix& statistics) const {
  if (both_.rank() == 0) return;
  const size_t rank = both_.rank() - voices_.rank();
  const Matrix factors = both_.factors(statistics);
  const Matrix offsets = product(Operand(factors).column_range(0, rank), Operand(both_.basis()).row_range(0, rank));
  for (size_t i = 0; i < statistics.rows(); ++i) layout_.shift(statistics.row(i), offsets.row(i));
}

Matrix JointFactors::speaker_offsets(Matrix statistics, int threads) const {
  Matrix offsets(statistics.rows(), layout_.supervector());
  if (voices_.rank() > 0) add_product(offsets, voices_.factors(statistics, threads), voices_.basis(), threads);
  for (size_t i = 0; i < statistics.rows(); ++i) {
    layout_.shift(statistics.row(i), offsets.row(i));
    add_scaled(offsets.row(i), layout_.map_offsets(statistics.row(i), relevance_), 1);
  }
  return offsets;
}

}  // namespace earmark
