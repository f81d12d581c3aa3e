#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "base/record_file.h"
#include "data/sample.h"
#include "hearing/extractor.h"
#include "recognizers/recipe.h"
#include "recognizers/workspace.h"

namespace earmark {

// The speech of a training's recordings, decoded once and kept on disk in shards, with its augmented copies and
// whatever embedders make of them.
class SpeechBank {
 public:
  static constexpr double kMostSeconds = 600;  // of one recording
  static constexpr double kLongestPiece = 30;

  struct Entry {
    Sample sample;
    uint32_t speaker;  // a recording with no label has a number of its own
    size_t fold;
  };

  struct Piece {
    size_t entry;
    float seconds;
  };

  // Of one fold.
  struct Shard {
    size_t fold;
    std::vector<Piece> pieces;
  };

  struct LeftOut {
    size_t entry;
    std::string error;  // empty if it was read, and had too little speech
    float seconds;
  };

  struct Means {
    const Workspace& workspace;
    Listening listening;
    int threads;
    const OnProgress& on_progress;
  };

  // `entries` are in the order of their folds.
  SpeechBank(std::vector<Entry> entries, const Means& means);

  const Means& means() const { return means_; }
  const std::vector<Entry>& entries() const { return entries_; }
  const std::vector<Shard>& shards() const { return shards_; }
  const std::vector<LeftOut>& left_out() const { return left_out_; }
  bool imported() const { return imported_; }

  // Nothing for the original.
  using Copy = std::optional<Augmentation>;

  // A record for each piece; an empty one where the embedder gave nothing.
  RecordFile evidence(size_t shard, Copy copy, const Embedder& embedder, const std::string& fingerprint) const;
  Path evidence_file(size_t shard, Copy copy, const std::string& fingerprint) const;

  // As the embedders hear it.
  Sound speech(size_t shard, size_t piece) const;

 private:
  Archive listen(size_t shard, size_t first, size_t end) const;
  RecordFile recorded(size_t shard, Copy copy) const;
  Sound as_heard(const RecordFile& file, size_t piece) const;

  std::vector<Entry> entries_;
  Means means_;
  bool imported_;
  std::vector<Shard> shards_;
  std::vector<LeftOut> left_out_;
};

}  // namespace earmark
