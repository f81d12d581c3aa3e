// Scoring a list of trials in the dense blocks that recognizers are quick at.
#include <algorithm>

#include "base/parallel.h"
#include "recognizers/model.h"

namespace earmark {
namespace {

constexpr size_t kBlockModels = 48;

// A block is scored whole while at least this share of it is asked for.
constexpr size_t kMostWastePerTrial = 10;
constexpr size_t kMostWasteOfWords = 4;

// `chosen` are trials, in the order of their enrollments.
std::vector<std::span<const uint32_t>> blocks_of(std::span<const uint32_t> chosen, std::span<const Trial> trials,
                                                 size_t most_models) {
  std::vector<std::span<const uint32_t>> blocks;
  while (!chosen.empty()) {
    size_t end = 1;
    for (size_t models = 1; end < chosen.size(); ++end) {
      if (trials[chosen[end]].enrollment != trials[chosen[end - 1]].enrollment && ++models > most_models) break;
    }
    blocks.push_back(chosen.first(end));
    chosen = chosen.subspan(end);
  }
  return blocks;
}

class BlockScorer {
 public:
  BlockScorer(const Model& model, std::span<const Voiceprint> enrolled, std::span<const Voiceprint> tests,
              std::span<const Trial> trials, std::pair<size_t, size_t> systems, int threads, Matrix& scores)
      : model_(model),
        enrolled_(enrolled),
        tests_(tests),
        trials_(trials),
        systems_(systems),
        threads_(threads),
        scores_(scores),
        columns_(tests.size(), kAbsent) {}

  void score(std::span<const uint32_t> chosen) {
    std::vector<uint32_t> models;
    std::vector<uint32_t> tests;
    for (const uint32_t i : chosen) {
      if (models.empty() || models.back() != trials_[i].enrollment) models.push_back(trials_[i].enrollment);
      if (uint32_t& column = columns_[trials_[i].test]; column == kAbsent) {
        column = static_cast<uint32_t>(tests.size());
        tests.push_back(trials_[i].test);
      }
    }
    const size_t most_waste = systems_.first < model_.systems.size() ? kMostWastePerTrial : kMostWasteOfWords;
    const bool dense = models.size() * tests.size() <= most_waste * chosen.size();
    if (dense) score_whole(chosen, models, tests);
    for (const uint32_t test : tests) columns_[test] = kAbsent;
    if (dense) return;
    for (const auto row : blocks_of(chosen, trials_, 1)) score(row);
  }

 private:
  static constexpr uint32_t kAbsent = ~uint32_t{0};

  void score_whole(std::span<const uint32_t> chosen, std::span<const uint32_t> models,
                   std::span<const uint32_t> tests) {
    const auto prints_of = [](std::span<const Voiceprint> voices, std::span<const uint32_t> indexes, auto print_of) {
      std::vector<decltype(print_of(voices.front()))> prints(indexes.size());
      std::ranges::transform(indexes, prints.begin(), [&](uint32_t index) { return print_of(voices[index]); });
      return prints;
    };
    for (size_t s = systems_.first; s < systems_.second; ++s) {
      const auto of_voice = [s](const Voiceprint& voice) { return &voice.prints[s]; };
      const size_t w = s - model_.systems.size();
      const auto of_words = [w](const Voiceprint& voice) { return voice.words.prints[w].get(); };
      const Matrix block =
          s < model_.systems.size()
              ? model_.systems[s].score(prints_of(enrolled_, models, of_voice), prints_of(tests_, tests, of_voice))
              : model_.words->systems[w].recognizer->score(prints_of(enrolled_, models, of_words),
                                                           prints_of(tests_, tests, of_words), threads_);
      size_t row = 0;
      for (const uint32_t i : chosen) {
        row += trials_[i].enrollment == models[row] ? 0 : 1;
        scores_.row(i)[s] = block.row(row)[columns_[trials_[i].test]];
      }
    }
  }

  const Model& model_;
  std::span<const Voiceprint> enrolled_;
  std::span<const Voiceprint> tests_;
  std::span<const Trial> trials_;
  std::pair<size_t, size_t> systems_;  // the first and the end
  int threads_;
  Matrix& scores_;
  std::vector<uint32_t> columns_;  // each test's in the block at hand
};

}  // namespace

Matrix Model::system_scores(std::span<const Voiceprint> enrolled, std::span<const Voiceprint> tests,
                            std::span<const Trial> trials, int threads) const {
  Matrix scores(trials.size(), systems.size() + (words ? words->systems.size() : 0));
  const auto score_those = [&](auto share, std::pair<size_t, size_t> own) {
    if (own.first == own.second) return;
    std::vector<uint32_t> order;
    order.reserve(trials.size());
    for (uint32_t i = 0; i < trials.size(); ++i) {
      if (share(enrolled[trials[i].enrollment], tests[trials[i].test])) order.push_back(i);
    }
    const auto enrollment_of = [&](uint32_t i) { return trials[i].enrollment; };
    if (!std::ranges::is_sorted(order, {}, enrollment_of)) std::ranges::stable_sort(order, {}, enrollment_of);
    const auto blocks = blocks_of(order, trials, kBlockModels);
    const size_t run = threads == 1 ? blocks.size() + 1 : blocks.size() / (16 * static_cast<size_t>(threads)) + 1;
    parallel_runs(blocks.size(), run, threads, [&](size_t first, size_t end) {
      BlockScorer scorer(*this, enrolled, tests, trials, own, blocks.size() == 1 ? threads : 1, scores);
      for (size_t b = first; b < end; ++b) scorer.score(blocks[b]);
    });
  };
  score_those(share_voice, {0, systems.size()});
  score_those(share_words, {systems.size(), scores.columns()});
  return scores;
}

}  // namespace earmark
