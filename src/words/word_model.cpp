#include "words/word_model.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "data/archive.h"
#include "math/statistics.h"

namespace earmark {

WordSystem::WordSystem(Archive parts)
    : recipe(word_recipe_from(parts.header.at("recipe"))),
      recognizer(find_word_method(recipe.method).load(recipe, parts)),
      archive(std::make_shared<Archive>(std::move(parts))) {
  for (const GramPart& part : recipe.parts) require_whole(cues_needed(part.tokens) <= recipe.cues);
}

WordSystem WordSystem::train(std::span<const LabeledText> texts, WordRecipe recipe, int threads) {
  std::erase_if(recipe.parts, [&](const GramPart& part) { return cues_needed(part.tokens) > recipe.cues; });
  const WordMethod& method = find_word_method(recipe.method);
  if (method.reads("parts") && recipe.parts.empty())
    throw InputError("these tokens need word times, from a CTM or Whisper's JSON");
  Archive archive;
  archive.header["recipe"] = json_of(recipe);
  method.train(texts, recipe, threads, archive);
  return WordSystem(std::move(archive));
}

Cues WordModel::cues() const {
  Cues most = Cues::words;
  for (const WordSystem& system : systems) most = std::max(most, system.recipe.cues);
  return most;
}

size_t WordModel::standing_rivals() const {
  size_t most = 0;
  for (const WordSystem& system : systems) most = std::max(most, system.recognizer->standing_rivals());
  return most;
}

std::vector<Wordprint> WordModel::enroll(std::span<const Writings> people, const Preparation& how) const {
  std::vector<Wordprint> wordprints(people.size());
  std::vector<Writings> writers;
  std::vector<Wordprint*> theirs;
  Preparation among_writers{how.use, how.threads, {}, how.known};
  for (size_t p = 0; p < people.size(); ++p) {
    if (people[p].empty()) continue;
    if (how.only == p) among_writers.only = writers.size();
    writers.push_back(people[p]);
    theirs.push_back(&wordprints[p]);
  }
  if (writers.empty() || (how.only && !among_writers.only)) return wordprints;
  const auto standing = static_cast<float>(standing_rivals());
  parallel_for(writers.size(), how.threads, [&](size_t w) {
    for (const Text* text : writers[w]) theirs[w]->length += text->length();
    theirs[w]->texts = writers[w].size();

    theirs[w]->rivals = standing;
    theirs[w]->passages = {writers[w], 8, 2};
    theirs[w]->alone = how.use == Use::both;
    theirs[w]->strangeness = familiarity.strangeness(writers[w]);
  });
  if (how.use == Use::as_model) {
    // One doubt for the whole list leaves its ranking as it is.
    std::vector<float> all(theirs.size());
    std::ranges::transform(theirs, all.begin(), &Wordprint::strangeness);
    const float middle = quantile(all, 0.5);
    const auto fullness = [](const Wordprint* wordprint) {
      return std::min(1.0F, static_cast<float>(wordprint->length) / 60'000);
    };
    const float everyone = std::transform_reduce(theirs.begin(), theirs.end(), 0.0F, std::plus(), fullness);
    for (Wordprint* wordprint : theirs) {
      wordprint->strangeness = middle;
      if (standing > 0) wordprint->rivals += everyone - fullness(wordprint);
    }
  }
  for (const WordSystem& system : systems) {
    const SharedPrints prints = system.recognizer->prepare(writers, among_writers);
    for (size_t w = 0; w < writers.size(); ++w) {
      if (among_writers.only.value_or(w) == w) theirs[w]->prints.push_back(prints[w]);
    }
    ++among_writers.system;
  }
  return wordprints;
}

double WordModel::fuse(std::span<const float> scores, const Amounts& amounts) const {
  if (fusion.empty()) return std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
  double sum = 0;
  for (size_t s = 0; s < scores.size(); ++s)
    sum += fusion[s] * (scales.empty() ? scores[s] : scales[s].strangers(amounts)(scores[s]));
  return sum;
}

Amounts amounts_of(const Wordprint& enrolled, const Wordprint& test) {
  Amounts amounts{static_cast<float>(enrolled.length), static_cast<float>(test.length), enrolled.rivals,
                  static_cast<float>(enrolled.texts)};
  if (enrolled.alone && test.alone && amounts.test > amounts.enrolled) std::swap(amounts.enrolled, amounts.test);
  return amounts;
}

double WordModel::doubt(const Wordprint& enrolled, const Wordprint& test) {
  constexpr double kFamiliar = 2.8;
  constexpr double kStrange = 3.6;
  return ramp(std::max(enrolled.strangeness, test.strangeness), kFamiliar, kStrange);
}

Meaning WordModel::meaning(double score, const Wordprint& enrolled, const Wordprint& test) const {
  if (!calibration) return {NAN, NAN, 0};
  Meaning meaning = (*calibration)(score, amounts_of(enrolled, test));
  // Doubt leaves no more than a leaning, which still ranks the candidates.
  const double doubted = meaning.llr > 0 && share_a_passage(enrolled, test) ? 1 : doubt(enrolled, test);
  meaning.llr = std::lerp(meaning.llr, meaning.llr / (4 + std::abs(meaning.llr)), doubted);
  meaning.rarity = std::lerp(meaning.rarity, std::min(0.0, meaning.rarity), doubted);
  meaning.spread *= 1 - doubted;
  return meaning;
}

std::vector<Habit> WordModel::explain(const Wordprint& enrolled, const Wordprint& test, const Text& text,
                                      size_t count) const {
  const double per_score = calibration ? calibration->slope(amounts_of(enrolled, test)) : 1;
  std::map<std::string, Habit> merged;
  for (size_t s = 0; s < systems.size(); ++s) {
    const double unit = scales.empty() ? 1 : scales[s].strangers(amounts_of(enrolled, test)).unit;
    const double share = fusion.empty() ? 1 / static_cast<double>(systems.size()) : fusion[s] / unit;
    for (const Habit& habit : systems[s].recognizer->explain(*enrolled.prints[s], text)) {
      Habit& sum = merged[habit.spelling];
      sum = {habit.spelling, std::max(sum.count, habit.count), sum.weight + per_score * share * habit.weight};
    }
  }
  std::vector<Habit> habits;
  habits.reserve(merged.size());
  for (auto& [spelling, habit] : merged) habits.push_back(std::move(habit));
  std::ranges::stable_sort(habits, std::greater(), &Habit::weight);
  std::vector<Habit> weightiest;
  for (size_t i = 0; i < std::min(count, habits.size()) && habits[i].weight > 0; ++i) weightiest.push_back(habits[i]);
  std::ranges::reverse(habits);
  for (size_t i = 0; i < std::min(count, habits.size()) && habits[i].weight < 0; ++i) weightiest.push_back(habits[i]);
  return weightiest;
}

Phrases phrases_of(const Writings& texts) { return {texts, 4, 1}; }

bool share_a_passage(const Wordprint& a, const Wordprint& b) {
  const auto [count, share] = a.passages.shared_with(b.passages);
  return count >= 5 && share > 0.02 && share < 0.95;
}

bool share_a_script(const Wordprint& a, const Wordprint& b) { return a.phrases.shared_with(b.phrases).share > 0.3; }

}  // namespace earmark
