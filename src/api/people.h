#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/models.h"
#include "api/settings.h"
#include "recognizers/model.h"
#include "store/store.h"

// What the operations on a store share.
namespace earmark::api {

// Trimmed and composed. Throws InputError for what cannot be a name.
std::string clean_name(const std::string& name);

// Throws InputError if there is no store yet.
Store open_store(const Settings& settings);

// Never empty: throws InputError for someone who is not enrolled.
std::vector<Recording> require_person(const Store& store, const std::string& name);

// `recordings` are in the store's order.
std::vector<std::span<const Recording>> by_speaker(const std::vector<Recording>& recordings);

// From the speech that a store kept of the recording. Throws StoreError if that is damaged.
Voice hear_kept(const PackedSpeech& speech, const Recording& recording, const Ears& ears);

// Of the voice alone.
Voiceprint voiceprint_of(const Model& model, std::span<const Recording> recordings, Use use = Use::both);

// Of voice and words, as the models of one list.
std::vector<Voiceprint> line_up(const Model& model, std::span<const std::span<const Recording>> people, int threads,
                                std::optional<size_t> only = {});

// So unlike that putting both under one name is more likely a slip than not.
bool clearly_different(const Model& model, const Voiceprint& a, const Voiceprint& b);

struct Enrolled {
  Model model;
  std::vector<Recording> recordings;  // never empty
};

// One person's recordings, or everyone's, with the model to score them by. A model of words learns from everyone's.
Enrolled read_enrolled(const Settings& settings, Needs needs, const std::optional<std::string>& name = {});

}  // namespace earmark::api
