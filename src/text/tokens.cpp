#include "text/tokens.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

#include "base/text.h"
#include "text/characters.h"

namespace earmark {
namespace {

struct SpokenWord {
  std::string_view spelling;
  const Timing* timing;  // null without times
};

using Line = std::span<const SpokenWord>;

// A recognizer's punctuation goes; the marks of a broken-off word and of an event, as in "th-" and "[noise]", stay.
std::string_view without_punctuation(std::string_view word) {
  const auto is_punctuation = [&](size_t at) {
    return !character_at(word, at).is_wordlike() && !std::string_view("-[]<>{}'").contains(word[at]);
  };
  while (!word.empty() && is_punctuation(0)) word.remove_prefix(character_at(word, 0).bytes);
  while (!word.empty() && is_punctuation(start_of_character(word, word.size() - 1)))
    word = word.substr(0, start_of_character(word, word.size() - 1));
  return word == "-" ? "" : word;
}

void add_spoken(std::string_view word, const Timing* timing, std::vector<SpokenWord>& line) {
  if (!word.empty() && std::ranges::all_of(word, [](char c) { return c >= 'a' && c <= 'z'; }))
    return line.push_back({word, timing});
  size_t start = 0;
  const auto add = [&](size_t end) {
    const std::string_view bare = without_punctuation(word.substr(start, end - start));
    if (!bare.empty()) line.push_back({bare, timing});
    start = end;
  };
  for (size_t at = 0; at < word.size();) {
    const Character character = character_at(word, at);
    if (character.kind == Character::Kind::ideograph) add(at);
    at += character.bytes;
    if (character.kind == Character::Kind::ideograph) add(at);
  }
  add(word.size());
}

// Each line's words, in lower case.
template <typename Visit>
void for_each_line(const Text& text, Visit visit) {
  const std::string lower = case_folded(text.spelling()) + '\n';
  std::vector<SpokenWord> line;
  for (size_t start = 0, at = 0, run = 0; at < lower.size(); ++at) {
    if (lower[at] != ' ' && lower[at] != '\n') continue;
    add_spoken(std::string_view(lower).substr(start, at - start),
               run < text.times().size() ? &text.times()[run] : nullptr, line);
    ++run;
    start = at + 1;
    if (lower[at] == ' ' || line.empty()) continue;
    visit(Line(line));
    line.clear();
  }
}

std::string_view pause_after(Line line, size_t index) {
  if (index + 1 == line.size()) return "";
  const Timing& own = *line[index].timing;
  const float gap = line[index + 1].timing->start - own.start - own.seconds;
  return gap >= 0.595F ? "<long-pause>" : gap >= 0.245F ? "<pause>" : gap >= 0.045F ? "<short-pause>" : "";
}

Stream spoken_words(const Text& text, bool with_pauses) {
  Stream stream;
  for_each_line(text, [&](Line line) {
    stream.add("<s>");
    for (size_t i = 0; i < line.size(); ++i) {
      stream.add(line[i].spelling);
      if (const std::string_view pause = with_pauses ? pause_after(line, i) : ""; !pause.empty()) stream.add(pause);
    }
    stream.add("</s>");
    stream.add(Stream::kBreak);
  });
  return stream;
}

Stream spoken_characters(const Text& text) {
  Stream stream(false);
  stream.reserve(text.spelling().size() + 2);
  stream.add(" ");
  for_each_line(text, [&](Line line) {
    for (const SpokenWord& word : line) {
      for (size_t at = 0, bytes = 0; at < word.spelling.size(); at += bytes) {
        bytes = character_at(word.spelling, at).bytes;
        stream.add(word.spelling.substr(at, bytes));
      }
      stream.add(" ");
    }
  });
  return stream;
}

// In half octaves.
double rounded_down(double value) { return std::exp2(std::floor(2 * std::log2(value)) / 2); }

// How long turns are, how they open, close and follow each other, and how the speaker stumbles.
Stream line_habits(const Text& text) {
  constexpr auto kRepeats = std::to_array<std::string_view>(
      {"<repeats a word>", "<repeats two words back>", "<repeats three words back>", "<repeats four words back>"});
  Stream stream;
  std::string last;
  for_each_line(text, [&](Line line) {
    const std::string length = fmt::format(FMT_COMPILE("<line of {}+>"),
                                           static_cast<int>(std::ceil(rounded_down(static_cast<double>(line.size())))));
    stream.add(length);
    stream.add(fmt::format(FMT_COMPILE("{} opens a {}"), line.front().spelling, length));
    stream.add(fmt::format(FMT_COMPILE("{} ends a {}"), line.back().spelling, length));
    stream.add(fmt::format(FMT_COMPILE("{} </s> <s> {}"), last, line.front().spelling));
    last = line.back().spelling;
    for (size_t i = 0; i < line.size(); ++i) {
      const std::string_view word = line[i].spelling;
      for (size_t back = 1; back <= std::min(i, kRepeats.size()); ++back) {
        if (line[i - back].spelling == word) stream.add(kRepeats[back - 1]);
      }
      if (!word.ends_with('-')) continue;
      stream.add("<breaks off>");
      if (i + 1 < line.size())
        stream.add(line[i + 1].spelling.starts_with(word.substr(0, word.size() - 1)) ? "<restarts>" : "<changes word>");
    }
  });
  return stream;
}

Stream word_durations(const Text& text) {
  Stream stream;
  for_each_line(text, [&](Line line) {
    for (const SpokenWord& word : line) {
      const double milliseconds = rounded_down(std::clamp(1000.0 * word.timing->seconds, 20.0, 4000.0));
      stream.add(fmt::format(FMT_COMPILE("{} in {}+ ms"), word.spelling, static_cast<int>(milliseconds)));
    }
  });
  return stream;
}

// Of English, the 26 letters and a space for all that lies between them.
Stream letters(const Text& text) {
  const std::string lower = case_folded(text.spelling());
  Stream stream(false);
  bool after_letter = false;
  for (size_t at = 0; at < lower.size();) {
    const Character character = character_at(lower, at);
    const bool letter = character.is_wordlike() && character.kind != Character::Kind::digit;
    if (letter) stream.add(std::string_view(lower).substr(at, character.bytes));
    if (!letter && after_letter) stream.add(" ");
    after_letter = letter && character.kind != Character::Kind::ideograph;
    at += character.bytes;
  }
  return stream;
}

// Editions differ in their quotation marks and in how they mark emphasis, and authors do not.
Stream words_and_punctuation(const Text& text) {
  const std::string_view all = text.spelling();
  Stream stream;
  stream.reserve(text.length() * 3 / 2);
  for (size_t at = 0; at < all.size();) {
    const Character first = character_at(all, at);
    const size_t start = std::exchange(at, at + first.bytes);
    if (first.kind == Character::Kind::space || first.code == '_' || first.code == '*') continue;
    while (first.joins_a_word()) {
      const Character next = character_at(all, at);
      if (!next.joins_a_word() && !(next.code == '\'' && character_at(all, at + 1).joins_a_word())) break;
      at += next.bytes;
    }
    const bool dash = first.code == '-' && (start == 0 || static_cast<unsigned char>(all[start - 1]) <= ' ');
    stream.add(dash ? "--" : first.code == '\'' ? "\"" : all.substr(start, at - start));
  }
  return stream;
}

}  // namespace

Cues cues_needed(Tokens tokens) {
  return tokens == Tokens::pauses || tokens == Tokens::durations ? Cues::times : Cues::words;
}

std::string with_marks(const Text& text, Cues cues) {
  std::string marked;
  const auto mark = [&](float value, float low, float high, std::string_view if_low, std::string_view if_high) {
    if (value <= low || value >= high) marked.append(value <= low ? if_low : if_high) += ' ';
  };
  for_each_line(text, [&](Line line) {
    for (size_t i = 0; i < line.size(); ++i) {
      const Timing& timing = *line[i].timing;
      marked.append(line[i].spelling) += ' ';
      mark(timing.seconds / static_cast<float>(line[i].spelling.size() + 2), 0.025F, 0.075F, "<fast>", "<slow>");
      if (cues == Cues::intonation) {
        mark(timing.semitones, -2, 2, "<low>", "<high>");
        mark(timing.decibels, -5, 5, "<soft>", "<loud>");
      }
      if (const std::string_view pause = pause_after(line, i); !pause.empty()) marked.append(pause) += ' ';
    }
    marked += "</s> ";
  });
  return marked;
}

Stream tokenize(const Text& text, Tokens tokens, const KeyList* keys, Cues cues) {
  switch (tokens) {
    case Tokens::words:
    case Tokens::pauses:
      return spoken_words(text, tokens == Tokens::pauses);
    case Tokens::characters:
      return spoken_characters(text);
    case Tokens::letters:
      return letters(text);
    case Tokens::prose:
      return words_and_punctuation(text);
    case Tokens::lines:
      return line_habits(text);
    case Tokens::durations:
      return word_durations(text);
    default:
      return keys->symbols(cues == Cues::words ? text.unwrapped() : with_marks(text, cues));
  }
}

}  // namespace earmark
