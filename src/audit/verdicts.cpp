#include "audit/verdicts.h"

#include <algorithm>
#include <numbers>

#include "audit/observations.h"
#include "base/parallel.h"
#include "math/distributions.h"
#include "math/statistics.h"

namespace earmark {
namespace {

// The variances, and how well they are known: they are fitted again without each of several shares of the speakers.
class FittedVariances {
 public:
  explicit FittedVariances(const std::vector<VarianceEquations>& of_speakers) {
    constexpr size_t kMostShares = 40;
    std::vector<VarianceEquations> shares;
    size_t next = 0;
    for (const VarianceEquations& equations : of_speakers) {
      if (equations.factors[kTrial][kTrial] == 0) continue;
      shares.resize(std::min(kMostShares, next + 1));
      shares[next++ % kMostShares].add(equations);
      all_.add(equations);
    }
    values = all_.solve(all_.of_values);
    for (const VarianceEquations& share : shares) {
      VarianceEquations rest = all_;
      rest.add(share, -1);
      without_shares_.push_back(rest.solve(rest.of_values));
    }
  }

  Variances of_errors() const { return all_.solve(all_.of_errors); }

  // Satterthwaite's, for the variance that these factors give.
  double degrees_of_freedom(const Variances& factors) const {
    const double variance = dot(factors, values);
    double jackknife = 0;
    for (const Variances& other : without_shares_) jackknife += std::pow(dot(factors, other) - variance, 2);
    const double contrasts = dot(all_.factors[kTrial], {1, 1, 1, 1});
    return std::max(1.0, std::min(contrasts / 2, 2 * variance * variance / (jackknife + 1e-300)));
  }

  Variances values{};

 private:
  VarianceEquations all_;
  std::vector<Variances> without_shares_;
};

class RoleJudge {
 public:
  RoleJudge(Role role, bool partners_chosen, RoleObservations observations, const Cast& cast,
            const RoleProfile& profile, int threads)
      : role_(role),
        partners_chosen_(partners_chosen),
        observations_(std::move(observations)),
        cast_(cast),
        profile_(profile),
        threads_(threads),
        speakers_(cast.speakers.size()),
        set_aside_(speakers_),
        suspects_(speakers_) {}

  RoleVerdicts judge(std::vector<SuspectRecording>& suspects) {
    RoleVerdicts verdicts{std::vector<SpeakerVerdict>(speakers_)};
    std::vector<VarianceEquations> equations(speakers_);
    std::vector<Variances> rate_factors(speakers_);
    std::vector<Contrasts> contrasts(speakers_);
    for_each_speaker([&](size_t speaker, const DependentScores& scores) {
      equations[speaker] = scores.equations(contrasts[speaker]);
      rate_factors[speaker] = scores.mean(scores.weights_by_trials()).factors;
    });
    const FittedVariances with_suspects(equations);
    count_independent_trials(with_suspects.of_errors(), rate_factors, verdicts);

    // Without ids, nothing tells which trials share a recording.
    if (!cast_.has_ids && !cast_.has_sessions) return verdicts;
    parallel_for(speakers_, threads_,
                 [&](size_t i) { set_suspects_aside(i, contrasts[i], with_suspects, equations[i]); });
    for (const auto& of_speaker : suspects_) suspects.insert(suspects.end(), of_speaker.begin(), of_speaker.end());
    test_speakers(FittedVariances(equations), verdicts);
    return verdicts;
  }

 private:
  DependentScores scores_of(size_t speaker) const {
    DependentScores scores(observations_.of(speaker), cast_, speaker);
    for (const uint32_t level : set_aside_[speaker]) scores = scores.without(level);
    return scores;
  }

  template <typename Visit>
  void for_each_speaker(Visit visit) const {
    parallel_for(speakers_, threads_, [&](size_t speaker) {
      if (!observations_.of(speaker).empty()) visit(speaker, scores_of(speaker));
    });
  }

