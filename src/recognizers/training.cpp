#include "recognizers/training.h"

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

double plain_score(const Voiceprint& a, const Voiceprint& b) { return dot(a.embedding, b.embedding); }

double cohort_score(const Voiceprint& a, const Voiceprint& b) { return normalized_score(a.placement, b.placement); }

Calibration fit_on(std::span<const TrialPool> pools, TrialPool::Scorer scorer, const Calibration* prior, int threads) {
  CalibrationTrials trials;
  for (const TrialPool& pool : pools) {
 pool.draw(scorer, static_cast<size_t>(kTargetTrials * pool.share()), static_cast<size_t>(kNontargetTrials * pool.share()), trials);
}
  if (trials.targets.empty() || trials.nontargets.empty()) throw InputError("calibration needs trials of both kinds");
  return fit_calibration(trials, prior, threads);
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

// Returns each member's speaker.
std::vector<const std::string*> build_cohort(Model& model, std::span<const Corpus> corpora, int threads) {
  constexpr std::array<size_t, kCopies> kMostMembers = {1200, 300, 350, 300, 300, 300, 300, 250};
  const std::vector<const HeardSample*> recordings = in_rounds(corpora);
  Cohort& cohort = model.cohort.emplace();
  std::vector<const std::string*> speakers;
  for (size_t copy = 0; copy < kCopies; ++copy) {
    for (const HeardSample* heard : std::span(recordings).first(std::min(recordings.size(), kMostMembers[copy]))) {
      const Voiceprint member = model.combine(std::array{&heard->copies[copy]});
      if (!member.usable()) continue;
      cohort.members.append(member.embedding);
      cohort.traits.push_back(member.traits);
      speakers.push_back(&heard->sample.speaker);
    }
  }
  cohort.center(
      [&](size_t member) {
        // Copies of one recording share the very string, with or without a label in it.
        return model.self_test(cohort.traits[member], [&speakers, own = speakers[member]](size_t other, float) {
          return speakers[other] == own || (!own->empty() && *speakers[other] == *own);
        });
      },
      threads);
  return speakers;
}

ChildCue fit_child_cue(std::span<const Corpus> corpora) {
  constexpr double kOldestChild = 12;
  constexpr double kYoungestAdult = 17;
  // Some recordings that are listed as a child's are plainly a man's.
  constexpr float kLowestChildPitchHz = 180;
  constexpr double kChildWeight = 3;
  std::map<std::string_view, std::vector<float>> pitches;
  const std::vector<const HeardSample*> recordings = in_rounds(corpora);
  for (const HeardSample* heard : recordings) pitches[heard->sample.speaker].push_back(heard->copies[0].conditions.pitch_hz);
  Matrix shapes;
  std::vector<float> importance;
  for (const HeardSample* heard : recordings) {
    const std::vector<float>& own = pitches[heard->sample.speaker];
    const double age = parse_number(heard->sample.age).value_or(kYoungestAdult);
    const bool child = age <= kOldestChild && quantile(own, 0.5) > kLowestChildPitchHz;
    for (const Evidence& copy : heard->copies) {
      if (!copy.usable() || (!child && age < kYoungestAdult)) continue;
      shapes.append(copy.voice_shape);
      importance.push_back(static_cast<float>((child ? kChildWeight : -1) / std::sqrt(own.size())));
    }
  }
  if (std::ranges::none_of(importance, [](float weight) { return weight > 0; })) {
    throw InputError("a model needs children to learn from, with their ages in the manifest");
  }
  return ChildCue::fit(shapes, importance);
}

void record_speakers(Model& model, std::span<const Corpus> corpora) {
  std::set<std::string> names(model.training_speakers.begin(), model.training_speakers.end());
  for (const Corpus& corpus : corpora) {
    for (const HeardSample& heard : corpus.samples) names.insert(heard.sample.speaker);
  }
  names.erase("");
  model.training_speakers.assign(names.begin(), names.end());
}

}  // namespace

double estimate_voices(const Model& model, const Corpus& corpus) {
  constexpr size_t kMostLooked = 600;
  const std::vector<const HeardSample*> recordings = in_rounds({&corpus, 1});
  std::vector<Voiceprint> prints;
  for (const HeardSample* heard : std::span(recordings).first(std::min(recordings.size(), kMostLooked))) {
    prints.push_back(model.enroll(heard->copies[0]));
  }
  // Each recording is one n-th of a voice that it shares with n - 1 others.
  constexpr double kSameLlr = 2;
  double voices = 0;
  for (const Voiceprint& print : prints) {
    const auto alike = [&](const Voiceprint& other) { return &other == &print || model.compare(print, other).llr > kSameLlr; };
    voices += 1.0 / static_cast<double>(std::ranges::count_if(prints, alike));
  }
  return voices;
}

Adapted adapt(const Model& base, const Corpus& corpus, int threads) {
  constexpr size_t kFewestTargetSpeakers = 5;
  Adapted adapted{base};
  Model& model = adapted.model;
  const std::vector<const std::string*> member_speakers = build_cohort(model, {&corpus, 1}, threads);
  record_speakers(model, {&corpus, 1});
  model.vouched = false;
  TrialPool pool(model, corpus, kSeed);
  if (pool.target_speakers() < kFewestTargetSpeakers) return adapted;
  pool.place(model, member_speakers, threads);
  model.normalized = fit_on({&pool, 1}, cohort_score, &base.normalized, threads);
  model.vouched = pool.speakers() >= kFewestVouchingSpeakers;
  adapted.fitted_speakers = pool.speakers();
  return adapted;
}

Model train_model(const Method& method, std::span<const Corpus> corpora, int threads) {
  Model model{.name = std::string(method.name), .method = &method, .child_cue = fit_child_cue(corpora), .vouched = true};
  record_speakers(model, corpora);
  std::vector<TrialPool> pools;
  for (const Corpus& corpus : corpora) pools.emplace_back(model, corpus, kSeed);
  model.plain = fit_on(pools, plain_score, nullptr, threads);
  const std::vector<const std::string*> member_speakers = build_cohort(model, corpora, threads);
  for (TrialPool& pool : pools) pool.place(model, member_speakers, threads);
  model.normalized = fit_on(pools, cohort_score, nullptr, threads);
  return model;
}

}  // namespace earmark
