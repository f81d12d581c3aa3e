#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/speakers.h"
#include "store/log.h"

namespace earmark::api {

// Dates are a year, a month or a day, in the local time zone. Empty ones set no bound.
struct LogRequest {
  std::string name;
  std::string from;
  std::string to;       // the last that is included
  bool by_day = false;  // first and last seen, in place of each entry
  Page page;
};

struct Logbook {
  bool by_day = false;
  size_t total = 0;  // of rows, on every page
  std::vector<LogEntry> entries{};
  std::vector<Attendance> days{};
};

Logbook read_log(const LogRequest& request, const Settings& settings);

// A spreadsheet shows its names as text.
std::string to_csv(const Logbook& log);
Change export_log(const LogRequest& request, const Path& out, const Settings& settings);

// Of the entries before that date, or else all, nothing stays in the file.
Change clear_log(const std::optional<std::string>& before, const Settings& settings);

// ISO 8601, with the local offset.
std::string local_time(int64_t seconds);

// The local midnight with which a date begins; without one, the end of time. An empty date is an error.
int64_t start_of_date(const std::optional<std::string>& date);

}  // namespace earmark::api
