#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "decisions/over_time.h"
#include "store/store.h"

// Voiceprints from stored recordings, each made of those nearest to the year that it is to be used for.
namespace earmark::api {

using People = std::span<const std::span<const Recording>>;

// Those with a voice, and when they were made.
std::vector<DatedSpeech> dated_speech(std::span<const Recording> recordings);

// When it was made, or else when it was added.
double year_made_or_added(const Recording& recording);

// Of the voice alone.
Voiceprint voiceprint_of(const Model& model, std::span<const Recording> recordings, Use use = Use::both,
                         double year = NAN);

// So unlike that putting both under one name is more likely a slip than not.
bool clearly_different(const Model& model, const Voiceprint& a, const Voiceprint& b);

// Everyone's voice and words, as the models of one list. Someone who was recorded over many years has several entries.
class Lineup {
 public:
  struct Making {
    int threads = 1;
    std::optional<size_t> only{};                // the rest then serve just for the words to learn from
    std::span<const Voiceprint* const> known{};  // for each person, their first entry in an earlier lineup, or null
  };

  // For recordings of those years. Each person's first entry has their own index.
  Lineup(const Model& model, People people, std::span<const double> years, const Making& making);

  std::span<const Voiceprint> voiceprints() const { return voiceprints_; }
  std::span<const std::string> names() const { return names_; }

  // Each person's entry for one of the years.
  std::span<const uint32_t> entries_for(double year) const;

 private:
  void add_words(const Model& model, People people, int threads, std::optional<size_t> only);
  void add_entries(const Model& model, std::span<const Recording> recordings, uint32_t person);

  std::vector<Voiceprint> voiceprints_;
  std::vector<std::string> names_;
  std::vector<uint32_t> undated_;
  std::map<int, std::vector<uint32_t>> by_year_;
};

}  // namespace earmark::api