  void count_independent_trials(const Variances& variances, const std::vector<Variances>& factors,
                                RoleVerdicts& verdicts) const {
    ScoreTally all;
    for (const Observation& observation : observations_.all) {
      all.trials += observation.trials;
      all.sum += observation.error_share * observation.trials;
    }
    // Estimated from rare errors, the effects can add up to more than one trial's whole variance.
    const double own = role_ == kGoat ? 2 : 1;
    const double of_one_trial = std::max(all.mean() * (1 - all.mean()), dot(variances, {own, own, 1, 1}));
    for (size_t i = 0; i < speakers_; ++i) {
      if (profile_.trials[i] == 0) continue;
      const double variance = dot(factors[i], variances);
      const double trials = profile_.trials[i];
      verdicts.speakers[i].standing = Standing::too_few_trials;
      verdicts.speakers[i].independent_trials = observations_.of(i).empty() ? 1
                                                : variance > 0 ? std::clamp(of_one_trial / variance, 1.0, trials)
                                                               : trials;
    }
  }

  using Contrasts = std::vector<DependentScores::Contrast>;

  // The worst first, since it also drags down the recordings that it is paired with.
  void set_suspects_aside(size_t speaker, Contrasts& contrasts, const FittedVariances& variances,
                          VarianceEquations& equations) {
    constexpr size_t kMostPerSpeaker = 8;
    constexpr double kLeastShift = 1;  // in standard deviations
    const double least_p = kFalseDiscoveryRate / (2 * cast_.recordings.size());
    while (set_aside_[speaker].size() < kMostPerSpeaker) {
      const DependentScores::Contrast* worst = nullptr;
      double worst_z = normal_upper_quantile(least_p);
      for (const auto& contrast : contrasts) {
        const double z = contrast.of_values / std::sqrt(dot(contrast.factors, variances.values));
        const bool large = contrast.observations >= 2 && contrast.of_values >= kLeastShift * contrast.factors[kTrial];
        // A session of one recording ties with it, and comes second.
        if (large && z > worst_z * (1 + 1e-9) && std::isfinite(z) &&
            t_tail(z, variances.degrees_of_freedom(contrast.factors)) <= least_p) {
          worst = &contrast;
          worst_z = z;
        }
      }
      if (worst == nullptr) return;
      set_aside_[speaker].push_back(worst->level);
      const DependentScores rest = scores_of(speaker);
      suspects_[speaker].push_back(
          {role_, worst->effect == kSession, rest.recording_of(worst->effect, worst->level), worst_z});
      equations = rest.equations(contrasts);
    }
  }

  // Otherwise the speaker cannot be told from one session, or from one or two other speakers.
  static bool can_be_tested(const DependentScores& scores) {
    constexpr size_t kLeastPairs = 3;
    return scores.levels_in_use(kPair) >= kLeastPairs && !scores.one_level_has_all(kSession);
  }

  struct Typical {
    double value;
    double variance;
    double inflation;  // of every standard error
  };

  static double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return sorted_quantile(values, 0.5);
  }

  // Where partners were chosen, the choice may explain what no metadata shows. A speaker then has to stand out from
  // the spread that the others have, and not just from the spread that they should have.
  Typical typical_of(const std::vector<SpeakerVerdict*>& tested) const {
    constexpr double kMedianOfAbsoluteNormal = 0.6745;
    std::vector<double> values(tested.size());
    std::ranges::transform(tested, values.begin(), &SpeakerVerdict::effect);
    const double median = median_of(values);
    double precision = 0;
    for (size_t i = 0; i < tested.size(); ++i) {
      precision += 1 / tested[i]->standard_error;
      values[i] = std::abs(values[i] - median) / tested[i]->standard_error;
    }
    return {median, std::numbers::pi / 2 * tested.size() / (precision * precision),
            partners_chosen_ ? std::max(1.0, median_of(values) / kMedianOfAbsoluteNormal) : 1};
  }

