#include "audit/pairing.h"

#include <algorithm>
#include <numeric>

#include "base/random.h"

namespace earmark {
namespace {

// Each pair has one of a term's levels, and each level an effect.
struct Term {
  std::vector<uint32_t> levels;
  double ridge = 0;  // in pairs
  std::vector<double> effects{};
};

class AdditiveFit {
 public:
  explicit AdditiveFit(const std::vector<SpeakerPair>& pairs) : pairs_(pairs), residuals_(pairs.size()) {
    std::ranges::transform(pairs, residuals_.begin(), &SpeakerPair::mean);
  }

  // The last two terms are the speakers'. Theirs alone have a ridge, so that what they share with a group goes to it.
  template <typename LevelOf>
  void add(LevelOf level_of, double ridge = 0) {
    Term term{std::vector<uint32_t>(pairs_.size()), ridge};
    std::ranges::transform(pairs_, term.levels.begin(), level_of);
    term.effects.resize(std::ranges::max(term.levels) + 1);
    const auto place =
        ridge > 0 ? terms_.end() : std::ranges::find_if(terms_, [](const Term& one) { return one.ridge > 0; });
    terms_.insert(place, std::move(term));
  }

  void drop_last_group_term() { terms_.erase(terms_.end() - 3); }

  void fit() {
    std::ranges::transform(pairs_, residuals_.begin(), &SpeakerPair::mean);
    for (Term& term : terms_) std::ranges::fill(term.effects, 0);
    double change = HUGE_VAL;
    for (int sweep = 0; sweep < 50 && change > 2e-3; ++sweep) {
      change = 0;
      for (Term& term : terms_) change = std::max(change, refit(term));
    }
  }

  const std::vector<double>& residuals() const { return residuals_; }
  const std::vector<double>& of_last_group_term() const { return terms_.end()[-3].effects; }
  double of_enrolled(const SpeakerPair& pair) const { return terms_.end()[-2].effects[pair.enrolled]; }
  double of_test(const SpeakerPair& pair) const { return terms_.back().effects[pair.test]; }

 private:
  double refit(Term& term) {
    std::vector<double> steps(term.effects.size());
    std::vector<double> counts(steps.size(), term.ridge + 1e-9);
    for (size_t i = 0; i < residuals_.size(); ++i) {
      steps[term.levels[i]] += residuals_[i];
      ++counts[term.levels[i]];
    }
    double squares = 0;
    for (size_t level = 0; level < steps.size(); ++level) {
      steps[level] = (steps[level] - term.ridge * term.effects[level]) / counts[level];
      term.effects[level] += steps[level];
      squares += counts[level] * steps[level] * steps[level];
    }
    for (size_t i = 0; i < residuals_.size(); ++i) residuals_[i] -= steps[term.levels[i]];
    return std::sqrt(squares / residuals_.size());
  }

