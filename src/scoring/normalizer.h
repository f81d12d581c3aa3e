#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace earmark {

enum class Norm : uint8_t {
  none,
  z,         // by the enrolled model's scores against a cohort of impostors
  t,         // by the test's scores against the cohort's models (Auckenthaler, Carey and Lloyd-Thomas, 2000)
  zt,        // Z, and then T over models that are Z-normalized themselves
  s,         // the mean of Z and T
  adaptive,  // S, over each side's highest cohort scores (Matejka and others, 2017)
  h,         // Z, against the members on the test's kind of channel (Reynolds, 1997)
  f,         // impostors' mean to 0 and the speaker's own to 1 (Poh and Bengio, 2005)
};

// A score becomes (score - center) / unit.
struct Spread {
  float center = 0;
  float unit = 1;

  float operator()(float score) const { return (score - center) / unit; }
};

// Score normalization. It sees only scores, so it serves every recognizer.
struct Normalizer {
  static constexpr uint32_t kAnyChannel = 0;

  Norm kind = Norm::none;
  size_t top = 0;                        // adaptive: how many scores count
  std::vector<uint32_t> channels{};      // h: each member's, from 1
  std::vector<Spread> member_spreads{};  // zt: each member's, as a model
  float target_mean = 0;                 // f: of the cohort's same-speaker trials

  // Whether the cohort's members are needed as tests, and as models.
  bool needs_tests() const { return kind != Norm::none && kind != Norm::t; }
  bool needs_models() const { return kind == Norm::t || kind == Norm::zt || kind == Norm::s || kind == Norm::adaptive; }

  // From a model's scores for the members: a spread for any channel, then for each known one. `own_mean` is that of the
  // speaker's recordings against each other.
  std::vector<Spread> of_model(std::span<const float> scores, std::optional<float> own_mean = {}) const;

  // From the members' scores for a test.
  Spread of_test(std::span<const float> scores) const;

  float operator()(float score, std::span<const Spread> model, Spread test, uint32_t channel) const;
};

}  // namespace earmark
