#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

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

  enum class Depth : uint8_t { evidence, norms, statistics };

  // Those with a usable recording. Throws InputError if there are none.
  std::vector<HeardSpeaker> speakers(const Model& model, Depth depth, std::vector<Failure>& failures) const;

 private:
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
