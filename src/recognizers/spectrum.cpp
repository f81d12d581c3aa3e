// Team D's System A: how the power of the whole clip is shared among even bands.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "hearing/frame_embedder.h"
#include "recognizers/methods.h"

namespace earmark {
namespace {

// 55 dB below a mean bin, at the level that front ends hear.
constexpr float kLeastPower = 3e-6F;

Framer even_bands(const FrontEndPlan& plan, bool logs) {
  SpectrumPlan spectrum{.window = periodic_hann_window(plan.frame_samples()),
                        .fft_size = std::bit_ceil(plan.frame_samples()),
                        .remove_dc = true,
                        .compression = logs ? Compression::log : Compression::none,
                        .log_floor = kLeastPower};
  const double bins_per_hz = static_cast<double>(spectrum.fft_size) / plan.rate;
  const double width = (plan.top_hz() - plan.low_hz) * bins_per_hz / static_cast<double>(plan.bands);
  for (size_t b = 0; b < plan.bands; ++b) {
    // Bin k covers k - 1/2 to k + 1/2, and counts by how much of that is in the band.
    const double left = plan.low_hz * bins_per_hz + static_cast<double>(b) * width + 0.5;
    Band& band = spectrum.bands.emplace_back(Band{static_cast<size_t>(left), {}});
    for (size_t bin = band.first_bin; static_cast<double>(bin) < left + width && bin <= spectrum.fft_size / 2; ++bin) {
      const auto edge = static_cast<double>(bin);
      band.weights.push_back(static_cast<float>(std::min(edge + 1, left + width) - std::max(edge, left)));
    }
  }
  return {spectrum, plan.hop_samples()};
}

class Spectrum : public Recognizer, Embedder {
 public:
  explicit Spectrum(const SystemRecipe& recipe)
      : Embedder(Pooling::sum, recipe.front_end.bands + 1),
        plan_(recipe.front_end),
        relative_(recipe.relative),
        framer_(even_bands(plan_, relative_)) {}

  const Embedder& embedder() const override { return *this; }
  std::string fingerprint() const override { return fingerprint_of("spectrum", {json_of(plan_), relative_}); }
  bool symmetric() const override { return true; }
  size_t dimensions() const override { return plan_.bands; }
  bool could_give(const Print& print, Use /*use*/) const override { return print.model.size() == plan_.bands; }

  // Each band's sum, and then the count of frames.
  std::vector<float> embed(SoundView speech, const Conditions& /*conditions*/) const override {
    const Matrix frames = framer_(for_front_end(speech, plan_));
    std::vector<float> sums = column_means(frames);
    sums.push_back(1);
    scale(sums, static_cast<double>(frames.rows()));
    return sums;
  }

  Matrix vectors(std::span<const Clue> recordings) const override {
    Matrix profiles;
    for (const Clue& recording : recordings) profiles.append(profile(recording.values));
    return profiles;
  }

  std::vector<Print> prepare(std::span<const Clues> voices, Use /*use*/) const override {
    const Matrix sums = sums_of(voices);
    std::vector<Print> prints(voices.size());
    for (size_t v = 0; v < prints.size(); ++v) prints[v].model = profile(sums.row(v));
    return prints;
  }

  // The closest profile wins. The log of the distance is nearer a straight line in the evidence than the distance is.
  Matrix score(Prints models, Prints tests) const override {
    Matrix scores(models.size(), tests.size());
    std::vector<float> gap(plan_.bands);
    for (size_t m = 0; m < models.size(); ++m) {
      for (size_t t = 0; t < tests.size(); ++t) {
        std::ranges::transform(models[m]->model, tests[t]->model, gap.begin(), std::minus());
        scores.row(m)[t] = static_cast<float>(-std::log(dot(gap, gap) + 1e-6) / 2);
      }
    }
    return scores;
  }

 private:
  // The bands' shares of the power. Where `relative`, the steps between their mean logs, in which a weak sound counts
  // as much as a loud one, and a microphone's slow tilt counts little.
  std::vector<float> profile(std::span<const float> sums) const {
    constexpr float kNeighborShare = 0.8F;
    std::vector<float> bands(sums.begin(), sums.end() - 1);
    const float total = std::accumulate(bands.begin(), bands.end(), 1e-30F);
    if (relative_) {
      for (float& band : bands) band -= total / static_cast<float>(bands.size());
      for (size_t b = bands.size(); b-- > 1;) bands[b] -= kNeighborShare * bands[b - 1];
    }
    scale(bands, 1 / (relative_ ? sums.back() + 1e-6 : total));
    return bands;
  }

  FrontEndPlan plan_;
  bool relative_;
  Framer framer_;
};

}  // namespace

Method spectrum_method() {
  return {"spectrum", " front_end relative ", nullptr,
          [](const SystemRecipe& recipe, const Archive&, int) -> std::unique_ptr<Recognizer> {
            return std::make_unique<Spectrum>(recipe);
          }};
}

}  // namespace earmark
