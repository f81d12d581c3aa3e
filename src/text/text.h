#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace earmark {

// What is known of a text. Each has all that the one before has.
enum class Cues : uint8_t { words, times, intonation };

struct Timing {
  float start;
  float seconds;
  // Against the median of the recording's words; NaN without the audio.
  float semitones = std::numeric_limits<float>::quiet_NaN();
  float decibels = std::numeric_limits<float>::quiet_NaN();
};

// Prose or a transcript, in one typography: straight quotes, spaced hyphens for dashes, and one space or one line end
// between words.
class Text {
 public:
  // `raw` is UTF-8. Each adds a line, or more if `raw` has them.
  void add_lines(std::string_view raw);

  // A text has times for all its words or for none. `raw` may be several words, which then share the time.
  void add_timed(std::string_view raw, Timing timing, bool starts_line);

  const std::string& spelling() const { return spelling_; }
  const std::vector<Timing>& times() const { return times_; }
  std::vector<Timing>& times() { return times_; }
  Cues cues() const;

  // How many words, where a Chinese character counts as one and punctuation as none.
  size_t length() const { return length_; }

  // On one line, and the same wherever it was wrapped.
  std::string unwrapped() const;

  // About `words` of it. `place` is from 0, the start, to 1, the end.
  Text part(size_t words, double place) const;

  std::string to_bytes() const;
  static Text from_bytes(std::string_view bytes);

 private:
  size_t append(std::string_view raw, char separator, bool keep_lines);

  std::string spelling_;
  std::vector<Timing> times_;  // for each run of `spelling_` between separators
  size_t length_ = 0;
};

// One person's texts; never empty.
using Writings = std::vector<const Text*>;

}  // namespace earmark