  const std::vector<SpeakerPair>& pairs_;
  std::vector<double> residuals_;
  std::vector<Term> terms_;
};

// Speakers whom no chain of trials joins cannot be compared.
std::vector<uint32_t> islands_of(const std::vector<SpeakerPair>& pairs, size_t speakers) {
  std::vector<DesignBlock> blocks(speakers);
  for (const SpeakerPair& pair : pairs) blocks[pair.test].treatments.push_back(pair.enrolled);
  return connected_components(blocks, speakers);
}

bool is_held_out(const SpeakerPair& pair) {
  const uint64_t both = uint64_t{std::min(pair.enrolled, pair.test)} << 32 | std::max(pair.enrolled, pair.test);
  return ((both * 0x9e3779b97f4a7c15U >> 29) ^ both) * 0xbf58476d1ce4e5b9U >> 62 == 0;
}

// For each speaker, the sum over their pairs of the pair's likeness times the other speaker's value.
std::vector<double> pull_of_partners(const std::vector<SpeakerPair>& pairs, const std::vector<double>& likeness,
                                     const std::vector<double>& values) {
  std::vector<double> pulls(values.size());
  for (size_t i = 0; i < pairs.size(); ++i) {
    pulls[pairs[i].enrolled] += likeness[i] * values[pairs[i].test];
    pulls[pairs[i].test] += likeness[i] * values[pairs[i].enrolled];
  }
  return pulls;
}

std::vector<double> signs_of(std::vector<double> values) {
  for (double& value : values) value = value < 0 ? -1 : 1;
  return values;
}

// Two kinds of speaker, +1 and -1, who score higher within their kind: the signs of the residuals' leading eigenvector.
// Empty unless pairs that were held out bear the split out.
std::vector<double> find_two_kinds(const std::vector<SpeakerPair>& pairs, const std::vector<double>& residuals,
                                   size_t speakers) {
  constexpr double kLeastZ = 6;
  std::vector<double> known(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) known[i] = is_held_out(pairs[i]) ? 0 : residuals[i];
  const std::vector<double> degrees =
      pull_of_partners(pairs, std::vector<double>(pairs.size(), 1), std::vector<double>(speakers, 1));
  Random random(1);
  std::vector<double> kinds(speakers);
  for (double& kind : kinds) kind = random.normal();
  for (int step = 0; step < 40; ++step) {
    std::vector<double> pulls = pull_of_partners(pairs, known, kinds);
    for (size_t i = 0; i < speakers; ++i) pulls[i] /= degrees[i] + 5;
    const double norm = std::sqrt(std::transform_reduce(pulls.begin(), pulls.end(), pulls.begin(), 1e-300) / speakers);
    // Keeping some of the old vector favors positive eigenvalues; the limit keeps a few speakers from ruling it.
    for (size_t i = 0; i < speakers; ++i) kinds[i] = std::clamp(0.3 * kinds[i] + pulls[i] / norm, -2.0, 2.0);
  }
  kinds = signs_of(kinds);
  double agreement = 0;
  double squares = 0;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const double held_out = residuals[i] - known[i];
    agreement += held_out * kinds[pairs[i].enrolled] * kinds[pairs[i].test];
    squares += held_out * held_out;
  }
  return agreement > kLeastZ * std::sqrt(squares) ? signs_of(pull_of_partners(pairs, residuals, kinds))
                                                  : std::vector<double>();
}

bool add_hidden_grouping(AdditiveFit& fit, const std::vector<SpeakerPair>& pairs, size_t speakers) {
  std::vector<double> kinds = find_two_kinds(pairs, fit.residuals(), speakers);
  if (kinds.empty()) return false;
  for (int round = 0;; ++round) {
    fit.add([&](const SpeakerPair& pair) {
      return static_cast<uint32_t>((kinds[pair.enrolled] + kinds[pair.test]) / 2 + 1);
    });
    fit.fit();
    if (round == 2) return true;
    // With the split's effect known, a speaker who meets only their own kind tells of it too.
    std::vector<double> effects = fit.of_last_group_term();
    effects.resize(3);
    const double half_gap = ((effects[0] + effects[2]) / 2 - effects[1]) / 2;
    std::vector<double> likeness = fit.residuals();
    for (size_t i = 0; i < pairs.size(); ++i) {
      // The speakers' own parts go back in, since those are what a wrong kind would hide in.
      likeness[i] += half_gap * kinds[pairs[i].enrolled] * kinds[pairs[i].test] + fit.of_enrolled(pairs[i]) +
                     fit.of_test(pairs[i]);
    }
    for (int step = 0; step < 3; ++step) kinds = signs_of(pull_of_partners(pairs, likeness, kinds));
    fit.drop_last_group_term();
  }
}

// For each speaker, their pairs on one side.
std::vector<size_t> count_pairs(const std::vector<SpeakerPair>& pairs, uint32_t SpeakerPair::* side, size_t speakers) {
  std::vector<size_t> counts(speakers);
  for (const SpeakerPair& pair : pairs) ++counts[pair.*side];
  return counts;
}

bool is_nearly_complete(const std::vector<SpeakerPair>& pairs, const std::vector<uint32_t>& islands) {
  std::vector<uint32_t> island_of_test(islands.size(), kNoIndex);
  for (const SpeakerPair& pair : pairs) island_of_test[pair.test] = islands[pair.enrolled];
  std::vector<size_t> tested(islands.size());
  for (const uint32_t island : island_of_test) {
    if (island != kNoIndex) ++tested[island];
  }
  const std::vector<size_t> as_enrolled = count_pairs(pairs, &SpeakerPair::enrolled, islands.size());
  size_t possible = 0;
  for (size_t i = 0; i < islands.size(); ++i) {
    if (as_enrolled[i] > 0) possible += tested[islands[i]] - (island_of_test[i] == islands[i] ? 1 : 0);
  }
  return pairs.size() >= 0.9 * possible;
}

}  // namespace

