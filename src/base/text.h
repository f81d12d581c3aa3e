#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace earmark {

// Without spaces at either end, no-break and zero-width ones included.
std::string_view trimmed(std::string_view text);

std::string ascii_lower(std::string_view text);

bool is_utf8(std::string_view text);

// Unicode's composed form, with plain spaces for no-break ones, so that a name is the same however it was typed. Other
// bytes pass unchanged.
std::string composed(std::string_view text);

// Unicode's compatibility form, without what is not shown, such as a byte-order mark. `text` is UTF-8.
std::string compatible_form(std::string_view text);

// The same for texts that differ only in letter case.
std::string case_folded(std::string_view text);

// Trimmed, whatever ends them.
std::vector<std::string_view> lines_of(std::string_view text);

// With control characters as escapes, so that a name cannot steer a terminal.
std::string printable(std::string_view text);

// All of `text` as a number; a decimal comma serves as a point.
std::optional<double> parse_number(std::string_view text);

// The same for a number with no plus sign or comma, and NaN for anything else. For when there are millions.
double plain_number(std::string_view text);

// "12,345".
std::string with_commas(size_t number);

// "1 file", "2 files".
std::string count_of(size_t count, std::string_view noun);

}  // namespace earmark
