#include "neural/campplus.h"

#include <cmath>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/random.h"
#include "features/filterbanks.h"
#include "hearing/network.h"

namespace earmark {
namespace {

class CampplusEmbedder : public Embedder {
 public:
  CampplusEmbedder(const Weights& weights, int threads)
      : Embedder(Pooling::direction, Campplus::kDimensions), network_(weights, kernels::fastest_precision(), threads) {}

  std::vector<float> embed(SoundView speech, const Conditions& conditions) const override {
    // Quieter than this, the front end's fixed floor starts to swallow the speech.
    constexpr double kQuietestDb = -40;
    constexpr double kWidestTelephoneHz = 4400;
    const Sound sound = raised_to(speech, kQuietestDb);
    Matrix features = filterbank_(sound);
    if (conditions.bandwidth_hz <= kWidestTelephoneHz) cover_empty_bands(features, level_db(sound));
    const std::vector<float> means = column_means(features);
    for (size_t frame = 0; frame < features.rows(); ++frame) add_scaled(features.row(frame), means, -1);
    return network_(features);
  }

 private:
  // Taking out each band's mean makes an empty band as loud as any other, and it holds only what resampling and
  // rounding left there. One faint, fixed noise in its place makes every route to 16 kHz give the same embedding.
  void cover_empty_bands(Matrix& features, double speech_db) const {
    constexpr double kTopHz = 4200;
    constexpr double kNoiseBelowSpeechDb = 45;
    static const Matrix noise = [&] {
      Random random(1);
      Sound white(samples_in(3));
      for (float& sample : white) sample = static_cast<float>(random.normal());
      Matrix energies = filterbank_(white);
      for (float& energy : energies.values()) energy = std::exp(energy);
      return energies;
    }();
    const auto gain = static_cast<float>(amplitude_of_db(2 * (speech_db - kNoiseBelowSpeechDb)));
    const SpectrumPlan& plan = filterbank_.plan();
    for (size_t band = 0; band < features.columns(); ++band) {
      const bool empty = center_hz(plan.bands[band], plan.fft_size) > kTopHz;
      for (size_t frame = 0; frame < features.rows(); ++frame) {
        float& value = features.row(frame)[band];
        value = std::log((empty ? 0 : std::exp(value)) + gain * noise.row(frame % noise.rows())[band]);
      }
    }
  }

  Framer filterbank_ = kaldi_filterbank(CampplusHead::kBands);
  Campplus network_;
};

std::unique_ptr<Embedder> load_campplus(const Network& network, const Path& models_folder, int threads) {
  const HubFile& expected = network.weights.value();
  const Path path = models_folder / expected.name;
  const MappedFile file(path);
  const auto damaged = [&] {
    return ModelError(
        "{}: the checksum is wrong, so the file is incomplete or not these weights; run: earmark models get {}",
        path.string(), network.name);
  };
  if (file.bytes().size() != expected.size) throw damaged();
  if (sha256(file.bytes()) != expected.sha256) throw damaged();
  return std::make_unique<CampplusEmbedder>(Weights::from_checkpoint(file.bytes()), threads);
}

}  // namespace

const Network& campplus_network() {
  static const Network network{
      .name = "campplus",
      .dimensions = Campplus::kDimensions,
      .weights = HubFile{.name = "campplus_cn_en_common.pt",
                         .address = "/api/v1/models/iic/speech_campplus_sv_zh_en_16k-common_advanced/repo"
                                    "?Revision=v1.0.0&FilePath=campplus_cn_en_common.pt",
                         .size = 28'044'640,
                         .sha256 = "92f29b94e6948786a26778c9e302525d185bb08c8b9f5252ed98776902840199"},
      .load = load_campplus};
  return network;
}

}  // namespace earmark
