#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "audio/packed_speech.h"
#include "store/database.h"

namespace earmark {

// Or a text, or both.
struct Recording {
  int64_t id = 0;
  std::string speaker;
  std::string source;  // the file's name, for the user's eyes
  std::string date;    // ISO 8601, or empty
  std::string added;   // ISO 8601 in UTC; `add` fills it in when it is empty
  std::string digest;  // of the speech, to notice the same recording again
  double seconds = 0;
  bool has_speech = false;
  // The store looks inside neither. One may be empty.
  std::string evidence;
  std::string text{};
  int64_t words = 0;
  bool renewal = false;  // it was taken from a match, with nobody watching
  int64_t born = 0;      // the speaker's year, or 0. `add` keeps it unless they have one

  bool operator==(const Recording&) const = default;
};

// A time that someone was recognized by voice.
struct Match {
  std::string speaker;
  std::string date;
  std::string digest;  // of the evidence, so that one recording counts once
  double llr = 0;
  double rarity = 0;
  bool current = false;  // it was made with the model and the supervised recordings that there are now
};

// Each name is a shipped model's, or the absolute path of a file, and is empty while the store has nothing of its kind.
struct StoreModel {
  std::string name;  // of the model that made the evidence
  std::string fingerprint;
  std::string words{};  // of the model for texts
};

// Two states of a store that agree in both hold the same voices and texts. With only `edit` the same, recordings were
// added.
struct Revision {
  int64_t edit = 0;
  int64_t last_recording = 0;

  bool operator==(const Revision&) const = default;
};

struct Page {
  int64_t offset = 0;
  int64_t limit = -1;  // none
};

// People and their recordings, in one SQLite file that only its owner can read. docs/formats.md has the schema.
// Callers put each operation in a `transaction`.
class Store {
 public:
  // Null if there is no store at `path` yet; reading never makes one.
  static std::optional<Store> open(const Path& path);
  static Store open_or_create(const Path& path);

  Transaction transaction(Transaction::Kind kind) const { return {database_, kind}; }
  const Path& path() const { return database_.path(); }
  const Database& database() const { return database_; }
  Revision revision() const;

  // Null while nobody is enrolled.
  std::optional<StoreModel> model() const;
  // An empty name leaves that kind as it is.
  void set_model(const StoreModel& model);

  // By speaker, then in the order added.
  std::vector<Recording> recordings() const;
  std::vector<Recording> recordings_of(const std::string& speaker, int64_t most = -1) const;
  std::vector<Recording> recordings_named(const std::vector<std::string>& speakers) const;
  std::vector<Recording> recordings_with(const std::string& digest) const;
  std::optional<PackedSpeech> speech_of(int64_t recording) const;

  // Of the names that hold `part`, whatever its letter case, in order.
  std::vector<std::string> names(const std::string& part, Page page) const;
  size_t count_names(const std::string& part = "") const;

  // Of those who have a voice, the first by `lot_of`.
  std::vector<std::string> draw_names(size_t most) const;

  // For a list too long to hold by name. It gives the evidence of each person who has a recording later than `after`,
  // with a number for them that stands until the next edit. Those numbers rise.
  void each_voice(int64_t after, const std::function<void(int64_t person, const std::string& evidence)>& visit) const;
  std::vector<Recording> recordings_of(const std::vector<int64_t>& people) const;

  // An enrolled name that is `name` but for letter case, or `name` itself. Empty if there is none.
  std::string name_like(const std::string& name) const;

  int64_t add(const Recording& recording, const std::optional<PackedSpeech>& speech);

  // Replaces the evidence with what the store's current model made.
  void set_evidence(int64_t recording, const std::string& evidence);

  // Empty and 0 are unknown.
  void set_date(int64_t recording, const std::string& date);
  void set_born(const std::string& speaker, int64_t year);

  // It does nothing for someone who is not enrolled.
  void add_match(const Match& match, const std::string& fingerprint);
  std::vector<Match> matches_of(const std::string& speaker) const;

  // To a new name, or into an enrolled one, with all that is known of them.
  void move_recordings(const std::string& from, const std::string& to);

  // A person goes with their last recording, and their renewals with the last supervised one that has a voice.
  void remove(int64_t recording);

  // Rewrites the file, which leaves nothing of what was removed. Not inside a transaction.
  void scrub();

 private:
  explicit Store(const Path& path);

  bool is_blank() const;
  int64_t speaker_id(const std::string& name);
  std::vector<Recording> select(const std::string& condition, const std::string& value, int64_t most = -1) const;

  Database database_;
};

}  // namespace earmark
