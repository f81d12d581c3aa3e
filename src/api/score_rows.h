#pragma once

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "data/trials.h"
#include "decisions/decide.h"

namespace earmark::api {

// These are written where the manifest has them.
struct TimeColumn {
  std::string_view name;
  std::string Sample::* cell;
};

constexpr std::array<TimeColumn, 2> kTimeColumns = {{{"date", &Sample::date}, {"age", &Sample::age}}};

// One side of a trial, with its cells ready to write.
struct TrialSide {
  TrialSide(std::string_view name, std::string_view speaker, std::string_view session, const Voiceprint& voiceprint,
            bool unreadable);

  void add_time(std::string_view cell);

  std::string name;
  std::string speaker;
  std::string session;
  std::string seconds;
  std::vector<std::string> times;
  const Voiceprint& voiceprint;
  std::string_view fault;  // why its trials are "cannot tell" whatever the other side
};

// Part of a score file.
class ScoreRows {
 public:
  enum class Form : uint8_t { full, uncalibrated, raw };

  static std::string header(Form form, std::span<const TimeColumn> times);

  explicit ScoreRows(Form form) : form_(form) {}

  // The speakers settle a label that is unknown.
  void add(const TrialSide& enrolled, const TrialSide& test, const Verdict& verdict, Label label);

  // Makes room for so many rows like those so far.
  void expect(size_t rows) { text_.reserve(rows * (text_.size() / trials + 16)); }

  std::string_view text() const { return {text_.data(), text_.size()}; }

  size_t trials = 0;
  size_t targets = 0;
  size_t unscored = 0;

 private:
  Form form_;
  fmt::memory_buffer text_;
};

}  // namespace earmark::api
