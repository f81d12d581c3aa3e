#include "base/json.h"

#include "base/error.h"

namespace earmark {

// The parser's own callback could count the depth, but takes quadratic time over an array of objects.
nlohmann::json parse_json(std::string_view text) {
  constexpr ptrdiff_t kDeepest = 32;
  constexpr size_t kMostObjects = 2'000'000;
  ptrdiff_t depth = 0;
  size_t objects = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (quoted && c == '\\') ++i;
    if (quoted) continue;
    if ((c == '[' || c == '{') && ++objects > kMostObjects)
      throw InputError("its JSON has more than 2,000,000 objects and lists; split it");
    depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
    if (depth > kDeepest) throw InputError("its JSON is nested too deeply, past {} levels", kDeepest);
  }
  return nlohmann::json::parse(text);
}

}  // namespace earmark
