#include "render.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <string>

#include "base/text.h"
#include "render_aging.h"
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

// "12.5 s of speech", "300 words", or both.
std::string amount_of(double seconds, int64_t words) {
  std::string text = with_commas(static_cast<size_t>(words)) + (words == 1 ? " word" : " words");
  if (seconds == 0 && words > 0) return text;
  return fmt::format("{:.1f} s of speech{}", seconds, words > 0 ? " and " + text : "");
}

std::string samples_of(size_t count, double seconds) { return count_of(count, seconds > 0 ? "recording" : "text"); }

std::string joined(const std::vector<DueReason>& reasons) {
  std::string text;
  for (const DueReason& reason : reasons) text.append(text.empty() ? "" : "; ").append(reason.text);
  return text;
}

void render_evidence(const api::Answer& answer, const api::Heard& test) {
  if (answer.renewed) say("  The voiceprint was renewed with this recording.");
  if (answer.voice_llr && !answer.words_llr && test.words > 0)
    say("  The words had no say: they are missing on one side, too few, of another kind than the model knows, or much "
        "the same.");
  if (answer.voice_llr && answer.words_llr)
    say("  The voice gives {:+.1f} of that ratio, and the words {:+.1f}.", *answer.voice_llr, *answer.words_llr);
  if (!answer.explanation) return;
  if (answer.explanation->empty()) return say("  No words were weighed, so there are none to list.");
  for (const bool in_favor : {true, false}) {
    say("  {}:", in_favor ? "For" : "Against");
    for (const Habit& habit : *answer.explanation) {
      if ((habit.weight > 0) == in_favor) say("    {:+.2f}  {}  ({}x)", habit.weight, habit.spelling, habit.count);
    }
  }
}

}  // namespace

void render(const api::PairAnswer& result) {
  const api::Answer& answer = result.answer;
  say("{}", answer.reason);
  if (answer.llr && answer.score)
    say("  Log likelihood ratio {:.1f}, score {:.3f}. {}", *answer.llr, *answer.score, promise_of(answer));
  if (!answer.llr && answer.score) say("  Score {:.3f}, with {}.", *answer.score, answer.model);
  render_evidence(answer, result.recordings.back());
  for (const api::Heard& heard : result.recordings) {
    const Conditions& speech = heard.conditions;
    if (speech.seconds == 0 && heard.words > 0)
      say("  {}: {}", name_of(heard), amount_of(0, static_cast<int64_t>(heard.words)));
    if (speech.bandwidth_hz == 0) continue;
    say("  {}: {:.1f} s of speech, up to {:.1f} kHz, {:.0f} dB above the noise", name_of(heard), speech.seconds,
        speech.bandwidth_hz / 1000, speech.snr_db);
  }
}

void render(const api::Identification& result) {
  for (const auto& [span, who] : result.turns()) {
    say("{}  {:7.1f} to {:7.1f} s  {}", name_of(who->recording), span.start, span.end,
        who->speaker.value_or(fmt::format("voice {} (unknown)", who->voice)));
  }
  for (const api::Identity& identity : result.results) {
    if (!identity.error.empty()) continue;
    say("{}{}: {}", name_of(identity.recording), result.timeline ? fmt::format(", voice {}", identity.voice) : "",
        identity.answer.reason);
    std::vector<std::string> candidates;
    candidates.reserve(identity.candidates.size());
    const bool calibrated = identity.answer.llr.has_value();
    for (const api::Candidate& candidate : identity.candidates) {
      candidates.push_back(fmt::format("{} {:+.{}f}", candidate.speaker, calibrated ? candidate.llr : candidate.score,
                                       calibrated ? 1 : 3));
    }
    if (!candidates.empty())
      say("  {}: {}", calibrated ? "Log likelihood ratios" : "Scores", fmt::join(candidates, ", "));
    render_evidence(identity.answer, identity.recording);
  }
  if (result.results.size() > result.failures.size()) {
    say("Searched {}. {}", count_of(result.enrolled, "speaker"), promise_of(result.results.front().answer));
  }
}

void render(const api::Enrollments& result) {
  std::map<std::string, api::Person> people;
  for (const api::Added& added : result.added)
    people[added.speaker].recordings.push_back({.seconds = added.seconds, .words = added.words});
  for (const auto& [speaker, person] : people) {
    say("Enrolled {}: {}, {}, with {}.", speaker, samples_of(person.recordings.size(), person.seconds()),
        amount_of(person.seconds(), person.words()), result.model);
  }
  for (const api::Added& known : result.already_enrolled)
    say("{}: {} already has this {}, so it was not added again.", known.file, known.speaker,
        known.seconds > 0 ? "recording" : "text");
  for (const api::Warning& warning : result.warnings) say("{}", warning.text);
}

