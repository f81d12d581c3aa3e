#include "audit/observations.h"

#include <numeric>
#include <tuple>

#include "data/trial_join.h"
#include "math/scan_kernels.h"

namespace earmark {
namespace {

// From sums to means.
Observation averaged(Observation sums) {
  sums.value /= static_cast<float>(sums.trials);
  sums.error_share /= static_cast<float>(sums.trials);
  return sums;
}

// Calls `emit(speaker, observation)` for the nontarget trials of each enrolled speaker in turn.
template <bool OnlyCounting, typename Emit>
void for_each_cell(const NontargetView& view, Role role, Emit emit) {
  const Cast& cast = view.trials.cast;
  const ClassScores& trials = view.trials.nontargets;
  std::vector<float> explained(cast.speakers.size());
  // A lamb's cells have one enrolled recording and one test speaker, and a wolf's the other way around.
  std::vector<Observation> cells(role == kLamb ? cast.speakers.size() : cast.recordings.size());
  std::vector<uint32_t> filled;
  for (uint32_t speaker = 0, pair = 0; speaker < cast.speakers.size(); ++speaker) {
    for (; pair < view.pairs.size() && view.pairs[pair].enrolled == speaker; ++pair) {
      const uint32_t test = view.pairs[pair].test;
      explained[test] =
          view.pairing.of_design[pair] + (role == kLamb ? view.pairing.of_test : view.pairing.of_enrolled)[pair];
    }
    const size_t end = cast.speaker_starts[speaker + 1];
    for (uint32_t enrolled = cast.speaker_starts[speaker]; enrolled < end; ++enrolled) {
      trials.for_each(enrolled, enrolled + (view.left_out[enrolled] != 0 ? 0 : 1),
                      [&](size_t i, uint32_t, uint32_t test) {
                        if (view.left_out[test] != 0) return;
                        const uint32_t place = role == kLamb ? cast.speaker_of(test) : test;
                        Observation& cell = cells[place];
                        if (cell.trials++ == 0) filled.push_back(place);
                        if constexpr (OnlyCounting) return;
                        cell.value += static_cast<float>(view.scale(trials.scores[i]));
                        cell.error_share += trials.scores[i] >= view.threshold ? 1 : 0;
                      });
      if (role == kWolf && enrolled + 1 < end) continue;
      for (const uint32_t place : filled) {
        Observation cell = averaged(std::exchange(cells[place], {}));
        const uint32_t test_speaker = role == kLamb ? place : cast.speaker_of(place);
        cell.value -= explained[test_speaker];
        cell.recordings[0] = role == kWolf ? place : view.models ? kNoIndex : enrolled;
        cell.pair = role == kLamb ? test_speaker : speaker;
        emit(role == kLamb ? speaker : test_speaker, cell);
      }
      filled.clear();
    }
  }
}

}  // namespace

ScoreScale::ScoreScale(const std::vector<double>& scores) {
  constexpr size_t kMostSampled = 100'000;
  std::vector<double> sample;
  // The step is odd, so as not to keep time with the list's own order.
  for (size_t i = 0; i < scores.size(); i += scores.size() / kMostSampled * 2 + 1) sample.push_back(scores[i]);
  kernels::sort(sample);
  center = sorted_quantile(sample, 0.5);
  // Many equal scores need a wider view.
  for (const auto& [tail, z] : {std::pair{0.1, 1.2816}, {0.01, 2.3263}, {0.0, 3.0}}) {
    const double spread = (sorted_quantile(sample, 1 - tail) - sorted_quantile(sample, tail)) / (2 * z);
    if (!std::isnormal(spread)) continue;
    deviation = spread;
    break;
  }
}

bool enrolled_as_models(const Cast& cast, const Profile& profile) {
  const auto used = [](const RecordingTallies& tallies) {
    return tallies.targets.trials + tallies.nontargets.trials > 0;
  };
  uint32_t last_speaker = kNoIndex;
  for (size_t i = 0; i < cast.recordings.size(); ++i) {
    if (!used(profile.as_enrolled[i])) continue;
    const ListedRecording& model = cast.recordings[i];
    const bool is_file = loose_id(model.id) != model.id || model.id.contains('/');
    if (used(profile.as_test[i]) || is_file || std::exchange(last_speaker, model.speaker) == model.speaker)
      return false;
  }
  return true;
}

RoleObservations observe_targets(const SpeakerTrials& trials, double threshold, bool models) {
  const Cast& cast = trials.cast;
  const ScoreScale scale(trials.targets.scores);
  const auto session_of = [&](uint32_t recording) {
    return recording == kNoIndex ? kNoIndex : cast.recordings[recording].session;
  };
  const auto sessions_of = [&](const Observation& one) {
    return std::pair(session_of(one.recordings[0]), session_of(one.recordings[1]));
  };
  bool any_across = false;
  trials.targets.for_each(
      [&](size_t, uint32_t a, uint32_t b) { any_across = any_across || session_of(a) != session_of(b); });

  RoleObservations observations{{}, {0}};
  std::vector<Observation> singles;
  for (size_t speaker = 0; speaker < trials.speakers(); ++speaker) {
    singles.clear();
    trials.for_each_enrolled_by(speaker, trials.targets, [&](size_t i, uint32_t enrolled, uint32_t test) {
      if (any_across && session_of(enrolled) == session_of(test)) return;
      const double score = trials.targets.scores[i];
      const uint32_t other = models ? kNoIndex : enrolled;
      singles.push_back({static_cast<float>(-scale(score)),
                         score < threshold ? 1.0F : 0.0F,
                         1,
                         {std::min(test, other), std::max(test, other)}});
    });
    // A against B and B against A are one observation.
    std::ranges::sort(singles, {}, [&](const Observation& one) { return std::pair(sessions_of(one), one.recordings); });
    uint32_t pair = 0;
    for (size_t first = 0, end = 0; first < singles.size(); first = end) {
      pair += first > 0 && sessions_of(singles[first]) != sessions_of(singles[first - 1]) ? 1 : 0;
      Observation sums{.recordings = singles[first].recordings, .pair = pair};
      for (; end < singles.size() && singles[end].recordings == sums.recordings; ++end, ++sums.trials) {
        sums.value += singles[end].value;
        sums.error_share += singles[end].error_share;
      }
      observations.all.push_back(averaged(sums));
    }
    observations.starts.push_back(observations.all.size());
  }
  return observations;
}

RoleObservations observe_nontargets(const NontargetView& view, Role role) {
  const size_t speakers = view.trials.speakers();
  RoleObservations observations;
  observations.starts.resize(speakers + 1);
  for_each_cell<true>(view, role, [&](uint32_t speaker, const Observation&) { ++observations.starts[speaker + 1]; });
  std::partial_sum(observations.starts.begin(), observations.starts.end(), observations.starts.begin());
  observations.all.resize(observations.starts.back());
  std::vector<size_t> next = observations.starts;
  for_each_cell<false>(view, role,
                       [&](uint32_t speaker, const Observation& cell) { observations.all[next[speaker]++] = cell; });

  // Each speaker numbers their own partners.
  std::vector<std::pair<size_t, uint32_t>> numbers(speakers, {speakers, 0});
  for (size_t speaker = 0; speaker < speakers; ++speaker) {
    uint32_t partners = 0;
    for (size_t i = observations.starts[speaker]; i < observations.starts[speaker + 1]; ++i) {
      auto& number = numbers[observations.all[i].pair];
      if (number.first != speaker) number = {speaker, partners++};
      observations.all[i].pair = number.second;
    }
  }
  return observations;
}

}  // namespace earmark
