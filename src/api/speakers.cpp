#include "api/speakers.h"

#include <algorithm>
#include <set>

#include "api/models.h"
#include "api/people.h"
#include "api/profiles.h"
#include "base/error.h"
#include "base/text.h"

namespace earmark::api {

double Person::seconds() const {
  double sum = 0;
  for (const Recording& recording : recordings) sum += recording.seconds;
  return sum;
}

int64_t Person::words() const {
  int64_t sum = 0;
  for (const Recording& recording : recordings) sum += recording.words;
  return sum;
}

Roster list_speakers(const Settings& settings) { return find_speakers("", {}, settings); }

Roster find_speakers(const std::string& part, Page page, const Settings& settings) {
  Roster roster{settings.store_path()};
  const std::optional<Store> store = Store::open(roster.store);
  if (!store) return roster;
  const Transaction reading = store->transaction(Transaction::Kind::read);
  const StoreModel stored = store->model().value_or(StoreModel());
  roster.model = stored.name;
  roster.word_model = stored.words;
  roster.total = store->count_names(composed(part));
  if (!part.empty() || page.limit >= 0 || page.offset > 0) {
    for (const std::string& name : store->names(composed(part), page))
      roster.people.push_back({name, store->recordings_of(name)});
    return roster;
  }
  const std::vector<Recording> recordings = store->recordings();
  for (const auto own : by_speaker(recordings))
    roster.people.push_back({own.front().speaker, {own.begin(), own.end()}});
  return roster;
}

PackedSpeech kept_speech(const std::string& name, int64_t recording, const Settings& settings) {
  const OpenStore store = open_store(settings);
  const Transaction reading = store.transaction(Transaction::Kind::read);
  require_theirs({&recording, 1}, require_person(store, name));
  std::optional<PackedSpeech> speech = store.speech_of(recording);
  if (!speech) throw InputError("the store kept no audio of recording {}", recording);
  return std::move(*speech);
}

Change rename_speaker(const std::string& from, const std::string& to, const Settings& settings) {
  const std::string new_name = clean_name(to);
  OpenStore store = open_store(settings);
  const Transaction writing = store.transaction(Transaction::Kind::write);
  const std::vector<Recording> recordings = require_person(store, from);
  const std::string& old_name = recordings.front().speaker;
  if (const std::string like = store.name_like(new_name); !like.empty() && like != old_name) {
    throw InputError("'{}' is already enrolled; if they are one person, use: earmark speakers merge", like);
  }
  store.move_recordings(old_name, new_name);
  writing.commit();
  return {fmt::format("Renamed {} to {}.", old_name, new_name), 1, recordings.size()};
}

Change merge_speakers(const std::string& from, const std::string& into, bool force, const Settings& settings) {
  OpenStore store = open_store(settings);
  const Transaction writing = store.transaction(Transaction::Kind::write);
  const std::vector<Recording> moved = require_person(store, from);
  const std::vector<Recording> kept = require_person(store, into);
  const std::string& old_name = moved.front().speaker;
  const std::string& name = kept.front().speaker;
  if (old_name == name) throw InputError("'{}' is named twice; merging takes two people", name);
  if (!force && !store.model().value().name.empty()) {
    const Model model = choose_model(settings, store.model());
    require_fit(model, store.model(), store.path());
    if (clearly_different(model, voiceprint_of(model, moved), voiceprint_of(model, kept))) {
      throw InputError("'{}' and '{}' are clearly different voices; if they are one person, pass --force", old_name,
                       name);
    }
  }
  store.move_recordings(old_name, name);
  writing.commit();
  return {fmt::format("Moved {} from {} to {}.", count_of(moved.size(), "recording"), old_name, name), 1, moved.size()};
}

Change forget(const std::vector<std::string>& names, const std::vector<int64_t>& recordings, const Settings& settings) {
  OpenStore store = open_store(settings);
  std::set<int64_t> doomed;
  std::set<std::string> people;
  size_t gone = 0;
  {
    const Transaction writing = store.transaction(Transaction::Kind::write);
    std::vector<Recording> theirs;
    for (const std::string& name : names) std::ranges::move(require_person(store, name), std::back_inserter(theirs));
    require_theirs(recordings, theirs);
    for (const Recording& recording : theirs) {
      if (!recordings.empty() && !std::ranges::contains(recordings, recording.id)) continue;
      doomed.insert(recording.id);
      people.insert(recording.speaker);
    }
    for (const int64_t id : doomed) store.remove(id);
    for (const Recording& recording : theirs) {
      if (recording.renewal && store.recordings_of(recording.speaker, 1).empty()) doomed.insert(recording.id);
    }
    gone = static_cast<size_t>(
        std::ranges::count_if(people, [&](const std::string& name) { return store.recordings_of(name, 1).empty(); }));
    writing.commit();
  }
  scrub(store, settings);
  return {fmt::format("Forgot {} of {}{}.", count_of(doomed.size(), "recording"),
                      people.size() == 1 ? *people.begin() : count_of(people.size(), "speaker"),
                      gone > 0 && !recordings.empty() ? ", who is no longer enrolled" : ""),
          people.size(), doomed.size()};
}

}  // namespace earmark::api
