#pragma once

#include <string>
#include <string_view>

namespace earmark {

// A year, a month or a day, in ISO 8601's spelling: "1987", "1987-04" or "1987-04-23". Empty stays empty.
// Throws InputError for what is no date, and for 03/04/2020, which is two.
std::string iso_date(std::string_view text);

}  // namespace earmark