  static double p_of(const DependentScores::Mean& mean, Typical typical, const FittedVariances& variances) {
    const double error = typical.inflation * std::sqrt(dot(mean.factors, variances.values) + typical.variance);
    return t_tail((mean.value - typical.value - kLeastEffect) / error, variances.degrees_of_freedom(mean.factors));
  }

  // Cochran's Q, as an F-test since the variances are estimated; and the moment estimate that goes with it.
  static void test_any_difference(const std::vector<SpeakerVerdict*>& tested, double df, RoleVerdicts& verdicts) {
    double weights = 0;
    double squared_weights = 0;
    double sum = 0;
    double squares = 0;
    for (const SpeakerVerdict* verdict : tested) {
      const double weight = std::pow(verdict->standard_error, -2);
      weights += weight;
      squared_weights += weight * weight;
      sum += weight * verdict->effect;
      squares += weight * verdict->effect * verdict->effect;
    }
    const double q = squares - sum * sum / weights;
    const size_t between = tested.size() - 1;
    verdicts.any_difference = {q / between, between, static_cast<size_t>(df), f_tail(q / between, between, df)};
    verdicts.speaker_deviation = std::sqrt(std::max(0.0, (q - between) / (weights - squared_weights / weights)));
  }

  bool survives_without_any_session(size_t speaker, Typical typical, const FittedVariances& variances) const {
    constexpr size_t kSessionsTried = 3;
    const DependentScores scores = scores_of(speaker);
    const auto sessions =
        scores.weightiest_sessions(scores.best_weights(variances.values), typical.value, kSessionsTried);
    return std::ranges::all_of(sessions, [&](uint32_t session) {
      const DependentScores rest = scores.without(session);
      return p_of(rest.mean(rest.best_weights(variances.values)), typical, variances) <= 0.05;
    });
  }

  void test_speakers(const FittedVariances& variances, RoleVerdicts& verdicts) const {
    constexpr size_t kLeastTested = 3;
    verdicts.variances = variances.values;
    std::vector<std::optional<DependentScores::Mean>> means(speakers_);
    for_each_speaker([&](size_t speaker, const DependentScores& scores) {
      if (can_be_tested(scores)) means[speaker] = scores.mean(scores.best_weights(variances.values));
    });
    const auto testable = [&](const auto& mean) { return mean && dot(mean->factors, variances.values) > 1e-12; };
    if (std::ranges::count_if(means, testable) < static_cast<ptrdiff_t>(kLeastTested)) return;

    std::vector<SpeakerVerdict*> tested;
    Variances usual_factors{};
    for (size_t i = 0; i < speakers_; ++i) {
      if (!testable(means[i])) continue;
      SpeakerVerdict& verdict = *tested.emplace_back(&verdicts.speakers[i]);
      const double variance = dot(means[i]->factors, variances.values);
      verdict.standing = Standing::ordinary;
      verdict.effect = means[i]->value;
      verdict.standard_error = std::sqrt(variance);
      for (size_t effect = 0; effect < kEffects; ++effect)
        usual_factors[effect] += means[i]->factors[effect] / variance;
    }
    const Typical typical = typical_of(tested);
    test_any_difference(tested, variances.degrees_of_freedom(usual_factors), verdicts);
    std::vector<double> p_values(speakers_, NAN);
    for (size_t i = 0; i < speakers_; ++i) {
      if (testable(means[i])) p_values[i] = p_of(*means[i], typical, variances);
    }
    const std::vector<double> rates = false_discovery_rates(p_values);
    parallel_for(speakers_, threads_, [&](size_t i) {
      SpeakerVerdict& verdict = verdicts.speakers[i];
      verdict.effect -= typical.value;
      verdict.p = p_values[i];
      verdict.false_discovery_rate = rates[i];
      if (!(rates[i] <= kFalseDiscoveryRate)) return;
      verdict.standing =
          survives_without_any_session(i, typical, variances) ? Standing::named : Standing::rests_on_one_session;
    });
  }

