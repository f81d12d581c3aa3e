#pragma once

#include <cstdint>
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

// People and their recordings, in one SQLite file that only its owner can read. docs/formats.md has the schema.
// Callers put each operation in a `transaction`.
class Store {
 public:
  // Null if there is no store at `path` yet; reading never makes one.
  static std::optional<Store> open(const Path& path);
  static Store open_or_create(const Path& path);

  Transaction transaction(Transaction::Kind kind) const { return {database_, kind}; }
  const Path& path() const { return database_.path(); }

  // Null while nobody is enrolled.
  std::optional<StoreModel> model() const;
  // An empty name leaves that kind as it is.
  void set_model(const StoreModel& model);

  // By speaker, then in the order added.
  std::vector<Recording> recordings() const;
  std::vector<Recording> recordings_of(const std::string& speaker, int64_t most = -1) const;
  std::vector<Recording> recordings_with(const std::string& digest) const;
  std::optional<PackedSpeech> speech_of(int64_t recording) const;

  std::vector<std::string> names_with_voices() const;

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

  // To a new name, or into an enrolled one, with their matches and birth year.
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
