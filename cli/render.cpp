#include "render.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <string>

#include "base/text.h"
#include "terminal.h"

namespace earmark::cli {
namespace {

std::string name_of(const api::Heard& heard) {
  return heard.channel > 0 ? fmt::format("{}, channel {}", heard.file, heard.channel) : heard.file;
}

std::string promise_of(const api::Answer& answer) {
  return fmt::format("Model {}, set to accept 1 stranger in {}{}.", answer.model,
                     with_commas(static_cast<size_t>(std::llround(1 / answer.false_accept))),
                     answer.extrapolated ? " (extrapolated beyond the calibration's data)" : "");
}

}  // namespace

void render(const api::PairAnswer& result) {
  const api::Answer& answer = result.answer;
  say("{}", answer.reason);
  if (answer.llr && answer.score)
    say("  Log likelihood ratio {:.1f}, score {:.3f}. {}", *answer.llr, *answer.score, promise_of(answer));
  for (const api::Heard& heard : result.recordings) {
    const Conditions& speech = heard.conditions;
    if (speech.bandwidth_hz == 0) continue;
    say("  {}: {:.1f} s of speech, up to {:.1f} kHz, {:.0f} dB above the noise", name_of(heard), speech.seconds,
        speech.bandwidth_hz / 1000, speech.snr_db);
  }
}

void render(const api::Identification& result) {
  for (const api::Identity& identity : result.results) {
    if (!identity.error.empty()) continue;
    say("{}: {}", name_of(identity.recording), identity.answer.reason);
    std::vector<std::string> candidates;
    candidates.reserve(identity.candidates.size());
    for (const api::Candidate& candidate : identity.candidates)
      candidates.push_back(fmt::format("{} {:+.1f}", candidate.speaker, candidate.llr));
    if (!candidates.empty()) say("  Log likelihood ratios: {}", fmt::join(candidates, ", "));
  }
  if (result.results.size() > result.failures.size()) {
    say("Searched {}. {}", count_of(result.enrolled, "speaker"), promise_of(result.results.front().answer));
  }
}

void render(const api::Enrollments& result) {
  std::map<std::string, std::pair<size_t, double>> totals;
  for (const api::Added& added : result.added) {
    ++totals[added.speaker].first;
    totals[added.speaker].second += added.seconds;
  }
  for (const auto& [speaker, total] : totals) {
    say("Enrolled {}: {}, {:.1f} s of speech, with {}.", speaker, count_of(total.first, "recording"), total.second,
        result.model);
  }
  for (const api::Added& known : result.already_enrolled)
    say("{}: {} already has this recording, so it was not added again.", known.file, known.speaker);
}

void render(const api::Roster& result) {
  if (result.people.empty()) return say("Nobody is enrolled in {}.", result.store.string());
  say("{} in {}, with {}:", count_of(result.people.size(), "speaker"), result.store.string(), result.model);
  for (const api::Person& person : result.people) {
    say("  {:<24} {:>14} {:8.1f} s", person.name, count_of(person.recordings.size(), "recording"), person.seconds());
  }
}

void render(const api::Person& result) {
  say("{}: {}, {:.1f} s of speech.", result.name, count_of(result.recordings.size(), "recording"), result.seconds());
  say("  {:>6}  {:<10}  {:<10}  {:>8}  {:<5}  file", "number", "recorded", "added", "speech", "audio");
  for (const Recording& recording : result.recordings) {
    say("  {:>6}  {:<10}  {:<10.10}  {:6.1f} s  {:<5}  {}", recording.id, recording.date.empty() ? "-" : recording.date,
        recording.added, recording.seconds, recording.has_speech ? "kept" : "no", recording.source);
  }
}

void render(const api::Change& result) { say("{}", result.summary); }

void render(const std::vector<api::ModelInfo>& result) {
  for (const api::ModelInfo& model : result) {
    const std::string state = model.path.empty() ? "Built in"
                              : model.downloaded ? "Downloaded to " + model.path.string()
                                                 : "Not downloaded; run: earmark models get " + model.name;
    say("{}{}: {}. {}.", model.name, model.is_default ? " (default)" : "", model.summary, model.license);
    say("  {}", state);
  }
}

void render(const api::Embedded& result) {
  say("Wrote {} of {} dimensions to {}, with {}.", count_of(result.recordings - result.failures.size(), "embedding"),
      result.dimensions, result.out.string(), result.model);
}

void render(const api::Scored& result) {
  say("Wrote {} trials ({} same-speaker) to {}, with {}.", with_commas(result.trials), with_commas(result.targets),
      result.out.string(), result.model);
  if (result.unscored > 0) say("  {} could not be scored; the column `note` says why.", with_commas(result.unscored));
}

void render(const api::Calibrated& result) {
  say("Wrote {}: {} with a cohort of {} from {}{}.", result.out.string(), result.base, with_commas(result.cohort),
      count_of(result.recordings, "recording"),
      result.fitted_speakers > 0 ? ", refitted to " + count_of(result.fitted_speakers, "speaker") : "");
  if (!result.vouched)
    say("  These recordings cannot vouch for a false-accept rate, so a match has to pass the shipped threshold too.");
  say("  Use it with: --model {}", result.out.string());
}

}  // namespace earmark::cli
