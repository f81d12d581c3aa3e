#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace earmark {

struct Character {
  // An ideograph is of a script that leaves no spaces between words, and counts as a word by itself.
  enum class Kind : uint8_t { space, symbol, ideograph, lower, upper, digit };

  char32_t code;
  uint8_t bytes;
  Kind kind;

  bool joins_a_word() const { return kind >= Kind::lower; }
  bool is_wordlike() const { return kind >= Kind::ideograph; }
};

Character decode_character(std::string_view text, size_t at);

// `text` is UTF-8. Past its end is a space.
inline Character character_at(std::string_view text, size_t at) {
  using enum Character::Kind;
  const auto c = static_cast<unsigned char>(at < text.size() ? text[at] : ' ');
  if (c >= 'a' && c <= 'z') return {c, 1, lower};
  if (c <= ' ') return {c, 1, space};
  if (c >= 0x80) return decode_character(text, at);
  return {c, 1, c >= 'A' && c <= 'Z' ? upper : c >= '0' && c <= '9' ? digit : symbol};
}

// Where the character that holds this byte starts.
inline size_t start_of_character(std::string_view text, size_t at) {
  while (at > 0 && at < text.size() && (text[at] & 0xc0) == 0x80) --at;
  return at;
}

}  // namespace earmark
