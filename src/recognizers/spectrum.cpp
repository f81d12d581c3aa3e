// Team D's System A: how the power of the whole clip is shared among even bands.
#include <algorithm>
#include <bit>
#include <cmath>

#include "base/error.h"
#include "hearing/frame_embedder.h"
#include "recognizers/methods.h"

namespace earmark {
namespace {

Framer even_bands(const FrontEndPlan& plan) {
  SpectrumPlan spectrum{.window = periodic_hann_window(plan.frame_samples()), .fft_size = std::bit_ceil(plan.frame_samples()), .remove_dc = true};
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
      : Embedder(Pooling::sum, recipe.front_end.bands), plan_(recipe.front_end), relative_(recipe.relative), framer_(even_bands(plan_)) {}

  const Embedder& embedder() const override { return *this; }
  std::string fingerprint() const override { return fingerprint_of("spectrum", json_of(plan_)); }
  bool symmetric() const override { return true; }
  size_t dimensions() const override { return width(); }
  bool could_give(const Print& print, Use /*use*/) const override { return print.model.size() == width(); }

  std::vector<float> embed(SoundView speech, const Conditions& /*conditions*/) const override {
    const Matrix frames = framer_(for_front_end(speech, plan_));
    std::vector<float> power = column_means(frames);
    scale(power, static_cast<double>(frames.rows()));
    return power;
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
    std::vector<float> gap(width());
    for (size_t m = 0; m < models.size(); ++m) {
      for (size_t t = 0; t < tests.size(); ++t) {
        std::ranges::transform(models[m]->model, tests[t]->model, gap.begin(), std::minus());
        scores.row(m)[t] = static_cast<float>(-std::log(dot(gap, gap) + 1e-6) / 2);
      }
    }
    return scores;
  }

 private:
  // The bands' shares. Where `relative`, the steps between their logs, in which a weak band counts as much as a strong
  // one, and a microphone's slow tilt counts little.
  std::vector<float> profile(std::span<const float> power) const {
    constexpr float kLeastShare = 1e-5F;
    constexpr float kNeighborShare = 0.8F;
    std::vector<float> shares(power.begin(), power.end());
    scale(shares, 1 / (dot(shares, std::vector<float>(shares.size(), 1)) + 1e-30));
    if (!relative_) return shares;
    for (float& share : shares) share = std::log(share + kLeastShare);
    for (size_t b = shares.size(); b-- > 1;) shares[b] -= kNeighborShare * shares[b - 1];
    shares[0] *= 1 - kNeighborShare;
    return shares;
  }

  FrontEndPlan plan_;
  bool relative_;
  Framer framer_;
};

}  // namespace

Method spectrum_method() {
  return {"spectrum", " front_end relative ", nullptr, [](const SystemRecipe& recipe, const Archive&, int) -> std::unique_ptr<Recognizer> {
            return std::make_unique<Spectrum>(recipe);
          }};
}

}  // namespace earmark
