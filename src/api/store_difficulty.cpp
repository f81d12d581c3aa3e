#include "api/store_difficulty.h"

#include <set>

#include "api/people.h"
#include "api/population.h"
#include "decisions/reasons.h"
#include "studies/outlook.h"

namespace earmark::api {

std::vector<Warning> enrollment_warnings(const Model& model, const std::vector<Added>& added,
                                         const Settings& settings) {
  constexpr size_t kMostComparisons = 100'000'000;
  std::set<std::string_view> names;
  for (const Added& one : added) {
    if (one.seconds > 0) names.insert(one.speaker);
  }
  if (names.empty() || !model.plain) return {};
  const std::vector<Recording> recordings = open_store(settings).recordings();
  const auto enrolled = by_speaker(recordings);
  if (names.size() * enrolled.size() > kMostComparisons) {
    settings.notice("so many people were not checked against each other; `earmark difficulty predict` does that");
    return {};
  }
  std::vector<HeardSpeaker> people;
  std::vector<size_t> subjects;
  for (const auto own : enrolled) {
    HeardSpeaker person = heard_speaker(model, own);
    if (person.utterances.empty()) continue;
    if (names.contains(person.name)) subjects.push_back(people.size());
    people.push_back(std::move(person));
  }
  if (subjects.empty()) return {};
  const std::vector<Outlook> found = outlooks(model, people, subjects, settings.false_accept, settings.thread_count());
  std::vector<Warning> warnings;
  for (size_t s = 0; s < subjects.size(); ++s) {
    const HeardSpeaker& person = people[subjects[s]];
    for (std::string& text : warnings_of(found[s], person, people)) warnings.push_back({person.name, std::move(text)});
  }
  return warnings;
}

double RaisedThresholds::of(const std::string& name) {
  if (!settings_.raise_for_lambs || model_.systems.empty()) return 0;
  const std::scoped_lock lock(mutex_);
  if (known_.contains(name)) return known_[name];
  const Store store = open_store(settings_);
  const Transaction reading = store.transaction(Transaction::Kind::read);
  // Another process may have forgotten or re-embedded them since the answer was found.
  require_fit(model_, store.model(), store.path());
  const auto person_named = [&](const std::string& other) {
    return heard_speaker(model_, require_person(store, other));
  };
  if (!lambs_) {
    const std::vector<std::string> names = store.names_with_voices();
    std::vector<HeardSpeaker> crowd;
    for (const size_t p : Crowd::choose(names, names.size() < LambThresholds::kFewestPeople ? 0 : Crowd::kMostPeople))
      crowd.push_back(person_named(names[p]));
    lambs_.emplace(model_, crowd, settings_.thread_count());
  }
  return known_[name] = lambs_->raise_for(person_named(name));
}

}  // namespace earmark::api
