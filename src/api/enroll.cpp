#include "api/enroll.h"

#include <optional>
#include <span>
#include <utility>

#include "api/batch.h"
#include "api/intake.h"
#include "api/models.h"
#include "api/people.h"
#include "base/bytes.h"
#include "data/date.h"
#include "decisions/reasons.h"
#include "recognizers/voices.h"

namespace earmark::api {
namespace {

// Every name and date is checked before any audio is heard.
std::vector<Sample> labeled_samples(const EnrollRequest& request, const Settings& settings) {
  const bool from_manifest = !request.sources.manifest.empty();
  if (from_manifest && !request.name.empty())
    throw InputError("a manifest names its own speakers; give it or a name, not both");
  if (!from_manifest && !request.force && std::filesystem::is_regular_file(request.name) &&
      Path(request.name).has_extension()) {
    throw InputError("'{}' is a file, and the name comes first: earmark enroll NAME FILE...", request.name);
  }
  std::vector<Sample> samples = read_samples(request.sources, settings);
  const std::string date = iso_date(request.date);
  for (Sample& sample : samples) {
    try {
      sample.speaker = clean_name(from_manifest ? sample.speaker : request.name);
      sample.date = sample.date.empty() ? date : iso_date(sample.date);
    } catch (const InputError& error) {
      if (!from_manifest) throw;
      throw InputError("{}, at {}: {}", request.sources.manifest.string(), sample.id, error.what());
    }
  }
  return samples;
}

struct Arrival {
  Recording recording;
  std::optional<PackedSpeech> speech;
};

Arrival hear_arrival(const Embedder& embedder, const Sample& sample, bool keep_audio, const Settings& settings) {
  const Voice voice = hear_voice(embedder, sample, {.whole = settings.whole, .keep_seconds = kKeptSeconds});
  if (!voice.evidence.usable() || !has_enough_speech(voice.evidence.conditions)) {
    throw InputError("{}", lack_of_speech(sample.id, voice.evidence.conditions));
  }
  PackedSpeech speech = PackedSpeech::from(voice.speech);
  return {{.speaker = sample.speaker,
           .source = sample.id,
           .date = sample.date,
           .digest = sha256(speech.samples),
           .seconds = voice.evidence.conditions.seconds,
           .evidence = voice.evidence.to_bytes()},
          keep_audio ? std::optional(std::move(speech)) : std::nullopt};
}

// In one transaction. The store is made only now, so that a refusal leaves nothing behind.
void save(const std::vector<Arrival>& arrivals, const Model& model, bool force, Enrollments& result) {
  if (arrivals.empty()) return;
  Store store = Store::open_or_create(result.store);
  const Transaction writing = store.transaction(Transaction::Kind::write);
  Intake intake(store, model, force);
  for (const auto& [recording, speech] : arrivals) {
    try {
      const auto id = intake.add(recording, speech);
      (id ? result.added : result.already_enrolled)
          .push_back({recording.speaker, recording.source, id.value_or(0), recording.seconds});
    } catch (const InputError& error) {
      result.failures.push_back({recording.source, error.what()});
    }
  }
  writing.commit();
}

}  // namespace

Enrollments enroll(const EnrollRequest& request, const Settings& settings) {
  const std::vector<Sample> samples = labeled_samples(request, settings);
  const Path path = settings.store_path();
  const std::optional<Store> existing = Store::open(path);
  const std::optional<StoreModel> stored = existing ? existing->model() : std::nullopt;
  const Model model = choose_model(settings, stored);
  require_fit(model, stored, path);
  const auto embedder = load_embedder(model, settings);

  // Each result may hold minutes of speech, so few are held at once.
  constexpr size_t kResultsPerThread = 16;
  const size_t batch = kResultsPerThread * static_cast<size_t>(settings.thread_count());
  Enrollments result{model.name, path};
  std::vector<Arrival> arrivals;
  hear_each(
      samples, settings, [&](size_t i) { return hear_arrival(*embedder, samples[i], request.keep_audio, settings); },
      [&](size_t, Arrival arrival) {
        arrivals.push_back(std::move(arrival));
        if (arrivals.size() == batch) save(std::exchange(arrivals, {}), model, request.force, result);
      },
      [&](size_t, Failure failure) { result.failures.push_back(std::move(failure)); }, kResultsPerThread);
  save(arrivals, model, request.force, result);
  return result;
}

}  // namespace earmark::api
