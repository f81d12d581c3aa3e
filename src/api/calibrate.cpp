#include "api/calibrate.h"

#include <algorithm>
#include <utility>

#include "api/batch.h"
#include "api/models.h"
#include "base/random.h"
#include "base/text.h"
#include "decisions/reasons.h"
#include "recognizers/model_file.h"
#include "recognizers/training.h"
#include "recognizers/voices.h"

namespace earmark::api {
namespace {

bool is_labeled(const std::vector<Sample>& samples) {
  return std::ranges::any_of(samples, [](const Sample& sample) { return !sample.speaker.empty(); });
}

// More would cost time and change little.
void draw_at_most(size_t count, std::vector<Sample>& samples, const Settings& settings) {
  if (samples.size() <= count) return;
  settings.notice(fmt::format("calibrating on {} of the {} recordings, drawn at random", count, samples.size()));
  Random(1).shuffle(samples);
  samples.resize(count);
}

}  // namespace

Corpus hear_corpus(const Embedder& embedder, const std::vector<Sample>& samples, const Settings& settings,
                   std::vector<Failure>& failures) {
  // Without labels, copies serve only the cohort, which takes few.
  const size_t stride = is_labeled(samples) ? 1 : std::max<size_t>(1, samples.size() / kMostCopiedCohortRecordings);
  const auto copied = [&](size_t i) { return i % stride == 0; };
  Corpus corpus;
  hear_each(
      samples, settings,
      [&](size_t i) {
        const Listening listening{.whole = settings.whole};
        return copied(i) ? hear_copies(embedder, samples[i], listening, i)
                         : Copies{hear_voice(embedder, samples[i], listening).evidence};
      },
      [&](size_t i, Copies copies) {
        if (copies.front().usable()) {
          corpus.samples.push_back({samples[i], std::move(copies), copied(i)});
        } else {
          settings.notice(fmt::format("left out, as {}", lack_of_speech(samples[i].id, copies.front().conditions)));
        }
      },
      [&](size_t, Failure failure) { failures.push_back(std::move(failure)); });
  return corpus;
}

Calibrated calibrate(const CalibrateRequest& request, const Settings& settings) {
  constexpr size_t kMostLabeled = 10'000;
  std::vector<Sample> samples = read_samples({.manifest = request.manifest}, settings);
  protect_inputs(request.out, {request.manifest}, samples, settings);
  for (Sample& sample : samples) sample.speaker = request.unlabeled ? "" : sample.speaker;
  const bool labeled = is_labeled(samples);
  draw_at_most(labeled ? kMostLabeled : kMostCohortRecordings, samples, settings);
  const Model base = choose_model(settings);
  const auto embedder = load_embedder(base, settings);
  // It holds people's voiceprints.
  OutputFile out(request.out, OutputFile::Access::owner_only);

  Calibrated result{base.name, request.out};
  Corpus corpus = hear_corpus(*embedder, samples, settings, result.failures);
  corpus.same_session = request.same_session;
  if (corpus.samples.empty() && !result.failures.empty())
    throw InputError("nothing could be read: {}", result.failures.front().error);
  if (const double voices = estimate_voices(base, corpus); voices < kFewestCohortVoices - 0.5) {
    throw InputError(
        "{}: a cohort needs at least {} different voices, and its {} seem to hold {:.0f}; with so few, the "
        "model as it ships does better",
        request.manifest.string(), kFewestCohortVoices, count_of(corpus.samples.size(), "usable recording"), voices);
  }
  const Adapted adapted = adapt(base, corpus, settings.thread_count());
  if (labeled && adapted.fitted_speakers == 0) {
    settings.notice(fmt::format("the labels were not refitted to, as that takes {} speakers with two recordings each{}",
                                kFewestTargetSpeakers,
                                request.same_session ? "" : " from different sessions (or --same-session)"));
  }
  out.write(model_to_bytes(adapted.model));
  out.commit();
  result.recordings = corpus.samples.size();
  result.cohort = adapted.model.cohort.value().members.rows();
  result.fitted_speakers = adapted.fitted_speakers;
  result.vouched = adapted.model.vouched;
  return result;
}

}  // namespace earmark::api
