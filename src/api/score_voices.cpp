#include "api/score_voices.h"

#include <algorithm>
#include <utility>

#include "api/batch.h"

namespace earmark::api {

Needs needs_of_scores(std::span<const Sample> samples) {
  Needs needs = Needs::of(samples);
  needs.words = needs.words && std::ranges::any_of(samples, &Sample::is_text);
  return needs;
}

Ears ears_to_score(const Model& model, bool raw, const std::vector<Sample>& samples, const Settings& settings) {
  Ears ears = open_ears(model, settings, samples);
  ears.listening.measure = !raw || model.systems.size() > 1;
  return ears;
}

Voices hear_voices_to_score(const std::vector<Sample>& samples, std::span<const Enrollment> enrollments,
                            const Model& model, const VoicesWanted& wanted, const Settings& settings) {
  const Ears ears = ears_to_score(model, wanted.raw, samples, settings);
  if (!wanted.sound) warn_of_training_speakers(model, samples, settings);
  // Evidence can be large, so it is kept only until its batch is prepared, or else for an enrollment of several.
  constexpr size_t kBatch = 576;
  const std::vector<bool> needed = wanted.needed.empty() ? std::vector(samples.size(), true) : wanted.needed;
  std::vector<Evidence> evidence(samples.size());
  std::vector<bool> kept(samples.size());
  std::vector<Recordings> groups;
  Voices voices{{}, {}, std::vector<bool>(samples.size()), {}};
  for (const Enrollment& enrollment : enrollments) {
    const bool alone = enrollment.samples.size() == 1 && !wanted.listed;
    voices.of_enrollments.push_back(
        static_cast<uint32_t>(alone ? enrollment.samples.front() : samples.size() + groups.size()));
    if (alone) continue;
    Recordings& group = groups.emplace_back();
    for (const size_t i : enrollment.samples) {
      group.push_back(&evidence[i]);
      kept[i] = true;
    }
  }
  KnownTexts known;
  const auto prepare = [&](std::span<const Recordings> people, Use use) {
    std::ranges::move(model.enroll(people, use, settings.thread_count(), &known), std::back_inserter(voices.prints));
  };
  const auto take = [&](size_t i, Evidence heard) {
    evidence[i] = std::move(heard);
    const size_t first = voices.prints.size();
    if (i + 1 - first < kBatch && i + 1 < samples.size()) return;
    std::vector<Recordings> batch;
    for (size_t n = first; n <= i; ++n) batch.push_back({&evidence[n]});
    prepare(batch, !groups.empty() && groups.size() == enrollments.size() ? Use::as_test : Use::both);
    for (size_t n = first; n <= i; ++n) {
      if (!kept[n]) evidence[n] = {};
    }
  };
  const auto hear = [&](size_t i) {
    if (!needed[i]) return Evidence();
    if (wanted.heard) return wanted.heard(i);
    if (!wanted.sound) return ears.hear(samples[i]).evidence;
    Evidence heard = extract(ears.embedders, wanted.sound(i), ears.listening);
    heard.line = samples[i].line;
    return heard;
  };
  hear_each(samples, settings, hear, take, [&](size_t i, Failure failure) {
    take(i, {});
    voices.unreadable[i] = true;
    voices.failures.push_back(std::move(failure));
  });
  if (std::cmp_equal(voices.failures.size(), std::ranges::count(needed, true))) {
    throw InputError("nothing was scored: {}", voices.failures.front().error);
  }
  for (size_t i = 0; i < samples.size(); ++i) {
    if (kept[i] && voices.prints[i].has_words()) known[evidence[i].text.get()] = &voices.prints[i].words.prints;
  }
  prepare(groups, Use::as_model);
  return voices;
}

}  // namespace earmark::api
