#include "training/network_calibration.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "math/statistics.h"

namespace earmark {
namespace {

constexpr uint64_t kSeed = 1;
constexpr double kTargetTrials = 120'000;
constexpr double kNontargetTrials = 1'000'000;

using Speakers = std::vector<const std::string*>;

Calibration fit_on(std::span<const TrialPool> pools, CalibrationTrials trials, const Calibration* prior, int threads) {
  for (const TrialPool& pool : pools) trials.speakers += pool.speakers();
  if (trials.targets.empty() || trials.nontargets.empty()) throw InputError("calibration needs trials of both kinds");
  return fit_calibration(std::move(trials), prior, threads);
}

PooledTrials plain_trials(const Model& model, std::span<TrialPool> pools, int threads) {
  // Other systems take far longer over a trial.
  const double share = model.is_bare_network() ? 1 : 0.3;
  PooledTrials trials;
  for (TrialPool& pool : pools) {
    pool.draw(
        model, [](const std::string&) { return true; },
        {share * kTargetTrials, share * kNontargetTrials, kSeed, threads}, trials);
  }
  return trials;
}

// A cohort that holds either speaker of a trial pushes the two apart, which it will not do for new people. So speakers
// are dealt into folds, and each fold's trials are scored against the cohort of the others.
PooledTrials normalized_trials(const Model& model, const Speakers& members, std::span<TrialPool> pools, int threads) {
  constexpr size_t kFolds = 10;
  constexpr size_t kDeals = 8;
  PooledTrials trials;
  Model held_out = model;
  std::vector<std::string> names = model.training_speakers;
  for (size_t round = 0; round < kDeals * kFolds; ++round) {
    if (round % kFolds == 0) Random(kSeed + round).shuffle(names);
    std::set<std::string_view> fold;
    for (size_t i = round % kFolds; i < names.size(); i += kFolds) fold.insert(names[i]);
    held_out.cohort = model.cohort.value().without([&](size_t member) { return fold.contains(*members[member]); });
    const TrialPool::Draw how{kTargetTrials / (kDeals * kFolds), kNontargetTrials / (kDeals * kFolds), kSeed + round,
                              threads};
    for (TrialPool& pool : pools)
      pool.draw(held_out, [&](const std::string& name) { return fold.contains(name); }, how, trials);
  }
  return trials;
}

// Each speaker's first recording, then each one's second, and so on, so that a cohort holds as many voices as it can.
std::vector<const HeardSample*> in_rounds(std::span<const Corpus> corpora) {
  std::vector<std::pair<size_t, const HeardSample*>> rounds;
  for (const Corpus& corpus : corpora) {
    for (const HeardSample& heard : corpus.samples) rounds.emplace_back(0, &heard);
  }
  Random(kSeed).shuffle(rounds);
  std::map<std::string_view, size_t> seen;
  for (auto& [round, heard] : rounds) round = heard->sample.speaker.empty() ? 0 : seen[heard->sample.speaker]++;
  std::ranges::stable_sort(rounds, {}, [](const auto& entry) { return entry.first; });
  std::vector<const HeardSample*> ordered(rounds.size());
  std::ranges::transform(rounds, ordered.begin(), [](const auto& entry) { return entry.second; });
  return ordered;
}

using MembersPerCopy = std::array<size_t, kCopies>;

// Returns each member's speaker.
Speakers build_cohort(Model& model, std::span<const Corpus> corpora, const MembersPerCopy& most_members, int threads) {
  std::vector<const HeardSample*> recordings = in_rounds(corpora);
  model.cohort.reset();
  Cohort cohort;
  Speakers speakers;
  for (size_t copy = 0; copy < kCopies; ++copy) {
    if (copy == 1) std::erase_if(recordings, [](const HeardSample* heard) { return !heard->copied; });
    for (const HeardSample* heard : std::span(recordings).first(std::min(recordings.size(), most_members[copy]))) {
      const Voiceprint member = model.enroll({&heard->copies[copy]});
      if (!member.has_voice()) continue;
      cohort.members.append(member.prints.front().model);
      cohort.traits.push_back(member.traits);
      speakers.push_back(&heard->sample.speaker);
    }
  }
  model.cohort.emplace(std::move(cohort))
      .center(
          [&](size_t member) {
            // Copies of one recording share the very string, with or without a label in it.
            return [&speakers, own = speakers[member], sounds_same = model.self_test(model.cohort->traits[member])](
                       size_t other, float cosine) {
              return speakers[other] == own || (!own->empty() && *speakers[other] == *own) ||
                     sounds_same(other, cosine);
            };
          },
          threads);
  return speakers;
}

// A telephone copy of someone's recording often fails to match them, and would then be taken out of their own voice.
std::vector<uint32_t> owners_of(const Speakers& members) {
  std::map<std::pair<std::string_view, const std::string*>, uint32_t> numbers;
  std::vector<uint32_t> owners;
  for (const std::string* speaker : members) {
    owners.push_back(
        numbers.try_emplace({*speaker, speaker->empty() ? speaker : nullptr}, numbers.size()).first->second);
  }
  return owners;
}

// `importance_of` a speaker is positive for the cue's kind, negative for the rest, and zero to leave them out.
VoiceCue fit_cue(std::span<const Corpus> corpora,
                 double (*importance_of)(const Corpus&, const Sample&, float pitch_hz)) {
  Matrix shapes;
  std::vector<float> importance;
  for (const Corpus& corpus : corpora) {
    std::map<std::string_view, std::vector<float>> pitches;
    for (const HeardSample& heard : corpus.samples)
      pitches[heard.sample.speaker].push_back(heard.copies[0].conditions.pitch_hz);
    for (const HeardSample& heard : corpus.samples) {
      const std::vector<float>& own = pitches[heard.sample.speaker];
      const double weight = importance_of(corpus, heard.sample, quantile(own, 0.5)) / std::sqrt(own.size());
      for (const Evidence& copy : heard.copies) {
        if (!copy.usable() || weight == 0) continue;
        shapes.append(copy.voice_shape);
        importance.push_back(static_cast<float>(weight));
      }
    }
  }
  if (std::ranges::none_of(importance, [](float weight) { return weight > 0; })) {
    throw InputError("a model needs a corpus of learners to train on, with children among them and their ages");
  }
  return VoiceCue::fit(shapes, importance);
}

// Children are few, and missing one costs more than a false alarm.
double child_importance(const Corpus& /*corpus*/, const Sample& sample, float pitch_hz) {
  constexpr double kYoungestAdult = 17;
  // Some recordings that are listed as a child's are plainly a man's.
  constexpr float kLowestChildPitchHz = 180;
  const double age = parse_number(sample.age).value_or(kYoungestAdult);
  if (age <= kOldestChild && pitch_hz > kLowestChildPitchHz) return 3;
  return age >= kYoungestAdult ? -1 : 0;
}

double learner_importance(const Corpus& corpus, const Sample& /*sample*/, float /*pitch_hz*/) {
  return corpus.learners ? 1.5 : -1;
}

void record_speakers(Model& model, std::span<const Corpus> corpora) {
  std::vector<std::string> names;
  for (const Corpus& corpus : corpora) {
    for (const HeardSample& heard : corpus.samples) names.push_back(heard.sample.speaker);
  }
  add_training_speakers(model, names);
}

}  // namespace

double estimate_voices(const Model& model, const Corpus& corpus) {
  constexpr size_t kMostLooked = 600;
  const std::vector<const HeardSample*> recordings = in_rounds({&corpus, 1});
  std::vector<Voiceprint> prints;
  for (const HeardSample* heard : std::span(recordings).first(std::min(recordings.size(), kMostLooked))) {
    prints.push_back(model.enroll({&heard->copies[0]}));
  }
  // Each recording is one n-th of a voice that it shares with n - 1 others.
  constexpr double kSameLlr = 2;
  double voices = 0;
  for (const Voiceprint& print : prints) {
    const auto alike = [&](const Voiceprint& other) {
      return &other == &print || model.compare(print, other).llr > kSameLlr;
    };
    voices += 1.0 / static_cast<double>(std::ranges::count_if(prints, alike));
  }
  return voices;
}

Adapted adapt(const Model& base, const Corpus& corpus, int threads) {
  Adapted adapted{base};
  Model& model = adapted.model;
  // A user's recordings already sound like those to come, so worse copies only stand by for the odd one.
  MembersPerCopy most_members{kMostCohortRecordings};
  std::fill(most_members.begin() + 1, most_members.end(), kMostCopiedCohortRecordings);
  const Speakers members = build_cohort(model, {&corpus, 1}, most_members, threads);
  model.cohort.value().owners = owners_of(members);
  model.cohort.value().usual_closeness = {};
  record_speakers(model, {&corpus, 1});
  model.vouched = false;
  TrialPool pool(model, corpus, kSeed);
  if (pool.target_speakers() < kFewestTargetSpeakers) return adapted;
  model.normalized =
      fit_on({&pool, 1}, normalized_trials(model, members, {&pool, 1}, threads), &base.normalized, threads);
  model.vouched = pool.speakers() >= kFewestVouchingSpeakers;
  adapted.fitted_speakers = pool.speakers();
  return adapted;
}

Model calibrate_to_ship(Model model, std::span<const Corpus> corpora, int threads) {
  model.child_cue = fit_cue(corpora, child_importance);
  model.learner_cue = fit_cue(corpora, learner_importance);
  model.vouched = true;
  record_speakers(model, corpora);
  std::vector<TrialPool> pools;
  for (const Corpus& corpus : corpora) pools.emplace_back(model, corpus, kSeed);
  PooledTrials trials = plain_trials(model, pools, threads);
  if (!model.is_bare_network()) fit_fusion_of(model, trials);
  model.plain = fit_on(pools, std::move(trials), nullptr, threads);
  if (!model.is_bare_network()) return model;
  const Speakers members = build_cohort(model, corpora, {1200, 300, 350, 300, 300, 300, 300, 250}, threads);
  model.normalized = fit_on(pools, normalized_trials(model, members, pools, threads), nullptr, threads);
  return model;
}

}  // namespace earmark
