// A model's words, and their meeting with its voices.
#include <cmath>

#include "base/parallel.h"
#include "recognizers/model.h"

namespace earmark {

bool Model::calibrated() const { return systems.empty() ? words->calibration.has_value() : plain.has_value(); }

void Model::add_words(std::span<const Writings> people, const Preparation& how,
                      std::span<Voiceprint> voiceprints) const {
  if (!words) return;
  // Beside a voice, words count only where their calibration reaches.
  std::vector<Writings> counted(people.begin(), people.end());
  for (size_t p = 0; p < people.size(); ++p) {
    size_t length = 0;
    for (const Text* text : people[p]) length += text->length();
    if (voiceprints[p].has_voice() &&
        !(words->calibration && static_cast<float>(length) >= words->calibration->least.test))
      counted[p].clear();
  }
  std::vector<Wordprint> prints = words->enroll(counted, how);
  parallel_for(people.size(), how.threads, [&](size_t p) {
    if (voiceprints[p].has_voice() && !prints[p].prints.empty()) prints[p].phrases = phrases_of(people[p]);
    voiceprints[p].words = std::move(prints[p]);
  });
}

double Model::score(const Voiceprint& enrolled, const Voiceprint& test, std::span<const float> scores) const {
  if (share_voice(enrolled, test)) return voice_score(enrolled, test, scores.first(systems.size()));
  return words->fuse(scores.subspan(systems.size()), amounts_of(enrolled.words, test.words));
}

std::optional<Meaning> Model::words_beside_voice(const Voiceprint& enrolled, const Voiceprint& test,
                                                 std::span<const float> scores) const {
  if (!share_words(enrolled, test) || share_a_script(enrolled.words, test.words)) return {};
  Meaning meaning = words->meaning(words->fuse(scores.subspan(systems.size()), amounts_of(enrolled.words, test.words)),
                                   enrolled.words, test.words);
  meaning.llr *= 1 - WordModel::doubt(enrolled.words, test.words);
  return meaning.spread > 0 ? std::optional(meaning) : std::nullopt;
}

Comparison Model::compare(const Voiceprint& enrolled, const Voiceprint& test, std::span<const float> scores) const {
  if (!share_voice(enrolled, test)) {
    const double own = score(enrolled, test, scores);
    const Meaning meaning = words->meaning(own, enrolled.words, test.words);
    return {meaning, own, NAN, meaning.llr};
  }
  Comparison comparison = compare_voices(enrolled, test, scores.first(systems.size()));
  comparison.voice_llr = comparison.llr;
  if (const auto of_words = plain ? words_beside_voice(enrolled, test, scores) : std::nullopt) {
    static_cast<Meaning&>(comparison) = joint(comparison, *of_words);
    comparison.words_llr = joint.words_weight * of_words->llr;
  }
  return comparison;
}

}  // namespace earmark
