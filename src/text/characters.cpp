#include "text/characters.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

namespace earmark {
namespace {

// Thai and Lao, Burmese, Khmer, kana, and three blocks of Chinese characters.
constexpr auto kUnspacedScripts = std::to_array<std::pair<int32_t, int32_t>>({{0xe00, 0xeff},
                                                                              {0x1000, 0x109f},
                                                                              {0x1780, 0x17ff},
                                                                              {0x3040, 0x30ff},
                                                                              {0x3400, 0x9fff},
                                                                              {0xf900, 0xfaff},
                                                                              {0x20000, 0x3ffff}});

Character::Kind kind_of(int32_t code) {
  using enum Character::Kind;
  const utf8proc_category_t category = utf8proc_category(code);
  if (category == UTF8PROC_CATEGORY_CN || category > UTF8PROC_CATEGORY_NO) return symbol;
  if (category >= UTF8PROC_CATEGORY_ND) return digit;
  const auto holds = [&](const auto& range) { return code >= range.first && code <= range.second; };
  if (std::ranges::any_of(kUnspacedScripts, holds)) return ideograph;
  return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT ? upper : lower;
}

}  // namespace

Character decode_character(std::string_view text, size_t at) {
  int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text[at]),
                                      static_cast<utf8proc_ssize_t>(text.size() - at), &code);
  if (bytes < 1) return {0xfffd, 1, Character::Kind::symbol};
  return {static_cast<char32_t>(code), static_cast<uint8_t>(bytes), kind_of(code)};
}

}  // namespace earmark
