#include "api/embed.h"

#include <utility>

#include "api/batch.h"
#include "api/models.h"
#include "data/vector_file.h"
#include "decisions/reasons.h"
#include "recognizers/voices.h"

namespace earmark::api {

Embedded embed(const EmbedRequest& request, const Settings& settings) {
  const std::vector<Sample> samples = read_samples(request.sources, settings);
  protect_inputs(request.out, {request.sources.manifest}, samples, settings);
  const Model model = choose_model(settings);
  const auto embedder = load_embedder(model, settings);
  Embedded result{model.name, request.out, samples.size(), model.method->dimensions};
  VectorWriter writer(request.out, samples.size(), result.dimensions);
  hear_each(
      samples, settings,
      [&](size_t i) {
        Evidence evidence = hear_voice(*embedder, samples[i], {.whole = settings.whole}).evidence;
        if (!evidence.usable()) throw InputError("{}", lack_of_speech(samples[i].id, evidence.conditions));
        return std::move(evidence.embedding);
      },
      [&](size_t i, const std::vector<float>& embedding) { writer.write(samples[i].id, embedding); },
      [&](size_t i, Failure failure) {
        writer.write(samples[i].id, {});
        result.failures.push_back(std::move(failure));
      });
  // A run that embedded nothing must not replace the output of one that did.
  if (result.failures.size() == samples.size())
    throw InputError("nothing was embedded: {}", result.failures.front().error);
  writer.commit();
  return result;
}

}  // namespace earmark::api
