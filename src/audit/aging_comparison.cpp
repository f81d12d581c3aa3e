#include "audit/aging_comparison.h"

#include <algorithm>
#include <map>

namespace earmark {
namespace {

enum MarginSum : uint8_t { kMarginTrials, kMarginGaps, kMarginScores, kMarginXy, kMarginXx, kMarginSums };

SpeakerSums margin_sums(std::span<const Aging* const> systems) {
  std::map<std::string_view, std::vector<LineSums>> speakers;
  for (size_t s = 0; s < systems.size(); ++s) {
    for (const SpeakerAging& speaker : systems[s]->speakers) {
      if (speaker.across.count > 0)
        speakers.try_emplace(speaker.name, systems.size()).first->second[s] = speaker.across;
    }
  }
  SpeakerSums sums(systems.size() * kMarginSums);
  for (const auto& [name, lines] : speakers) {
    const std::span<double> own = sums.next_speaker();
    for (size_t s = 0; s < systems.size(); ++s) {
      const auto count = static_cast<double>(lines[s].count);
      const RatioPart slope = RatioPart::of_slope(lines[s]);
      const std::array added{count, count * lines[s].mean_x, count * (lines[s].mean_y - systems[s]->mean_nontarget),
                             slope.above, slope.below};
      for (size_t i = 0; i < added.size(); ++i) own[s * kMarginSums + i] += added[i];
    }
  }
  return sums;
}

std::vector<double> shares_lost(std::span<const double> total) {
  std::vector<double> shares;
  for (; !total.empty(); total = total.subspan(kMarginSums)) {
    const double slope = total[kMarginXy] / total[kMarginXx];
    const double margin = (total[kMarginScores] - slope * total[kMarginGaps]) / total[kMarginTrials];
    shares.push_back(margin > 0 ? -slope / margin : NAN);
  }
  return shares;
}

}  // namespace

std::vector<Measured> measure_margins_lost(std::span<const Aging* const> systems,
                                           const SpeakerSums::Statistics& statistics, const Resampling& resampling) {
  return margin_sums(systems).measure([&](const std::vector<double>& total) { return statistics(shares_lost(total)); },
                                      resampling);
}

std::optional<AgingComparison> compare_aging(std::span<const Aging* const> systems, const Resampling& resampling) {
  const std::vector<double> shares = shares_lost(margin_sums(systems).total());
  if (std::ranges::any_of(shares, [](double share) { return std::isnan(share); })) return std::nullopt;
  const auto least = static_cast<size_t>(std::ranges::min_element(shares) - shares.begin());
  const std::vector<Measured> measured = measure_margins_lost(
      systems,
      [&](std::vector<double> found) {
        for (size_t s = 0; s < systems.size(); ++s) found.push_back(found[s] - found[least]);
        return found;
      },
      resampling);
  const auto middle = measured.begin() + std::ssize(systems);
  return AgingComparison{{measured.begin(), middle}, least, {middle, measured.end()}};
}

}  // namespace earmark
