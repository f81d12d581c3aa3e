#include <algorithm>

#include "audio/decoder.h"
#include "base/parallel.h"
#include "data/manifest.h"
#include "features/filterbanks.h"
#include "neural/campplus.h"
#include "neural/embedded.h"
#include "neural/ge2e.h"
#include "neural/silero.h"
#include "plain_networks.h"
#include "support.h"

namespace earmark {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::Gt;
using testing::Pointwise;

Matrix centered(Matrix features) {
  const std::vector<float> means = column_means(features);
  for (size_t frame = 0; frame < features.rows(); ++frame) add_scaled(features.row(frame), means, -1);
  return features;
}

Sound for_ge2e(Sound sound) {
  sound.insert(sound.begin(), 200, 0);
  sound.resize(159 * 160 + 400);
  return sound;
}

Sound for_silero(Sound sound) {
  sound.resize((sound.size() + 511) / 512 * 512);
  return sound;
}

std::vector<float> first_window(const Ge2e& network, const Sound& sound) {
  const Matrix windows = network(slaney_filterbank(40)(for_ge2e(sound)), std::array<size_t, 1>{0}, 160);
  return {windows.values().begin(), windows.values().end()};
}

std::vector<Precision> precisions() {
  std::vector<Precision> all = {Precision::int8, Precision::int16, Precision::fp32};
  std::erase_if(all, [](Precision precision) { return precision < kernels::fastest_precision(); });
  return all;
}

// The cosine of each clip's embedding with the makers'.
std::vector<double> against_reference(const std::string& name, size_t dimensions, std::string_view label,
                                      const std::function<std::vector<float>(const Sound&)>& embed) {
  const std::vector<Sample> clips = read_manifest(shared_data("speech/librispeech-flac/manifest.tsv"));
  const Matrix reference = read_npy(shared_data("reference/" + name), dimensions);
  EXPECT_EQ(reference.rows(), clips.size());
  // The plain twins take a second for each.
  const size_t step = label == "plain" ? 15 : 1;
  std::vector<double> cosines(clips.size() / step);
  parallel_for(cosines.size(), available_cores(), [&](size_t i) {
    cosines[i] = cosine(embed(read_sound(clips[i * step].path)), reference.row(i * step));
  });
  testing::Test::RecordProperty(fmt::format("least_cosine_{}", label),
                                fmt::format("{:.7f}", std::ranges::min(cosines)));
  return cosines;
}

TEST(Reference, FilterbankIsKaldis) {
  REQUIRE_FILE(shared_data("reference"));
  const Sound sound = read_sound(shared_data("formats/speech/reference.flac"));
  const Matrix reference = read_npy(shared_data("reference/fbank80.npy"), 80);
  on_every_instruction_set([&] {
    const Matrix features = kaldi_filterbank(80)(sound);
    EXPECT_THAT(features.values(), Pointwise(FloatNear(2e-3F), reference.values()));
  });
}

TEST(Reference, PlainCampplus) {
  REQUIRE_FILE(shared_data("reference"));
  REQUIRE_FILE(campplus_file());
  const MappedFile file(campplus_file());
  const Weights weights = Weights::from_checkpoint(file.bytes());
  const auto embed = [&](const Sound& sound) {
    return plain::campplus(weights, centered(plain::band_energies(kaldi_filterbank(80).plan(), 160, sound)));
  };
  EXPECT_THAT(against_reference("campplus.npy", 192, "plain", embed), Each(Gt(0.9999)));
}

TEST(Reference, FastCampplusAtEveryPrecision) {
  REQUIRE_FILE(shared_data("reference"));
  REQUIRE_FILE(campplus_file());
  const MappedFile file(campplus_file());
  const Weights weights = Weights::from_checkpoint(file.bytes());
  for (const Precision precision : precisions()) {
    const Campplus network(weights, precision);
    const std::string bits = fmt::format("{}_bits", 8 * kernels::bytes_per_value(precision));
    const auto embed = [&](const Sound& sound) { return network(centered(kaldi_filterbank(80)(sound))); };
    EXPECT_THAT(against_reference("campplus.npy", 192, bits, embed),
                Each(Gt(precision == Precision::int8 ? 0.995 : 0.9999)));
  }
}

TEST(Reference, PlainGe2e) {
  REQUIRE_FILE(shared_data("reference"));
  const Weights weights = ge2e_weights();
  const auto embed = [&](const Sound& sound) {
    return plain::ge2e(weights, plain::band_energies(slaney_filterbank(40).plan(), 160, for_ge2e(sound)));
  };
  EXPECT_THAT(against_reference("ge2e.npy", 256, "plain", embed), Each(Gt(0.9999)));
}

TEST(Reference, FastGe2e) {
  REQUIRE_FILE(shared_data("reference"));
  const Ge2e network(ge2e_weights(), kernels::fastest_precision());
  EXPECT_THAT(
      against_reference("ge2e.npy", 256, "fast", [&](const Sound& sound) { return first_window(network, sound); }),
      Each(Gt(0.999)));
}

TEST(Reference, Silero) {
  REQUIRE_FILE(shared_data("reference"));
  const Sound sound = for_silero(read_sound(shared_data("formats/speech/reference.flac")));
  const Matrix reference = read_npy(shared_data("reference/silero.npy"), 1);
  EXPECT_THAT(plain::silero(silero_weights(), sound), Pointwise(FloatNear(1e-4F), reference.values()));
  const Silero network(silero_weights(), kernels::fastest_precision());
  Silero::State state = network.start();
  EXPECT_THAT(network(state, sound), Pointwise(FloatNear(0.002F), reference.values()));
}

TEST(Campplus, FollowsItsPlainTwinAroundTheEndOfARun) {
  REQUIRE_FILE(campplus_file());
  const MappedFile file(campplus_file());
  const Weights weights = Weights::from_checkpoint(file.bytes());
  const Sound sound = voice(0);
  std::vector<std::pair<Matrix, std::vector<float>>> cases;
  for (const size_t frames : {24U, 100U, 200U, 201U, 215U}) {
    const Matrix features = centered(kaldi_filterbank(80)(SoundView(sound).subspan(8000, 240 + 160 * frames)));
    cases.emplace_back(features, plain::campplus(weights, features));
  }
  on_every_instruction_set([&] {
    const Campplus network(weights, kernels::fastest_precision());
    for (const auto& [features, expected] : cases) {
      // The fewer the steps, the less int8's rounding averages out.
      EXPECT_GT(cosine(network(features), expected), features.rows() < 200 ? 0.97 : 0.995) << features.rows();
    }
  });
}

TEST(Ge2e, FollowsItsPlainTwin) {
  const Sound sound = voice(1);
  const std::vector<float> expected = plain::ge2e(ge2e_weights(), slaney_filterbank(40)(for_ge2e(sound)));
  on_every_instruction_set([&] {
    EXPECT_GT(cosine(first_window(Ge2e(ge2e_weights(), kernels::fastest_precision()), sound), expected), 0.9995);
  });
}

TEST(Ge2e, AWindowDoesNotDependOnThoseBesideIt) {
  const Ge2e network(ge2e_weights(), kernels::fastest_precision());
  const Matrix features = slaney_filterbank(40)(voice(2));
  std::vector<size_t> starts(30);
  for (size_t i = 0; i < starts.size(); ++i) starts[i] = 7 * i;
  const Matrix together = network(features, starts, 160);
  for (const size_t i : {0U, 13U, 29U}) {
    const Matrix alone = network(features, std::span(starts).subspan(i, 1), 160);
    EXPECT_THAT(alone.values(), Pointwise(testing::Eq(), together.row(i)));
  }
}

TEST(Silero, FollowsItsPlainTwinHoweverTheStreamIsCut) {
  const Sound sound = for_silero(voice(3));
  const std::vector<float> expected = plain::silero(silero_weights(), sound);
  on_every_instruction_set([&] {
    const Silero network(silero_weights(), kernels::fastest_precision());
    Silero::State state = network.start();
    std::vector<float> found = network(state, SoundView(sound).first(7 * Silero::kChunk));
    std::ranges::copy(network(state, SoundView(sound).subspan(7 * Silero::kChunk)), std::back_inserter(found));
    EXPECT_THAT(found, Pointwise(FloatNear(0.005F), expected));
  });
}

}  // namespace
}  // namespace earmark
