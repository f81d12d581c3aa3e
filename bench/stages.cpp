// stage_bench MODEL MANIFEST: the CPU time of two stages of an i-vector model that no command runs alone, as JSON.
#include <fmt/core.h>

#include <ctime>
#include <exception>
#include <span>

#include "data/manifest.h"
#include "hearing/voices.h"
#include "recognizers/background.h"
#include "recognizers/model_file.h"

namespace earmark {
namespace {

template <typename Work>
double cpu_seconds(Work work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void time_stages(const std::string& model_file, const Path& manifest) {
  constexpr size_t kBatch = 128;
  Model model;
  double extracting = cpu_seconds([&] { model = load_model(model_file); });
  const System& system = model.systems.front();
  const Gmm gmm = load_background(system.recipe(), system.archive());
  const FrameEmbedder framer(system.recipe().front_end);
  const Aligner aligner(gmm);
  const Matrix scales = inverse_deviations(gmm);
  GmmStatistics statistics(gmm);
  double gathering = 0;
  size_t frame_count = 0;
  const std::vector<Sample> samples = read_manifest(manifest);
  for (size_t first = 0; first < samples.size(); first += kBatch) {
    std::vector<std::vector<float>> rows;
    Clues clues;
    for (const Sample& sample : std::span(samples).subspan(first, std::min(kBatch, samples.size() - first))) {
      const Matrix frames(framer.width(),
                          hear_voice({&framer}, sample, {.whole = true, .measure = false}).evidence.parts.at(0));
      frame_count += frames.rows();
      Alignment alignment;
      gathering += cpu_seconds([&] { statistics.add(frames, alignment = aligner(frames)); });
      extracting += cpu_seconds(
          [&] { clues.push_back({rows.emplace_back(statistics_row(frames, alignment, gmm.means, scales)), 1}); });
    }
    extracting += cpu_seconds([&] { system.recognizer().vectors(clues); });
  }
  fmt::print(R"({{"frames_per_second": {}, "ivector_seconds": {}}})", static_cast<double>(frame_count) / gathering,
             extracting);
}

}  // namespace
}  // namespace earmark

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: stage_bench MODEL MANIFEST");
  earmark::time_stages(arguments[1], arguments[2]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "stage_bench: %s\n", error.what());
  return 2;
}
