#include "features/formants.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "features/linear_prediction.h"
#include "features/spectra.h"
#include "math/polynomial_roots.h"
#include "math/statistics.h"

namespace earmark {
namespace {

using std::numbers::pi;

constexpr size_t kOrder = 10;
constexpr std::array<double, 10> kCeilings = {4400, 4700, 5000, 5300, 5600, 5900, 6250, 6600, 7000, 7400};

// Times a spectrum, the autocorrelation of the sound as if it were resampled to twice the ceiling and pre-emphasized.
Matrix lag_table(double ceiling) {
  const double emphasis = std::exp(-pi * 50 / ceiling);
  Matrix table(kOrder + 1, kSpectrumBins);
  for (size_t bin = 0; bin < kSpectrumBins; ++bin) {
    const double hz = static_cast<double>(bin) * kBinHz;
    const double angle = pi * hz / ceiling;
    const double weight = (bin == 0 ? 0.5 : std::clamp((ceiling - hz) / kBinHz + 0.5, 0.0, 1.0)) *
                          (1 + emphasis * emphasis - 2 * emphasis * std::cos(angle));
    for (size_t lag = 0; lag <= kOrder; ++lag)
      table.row(lag)[bin] = static_cast<float>(weight * std::cos(angle * static_cast<double>(lag)));
  }
  return table;
}

struct Fit {
  std::vector<Formants> formants;
  double breadth = 0;  // the mean log bandwidth of the first four
};

Fit fit_below(size_t choice, const Matrix& spectra) {
  constexpr double kLowestHz = 120;
  constexpr double kBreadthOfNone = 8;
  static const auto tables = [] {
    std::array<Matrix, kCeilings.size()> all;
    std::ranges::transform(kCeilings, all.begin(), lag_table);
    return all;
  }();
  const double ceiling = kCeilings[choice];
  const Matrix predictors = all_pole_predictors(row_products(tables[choice], spectra));
  Fit fit{std::vector<Formants>(spectra.rows())};
  std::vector<std::complex<double>> roots;
  std::vector<std::pair<double, double>> poles;
  for (size_t t = 0; t < spectra.rows(); ++t) {
    std::array<double, kOrder + 1> polynomial = {1};
    for (size_t i = 1; i <= kOrder; ++i) polynomial[i] = -predictors.row(i)[t];
    roots.clear();
    if (predictors.row(0)[t] > 0) upper_roots(polynomial, roots);
    poles.clear();
    for (const std::complex<double>& root : roots) {
      const double hz = std::atan2(static_cast<float>(root.imag()), static_cast<float>(root.real())) * ceiling / pi;
      if (hz > kLowestHz && hz < ceiling - 50)
        poles.emplace_back(hz, root.real() * root.real() + root.imag() * root.imag());
    }
    std::ranges::sort(poles);
    for (size_t n = 0; n < poles.size(); ++n) fit.formants[t][n] = static_cast<float>(poles[n].first);
    for (size_t n = 0; n < 4; ++n)
      fit.breadth +=
          n < poles.size() ? std::log(50 + std::abs(std::log(poles[n].second)) * ceiling / pi) : kBreadthOfNone;
  }
  fit.breadth /= 4 * static_cast<double>(spectra.rows());
  return fit;
}

size_t choose_ceiling(const Matrix& spectra, std::span<const PitchFrame> pitch) {
  constexpr double kTrustInPitch = 7;
  constexpr double kFarthest = 0.2;
  constexpr size_t kUsual = 4;
  std::vector<size_t> voiced;
  std::vector<float> hz;
  for (size_t t = 0; t < pitch.size(); ++t) {
    if (pitch[t].hz == 0) continue;
    voiced.push_back(t);
    hz.push_back(pitch[t].hz);
  }
  if (voiced.empty()) return kUsual;
  // Vowels are the loudest of them.
  std::vector<float> powers(spectra.rows());
  for (const size_t t : voiced) powers[t] = std::reduce(spectra.row(t).begin() + 8, spectra.row(t).end());
  std::ranges::stable_sort(voiced, std::greater(), [&](size_t t) { return powers[t]; });
  voiced.resize((voiced.size() * 2 + 2) / 3);
  std::ranges::sort(voiced);
  Matrix tried;
  const size_t count = std::min(voiced.size(), std::clamp<size_t>(voiced.size() / 4, 8, 200));
  for (size_t n = 0; n < count; ++n) tried.append(spectra.row(voiced[(2 * n + 1) * voiced.size() / (2 * count)]));

  const double hint = std::clamp(5000 * std::pow(quantile(hz, 0.5) / 125, 0.3), kCeilings.front(), kCeilings.back());
  std::pair<double, size_t> best = {HUGE_VAL, kUsual};
  for (size_t choice = 0; choice < kCeilings.size(); ++choice) {
    const double distance = std::log(kCeilings[choice] / hint);
    if (std::abs(distance) < kFarthest)
      best = std::min(best, {fit_below(choice, tried).breadth + kTrustInPitch * distance * distance, choice});
  }
  return best.second;
}

}  // namespace

std::vector<Formants> track_formants(const Matrix& spectra, std::span<const PitchFrame> pitch) {
  constexpr size_t kReach = 2;
  if (spectra.rows() == 0) return {};
  const std::vector<Formants> raw = fit_below(choose_ceiling(spectra, pitch), spectra).formants;
  // A running median passes over the odd frame in which two formants merge.
  std::vector<Formants> smooth(raw.size());
  for (size_t t = 0; t < raw.size(); ++t) {
    for (size_t n = 0; n < raw[t].size(); ++n) {
      std::array<float, 2 * kReach + 1> near;
      for (size_t i = 0; i < near.size(); ++i)
        near[i] = raw[std::min(raw.size() - 1, std::max(t + i, kReach) - kReach)][n];
      std::ranges::sort(near);
      smooth[t][n] = near[kReach];
    }
  }
  return smooth;
}

}  // namespace earmark
