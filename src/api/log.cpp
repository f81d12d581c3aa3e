#include "api/log.h"

#include <fmt/chrono.h>

#include <cctype>
#include <ctime>

#include "api/outputs.h"
#include "api/people.h"
#include "base/text.h"
#include "data/date.h"
#include "data/table.h"

namespace earmark::api {
namespace {

// With `later`, of the next year, month or day.
int64_t local_midnight(const std::string& date, int later) {
  const std::string iso = is_today(date) ? local_time(std::time(nullptr)).substr(0, 10) : iso_date(date);
  const auto part = [&](size_t at, size_t size) {
    return at < iso.size() ? std::stoi(iso.substr(at, size)) + (at + size == iso.size() ? later : 0) : 1;
  };
  std::tm time{.tm_mday = part(8, 2), .tm_mon = part(5, 2) - 1, .tm_year = part(0, 4) - 1900, .tm_isdst = -1};
  return std::mktime(&time);
}

// A spreadsheet would also turn the name 007 into 7.
std::string name_cell(const std::string& name) {
  const std::optional<double> number = parse_number(name);
  const bool altered =
      number && std::isdigit(static_cast<unsigned char>(name.front())) != 0 && fmt::format("{:.11g}", *number) != name;
  return table_cell(altered ? '\'' + name : name, ',');
}

}  // namespace

std::string local_time(int64_t seconds) {
  std::string text = fmt::format("{:%FT%T%z}", fmt::localtime(seconds));
  return text.insert(text.size() - 2, 1, ':');
}

int64_t start_of_date(const std::optional<std::string>& date) {
  if (date && trimmed(*date).empty()) throw InputError("the date is empty; to remove everything, leave the option out");
  return date ? local_midnight(*date, 0) : LogFilter().before;
}

Logbook read_log(const LogRequest& request, const Settings& settings) {
  LogFilter filter{.page = request.page};
  if (!trimmed(request.from).empty()) filter.from = local_midnight(request.from, 0);
  if (!trimmed(request.to).empty()) filter.before = local_midnight(request.to, 1);
  if (filter.from >= filter.before)
    throw InputError("the log is asked for from {} to {}, which is earlier", request.from, request.to);
  Logbook book{request.by_day};
  const std::optional<Store> store = Store::open(settings.store_path());
  if (!store) return book;
  const Transaction reading = store->transaction(Transaction::Kind::read);
  if (!request.name.empty()) filter.speaker = require_person(*store, request.name).front().speaker;
  const Log log(*store);
  book.total = log.count(filter, request.by_day);
  if (request.by_day) {
    book.days = log.days(filter);
  } else {
    book.entries = log.entries(filter);
  }
  return book;
}

std::string to_csv(const Logbook& log) {
  // Without the mark, Excel misreads every name that is not ASCII.
  std::string text = "\xef\xbb\xbf";
  text += log.by_day ? "date,speaker,first,last,times\n"
                     : "time,speaker,file,recorded,way,model,false_accept,threshold,rarity,llr\n";
  for (const Attendance& day : log.days) {
    text += fmt::format("{},{},{},{},{}\n", day.date, name_cell(day.speaker), local_time(day.first),
                        local_time(day.last), day.times);
  }
  for (const LogEntry& entry : log.entries) {
    text += fmt::format("{},{},{},{},{},{},{:g},{:.3f},{:.3f},{:.3f}\n", local_time(entry.time),
                        name_cell(entry.speaker), table_cell(entry.source, ','), entry.recorded, entry.way,
                        table_cell(entry.model, ','), entry.false_accept, entry.threshold, entry.rarity, entry.llr);
  }
  return text;
}

Change export_log(const LogRequest& request, const Path& out, const Settings& settings) {
  const Logbook log = read_log(request, settings);
  write_private_file(out, to_csv(log), settings);
  return {fmt::format("Wrote {} to {}.", count_of(log.entries.size() + log.days.size(), "row"), out.string())};
}

Change clear_log(const std::optional<std::string>& before, const Settings& settings) {
  const int64_t end = start_of_date(before);
  OpenStore store = open_store(settings);
  const size_t removed = Log(store).clear(end);
  if (removed > 0) scrub(store, settings);
  return {fmt::format("Removed {} from the log.", count_of(removed, "row"))};
}

}  // namespace earmark::api
