#include "data/trial_plan.h"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/error.h"

namespace earmark {
namespace {

constexpr size_t kListedPerPart = 32'768;
constexpr size_t kMostPairs = 2'000'000'000;

bool only_same_session_targets(const std::vector<Sample>& samples) {
  std::map<std::string_view, const Sample*> first;
  bool any = false;
  for (const Sample& sample : samples) {
    const Sample& other = *first.try_emplace(sample.speaker, &sample).first->second;
    if (sample.speaker.empty() || other.id == sample.id) continue;
    if (!same_session(other, sample)) return false;
    any = true;
  }
  return any;
}

}  // namespace

TrialPlan::TrialPlan(const std::vector<Sample>& samples, const Choice& choice)
    : samples_(samples), all_pairs_(choice.enroll.empty() && choice.trials.empty()) {
  if (!choice.enroll.empty()) list_.enrollments = read_enrollments(choice.enroll, samples);
  if (!choice.trials.empty()) {
    list_ = read_trials(choice.trials, samples, std::move(list_.enrollments));
    return;
  }
  for (size_t i = 0; all_pairs_ && i < samples.size(); ++i) list_.enrollments.push_back({samples[i].id, {i}});
  std::unordered_map<std::string_view, size_t> ids;
  std::unordered_map<std::string_view, size_t> sessions;
  for (size_t i = 0; i < samples.size(); ++i) {
    const bool apart = choice.same_session || samples[i].session.empty();
    kin_.emplace_back(ids.try_emplace(samples[i].id, i).first->second,
                      apart ? i : sessions.try_emplace(samples[i].session, i).first->second);
  }
  const std::string name = choice.manifest.string();
  if (const size_t pairs = list_.enrollments.size() * samples.size() / (all_pairs_ ? 2 : 1); pairs > kMostPairs) {
    throw InputError("{}: that is {} pairs, and the limit is {}; choose some with --trials", name, pairs, kMostPairs);
  }
  if (samples.size() < 2) throw InputError("{}: a pair takes two recordings, and it lists one", name);
  if (!choice.same_session && only_same_session_targets(samples)) {
    throw InputError(
        "{}: every same-speaker pair is from one session, and those are left out because they flatter a "
        "recognizer; pass --same-session to keep them",
        name);
  }
}

std::vector<bool> TrialPlan::samples_needed() const {
  std::vector<bool> needed(samples_.size(), list_.trials.empty());
  for (const Trial& trial : list_.trials) {
    needed[trial.test] = true;
    for (const size_t member : list_.enrollments[trial.enrollment].samples) needed[member] = true;
  }
  return needed;
}

// Recognizers are quickest on many models at once, as far as a part's text stays small.
size_t TrialPlan::models_per_part() const {
  constexpr size_t kMostTrials = 200'000;
  return std::clamp<size_t>(kMostTrials / samples_.size(), 1, list_.enrollments.size() < 400 ? 16 : 48);
}

size_t TrialPlan::parts() const {
  if (list_.trials.empty()) return (list_.enrollments.size() + models_per_part() - 1) / models_per_part();
  return (list_.trials.size() + kListedPerPart - 1) / kListedPerPart;
}

std::vector<Trial> TrialPlan::part(size_t index) const {
  if (!list_.trials.empty()) {
    const auto rest = std::span(list_.trials).subspan(index * kListedPerPart);
    return {rest.begin(), rest.begin() + static_cast<ptrdiff_t>(std::min(kListedPerPart, rest.size()))};
  }
  std::vector<Trial> trials;
  const size_t end = std::min(list_.enrollments.size(), (index + 1) * models_per_part());
  for (size_t model = index * models_per_part(); model < end; ++model) {
    for (size_t test = all_pairs_ ? model + 1 : 0; test < samples_.size(); ++test) {
      const auto overlaps = [&](size_t member) {
        return kin_[member].first == kin_[test].first || kin_[member].second == kin_[test].second;
      };
      if (std::ranges::none_of(list_.enrollments[model].samples, overlaps)) {
        trials.push_back({static_cast<uint32_t>(model), static_cast<uint32_t>(test)});
      }
    }
  }
  return trials;
}

}  // namespace earmark
