#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "api/speakers.h"
#include "decisions/due.h"

// People's voices over the years.
namespace earmark::api {

struct YearOfLife {
  int year = 0;
  size_t recordings = 0;  // supervised
  size_t renewals = 0;
  size_t matches = 0;
  double mean_llr = NAN;  // of those
};

struct Timeline {
  Person person;  // the recordings are in the order of time
  std::vector<YearOfLife> years{};
  std::vector<DueReason> due{};
};

Timeline show_speaker(const std::string& name, const Settings& settings);

struct DuePerson {
  std::string speaker;
  double years;  // since the latest supervised recording
  std::vector<DueReason> reasons;
};

struct DueList {
  std::string date;
  size_t enrolled = 0;
  std::vector<DuePerson> people{};  // those whose scores fall first, and then the longest overdue
};

// An empty date is today.
DueList list_due(const std::string& date, const Settings& settings);

struct EditRequest {
  std::string name;
  std::optional<std::string> born;  // a date, of which the year is kept; empty removes it
  std::optional<std::string> date;  // of the recordings; empty removes it
  std::vector<int64_t> recordings;  // else all the supervised ones that have no date
};

Change edit_speaker(const EditRequest& request, const Settings& settings);

// Removes the renewals of these people or else of everyone, that are dated `since` or later, or else all.
Change undo_renewals(const std::vector<std::string>& names, const std::string& since, const Settings& settings);

}  // namespace earmark::api
