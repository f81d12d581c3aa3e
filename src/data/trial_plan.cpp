#include "data/trial_plan.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/error.h"

namespace earmark {
namespace {

constexpr size_t kListedPerPart = 2048;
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
    : samples_(samples),
      same_session_(choice.same_session),
      all_pairs_(choice.enroll.empty() && choice.trials.empty()) {
  if (!choice.enroll.empty()) list_.enrollments = read_enrollments(choice.enroll, samples);
  if (!choice.trials.empty()) {
    list_ = read_trials(choice.trials, samples, std::move(list_.enrollments));
    return;
  }
  for (size_t i = 0; all_pairs_ && i < samples.size(); ++i) list_.enrollments.push_back({samples[i].id, {i}});
  const std::string name = choice.manifest.string();
  if (const size_t pairs = list_.enrollments.size() * samples.size() / (all_pairs_ ? 2 : 1); pairs > kMostPairs) {
    throw InputError("{}: that is {} pairs, and the limit is {}; choose some with --trials", name, pairs, kMostPairs);
  }
  if (samples.size() < 2) throw InputError("{}: a pair takes two recordings, and it lists one", name);
  if (!same_session_ && only_same_session_targets(samples)) {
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

size_t TrialPlan::parts() const {
  return list_.trials.empty() ? list_.enrollments.size() : (list_.trials.size() + kListedPerPart - 1) / kListedPerPart;
}

std::vector<Trial> TrialPlan::part(size_t index) const {
  if (!list_.trials.empty()) {
    const auto rest = std::span(list_.trials).subspan(index * kListedPerPart);
    return {rest.begin(), rest.begin() + static_cast<ptrdiff_t>(std::min(kListedPerPart, rest.size()))};
  }
  std::vector<Trial> trials;
  for (size_t test = all_pairs_ ? index + 1 : 0; test < samples_.size(); ++test) {
    const auto overlaps = [&](size_t member) {
      return samples_[member].id == samples_[test].id ||
             (!same_session_ && same_session(samples_[member], samples_[test]));
    };
    if (std::ranges::none_of(list_.enrollments[index].samples, overlaps)) {
      trials.push_back({static_cast<uint32_t>(index), static_cast<uint32_t>(test)});
    }
  }
  return trials;
}

}  // namespace earmark
