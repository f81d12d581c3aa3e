#include "report/feature_figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "math/statistics.h"
#include "report/picture.h"
#include "report/plot.h"

namespace earmark::report {
namespace {

constexpr double kWidth = 900;
constexpr std::array kColors = {kBlue, kVermilion, kGreen, kPurple};

// Time runs to the right, and the first column is at the bottom. A long recording's frames are averaged.
template <typename ColorOf>
Picture picture_of(const Matrix& frames, ColorOf color_of) {
  constexpr size_t kMostColumns = 1600;
  Picture picture{std::min(frames.rows(), kMostColumns), frames.columns(), {}};
  Matrix means(picture.width, picture.height);
  for (size_t x = 0; x < picture.width; ++x) {
    const size_t first = x * frames.rows() / picture.width;
    const size_t end = (x + 1) * frames.rows() / picture.width;
    for (size_t t = first; t < end; ++t) add_scaled(means.row(x), frames.row(t), 1 / static_cast<double>(end - first));
  }
  for (size_t y = picture.height; y-- > 0;) {
    for (size_t x = 0; x < picture.width; ++x) picture.pixels.push_back(color_of(means.row(x)[y], y));
  }
  return picture;
}

Color from_white(Color full, double share) {
  for (uint8_t& part : full) part = static_cast<uint8_t>(std::lerp(255.0, static_cast<double>(part), share));
  return full;
}

}  // namespace

std::string filters_figure(const kernels::SpectrumPlan& plan, int rate) {
  Plot plot(fmt::format("{} filters", plan.bands.size()), Axis::between("Frequency (Hz)", 0, rate / 2.0),
            Axis::between("Weight", 0, 1), kWidth);
  const double bin_hz = rate / static_cast<double>(plan.fft_size);
  for (size_t b = 0; b < plan.bands.size(); ++b) {
    const kernels::Band& band = plan.bands[b];
    std::vector<Point> points = {{(static_cast<double>(band.first_bin) - 1) * bin_hz, 0}};
    for (const float weight : band.weights) points.push_back({points.back().x + bin_hz, weight});
    points.push_back({points.back().x + bin_hz, 0});
    plot.line(points, kColors[b % kColors.size()], fmt::format("Filter {}", b + 1));
  }
  return plot.svg();
}

std::string spectrogram_figure(const Matrix& log_powers, double seconds, int rate) {
  const double range = 7 * std::log(10.0);
  const double loudest = std::ranges::max(log_powers.values());
  Plot plot("Spectrogram: the loudest 70 dB", Axis::between("Time (s)", 0, seconds),
            Axis::between("Frequency (Hz)", 0, rate / 2.0), kWidth);
  plot.picture(data_address(picture_of(log_powers, [&](float value, size_t) {
    return from_white({8, 24, 56}, ramp(value, loudest - range, loudest));
  })));
  return plot.svg();
}

std::string features_figure(const Matrix& frames, double seconds) {
  const Matrix columns = transpose(frames);
  std::vector<Moments> spreads;
  spreads.reserve(columns.rows());
  for (size_t c = 0; c < columns.rows(); ++c) spreads.push_back(moments(columns.row(c)));
  Plot plot("Features: red above their own mean, blue below", Axis::between("Time (s)", 0, seconds),
            Axis::between("Feature", -0.5, static_cast<double>(frames.columns()) - 0.5), kWidth);
  plot.picture(data_address(picture_of(frames, [&](float value, size_t c) {
    const double deviations = (value - spreads[c].mean) / (spreads[c].deviation + 1e-9);
    return from_white(deviations > 0 ? Color{213, 94, 0} : Color{0, 114, 178}, ramp(std::abs(deviations), 0, 2.5));
  })));
  return plot.svg();
}

std::string codebook_figure(const Matrix& frames, const Matrix& words, std::span<const size_t> nearest) {
  constexpr size_t kMostMarks = 3000;
  const Matrix columns = transpose(frames);
  const auto axis = [&](size_t c) {
    return Axis::around(fmt::format("Feature {}", c),
                        std::vector<double>(columns.row(c).begin(), columns.row(c).end()));
  };
  Plot plot(fmt::format("A codebook of {} words, and the frames", words.rows()), axis(1), axis(2), 640, 560);
  for (size_t t = 0; t < frames.rows(); t += frames.rows() / kMostMarks + 1) {
    plot.mark({frames.row(t)[1], frames.row(t)[2]}, kColors[nearest[t] % kColors.size()],
              fmt::format("Word {}", nearest[t] + 1), Mark::dot, 1.6);
  }
  for (size_t k = 0; k < words.rows(); ++k) {
    const Point at{words.row(k)[1], words.row(k)[2]};
    plot.mark(at, kInk, fmt::format("Word {}", k + 1), Mark::diamond, 5);
    plot.label(at, std::to_string(k + 1));
  }
  return plot.svg();
}

}  // namespace earmark::report
