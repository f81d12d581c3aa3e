#include "text/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "text/characters.h"

namespace earmark {
namespace {

constexpr std::string_view kSeparators = " \n";

// Empty for a character that stays as it is.
std::string_view plain_form(char32_t code) {
  const auto among = [code](std::u32string_view codes) { return codes.find(code) != std::u32string_view::npos; };
  if (among(U"\u2018\u2019\u201a\u201b\u2032\u02bc\u2039\u203a`")) return "'";
  if (among(U"\u201c\u201d\u201e\u201f\u00ab\u00bb\u300c\u300d\u300e\u300f")) return "\"";
  if (among(U"\u2012\u2013\u2014\u2015")) return "--";
  if (among(U"\u2010\u2011\u2212")) return "-";
  return among(U"\u0085\u2028\u2029") ? "\n" : "";
}

std::string in_plain_forms(std::string_view raw) {
  const std::string text = compatible_form(raw);
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const auto odd = std::find_if(text.begin() + static_cast<ptrdiff_t>(at), text.end(),
                                  [](char c) { return c == '`' || (c & 0x80) != 0; });
    const auto end = static_cast<size_t>(odd - text.begin());
    plain.append(text, at, end - at);
    if (end == text.size()) break;
    const Character character = character_at(text, end);
    const std::string_view form = plain_form(character.code);
    plain += form.empty() ? std::string_view(text).substr(end, character.bytes) : form;
    at = end + character.bytes;
  }
  return plain;
}

size_t count_words(std::string_view text) {
  size_t count = 0;
  bool in_word = false;
  for (size_t at = 0; at < text.size();) {
    const Character character = character_at(text, at);
    count += character.is_wordlike() && !(in_word && character.joins_a_word()) ? 1 : 0;
    in_word = character.joins_a_word() || (in_word && character.code == '\'');
    at += character.bytes;
  }
  return count;
}

size_t count_separators(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, [](char c) { return c == ' ' || c == '\n'; }));
}

}  // namespace

// Returns how many runs it added.
size_t Text::append(std::string_view raw, char separator, bool keep_lines) {
  const std::string plain = in_plain_forms(raw);
  const size_t before = spelling_.size();
  size_t runs = 0;
  spelling_.resize(before + plain.size() * 3 / 2 + 2);
  char* next = spelling_.data() + before;
  for (size_t at = 0; at < plain.size(); ++at) {
    const char c = plain[at];
    if (static_cast<unsigned char>(c) <= ' ') {
      separator = separator == '\n' || (keep_lines && (c == '\n' || c == '\r')) ? '\n' : ' ';
      continue;
    }
    const bool dash = c == '-' && plain[at + 1] == '-';
    if (dash && separator == 0) separator = ' ';
    if (separator != 0 && next != spelling_.data()) *next++ = separator;
    runs += separator != 0 ? 1 : 0;
    *next++ = c;
    separator = dash ? ' ' : 0;
    while (dash && plain[at + 1] == '-') ++at;
  }
  spelling_.resize(static_cast<size_t>(next - spelling_.data()));
  length_ += count_words(std::string_view(spelling_).substr(before));
  return runs;
}

void Text::add_lines(std::string_view raw) { append(raw, '\n', true); }

void Text::add_timed(std::string_view raw, Timing timing, bool starts_line) {
  const size_t runs = append(raw, starts_line ? '\n' : ' ', false);
  const float each = timing.seconds / static_cast<float>(std::max<size_t>(1, runs));
  for (size_t i = 0; i < runs; ++i) times_.push_back({timing.start + static_cast<float>(i) * each, each});
}

Cues Text::cues() const {
  return times_.empty() ? Cues::words : std::isnan(times_.front().decibels) ? Cues::times : Cues::intonation;
}

std::string Text::unwrapped() const {
  std::string line;
  line.reserve(spelling_.size());
  const auto is_unspaced = [&](size_t at) {
    const Character character = character_at(spelling_, start_of_character(spelling_, at));
    return character.kind == Character::Kind::ideograph || (character.code >= 0x3000 && character.code < 0x3040);
  };
  for (size_t at = 0; at < spelling_.size(); ++at) {
    if (spelling_[at] != ' ' && spelling_[at] != '\n') {
      line += spelling_[at];
      continue;
    }
    // A line may break after a hyphen, and anywhere in a script without spaces.
    const bool after_hyphen = at >= 2 && spelling_[at - 1] == '-' && static_cast<uint8_t>(spelling_[at - 2]) > ' ' &&
                              character_at(spelling_, at + 1).joins_a_word();
    if (!after_hyphen && !is_unspaced(at - 1) && !is_unspaced(at + 1)) line += ' ';
  }
  return line;
}

Text Text::part(size_t words, double place) const {
  if (words >= length_) return *this;
  const std::string_view all = spelling_;
  const auto boundary = [&](size_t at) {
    constexpr size_t kLongestWord = 40;
    const size_t found = all.find_first_of(kSeparators, at);
    if (!times_.empty() || found < at + kLongestWord) return std::min(found, all.size());
    return start_of_character(all, std::min(at, all.size()));
  };
  const size_t size = all.size() * words / length_;
  const auto start = static_cast<size_t>(place * static_cast<double>(all.size() - size));
  const size_t first = std::min(all.size(), all.find_first_not_of(kSeparators, start == 0 ? 0 : boundary(start)));
  Text cut;
  cut.spelling_ = all.substr(first, std::max(first, boundary(first + size)) - first);
  cut.length_ = count_words(cut.spelling_);
  if (!times_.empty() && !cut.spelling_.empty()) {
    const auto own = std::span(times_).subspan(count_separators(all.substr(0, first)));
    cut.times_.assign(own.begin(), own.begin() + static_cast<ptrdiff_t>(count_separators(cut.spelling_) + 1));
  }
  return cut;
}

std::string Text::to_bytes() const { return (spelling_ + '\0').append(bytes_of(times_)); }

Text Text::from_bytes(std::string_view bytes) {
  const size_t end = std::min(bytes.find('\0'), bytes.size());
  Text text;
  text.spelling_ = bytes.substr(0, end);
  text.times_ = values_of<Timing>(bytes.substr(std::min(end + 1, bytes.size())));
  text.length_ = count_words(text.spelling_);
  if (text.length_ == 0 || (!text.times_.empty() && text.times_.size() != count_separators(text.spelling_) + 1)) {
    throw StoreError("an enrolled text is damaged; forget it, and enroll it again");
  }
  return text;
}

}  // namespace earmark
