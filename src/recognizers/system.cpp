#include "recognizers/system.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "recognizers/methods.h"

namespace earmark {
namespace {

constexpr const char* kCohort = "cohort";

void save_members(const System::Members& members, Archive& archive) {
  std::vector<uint64_t> sizes;
  std::vector<float> values;
  std::vector<uint32_t> indexes;
  for (const Print& print : members.prints) {
    sizes.insert(sizes.end(), {print.model.size(), print.test.size(), print.indexes.size()});
    values.insert(values.end(), print.model.begin(), print.model.end());
    values.insert(values.end(), print.test.begin(), print.test.end());
    indexes.insert(indexes.end(), print.indexes.begin(), print.indexes.end());
  }
  archive.blobs["cohort.sizes"] = bytes_of(sizes);
  archive.blobs["cohort.indexes"] = bytes_of(indexes);
  archive.blobs["cohort.channels"] = bytes_of(members.normalizer.channels);
  archive.blobs["cohort.spreads"] = bytes_of(members.normalizer.member_spreads);
  archive.put("cohort.values", values, Archive::Grain::coarse);
  archive.header[kCohort] = {{"lines", members.lines}, {"target_mean", members.normalizer.target_mean}};
}

System::Members load_members(const SystemRecipe& recipe, const Archive& archive, const Recognizer& recognizer) {
  System::Members members;
  if (!archive.header.contains(kCohort)) return members;
  const auto blob = [&](const char* name) {
    return archive.blobs.contains(name) ? std::string_view(archive.blobs.at(name)) : "";
  };
  const std::vector<uint64_t> sizes = values_of<uint64_t>(blob("cohort.sizes"));
  const std::vector<float> all_values = archive.values("cohort.values");
  const std::vector<uint32_t> all_indexes = values_of<uint32_t>(blob("cohort.indexes"));
  std::span values(all_values);
  std::span indexes(all_indexes);
  const auto take = [](auto& rest, size_t size) {
    require_whole(size <= rest.size());
    const auto part = std::exchange(rest, rest.subspan(size)).first(size);
    return std::vector(part.begin(), part.end());
  };
  Normalizer& normalizer = members.normalizer;
  normalizer = {recipe.norm, 0, values_of<uint32_t>(blob("cohort.channels")), values_of<Spread>(blob("cohort.spreads")),
                archive.header[kCohort].at("target_mean")};
  for (size_t i = 0; i + 3 <= sizes.size(); i += 3) {
    const Print& print = members.prints.emplace_back(
        Print{take(values, sizes[i]), take(values, sizes[i + 1]), take(indexes, sizes[i + 2])});
    require_whole((!normalizer.needs_models() || recognizer.could_give(print, Use::as_model)) &&
                  (!normalizer.needs_tests() || recognizer.could_give(print, Use::as_test)));
  }
  members.lines = archive.header[kCohort].at("lines");
  const size_t count = members.prints.size();
  // In a small cohort, the highest scores would be all of them.
  normalizer.top = std::min(recipe.cohort_top, std::max<size_t>(5, count / 2));
  require_whole(count > 0 && (recipe.norm != Norm::zt || normalizer.member_spreads.size() == count) &&
                (recipe.norm != Norm::h || (normalizer.channels.size() == count &&
                                            std::ranges::max(normalizer.channels) <= members.lines.size())));
  return members;
}

}  // namespace

System::System(Archive archive, int threads)
    : recipe_(system_recipe_from(archive.header.at("recipe"))),
      recognizer_(find_method(recipe_.method).load(recipe_, archive, threads)) {
  const std::string fingerprint = recognizer_->fingerprint();
  if (const std::string made_for = archive.header.value("fingerprint", fingerprint); made_for != fingerprint) {
    throw ModelError("it was made for {}, which this Earmark does not have; train or calibrate again", made_for);
  }
  archive.header["fingerprint"] = fingerprint;
  members_ = std::make_shared<Members>(load_members(recipe_, archive, *recognizer_));
  archive_ = std::make_shared<Archive>(std::move(archive));
}

Archive System::archive_for(const SystemRecipe& recipe) {
  Archive archive;
  archive.header["recipe"] = json_of(recipe);
  return archive;
}

System System::with_cohort(const SystemRecipe& recipe, Members members) const {
  Archive archive = *archive_;
  archive.erase(kCohort);
  archive.add(archive_for(recipe));
  if (recipe.norm != Norm::none) save_members(std::exchange(members, {}), archive);
  System changed = *this;
  changed.recipe_ = recipe;
  changed.members_ = std::make_shared<Members>(load_members(recipe, archive, *recognizer_));
  changed.archive_ = std::make_shared<Archive>(std::move(archive));
  return changed;
}

// Each of a speaker's recordings against a model of the rest.
std::optional<float> System::own_mean(const Clues& voice) const {
  constexpr size_t kMostTried = 5;
  if (voice.size() < 2) return {};
  const size_t tried = std::min(kMostTried, voice.size());
  float sum = 0;
  for (size_t i = 0; i < tried; ++i) {
    std::array sides = {voice, Clues{voice[i]}};
    sides[0].erase(sides[0].begin() + static_cast<ptrdiff_t>(i));
    const std::vector<Print> prints = recognizer_->prepare(sides, Use::both);
    sum += recognizer_->score(std::array{prints.data()}, std::array{&prints[1]}).values()[0];
  }
  return sum / static_cast<float>(tried);
}

std::vector<Print> System::prepare(std::span<const Clues> voices, Use use,
                                   std::span<const std::string_view> lines) const {
  std::vector<Print> prints = recognizer_->prepare(voices, use);
  const Normalizer& normalizer = members_->normalizer;
  const std::vector<const Print*> cohort = pointers_to(members_->prints);
  Matrix scores;
  if (use != Use::as_test && normalizer.needs_tests()) {
    scores = recognizer_->score(pointers_to(prints), cohort);
    for (size_t v = 0; v < prints.size(); ++v) {
      prints[v].model_spreads =
          normalizer.of_model(scores.row(v), normalizer.kind == Norm::f ? own_mean(voices[v]) : std::nullopt);
    }
  }
  if (use != Use::as_model && normalizer.needs_models()) {
    if (scores.rows() == 0 || !recognizer_->symmetric())
      scores = transpose(recognizer_->score(cohort, pointers_to(prints)));
    for (size_t v = 0; v < prints.size(); ++v) prints[v].test_spread = normalizer.of_test(scores.row(v));
  }
  for (size_t v = 0; v < lines.size(); ++v) {
    const auto known = std::ranges::find(members_->lines, lines[v]);
    if (known != members_->lines.end()) prints[v].channel = static_cast<uint32_t>(known - members_->lines.begin()) + 1;
  }
  return prints;
}

Matrix System::score(Prints models, Prints tests) const {
  Matrix scores = recognizer_->score(models, tests);
  const Normalizer& normalizer = members_->normalizer;
  for (size_t m = 0; normalizer.kind != Norm::none && m < models.size(); ++m) {
    for (size_t t = 0; t < tests.size(); ++t) {
      scores.row(m)[t] =
          normalizer(scores.row(m)[t], models[m]->model_spreads, tests[t]->test_spread, tests[t]->channel);
    }
  }
  return scores;
}

std::vector<const Print*> pointers_to(std::span<const Print> prints) {
  std::vector<const Print*> pointers(prints.size());
  std::ranges::transform(prints, pointers.begin(), [](const Print& print) { return &print; });
  return pointers;
}

}  // namespace earmark
