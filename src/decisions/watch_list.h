#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

// Setting a watch-list's threshold by the alerts that one listener can hear, from a sample of ordinary calls.
namespace earmark {

// An entry of the list that is near a voice.
struct Hit {
  std::string speaker;
  double rarity;
};

struct SampleVoice {
  std::vector<Hit> hits;  // never empty
  size_t caller = 0;      // the same for voices that are one person's, which alert together and count as one witness
};

struct Raised {
  double amount = 0;   // in `rarity`
  size_t callers = 0;  // who came near
};

using Raises = std::map<std::string, Raised>;

// The index of the hit that lies furthest above its own threshold, and its rarity less its raise.
std::pair<size_t, double> strongest(std::span<const Hit> hits, const Raises& raises);

// The high end of strangers' strongest hits, as the highest of a list's worth of normal values. Fitting a line through
// many of them is steadier than counting the few above a threshold, and carries over to a list that has grown.
struct AlertTail {
  double center = 0;
  double spread = 1;

  double threshold(double share, size_t entries) const;
  double share_above(double threshold, size_t entries) const;
};

struct WatchFit {
  AlertTail tail;
  Raises raises;
  double doubt = 1;  // nine days in ten, the alerts are within this factor of the budget
  bool extrapolated = false;
};

// Of a sample's voices, how many of the highest have a say in the fit, for this share that may alert.
size_t voices_in_tail(size_t voices, double share);

// `share` of the voices may alert, which makes `budget` alerts a day.
WatchFit fit_watch(std::span<const SampleVoice> voices, size_t entries, double share, double budget);

}  // namespace earmark
