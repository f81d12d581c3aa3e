#include "api/store_difficulty.h"

#include <set>

#include "api/directory.h"
#include "api/people.h"
#include "api/population.h"
#include "decisions/reasons.h"
#include "studies/lambs.h"

namespace earmark::api {
namespace {

using Names = std::set<std::string>;

// Without those who have no voice, or who have been forgotten meanwhile.
std::vector<HeardSpeaker> heard_speakers(const Model& model, const Store& store, const Names& names) {
  const std::vector<Recording> recordings = store.recordings_named({names.begin(), names.end()});
  std::vector<HeardSpeaker> people;
  for (const auto own : by_speaker(recordings)) people.push_back(heard_speaker(model, own));
  std::erase_if(people, [](const HeardSpeaker& person) { return person.utterances.empty(); });
  return people;
}

// All of a short list. Of a long one, those that `outlooks` needs.
Names company_of(const Names& subjects, const Model& model, const Store& store, const Settings& settings) {
  constexpr size_t kNearest = 8;
  const size_t listed = store.count_names();
  const bool is_long = Directory::is_long(model, listed);
  const std::vector<std::string> drawn = store.draw_names(is_long ? Crowd::kMostPeople : listed);
  Names names(drawn.begin(), drawn.end());
  if (!is_long) return names;
  const auto directory = Directory::open(settings, {}, {});
  for (const HeardSpeaker& person : heard_speakers(model, store, subjects)) {
    names.insert(person.name);
    const auto found = directory->search(Rule(settings.false_accept), model.enroll(person.recordings()), kNearest);
    for (const Ranked& entry : found.search.best) names.insert(found.name(entry));
  }
  return names;
}

std::vector<Prediction> predict_in_store(const Names& names, const Model& model, const Store& store,
                                         const Settings& settings) {
  const Names company = company_of(names, model, store, settings);
  std::vector<HeardSpeaker> people;
  {
    const Transaction reading = store.transaction(Transaction::Kind::read);
    require_fit(model, store.model(), store.path());
    people = heard_speakers(model, store, company);
  }
  std::vector<size_t> subjects;
  for (size_t p = 0; p < people.size(); ++p) {
    if (names.contains(people[p].name)) subjects.push_back(p);
  }
  if (subjects.empty()) return {};
  return predict_among(model, {people, subjects, store.count_names()}, settings);
}

}  // namespace

std::vector<Prediction> predict_among(const Model& model, const Company& company, const Settings& settings) {
  const auto& [people, subjects, listed] = company;
  const std::vector<Outlook> found =
      outlooks(model, people, subjects, listed, settings.false_accept, settings.thread_count());
  std::vector<Prediction> predictions(subjects.size());
  for (size_t s = 0; s < subjects.size(); ++s) {
    const HeardSpeaker& person = people[subjects[s]];
    predictions[s] = {person.name, person.utterances.size(), {found[s].as_target, found[s].as_impostor}};
    predictions[s].warnings = warnings_of(found[s], person, people);
    for (const auto& [other, level, confused] : found[s].neighbors)
      predictions[s].nearest.push_back({people[other].name, level.score, level.llr, confused});
  }
  return predictions;
}

Predictions predict_enrolled(const std::string& name, const Settings& settings) {
  settings.check();
  const auto [model, recordings] = read_enrolled(settings, {}, name);
  if (!model->plain) throw InputError("{} is not calibrated; `earmark difficulty predict` can do without", model->name);
  Predictions result{model->name, {}, PredictRequest().threshold};
  result.speakers = predict_in_store({recordings.front().speaker}, *model, open_store(settings), settings);
  for (Prediction& one : result.speakers) one.threshold_raise = threshold_raise_of(model, one.speaker, settings);
  return result;
}

std::vector<Warning> enrollment_warnings(const std::vector<Added>& added, const Settings& settings) {
  constexpr size_t kMostComparisons = 100'000'000;
  Names names;
  for (const Added& one : added) {
    if (one.seconds > 0) names.insert(one.speaker);
  }
  if (names.empty()) return {};
  const OpenStore store = open_store(settings);
  const auto model = kept_model(settings, store.model(), {});
  if (!model->plain) return {};
  if (names.size() * store.count_names() > kMostComparisons) {
    settings.notice("so many people were not checked against each other; `earmark difficulty predict` does that");
    return {};
  }
  std::vector<Warning> warnings;
  for (Prediction& prediction : predict_in_store(names, *model, store, settings)) {
    for (std::string& text : prediction.warnings) warnings.push_back({prediction.speaker, std::move(text)});
  }
  return warnings;
}

double threshold_raise_of(const std::shared_ptr<const Model>& model, const std::string& name,
                          const Settings& settings) {
  struct Lambs {
    std::shared_ptr<const Model> model;
    LambThresholds thresholds;
  };
  std::shared_ptr<const Lambs> lambs;
  std::vector<HeardSpeaker> person;
  {
    const OpenStore store = open_store(settings);
    const Transaction reading = store.transaction(Transaction::Kind::read);
    // Another process may have re-embedded it since the answer was found.
    require_fit(*model, store.model(), store.path());
    const std::vector<std::string> crowd = store.draw_names(Crowd::kMostPeople);
    if (crowd.size() < LambThresholds::kFewestPeople) return 0;
    lambs = settings.cache->get<const Lambs>(
        "lambs " + store.path().string(), version_of(store, *model), [&](const Lambs*) {
          return std::make_shared<const Lambs>(Lambs{
              model, {*model, heard_speakers(*model, store, {crowd.begin(), crowd.end()}), settings.thread_count()}});
        });
    person = heard_speakers(*model, store, {name});
  }
  return person.empty() ? 0 : lambs->thresholds.raise_for(person.front());
}

}  // namespace earmark::api
