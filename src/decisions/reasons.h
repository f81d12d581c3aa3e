#pragma once

#include <string>
#include <string_view>

#include "decisions/decide.h"
#include "studies/outlook.h"

// Each answer as a sentence for people.
namespace earmark {

// "no speech was found in a.wav (0.0 s of the 1.0 s needed)"
std::string lack_of_speech(std::string_view name, const Conditions& conditions);

struct Named {
  std::string_view name;
  const Voiceprint& voiceprint;
};

std::string explain_comparison(const Verdict& verdict, Named a, Named b);
std::string explain_verification(const Verdict& verdict, Named person, Named recording);
std::string explain_search(const Search& search, std::span<const std::string> names, std::span<const Voiceprint> list,
                           Named recording);

// A sentence to follow those, with the space before it; none for a gap that is short or unknown.
std::string explain_gap(const Model& model, double years);

// Of what would have matched, but for the person's own threshold.
std::string explain_lamb(const Comparison& comparison, std::string_view name);

// `people` are those that the outlook's neighbors are among.
std::vector<std::string> warnings_of(const Outlook& outlook, const HeardSpeaker& person,
                                     std::span<const HeardSpeaker> people);

}  // namespace earmark
