#include "api/intake.h"

#include <algorithm>
#include <cmath>

#include "api/models.h"
#include "api/people.h"
#include "api/profiles.h"
#include "base/error.h"
#include "data/date.h"

namespace earmark::api {
namespace {

// Enough to know the voice, and it keeps the cost of an enrollment from growing with those before it.
constexpr int64_t kMostCompared = 30;

}  // namespace

Intake::Intake(Store& store, const Model& model, bool force) : store_(store), model_(model), force_(force) {
  // Another process may have filled or re-embedded the store since the model was chosen.
  require_fit(model, store.model(), store.path());
  const StoreModel stored = store.model().value_or(StoreModel());
  StoreModel lacking = store_model_of(model);
  if (!stored.name.empty()) lacking.name.clear();
  if (!stored.words.empty()) lacking.words.clear();
  store.set_model(lacking);
}

std::optional<int64_t> Intake::add(const Recording& recording, const std::optional<PackedSpeech>& speech) {
  const std::vector<Recording> own = store_.recordings_of(recording.speaker, kMostCompared);
  if (!own.empty()) require_born_before(own.front().born, recording);
  std::vector<Recording> copies = store_.recordings_with(recording.digest);
  std::erase_if(copies, [&](const Recording& copy) { return copy.speaker != recording.speaker; });
  if (!force_)
    std::ranges::copy_if(own, std::back_inserter(copies),
                         [&](const Recording& other) { return is_reencoded(recording, other); });
  // Enrolling what was a renewal vouches for it.
  if (!copies.empty() && (recording.renewal || !std::ranges::all_of(copies, &Recording::renewal))) return std::nullopt;
  if (!recording.renewal) check_person({&recording, 1});
  for (const Recording& copy : copies) store_.remove(copy.id);
  return store_.add(recording, speech);
}

bool Intake::is_reencoded(const Recording& recording, const Recording& other) const {
  constexpr double kSameCosine = 0.98;
  constexpr double kSameSeconds = 0.1;
  // Only a network's embeddings are that near for one recording alone.
  if (recording.evidence.empty() || model_.embedders().front()->pooling() != Pooling::direction) return false;
  const auto embedding_of = [&](const Recording& stored) {
    return Evidence::from_bytes(stored.evidence, model_.embedders()).parts.front();
  };
  return !other.evidence.empty() && std::abs(other.seconds - recording.seconds) < kSameSeconds &&
         dot(embedding_of(other), embedding_of(recording)) > kSameCosine;
}

void Intake::check_person(std::span<const Recording> recordings) const {
  if (force_) return;
  const std::string& name = recordings.front().speaker;
  const std::string& source = recordings.front().source;
  for (const Recording& recording : recordings) {
    const std::vector<Recording> copies = store_.recordings_with(recording.digest);
    if (!copies.empty() && !std::ranges::contains(copies, name, &Recording::speaker)) {
      throw InputError("{}: this recording is already enrolled as '{}'; --force adds it to '{}' as well",
                       recording.source, copies.front().speaker, name);
    }
  }
  const std::string like = store_.name_like(name);
  if (like.empty()) return;
  if (like != name) {
    throw InputError(
        "{}: '{}' is enrolled, and '{}' differs only in letter case; spell it the same, or pass --force for "
        "another person",
        source, like, name);
  }
  if (std::ranges::any_of(recordings, [](const Recording& one) { return !one.evidence.empty(); }) &&
      clearly_different(model_,
                        voiceprint_of(model_, store_.recordings_of(name, kMostCompared), Use::as_model,
                                      year_of(recordings.front().date)),
                        voiceprint_of(model_, recordings, Use::as_test))) {
    throw InputError(
        "{}: this is clearly a different voice from the one enrolled as '{}'; if it is the same person, pass --force",
        source, name);
  }
}

}  // namespace earmark::api
