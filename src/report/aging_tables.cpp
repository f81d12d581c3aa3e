#include "report/aging_tables.h"

#include <algorithm>

#include "base/text.h"
#include "report/wording.h"

namespace earmark::report {

TextTable slope_table(const Aging& aging) {
  TextTable table{"Change of score for each year of gap", {"Slope", "Speakers", "Across sessions"}};
  const bool both = aging.same_session_trials > 0;
  if (both) table.header.emplace_back("With trials of one session");
  const auto add = [&](std::string name, const SpeakerRatio& across, const Measured& all) {
    if (std::isnan(across.value) && std::isnan(all.value)) return;
    table.rows.push_back({std::move(name), with_commas(across.speakers), with_range(across)});
    if (both) table.rows.back().push_back(with_range(all));
  };
  add("Common to all speakers", aging.within_speaker.slope, aging.with_same_session.slope);
  add("Mean of the speakers' own", aging.mean_slope, {});
  for (const Heading heading : kHeadings) {
    add(heading == kForward ? "Forward from the first year" : "Back from the last year",
        aging.headings[heading].mean_slope, aging.headings[heading].mean_slope_with_same_session);
  }
  return table;
}

TextTable gap_table(const Aging& aging) {
  TextTable table{"Targets by gap", {"Gap", "Trials", "Speakers", "Mean score", "Misses"}};
  for (const GapErrors& band : aging.by_gap) {
    table.rows.push_back({gap_name(band.from, band.to), with_commas(band.trials.count),
                          with_commas(band.mean_score.speakers), with_range(band.mean_score),
                          with_range(band.miss_rate, true)});
  }
  return table;
}

std::string distribution_name(const GapDistribution& distribution) {
  return distribution.one_session ? "one session" : gap_name(distribution.from, distribution.to);
}

TextTable session_table(const Aging& aging) {
  TextTable table{"Aging beside session variability",
                  {"Gap", "Trials", "Speakers", "Mean score", "Drop, in deviations between sessions"}};
  for (const GapDistribution& band : aging.sessions.distributions) {
    table.rows.push_back({distribution_name(band), with_commas(band.trials.count), with_commas(band.speakers),
                          number(band.trials.mean_y), with_range(band.drop)});
  }
  return table;
}

TextTable age_table(const Aging& aging) {
  TextTable table{"Slope by age at enrollment", {"Age", "Speakers", "Forward", "Speakers", "Reverse"}};
  std::map<int, std::array<SpeakerRatio, 2>> decades;
  for (const Heading heading : kHeadings) {
    for (const DecadeSlope& decade : aging.headings[heading].by_age) decades[decade.from_age][heading] = decade.slope;
  }
  for (const auto& [from, slopes] : decades) {
    table.rows.push_back({fmt::format("{} to {}", from, from + 9), with_commas(slopes[kForward].speakers),
                          with_range(slopes[kForward]), with_commas(slopes[kReverse].speakers),
                          with_range(slopes[kReverse])});
  }
  return table;
}

TextTable speaker_slope_table(const Aging& aging) {
  TextTable table{"Each speaker's slope, the steepest first",
                  {"Speaker", "Trials", "Longest gap", "Ages", "Slope", "Forward", "Reverse"}};
  std::vector<const SpeakerAging*> listed;
  for (const SpeakerAging& speaker : aging.speakers) {
    if (speaker.has_own_slope() || (aging.mean_slope.speakers == 0 && speaker.across.has_slope()))
      listed.push_back(&speaker);
  }
  std::ranges::stable_sort(listed, {}, [](const SpeakerAging* speaker) { return speaker->across.slope(); });
  for (const SpeakerAging* speaker : listed) {
    const auto index = static_cast<uint32_t>(speaker - aging.speakers.data());
    table.rows.push_back({shortened(speaker->name), with_commas(speaker->across.count), years(speaker->across.most_x),
                          std::isnan(speaker->oldest) ? "-"
                                                      : fmt::format("{:.0f} to {:.0f}", std::floor(speaker->youngest),
                                                                    std::floor(speaker->oldest)),
                          number(speaker->across.slope()), number(aging.headings[kForward].slope_of(index)),
                          number(aging.headings[kReverse].slope_of(index))});
  }
  return table;
}

TextTable system_table(const AgingStudy& study) {
  TextTable table{"The systems side by side",
                  {"System", "Margin lost each year", "Slope", "Misses, shortest gaps", "Longest gaps"}};
  for (size_t s = 0; s < study.systems.size() && study.comparison; ++s) {
    const Aging& aging = study.systems[s].aging;
    table.rows.push_back({shortened(study.systems[s].name), with_range(study.comparison->lost[s], true),
                          with_range(aging.within_speaker.slope), percent(aging.by_gap.front().miss_rate.value),
                          percent(aging.by_gap.back().miss_rate.value)});
  }
  return table;
}

}  // namespace earmark::report
