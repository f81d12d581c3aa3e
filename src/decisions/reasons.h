#pragma once

#include <string>
#include <string_view>

#include "decisions/decide.h"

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

}  // namespace earmark
