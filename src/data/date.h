#pragma once

#include <string>
#include <string_view>

namespace earmark {

// A year, a month or a day, in ISO 8601's spelling: "1987", "1987-04" or "1987-04-23". Empty stays empty.
// Throws InputError for what is no date, and for 03/04/2020, which is two.
std::string iso_date(std::string_view text);

// The cells of one column, where 23/04/2020 says how to read 03/04/2020.
class DateColumn {
 public:
  // Every cell is noted before any is read.
  void note(std::string_view cell);

  // As `iso_date`; NA and the like are empty. It is an error if the column has both orders.
  std::string iso(std::string_view cell) const;

 private:
  std::string day_first_;  // a cell that can be read only so
  std::string month_first_;
};

// The middle of the year, month or day that `iso_date` named, as a decimal year; NaN for an empty one. Every month is a
// twelfth, so that anniversaries are whole years apart.
double year_of(std::string_view iso);

// In years, from "34", "34.5" or "34 years"; NaN for an empty cell, NA and the like. Throws InputError for the rest.
double parse_age(std::string_view cell);

// At `date`, of someone born at `birth`; both are decimal years. Throws InputError if nobody could be that old.
double age_at(double date, double birth);

// "date", "age" or "birth" for the names that such columns go by, and else empty. `key` is from `column_key`.
std::string_view kind_of_time(std::string_view key);

}  // namespace earmark
