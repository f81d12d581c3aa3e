#include <algorithm>

#include "features/filterbanks.h"
#include "hearing/network.h"
#include "neural/embedded.h"
#include "neural/ge2e.h"

namespace earmark {
namespace {

class BuiltinEmbedder : public Embedder {
 public:
  BuiltinEmbedder() : Embedder(Pooling::direction, Ge2e::kDimensions) {}

  std::vector<float> embed(SoundView speech, const Conditions& /*conditions*/) const override {
    constexpr double kQuietestDb = -30;
    constexpr size_t kWindow = 160;
    constexpr size_t kHop = 77;
    Sound sound = raised_to(speech, kQuietestDb);
    const size_t half_frame = filterbank_.plan().window.size() / 2;
    sound.insert(sound.begin(), half_frame, 0);
    sound.insert(sound.end(), half_frame, 0);
    const Matrix features = filterbank_(sound);

    // The makers fill their last window with silence. Ours ends with the speech, and counts for as much as it adds.
    const size_t length = std::min(kWindow, features.rows());
    std::vector<size_t> starts = {0};
    while (starts.back() + length < features.rows()) {
      starts.push_back(std::min(starts.back() + kHop, features.rows() - length));
    }
    const Matrix windows = network_(features, starts, length);
    std::vector<float> embedding(Ge2e::kDimensions);
    for (size_t i = 0; i < starts.size(); ++i) {
      add_scaled(embedding, windows.row(i), static_cast<double>(i == 0 ? kHop : starts[i] - starts[i - 1]));
    }
    return embedding;
  }

 private:
  Framer filterbank_ = slaney_filterbank(Ge2e::kBands);
  Ge2e network_{ge2e_weights(), kernels::fastest_precision()};
};

std::unique_ptr<Embedder> load_builtin(const Network& /*network*/, const Path& /*models_folder*/, int /*threads*/) {
  return std::make_unique<BuiltinEmbedder>();
}

}  // namespace

const Network& builtin_network() {
  static const Network network{.name = "builtin", .dimensions = Ge2e::kDimensions, .load = load_builtin};
  return network;
}

}  // namespace earmark
