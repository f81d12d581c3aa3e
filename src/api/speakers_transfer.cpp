// Moving a store's voices to another model, or to another store.
#include <algorithm>
#include <mutex>

#include "api/intake.h"
#include "api/models.h"
#include "api/people.h"
#include "api/speakers.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "hearing/network.h"
#include "hearing/transcript.h"
#include "recognizers/model_file.h"
#include "recognizers/shipped.h"

namespace earmark::api {
namespace {

Change change_of(std::string_view verb, const std::vector<Recording>& recordings, std::string_view rest) {
  const size_t speakers = by_speaker(recordings).size();
  return {fmt::format("{} {} of {}{}.", verb, count_of(recordings.size(), "recording"), count_of(speakers, "speaker"),
                      rest),
          speakers, recordings.size()};
}

// Replaces each recording's evidence with the model's, from the speech that `store` keeps.
void embed_again(std::span<Recording> all, const Store& store, const Model& model, const Settings& settings) {
  std::vector<Recording*> recordings;
  for (Recording& recording : all) {
    if (recording.seconds > 0) recordings.push_back(&recording);
  }
  if (const auto silent = std::ranges::find(recordings, false, &Recording::has_speech); silent != recordings.end()) {
    throw InputError(
        "{}: {} kept no audio, so cannot move to {}; the first is number {} of '{}'. Forget those and enroll them "
        "again",
        store.path().string(),
        count_of(static_cast<size_t>(std::ranges::count(recordings, false, &Recording::has_speech)), "recording"),
        model.name, (*silent)->id, (*silent)->speaker);
  }
  if (recordings.empty()) return;
  const Ears ears = open_ears(model, settings);
  Progress progress(settings.on_progress, "Embedding", recordings.size());
  std::mutex store_mutex;
  parallel_for(recordings.size(), settings.thread_count(), [&](size_t i) {
    Recording& recording = *recordings[i];
    const PackedSpeech speech = [&] {
      const std::scoped_lock lock(store_mutex);
      return store.speech_of(recording.id).value();
    }();
    recording.evidence = hear_kept(speech, recording, ears).evidence.to_bytes();
    progress.advance();
  });
}

Model model_to_move_to(const StoreModel& stored, const Settings& settings) {
  const bool stood_in = settings.model.empty() && stored.name == "builtin";
  return stood_in ? load_model(std::string(shipped_models().front().name))
                  : choose_model(settings, stored, {!stored.name.empty(), !stored.words.empty()});
}

// An export may name a model file on another machine; the network that its fingerprint names serves as well.
StoreModel usable_here(StoreModel model) {
  if (!is_model_name(model.name) && !std::filesystem::exists(model.name)) {
    const std::string network = model.fingerprint.substr(0, model.fingerprint.find('/'));
    if (find_network(network) != nullptr || is_model_name(network)) model.name = network;
  }
  if (find_shipped(model.words) == nullptr && !std::filesystem::exists(model.words)) model.words.clear();
  return model;
}

}  // namespace

Change reembed(const Settings& settings) {
  settings.check();
  OpenStore store = open_store(settings);
  const Transaction writing = store.transaction(Transaction::Kind::write);
  const std::optional<StoreModel> stored = store.model();
  if (!stored) return {"Nobody is enrolled, so there is nothing to embed."};
  const Model model = model_to_move_to(*stored, settings);
  std::vector<Recording> recordings = store.recordings();
  const Change change = change_of("Moved", recordings, " to " + model.name);
  // Texts are kept as they are, so they serve any model that they have the cues for.
  for (const Recording& recording : recordings) {
    if (model.words && !recording.text.empty())
      require_cues(Text::from_bytes(recording.text), model.words->cues(), recording.source);
  }
  std::erase_if(recordings, [&](const Recording& old) { return old.seconds == 0 || model.systems.empty(); });
  // Under the same fingerprint, evidence that has no audio behind it is still good.
  if (stored->fingerprint == model.fingerprint())
    std::erase_if(recordings, [](const Recording& old) { return !old.has_speech; });
  embed_again(recordings, store, model, settings);
  store.set_model(store_model_of(model));
  for (const Recording& recording : recordings) store.set_evidence(recording.id, recording.evidence);
  writing.commit();
  return change;
}

Change export_speakers(const Path& file, bool overwrite, const Settings& settings) {
  namespace fs = std::filesystem;
  const OpenStore store = open_store(settings);
  if (file == "-" || (fs::exists(file) && !fs::is_regular_file(file)))
    throw InputError("{}: an export has to be an ordinary file", file.string());
  if (fs::exists(file) && fs::equivalent(file, store.path()))
    throw InputError("{}: this is the store itself", file.string());
  if (fs::exists(file) && fs::file_size(file) > 0 && !overwrite)
    throw InputError("{}: the file exists; --force overwrites it", file.string());

  const Transaction reading = store.transaction(Transaction::Kind::read);
  const std::vector<Recording> recordings = store.recordings();
  OutputFile output(file, OutputFile::Access::owner_only);
  {
    Store copy = Store::open_or_create(output.draft());
    const Transaction writing = copy.transaction(Transaction::Kind::write);
    if (const auto model = store.model()) copy.set_model(*model);
    for (const Recording& recording : recordings) copy.add(recording, store.speech_of(recording.id));
    writing.commit();
  }
  output.commit();
  return change_of("Exported", recordings, " to " + file.string());
}

Change import_speakers(const Path& file, bool force, const Settings& settings) {
  settings.check();
  const std::optional<Store> source = Store::open(file);
  if (!source) throw InputError("{}: there is no export there", file.string());
  if (std::error_code missing; std::filesystem::equivalent(file, settings.store_path(), missing)) {
    throw InputError("{}: this is the store itself", file.string());
  }
  const Transaction reading = source->transaction(Transaction::Kind::read);
  const std::optional<StoreModel> exported = source->model();
  if (!exported) return {"The export holds nobody."};
  std::vector<Recording> recordings = source->recordings();

  const std::optional<Store> existing = Store::open(settings.store_path());
  StoreModel names = (existing ? existing->model() : std::nullopt).value_or(StoreModel());
  if (names.name.empty()) names.name = usable_here(*exported).name;
  if (names.words.empty()) names.words = usable_here(*exported).words;
  Model model = choose_model(settings, names, {!exported->name.empty(), !exported->words.empty()});
  if (!exported->name.empty() && model.systems.empty())
    throw ModelError("{} takes words alone, and the export has voices", model.name);
  if (!exported->words.empty() && !model.words) model.words = choose_model({}, names, {false, true}).words;
  if (exported->fingerprint != model.fingerprint()) embed_again(recordings, *source, model, settings);

  Store store = Store::open_or_create(settings.store_path());
  const Transaction writing = store.transaction(Transaction::Kind::write);
  Intake intake(store, model, force);
  // What the export holds passed the checks there, so only its meeting with this store's people is checked.
  std::vector<Recording> fresh;
  for (const auto own : by_speaker(recordings)) intake.check_person(own);
  Intake unchecked(store, model, true);
  for (Recording& recording : recordings) {
    recording.speaker = clean_name(recording.speaker);
    if (unchecked.add(recording, source->speech_of(recording.id))) fresh.push_back(recording);
  }
  writing.commit();
  const size_t known = recordings.size() - fresh.size();
  return change_of("Imported", fresh, known == 0 ? "" : fmt::format("; the store already had {} more", known));
}

}  // namespace earmark::api
