#include "words/familiarity.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/parallel.h"
#include "base/random.h"
#include "math/regression.h"

#include "words/grams.h"

namespace earmark {
namespace {

constexpr size_t kMostWords = 4000;

// From all over the texts, since one passage may be odd.
std::vector<uint64_t> sample_of(const Writings& texts, Tokens tokens) {
  constexpr size_t kPassages = 8;
  const size_t count = std::min(kPassages, texts.size());
  std::vector<uint64_t> ids;
  for (size_t n = 0; n < count; ++n) {
    const Text& text = *texts[n * texts.size() / count];
    const size_t passages = text.length() > kMostWords / count ? kPassages / count : 1;
    for (size_t p = 0; p < passages; ++p) {
      const Stream stream = tokenize(text.part(kMostWords / count / passages, (0.5 + p) / passages), tokens);
      ids.insert(ids.end(), stream.ids().begin(), stream.ids().end());
    }
  }
  return ids;
}

// Hellinger's.
float log_distance(std::span<const uint64_t> ids, const Vocabulary& common, std::span<const float> shares) {
  std::vector<float> counts(shares.size());
  for (const uint64_t id : ids) ++counts[std::min<size_t>(common.find(id), counts.size() - 1)];
  double overlap = 0;
  for (size_t i = 0; i < counts.size(); ++i)
    overlap += std::sqrt(counts[i] * shares[i] / static_cast<float>(std::max<size_t>(1, ids.size())));
  return static_cast<float>(std::log(std::max(1e-6, 1 - overlap)));
}

std::array<float, 3> powers_of(float length) {
  const float x = std::log(std::max(1.0F, length) / 500);
  return {1, x, x * x};
}

}  // namespace

Familiarity Familiarity::fit(std::span<const LabeledText> texts, Tokens tokens, int threads) {
  constexpr size_t kCommonTokens = 150;
  constexpr size_t kSamples = 600;
  constexpr double kShortestCut = 40;
  std::vector<std::vector<uint64_t>> samples(kSamples);
  GramCounts counted(kSamples, threads, [&](size_t i) {
    Random random(i);
    const Text& text = *texts[i * texts.size() / kSamples].text;
    const auto words = static_cast<size_t>(kShortestCut * std::pow(10 * kMostWords / kShortestCut, random.uniform()));
    const Text cut = text.part(words, random.uniform());
    return samples[i] = sample_of({&cut}, tokens);
  });
  counted.keep(counted.spread(), 1, kCommonTokens);
  Familiarity fitted{tokens, counted.vocabulary.keys(), std::vector<float>(counted.vocabulary.size() + 1), {}, 1e9F};
  double total = 0;
  for (const std::vector<uint64_t>& ids : samples) {
    for (const uint64_t id : ids) ++fitted.shares[std::min<size_t>(counted.vocabulary.find(id), fitted.common.size())];
    total += static_cast<double>(ids.size());
  }
  scale(fitted.shares, 1 / std::max(1.0, total));

  Matrix powers;
  std::vector<float> distances;
  for (const std::vector<uint64_t>& ids : samples) {
    const auto length = static_cast<float>(ids.size());
    fitted.shortest = std::min(fitted.shortest, length);
    fitted.longest = std::max(fitted.longest, length);
    powers.append(powers_of(length));
    distances.push_back(log_distance(ids, counted.vocabulary, fitted.shares));
  }
  const auto regress = [&] {
    return fit_linear(
        powers, [&](size_t i, double at) { return square_loss(at, distances[i], 1); }, std::vector<float>(3), 1e-3);
  };
  fitted.distance = regress();
  // A normal value's mean size is 0.8 of its deviation.
  for (size_t i = 0; i < kSamples; ++i)
    distances[i] = static_cast<float>(std::abs(distances[i] - dot(powers.row(i), fitted.distance)) / 0.8);
  fitted.deviation = regress();
  return fitted;
}

float Familiarity::strangeness(const Writings& texts) const {
  if (shares.empty()) return 0;
  const std::vector<uint64_t> ids = sample_of(texts, tokens);
  const float length = std::clamp(static_cast<float>(ids.size()), shortest, longest);
  constexpr double kLeastDeviation = 0.05;
  return static_cast<float>((log_distance(ids, Vocabulary(common), shares) - dot(powers_of(length), distance)) /
                            std::max(kLeastDeviation, dot(powers_of(length), deviation)));
}

}  // namespace earmark
