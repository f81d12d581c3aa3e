#include "store/store.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <nlohmann/json.hpp>
#include <system_error>

#include "base/bytes.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "store/schema.h"

namespace earmark {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kApplicationId = 0x45524d4b;  // "ERMK"
constexpr int64_t kVersion = 1;

// Of the row of `speakers` at hand.
constexpr std::string_view kLatestSupervised =
    "(SELECT max(id) FROM samples WHERE speaker = speakers.id AND NOT renewal AND seconds > 0)";

std::vector<std::string> first_column(Statement row) {
  std::vector<std::string> cells;
  while (row.next()) cells.push_back(row.bytes(0));
  return cells;
}

void create_private_file(const Path& path) {
  const Path folder = fs::absolute(path).parent_path();
  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor < 0)
    throw FileError("{}: cannot create the store: {}", path.string(), std::generic_category().message(errno));
  close(descriptor);
}

}  // namespace

// The journal stays in its default mode: a write-ahead log would keep what was deleted.
Store::Store(const Path& path) : database_(path) {
  database_.run_script("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF");
  const Transaction reading = transaction(Transaction::Kind::read);
  if (is_blank()) return;
  if (database_.integer("PRAGMA application_id") != kApplicationId) database_.check(SQLITE_NOTADB);
  if (const int64_t version = database_.integer("PRAGMA user_version"); version > kVersion) {
    throw StoreError("{}: the store has format version {}, and this Earmark reads up to {}; update Earmark",
                     path.string(), version, kVersion);
  }
}

bool Store::is_blank() const {
  return database_.integer("SELECT count(*) FROM sqlite_master") == 0 &&
         database_.integer("PRAGMA application_id") == 0;
}

std::optional<Store> Store::open(const Path& path) {
  if (!fs::exists(path)) return std::nullopt;
  // SQLite takes a file of one byte for an empty one, and would write over it.
  if (!fs::is_regular_file(path) || fs::file_size(path) == 1) {
    throw StoreError("{}: this is not an Earmark store, which is one file", path.string());
  }
  Store store(path);
  if (store.is_blank()) return std::nullopt;
  return store;
}

Store Store::open_or_create(const Path& path) {
  if (std::optional<Store> existing = open(path)) return std::move(*existing);
  // Closing a file drops the locks that the process's other threads hold on it, so only one may create it.
  static std::mutex creation;
  const std::scoped_lock lock(creation);
  if (!fs::exists(path)) create_private_file(path);
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  Store store(path);
  {
    const Transaction creating = store.transaction(Transaction::Kind::write);
    // Another process may have come first.
    if (store.is_blank()) {
      store.database_.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", kApplicationId,
                                             kVersion, kStoreSchema)
                                     .c_str());
    }
    creating.commit();
  }
  return store;
}

std::optional<StoreModel> Store::model() const {
  Statement row = database_.query(
      "SELECT model.name, fingerprint, word_model.name FROM (SELECT 1 FROM samples LIMIT 1)"
      "  LEFT JOIN model ON EXISTS (SELECT 1 FROM evidence) LEFT JOIN word_model ON EXISTS (SELECT 1 FROM texts)");
  if (!row.next()) return std::nullopt;
  return StoreModel{row.bytes(0), row.bytes(1), row.bytes(2)};
}

void Store::set_model(const StoreModel& model) {
  if (!model.name.empty()) database_.run("REPLACE INTO model VALUES (1, ?, ?)", model.name, model.fingerprint);
  if (!model.words.empty()) database_.run("REPLACE INTO word_model VALUES (1, ?)", model.words);
}

