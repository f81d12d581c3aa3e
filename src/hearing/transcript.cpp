#include "hearing/transcript.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "features/pitch.h"
#include "hearing/imported.h"
#include "hearing/voices.h"
#include "math/statistics.h"
#include "text/text_file.h"

namespace earmark {
namespace {

// A word that has no value gets that of the usual one.
void to_relative(std::span<Timing> times, float Timing::* value) {
  std::vector<float> known;
  for (const Timing& word : times) {
    if (!std::isnan(word.*value)) known.push_back(word.*value);
  }
  const float usual = known.empty() ? 0 : quantile(known, 0.5);
  for (Timing& word : times) word.*value = std::isnan(word.*value) ? 0 : word.*value - usual;
}

void add_intonation(Sample sample, int channel, std::span<Timing> times) {
  constexpr double kMostSeconds = 3600;
  constexpr size_t kHop = samples_in(0.01);
  if (channel > 0) sample.channel = channel;
  sample.any_channel_if_mono = true;
  const Sound sound = read_voice(sample, kMostSeconds);
  const std::vector<PitchFrame> pitch = track_pitch(sound, 0, kHop, sound.size() / kHop);
  const auto frame_at = [&](double time) {
    return std::min(pitch.size(), samples_in(std::max(0.0, time - sample.span.start)) / kHop);
  };
  for (Timing& word : times) {
    const size_t first = frame_at(word.start);
    const size_t count = frame_at(word.start + std::min(5.0F, word.seconds)) - first;
    std::vector<float> voiced;
    for (const PitchFrame& frame : std::span(pitch).subspan(first, count)) {
      if (frame.hz > 0) voiced.push_back(frame.hz);
    }
    if (!voiced.empty()) word.semitones = 12 * std::log2(quantile(voiced, 0.5));
    if (count > 0) word.decibels = static_cast<float>(level_db(SoundView(sound).subspan(first * kHop, count * kHop)));
  }
  to_relative(times, &Timing::semitones);
  to_relative(times, &Timing::decibels);
}

}  // namespace

void require_cues(const Text& text, Cues needed, std::string_view name) {
  if (text.cues() >= needed) return;
  throw InputError("{}: this model was trained on word times{}, so it needs a CTM or Whisper's JSON with them{}", name,
                   needed == Cues::times ? "" : " and intonation", needed == Cues::times ? "" : ", and the audio");
}

void add_words(const Sample& sample, const Listening& listening, std::vector<Voice>& voices) {
  std::vector<Wording> wordings = read_words(sample);
  if (voices.empty()) {
    voices.resize(std::max<size_t>(1, wordings.size()));
    for (size_t i = 0; i < wordings.size(); ++i) voices[i].channel = wordings[i].channel;
  }
  // What is kept may serve a later model, which hears more than this one.
  const bool intoned = (listening.words == Cues::intonation || listening.keep_seconds > 0) && !sample.is_text &&
                       !is_imported(sample) && (sample.sound || std::filesystem::is_regular_file(sample.path));
  for (auto& [channel, text] : wordings) {
    const auto voice = voices.size() == 1 && wordings.size() == 1 ? voices.begin()
                                                                  : std::ranges::find(voices, channel, &Voice::channel);
    if (voice == voices.end()) {
      throw InputError("{}: its voices and those of its transcript do not pair off; choose one with --channel",
                       sample.id);
    }
    if (intoned && text.cues() == Cues::times) add_intonation(sample, voice->channel, text.times());
    require_cues(text, listening.words.value(), sample.id);
    voice->evidence.text = std::make_shared<Text>(std::move(text));
  }
}

}  // namespace earmark
