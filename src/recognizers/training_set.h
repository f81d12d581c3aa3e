#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

 private:
  const SpeechBank& bank_;
  std::string name_;
  std::vector<size_t> shards_;
  std::vector<float> weights_;  // of the bank's entries
};

}  // namespace earmark