void render(const api::Roster& result) {
  if (result.people.empty()) return say("Nobody is enrolled in {}.", result.store.string());
  const bool two_models = !result.model.empty() && !result.word_model.empty() && result.model != result.word_model;
  say("{} in {}, with {}{}:", count_of(result.people.size(), "speaker"), result.store.string(),
      result.model.empty() ? result.word_model : result.model, two_models ? " and " + result.word_model : "");
  for (const api::Person& person : result.people) {
    say("  {:<24} {:>14}  {}", person.name, samples_of(person.recordings.size(), person.seconds()),
        amount_of(person.seconds(), person.words()));
  }
}

void render(const api::Timeline& result) {
  const api::Person& person = result.person;
  const int64_t born = person.recordings.front().born;
  say("{}{}: {}, {}.", person.name, born > 0 ? fmt::format(", born {}", born) : "",
      samples_of(person.recordings.size(), person.seconds()), amount_of(person.seconds(), person.words()));
  if (!result.due.empty()) say("Due to enroll again: {} {}.", person.name, joined(result.due));
  say("  {:>6}  {:<10}  {:<10}  {:>8}  {:<5}  {:>7}  file", "number", "recorded", "added", "speech", "audio", "words");
  for (const Recording& recording : person.recordings) {
    say("  {:>6}  {:<10}  {:<10.10}  {:6.1f} s  {:<5}  {:>7}  {}{}", recording.id,
        recording.date.empty() ? "-" : recording.date, recording.added, recording.seconds,
        recording.has_speech ? "kept" : "no", recording.words, recording.source, recording.renewal ? " (renewal)" : "");
  }
  say("");
  say("  {:>6}  {:>3}  {:>8}  {:>8}  {:>7}  mean log likelihood ratio", "year", "age", "enrolled", "renewals",
      "matches");
  for (const api::YearOfLife& year : result.years) {
    say("  {:>6}  {:>3}  {:>8}  {:>8}  {:>7}  {}", year.year, born > 0 ? std::to_string(year.year - born) : "-",
        year.recordings, year.renewals, year.matches, year.matches > 0 ? fmt::format("{:+.1f}", year.mean_llr) : "-");
  }
}

void render(const api::DueList& result) {
  if (result.people.empty())
    return say("Of {}, nobody is due to enroll again by {}.", count_of(result.enrolled, "speaker"), result.date);
  say("{} of {} should enroll again by {}:", result.people.size(), count_of(result.enrolled, "speaker"), result.date);
  for (const api::DuePerson& person : result.people) say("  {} {}.", person.speaker, joined(person.reasons));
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
  if (result.gap_years > 0)
    say("  Its ratios allow for gaps of up to {:.0f} years between recordings that have dates.", result.gap_years);
  if (result.words_weight) say("  Beside a voice, the words count {:.2f} of what they do alone.", *result.words_weight);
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
  print_gap_calibration(result);
}

void render(const api::Trained& result) {
  say("Wrote {}: {}, from {} of {}{}.", result.out.string(), result.method,
      count_of(result.recordings, result.words > 0 ? "text" : "recording"), count_of(result.speakers, "speaker"),
      result.seconds > 0 ? fmt::format(" ({:.1f} min of speech)", result.seconds / 60)
      : result.words > 0 ? fmt::format(" ({} words)", with_commas(result.words))
                         : "");
  if (result.held_out_speakers > 0) {
    say("  Calibrated on {} that were held out.{}", count_of(result.held_out_speakers, "speaker"),
        result.vouched ? "" : " That is too few to vouch for a false-accept rate.");
  }
  if (!result.calibrated) say("  It is not calibrated: it scores and ranks, but gives no ratio and no decision.");
  say("  Use it with: --model {}", result.out.string());
}

void render(const api::Featured& result) {
  if (!result.drawn.empty()) return say("Drew the {} in {}.", result.drawn, result.out.string());
  if (result.table)
    return say("Wrote {} of {} measures to {}.", count_of(result.frames, "row"), result.dimensions,
               result.out.string());
  if (result.dimensions == 0) return say("Wrote {} to {}.", count_of(result.frames, "token"), result.out.string());
  say("Wrote {} of {} values, from {}, to {}.", count_of(result.frames, "frame"), result.dimensions,
      count_of(result.recordings - result.failures.size(), "recording"), result.out.string());
}

}  // namespace earmark::cli
