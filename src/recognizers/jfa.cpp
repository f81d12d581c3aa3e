// Joint factor analysis, with linear scoring (Glembek and others, 2009).
#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "models/joint_factors.h"
#include "recognizers/background.h"

namespace earmark {
namespace {

class Jfa : public Recognizer {
 public:
  Jfa(const SystemRecipe& recipe, const Archive& archive, int threads)
      : embedder_(recipe, archive),
        layout_(embedder_.layout()),
        factors_(archive.matrix("voices", layout_.supervector()), archive.matrix("channels", layout_.supervector()),
                 layout_, recipe.relevance, threads) {}

  const Embedder& embedder() const override { return embedder_; }
  std::string fingerprint() const override { return embedder_.fingerprint(); }

  // The score is the slope of the test's mean log likelihood along the speaker's offsets.
  std::vector<Print> prepare(std::span<const Clues> voices, Use use) const override {
    const Matrix pooled = without_channels(voices);
    const Matrix offsets = use == Use::as_test ? Matrix() : factors_.speaker_offsets(pooled);
    std::vector<Print> prints(voices.size());
    for (size_t v = 0; v < prints.size(); ++v) {
      if (use != Use::as_test) prints[v].model.assign(offsets.row(v).begin(), offsets.row(v).end());
      if (use == Use::as_model) continue;
      const std::span<const float> counts = pooled.row(v).first(layout_.mixtures);
      prints[v].test.assign(counts.end(), pooled.row(v).end());
      scale(prints[v].test, 1 / std::accumulate(counts.begin(), counts.end(), 1e-6));
    }
    return prints;
  }

  bool could_give(const Print& print, Use use) const override {
    return (use == Use::as_model ? print.model : print.test).size() == layout_.supervector();
  }

 private:
  Matrix without_channels(std::span<const Clues> voices) const {
    std::vector<Clues> recordings;
    for (const Clues& voice : voices) {
      for (const Clue& clue : voice) recordings.push_back({clue});
    }
    Matrix each = sums_of(recordings);
    factors_.remove_channels(each);
    if (recordings.size() == voices.size()) return each;
    Matrix pooled(voices.size(), each.columns());
    for (size_t v = 0, next = 0; v < voices.size(); ++v) {
      for (size_t n = 0; n < voices[v].size(); ++n) add_scaled(pooled.row(v), each.row(next++), 1);
    }
    return pooled;
  }

  StatisticsEmbedder embedder_;
  StatisticsLayout layout_;
  JointFactors factors_;
};

using Speakers = std::vector<std::vector<size_t>>;

Matrix pooled_rows(const Heard& heard, std::span<const std::vector<size_t>> speakers, int threads) {
  Matrix pooled(speakers.size(), heard.size_of(0));
  parallel_for(speakers.size(), threads, [&](size_t s) {
    for (const size_t item : speakers[s]) add_scaled(pooled.row(s), heard.values(item), 1);
  });
  return pooled;
}

// Each recording's statistics, about its speaker's means. A speaker with one recording shows no channel.
SubspaceData about_speakers(const Heard& heard, const Speakers& speakers, const JointFactors& factors,
                            StatisticsLayout layout, int threads) {
  std::vector<size_t> items;
  std::vector<size_t> owners;
  Speakers repeated;
  for (const std::vector<size_t>& own : speakers) {
    if (own.size() < 2) continue;
    items.insert(items.end(), own.begin(), own.end());
    owners.insert(owners.end(), own.size(), repeated.size());
    repeated.push_back(own);
  }
  if (items.empty())
    throw InputError("channel factors need speakers with two recordings or more; add some, or pass --augment");
  return {"", items.size(), [=, &heard, &factors](size_t first, size_t end) {
            const auto present = std::span(repeated).subspan(owners[first], owners[end - 1] + 1 - owners[first]);
            const Matrix offsets = factors.speaker_offsets(pooled_rows(heard, present, threads), threads);
            Matrix rows = heard.rows(std::span(items).subspan(first, end - first), threads);
            parallel_for(rows.rows(), threads,
                         [&](size_t i) { layout.shift(rows.row(i), offsets.row(owners[first + i] - owners[first])); });
            return rows;
          }};
}

// The voices from each speaker's pooled statistics, in which channels average out; then the channels from what is left.
void train(const TrainingSet& set, const SystemRecipe& recipe, Archive& archive) {
  train_background(set, recipe, archive);
  const StatisticsEmbedder embedder(recipe, archive);
  const StatisticsLayout layout = embedder.layout();
  const Heard heard = set.hear(embedder, embedder.fingerprint(), recipe.augment);
  const Speakers speakers = heard.by_speaker();
  const std::string name = json_of(recipe).dump();
  const auto pooled = [&](size_t first, size_t end) {
    return pooled_rows(heard, std::span(speakers).subspan(first, end - first), set.threads());
  };
  const Matrix none(0, layout.supervector());
  const Matrix voices = recipe.factors == 0 ? none
                                            : train_subspace(set, {"voices " + name, speakers.size(), pooled}, layout,
                                                             recipe.factors, recipe.iterations);
  archive.put("voices", voices, Archive::Grain::coarse);
  if (recipe.channel_factors == 0) return;
  const JointFactors without_channels(voices, none, layout, recipe.relevance, set.threads());
  SubspaceData residuals = about_speakers(heard, speakers, without_channels, layout, set.threads());
  residuals.name = "channels " + name;
  archive.put("channels", train_subspace(set, residuals, layout, recipe.channel_factors, recipe.iterations),
              Archive::Grain::coarse);
}

}  // namespace

Method jfa_method() {
  return {"jfa", " front_end mixtures iterations temperature relevance factors channel_factors ", train,
          [](const SystemRecipe& recipe, const Archive& archive, int threads) -> std::unique_ptr<Recognizer> {
            return std::make_unique<Jfa>(recipe, archive, threads);
          }};
}

}  // namespace earmark
