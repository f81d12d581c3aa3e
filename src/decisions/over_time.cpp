#include "decisions/over_time.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "math/statistics.h"
#include "scoring/calibration_parts.h"

namespace earmark {
namespace {

// What aging adds to a ratio if true speakers and strangers spread alike, and each year takes this share off the
// distance between them. That is the slope within speakers on the VoxSRC 2021 validation trials, over that distance.
double typical_aging(const Meaning& meaning, double years) {
  constexpr double kYearlyLoss = 0.013;
  const auto llr_at = [&](double distance) {
    return bounded_llr(distance * (meaning.rarity - distance / 2), meaning.rarity);
  };
  return llr_at(meaning.spread * std::exp(-kYearlyLoss * years)) - llr_at(meaning.spread);
}

void allow_for_gap(const Model& model, double years, Comparison& comparison) {
  const double before = comparison.voice_llr;
  comparison.gap_years = years;
  comparison.llr_without_gap = comparison.llr;
  comparison.voice_llr =
      model.gaps(before, years) + typical_aging(comparison, std::max(0.0, years - model.gaps.longest_years));
  comparison.llr += comparison.voice_llr - before;
  // More true speakers lie near even odds now, so it takes more to rule one out.
  comparison.no_match_llr =
      std::lerp(comparison.no_match_llr, -std::log(Calibration::kSurestRejection), ramp(years, 2, 2 * kYearsUnnoticed));
}

// Whoever walked the renewals toward their own voice is still a stranger to the supervised recordings.
void hold_to_anchor(const Model& model, const Voiceprint& enrolled, const Voiceprint& test, Comparison& comparison) {
  const Comparison anchored = model.compare(*enrolled.anchor, test);
  const double excess = comparison.rarity - anchored.rarity - enrolled.leeway;
  if (!(excess > 0)) return;
  comparison.rarity -= excess;
  const double llr = std::min(comparison.voice_llr,
                              bounded_llr(anchored.voice_llr + anchored.spread * enrolled.leeway, comparison.rarity));
  comparison.llr += llr - std::exchange(comparison.voice_llr, llr);
}

// Those within some years of the nearest, and further ones until there is enough speech.
void add_nearest(std::span<const DatedSpeech> recordings, std::vector<size_t> among, double year, size_t most,
                 std::vector<size_t>& chosen) {
  constexpr double kEnoughSeconds = 3;
  const auto distance = [&](size_t i) { return std::abs(recordings[i].year - year); };
  std::ranges::stable_sort(among, {}, distance);
  double seconds = 0;
  for (const size_t i : std::span(among).first(std::min(most, among.size()))) {
    if (distance(i) > distance(among.front()) + kYearsUnnoticed && seconds >= kEnoughSeconds) break;
    seconds += recordings[i].seconds;
    chosen.push_back(i);
  }
}

}  // namespace

Comparison compare_over_time(const Model& model, const Voiceprint& enrolled, const Voiceprint& test,
                             std::span<const float> scores) {
  Comparison comparison = model.compare(enrolled, test, scores);
  if (std::isnan(comparison.voice_llr)) return comparison;
  // Below that, the anchor could change no answer.
  if (enrolled.anchor && comparison.rarity > 0) hold_to_anchor(model, enrolled, test, comparison);
  if (const double years = std::abs(enrolled.year - test.year); !std::isnan(years))
    allow_for_gap(model, years, comparison);
  return comparison;
}

Comparison compare_over_time(const Model& model, const Voiceprint& enrolled, const Voiceprint& test) {
  return compare_over_time(model, enrolled, test,
                           model.system_scores({&enrolled, 1}, {&test, 1}, std::array{Trial()}).values());
}

bool gap_is_extrapolated(const Model& model, double years) { return years > model.gaps.longest_years + 1; }

std::vector<size_t> recordings_for(std::span<const DatedSpeech> recordings, double year) {
  constexpr size_t kMostRenewals = 9;
  std::vector<size_t> chosen;
  std::vector<size_t> dated;
  std::vector<size_t> renewals;
  double latest = -HUGE_VAL;
  for (size_t i = 0; i < recordings.size(); ++i) {
    (recordings[i].renewal ? renewals : std::isnan(recordings[i].year + year) ? chosen : dated).push_back(i);
    latest = std::fmax(latest, recordings[i].year);
  }
  add_nearest(recordings, dated, year, dated.size(), chosen);
  if (std::isnan(year)) year = latest;
  double supervised = HUGE_VAL;
  for (const size_t i : chosen) supervised = std::fmin(supervised, std::abs(recordings[i].year - year));
  std::erase_if(renewals, [&](size_t i) { return std::abs(recordings[i].year - year) > supervised; });
  add_nearest(recordings, renewals, year, kMostRenewals, chosen);
  std::ranges::sort(chosen);
  return chosen;
}

double leeway_of_renewals(double years) {
  constexpr double kEachYear = 0.08;
  constexpr double kMost = 1;
  return std::min(kMost, kEachYear * std::abs(years));
}

bool is_fit_to_renew(const Comparison& comparison, const Conditions& speech) {
  constexpr double kLeastSeconds = 2;
  static const double least_rarity = normal_upper_quantile(1e-4);
  return comparison.rarity >= least_rarity && speech.seconds >= kLeastSeconds;
}

bool has_room_for_renewal(std::span<const DatedSpeech> recordings, double year) {
  constexpr ptrdiff_t kMostInASeason = 3;
  constexpr double kSeason = 0.25;
  return std::ranges::count_if(recordings, [&](const DatedSpeech& one) {
           return one.renewal && std::abs(one.year - year) < kSeason;
         }) < kMostInASeason;
}

}  // namespace earmark
