#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "data/score_table.h"
#include "recognizers/model.h"
#include "studies/aging_causes.h"

namespace earmark {

// The trials that show how a manifest's voices age, the same for every recognizer: each speaker's recordings against
// one another both ways, and enough nontargets to place a threshold. Their number grows as the recordings do.
class AgingPlan {
 public:
  // Throws InputError unless some speaker has recordings of different dates or ages. `name` is the manifest's.
  AgingPlan(std::string name, std::vector<Sample> samples);

  // Those that have a speaker, and a date or age.
  const std::vector<Sample>& samples() const { return samples_; }
  size_t left_out() const { return left_out_; }

  // Of each sample, from what was measured in each.
  std::vector<PitchAndEnergy> drift(std::span<const PitchAndEnergy> measured) const;

  // `prints` has one for each sample. A trial that cannot be scored is counted as such.
  ScoreTable score(const Model& model, std::span<const Voiceprint> prints, int threads) const;

 private:
  std::string name_;
  std::vector<Sample> samples_;
  std::vector<double> times_;
  std::map<std::string, std::vector<uint32_t>> speakers_;  // their samples
  size_t left_out_ = 0;
  std::vector<Trial> trials_;
};

}  // namespace earmark