std::vector<Recording> Store::select(const std::string& condition, const std::string& value, int64_t most) const {
  Statement row = database_.query(
      "SELECT samples.id, name, source, date, added, digest, seconds,"
      "  EXISTS (SELECT 1 FROM speech WHERE sample = samples.id),"
      "  (SELECT bytes FROM evidence WHERE sample = samples.id AND fingerprint = (SELECT fingerprint FROM model)),"
      "  texts.bytes, words, renewal, born "
      "FROM speakers JOIN samples ON speaker = speakers.id LEFT JOIN texts ON texts.sample = samples.id WHERE " +
          condition + " ORDER BY name, samples.id LIMIT ?",
      value, most);
  std::vector<Recording> found;
  while (row.next()) {
    found.push_back({row.integer(0), row.bytes(1), row.bytes(2), row.bytes(3), row.bytes(4), row.bytes(5), row.real(6),
                     row.integer(7) != 0, row.bytes(8), row.bytes(9), row.integer(10), row.integer(11) != 0,
                     row.integer(12)});
  }
  return found;
}

std::vector<Recording> Store::recordings() const { return select("name >= ?", ""); }

std::vector<Recording> Store::recordings_of(const std::string& speaker, int64_t most) const {
  return select("name = ?", speaker, most);
}

std::vector<Recording> Store::recordings_named(const std::vector<std::string>& speakers) const {
  return select("name IN (SELECT value FROM json_each(?))", nlohmann::json(speakers).dump());
}

std::vector<Recording> Store::recordings_with(const std::string& digest) const { return select("digest = ?", digest); }

std::optional<PackedSpeech> Store::speech_of(int64_t recording) const {
  Statement row = database_.query("SELECT step, pcm FROM speech WHERE sample = ?", recording);
  if (!row.next()) return std::nullopt;
  return PackedSpeech{row.real(0), row.bytes(1)};
}

Revision Store::revision() const {
  return {database_.integer("SELECT edit FROM revision"), database_.integer("SELECT max(id) FROM samples")};
}

std::vector<std::string> Store::names(const std::string& part, Page page) const {
  return first_column(
      database_.query("SELECT name FROM speakers WHERE instr(folded_name, ?) ORDER BY name LIMIT ? OFFSET ?",
                      case_folded(part), page.limit, page.offset));
}

size_t Store::count_names(const std::string& part) const {
  return static_cast<size_t>(
      part.empty() ? database_.integer("SELECT count(*) FROM speakers")
                   : database_.integer("SELECT count(*) FROM speakers WHERE instr(folded_name, ?)", case_folded(part)));
}

std::vector<std::string> Store::draw_names(size_t most) const {
  return first_column(database_.query(
      "SELECT name FROM speakers WHERE EXISTS (SELECT 1 FROM samples WHERE speaker = speakers.id AND seconds > 0) "
      "ORDER BY lot LIMIT ?",
      static_cast<int64_t>(most)));
}

void Store::each_voice(int64_t after, const std::function<void(int64_t, const std::string&)>& visit) const {
  Statement row = database_.query(
      fmt::format("SELECT speaker, bytes FROM samples INDEXED BY samples_by_speaker CROSS JOIN evidence "
                  "ON sample = id WHERE {} ORDER BY speaker, id",
                  after == 0 ? "id > ?" : "speaker IN (SELECT speaker FROM samples WHERE id > ?)"),
      after);
  while (row.next()) visit(row.integer(0), row.bytes(1));
}

std::vector<Recording> Store::recordings_of(const std::vector<int64_t>& people) const {
  return select("speakers.id IN (SELECT value FROM json_each(?))", fmt::format("{}", people));
}

std::string Store::name_like(const std::string& name) const {
  Statement row =
      database_.query("SELECT name FROM speakers WHERE folded_name = ? ORDER BY name <> ?", case_folded(name), name);
  return row.next() ? row.bytes(0) : "";
}

int64_t Store::speaker_id(const std::string& name) {
  database_.run("INSERT OR IGNORE INTO speakers (name, folded_name, lot) VALUES (?, ?, ?)", name, case_folded(name),
                lot_of(name));
  return database_.integer("SELECT id FROM speakers WHERE name = ?", name);
}

