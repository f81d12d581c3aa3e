#include "recognizers/speech_bank.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "audio/augment.h"
#include "audio/denoise.h"
#include "audio/packed_speech.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/parallel.h"

#include "hearing/imported.h"
#include "hearing/voices.h"

namespace earmark {
namespace {

// With it, an extractor only gathers the speech.
struct Deaf : Embedder {
  Deaf() : Embedder(Pooling::sum, 1) {}
  std::vector<float> embed(SoundView /*speech*/, const Conditions& /*conditions*/) const override { return {1}; }
};

void add_speech(RecordWriter& file, SoundView speech) {
  const PackedSpeech packed = PackedSpeech::from(speech);
  file.add(bytes_of(std::array{packed.step}));
  file.add(packed.samples);
}

Sound read_speech(const RecordFile& file, size_t piece) {
  return PackedSpeech{file.read<std::vector<double>>(2 * piece).at(0), file.read<std::string>(2 * piece + 1)}.unpack();
}

Sound augmented(SoundView speech, Augmentation kind, Random& random) {
  switch (kind) {
    case Augmentation::noise:
      return with_any_noise(speech, 5, 25, random);
    case Augmentation::reverb: {
      const double decay_seconds = random.uniform(0.2, 0.7);
      const double direct_to_tail_db = random.uniform(0, 12);
      return with_reverberation(speech, decay_seconds, direct_to_tail_db, random.below(1U << 30));
    }
    case Augmentation::telephone:
      return through_line(speech, {.low_hz = random.uniform(200, 340),
                                   .high_hz = random.uniform(3300, 3700),
                                   .filter_order = std::array{2, 4, 6, 8, 16}[random.below(5)]});
    default:
      return at_speed(speech, kind == Augmentation::slower ? 0.9 : 1.1);
  }
}

std::string name_of(std::string_view what, size_t shard, SpeechBank::Copy copy) {
  return fmt::format("{}-{}-{}", what, shard, copy ? static_cast<int>(*copy) + 1 : 0);
}

}  // namespace

SpeechBank::SpeechBank(std::vector<Entry> entries, const Means& means)
    : entries_(std::move(entries)), means_(means), imported_(is_imported(entries_.front().sample)) {
  for (const Entry& entry : entries_) {
    if (is_imported(entry.sample) != imported_)
      throw InputError("{}: training takes either audio or arrays, not both", entry.sample.id);
  }
  const size_t most = std::clamp<size_t>(entries_.size() / 48, 1, 32);
  std::vector<size_t> starts;
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (i == 0 || i - starts.back() == most || entries_[i].fold != entries_[i - 1].fold) starts.push_back(i);
  }
  starts.push_back(entries_.size());
  const auto index_of = [&](size_t s) {
    return means.workspace.once(name_of("index", s, {}), [&] { return listen(s, starts[s], starts[s + 1]); });
  };
  means.workspace.share({"listen", "Listening", starts.size() - 1,
                         [&](size_t s) { return means.workspace.file_of(name_of("index", s, {})); }, index_of,
                         means.threads});
  Progress progress(means.on_progress, "Listening", entries_.size());
  parallel_in_order(
      starts.size() - 1, starts.size(), means.threads,
      [&](size_t s) {
        Archive index = index_of(s);
        progress.advance(starts[s + 1] - starts[s]);
        return index;
      },
      [&](size_t s, const Archive& index) {
        Shard& shard = shards_.emplace_back(Shard{entries_[starts[s]].fold, {}});
        for (const auto& piece : index.header.at("pieces")) shard.pieces.push_back({piece[0], piece[1]});
        for (const auto& one : index.header.at("left_out")) left_out_.push_back({one[0], one[1], one[2]});
      });
}

Archive SpeechBank::listen(size_t shard, size_t first, size_t end) const {
  Archive index;
  auto& pieces = index.header["pieces"] = nlohmann::json::array();
  auto& left_out = index.header["left_out"] = nlohmann::json::array();
  RecordWriter file(means_.workspace.file(name_of("speech", shard, {})));
  const Deaf deaf;
  for (size_t i = first; i < end; ++i) {
    Voice voice;
    try {
      if (imported_) {
        const Matrix array = imported_array(entries_[i].sample);
        if (dot(array.values(), array.values()) == 0)
          throw InputError("{}: there is no embedding for it", entries_[i].sample.id);
        pieces.push_back({i, 1});
        continue;
      }
      voice = hear_voice({&deaf}, entries_[i].sample,
                         {.whole = means_.listening.whole, .measure = false, .keep_seconds = kMostSeconds});
    } catch (const Error& error) {
      left_out.push_back({i, error.what(), 0});
      continue;
    }
    if (!voice.evidence.usable()) left_out.push_back({i, "", voice.evidence.conditions.seconds});
    const size_t length = voice.evidence.usable() ? voice.speech.size() : 0;
    const auto count = static_cast<size_t>(std::ceil(seconds_of(length) / kLongestPiece));
    for (size_t n = 0; n < count; ++n) {
      add_speech(file, SoundView(voice.speech).subspan(n * (length / count), length / count));
      pieces.push_back({i, seconds_of(length / count)});
    }
  }
  file.commit();
  return index;
}

RecordFile SpeechBank::recorded(size_t shard, Copy copy) const {
  const Path path = means_.workspace.file(name_of("speech", shard, copy));
  if (copy && !std::filesystem::exists(path)) {
    const RecordFile originals = recorded(shard, {});
    RecordWriter file(path);
    Random random(shard * 16 + static_cast<size_t>(*copy));
    for (size_t p = 0; p < shards_[shard].pieces.size(); ++p) {
      add_speech(file, augmented(read_speech(originals, p), *copy, random));
    }
    file.commit();
  }
  return RecordFile(path);
}

Sound SpeechBank::as_heard(const RecordFile& file, size_t piece) const {
  return means_.listening.denoise ? denoised(read_speech(file, piece)) : read_speech(file, piece);
}

Sound SpeechBank::speech(size_t shard, size_t piece) const { return as_heard(recorded(shard, {}), piece); }

Path SpeechBank::evidence_file(size_t shard, Copy copy, const std::string& fingerprint) const {
  return means_.workspace.file(name_of(sha256(fingerprint).substr(0, 16), shard, copy));
}

RecordFile SpeechBank::evidence(size_t shard, Copy copy, const Embedder& embedder,
                                const std::string& fingerprint) const {
  const Path path = evidence_file(shard, copy, fingerprint);
  if (std::filesystem::exists(path)) return RecordFile(path);
  const RecordFile sounds = recorded(shard, copy);
  RecordWriter file(path);
  for (size_t p = 0; p < shards_[shard].pieces.size(); ++p) {
    const Evidence heard = imported_ ? import_evidence({&embedder}, entries_[shards_[shard].pieces[p].entry].sample)
                                     : extract({&embedder}, as_heard(sounds, p), {.whole = true, .measure = false});
    file.add(heard.usable() ? bytes_of(heard.parts.front()) : "");
  }
  file.commit();
  return RecordFile(path);
}

}  // namespace earmark
