#include "decisions/decide.h"

#include <algorithm>
#include <cmath>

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

Verdict judge(const Model& model, const Rule& rule, const Voiceprint& a, const Voiceprint& b) {
  if (!a.usable() || !b.usable()) return {};
  const Comparison comparison = model.compare(a, b);
  const bool enough = has_enough_speech(a.conditions) && has_enough_speech(b.conditions);
  return {enough ? rule.decide(comparison) : Decision::cannot_tell, comparison};
}

Search search(const Model& model, const Rule& rule, std::span<const Voiceprint> list, const Voiceprint& voice,
              size_t top) {
  Search found;
  if (!voice.usable() || list.empty()) return found;
  double ratios = 0;
  for (size_t i = 0; i < list.size(); ++i) {
    ratios += std::exp(found.best.emplace_back(Ranked{i, model.compare(list[i], voice)}).comparison.llr);
  }
  const auto end = found.best.begin() + static_cast<ptrdiff_t>(std::min(list.size(), std::max<size_t>(2, top)));
  std::ranges::partial_sort(found.best, end, {},
                            [](const Ranked& entry) { return std::pair(-entry.comparison.llr, entry.index); });

  const Comparison& first = found.best[0].comparison;
  if (!has_enough_speech(voice.conditions)) {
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
