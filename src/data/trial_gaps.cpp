#include "data/trial_gaps.h"

#include <algorithm>

namespace earmark {

std::vector<uint32_t> number_speakers(const std::vector<Mention>& mentions) {
  Names names;
  std::vector<uint32_t> numbers;
  numbers.reserve(mentions.size());
  for (const Mention& mention : mentions)
    numbers.push_back(mention.speaker.empty() ? kNoIndex : names.add(mention.speaker));
  return numbers;
}

TrialGaps::TrialGaps(const TrialRows& rows)
    : rows_(rows), speakers_(number_speakers(rows.mentions)), dating_(date_recordings(rows.attributes, speakers_)) {}

bool TrialGaps::has_dates() const {
  return std::ranges::any_of(dating_.dates, [](double date) { return !std::isnan(date); });
}

double TrialGaps::between_dates(size_t trial) const {
  return std::abs(dating_.dates[rows_.enrolled[trial]] - dating_.dates[rows_.tests[trial]]);
}

double TrialGaps::within_speaker(size_t trial) const {
  const uint32_t speaker = enrolled_speaker(trial);
  const bool one = speaker != kNoIndex && speaker == speakers_[rows_.tests[trial]];
  return one ? dating_.gap(rows_.enrolled[trial], rows_.tests[trial]) : NAN;
}

double TrialGaps::across_sessions(size_t trial) const {
  const double gap = within_speaker(trial);
  return maybe_one_session(rows_.mentions[rows_.enrolled[trial]].session, rows_.mentions[rows_.tests[trial]].session,
                           gap)
             ? NAN
             : gap;
}

}  // namespace earmark
