#include "api/recognize.h"

#include <algorithm>
#include <array>
#include <utility>

#include "api/answers.h"
#include "api/batch.h"
#include "api/people.h"

namespace earmark::api {

PairAnswer compare(const Path& a, const Path& b, const Settings& settings) {
  const std::vector<Sample> samples = dated_samples({.files = {a, b}}, settings);
  if (settings.dates.size() == 1) throw InputError("--dates takes two, one for each recording: --dates 1990,2020-04");
  if (samples[0].is_text != samples[1].is_text && settings.transcripts.empty()) {
    const Sample& text = samples[samples[0].is_text ? 0 : 1];
    // A file that is not there is of neither kind.
    for (const Path& path : {a, b}) {
      if (path != "-" && !settings.in_memory.contains(path.lexically_normal()) && !std::filesystem::exists(path))
        throw FileError("{}: there is no such file", path.string());
    }
    throw InputError("{} is text, and the other is not; compare two recordings, or two texts named .txt", text.id);
  }
  const auto kept = kept_model(settings, {}, Needs::of(samples));
  const Model& model = *kept;
  const Ears ears = open_ears(model, settings, samples);
  std::array<Listened, 2> sides;
  parallel_for(sides.size(), settings.thread_count(), [&](size_t i) {
    // A call's second channel may be compared with a recording that has only one.
    Sample sample = samples[i];
    sample.any_channel_if_mono = true;
    sides[i] = {model, sample, ears.hear(sample), model.words ? Use::both : i == 0 ? Use::as_model : Use::as_test};
  });
  if (settings.channel > 1 && !samples[0].is_text && sides[0].heard.channel == 0 && sides[1].heard.channel == 0) {
    throw InputError("there is no channel {}: both files have only one", settings.channel);
  }
  const Rule rule(settings.false_accept);
  const Verdict verdict = judge(model, rule, sides[0].voiceprint, sides[1].voiceprint);
  Answer answer =
      answer_of(verdict, model, rule, explain_comparison(verdict, sides[0].named(), sides[1].named()), settings);
  const size_t longer = sides[0].heard.words >= sides[1].heard.words ? 0 : 1;
  add_explanation(model, sides[longer].voiceprint, sides[1 - longer], answer);
  return {answer, {}, {sides[0].heard, sides[1].heard}};
}

PairAnswer verify(const std::string& name, const Path& file, const Settings& settings) {
  if (!settings.bare_names && std::filesystem::is_regular_file(name) && file != "-" && !std::filesystem::exists(file))
    throw InputError("'{}' is a file, and the name comes first: earmark verify NAME FILE", name);
  const std::vector<Sample> samples = dated_samples({.files = {file}}, settings);
  const Enrolled enrolled = read_enrolled(settings, Needs::of(samples), name);
  const Model& model = *enrolled.model;
  const std::string speaker = clean_name(name);
  const Voice voice = ears_to_recognize(model, settings, samples).hear(samples[0]);
  const Listened test(model, samples[0], voice);
  const auto people = by_speaker(enrolled.recordings);
  const auto own = static_cast<size_t>(
      std::ranges::find_if(people, [&](auto recordings) { return recordings.front().speaker == speaker; }) -
      people.begin());
  const Lineup lineup(model, people, {&test.voiceprint.year, 1}, {.threads = settings.thread_count(), .only = own});
  const Voiceprint& person = lineup.voiceprints()[lineup.entries_for(test.voiceprint.year)[own]];
  const Rule rule(settings.false_accept);
  const Verdict verdict = judge(model, rule, person, test.voiceprint);
  Answer answer =
      answer_of(verdict, model, rule, explain_verification(verdict, {speaker, person}, test.named()), settings);
  add_explanation(model, person, test, answer);
  const auto sighting =
      verdict.comparison
          ? confirm(enrolled.model, rule, {speaker, samples[0], voice, *verdict.comparison}, settings, answer)
          : std::nullopt;
  Ledger ledger(model, settings, "verify");
  answer.renewed = sighting && ledger.note(*sighting);
  ledger.close();
  return {answer, speaker, {test.heard}};
}

Identification identify(const IdentifyRequest& request, const Settings& settings) {
  if (request.top == 0) throw InputError("--top has to be at least 1");
  std::vector<Sample> samples = dated_samples(request.sources, settings);
  const auto directory = Directory::open(settings, Needs::of(samples), years_of(samples));
  const Model& model = *directory->model();
  if (request.timeline) require_telling_apart(model, settings);
  add_lines(recipes_of(model), request.sources, settings, samples);
  const Ears ears = ears_to_recognize(model, settings, samples);
  const Rule rule(settings.false_accept, directory->size());

  const auto recognize_all = [&](const Sample& sample) {
    std::vector<Recognition> found;
    const auto add = [&](const Voice& voice) -> Identity& {
      return found.emplace_back(recognize(*directory, rule, sample, voice, request.top, settings)).identity;
    };
    if (!request.timeline) {
      for (const Voice& voice : hear_voices(ears.embedders, sample, ears.listening)) add(voice);
      return found;
    }
    for (Talker& talker : hear_talkers(model, ears, sample, samples.size() == 1 ? settings.thread_count() : 1)) {
      Identity& identity = add(talker.voice);
      identity.voice = found.size();
      identity.turns = std::move(talker.turns);
    }
    return found;
  };
  Identification result{model.name, directory->size(), request.timeline};
  Ledger ledger(model, settings, "identify");
  hear_each(
      samples, settings, [&](size_t i) { return recognize_all(samples[i]); },
      [&](size_t, std::vector<Recognition> found) {
        for (auto& [identity, sighting] : found) {
          identity.answer.renewed = sighting && ledger.note(*sighting);
          result.results.push_back(std::move(identity));
        }
      },
      [&](size_t, const Failure& failure) {
        Identity& unread = result.results.emplace_back();
        unread.recording.file = failure.file;
        unread.answer = answer_of({}, model, rule, failure.error, settings);
        unread.error = failure.error;
        result.failures.push_back(failure);
      },
      settings.renew ? kHeldWithSpeech : kHeldWithoutSpeech);
  ledger.close();
  return result;
}

std::vector<Turn> Identification::turns() const {
  std::vector<Turn> all;
  ptrdiff_t start_of_file = 0;
  for (const Identity& identity : results) {
    if (identity.voice == 1) start_of_file = std::ssize(all);
    const ptrdiff_t before = std::ssize(all);
    for (const Span& span : identity.turns) all.push_back({span, &identity});
    std::ranges::inplace_merge(all.begin() + start_of_file, all.begin() + before, all.end(), {},
                               [](const Turn& turn) { return turn.span.start; });
  }
  return all;
}

}  // namespace earmark::api
