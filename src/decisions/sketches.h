#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "decisions/decide.h"

namespace earmark {

// A long list of voices at a byte for each dimension, to find the few that are worth comparing in full.
//
// They are ranked by likelihood ratio, not by cosine, or every telephone recording would crowd out a clean one of the
// right person. That ratio is near enough a straight line in the cosine, and voices in like conditions share the line.
class Sketches {
 public:
  // Whether the model's score is a calibrated cosine.
  static bool serve(const Model& model);

  explicit Sketches(const Model& model);

  size_t size() const { return keys_.size(); }

  // Adds people, or replaces those whose key it has. The keys rise.
  void put(std::span<const int64_t> keys, std::span<const Recordings> people, int threads);

  struct Shortlist {
    std::vector<int64_t> keys;
    Remainder remainder;
  };

  Shortlist nearest(const Voiceprint& voice, size_t count) const;

 private:
  using RoundedTraits = std::array<int8_t, sizeof(Traits) / sizeof(float)>;

  size_t row_for(int64_t key);
  uint32_t kind_of(const Traits& traits);

  Model model_;  // without its cohort, which costs a hundred times as much
  size_t width_;
  std::vector<int64_t> keys_;
  std::vector<int8_t> codes_;
  std::vector<float> steps_;
  std::vector<uint32_t> kinds_;
  std::vector<Traits> traits_of_kinds_;
  std::map<RoundedTraits, uint32_t> known_kinds_;
};

}  // namespace earmark
