#include "api/recognize.h"

#include <algorithm>
#include <array>
#include <utility>

#include "api/batch.h"
#include "api/models.h"
#include "api/people.h"
#include "decisions/reasons.h"

namespace earmark::api {
namespace {

Answer answer_of(const Verdict& verdict, const Model& model, const Rule& rule, std::string reason,
                 const Settings& settings) {
  Answer answer{verdict.decision, {}, {}, model.name, std::move(reason), settings.false_accept, rule.extrapolated()};
  if (verdict.comparison) {
    if (model.plain) answer.llr = verdict.comparison->llr;
    answer.score = verdict.comparison->score;
  }
  return answer;
}

struct Listened {
  Heard heard;
  Voiceprint voiceprint;

  Listened() = default;
  Listened(const Model& model, const Sample& sample, const Voice& voice, Use use = Use::as_test)
      : heard{sample.id, voice.channel}, voiceprint(model.enroll({&voice.evidence}, use)) {
    heard.conditions = voiceprint.conditions;
  }

  Named named() const { return {heard.file == "-" ? std::string_view("standard input") : heard.file, voiceprint}; }
};

struct List {
  std::vector<std::string> names;
  std::vector<Voiceprint> voiceprints;
};

List enroll_everyone(const Model& model, const std::vector<Recording>& recordings, int threads) {
  const std::vector<std::span<const Recording>> people = by_speaker(recordings);
  List list{std::vector<std::string>(people.size()), std::vector<Voiceprint>(people.size())};
  constexpr size_t kBatch = 64;
  parallel_runs(people.size(), kBatch, threads, [&](size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) list.names[i] = people[i].front().speaker;
    std::ranges::move(voiceprints_of(model, std::span(people).subspan(first, end - first), Use::as_model),
                      &list.voiceprints[first]);
  });
  return list;
}

}  // namespace

PairAnswer compare(const Path& a, const Path& b, const Settings& settings) {
  const std::vector<Sample> samples = read_samples({.files = {a, b}}, settings);
  const Model model = choose_model(settings);
  const Ears ears = open_ears(model, settings, samples);
  std::array<Listened, 2> sides;
  parallel_for(sides.size(), settings.thread_count(), [&](size_t i) {
    // A call's second channel may be compared with a recording that has only one.
    Sample sample = samples[i];
    sample.any_channel_if_mono = true;
    sides[i] = {model, sample, ears.hear(sample), i == 0 ? Use::as_model : Use::as_test};
  });
  if (settings.channel > 1 && sides[0].heard.channel == 0 && sides[1].heard.channel == 0) {
    throw InputError("there is no channel {}: both files have only one", settings.channel);
  }
  const Rule rule(settings.false_accept);
  const Verdict verdict = judge(model, rule, sides[0].voiceprint, sides[1].voiceprint);
  return {answer_of(verdict, model, rule, explain_comparison(verdict, sides[0].named(), sides[1].named()), settings),
          {},
          {sides[0].heard, sides[1].heard}};
}

PairAnswer verify(const std::string& name, const Path& file, const Settings& settings) {
  settings.check();
  const Enrolled enrolled = read_enrolled(settings, name);
  const std::string& speaker = enrolled.recordings.front().speaker;
  const Voiceprint person = voiceprint_of(enrolled.model, enrolled.recordings, Use::as_model);
  const Sample sample = sample_of(file, settings);
  const Listened test(enrolled.model, sample, open_ears(enrolled.model, settings, {&sample, 1}).hear(sample));
  const Rule rule(settings.false_accept);
  const Verdict verdict = judge(enrolled.model, rule, person, test.voiceprint);
  return {answer_of(verdict, enrolled.model, rule, explain_verification(verdict, {speaker, person}, test.named()),
                    settings),
          speaker,
          {test.heard}};
}

Identification identify(const IdentifyRequest& request, const Settings& settings) {
  if (request.top == 0) throw InputError("--top has to be at least 1");
  std::vector<Sample> samples = read_samples(request.sources, settings);
  const Enrolled enrolled = read_enrolled(settings);
  const Model& model = enrolled.model;
  add_lines(recipes_of(model), request.sources, settings, samples);
  const Ears ears = open_ears(model, settings, samples);
  const List list = enroll_everyone(model, enrolled.recordings, settings.thread_count());
  const Rule rule(settings.false_accept, list.names.size());

  const auto identity_of = [&](const Listened& test) {
    const Search found = search(model, rule, list.voiceprints, test.voiceprint, request.top);
    const Verdict verdict{found.decision, found.best.empty() ? std::nullopt : std::optional(found.best[0].comparison)};
    Identity identity{
        test.heard,
        answer_of(verdict, model, rule, explain_search(found, list.names, list.voiceprints, test.named()), settings)};
    for (const auto& [index, comparison] : found.best) {
      identity.candidates.push_back({list.names[index], comparison.llr, comparison.score});
    }
    if (found.decision == Decision::match) identity.speaker = identity.candidates.front().speaker;
    return identity;
  };
  Identification result{model.name, list.names.size()};
  hear_each(
      samples, settings,
      [&](size_t i) {
        std::vector<Identity> identities;
        for (const Voice& voice : hear_voices(ears.embedders, samples[i], ears.listening)) {
          identities.push_back(identity_of({model, samples[i], voice}));
        }
        return identities;
      },
      [&](size_t, std::vector<Identity> identities) {
        std::ranges::move(identities, std::back_inserter(result.results));
      },
      [&](size_t, const Failure& failure) {
        Identity& unread = result.results.emplace_back();
        unread.recording.file = failure.file;
        unread.answer = answer_of({}, model, rule, failure.error, settings);
        unread.error = failure.error;
        result.failures.push_back(failure);
      });
  return result;
}

}  // namespace earmark::api