  Role role_;
  bool partners_chosen_;
  RoleObservations observations_;
  const Cast& cast_;
  const RoleProfile& profile_;
  int threads_;
  size_t speakers_;
  std::vector<std::vector<uint32_t>> set_aside_;  // each speaker's suspect levels
  std::vector<std::vector<SuspectRecording>> suspects_;
};

}  // namespace

size_t RoleVerdicts::count(Standing standing) const {
  return std::ranges::count(speakers, standing, &SpeakerVerdict::standing);
}

Verdicts judge_speakers(const SpeakerTrials& listed, const Profile& of_listed, const std::vector<Grouping>& groupings,
                        const VerdictOptions& options) {
  Verdicts verdicts{.enrolled_as_models = enrolled_as_models(listed.cast, of_listed),
                    .symmetric = is_one_triangle(of_listed.pairs, listed.speakers())};
  // Otherwise the first speaker could be no wolf, and the last no lamb.
  const ClassScores doubled = verdicts.symmetric ? both_ways(listed.nontargets) : ClassScores();
  const SpeakerTrials trials{listed.cast, listed.targets, verdicts.symmetric ? doubled : listed.nontargets};
  const Profile of_doubled = verdicts.symmetric ? profile_speakers(trials, options.threshold) : Profile();
  const Profile& profile = verdicts.symmetric ? of_doubled : of_listed;

  const auto judge = [&](Role role, bool partners_chosen, RoleObservations observations) {
    RoleJudge role_judge(role, partners_chosen, std::move(observations), trials.cast, profile.roles[role],
                         options.threads);
    verdicts.roles[role] = role_judge.judge(verdicts.suspects);
    verdicts.roles[role].profile = profile.roles[role];
  };
  judge(kGoat, /*partners_chosen=*/false, observe_targets(trials, options.threshold, verdicts.enrolled_as_models));

  // A mislabeled recording would make a lamb and a wolf of its true speaker.
  std::vector<uint8_t> left_out(trials.cast.recordings.size());
  for (const SuspectRecording& suspect : verdicts.suspects) {
    for (const uint32_t recording : recordings_of(suspect, trials.cast)) left_out[recording] = 1;
  }
  const ScoreScale scale(trials.nontargets.scores);
  std::vector<SpeakerPair> pairs = profile.pairs;
  for (SpeakerPair& pair : pairs) pair.mean = scale(pair.mean);
  const NontargetView view{trials,
                           options.threshold,
                           verdicts.enrolled_as_models,
                           left_out,
                           scale,
                           pairs,
                           fit_pairing(pairs, trials.speakers(), groupings)};
  verdicts.hidden_groupings = view.pairing.hidden_groupings;
  judge(kLamb, !view.pairing.complete, observe_nontargets(view, kLamb));
  if (verdicts.symmetric) {
    verdicts.roles[kWolf] = verdicts.roles[kLamb];
  } else {
    judge(kWolf, !view.pairing.complete, observe_nontargets(view, kWolf));
  }
  describe_suspects(verdicts.suspects, trials, options.threshold);

  parallel_for(kRoles.size(), options.threads, [&](size_t role) {
    std::vector<SpeakerVerdict>& speakers = verdicts.roles[role].speakers;
    std::vector<double> independent(speakers.size());
    std::ranges::transform(speakers, independent.begin(), &SpeakerVerdict::independent_trials);
    const std::vector<ShrunkenRate> rates = shrink_rates(profile.roles[role], independent, options.intervals);
    for (size_t i = 0; i < speakers.size(); ++i) speakers[i].errors = rates[i];
    const std::vector<double> by_design =
        role == kGoat ? std::vector<double>() : rates_by_design(pairs, view.pairing, kRoles[role], speakers.size());
    // These stand beside the published shares, which are of the trials as listed.
    verdicts.roles[role].chance = shares_by_chance(of_listed.roles[role], independent, by_design, options.seed + role);
  });
  return verdicts;
}

}  // namespace earmark
