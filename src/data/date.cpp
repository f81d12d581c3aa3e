#include "data/date.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "data/table.h"

namespace earmark {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kLowercase = "abcdefghijklmnopqrstuvwxyz";
constexpr int kMonthsInYear = 12;
constexpr double kOldestAge = 130;

// From 1, or 0 for another word.
int month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> kMonths = {"january",   "february", "march",    "april",
                                                        "may",       "june",     "july",     "august",
                                                        "september", "october",  "november", "december"};
  const auto* found = std::ranges::find_if(kMonths, [&](std::string_view month) { return month.starts_with(word); });
  return word.size() < 3 || found == kMonths.end() ? 0 : static_cast<int>(found - kMonths.begin()) + 1;
}

std::string_view take_run(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(run.size());
  return run;
}

// In lower case, with no time of day, and with 20200403 in parts.
std::string plain_date(std::string_view text) {
  std::string date = ascii_lower(text);
  if (const size_t colon = date.find(':'); colon != std::string::npos && colon > 0) {
    const size_t before = date.find_last_not_of(kDigits, colon - 1);
    if (before != std::string::npos && (date[before] == 't' || date[before] == ' ')) date.resize(before);
  }
  // A data frame writes a column of whole numbers so once it has an empty cell.
  if (date.ends_with(".0") && date.find_first_not_of(kDigits) == date.size() - 2) date.resize(date.size() - 2);
  if (date.size() == 8 && date.find_first_not_of(kDigits) == std::string::npos) date.insert(6, "-").insert(4, "-");
  return date;
}

struct WrittenDate {
  int year = 0;
  std::vector<int> rest;  // month and day
  bool in_order = false;  // else the day may be first

  // Nothing for text that is not made of a date's parts.
  static std::optional<WrittenDate> of(std::string_view text) {
    const std::string date = plain_date(text);
    // 2020.5 is as likely the middle of the year as May.
    if (date.size() == 6 && (date[4] == '.' || date[4] == ',')) return std::nullopt;
    WrittenDate found;
    for (std::string_view left = date; take_run(left, "-/., "), !left.empty();) {
      const std::string_view digits = take_run(left, kDigits);
      if (digits.size() > 4) return std::nullopt;
      if (digits.empty()) {
        found.rest.insert(found.rest.begin(), month_named(take_run(left, kLowercase)));
        found.in_order = true;
        if (found.rest.front() == 0) return std::nullopt;
        continue;
      }
      for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) {
        if (left.starts_with(ordinal)) left.remove_prefix(ordinal.size());
      }
      const bool is_year = digits.size() == 4 && found.year == 0;
      found.in_order = found.in_order || (is_year && found.rest.empty());
      (is_year ? found.year : found.rest.emplace_back()) = std::stoi(std::string(digits));
    }
    if (found.year < 1850 || found.year > 2200 || found.rest.size() > 2) return std::nullopt;
    found.in_order = found.in_order || found.rest.size() < 2 || found.rest[0] == found.rest[1];
    return found;
  }

  bool only_day_first() const { return !in_order && rest[0] > kMonthsInYear; }
  bool only_month_first() const { return !in_order && rest[1] > kMonthsInYear; }

  // Empty if the calendar has no such day.
  std::string iso(bool day_first) const {
    std::vector<int> parts = rest;
    if (day_first && !in_order) std::swap(parts[0], parts[1]);
    const int month = parts.empty() ? 1 : parts[0];
    const int day = parts.size() < 2 ? 1 : parts[1];
    if (month > kMonthsInYear || day > 31 || !(std::chrono::year(year) / month / day).ok()) return {};
    std::string text = std::to_string(year);
    for (const int number : parts) text += fmt::format("-{:02}", number);
    return text;
  }
};

InputError not_a_date(std::string_view text) {
  // Those of 1927 to 2173. Spreadsheets do not agree on which day is the first.
  const double number = parse_number(text).value_or(0);
  const bool day_number = number >= 10'000 && number < 100'000;
  return InputError("'{}' is not a date{}; write it as 2020, 2020-04 or 2020-04-03", text,
                    day_number ? ", though it may be a spreadsheet's number for one" : "");
}

