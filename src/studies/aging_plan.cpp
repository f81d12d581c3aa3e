#include "studies/aging_plan.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/random.h"
#include "data/dating.h"
#include "data/score_files.h"

namespace earmark {
namespace {

// Those that any sample has.
std::vector<Attribute> time_columns_of(std::span<const Sample> samples) {
  std::vector<Attribute> columns{{"date", {}}, {"age", {}}};
  for (const Sample& sample : samples) {
    columns[0].values.push_back(sample.date);
    columns[1].values.push_back(sample.age);
  }
  std::erase_if(columns,
                [](const Attribute& column) { return std::ranges::all_of(column.values, &std::string::empty); });
  return columns;
}

Dating date_samples(const std::string& name, std::span<const Sample> samples) try {
  Names names;
  std::vector<uint32_t> speakers;
  speakers.reserve(samples.size());
  for (const Sample& sample : samples) speakers.push_back(names.add(sample.speaker));
  const std::vector<Attribute> columns = time_columns_of(samples);
  if (columns.empty()) throw InputError("aging needs a column date or age, with one for each recording");
  return date_recordings(columns, speakers);
} catch (const InputError& error) {
  throw InputError("{}: {}", name, error.what());
}

// Calls `pair` both ways for each member and the `reach` that follow it round a shuffled ring; so for all pairs of a
// few.
template <typename Pair>
void pair_neighbors(std::vector<uint32_t> members, size_t reach, Random& random, Pair pair) {
  random.shuffle(members);
  const size_t count = members.size();
  for (size_t step = 1; step <= std::min(reach, count / 2); ++step) {
    for (size_t i = 0; i < (2 * step == count ? step : count); ++i) {
      pair(members[i], members[(i + step) % count]);
      pair(members[(i + step) % count], members[i]);
    }
  }
}

}  // namespace

AgingPlan::AgingPlan(std::string name, std::vector<Sample> samples)
    : name_(std::move(name)), left_out_(samples.size()) {
  std::erase_if(samples, [](const Sample& sample) { return sample.speaker.empty(); });
  if (samples.empty()) throw InputError("{}: aging is measured within speakers, and it has no column speaker", name_);
  const Dating dating = date_samples(name_, samples);
  bool any_gap = false;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (std::isnan(dating.times[i])) continue;
    std::vector<uint32_t>& own = speakers_[samples[i].speaker];
    own.push_back(static_cast<uint32_t>(samples_.size()));
    times_.push_back(dating.times[i]);
    any_gap = any_gap || times_.back() != times_[own.front()];
    samples_.push_back(std::move(samples[i]));
  }
  left_out_ -= samples_.size();
  if (!any_gap) throw InputError("{}: aging needs a speaker with recordings of different dates or ages", name_);

  constexpr size_t kTargetReach = 100;
  constexpr size_t kLeastNontargetReach = 5;
  constexpr size_t kNontargets = 20'000;
  Random random(1);
  for (const auto& [speaker, own] : speakers_) {
    pair_neighbors(own, kTargetReach, random, [&](uint32_t enrolled, uint32_t test) {
      if (samples_[enrolled].id != samples_[test].id) trials_.push_back({enrolled, test, Label::target});
    });
  }
  std::vector<uint32_t> everyone(samples_.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  const size_t reach = std::max(kLeastNontargetReach, kNontargets / 2 / samples_.size());
  pair_neighbors(std::move(everyone), reach, random, [&](uint32_t enrolled, uint32_t test) {
    if (samples_[enrolled].speaker != samples_[test].speaker) trials_.push_back({enrolled, test, Label::nontarget});
  });
}

std::vector<PitchAndEnergy> AgingPlan::drift(std::span<const PitchAndEnergy> measured) const {
  std::vector<PitchAndEnergy> all(samples_.size());
  for (const auto& [speaker, own] : speakers_) {
    std::vector<double> times;
    std::vector<PitchAndEnergy> values;
    for (const uint32_t sample : own) {
      times.push_back(times_[sample]);
      values.push_back(measured[sample]);
    }
    values = drift_of(times, values);
    for (size_t i = 0; i < own.size(); ++i) all[own[i]] = values[i];
  }
  return all;
}

ScoreTable AgingPlan::score(const Model& model, std::span<const Voiceprint> prints, int threads) const {
  TrialRows rows{.name = name_,
                 .score_column = "score",
                 .count = trials_.size(),
                 .has_ids = true,
                 .attributes = time_columns_of(samples_),
                 .labels = {"label", {"nontarget", "target"}}};
  for (const Sample& sample : samples_) rows.mentions.push_back({sample.id, sample.speaker, sample.session});
  const Matrix scores = model.system_scores(prints, prints, trials_, threads);
  for (size_t i = 0; i < trials_.size(); ++i) {
    const Voiceprint& enrolled = prints[trials_[i].enrollment];
    const Voiceprint& test = prints[trials_[i].test];
    rows.scores.push_back(comparable(enrolled, test) ? model.score(enrolled, test, scores.row(i)) : NAN);
    rows.enrolled.push_back(trials_[i].enrollment);
    rows.tests.push_back(trials_[i].test);
    rows.labels.codes.push_back(trials_[i].label == Label::target ? 1 : 0);
  }
  return score_table_of(std::move(rows));
}

}  // namespace earmark
