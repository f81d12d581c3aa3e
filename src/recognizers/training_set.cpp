#include "recognizers/training_set.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"

namespace earmark {

size_t Heard::size_of(size_t item) const {
  return files_[items_[item].file].size_of(items_[item].record) / sizeof(float);
}

std::vector<float> Heard::values(size_t item) const {
  return files_[items_[item].file].read<std::vector<float>>(items_[item].record);
}

Matrix Heard::rows(std::span<const size_t> items, int threads) const {
  Matrix rows(items.size(), size_of(0));
  parallel_for(items.size(), threads, [&](size_t i) {
    files_[items_[items[i]].file].read(items_[items[i]].record, rows.row(i).data(), rows.row(i).size_bytes());
  });
  return rows;
}

std::vector<std::vector<size_t>> Heard::by_speaker() const {
  std::map<uint32_t, std::vector<size_t>> found;
  for (size_t i = 0; i < items_.size(); ++i) found[items_[i].speaker].push_back(i);
  std::vector<std::vector<size_t>> speakers;
  speakers.reserve(found.size());
  for (auto& [speaker, own] : found) speakers.push_back(std::move(own));
  return speakers;
}

std::vector<size_t> Heard::spread_over_speakers(size_t count, size_t run) const {
  Random random(1);
  std::vector<std::vector<size_t>> speakers = by_speaker();
  random.shuffle(speakers);
  std::vector<std::pair<size_t, size_t>> rounds;
  for (std::vector<size_t>& own : speakers) {
    random.shuffle(own);
    for (size_t n = 0; n < own.size(); ++n) rounds.emplace_back(n / run, own[n]);
  }
  std::ranges::stable_sort(rounds, {}, [](const auto& entry) { return entry.first; });
  std::vector<size_t> chosen(std::min(count, rounds.size()));
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = rounds[i].second;
  return chosen;
}

TrainingSet::TrainingSet(const SpeechBank& bank, std::optional<size_t> held_out_fold)
    : bank_(bank), name_(held_out_fold ? fmt::format("without {}", *held_out_fold) : "all") {
  std::map<std::string_view, double> seconds_by_group;
  double seconds = 0;
  for (size_t s = 0; s < bank.shards().size(); ++s) {
    if (bank.shards()[s].fold == held_out_fold) continue;
    shards_.push_back(s);
    for (const SpeechBank::Piece& piece : bank.shards()[s].pieces) {
      seconds_by_group[bank.entries()[piece.entry].sample.group] += piece.seconds;
      seconds += piece.seconds;
    }
  }
  for (const SpeechBank::Entry& entry : bank.entries()) {
    const auto own = seconds_by_group.find(entry.sample.group);
    weights_.push_back(own == seconds_by_group.end()
                           ? 0
                           : static_cast<float>(seconds / own->second / static_cast<double>(seconds_by_group.size())));
  }
}

const Sample& TrainingSet::first_sample() const {
  for (const SpeechBank::Shard& shard : bank_.shards()) {
    if (!shard.pieces.empty()) return bank_.entries()[shard.pieces.front().entry].sample;
  }
  throw InputError("there is no speech to train on");
}

Heard TrainingSet::hear(const Embedder& embedder, const std::string& fingerprint,
                        std::span<const Augmentation> copies) const {
  std::vector<std::pair<size_t, SpeechBank::Copy>> parts;
  for (const size_t shard : shards_) {
    parts.emplace_back(shard, std::nullopt);
    for (const Augmentation copy : imported() ? copies.first(0) : copies) {
      if (!std::ranges::contains(parts, std::pair(shard, SpeechBank::Copy(copy)))) parts.emplace_back(shard, copy);
    }
  }
  Heard heard;
  heard.files_.resize(parts.size());
  const auto extract = [&](size_t f) {
    heard.files_[f] = bank_.evidence(parts[f].first, parts[f].second, embedder, fingerprint);
  };
  workspace().share({step_named(fmt::format("hear {} {}", fingerprint, sha256(bytes_of(copies)))), "Extracting",
                     parts.size(),
                     [&](size_t f) { return bank_.evidence_file(parts[f].first, parts[f].second, fingerprint); },
                     extract, threads()});
  Progress done = progress("Extracting", parts.size());
  parallel_for(parts.size(), threads(), [&](size_t f) {
    extract(f);
    done.advance();
  });
  for (size_t f = 0; f < parts.size(); ++f) {
    const auto& [shard, copy] = parts[f];
    const uint32_t speed = copy == Augmentation::slower ? 1 : copy == Augmentation::faster ? 2 : 0;
    for (size_t p = 0; p < heard.files_[f].records(); ++p) {
      if (heard.files_[f].size_of(p) == 0) continue;
      const SpeechBank::Piece& piece = bank_.shards()[shard].pieces.at(p);
      const SpeechBank::Entry& entry = bank_.entries()[piece.entry];
      heard.items_.push_back({3 * entry.speaker + speed, &entry.sample, piece.seconds, weights_[piece.entry], f, p});
    }
  }
  if (heard.items_.empty()) throw InputError("there is no speech to train on");
  return heard;
}

void TrainingSet::for_speech_in(size_t part, const std::function<void(SoundView, float)>& visit) const {
  const std::vector<SpeechBank::Piece>& pieces = bank_.shards()[shards_[part]].pieces;
  for (size_t p = 0; p < pieces.size(); ++p) visit(bank_.speech(shards_[part], p), weights_[pieces[p].entry]);
}

Archive TrainingSet::once(const std::string& step, const std::function<Archive()>& work) const {
  return workspace().once(step_named(step), work);
}

}  // namespace earmark