int64_t Store::add(const Recording& recording, const std::optional<PackedSpeech>& speech) {
  database_.run(
      "INSERT INTO samples (speaker, source, date, added, digest, seconds, renewal) "
      "VALUES (?, ?, nullif(?, ''), coalesce(nullif(?, ''), strftime('%Y-%m-%dT%H:%M:%SZ')), ?, ?, ?)",
      speaker_id(recording.speaker), recording.source, recording.date, recording.added, recording.digest,
      recording.seconds, int64_t{recording.renewal});
  const int64_t id = database_.last_id();
  if (recording.born > 0)
    database_.run("UPDATE speakers SET born = coalesce(born, ?) WHERE name = ?", recording.born, recording.speaker);
  if (speech) database_.run("INSERT INTO speech VALUES (?, ?, ?)", id, speech->step, Blob{speech->samples});
  if (!recording.evidence.empty()) set_evidence(id, recording.evidence);
  if (!recording.text.empty())
    database_.run("INSERT INTO texts VALUES (?, ?, ?)", id, recording.words, Blob{recording.text});
  return id;
}

void Store::set_evidence(int64_t recording, const std::string& evidence) {
  database_.run("DELETE FROM evidence WHERE sample = ?", recording);
  database_.run("INSERT INTO evidence VALUES (?, (SELECT fingerprint FROM model), ?)", recording, Blob{evidence});
}

void Store::set_date(int64_t recording, const std::string& date) {
  database_.run("UPDATE samples SET date = nullif(?, '') WHERE id = ?", date, recording);
}

void Store::set_born(const std::string& speaker, int64_t year) {
  database_.run("UPDATE speakers SET born = nullif(?, 0) WHERE name = ?", year, speaker);
}

void Store::add_match(const Match& match, const std::string& fingerprint) {
  database_.run(fmt::format("REPLACE INTO matches (speaker, date, digest, llr, rarity, fingerprint, enrollment) "
                            "SELECT id, ?, ?, ?, ?, ?, coalesce({}, 0) FROM speakers WHERE name = ?",
                            kLatestSupervised),
                match.date, match.digest, match.llr, match.rarity, fingerprint, match.speaker);
}

std::vector<Match> Store::matches_of(const std::string& speaker) const {
  Statement row = database_.query(
      fmt::format("SELECT date, digest, llr, rarity, fingerprint = (SELECT fingerprint FROM model) AND enrollment = {} "
                  "FROM speakers JOIN matches ON speaker = speakers.id WHERE name = ? ORDER BY date, matches.id",
                  kLatestSupervised),
      speaker);
  std::vector<Match> matches;
  while (row.next())
    matches.push_back({speaker, row.bytes(0), row.bytes(1), row.real(2), row.real(3), row.integer(4) != 0});
  return matches;
}

void Store::move_recordings(const std::string& from, const std::string& to) {
  if (from == to) return;
  const int64_t old_id = speaker_id(from);
  const int64_t new_id = speaker_id(to);
  database_.run("UPDATE samples SET speaker = ? WHERE speaker = ?", new_id, old_id);
  for (const char* table : {"matches", "log", "raises", "alerts"})
    database_.run(fmt::format("UPDATE OR IGNORE {} SET speaker = ? WHERE speaker = ?", table), new_id, old_id);
  database_.run("UPDATE speakers SET born = coalesce(born, (SELECT born FROM speakers WHERE id = ?2)) WHERE id = ?1",
                new_id, old_id);
  database_.run("DELETE FROM speakers WHERE id = ?", old_id);
}

void Store::remove(int64_t recording) {
  const int64_t speaker = database_.integer("SELECT speaker FROM samples WHERE id = ?", recording);
  database_.run("DELETE FROM samples WHERE id = ?", recording);
  database_.run(
      fmt::format(
          "DELETE FROM samples WHERE renewal AND speaker = (SELECT id FROM speakers WHERE id = ? AND {} IS NULL)",
          kLatestSupervised),
      speaker);
  database_.run("DELETE FROM speakers WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM samples WHERE speaker = ?1)",
                speaker);
}

void Store::scrub() {
  // The new file is first made whole, elsewhere.
  constexpr int64_t kMostInMemory = 64 << 20;
  const bool small = database_.integer("PRAGMA page_count") * database_.integer("PRAGMA page_size") <= kMostInMemory;
  database_.run(small ? "PRAGMA temp_store = MEMORY" : "PRAGMA temp_store = FILE");
  database_.run("VACUUM");
}

}  // namespace earmark
