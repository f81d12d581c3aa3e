#include "training/systems.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "math/statistics.h"
#include "recognizers/methods.h"

namespace earmark {
namespace {

constexpr size_t kBatch = 64;

std::vector<Print> prints_of(const TrainingSet& set, const Recognizer& recognizer, const Heard& heard,
                             std::span<const size_t> items, Use use) {
  std::vector<Print> prints(items.size());
  Progress progress = set.progress("Building the cohort", items.size());
  parallel_runs(items.size(), kBatch, set.threads(), [&](size_t first, size_t end) {
    std::vector<std::vector<float>> values;
    std::vector<Clues> voices;
    for (size_t i = first; i < end; ++i)
      voices.push_back({{values.emplace_back(heard.values(items[i])), heard.items()[items[i]].seconds}});
    std::ranges::move(recognizer.prepare(voices, use), prints.begin() + static_cast<ptrdiff_t>(first));
    progress.advance(end - first);
  });
  return prints;
}

// ZT-norm needs each member's scores for the other speakers, and F-norm those for their own.
void score_members(const Recognizer& recognizer, std::span<const Heard::Item* const> items, System::Members& members,
                   int threads) {
  const std::vector<const Print*> prints = pointers_to(members.prints);
  Normalizer& normalizer = members.normalizer;
  normalizer.member_spreads.resize(prints.size());
  std::vector<std::vector<float>> own(prints.size());
  parallel_runs(prints.size(), kBatch, threads, [&](size_t first, size_t end) {
    const Matrix scores = recognizer.score(std::span(prints).subspan(first, end - first), prints);
    for (size_t m = first; m < end; ++m) {
      std::vector<float> others;
      for (size_t t = 0; t < prints.size(); ++t) {
        if (items[t]->sample != items[m]->sample)
          (items[t]->speaker == items[m]->speaker ? own[m] : others).push_back(scores.row(m - first)[t]);
      }
      normalizer.member_spreads[m] = normalizer.of_model(others).front();
    }
  });
  std::vector<float> targets;
  for (const std::vector<float>& scores : own) targets.insert(targets.end(), scores.begin(), scores.end());
  if (targets.empty() && normalizer.kind == Norm::f) {
    throw InputError("F-norm needs speakers with two recordings in the cohort; add some, or raise --cohort");
  }
  normalizer.target_mean = static_cast<float>(moments(targets).mean);
}

void name_channels(std::span<const Heard::Item* const> items, const std::string& column, System::Members& members) {
  std::map<std::string_view, uint32_t> numbers;
  for (const Heard::Item* item : items) {
    const auto [entry, added] = numbers.try_emplace(item->sample->line, numbers.size() + 1);
    if (added) members.lines.push_back(item->sample->line);
    members.normalizer.channels.push_back(entry->second);
  }
  if (numbers.size() < 2)
    throw InputError("H-norm needs at least two kinds of channel, and the column '{}' is missing or has one", column);
}

}  // namespace

System train_system(const TrainingSet& set, const SystemRecipe& recipe) {
  Archive archive = System::archive_for(recipe);
  if (const auto train = find_method(recipe.method).train) {
    archive.add(set.once("system " + archive.header.dump(), [&] {
      Archive trained;
      train(set, recipe, trained);
      return trained;
    }));
  }
  const System system(std::move(archive), set.threads());
  return recipe.norm == Norm::none ? system : with_cohort_from(set, system, recipe);
}

System with_cohort_from(const TrainingSet& set, const System& system, const SystemRecipe& recipe) {
  constexpr size_t kFewestMembers = 5;
  if (recipe.norm == Norm::none) return system.with_cohort(recipe, {});
  const Recognizer& recognizer = system.recognizer();
  const Heard heard = set.hear(recognizer.embedder(), recognizer.fingerprint(), recipe.augment);
  const std::vector<size_t> chosen = heard.spread_over_speakers(recipe.cohort, recipe.norm == Norm::f ? 3 : 1);
  if (chosen.size() < kFewestMembers) {
    throw InputError("a cohort needs at least {} recordings; add some, or pass --norm none", kFewestMembers);
  }
  std::vector<const Heard::Item*> items(chosen.size());
  std::ranges::transform(chosen, items.begin(), [&](size_t item) { return &heard.items()[item]; });

  System::Members members{{}, {recipe.norm}, {}};
  const bool among_themselves = recipe.norm == Norm::zt || recipe.norm == Norm::f;
  const bool as_models = members.normalizer.needs_models() || among_themselves;
  members.prints = prints_of(set, recognizer, heard, chosen,
                             !as_models                         ? Use::as_test
                             : members.normalizer.needs_tests() ? Use::both
                                                                : Use::as_model);
  if (among_themselves) score_members(recognizer, items, members, set.threads());
  if (recipe.norm == Norm::h) name_channels(items, recipe.norm_column, members);
  return system.with_cohort(recipe, std::move(members));
}

}  // namespace earmark
