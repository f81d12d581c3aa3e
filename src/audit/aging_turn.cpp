#include "audit/aging_turn.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "audit/within_speakers.h"
#include "base/random.h"

namespace earmark {
namespace {

constexpr std::array<double, 4> kGapKnots = {2, 5, 10, 20};

// The columns are the gap, the mean age, the gap past each knot, the score, and the years past each age that is tried.
constexpr size_t kGapColumn = 0;
constexpr size_t kControls = 2 + kGapKnots.size();
constexpr size_t kScoreColumn = kControls;
constexpr size_t kFirstTried = kControls + 1;

// Each pair of years counts once, as its trials share their sessions' luck.
struct AgePair {
  double younger;
  double older;
  double score;
};

using Lifetimes = std::vector<std::vector<AgePair>>;

Lifetimes age_pairs_of(const DatedTrials& trials) {
  Lifetimes speakers;
  for (size_t speaker = 0; speaker < trials.speakers(); ++speaker) {
    std::vector<AgePair> pairs;
    for (const auto& [years, pair] : year_pairs_of(trials, speaker, false)) {
      if (pair.ages.count > 0) pairs.push_back({pair.ages.mean_x, pair.ages.mean_y, pair.across.mean_y});
    }
    if (pairs.size() >= 2) speakers.push_back(std::move(pairs));
  }
  return speakers;
}

// Whole ages that enough speakers were recorded well before, and enough well after.
std::vector<double> ages_to_try(const Lifetimes& speakers) {
  constexpr double kMargin = 2;
  const size_t enough = std::max<size_t>(3, speakers.size() / 50);
  if (speakers.size() < SpeakerBootstrap::kLeastSpeakers) return {};
  std::vector<double> youngest;
  std::vector<double> oldest;
  for (const auto& pairs : speakers) {
    youngest.push_back(std::ranges::min(pairs, {}, &AgePair::younger).younger);
    oldest.push_back(std::ranges::max(pairs, {}, &AgePair::older).older);
  }
  std::ranges::sort(youngest);
  std::ranges::sort(oldest, std::greater());
  std::vector<double> ages;
  for (auto age = static_cast<int>(std::ceil(youngest[enough - 1] + kMargin)); age <= oldest[enough - 1] - kMargin;
       ++age)
    ages.push_back(age);
  return ages;
}

class TurnModel {
 public:
  TurnModel(const Lifetimes& speakers, std::vector<double> ages)
      : ages_(std::move(ages)), layout_{kFirstTried, kFirstTried + ages_.size()}, sums_(layout_.size()) {
    std::iota(controls_.begin(), controls_.end(), 0);
    for (const auto& pairs : speakers) {
      std::vector<double> rows;
      for (const auto [younger, older, score] : pairs) {
        rows.insert(rows.end(), {older - younger, (older + younger) / 2});
        for (const double knot : kGapKnots) rows.push_back(std::max(0.0, older - younger - knot));
        rows.push_back(score);
        for (const double age : ages_) rows.push_back(std::max(older, age) - std::max(younger, age));
      }
      layout_.add(std::move(rows), sums_.next_speaker());
    }
  }

  // With no turn, each speaker's evidence for one is as likely to have either sign. So the signs are drawn anew, and
  // the strongest evidence at any age is set against the strongest in each draw.
  double p_value(uint64_t seed) const {
    constexpr size_t kDraws = 1999;
    const std::vector<std::vector<double>> evidence = evidence_of_speakers();
    const auto strongest = [&](const auto& sign) {
      std::vector<double> sums(ages_.size());
      for (const auto& own : evidence) {
        const double factor = sign();
        for (size_t k = 0; k < sums.size(); ++k) sums[k] += factor * own[k];
      }
      return std::max(std::ranges::max(sums), -std::ranges::min(sums));
    };
    const double observed = strongest([] { return 1; });
    Random random(seed);
    size_t as_strong = 1;
    for (size_t draw = 0; draw < kDraws; ++draw)
      as_strong += strongest([&] { return random.below(2) == 0 ? 1 : -1; }) >= observed - 1e-9 ? 1 : 0;
    return static_cast<double>(as_strong) / (kDraws + 1);
  }

  TurningPoint fit(const Resampling& resampling) const {
    const auto found = sums_.measure([this](const std::vector<double>& total) { return best_turn(total); }, resampling);
    return {found[0], found[1], found[2]};
  }

 private:
  // For each age, the product of a speaker's residual scores and residual years past it. Its squares sum to 1.
  std::vector<std::vector<double>> evidence_of_speakers() const {
    std::vector<double> fitted = sums_.total();
    layout_.regress_on(controls_, fitted);
    std::vector<std::vector<double>> evidence;
    std::vector<double> squares(ages_.size());
    for (const std::vector<double>& sums : sums_.clusters()) {
      const auto with_residual = [&](size_t column) {
        double product = sums[layout_.product(kScoreColumn, column)];
        for (const size_t c : controls_)
          product -= fitted[layout_.product(c, kScoreColumn)] * sums[layout_.product(c, column)];
        return product;
      };
      std::vector<double>& own = evidence.emplace_back(ages_.size());
      for (size_t k = 0; k < own.size(); ++k) {
        const size_t column = kFirstTried + k;
        if (fitted[layout_.square(column)] == 0 || fitted[layout_.square(kScoreColumn)] == 0) continue;
        own[k] = with_residual(column);
        for (const size_t c : controls_) own[k] -= fitted[layout_.product(c, column)] * with_residual(c);
        squares[k] += own[k] * own[k];
      }
    }
    for (auto& own : evidence) {
      for (size_t k = 0; k < own.size(); ++k) own[k] = squares[k] > 0 ? own[k] / std::sqrt(squares[k]) : 0;
    }
    return evidence;
  }

  // The age that leaves the least error, and the slopes before and after it.
  std::vector<double> best_turn(const std::vector<double>& total) const {
    std::vector<double> fitted = total;
    layout_.regress_on(controls_, fitted);
    std::vector<double> best(3, NAN);
    double most_explained = 0;
    for (size_t column = kFirstTried; column < layout_.columns; ++column) {
      const double further = layout_.coefficient(fitted, kScoreColumn, column);
      const double explained = further * fitted[layout_.product(kScoreColumn, column)];
      if (!(explained > most_explained)) continue;
      most_explained = explained;
      const double before = layout_.coefficient(total, kScoreColumn, kGapColumn) -
                            further * total[layout_.product(kGapColumn, column)] / total[layout_.square(kGapColumn)];
      best = {ages_[column - kFirstTried], before, before + further};
    }
    return best;
  }

  std::vector<double> ages_;
  std::array<size_t, kControls> controls_{};
  WithinSpeakers layout_;
  SpeakerSums sums_;
};

}  // namespace

TurnSearch find_turning_point(const DatedTrials& trials, const Resampling& resampling) {
  const Lifetimes speakers = age_pairs_of(trials);
  const std::vector<double> ages = ages_to_try(speakers);
  if (ages.empty()) return {};
  const TurnModel model(speakers, ages);
  TurnSearch search{Interval{ages.front(), ages.back()}, model.p_value(resampling.seed)};
  if (search.p <= TurnSearch::kLevel) search.found = model.fit(resampling);
  return search;
}

}  // namespace earmark
