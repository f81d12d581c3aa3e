#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "store/store.h"

namespace earmark {

// Times are seconds since 1970.
struct LogEntry {
  int64_t time = 0;
  std::string speaker;
  std::string source;
  std::string recorded;  // the recording's own date, or empty
  std::string way;       // the operation that recognized them
  std::string model;
  double false_accept = 0;
  double threshold = 0;  // that `rarity` had to reach
  double rarity = 0;
  double llr = 0;
};

// In the local time zone.
struct Attendance {
  std::string date;
  std::string speaker;
  int64_t first = 0;
  int64_t last = 0;
  int64_t times = 0;
};

struct LogFilter {
  std::string speaker{};  // else everyone
  int64_t from = 0;
  int64_t before = std::numeric_limits<int64_t>::max();
  Page page{};
};

// Who was recognized and when. Rows come latest first, and go when their person is forgotten.
class Log {
 public:
  explicit Log(const Store& store) : database_(store.database()) {}

  // It does nothing for someone who is not enrolled.
  void add(const LogEntry& entry);

  std::vector<LogEntry> entries(const LogFilter& filter) const;
  std::vector<Attendance> days(const LogFilter& filter) const;

  // Of either kind of row, on every page.
  size_t count(const LogFilter& filter, bool of_days) const;

  // How many it removed.
  size_t clear(int64_t before);

 private:
  const Database& database_;
};

}  // namespace earmark
