#include "data/date.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <regex>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace earmark {
namespace {

// From 1, or 0 for another word.
int month_named(const std::string& word) {
  constexpr std::array<std::string_view, 12> kMonths = {"january",   "february", "march",    "april",
                                                        "may",       "june",     "july",     "august",
                                                        "september", "october",  "november", "december"};
  const auto* found = std::ranges::find_if(kMonths, [&](std::string_view month) { return month.starts_with(word); });
  return word.size() < 3 || found == kMonths.end() ? 0 : static_cast<int>(found - kMonths.begin()) + 1;
}

}  // namespace

std::string iso_date(std::string_view text) {
  constexpr size_t kLongest = 64;
  text = trimmed(text);
  if (text.empty()) return {};
  const auto not_a_date = [&] {
    return InputError("'{}' is not a date; write it as 2020, 2020-04 or 2020-04-03", text);
  };
  if (text.size() > kLongest) throw not_a_date();

  static const std::regex time_of_day(R"([t ]\d{1,2}:\d\d.*$)");
  static const std::regex run_together(R"(^(\d{4})(\d\d)(\d\d)$)");
  static const std::regex part(R"((\d{1,4})(?:st|nd|rd|th)?(?!\d)|([a-z]+)|[^-/., ])");
  const std::string date =
      std::regex_replace(std::regex_replace(ascii_lower(text), time_of_day, ""), run_together, "$1-$2-$3");
  int year = 0;
  std::vector<int> rest;  // month first, once that is settled
  bool settled = false;
  for (std::sregex_iterator match(date.begin(), date.end(), part), end; match != end; ++match) {
    if (match->length(1) == 4 && year == 0) {
      year = std::stoi(match->str(1));
      settled = settled || rest.empty();
    } else if (match->length(1) > 0) {
      rest.push_back(std::stoi(match->str(1)));
    } else {
      rest.insert(rest.begin(), month_named(match->str(2)));
      settled = true;
    }
  }
  if (year < 1850 || year > 2200 || rest.size() > 2) throw not_a_date();
  if (rest.size() == 2 && !settled && rest[0] != rest[1]) {
    if (std::ranges::max(rest) <= 12)
      throw InputError("'{}' may be day first or month first; write it as YYYY-MM-DD", text);
    std::ranges::sort(rest);
  }
  const int month = rest.empty() ? 1 : rest[0];
  const int day = rest.size() < 2 ? 1 : rest[1];
  if (month > 12 || day > 31 || !(std::chrono::year(year) / month / day).ok()) throw not_a_date();
  std::string iso = std::to_string(year);
  for (const int number : rest) iso += fmt::format("-{:02}", number);
  return iso;
}

}  // namespace earmark
