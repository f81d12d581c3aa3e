#include "api/embed.h"

#include <utility>

#include "api/batch.h"
#include "api/models.h"
#include "api/shared_job.h"
#include "data/vector_file.h"
#include "decisions/reasons.h"

namespace earmark::api {

Embedded embed(const EmbedRequest& request, const Settings& settings) {
  const std::vector<Sample> samples = read_samples(request.sources, settings);
  protect_inputs(request.out, {request.sources.manifest}, samples, settings);
  const auto kept = kept_model(settings, {}, {});
  const Model& model = *kept;
  if (model.systems.size() != 1 || model.systems.front().recognizer().dimensions() == 0) {
    throw ModelError("{}: this model does not make one vector of a recording; `earmark score` compares with it",
                     model.name);
  }
  const Recognizer& recognizer = model.systems.front().recognizer();
  Ears ears = open_ears(model, settings, samples);
  ears.listening.words.reset();
  ears.listening.measure = false;
  Embedded result{model.name, request.out, samples.size(), recognizer.dimensions()};
  std::optional<SharedJob> shared;
  if (settings.cluster.in_use()) shared.emplace(SharedJob::Plan{request.out}, samples, model, ears, settings);
  std::optional<VectorWriter> writer;
  if (request.out.empty()) {
    result.vectors = Matrix(samples.size(), result.dimensions);
  } else {
    writer.emplace(request.out, samples.size(), result.dimensions);
  }

  constexpr size_t kBatch = 128;
  std::vector<Evidence> waiting;
  const auto take = [&](size_t i, Evidence evidence) {
    waiting.push_back(std::move(evidence));
    if (waiting.size() < kBatch && i + 1 < samples.size()) return;
    Clues clues;
    for (const Evidence& one : waiting) {
      if (one.usable()) clues.push_back({one.parts.front(), one.conditions.seconds});
    }
    const Matrix vectors = recognizer.vectors(clues);
    for (size_t n = 0, row = 0; n < waiting.size(); ++n) {
      const size_t sample = i + 1 - waiting.size() + n;
      const auto vector = waiting[n].usable() ? vectors.row(row++) : std::span<const float>();
      if (writer) writer->write(samples[sample].id, vector);
      if (!writer) std::ranges::copy(vector, result.vectors.row(sample).begin());
    }
    waiting.clear();
  };
  hear_each(
      samples, settings,
      [&](size_t i) {
        Evidence evidence = shared ? shared->hear(i) : ears.hear(samples[i]).evidence;
        if (!evidence.usable()) throw InputError("{}", lack_of_speech(samples[i].id, evidence.conditions));
        return evidence;
      },
      take,
      [&](size_t i, Failure failure) {
        take(i, {});
        result.failures.push_back(std::move(failure));
      });
  // A run that embedded nothing must not replace the output of one that did.
  if (result.failures.size() == samples.size())
    throw InputError("nothing was embedded: {}", result.failures.front().error);
  if (writer) writer->commit();
  return result;
}

}  // namespace earmark::api
