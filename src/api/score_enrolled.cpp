// The enrolled recordings against each other, so that they can be audited.
#include "api/people.h"
#include "api/population.h"
#include "api/score.h"
#include "api/score_rows.h"
#include "base/text.h"

namespace earmark::api {

Scored score_enrolled(const Path& out, const Settings& settings) {
  // They make two million trials.
  constexpr size_t kMostRecordings = 2000;
  settings.check();
  const OpenStore store = open_store(settings);
  std::shared_ptr<const Model> model;
  std::vector<HeardSpeaker> people;
  {
    const Transaction reading = store.transaction(Transaction::Kind::read);
    const StoreModel stored = store.model().value_or({});
    protect_inputs(out, {stored.name, stored.words}, {}, settings);
    model = model_for_everyone(store, settings, {});
    size_t recordings = 0;
    for (const std::string& name : store.draw_names(kMostRecordings)) {
      recordings += people.emplace_back(heard_speaker(*model, store.recordings_of(name))).utterances.size();
      if (recordings < kMostRecordings) continue;
      settings.notice(fmt::format("scoring {} of the store, drawn at random", count_of(people.size(), "speaker")));
      break;
    }
  }
  if (people.size() < 2 || std::ranges::all_of(people, [](const auto& one) { return one.utterances.size() < 2; }))
    throw InputError("scoring the enrolled takes two people or more, and someone with two recordings; enroll more");

  std::vector<Recordings> each;
  for (const HeardSpeaker& person : people) {
    for (const Utterance& utterance : person.utterances) each.push_back({&utterance.evidence});
  }
  const std::vector<Voiceprint> voiceprints = model->enroll(each, Use::both, settings.thread_count());
  std::vector<TrialSide> sides;
  for (const HeardSpeaker& person : people) {
    // Files of one name may have come from different folders.
    for (size_t n = 0; const Utterance& utterance : person.utterances)
      sides.emplace_back(fmt::format("{} {}: {}", person.name, ++n, utterance.id), person.name, "",
                         voiceprints[sides.size()], false);
  }

  OutputFile file(out, OutputFile::Access::owner_only);
  const auto form = model->calibrated() ? ScoreRows::Form::full : ScoreRows::Form::uncalibrated;
  file.write(ScoreRows::header(form, {}));
  const Rule rule(settings.false_accept);
  Scored result{model->name, out};
  for (uint32_t a = 0; a < sides.size(); ++a) {
    std::vector<Trial> trials;
    for (uint32_t b = a + 1; b < sides.size(); ++b) trials.push_back({a, b});
    const Matrix scores = model->system_scores(voiceprints, voiceprints, trials);
    ScoreRows rows(form);
    for (size_t i = 0; i < trials.size(); ++i) {
      const TrialSide& test = sides[trials[i].test];
      rows.add(sides[a], test, judge(*model, rule, voiceprints[a], test.voiceprint, scores.row(i)), trials[i].label);
    }
    file.write(rows.text());
    result.trials += rows.trials;
    result.targets += rows.targets;
    result.unscored += rows.unscored;
  }
  file.commit();
  return result;
}

}  // namespace earmark::api
