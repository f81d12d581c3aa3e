#include "recognizers/trial_pool.h"

#include <algorithm>
#include <map>

#include "base/parallel.h"
#include "base/random.h"
#include "data/trials.h"

namespace earmark {
namespace {

// A quarter of the trials are clean, and in a third both sides have the same kind of fault. In most of the rest, a
// clean enrollment meets a worse recording.
std::pair<size_t, size_t> draw_copies(Random& random) {
  const size_t fault = 1 + random.below(kCopies - 1);
  const double lot = random.uniform();
  if (lot < 0.25) return {0, 0};
  if (lot < 0.6) return {fault, fault};
  return {lot < 0.9 ? 0 : 1 + random.below(kCopies - 1), fault};
}

constexpr std::array<size_t, 6> kGroupSizes = {2, 2, 3, 3, 5, 10};

}  // namespace

TrialPool::TrialPool(const Model& model, const Corpus& corpus, uint64_t seed) : corpus_(&corpus) {
  std::map<std::string_view, std::vector<const HeardSample*>> by_speaker;
  for (const HeardSample& heard : corpus.samples) {
    if (!heard.sample.speaker.empty()) by_speaker[heard.sample.speaker].push_back(&heard);
  }
  Random random(seed);
  for (auto& [name, recordings] : by_speaker) {
    Speaker& speaker = speakers_.emplace_back();
    speaker.name = name;
    for (size_t copy = 0; copy < kCopies; ++copy) {
      const auto add = [&](std::vector<Side>& sides, std::span<const HeardSample* const> chosen) {
        Side side;
        std::vector<const Evidence*> evidence;
        for (const HeardSample* heard : chosen) {
          side.samples.push_back(&heard->sample);
          evidence.push_back(&heard->copies[copy]);
        }
        side.voiceprint = model.combine(evidence);
        if (side.voiceprint.usable()) sides.push_back(std::move(side));
      };
      for (size_t i = 0; i < recordings.size(); ++i) add(speaker.singles[copy], std::span(recordings).subspan(i, 1));
      for (const size_t size : kGroupSizes) {
        // One recording's session is left out, so that the group has something to be tested on.
        random.shuffle(recordings);
        std::vector<const HeardSample*> others(recordings.begin() + 1, recordings.end());
        std::erase_if(others, [&](const HeardSample* other) {
          return !corpus_->same_session && same_session(other->sample, recordings[0]->sample);
        });
        if (others.size() >= size) add(speaker.groups[copy], std::span(others).first(size));
      }
    }
    const std::vector<Side>& originals = speaker.singles[0];
    speaker.has_targets =
        std::ranges::any_of(originals, [&](const Side& side) { return can_pair(originals[0], side); });
  }
}

bool TrialPool::can_pair(const Side& enrolled, const Side& test) const {
  return std::ranges::none_of(enrolled.samples, [&](const Sample* sample) {
    return sample->id == test.samples[0]->id || (!corpus_->same_session && same_session(*sample, *test.samples[0]));
  });
}

size_t TrialPool::target_speakers() const {
  return static_cast<size_t>(std::ranges::count(speakers_, true, &Speaker::has_targets));
}

void TrialPool::draw(const Model& model, const std::function<bool(const std::string&)>& chosen, const Draw& how,
                     CalibrationTrials& trials) {
  // Recordings count alike, but no one speaker may outweigh the rest.
  constexpr size_t kMostTickets = 20;
  std::vector<Side*> sides;
  std::vector<const Speaker*> anyone;
  std::vector<const Speaker*> with_targets;
  for (Speaker& speaker : speakers_) {
    if (!chosen(speaker.name)) continue;
    const size_t tickets = std::min(kMostTickets, speaker.singles[0].size());
    anyone.insert(anyone.end(), tickets, &speaker);
    if (speaker.has_targets) with_targets.insert(with_targets.end(), tickets, &speaker);
    for (size_t copy = 0; copy < kCopies; ++copy) {
      for (Side& side : speaker.singles[copy]) sides.push_back(&side);
      for (Side& side : speaker.groups[copy]) sides.push_back(&side);
    }
  }
  if (anyone.empty()) return;
  parallel_for(sides.size(), how.threads, [&](size_t i) { model.place(sides[i]->voiceprint); });

  Random random(how.seed);
  const auto pick = [&](const auto& items) { return items.empty() ? nullptr : &items[random.below(items.size())]; };
  const auto attempt = [&](const Speaker& one, const Speaker& other, std::vector<CalibrationTrial>& drawn) {
    const auto [enrolled_copy, test_copy] = draw_copies(random);
    const Side* enrolled = pick((random.below(4) == 0 ? one.groups : one.singles)[enrolled_copy]);
    const Side* test = pick(other.singles[test_copy]);
    if (enrolled == nullptr || test == nullptr || !can_pair(*enrolled, *test)) return;
    drawn.push_back({&enrolled->voiceprint.traits, &test->voiceprint.traits,
                     static_cast<float>(model.calibration_input(enrolled->voiceprint, test->voiceprint)),
                     corpus_->learners});
  };
  constexpr size_t kMostAttemptsEach = 20;
  const auto targets = static_cast<size_t>(how.targets * corpus_->share);
  const auto nontargets = static_cast<size_t>(how.nontargets * corpus_->share);
  const size_t target_end = trials.targets.size() + targets;
  for (size_t i = 0; !with_targets.empty() && trials.targets.size() < target_end && i < kMostAttemptsEach * targets;
       ++i) {
    const Speaker& speaker = **pick(with_targets);
    attempt(speaker, speaker, trials.targets);
  }
  for (size_t i = 0; i < nontargets; ++i) {
    const Speaker& one = **pick(anyone);
    const Speaker& other = **pick(anyone);
    if (&one != &other) attempt(one, other, trials.nontargets);
  }
}

}  // namespace earmark
