#include "store/log.h"

#include <fmt/core.h>

namespace earmark {
namespace {

constexpr std::string_view kFiltered =
    "FROM log JOIN speakers ON speaker = speakers.id WHERE (?1 = '' OR name = ?1) AND time >= ?2 AND time < ?3";
constexpr std::string_view kLocalDay = "date(time, 'unixepoch', 'localtime')";

Statement page_of(const Database& database, const std::string& sql, const LogFilter& filter) {
  return database.query(sql + " LIMIT ?4 OFFSET ?5", filter.speaker, filter.from, filter.before, filter.page.limit,
                        filter.page.offset);
}

}  // namespace

void Log::add(const LogEntry& entry) {
  database_.run("INSERT INTO log SELECT NULL, id, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM speakers WHERE name = ?", entry.time,
                entry.source, entry.recorded, entry.way, entry.model, entry.false_accept, entry.threshold, entry.rarity,
                entry.llr, entry.speaker);
}

std::vector<LogEntry> Log::entries(const LogFilter& filter) const {
  Statement row = page_of(database_,
                          fmt::format("SELECT time, name, source, recorded, way, model, false_accept, threshold, "
                                      "rarity, llr {} ORDER BY time DESC, log.id DESC",
                                      kFiltered),
                          filter);
  std::vector<LogEntry> found;
  while (row.next()) {
    found.push_back({row.integer(0), row.bytes(1), row.bytes(2), row.bytes(3), row.bytes(4), row.bytes(5), row.real(6),
                     row.real(7), row.real(8), row.real(9)});
  }
  return found;
}

std::vector<Attendance> Log::days(const LogFilter& filter) const {
  Statement row =
      page_of(database_,
              fmt::format("SELECT {}, name, min(time), max(time), count(*) {} GROUP BY 1, 2 ORDER BY 1 DESC, 2",
                          kLocalDay, kFiltered),
              filter);
  std::vector<Attendance> found;
  while (row.next()) found.push_back({row.bytes(0), row.bytes(1), row.integer(2), row.integer(3), row.integer(4)});
  return found;
}

size_t Log::count(const LogFilter& filter, bool of_days) const {
  return static_cast<size_t>(database_.integer(
      fmt::format("SELECT count({}) {}", of_days ? fmt::format("DISTINCT {} || speaker", kLocalDay) : "*", kFiltered),
      filter.speaker, filter.from, filter.before));
}

size_t Log::clear(int64_t before) {
  database_.run("DELETE FROM log WHERE time < ?", before);
  return database_.changed_rows();
}

}  // namespace earmark
