#include "decisions/sketches.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <queue>

#include "base/parallel.h"
#include "math/vector_kernels.h"

namespace earmark {
namespace {

struct RatioLine {
  float offset;
  float slope;
};

// It touches the log ratio where a long list's nearest strangers are.
RatioLine ratio_line(const Model& model, const Traits& enrolled, const Traits& test) {
  constexpr double kRarityOfNearest = 3;
  const Calibration& calibration = model.plain.value();
  const auto input = [&](double cosine) { return model.fuse(std::array{static_cast<float>(cosine)}, enrolled, test); };
  const double at_zero = calibration.rarity(input(0), enrolled, test);
  const double rise = calibration.rarity(input(1), enrolled, test) - at_zero;
  const double cosine = (kRarityOfNearest - at_zero) / rise;
  const Meaning meaning = calibration(input(cosine), enrolled, test);
  const double slope = std::max(1e-3, meaning.spread) * rise;
  return {static_cast<float>(meaning.llr - slope * cosine), static_cast<float>(slope)};
}

}  // namespace

bool Sketches::serve(const Model& model) {
  if (model.systems.size() != 1 || !model.plain || model.words) return false;
  const System& system = model.systems.front();
  return system.recipe().norm == Norm::none && system.recipe().backend.compare == Comparer::cosine &&
         system.recognizer().symmetric() && system.recognizer().embedder().pooling() == Pooling::direction;
}

Sketches::Sketches(const Model& model)
    : model_{.name = model.name,
             .systems = model.systems,
             .fusion = model.fusion,
             .child_cue = model.child_cue,
             .learner_cue = model.learner_cue,
             .plain = model.plain},
      width_((model.systems.front().recognizer().dimensions() + 15) / 16 * 16) {}

size_t Sketches::row_for(int64_t key) {
  const auto at = std::ranges::lower_bound(keys_, key) - keys_.begin();
  const auto row = static_cast<size_t>(at);
  if (row < size() && keys_[row] == key) return row;
  keys_.insert(keys_.begin() + at, key);
  codes_.insert(codes_.begin() + at * static_cast<ptrdiff_t>(width_), width_, 0);
  steps_.insert(steps_.begin() + at, 0);
  kinds_.insert(kinds_.begin() + at, 0);
  return row;
}

uint32_t Sketches::kind_of(const Traits& traits) {
  constexpr float kSteps = 3;
  auto values = std::bit_cast<std::array<float, std::tuple_size_v<RoundedTraits>>>(traits);
  RoundedTraits rounded;
  for (size_t i = 0; i < values.size(); ++i) {
    rounded[i] = static_cast<int8_t>(std::lrint(values[i] * kSteps));
    values[i] = static_cast<float>(rounded[i]) / kSteps;
  }
  const auto [kind, fresh] = known_kinds_.try_emplace(rounded, traits_of_kinds_.size());
  if (fresh) traits_of_kinds_.push_back(std::bit_cast<Traits>(values));
  return kind->second;
}

void Sketches::put(std::span<const int64_t> keys, std::span<const Recordings> people, int threads) {
  const std::vector<Voiceprint> voiceprints = model_.enroll(people, Use::as_model, threads);
  for (size_t p = 0; p < keys.size(); ++p) {
    const size_t row = row_for(keys[p]);
    const std::vector<float>& direction = voiceprints[p].prints.front().model;
    float peak = 1e-20F;
    for (const float value : direction) peak = std::max(peak, std::abs(value));
    steps_[row] = peak / 127;
    std::ranges::transform(direction, &codes_[row * width_],
                           [unit = 127 / peak](float value) { return static_cast<int8_t>(std::lrint(value * unit)); });
    kinds_[row] = kind_of(voiceprints[p].traits);
  }
}

Sketches::Shortlist Sketches::nearest(const Voiceprint& voice, size_t count) const {
  if (!voice.has_voice()) return {};
  std::vector<RatioLine> lines(traits_of_kinds_.size());
  std::ranges::transform(traits_of_kinds_, lines.begin(),
                         [&](const Traits& kind) { return ratio_line(model_, kind, voice.traits); });
  std::vector<float> direction = voice.prints.front().as_test();
  direction.resize(width_);
  std::vector<float> ratios(size());
  kernels::dot_codes(codes_, direction, ratios.data());

  using Entry = std::pair<float, size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> best;
  for (size_t row = 0; row < size(); ++row) {
    const auto [offset, slope] = lines[kinds_[row]];
    ratios[row] = offset + slope * steps_[row] * ratios[row];
    if (best.size() == count && ratios[row] <= best.top().first) continue;
    best.emplace(ratios[row], row);
    if (best.size() > count) best.pop();
  }
  kernels::exponentiate(ratios, 1);
  Shortlist shortlist{{}, {size() - best.size()}};
  for (; !best.empty(); best.pop()) {
    shortlist.keys.push_back(keys_[best.top().second]);
    ratios[best.top().second] = 0;
  }
  for (const float ratio : ratios) shortlist.remainder.ratios += ratio;
  return shortlist;
}

}  // namespace earmark
