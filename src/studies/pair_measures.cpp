#include "studies/pair_measures.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/text.h"
#include "data/table.h"
#include "math/statistics.h"

namespace earmark {
namespace {

using Unit = PairMeasure::Unit;

enum class Form : uint8_t { difference, ratio, correlation };

struct NamedMeasure {
  const char* name;
  const char* description;
  Form form;
  std::vector<std::string> columns{};  // else all whose names start with its own
  double weight = 0;                   // in the combination
};

const std::vector<NamedMeasure>& measures_of_voices() {
  using enum Form;
  static const std::vector<NamedMeasure> all = {
      {"formants", "Euclidean distance of mean F1, F2 and F3, in Hz", difference, {"f1_mean", "f2_mean", "f3_mean"}, 1},
      {"f0_mean", "percent difference of mean F0", ratio, {"f0_mean"}},
      {"f0_median", "percent difference of median F0", ratio, {"f0_median"}, 2},
      {"f0_range", "difference of F0's range, in semitones", difference, {"f0_range"}},
      {"f0_slope", "percent difference of F0's slope", ratio, {"f0_slope"}},
      {"f1_median", "percent difference of median F1", ratio, {"f1_median"}},
      {"f2_median", "percent difference of median F2", ratio, {"f2_median"}},
      {"f3_median", "percent difference of median F3", ratio, {"f3_median"}},
      {"f4_median", "percent difference of median F4", ratio, {"f4_median"}, 0.5},
      {"jitter", "percent difference of jitter", ratio, {"jitter"}, 0.25},
      {"shimmer", "percent difference of shimmer", ratio, {"shimmer"}, 0.25},
      {"energy_median", "percent difference of median energy", ratio, {"energy_median"}},
      {"spectral_slope", "difference of spectral slope, in dB an octave", difference, {"spectral_slope"}},
      {"spectrum", "1 less the correlation of long-term spectra", correlation, {}, 1},
      {"roots", "1 less the correlation of the histograms of LPC roots", correlation, {}, 1}};
  return all;
}

std::vector<float> point_of(const NamedMeasure& measure, const VoiceMeasures& voice) {
  std::vector<float> point;
  for (size_t i = 0; i < voice.values.size(); ++i) {
    const std::string& column = VoiceMeasures::names()[i];
    if (measure.columns.empty() ? !column.starts_with(measure.name) : std::ranges::count(measure.columns, column) == 0)
      continue;
    const float value = voice.values[i];
    const bool in_decibels = column == "energy_median";
    point.push_back(measure.form != Form::ratio ? value : in_decibels ? value * std::log(10.0F) / 10 : std::log(value));
  }
  if (measure.form == Form::correlation && !point.empty()) {
    const auto mean = static_cast<float>(moments(point).mean);
    for (float& value : point) value -= mean;
    normalize(point);
  }
  return point;
}

bool has_point(const PairMeasure& measure, size_t speaker) { return !std::isnan(measure.points.row(speaker)[0]); }

// Points are centered, so that distances taken from dot products keep their digits.
template <typename PointOf>
bool fill_points(PairMeasure& measure, const std::vector<SpeakerSummary>& speakers, PointOf point_of_speaker) {
  std::vector<float> center;
  size_t known = 0;
  for (size_t s = 0; s < speakers.size(); ++s) {
    const std::vector<float> point = point_of_speaker(speakers[s]);
    if (point.empty() || !all_finite(point)) continue;
    if (known++ == 0) {
      measure.points = Matrix(point.size(), std::vector<float>(speakers.size() * point.size(), NAN));
      center.resize(point.size());
    }
    std::ranges::copy(point, measure.points.row(s).begin());
    add_scaled(center, point, 1);
  }
  for (size_t s = 0; known > 0 && s < speakers.size(); ++s)
    add_scaled(measure.points.row(s), center, -1.0 / static_cast<double>(known));
  return known >= 2;
}

// Among many dimensions, distances are all much the same. So it is their spread, not their size, that is made equal.
double spread_of_squares(const PairMeasure& measure) {
  constexpr size_t kPairs = 20'000;
  const size_t count = measure.points.rows();
  const size_t offsets = std::clamp<size_t>(kPairs / count, 1, count - 1);
  std::vector<float> squares;
  for (size_t n = 0; n < offsets; ++n) {
    for (size_t a = 0; a < count; ++a) {
      const float squared = measure.squared_distance(a, (a + 1 + (2 * n + 1) * (count - 1) / (2 * offsets)) % count);
      if (!std::isnan(squared)) squares.push_back(squared);
    }
  }
  return squares.empty() ? 0 : std::max(moments(squares).deviation, 0.01 * moments(squares).mean);
}

// A speaker who lacks one measure stands at its center.
PairMeasure combination(const std::vector<PairMeasure>& measures, const std::vector<double>& weights) {
  const size_t count = measures.front().points.rows();
  size_t width = 0;
  for (size_t m = 0; m < measures.size(); ++m) width += weights[m] > 0 ? measures[m].points.columns() : 0;
  PairMeasure all{"combined", "the others in a weighted sum", Unit::as_is, Matrix(count, width)};
  std::vector<bool> known(count);
  const double total = std::reduce(weights.begin(), weights.end());
  for (size_t m = 0, column = 0; m < measures.size(); ++m) {
    if (weights[m] == 0) continue;
    const double spread = spread_of_squares(measures[m]);
    const size_t own = measures[m].points.columns();
    for (size_t s = 0; s < count; ++s) {
      if (!has_point(measures[m], s)) continue;
      known[s] = true;
      if (spread > 0)
        add_scaled(all.points.row(s).subspan(column, own), measures[m].points.row(s),
                   std::sqrt(weights[m] / total / spread));
    }
    column += own;
  }
  for (size_t s = 0; s < count; ++s) {
    if (!known[s]) std::ranges::fill(all.points.row(s), NAN);
  }
  return all;
}

}  // namespace

float PairMeasure::squared_distance(size_t a, size_t b) const {
  const std::span<const float> one = points.row(a);
  const std::span<const float> other = points.row(b);
  return std::transform_reduce(one.begin(), one.end(), other.begin(), 0.0F, std::plus(),
                               [](float x, float y) { return (x - y) * (x - y); });
}

double PairMeasure::distance(float squared) const {
  const double plain = std::sqrt(std::max(0.0F, squared));
  // For logarithms d apart, |a - b| over the mean of a and b is 2 tanh(d / 2).
  return unit == Unit::percent ? 200 * std::tanh(plain / 2) : unit == Unit::half_square ? plain * plain / 2 : plain;
}

std::vector<PairMeasure> pair_measures(const std::vector<SpeakerSummary>& speakers) {
  constexpr double kEmbeddingWeight = 24;
  constexpr double kGmmWeight = 10;
  std::vector<PairMeasure> measures;
  std::vector<double> weights;
  const auto add = [&](PairMeasure measure, double weight, auto point_of_speaker) {
    if (!fill_points(measure, speakers, point_of_speaker)) return;
    measures.push_back(std::move(measure));
    weights.push_back(weight);
  };
  add({"embedding", "1 less the cosine of mean embeddings", Unit::half_square}, kEmbeddingWeight,
      [](const SpeakerSummary& speaker) {
        std::vector<float> direction = speaker.embedding;
        normalize(direction);
        return direction;
      });
  add({"kl", "approximate KL divergence of the speakers' GMMs", Unit::half_square}, kGmmWeight,
      [](const SpeakerSummary& speaker) { return speaker.supervector; });
  for (const NamedMeasure& named : measures_of_voices()) {
    const Unit unit = named.form == Form::ratio         ? Unit::percent
                      : named.form == Form::correlation ? Unit::half_square
                                                        : Unit::as_is;
    add({named.name, named.description, unit}, named.weight,
        [&](const SpeakerSummary& speaker) { return point_of(named, speaker.measures); });
  }
  if (std::ranges::count_if(weights, [](double weight) { return weight > 0; }) > 1)
    measures.insert(measures.begin(), combination(measures, weights));
  return measures;
}

std::string usual_sex(std::string_view sex) {
  const std::string folded = case_folded(trimmed(sex));
  return is_missing(folded) ? "" : folded == "male" || folded == "female" ? folded.substr(0, 1) : folded;
}

std::vector<uint32_t> sex_codes(const std::vector<SpeakerSummary>& speakers) {
  std::map<std::string, uint32_t> first_of;
  std::vector<uint32_t> codes(speakers.size());
  for (uint32_t s = 0; s < speakers.size(); ++s) {
    const std::string sex = usual_sex(speakers[s].sex);
    codes[s] = sex.empty() ? s : first_of.try_emplace(sex, s).first->second;
  }
  return first_of.empty() ? std::vector<uint32_t>() : codes;
}

}  // namespace earmark
