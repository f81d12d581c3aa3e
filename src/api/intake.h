#pragma once

#include <optional>
#include <span>

#include "recognizers/model.h"
#include "store/store.h"

namespace earmark::api {

// The checks that every recording passes on its way into a store, from a file or from an export.
// It lives inside one write transaction.
class Intake {
 public:
  Intake(Store& store, const Model& model, bool force);

  // The new recording's id, or nothing if the speaker already has it. Throws InputError, and adds nothing, for a
  // recording that is someone else's or a voice that is clearly not the speaker's.
  std::optional<int64_t> add(const Recording& recording, const std::optional<PackedSpeech>& speech);

  // The same checks for several recordings of one speaker together.
  void check_person(std::span<const Recording> recordings) const;

 private:
  bool is_reencoded(const Recording& recording, const Recording& other) const;

  Store& store_;
  const Model& model_;
  bool force_;
};

}  // namespace earmark::api
