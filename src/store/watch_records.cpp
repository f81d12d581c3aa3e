#include "store/watch_records.h"

namespace earmark {

std::string WatchRecords::plan() const {
  Statement row = database_.query("SELECT plan FROM watch");
  return row.next() ? row.bytes(0) : "";
}

void WatchRecords::set_plan(const std::string& plan, const std::vector<Raise>& raises) {
  database_.run("REPLACE INTO watch VALUES (1, ?)", plan);
  database_.run("DELETE FROM raises");
  for (const Raise& raise : raises)
    database_.run("INSERT INTO raises SELECT id, ?, ? FROM speakers WHERE name = ?", raise.amount, raise.callers,
                  raise.speaker);
}

std::vector<Raise> WatchRecords::raises() const {
  Statement row = database_.query(
      "SELECT name, amount, callers FROM raises JOIN speakers ON speaker = speakers.id ORDER BY amount DESC, name");
  std::vector<Raise> found;
  while (row.next()) found.push_back({row.bytes(0), row.real(1), row.integer(2)});
  return found;
}

std::optional<int64_t> WatchRecords::add(const Alert& alert, const std::optional<PackedSpeech>& clip) {
  database_.run(
      "INSERT OR IGNORE INTO alerts SELECT NULL, id, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', 0 FROM speakers WHERE name = ?",
      alert.time, alert.source, alert.channel, alert.start, alert.digest, alert.llr, alert.score, alert.rarity,
      alert.threshold, alert.difficulty, alert.speaker);
  if (database_.changed_rows() == 0) return {};
  const int64_t id = database_.last_id();
  if (clip) database_.run("INSERT INTO clips VALUES (?, ?, ?)", id, clip->step, Blob{clip->samples});
  return id;
}

std::vector<Alert> WatchRecords::select(const std::string& condition) const {
  Statement row = database_.query(
      "SELECT alerts.id, name, time, source, channel, start, digest, llr, score, rarity, threshold, difficulty, "
      "verdict,"
      "  EXISTS (SELECT 1 FROM samples JOIN speech ON sample = samples.id WHERE samples.speaker = speakers.id) "
      "FROM alerts JOIN speakers ON speaker = speakers.id WHERE " +
      condition + " ORDER BY verdict <> '', judged DESC, alerts.id");
  std::vector<Alert> found;
  while (row.next()) {
    found.push_back({row.integer(0), row.bytes(1), row.integer(2), row.bytes(3), row.integer(4), row.real(5),
                     row.bytes(6), row.real(7), row.real(8), row.real(9), row.real(10), row.real(11), row.bytes(12),
                     row.integer(13) != 0});
  }
  return found;
}

std::vector<Alert> WatchRecords::alerts() const { return select("TRUE"); }

std::optional<Alert> WatchRecords::alert(int64_t id) const {
  std::vector<Alert> found = select("alerts.id = " + std::to_string(id));
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

size_t WatchRecords::waiting() const {
  return static_cast<size_t>(database_.integer("SELECT count(*) FROM alerts WHERE verdict = ''"));
}

std::optional<PackedSpeech> WatchRecords::clip_of(int64_t alert) const {
  Statement row = database_.query("SELECT step, pcm FROM clips WHERE alert = ?", alert);
  if (!row.next()) return std::nullopt;
  return PackedSpeech{row.real(0), row.bytes(1)};
}

void WatchRecords::judge(int64_t alert, const std::string& verdict) {
  database_.run(
      "UPDATE alerts SET verdict = ?1, judged = iif(?1 = '', 0, (SELECT max(judged) + 1 FROM alerts)) WHERE id = ?2",
      verdict, alert);
}

size_t WatchRecords::remove_clips(int64_t before) {
  database_.run("DELETE FROM clips WHERE alert IN (SELECT id FROM alerts WHERE verdict <> '' AND time < ?)", before);
  return database_.changed_rows();
}

}  // namespace earmark
