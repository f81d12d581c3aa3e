#pragma once

#include <cstddef>
#include <cstdint>

namespace earmark {

enum class FeatureKind : uint8_t { mfcc, plp, lfcc, lpcc, fbank };
enum class Window : uint8_t { povey, hamming };

// What stands before the first cepstrum.
enum class Zeroth : uint8_t { energy, cepstrum, none };

enum class Normalization : uint8_t { none, mean, variance };

// The defaults are Kaldi's, without its dither.
struct FrontEndPlan {
  FeatureKind kind = FeatureKind::mfcc;
  int rate = 16000;
  double frame_ms = 25;
  double hop_ms = 10;
  Window window = Window::povey;
  double preemphasis = 0.97;
  size_t bands = 23;
  double low_hz = 20;
  double high_hz = 0;     // 0 for half the rate
  double warp_hz = 700;   // bands are evenly spaced in log(1 + f / warp_hz); 700 is the mel scale
  double log_offset = 0;  // added to each band's energy, of samples from -1 to 1
  size_t cepstra = 12;    // beside the zeroth; also the order of linear prediction
  Zeroth zeroth = Zeroth::energy;
  bool lifter = true;
  bool rasta = false;
  size_t deltas = 0;
  bool pitch = false;  // two last columns, log F0 and voicing, which are never normalized
  bool energy_vad = false;
  Normalization normalize = Normalization::none;
  double sliding_seconds = 0;  // 0 for the whole clip
  double mean_share = 1;       // how much of the mean is taken out; the rest tells of both the voice and the microphone

  size_t statics() const { return kind == FeatureKind::fbank ? bands : cepstra + (zeroth == Zeroth::none ? 0 : 1); }
  size_t dimensions() const { return statics() * (deltas + 1) + (pitch ? 2 : 0); }
  size_t frame_samples() const { return static_cast<size_t>(rate * frame_ms / 1000 + 1e-6); }
  size_t hop_samples() const { return static_cast<size_t>(rate * hop_ms / 1000 + 1e-6); }
  double top_hz() const { return high_hz > 0 ? high_hz : rate / 2.0; }

  // Throws InputError for settings that are out of range or do not go together.
  void check() const;
};

}  // namespace earmark
