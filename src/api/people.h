#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/models.h"
#include "api/open_store.h"
#include "api/settings.h"
#include "recognizers/model.h"
#include "store/store.h"

// What the operations on a store share.
namespace earmark::api {

// Trimmed and composed. Throws InputError for what cannot be a name.
std::string clean_name(const std::string& name);

// Never empty: throws InputError for someone who is not enrolled.
std::vector<Recording> require_person(const Store& store, const std::string& name);

// `recordings` are in the store's order.
std::vector<std::span<const Recording>> by_speaker(const std::vector<Recording>& recordings);

// From the speech that a store kept of the recording. Throws StoreError if that is damaged.
Voice hear_kept(const PackedSpeech& speech, const Recording& recording, const Ears& ears);

// Fills in what the recording keeps of a usable voice, and returns its speech, if that was kept.
std::optional<PackedSpeech> add_voice(const Voice& voice, Recording& recording);

// Throws InputError unless each of `ids` is one of the recordings.
void require_theirs(std::span<const int64_t> ids, std::span<const Recording> recordings);

// In UTC.
std::string today();

bool is_today(std::string_view text);

// As `iso_date`, and "today" too.
std::string given_date(const std::string& text);

// Of a date; 0 for an empty one.
int64_t birth_year(const std::string& text);
void require_born_before(int64_t born, const Recording& recording);

// To search the store by. Throws InputError if nobody is enrolled by what the samples have.
std::shared_ptr<const Model> model_for_everyone(const Store& store, const Settings& settings, Needs needs);

struct Enrolled {
  std::shared_ptr<const Model> model;
  std::vector<Recording> recordings;  // never empty
};

// One person's recordings, with the model to score them by; everyone's for a model of words, which learns from them.
Enrolled read_enrolled(const Settings& settings, Needs needs, const std::string& name);

}  // namespace earmark::api
