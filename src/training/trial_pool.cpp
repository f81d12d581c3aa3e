#include "training/trial_pool.h"

#include <algorithm>
#include <map>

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
  size_t sides_made = 0;
  for (auto& [name, recordings] : by_speaker) {
    Speaker& speaker = speakers_.emplace_back();
    speaker.name = name;
    for (size_t copy = 0; copy < kCopies; ++copy) {
      const auto add = [&](std::vector<Side>& sides, std::span<const HeardSample* const> chosen) {
        Side side{.place = {copy, sides_made++}};

        for (const HeardSample* heard : chosen) {
          side.samples.push_back(&heard->sample);
          side.recordings.push_back(&heard->copies[copy]);
        }
        const Voiceprint described = model.describe(side.recordings);
        side.traits = described.traits;
        if (described.conditions.recordings > 0) sides.push_back(std::move(side));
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
                     PooledTrials& trials) {
  // Recordings count alike, but no one speaker may outweigh the rest.
  constexpr size_t kMostTickets = 20;

  std::vector<const Speaker*> anyone;
  std::vector<const Speaker*> with_targets;
  for (const Speaker& speaker : speakers_) {
    if (!chosen(speaker.name)) continue;
    const size_t tickets = std::min(kMostTickets, speaker.singles[0].size());
    anyone.insert(anyone.end(), tickets, &speaker);
    if (speaker.has_targets) with_targets.insert(with_targets.end(), tickets, &speaker);
  }
  if (anyone.empty()) return;

  Random random(how.seed);
  const auto pick = [&](const auto& items) { return items.empty() ? nullptr : &items[random.below(items.size())]; };
  std::vector<std::pair<const Side*, const Side*>> pairs;
  const auto attempt = [&](const Speaker& one, const Speaker& other) {
    const auto [enrolled_copy, test_copy] = corpus_->copied ? draw_copies(random) : std::pair<size_t, size_t>();
    const Side* enrolled = pick((random.below(4) == 0 ? one.groups : one.singles)[enrolled_copy]);
    const Side* test = pick(other.singles[test_copy]);
    if (enrolled != nullptr && test != nullptr && can_pair(*enrolled, *test)) pairs.emplace_back(enrolled, test);
  };
  constexpr size_t kMostAttemptsEach = 20;
  const auto targets = static_cast<size_t>(how.targets * corpus_->share);
  const auto nontargets = static_cast<size_t>(how.nontargets * corpus_->share);
  for (size_t i = 0; !with_targets.empty() && pairs.size() < targets && i < kMostAttemptsEach * targets; ++i) {
    const Speaker& speaker = **pick(with_targets);
    attempt(speaker, speaker);
  }
  const size_t targets_drawn = pairs.size();
  for (size_t i = 0; i < nontargets; ++i) {
    const Speaker& one = **pick(anyone);
    const Speaker& other = **pick(anyone);
    if (&one != &other) attempt(one, other);
  }
  score(model, pairs, targets_drawn, corpus_->learners, how.threads, trials);
}

void TrialPool::score(const Model& model, std::span<const std::pair<const Side*, const Side*>> pairs, size_t targets,
                      bool cued, int threads, PooledTrials& trials) {
  // In the order of their copies, so that neighbors meet the same tests.
  std::map<std::pair<size_t, size_t>, const Side*> used;
  for (const auto& [enrolled, test] : pairs) used.insert({{enrolled->place, enrolled}, {test->place, test}});
  std::map<const Side*, uint32_t> numbers;
  std::vector<Recordings> people;
  for (const auto& [place, side] : used) {
    numbers[side] = static_cast<uint32_t>(people.size());
    people.push_back(side->recordings);
  }
  const std::vector<Voiceprint> voices = model.enroll(people, Use::both, threads);

  std::vector<Trial> listed;
  listed.reserve(pairs.size());
  for (const auto& [enrolled, test] : pairs) listed.push_back({numbers[enrolled], numbers[test]});
  const Matrix scores = model.system_scores(voices, voices, listed, threads);
  for (size_t i = 0; i < pairs.size(); ++i) {
    const double input = model.calibration_input(voices[listed[i].enrollment], voices[listed[i].test], scores.row(i));
    (i < targets ? trials.targets : trials.nontargets)
        .push_back({&pairs[i].first->traits, &pairs[i].second->traits, static_cast<float>(input), cued});
    (i < targets ? trials.target_scores : trials.nontarget_scores).append(scores.row(i));
  }
}

}  // namespace earmark
