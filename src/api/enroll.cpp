#include "api/enroll.h"

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "api/batch.h"
#include "api/intake.h"
#include "api/life_cycle.h"
#include "api/models.h"
#include "api/people.h"
#include "api/store_difficulty.h"
#include "base/bytes.h"
#include "base/text.h"
#include "data/date.h"
#include "decisions/reasons.h"
#include "decisions/turns.h"

namespace earmark::api {
namespace {

// From an age in whole years, it may be one too late.
int64_t born_of(const Sample& sample) {
  const double born = year_of(sample.date) - parse_number(sample.age).value_or(NAN);
  return std::isnan(born) ? 0 : static_cast<int64_t>(born);
}

std::string date_of(const EnrollRequest& request) {
  if (request.age.empty() || !request.date.empty()) return given_date(request.date);
  if (request.born.empty()) throw InputError("--age needs --date or --born, to say when that was");
  return std::to_string(birth_year(request.born) + static_cast<int64_t>(parse_age(request.age)));
}

void require_age(double age, const std::string& date, int64_t born) {
  // Each of the three may be a whole year.
  constexpr double kLeeway = 2;
  if (born > 0 && std::abs(year_of(date) - static_cast<double>(born) - age) > kLeeway)
    throw InputError(
        "someone born in {} was not {:g} in {}; give two of the three, or mend the birth year with `earmark speakers "
        "edit`",
        born, age, date);
}

// Every name and date is checked before any audio is heard.
std::vector<Sample> labeled_samples(const EnrollRequest& request, const Settings& settings) {
  const bool from_manifest = !request.sources.manifest.empty();
  if (from_manifest && !request.name.empty())
    throw InputError("a manifest names its own speakers; give it or a name, not both");
  if (!from_manifest && !request.force && !settings.bare_names && std::filesystem::is_regular_file(request.name) &&
      Path(request.name).has_extension()) {
    throw InputError("'{}' is a file, and the name comes first: earmark enroll NAME FILE...", request.name);
  }
  std::vector<Sample> samples = read_samples(request.sources, settings);
  if (from_manifest && std::ranges::all_of(samples, &std::string::empty, &Sample::speaker))
    throw InputError("{}: no speaker is named; it needs a speaker column", request.sources.manifest.string());
  if (from_manifest && !(request.born.empty() && request.age.empty()))
    throw InputError("--born and --age are one person's; a manifest has columns for them");
  const double age = parse_age(request.age);
  if (std::isnan(age) && !request.age.empty())
    throw InputError("--age is '{}', and has to be a number of years", request.age);
  const std::string date = date_of(request);
  if (!request.born.empty()) require_age(age, date, birth_year(request.born));
  if (date.substr(0, 4) > today().substr(0, 4)) settings.notice(fmt::format("the date {} is yet to come", date));
  for (Sample& sample : samples) {
    try {
      sample.speaker = clean_name(from_manifest ? sample.speaker : request.name);
      if (sample.date.empty()) sample.date = date;
      if (!from_manifest && !std::isnan(age)) sample.age = std::to_string(age);
      require_born_before(birth_year(request.born),
                          {.speaker = sample.speaker, .source = sample.id, .date = sample.date});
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
  std::string lack;  // why it cannot stand alone, if so
};

// Team D's systems are for single words too.
double least_seconds(const Model& model) {
  const auto for_words = [](const System& system) {
    return system.recipe().method == "vq" || system.recipe().method == "spectrum";
  };
  return std::ranges::all_of(model.systems, for_words) ? Embedder::kShortestSeconds : kLeastSeconds;
}

// The other methods are too unsure of a second or two to refuse anyone for it.
void require_one_voice(const Model& model, const Ears& ears, const Sample& sample, const Voice& voice) {
  if (!model.plain || std::ranges::none_of(ears.embedders, &Embedder::network)) return;
  if (const auto start = find_second_voice(model, voice, ears.listening)) {
    throw InputError(
        "{}: it holds more than one voice, the second from about {:.0f} s; enroll a part in which one person speaks, "
        "or pass --force if it is all theirs",
        sample.id, sample.span.start + *start);
  }
}

Arrival hear_arrival(const Model& model, const Ears& ears, const Sample& sample, const EnrollRequest& request) {
  const double least_alone = least_seconds(model);
  const Voice voice = ears.hear(sample);
  const Conditions& conditions = voice.evidence.conditions;
  const Text* text = voice.evidence.text.get();
  Recording recording{.speaker = sample.speaker, .source = sample.id, .date = sample.date, .born = born_of(sample)};
  if (text != nullptr) {
    recording.text = text->to_bytes();
    recording.words = static_cast<int64_t>(text->length());
  }
  if (sample.is_text || ears.embedders.empty()) {
    if (text == nullptr) throw InputError("{}: there are no words in its transcript", sample.id);
    recording.digest = sha256(text->unwrapped());
    return {recording};
  }
  if (!voice.evidence.usable() || conditions.seconds < least_alone / 2)
    throw InputError("{}", lack_of_speech(sample.id, conditions));
  if (!request.force) require_one_voice(model, ears, sample, voice);
  std::optional<PackedSpeech> speech = add_voice(voice, recording);
  return {recording, request.keep_audio ? std::move(speech) : std::nullopt,
          conditions.seconds >= least_alone ? "" : lack_of_speech(sample.id, conditions)};
}

// In one transaction. The store is made only now, so that a refusal leaves nothing behind.
void save(const std::vector<Arrival>& arrivals, const Model& model, bool force, Enrollments& result) {
  if (arrivals.empty()) return;
  Store store = Store::open_or_create(result.store);
  const Transaction writing = store.transaction(Transaction::Kind::write);
  Intake intake(store, model, force);
  for (const Arrival& arrival : arrivals) {
    const Recording& recording = arrival.recording;
    try {
      const auto id = intake.add(recording, arrival.speech);
      (id ? result.added : result.already_enrolled)
          .push_back({recording.speaker, recording.source, id.value_or(0), recording.seconds, recording.words});
    } catch (const InputError& error) {
      result.failures.push_back({recording.source, error.what()});
    }
  }
  writing.commit();
}

// A few words are too little to know a person by, but they add to a fuller recording that comes with them.
void save_brief(std::vector<Arrival> arrivals, const Model& model, bool force, Enrollments& result) {
  std::set<std::string> heard_fully;
  for (const auto* saved : {&result.added, &result.already_enrolled}) {
    for (const Added& added : *saved) heard_fully.insert(added.speaker);
  }
  const auto is_alone = [&](const Arrival& arrival) { return !heard_fully.contains(arrival.recording.speaker); };
  for (const Arrival& arrival : arrivals) {
    if (is_alone(arrival)) result.failures.push_back({arrival.recording.source, arrival.lack});
  }
  std::erase_if(arrivals, is_alone);
  save(arrivals, model, force, result);
}

}  // namespace

Enrollments enroll(const EnrollRequest& request, const Settings& settings) {
  const std::vector<Sample> samples = labeled_samples(request, settings);
  const Path path = settings.store_path();
  const std::optional<Store> existing = Store::open(path);
  const std::optional<StoreModel> stored = existing ? existing->model() : std::nullopt;
  if (existing && !request.age.empty() && request.born.empty()) {
    for (const Recording& known : existing->recordings_of(samples.front().speaker, 1))
      require_age(parse_age(request.age), samples.front().date, known.born);
  }
  const auto kept = kept_model(settings, stored, Needs::of(samples));
  const Model& model = *kept;
  require_fit(model, stored, path);
  Ears ears = open_ears(model, settings, samples);
  ears.listening.keep_seconds = kKeptSeconds;

  const size_t batch = kHeldWithSpeech * static_cast<size_t>(settings.thread_count());
  Enrollments result{model.name, path};
  std::vector<Arrival> arrivals;
  std::vector<Arrival> brief;
  hear_each(
      samples, settings, [&](size_t i) { return hear_arrival(model, ears, samples[i], request); },
      [&](size_t, Arrival arrival) {
        (arrival.lack.empty() ? arrivals : brief).push_back(std::move(arrival));
        if (arrivals.size() == batch) save(std::exchange(arrivals, {}), model, request.force, result);
      },
      [&](size_t, Failure failure) { result.failures.push_back(std::move(failure)); }, kHeldWithSpeech);
  save(arrivals, model, request.force, result);
  save_brief(std::move(brief), model, request.force, result);
  if (!request.born.empty() && !(result.added.empty() && result.already_enrolled.empty()))
    edit_speaker({.name = request.name, .born = request.born}, settings);
  result.warnings = enrollment_warnings(result.added, settings);
  return result;
}

}  // namespace earmark::api