Pairing fit_pairing(const std::vector<SpeakerPair>& pairs, size_t speakers, const std::vector<Grouping>& groupings) {
  constexpr size_t kMostHiddenGroupings = 3;
  AdditiveFit fit(pairs);
  const std::vector<uint32_t> islands = islands_of(pairs, speakers);
  fit.add([&](const SpeakerPair& pair) { return islands[pair.enrolled]; });
  const Grouping* sex = find_sex(groupings);
  const bool by_sex = sex != nullptr && !sex->of_speaker.empty();
  for (const Grouping& grouping : groupings) {
    if (grouping.of_speaker.empty()) continue;
    // A shared accent does more within a sex than across.
    fit.add([&](const SpeakerPair& pair) -> uint32_t {
      const uint32_t value = grouping.of_speaker[pair.enrolled];
      if (value == Grouping::kUnknown || grouping.of_speaker[pair.test] == Grouping::kUnknown) return 0;
      if (value != grouping.of_speaker[pair.test]) return 1;
      return 2 + 2 * value + (by_sex && sex->of_speaker[pair.enrolled] == sex->of_speaker[pair.test] ? 1 : 0);
    });
  }
  fit.add(&SpeakerPair::enrolled, 1);
  fit.add(&SpeakerPair::test, 1);
  fit.fit();

  Pairing pairing{.complete = is_nearly_complete(pairs, islands)};
  while (!pairing.complete && pairing.hidden_groupings < kMostHiddenGroupings &&
         add_hidden_grouping(fit, pairs, speakers)) {
    ++pairing.hidden_groupings;
  }
  const std::vector<size_t> as_enrolled = count_pairs(pairs, &SpeakerPair::enrolled, speakers);
  const std::vector<size_t> as_test = count_pairs(pairs, &SpeakerPair::test, speakers);
  for (size_t i = 0; i < pairs.size(); ++i) {
    const double residual = fit.residuals()[i];
    const double enrolled = fit.of_enrolled(pairs[i]);
    const double test = fit.of_test(pairs[i]);
    pairing.of_design.push_back(pairs[i].mean - residual - enrolled - test);
    // A part that was fitted to the pair itself would hide some of its noise.
    pairing.of_enrolled.push_back(enrolled - residual / as_enrolled[pairs[i].enrolled]);
    pairing.of_test.push_back(test - residual / as_test[pairs[i].test]);
  }
  return pairing;
}

bool is_one_triangle(const std::vector<SpeakerPair>& pairs, size_t speakers) {
  const std::vector<size_t> as_enrolled = count_pairs(pairs, &SpeakerPair::enrolled, speakers);
  const std::vector<size_t> as_test = count_pairs(pairs, &SpeakerPair::test, speakers);
  size_t present = 0;
  for (size_t i = 0; i < speakers; ++i) present += as_enrolled[i] + as_test[i] > 0 ? 1 : 0;
  return present >= 3 && 2 * pairs.size() == present * (present - 1) &&
         std::ranges::all_of(
             pairs, [&](const SpeakerPair& pair) { return as_enrolled[pair.enrolled] > as_enrolled[pair.test]; });
}

std::vector<double> rates_by_design(const std::vector<SpeakerPair>& pairs, const Pairing& pairing, Role role,
                                    size_t speakers) {
  constexpr long kBinsPerDeviation = 4;
  constexpr long kBinsEachWay = 5 * kBinsPerDeviation;
  std::vector<ScoreTally> bins(2 * kBinsEachWay + 1);
  const auto bin_of = [&](size_t pair) -> ScoreTally& {
    return bins[kBinsEachWay +
                std::clamp(std::lround(pairing.of_design[pair] * kBinsPerDeviation), -kBinsEachWay, kBinsEachWay)];
  };
  for (size_t i = 0; i < pairs.size(); ++i) {
    bin_of(i).trials += pairs[i].trials;
    bin_of(i).errors += pairs[i].errors;
  }
  std::vector<ScoreTally> expected(speakers);
  for (size_t i = 0; i < pairs.size(); ++i) {
    ScoreTally& tally = expected[role == kLamb ? pairs[i].enrolled : pairs[i].test];
    tally.trials += pairs[i].trials;
    tally.sum += pairs[i].trials * bin_of(i).rate();
  }
  std::vector<double> rates(speakers);
  std::ranges::transform(expected, rates.begin(), &ScoreTally::mean);
  return rates;
}

}  // namespace earmark
