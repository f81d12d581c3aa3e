#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/parallel.h"
#include "recognizers/speech_bank.h"

namespace earmark {

// What one embedder made of a training set. It stays on disk, and any thread may read it.
class Heard {
 public:
  struct Item {
    uint32_t speaker;  // a copy at another speed is another speaker
    const Sample* sample;
    float seconds;
    float weight;  // makes the groups count alike
    size_t file;
    size_t record;
  };

  const std::vector<Item>& items() const { return items_; }
  size_t size_of(size_t item) const;
  std::vector<float> values(size_t item) const;

  // For items whose values are all of one size.
  Matrix rows(std::span<const size_t> items, int threads = 1) const;

  // At most `count` items: `run` of each speaker's, then as many more of each one's, and so on.
  std::vector<size_t> spread_over_speakers(size_t count, size_t run) const;

  // The items of each speaker.
  std::vector<std::vector<size_t>> by_speaker() const;

 private:
  friend class TrainingSet;

  std::vector<RecordFile> files_;
  std::vector<Item> items_;
};

// The part of a bank that one model may learn from.
class TrainingSet {
 public:
  TrainingSet(const SpeechBank& bank, std::optional<size_t> held_out_fold);

  int threads() const { return bank_.means().threads; }
  bool imported() const { return bank_.imported(); }
  const Sample& first_sample() const;
  Progress progress(std::string_view task, size_t total) const { return {bank_.means().on_progress, task, total}; }

  // The originals and each of `copies`. Throws InputError if there is nothing in them.
  Heard hear(const Embedder& embedder, const std::string& fingerprint, std::span<const Augmentation> copies) const;

  // The originals' speech, in parts that threads can take one at a time.
  size_t parts() const { return shards_.size(); }
  void for_speech_in(size_t part, const std::function<void(SoundView speech, float weight)>& visit) const;

  // `step` has to name all that the result depends on but this set.
  Archive once(const std::string& step, const std::function<Archive()>& work) const;

  const Workspace& workspace() const { return bank_.means().workspace; }
  std::string step_named(const std::string& step) const { return name_ + ": " + step; }

  // Merges, in order, what `fill(part, sums)` adds to each part's own `Sums(model)`. A cluster takes the parts of a
  // step that has a name, and the total is the same to the last bit.
  template <typename Sums, typename Of, typename Fill>
  Sums add_up(const std::string& step, const Of& model, size_t parts, int at_once, Fill fill) const {
    const bool shared = !step.empty() && parts > 1 && workspace().has_cluster();
    const auto file = [&](size_t part) { return workspace().file_of(step_named(step), part); };
    const auto work_out = [&](size_t part) {
      Sums sums(model);
      fill(part, sums);
      return sums;
    };
    if (shared) {
      const auto leave = [&](size_t part) {
        RecordWriter records(file(part));
        for (Sums sums = work_out(part); const std::span<char> bytes : sums.storage())
          records.add({bytes.data(), bytes.size()});
        records.commit();
      };
      workspace().share({step_named(step), "Gathering statistics", parts, file, leave, at_once});
    }
    const auto read = [&](size_t part) {
      Sums sums(model);
      const RecordFile records(file(part));
      for (size_t n = 0; const std::span<char> bytes : sums.storage()) records.read(n++, bytes.data(), bytes.size());
      return sums;
    };
    std::optional<Sums> total;
    parallel_in_order(
        parts, 4 * static_cast<size_t>(at_once), at_once,
        [&](size_t part) { return shared ? read(part) : work_out(part); },
        [&](size_t, Sums sums) { total ? total->merge(sums) : void(total.emplace(std::move(sums))); });
    for (size_t part = 0; shared && part < parts; ++part) std::filesystem::remove(file(part));
    return std::move(total).value();
  }

 private:
  const SpeechBank& bank_;
  std::string name_;
  std::vector<size_t> shards_;
  std::vector<float> weights_;  // of the bank's entries
};

}  // namespace earmark
