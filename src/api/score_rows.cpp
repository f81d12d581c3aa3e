#include "api/score_rows.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <limits>

#include "data/table.h"

namespace earmark::api {

static std::string_view note_of(const TrialSide& enrolled, const TrialSide& test) {
  const auto is_blank = [](const TrialSide& side) {
    return !side.voiceprint.has_voice() && !side.voiceprint.has_words();
  };
  if (is_blank(enrolled)) return enrolled.fault;
  if (!is_blank(test) && !comparable(enrolled.voiceprint, test.voiceprint)) return "voice_against_text";
  return test.fault.empty() ? enrolled.fault : test.fault;
}

TrialSide::TrialSide(std::string_view name, std::string_view speaker, std::string_view session,
                     const Voiceprint& voiceprint, bool unreadable)
    : name(table_cell(name)),
      speaker(table_cell(speaker)),
      session(table_cell(session)),
      seconds(voiceprint.has_words() && !voiceprint.has_voice() ? ""
                                                                : fmt::format("{:.2f}", voiceprint.conditions.seconds)),
      voiceprint(voiceprint) {
  if (!voiceprint.has_voice() && voiceprint.has_words()) {
    fault = voiceprint.words.length < kLeastWords ? "too_few_words" : "";
  } else if (!voiceprint.has_voice()) {
    fault = unreadable ? "unreadable" : "no_speech";
  } else if (!has_enough_speech(voiceprint.conditions)) {
    fault = "too_little_speech";
  }
}

void TrialSide::add_time(std::string_view cell) { times.push_back(table_cell(cell)); }

std::string ScoreRows::header(Form form, std::span<const TimeColumn> times) {
  if (form == Form::raw) return "enroll\ttest\tscore\n";
  std::string of_times;
  for (const TimeColumn& time : times) of_times += fmt::format("enroll_{0}\ttest_{0}\t", time.name);
  return fmt::format(
      "enroll\ttest\tscore\t{}decision\tlabel\tenroll_speaker\ttest_speaker\tenroll_session\ttest_session\tenroll_"
      "seconds\t"
      "test_seconds\t{}note\n",
      form == Form::full ? "llr\t" : "", of_times);
}

void ScoreRows::add(const TrialSide& enrolled, const TrialSide& test, const Verdict& verdict, Label label) {
  if (label == Label::unknown && !enrolled.speaker.empty() && !test.speaker.empty()) {
    label = enrolled.speaker == test.speaker ? Label::target : Label::nontarget;
  }
  ++trials;
  targets += label == Label::target ? 1 : 0;
  unscored += verdict.comparison ? 0 : 1;

  const auto cells = [&](const auto&... values) {
    const size_t start = text_.size();
    text_.resize(start + ((std::string_view(values).size() + 1) + ...));
    char* next = text_.data() + start;
    ((next = std::ranges::copy(std::string_view(values), next).out, *next++ = '\t'), ...);
  };
  // The shortest digits that give a float back: finer than any score is, and quicker than a fixed count.
  const auto number = [&](double value) {
    std::array<char, 32> digits;
    cells(std::string_view(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), static_cast<float>(value))));
  };
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  cells(enrolled.name, test.name);
  number(verdict.comparison ? verdict.comparison->score : kNone);
  if (form_ == Form::full) number(verdict.comparison ? verdict.comparison->llr : kNone);
  if (form_ != Form::raw) {
    cells(to_string(verdict.decision), to_string(label), enrolled.speaker, test.speaker, enrolled.session, test.session,
          enrolled.seconds, test.seconds);
    for (size_t i = 0; i < test.times.size(); ++i) cells(enrolled.times[i], test.times[i]);
    cells(note_of(enrolled, test));
  }
  text_[text_.size() - 1] = '\n';
}

}  // namespace earmark::api
