#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "api/batch.h"
#include "api/models.h"
#include "studies/crowd.h"

namespace earmark::api {

// The speakers of a manifest or else of the store, with up to `HeardSpeaker::kMostUtterances` recordings of each.
class Population {
 public:
  Population(const Path& manifest, const Settings& settings);

  // A speaker after another, by name.
  const std::vector<Sample>& samples() const { return samples_; }
  const std::optional<StoreModel>& stored_model() const { return stored_model_; }

  // For a model of voices if there are any. It throws if a store's evidence is another model's.
  Model model() const;

  // From the audio, with its speech. With no embedders, `Voice::evidence` says nothing but whether there was any.
  // Where a store kept no audio, its evidence stands in.
  Ears ears_for(const Model& model) const;
  Voice hear(size_t sample, const Ears& ears) const;

  // Calls `digest(sample, voice)` in parallel, then `use(sample, result)` in order. A recording with no speech is a
  // failure only if its speaker has no other.
  template <typename Digest, typename Use>
  void hear_all(const Ears& ears, Digest digest, Use use, std::vector<Failure>& failures) const {
    std::vector<size_t> speechless;
    std::set<std::string_view> heard;
    hear_each(
        samples_, settings_,
        [&](size_t i) {
          Voice voice = hear(i, ears);
          const bool usable = voice.evidence.usable() || voice.evidence.text;
          return usable ? std::optional(digest(samples_[i], std::move(voice))) : std::nullopt;
        },
        [&](size_t i, auto result) {
          if (!result) return speechless.push_back(i);
          heard.insert(samples_[i].speaker);
          use(samples_[i], std::move(*result));
        },
        [&](size_t, Failure failure) { failures.push_back(std::move(failure)); });
    pass_over(speechless, heard, failures);
  }

  enum class Depth : uint8_t { evidence, norms, statistics };

  // Those with a usable recording. Throws InputError if there are none.
  std::vector<HeardSpeaker> speakers(const Model& model, Depth depth, std::vector<Failure>& failures) const;

 private:
  void pass_over(std::span<const size_t> speechless, const std::set<std::string_view>& heard,
                 std::vector<Failure>& failures) const;

  const Settings& settings_;
  std::vector<Sample> samples_;
  std::optional<Store> store_;
  std::optional<StoreModel> stored_model_;
  std::vector<Recording> recordings_;  // one for each sample, from a store
  mutable std::mutex store_mutex_;
};

// From the latest of one person's stored recordings. There are no utterances if the model can use none.
HeardSpeaker heard_speaker(const Model& model, std::span<const Recording> recordings);

}  // namespace earmark::api