// `day_first` is for a date that can be read both ways, and `unsettled` is why there is none.
std::string read_date(std::string_view text, std::optional<bool> day_first, std::string_view unsettled) {
  const auto date = WrittenDate::of(text);
  if (!date) throw not_a_date(text);
  if (date->in_order || date->only_day_first() || date->only_month_first()) day_first = date->only_day_first();
  if (!day_first) throw InputError("'{}' may be day first or month first{}; write it as YYYY-MM-DD", text, unsettled);
  std::string iso = date->iso(*day_first);
  if (iso.empty()) throw not_a_date(text);
  return iso;
}

}  // namespace

std::string iso_date(std::string_view text) {
  text = trimmed(text);
  return text.empty() ? "" : read_date(text, std::nullopt, "");
}

void DateColumn::note(std::string_view cell) {
  const auto date = WrittenDate::of(trimmed(cell));
  if (!date || date->only_day_first() == date->only_month_first()) return;
  std::string& example = date->only_day_first() ? day_first_ : month_first_;
  if (example.empty() && !date->iso(date->only_day_first()).empty()) example = trimmed(cell);
}

std::string DateColumn::iso(std::string_view cell) const {
  cell = trimmed(cell);
  if (is_missing(cell) || cell == "NaT") return {};
  if (!day_first_.empty() && !month_first_.empty()) {
    throw InputError("the column has the day first in '{}' and the month first in '{}'; write dates as YYYY-MM-DD",
                     day_first_, month_first_);
  }
  const bool settled = day_first_.empty() != month_first_.empty();
  return read_date(cell, settled ? std::optional(month_first_.empty()) : std::nullopt,
                   ", and no other date in the column settles it");
}

double year_of(std::string_view iso) {
  if (iso.empty()) return NAN;
  const auto date = WrittenDate::of(iso);
  if (!date || !date->in_order || date->iso(false).empty()) throw not_a_date(iso);
  if (date->rest.empty()) return date->year + 0.5;
  // February's length is that of a leap year throughout.
  const auto days = static_cast<unsigned>((std::chrono::year(2000) / date->rest[0] / std::chrono::last).day());
  const double of_month = date->rest.size() < 2 ? 0.5 : (date->rest[1] - 0.5) / days;
  // A multiple of a power of two, which adding the year does not round.
  constexpr double kSteps = 1 << 20;
  return date->year + std::round(kSteps * (date->rest[0] - 1 + of_month) / kMonthsInYear) / kSteps;
}

double parse_age(std::string_view cell) {
  cell = trimmed(cell);
  if (is_missing(cell)) return NAN;
  constexpr std::array<std::string_view, 8> kUnits = {"", "y", "yo", "yr", "yrs", "year", "years", "years old"};
  std::string_view unit = cell;
  const double age = parse_number(take_run(unit, "0123456789.,eE+")).value_or(NAN);
  if (age >= 0 && age <= kOldestAge && std::ranges::count(kUnits, ascii_lower(trimmed(unit))) > 0) return age;
  throw InputError("'{}' is not an age; write it in years, such as 34 or 34.5", cell);
}

double age_at(double date, double birth) {
  // A bare year stands for its middle, so a baby's age can come out a little below zero.
  if (date - birth < -1 || date - birth > kOldestAge) {
    throw InputError("someone born in {:.0f} cannot have been recorded in {:.0f}", std::floor(birth), std::floor(date));
  }
  return date < birth ? 0 : date - birth;
}

std::string_view kind_of_time(std::string_view key) {
  const auto among = [&](std::initializer_list<std::string_view> names) { return std::ranges::count(names, key) > 0; };
  if (among({"date", "year", "recorded", "recording_date", "date_recorded", "recording_year", "session_date"}))
    return "date";
  if (among({"age", "age_years", "speaker_age", "age_at_recording"})) return "age";
  return among({"birth", "born", "birth_year", "birthyear", "year_of_birth", "yob", "birth_date", "birthdate",
                "date_of_birth", "dob"})
             ? "birth"
             : "";
}

}  // namespace earmark
