#include "base/text.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "base/handle.h"

namespace earmark {
namespace {

bool is_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(std::to_address(text.begin()));
}

// utf8proc sorts a letter's marks in quadratic time.
void refuse_heaps_of_marks(std::string_view text) {
  constexpr size_t kMostMarks = 200;
  utf8proc_int32_t character = 0;
  for (size_t marks = 0; text.size() > kMostMarks - marks;) {
    const auto length = utf8proc_iterate(bytes_of(text), std::ssize(text), &character);
    if (length < 0) return;
    marks = utf8proc_category(character) == UTF8PROC_CATEGORY_MN ? marks + 1 : 0;
    if (marks > kMostMarks) throw InputError("a letter may have {} accents at most", kMostMarks);
    text.remove_prefix(length);
  }
}

std::optional<std::string> mapped(std::string_view text, int options) {
  refuse_heaps_of_marks(text);
  utf8proc_uint8_t* result = nullptr;
  const auto length = utf8proc_map(bytes_of(text), std::ssize(text), &result,
                                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const Handle<utf8proc_uint8_t, std::free> owner(result);
  if (length < 0) return std::nullopt;
  return std::string(result, result + length);
}

// Up to seven digits, a point and up to eight more, in eight characters or more; the decimals are read as one word.
// Both sides of the division are exact, so the result is rounded correctly.
bool parse_short_decimal(const char* begin, const char* end, double& value) {
  static constexpr std::array<uint64_t, 9> kPowers = {1,       10,        100,        1'000,      10'000,
                                                      100'000, 1'000'000, 10'000'000, 100'000'000};
  constexpr uint64_t kEachByte = 0x0101010101010101;
  if (end - begin < 8) return false;
  uint64_t whole = 0;
  const char* point = begin;
  for (; point < begin + 7 && *point >= '0' && *point <= '9'; ++point) whole = 10 * whole + (*point - '0');
  const ptrdiff_t decimals = end - point - 1;
  if (*point != '.' || decimals < 1 || decimals > 8) return false;
  uint64_t word = 0;
  std::memcpy(&word, end - 8, sizeof word);
  word = (word ^ ('0' * kEachByte)) & (~uint64_t{0} << (64 - 8 * decimals));
  if (((word | (word + 6 * kEachByte)) & (0xf0 * kEachByte)) != 0) return false;
  word = (10 * word + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (100 * word + (word >> 16)) & 0x0000ffff0000ffff;
  word = (10'000 * word + (word >> 32)) & 0xffffffff;
  value = static_cast<double>(static_cast<int64_t>(whole * kPowers[decimals] + word)) /
          static_cast<double>(static_cast<int64_t>(kPowers[decimals]));
  return true;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto plain = [](char c) { return c > ' ' && c < '\x7f'; };
  for (size_t before = 0; before != text.size() && !text.empty() && !(plain(text.front()) && plain(text.back()));) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\u00a0", "\u200b", "\u202f", "\u3000", "\ufeff"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool is_utf8(std::string_view text) {
  return is_ascii(text) || utf8proc_decompose(bytes_of(text), std::ssize(text), nullptr, 0, {}) >= 0;
}

std::string composed(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  std::string result;
  for (const char c : mapped(text, 0).value_or(std::string(text))) {
    result += c;
    for (const std::string_view space : {"\u00a0", "\u202f"}) {
      if (result.ends_with(space)) result.erase(result.size() - space.size()) += ' ';
    }
  }
  return result;
}

std::string compatible_form(std::string_view text) {
  return is_ascii(text) ? std::string(text) : mapped(text, UTF8PROC_COMPAT | UTF8PROC_IGNORE).value_or("");
}

std::string case_folded(std::string_view text) {
  return is_ascii(text) ? ascii_lower(text) : mapped(text, UTF8PROC_CASEFOLD).value_or(std::string(text));
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const auto end =
        static_cast<size_t>(std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
    lines.push_back(trimmed(text.substr(0, end)));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return lines;
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const unsigned char c : text) {
    // In UTF-8, the second set of control characters is 0xc2 followed by 0x80 to 0x9f.
    const bool second_set = c >= 0x80 && c < 0xa0 && safe.ends_with('\xc2');
    if (second_set) safe.pop_back();
    safe += c < ' ' || c == 0x7f || second_set ? fmt::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  return safe;
}

std::optional<double> parse_number(std::string_view text) {
  constexpr std::string_view kMinusSign = "\u2212";
  const bool negated = text.starts_with(kMinusSign);
  text.remove_prefix(negated ? kMinusSign.size() : text.starts_with('+') ? 1 : 0);
  const char* begin = std::to_address(text.begin());
  const char* end = begin + text.size();
  for (const char point : {'.', ','}) {
    double value = 0;
    const auto result = fast_float::from_chars_advanced(
        begin, end, value, fast_float::parse_options(fast_float::chars_format::general, point));
    if (result.ec == std::errc() && result.ptr == end) return negated ? -value : value;
  }
  return std::nullopt;
}

[[gnu::flatten]] double plain_number(std::string_view text) {
  if (text.empty()) return NAN;
  // The signs of scores are as good as random, so nothing branches on them.
  const auto negative = static_cast<uint64_t>(text[0] == '-');
  const char* end = text.data() + text.size();
  const char* digits = text.data() + negative;
  double value = 0;
  if (digits == end || *digits == '-') return NAN;
  if (!parse_short_decimal(digits, end, value)) {
    const auto result = fast_float::from_chars(digits, end, value);
    if (result.ec != std::errc() || result.ptr != end) return NAN;
  }
  return std::bit_cast<double>(std::bit_cast<uint64_t>(value) | negative << 63);
}

std::string with_commas(size_t number) {
  std::string digits = std::to_string(number);
  for (size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string count_of(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace earmark
