#include "recognizers/background.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

namespace earmark {
namespace {

constexpr size_t kFewestFramesPerMixture = 20;
constexpr size_t kGrowingFramesPerMixture = 150;
constexpr size_t kSettlingFramesPerMixture = 500;
constexpr size_t kFinalFramesPerMixture = 2000;
constexpr size_t kAmpleFrames = 300'000;

Archive archive_of(const Gmm& gmm) {
  Archive archive;
  archive.put("weights", gmm.weights);
  archive.put("means", gmm.means);
  archive.put("variances", gmm.variances);
  return archive;
}

Gmm gmm_of(const Archive& archive, size_t dimensions) {
  Gmm gmm{archive.values("weights"), {}, {}};
  gmm.means = archive.matrix("means", gmm.mixtures(), dimensions);
  gmm.variances = archive.matrix("variances", gmm.mixtures(), dimensions);
  const auto positive = [](float value) { return value > 0; };
  require_whole(gmm.mixtures() > 0 && std::ranges::all_of(gmm.weights, positive) &&
                std::ranges::all_of(gmm.variances.values(), positive));
  return gmm;
}

// Frames of one weight, in runs that threads take one at a time.
struct FrameRun {
  Matrix frames;
  float weight;
};

class FrameSource {
 public:
  FrameSource(const TrainingSet& set, Heard heard, size_t dimensions)
      : set_(set),
        heard_(std::move(heard)),
        dimensions_(dimensions),
        items_per_part_(std::max<size_t>(32, heard_.items().size() / kMostParts)) {
    for (size_t i = 0; i < heard_.items().size(); ++i)
      starts_.push_back(starts_.back() + heard_.size_of(i) / dimensions);
  }

  size_t frames() const { return starts_.back(); }
  size_t parts() const { return (heard_.items().size() + items_per_part_ - 1) / items_per_part_; }

  // A part's share of about `wanted` frames, evenly spaced.
  std::vector<FrameRun> part(size_t index, size_t wanted) const {
    constexpr size_t kLongRun = 4000;
    const size_t stride = std::max<size_t>(1, (frames() + wanted / 2) / wanted);
    std::vector<FrameRun> runs;
    for (size_t i = index * items_per_part_; i < std::min(heard_.items().size(), (index + 1) * items_per_part_); ++i) {
      const size_t first = (stride - starts_[i] % stride) % stride;
      if (starts_[i] + first >= starts_[i + 1]) continue;
      const Matrix all(dimensions_, heard_.values(i));
      const float weight = heard_.items()[i].weight;
      if (runs.empty() || runs.back().weight != weight || runs.back().frames.rows() > kLongRun)
        runs.push_back({{}, weight});
      for (size_t t = first; t < all.rows(); t += stride) runs.back().frames.append(all.row(t));
    }
    return runs;
  }

  // One step of EM over the runs of each part.
  template <typename RunsOf>
  Gmm step(const std::string& name, const Gmm& gmm, std::span<const float> floors, RunsOf runs_of) const {
    const Aligner aligner(gmm);
    const auto fill = [&](size_t part, GmmStatistics& sums) {
      for (const FrameRun& run : runs_of(part)) sums.add(run.frames, aligner(run.frames), run.weight);
    };
    return set_.add_up<GmmStatistics>(name, gmm, parts(), set_.threads(), fill).estimate(gmm, floors);
  }

  // From one Gaussian, on few enough frames to hold.
  Gmm grow(size_t mixtures, Progress& progress) const {
    constexpr size_t kFewestSampled = 20'000;
    std::vector<std::vector<FrameRun>> sample(parts());
    parallel_for(parts(), set_.threads(),
                 [&](size_t p) { sample[p] = part(p, std::max(kFewestSampled, mixtures * kGrowingFramesPerMixture)); });
    const auto sampled = [&](size_t p) -> const std::vector<FrameRun>& { return sample[p]; };
    return grow_gmm(
        sample[0].front().frames, mixtures,
        [&](const Gmm& gmm, std::span<const float> floors) { return step("", gmm, floors, sampled); },
        [&] { progress.advance(); });
  }

 private:
  static constexpr size_t kMostParts = 256;

