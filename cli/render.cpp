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
  if (!answer.llr && answer.score) say("  Score {:.3f}, with {}.", *answer.score, answer.model);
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
    const bool calibrated = identity.answer.llr.has_value();
    for (const api::Candidate& candidate : identity.candidates) {
      candidates.push_back(fmt::format("{} {:+.{}f}", candidate.speaker, calibrated ? candidate.llr : candidate.score,
                                       calibrated ? 1 : 3));
    }
    if (!candidates.empty())
      say("  {}: {}", calibrated ? "Log likelihood ratios" : "Scores", fmt::join(candidates, ", "));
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
  say("Wrote {}: {}{} from {}{}.", result.out.string(), result.base,
      result.cohort > 0 ? " with a cohort of " + with_commas(result.cohort) : ",",
      count_of(result.recordings, "recording"),
      result.fitted_speakers > 0 ? ", refitted to " + count_of(result.fitted_speakers, "speaker") : "");
  if (!result.calibrated)
    say("  It scores and ranks, but gives no ratio and no decision until it is calibrated on labeled speakers.");
  if (result.calibrated && !result.vouched) {
    say("  These recordings cannot vouch for a false-accept rate{}.",
        result.centered ? ", so a match has to pass the shipped threshold too" : "");
  }
  say("  Use it with: --model {}", result.out.string());
}

void render(const api::CalibratedScores& result) {
  if (result.wrote_ratios)
    say("Wrote the log likelihood ratios of {} to {}.", count_of(result.trials, "trial"), result.out.string());
  if (!result.wrote_ratios)
    say("Wrote {0}, from {1}. Use it with: --apply {0}", result.out.string(), count_of(result.trials, "trial"));
  for (size_t s = 0; s < result.systems.size(); ++s) say("  {:+.4g} x {}", result.weights[s], result.systems[s]);
  say("  {:+.4g}", result.weights.back());
  if (result.cllr)
    say("On trials held out of the fit: EER {:.2f}%, Cllr {:.3f} (at best {:.3f}).", 100 * *result.eer, *result.cllr,
        *result.min_cllr);
  if (result.unscored > 0) say("  No system scored {} of the trials.", with_commas(result.unscored));
}

void render(const api::Trained& result) {
  say("Wrote {}: {}, from {} of {}{}.", result.out.string(), result.method, count_of(result.recordings, "recording"),
      count_of(result.speakers, "speaker"),
      result.seconds > 0 ? fmt::format(" ({:.1f} min of speech)", result.seconds / 60) : "");
  if (result.held_out_speakers > 0) {
    say("  Calibrated on {} that were held out.{}", count_of(result.held_out_speakers, "speaker"),
        result.vouched ? "" : " That is too few to vouch for a false-accept rate.");
  }
  if (!result.calibrated) say("  It is not calibrated: it scores and ranks, but gives no ratio and no decision.");
  say("  Use it with: --model {}", result.out.string());
}

void render(const api::Featured& result) {
  if (!result.drawn.empty()) return say("Drew the {} in {}.", result.drawn, result.out.string());
  say("Wrote {} of {} values, from {}, to {}.", count_of(result.frames, "frame"), result.dimensions,
      count_of(result.recordings - result.failures.size(), "recording"), result.out.string());
}

}  // namespace earmark::cli
