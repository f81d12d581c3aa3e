#include "decisions/decide.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "math/statistics.h"

namespace earmark {

bool has_enough_speech(const Conditions& conditions) { return conditions.seconds >= kLeastSeconds; }

// Dividing the rate holds however the comparisons depend on each other.
Rule::Rule(double false_accept, size_t comparisons)
    : rate_each_(false_accept / static_cast<double>(comparisons)), least_rarity_(normal_upper_quantile(rate_each_)) {}

bool Rule::accepts(const Comparison& comparison) const {
  return std::isfinite(comparison.score) && comparison.rarity >= least_rarity_ && comparison.llr > 0;
}

Decision Rule::decide(const Comparison& comparison) const {
  if (accepts(comparison)) return Decision::match;
  return comparison.llr <= comparison.no_match_llr ? Decision::no_match : Decision::cannot_tell;
}

Verdict judge(const Model& model, const Rule& rule, const Voiceprint& enrolled, const Voiceprint& test) {
  return judge(model, rule, enrolled, test,
               model.system_scores({&enrolled, 1}, {&test, 1}, std::array{Trial()}).values());
}

Verdict judge(const Model& model, const Rule& rule, const Voiceprint& enrolled, const Voiceprint& test,
              std::span<const float> scores) {
  if (!enrolled.usable() || !test.usable()) return {};
  const Comparison comparison = model.compare(enrolled, test, scores);
  const bool enough = has_enough_speech(enrolled.conditions) && has_enough_speech(test.conditions);
  return {enough ? rule.decide(comparison) : Decision::cannot_tell, comparison};
}

Search search(const Model& model, const Rule& rule, std::span<const Voiceprint> list, const Voiceprint& voice,
              size_t top) {
  Search found;
  if (!voice.usable() || list.empty()) return found;
  std::vector<Trial> trials(list.size());
  for (uint32_t i = 0; i < trials.size(); ++i) trials[i].enrollment = i;
  const Matrix scores = model.system_scores(list, {&voice, 1}, trials);
  double ratios = 0;
  for (size_t i = 0; i < list.size(); ++i) {
    ratios += std::exp(found.best.emplace_back(Ranked{i, model.compare(list[i], voice, scores.row(i))}).comparison.llr);
  }
  const auto end = found.best.begin() + static_cast<ptrdiff_t>(std::min(list.size(), std::max<size_t>(2, top)));
  std::ranges::partial_sort(found.best, end, {}, [&](const Ranked& entry) {
    return std::tuple(model.plain ? -entry.comparison.llr : 0, -entry.comparison.score, entry.index);
  });

  const Comparison& first = found.best[0].comparison;
  if (!has_enough_speech(voice.conditions) || !has_enough_speech(list[found.best[0].index].conditions)) {
    found.decision = Decision::cannot_tell;
  } else if (rule.accepts(first)) {
    const double least_lead = std::log(20.0);
    found.tied = list.size() > 1 && rule.accepts(found.best[1].comparison) &&
                 first.llr - found.best[1].comparison.llr < least_lead;
    found.decision = found.tied ? Decision::cannot_tell : Decision::match;
  } else if (std::log(ratios / static_cast<double>(list.size())) <= first.no_match_llr) {
    // The mean of the ratios is the ratio for "someone on the list" against "a stranger".
    found.decision = Decision::no_match;
  }
  found.best.resize(std::min(list.size(), top));
  found.best.shrink_to_fit();
  return found;
}

}  // namespace earmark
