#include "decisions/reasons.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "decisions/over_time.h"

namespace earmark {
namespace {

// To one or two digits, and no further than a calibration can be trusted.
std::string times(double llr) {
  const double ratio = std::exp(std::abs(llr));
  if (ratio >= 950'000) return "over a million times";
  if (ratio < 1.95) return fmt::format("about {:.1f} times", ratio);
  const double unit = std::pow(10.0, std::floor(std::log10(ratio)));
  const auto rounded = std::lround(std::round(ratio / unit) * unit);
  return rounded < 1000 ? fmt::format("about {} times", rounded) : fmt::format("about {},000 times", rounded / 1000);
}

std::string weigh(double llr, std::string_view subject, std::string_view if_same, std::string_view if_different) {
  return fmt::format("{} {} likelier if {}", subject, times(llr), llr > 0 ? if_same : if_different);
}

// Why a ratio of words is no more than a leaning; empty if it is more.
std::string_view doubt_of_words(const Voiceprint& enrolled, const Voiceprint& test) {
  if (share_voice(enrolled, test)) return {};
  if (share_a_passage(enrolled.words, test.words))
    return "The texts share a passage, such as a footer or a quotation, which makes any two people seem alike; take it "
           "out.";
  if (WordModel::doubt(enrolled.words, test.words) < 0.25) return {};
  return "These texts are not of the kind that the model learned from, so it cannot say how alike strangers' would be. "
         "`earmark train` or `calibrate` on such texts, from ten people or more, mends that.";
}

// `name` is empty where nobody is enrolled.
std::string what_would_help(const Voiceprint& enrolled, const Voiceprint& test, std::string_view name) {
  if (const std::string_view doubt = doubt_of_words(enrolled, test); !doubt.empty()) return std::string(doubt);
  if (!share_voice(enrolled, test)) return "More text may settle it.";
  if (std::abs(enrolled.year - test.year) >= kYearsUnnoticed) {
    return name.empty() ? "Recordings from closer in time may settle it."
                        : fmt::format("If it is {0}, the voice may have changed: enroll {0} again.", name);
  }
  const auto any = [&](auto fault) { return fault(enrolled) || fault(test); };
  std::vector<std::string_view> wishes;
  if (any([](const Voiceprint& side) { return side.conditions.seconds < 5; })) wishes.emplace_back("longer");
  if (any([](const Voiceprint& side) { return side.traits.noisy > 0.4; })) wishes.emplace_back("less noisy");
  if (any([](const Voiceprint& side) { return side.traits.narrow > 0.8; })) wishes.emplace_back("not by telephone");
  if (wishes.empty()) return "Another recording may settle it.";
  return fmt::format("A recording that is {} may settle it.", fmt::join(wishes, " and "));
}

constexpr const char* kUncalibrated =
    "Cannot tell: this model is not calibrated. Calibrate it on recordings of ten speakers or more.";

std::string cannot_tell(double llr, const std::string& evidence, const Voiceprint& enrolled, const Voiceprint& test,
                        std::string_view name) {
  if (const std::string_view doubt = doubt_of_words(enrolled, test); !doubt.empty())
    return fmt::format("Cannot tell. {}", doubt);
  return fmt::format("Cannot tell: {}, which is too little to {}. {}", evidence,
                     llr > 0 ? "rule out a stranger" : "rule it out", what_would_help(enrolled, test, name));
}

bool is_text(const Voiceprint& side) { return side.has_words() && !side.has_voice(); }

std::string lack_in(Named side, bool of_words) {
  if (of_words) {
    const size_t words = side.voiceprint.words.length;
    if (words >= kLeastWords) return {};
    return fmt::format("Cannot tell: {} is too short to tell ({} of the {} words needed).", side.name, words,
                       kLeastWords);
  }
  if (side.voiceprint.has_voice() && has_enough_speech(side.voiceprint.conditions)) return {};
  return fmt::format("Cannot tell: {}.", lack_of_speech(side.name, side.voiceprint.conditions));
}

std::string lacking(Named a, Named b) {
  for (const auto& [text, other] : {std::pair{a, b}, {b, a}}) {
    if (is_text(text.voiceprint) && !other.voiceprint.has_words())
      return fmt::format("Cannot tell: there are only words for {}, and none or too few for {}.", text.name,
                         other.name);
  }
  const bool of_words = is_text(a.voiceprint) || is_text(b.voiceprint);
  const std::string lack = lack_in(a, of_words);
  return lack.empty() ? lack_in(b, of_words) : lack;
}

std::string about_person(const Comparison& comparison, std::string_view name) {
  if (std::isnan(comparison.voice_llr)) {
    return weigh(comparison.llr, "these words are", fmt::format("they are {}'s than if they are a stranger's", name),
                 fmt::format("they are a stranger's than if they are {}'s", name));
  }
  return weigh(comparison.llr, "this recording is", fmt::format("{} spoke it than if a stranger did", name),
               fmt::format("a stranger spoke it than if {} did", name));
}

}  // namespace

std::string lack_of_speech(std::string_view name, const Conditions& conditions) {
  // Rounded down, so that too little never reads as enough.
  const double seconds = std::floor(conditions.seconds * 10) / 10;
  const bool none = conditions.seconds == 0 || has_enough_speech(conditions);
  return fmt::format("{} speech was found in {} ({:.1f} s of the {:.1f} s needed)", none ? "no" : "too little", name,
                     none ? 0 : seconds, kLeastSeconds);
}

std::string explain_comparison(const Verdict& verdict, Named a, Named b) {
  if (std::string lack = lacking(a, b); !lack.empty()) return lack;
  const double llr = verdict.comparison.value().llr;
  if (std::isnan(llr)) return kUncalibrated;
  const bool by_voice = share_voice(a.voiceprint, b.voiceprint);
  const std::string evidence =
      by_voice ? weigh(llr, "these recordings are", "one person spoke both than if two did",
                       "two people spoke them than if one did")
               : weigh(llr, "these texts are", "they are one person's than if they are two people's",
                       "they are two people's than if they are one's");
  if (verdict.decision == Decision::cannot_tell) return cannot_tell(llr, evidence, a.voiceprint, b.voiceprint, "");
  if (verdict.decision == Decision::match)
    return fmt::format("Same {}: {}.", by_voice ? "speaker" : "person", evidence);
  return fmt::format("Different {}: {}.", by_voice ? "speakers" : "people", evidence);
}

std::string explain_verification(const Verdict& verdict, Named person, Named recording) {
  if (std::string lack = lacking(recording, person); !lack.empty()) return lack;
  const double llr = verdict.comparison.value().llr;
  if (std::isnan(llr)) return kUncalibrated;
  const std::string evidence = about_person(*verdict.comparison, person.name);
  if (verdict.decision == Decision::cannot_tell)
    return cannot_tell(llr, evidence, person.voiceprint, recording.voiceprint, person.name);
  return fmt::format("{} {}: {}.", verdict.decision == Decision::match ? "This is" : "This is not", person.name,
                     evidence);
}

std::string explain_search(const Search& search, std::span<const std::string> names, std::span<const Voiceprint> list,
                           Named recording) {
  if (search.best.empty()) {
    if (is_text(recording.voiceprint)) return "Cannot tell: nobody is enrolled with enough words to compare.";
    const std::string lack = lack_in(recording, false);
    return lack.empty() ? "Cannot tell: nobody is enrolled with a voice to compare." : lack;
  }
  const std::string& nearest = names[search.best.front().index];
  const Voiceprint& enrolled = list[search.best.front().index];
  if (std::string lack = lacking(recording, {nearest + "'s enrollment", enrolled}); !lack.empty()) return lack;
  const double llr = search.best.front().comparison.llr;
  if (std::isnan(llr)) return fmt::format("{} The nearest is {}.", kUncalibrated, nearest);
  if (search.decision == Decision::match)
    return fmt::format("This is {}: {}.", nearest, about_person(search.best.front().comparison, nearest));
  if (search.decision == Decision::no_match) return "Unknown: this is none of the enrolled people.";
  if (search.tied) {
    return fmt::format("Cannot tell: {} and {} both match, and neither leads. If they are one person, merge them.",
                       nearest, search.best.size() > 1 ? names[search.best[1].index] : "another");
  }
  const bool by_voice = share_voice(enrolled, recording.voiceprint);
  const bool aged = search.best.front().comparison.gap_years >= kYearsUnnoticed;
  return fmt::format(
      "Unknown, and cannot tell: the nearest is {}, but not near enough to rule out a stranger. {}", nearest,
      what_would_help(by_voice && !aged ? recording.voiceprint : enrolled, recording.voiceprint, nearest));
}

std::string explain_lamb(const Comparison& comparison, std::string_view name) {
  return fmt::format(
      "Cannot tell: {}. But other people come nearer to {}'s voice than to most, so it takes more to match. "
      "A longer recording may settle it.",
      about_person(comparison, name), name);
}

std::vector<std::string> warnings_of(const Outlook& outlook, const HeardSpeaker& person,
                                     std::span<const HeardSpeaker> people) {
  std::vector<std::string> warnings;
  std::vector<std::string_view> confused;
  for (const Neighbor& neighbor : outlook.neighbors) {
    if (neighbor.confused) confused.emplace_back(people[neighbor.speaker].name);
  }
  if (!confused.empty()) {
    warnings.push_back(fmt::format("{} is easily confused with {}; if they are one person, merge them.", person.name,
                                   fmt::join(confused, " and ")));
  }
  if (outlook.likely_rejected) {
    const bool by_voice = person.utterances.front().evidence.usable();
    warnings.push_back(fmt::format("{} is likely to be rejected: add {}.", person.name,
                                   by_voice ? "a recording from another day" : "more text"));
  }
  return warnings;
}

std::string explain_gap(const Model& model, double years) {
  if (!(years >= 2)) return {};
  const std::string allowed = fmt::format(" The ratio allows for the {:.0f} years between the recordings", years);
  if (!gap_is_extrapolated(model, years)) return allowed + '.';
  return fmt::format(
      "{}, by a typical rate of aging: that gap is beyond the calibration's data, which {}.", allowed,
      model.gaps.learned() ? fmt::format("reach {:.0f} years", model.gaps.longest_years) : "have no dates");
}

}  // namespace earmark
