#include "text/key_list.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <unordered_map>

#include "base/embed.h"
#include "base/error.h"
#include "base/text.h"
#include "text/characters.h"

EARMARK_EMBED(paper_keys, EARMARK_KEY_LISTS "/paper.keys")
EARMARK_EMBED(punctuation_keys, EARMARK_KEY_LISTS "/punctuation.keys")
EARMARK_EMBED(speech_keys, EARMARK_KEY_LISTS "/speech.keys")

namespace earmark {
namespace {

std::shared_ptr<const RE2> compiled(std::string_view pattern) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_case_sensitive(false);
  options.set_never_capture(true);
  options.set_max_mem(int64_t{64} << 20);
  return std::make_shared<RE2>(pattern, options);
}

// The marks of speech, in their angle brackets, are not words.
void add_gap(std::string_view gap, Stream& stream) {
  size_t words = 0;
  bool within = false;
  for (size_t at = 0; at < gap.size();) {
    const Character character = character_at(gap, at);
    words += character.kind == Character::Kind::ideograph || (!within && character.is_wordlike()) ? 1 : 0;
    within = character.kind != Character::Kind::space && (within || character.is_wordlike() || character.code == '<');
    at += character.bytes;
  }
  if (words > 0) stream.add(words <= 2 ? "<short>" : words <= 5 ? "<med>" : "<long>");
}

}  // namespace

KeyList::KeyList(std::string_view definition) {
  constexpr size_t kMostKeys = 500;
  std::string any;
  size_t number = 0;
  for (const std::string_view line : lines_of(definition)) {
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    const std::string_view name = line.substr(0, line.find_first_of(" \t"));
    const std::string pattern = composed(trimmed(line.substr(name.size())));
    if (pattern.empty()) throw InputError("line {}: a key is a name, a space, and a regular expression", number);
    const Key& key = keys_.emplace_back(Key{fmt::format("<{}>", name), compiled(pattern)});
    if (!key.expression->ok()) throw InputError("line {}: {}", number, key.expression->error());
    if (RE2::FullMatch("", *key.expression)) throw InputError("line {}: '{}' matches the empty text", number, pattern);
    if (keys_.size() > kMostKeys) throw InputError("a key-list may have {} keys at most", kMostKeys);
    any += fmt::format("{}(?:{})", any.empty() ? "" : "|", pattern);
  }
  if (keys_.empty()) throw InputError("there are no keys in it");
  any_ = compiled(any);
  if (!any_->ok()) throw InputError("its expressions do not go together: {}", any_->error());
}

Stream KeyList::symbols(std::string_view text) const {
  // Which key it was depends only on the match and the byte to each side, and most matches come again and again.
  std::unordered_map<std::string_view, const Key*> known;
  const auto key_at = [&](size_t start, size_t end) {
    const auto fits = [&](const Key& key) {
      return key.expression->Match(text, start, end, RE2::ANCHOR_BOTH, nullptr, 0);
    };
    const bool inner = start > 0 && end < text.size();
    const Key*& key = known[inner ? text.substr(start - 1, end - start + 2) : ""];
    if (key == nullptr || !inner) key = &*std::find_if(keys_.begin(), keys_.end() - 1, fits);
    return key;
  };
  Stream stream;
  size_t done = 0;
  re2::StringPiece match;
  for (size_t from = 0; from < text.size() && any_->Match(text, from, text.size(), RE2::UNANCHORED, &match, 1);) {
    const auto start = static_cast<size_t>(match.data() - text.data());
    from = start + (match.empty() ? character_at(text, start).bytes : match.size());
    if (match.empty()) continue;
    add_gap(text.substr(done, start - done), stream);
    stream.add(key_at(start, from)->symbol);
    done = from;
  }
  add_gap(text.substr(done), stream);
  return stream;
}

std::string_view built_in_key_list(std::string_view name) {
  return name == "paper"         ? paper_keys()
         : name == "punctuation" ? punctuation_keys()
         : name == "speech"      ? speech_keys()
                                 : "";
}

}  // namespace earmark
