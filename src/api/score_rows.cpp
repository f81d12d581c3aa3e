#include "api/score_rows.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <limits>
#include <utility>

#include "data/table.h"

namespace earmark::api {
namespace {

void append_number(std::string& text, double value) {
  // The shortest digits that give a float back: finer than any score is, and quicker than a fixed count.
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), static_cast<float>(value)).ptr);
  text += '\t';
}

}  // namespace

TrialSide::TrialSide(std::string_view name, std::string_view speaker, std::string_view session, Voiceprint voiceprint,
                     bool unreadable)
    : name(table_cell(name)),
      speaker(table_cell(speaker)),
      session(table_cell(session)),
      seconds(fmt::format("{:.2f}", voiceprint.conditions.seconds)),
      voiceprint(std::move(voiceprint)) {
  if (!this->voiceprint.usable()) {
    fault = unreadable ? "unreadable" : "no_speech";
  } else if (!has_enough_speech(this->voiceprint.conditions)) {
    fault = "too_little_speech";
  }
}

void ScoreRows::add(const TrialSide& enrolled, const TrialSide& test, const Verdict& verdict, Label label) {
  if (label == Label::unknown && !enrolled.speaker.empty() && !test.speaker.empty()) {
    label = enrolled.speaker == test.speaker ? Label::target : Label::nontarget;
  }
  ++trials;
  targets += label == Label::target ? 1 : 0;
  unscored += verdict.comparison ? 0 : 1;
  const auto cells = [&](const auto&... values) { ((text.append(values) += '\t'), ...); };
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  cells(enrolled.name, test.name);
  append_number(text, verdict.comparison ? verdict.comparison->score : kNone);
  append_number(text, verdict.comparison ? verdict.comparison->llr : kNone);
  cells(to_string(verdict.decision), to_string(label), enrolled.speaker, test.speaker, enrolled.session, test.session,
        enrolled.seconds, test.seconds);
  text.append(test.fault.empty() || !enrolled.voiceprint.usable() ? enrolled.fault : test.fault) += '\n';
}

}  // namespace earmark::api
