#include "decisions/decide.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "decisions/over_time.h"
#include "math/statistics.h"

namespace earmark {

bool has_enough_speech(const Conditions& conditions) { return conditions.seconds >= kLeastSeconds; }

bool have_enough(const Voiceprint& a, const Voiceprint& b) {
  if (share_voice(a, b)) return has_enough_speech(a.conditions) && has_enough_speech(b.conditions);
  return std::min(a.words.length, b.words.length) >= kLeastWords;
}

// Dividing the rate holds however the comparisons depend on each other.
Rule::Rule(double false_accept, size_t comparisons)
    : rate_each_(false_accept / static_cast<double>(comparisons)), least_rarity_(normal_upper_quantile(rate_each_)) {}

bool Rule::accepts(const Comparison& comparison, double raise) const {
  return std::isfinite(comparison.score) && comparison.rarity >= least_rarity_ + raise && comparison.llr > 0 &&
         !(comparison.llr_without_gap <= 0);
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
  if (!comparable(enrolled, test)) return {};
  const Comparison comparison = compare_over_time(model, enrolled, test, scores);
  return {have_enough(enrolled, test) ? rule.decide(comparison) : Decision::cannot_tell, comparison};
}

Search search(const Model& model, const Rule& rule, std::span<const Voiceprint> list, std::span<const uint32_t> entries,
              const Voiceprint& voice, size_t top, Remainder remainder) {
  Search found;
  std::vector<Trial> trials;
  for (const uint32_t i : entries) {
    if (comparable(list[i], voice)) trials.push_back({i});
  }
  if (trials.empty()) return found;
  const Matrix scores = model.system_scores(list, {&voice, 1}, trials);
  double ratios = remainder.ratios;
  for (size_t t = 0; t < trials.size(); ++t) {
    const size_t i = trials[t].enrollment;
    ratios += std::exp(
        found.best.emplace_back(Ranked{i, compare_over_time(model, list[i], voice, scores.row(t))}).comparison.llr);
  }
  const auto end = found.best.begin() + static_cast<ptrdiff_t>(std::min(trials.size(), std::max<size_t>(2, top)));
  std::ranges::partial_sort(found.best, end, {}, [](const Ranked& entry) {
    const double llr = entry.comparison.llr;
    return std::tuple(std::isnan(llr) ? HUGE_VAL : -llr, -entry.comparison.score, entry.index);
  });

  const Comparison& first = found.best[0].comparison;
  if (!have_enough(list[found.best[0].index], voice)) {
    found.decision = Decision::cannot_tell;
  } else if (rule.accepts(first)) {
    const double least_lead = std::log(20.0);
    found.tied = trials.size() > 1 && rule.accepts(found.best[1].comparison) &&
                 first.llr - found.best[1].comparison.llr < least_lead;
    found.decision = found.tied ? Decision::cannot_tell : Decision::match;
  } else if (std::log(ratios / static_cast<double>(trials.size() + remainder.people)) <= first.no_match_llr) {
    // The mean of the ratios is the ratio for "someone on the list" against "a stranger".
    found.decision = Decision::no_match;
  }
  found.best.resize(std::min(trials.size(), top));
  found.best.shrink_to_fit();
  return found;
}

}  // namespace earmark