  const TrainingSet& set_;
  Heard heard_;
  size_t dimensions_;
  size_t items_per_part_;
  std::vector<size_t> starts_ = {0};
};

}  // namespace

void train_background(const TrainingSet& set, const SystemRecipe& recipe, Archive& archive) {
  const size_t dimensions = recipe.front_end.dimensions();
  const std::string features = fingerprint_of("frames", json_of(recipe.front_end));
  const FrameSource source(set, set.hear(FrameEmbedder(recipe.front_end), features, {}), dimensions);
  if (const size_t most = source.frames() / kFewestFramesPerMixture; recipe.mixtures > most) {
    throw InputError("{} frames of speech are too few for {} mixtures; add recordings, or pass --mixtures {}",
                     with_commas(source.frames()), recipe.mixtures, std::bit_floor(std::max<size_t>(1, most / 2)));
  }
  Progress progress =
      set.progress("Training the background model", std::bit_width(recipe.mixtures - 1) + recipe.iterations);
  const auto step_name = [&](size_t iteration) {
    return fmt::format("background {} {} {}/{}", features, recipe.mixtures, iteration, recipe.iterations);
  };
  Archive trained = set.once(step_name(0), [&] { return archive_of(source.grow(recipe.mixtures, progress)); });
  for (size_t iteration = 1; iteration <= recipe.iterations; ++iteration) {
    trained = set.once(step_name(iteration), [&] {
      const Gmm gmm = gmm_of(trained, dimensions);
      const size_t each = iteration < recipe.iterations ? kSettlingFramesPerMixture : kFinalFramesPerMixture;
      const size_t wanted = std::max(kAmpleFrames, recipe.mixtures * each);
      return archive_of(source.step(step_name(iteration), gmm, variance_floors(gmm),
                                    [&](size_t p) { return source.part(p, wanted); }));
    });
    progress.advance();
  }
  archive.add(trained);
}

Gmm load_background(const SystemRecipe& recipe, const Archive& archive) {
  return gmm_of(archive, recipe.front_end.dimensions());
}

StatisticsEmbedder::StatisticsEmbedder(const SystemRecipe& recipe, Gmm background)
    : FrameEmbedder(recipe.front_end, Pooling::sum, StatisticsLayout::of(background).size()),
      background_(std::move(background)),
      aligner_(background_, recipe.temperature, kLeastPosteriorShare),
      scales_(inverse_deviations(background_)),
      fingerprint_(
          fingerprint_of("statistics", {json_of(recipe.front_end), recipe.temperature}, background_.means.values())) {}

std::vector<float> StatisticsEmbedder::of_frames(const Matrix& frames) const {
  return statistics_row(frames, aligner_(frames), background_.means, scales_);
}

Matrix train_subspace(const TrainingSet& set, const SubspaceData& data, StatisticsLayout layout, size_t rank,
                      size_t iterations) {
  constexpr size_t kBatch = 256;
  // A part's sums take 100 MB or more, so parts are long and few.
  const size_t per_part = kBatch * std::max<size_t>(8, data.count / kBatch / 32);
  // Beyond this, the factors only memorize the recordings.
  rank = std::min(rank, std::max<size_t>(2, data.count / 2));
  const int threads = set.threads();
  Progress progress = set.progress("Training the factors", iterations * data.count);
  Matrix basis;
  for (size_t iteration = 0; iteration < iterations; ++iteration) {
    const std::string step = fmt::format("subspace {} {} {}", data.name, rank, iteration);
    const auto work = [&] {
      const Subspace subspace =
          iteration == 0 ? Subspace::random(rank, layout, 1, threads) : Subspace(std::move(basis), layout, threads);
      const auto fill = [&](size_t part, SubspaceStatistics& sums) {
        for (size_t first = part * per_part; first < std::min(data.count, (part + 1) * per_part); first += kBatch) {
          const size_t end = std::min(data.count, first + kBatch);
          sums.add(data.rows(first, end), threads);
          progress.advance(end - first);
        }
      };
      Archive result;
      result.put("basis",
                 set.add_up<SubspaceStatistics>(step, subspace, (data.count + per_part - 1) / per_part, 1, fill)
                     .estimate(threads));
      return result;
    };
    basis = set.once(step, work).matrix("basis", layout.supervector());
  }
  return basis;
}

SubspaceData all_rows(const Heard& heard, std::string name, int threads) {
  return {std::move(name), heard.items().size(), [&heard, threads](size_t first, size_t end) {
            std::vector<size_t> items(end - first);
            std::iota(items.begin(), items.end(), first);
            return heard.rows(items, threads);
          }};
}

}  // namespace earmark
