#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "audit/audit.h"

// Numbers and names as the terminal, the page and the figures all write them.
namespace earmark::report {

// Three significant digits, or "-" for NaN.
std::string number(double value);
std::string percent(double rate);
std::string p_value(double p);

// As many digits as tell one score from its neighbors, in the file's own direction.
std::string threshold(const Audit& audit, double score);

// "4.1% to 6.3%"; empty without an interval.
std::string range(const std::optional<Interval>& interval, bool is_rate);

// "5.2% (4.1% to 6.3%)".
std::string with_range(double value, const std::optional<Interval>& interval, bool is_rate);
std::string with_range(const Measured& measured, bool is_rate = false);

// "0.5 years", "12 years".
std::string years(double count);

// "under 2 years", "2 to 5 years", "20 years or more".
std::string gap_name(double from, double to);

// "1 trial", "2,000 trials".
std::string many(size_t count, std::string_view noun);

// At most `letters` of them, with an ellipsis in the middle.
std::string shortened(std::string_view text, size_t letters = 48);

// Safe as text or as an attribute, in HTML and XML.
std::string escaped(std::string_view text);

// "goat", "too few trials to say" and so on; empty for an ordinary or absent speaker.
std::string verdict_in_words(Role role, Standing standing);

// "goat, lamb"; "too few trials to say" if that holds for every role.
std::string verdicts_in_words(const Verdicts& verdicts, size_t speaker);

// Which recording or session it is, and what is wrong with it.
std::string suspect_name(const Audit& audit, const SuspectRecording& suspect);
std::string suspect_fault(const Audit& audit, const SuspectRecording& suspect);

}  // namespace earmark::report
