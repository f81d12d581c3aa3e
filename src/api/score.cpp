#include "api/score.h"

#include <algorithm>
#include <utility>

#include "api/batch.h"
#include "api/models.h"
#include "api/score_rows.h"
#include "data/trial_plan.h"

namespace earmark::api {
namespace {

// What all of an enrollment's samples have in a column, or nothing.
std::string_view shared_value(const Enrollment& enrollment, const std::vector<Sample>& samples,
                              std::string Sample::* column) {
  const std::string& value = samples[enrollment.samples.front()].*column;
  const bool shared = std::ranges::all_of(enrollment.samples, [&](size_t i) { return samples[i].*column == value; });
  return shared ? std::string_view(value) : std::string_view();
}

// The samples' voiceprints, and after them those of the enrollments that have several or are prepared as a list.
struct Voices {
  std::vector<Voiceprint> prints;
  std::vector<uint32_t> of_enrollments;
  std::vector<bool> unreadable;
  std::vector<Failure> failures;
};

Voices hear_all(const std::vector<Sample>& samples, const TrialPlan& plan, const Model& model, const Ears& ears,
                bool listed, const Settings& settings) {
  // Evidence can be large, so it is kept only until its batch is prepared, or else for an enrollment of several.
  constexpr size_t kBatch = 576;
  const std::vector<bool> needed = plan.samples_needed();
  std::vector<Evidence> evidence(samples.size());
  std::vector<bool> kept(samples.size());
  std::vector<Recordings> groups;
  Voices voices{{}, {}, std::vector<bool>(samples.size()), {}};
  for (const Enrollment& enrollment : plan.enrollments()) {
    const bool alone = enrollment.samples.size() == 1 && !listed;
    voices.of_enrollments.push_back(
        static_cast<uint32_t>(alone ? enrollment.samples.front() : samples.size() + groups.size()));
    if (alone) continue;
    Recordings& group = groups.emplace_back();
    for (const size_t i : enrollment.samples) {
      group.push_back(&evidence[i]);
      kept[i] = true;
    }
  }
  KnownTexts known;
  const auto prepare = [&](std::span<const Recordings> people, Use use) {
    std::ranges::move(model.enroll(people, use, settings.thread_count(), &known), std::back_inserter(voices.prints));
  };
  const auto take = [&](size_t i, Evidence heard) {
    evidence[i] = std::move(heard);
    const size_t first = voices.prints.size();
    if (i + 1 - first < kBatch && i + 1 < samples.size()) return;
    std::vector<Recordings> batch;
    for (size_t n = first; n <= i; ++n) batch.push_back({&evidence[n]});
    prepare(batch, groups.size() == plan.enrollments().size() ? Use::as_test : Use::both);
    for (size_t n = first; n <= i; ++n) {
      if (!kept[n]) evidence[n] = {};
    }
  };
  hear_each(
      samples, settings, [&](size_t i) { return needed[i] ? ears.hear(samples[i]).evidence : Evidence(); }, take,
      [&](size_t i, Failure failure) {
        take(i, {});
        voices.unreadable[i] = true;
        voices.failures.push_back(std::move(failure));
      });
  if (std::cmp_equal(voices.failures.size(), std::ranges::count(needed, true))) {
    throw InputError("nothing was scored: {}", voices.failures.front().error);
  }
  for (size_t i = 0; i < samples.size(); ++i) {
    if (kept[i] && voices.prints[i].has_words()) known[evidence[i].text.get()] = &voices.prints[i].words.prints;
  }
  prepare(groups, Use::as_model);
  return voices;
}

}  // namespace

Scored score(const ScoreRequest& request, const Settings& settings) {
  std::vector<Sample> samples = read_samples({.manifest = request.manifest}, settings);
  protect_inputs(request.out, {request.manifest, request.enroll, request.trials}, samples, settings);
  const TrialPlan plan(samples, {request.manifest, request.enroll, request.trials, request.same_session});
  Needs needs = Needs::of(samples);
  // Beside a voice, words move only the ratio.
  needs.words = needs.words && (!request.raw || std::ranges::any_of(samples, &Sample::is_text));
  const Model model = choose_model(settings, {}, needs);
  add_lines(recipes_of(model), {.manifest = request.manifest}, settings, samples);
  Ears ears = open_ears(model, settings, samples);
  ears.listening.measure = !request.raw || model.systems.size() > 1;
  warn_of_training_speakers(model, samples, settings);
  OutputFile out(request.out);
  const Voices voices = hear_all(samples, plan, model, ears, model.words && !request.enroll.empty(), settings);

  std::vector<TrialSide> tests;
  tests.reserve(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    tests.emplace_back(samples[i].id, samples[i].speaker, samples[i].session, voices.prints[i], voices.unreadable[i]);
  }
  std::vector<TrialSide> enrolled;
  for (const Enrollment& enrollment : plan.enrollments()) {
    enrolled.emplace_back(enrollment.name, shared_value(enrollment, samples, &Sample::speaker),
                          shared_value(enrollment, samples, &Sample::session),
                          voices.prints[voices.of_enrollments[enrolled.size()]],
                          voices.unreadable[enrollment.samples.front()]);
  }

  constexpr size_t kPartsPerThread = 2;
  const int threads = settings.thread_count();
  const Rule rule(settings.false_accept);
  Scored result{model.name, request.out, 0, 0, 0, voices.failures};
  Progress progress(settings.on_progress, "Scoring", plan.parts());
  const ScoreRows::Form form = request.raw          ? ScoreRows::Form::raw
                               : model.calibrated() ? ScoreRows::Form::full
                                                    : ScoreRows::Form::uncalibrated;
  out.write(ScoreRows::header(form));
  parallel_in_order(
      plan.parts(), kPartsPerThread * static_cast<size_t>(threads), threads,
      [&](size_t part) {
        const std::vector<Trial> trials = plan.part(part);
        std::vector<Trial> of_voices = trials;
        for (Trial& trial : of_voices) trial.enrollment = voices.of_enrollments[trial.enrollment];
        const Matrix scores =
            model.system_scores(voices.prints, voices.prints, of_voices, plan.parts() == 1 ? threads : 1);
        ScoreRows rows(form);
        for (size_t i = 0; i < trials.size(); ++i) {
          const TrialSide& a = enrolled[trials[i].enrollment];
          const TrialSide& b = tests[trials[i].test];

          rows.add(a, b,
                   request.raw && comparable(a.voiceprint, b.voiceprint)
                       ? Verdict{.comparison = Comparison{{}, model.score(a.voiceprint, b.voiceprint, scores.row(i))}}
                       : judge(model, rule, a.voiceprint, b.voiceprint, scores.row(i)),
                   trials[i].label);
          if (i == 0) rows.expect(trials.size());
        }
        return rows;
      },
      [&](size_t, const ScoreRows& rows) {
        out.write(rows.text());
        result.trials += rows.trials;
        result.targets += rows.targets;
        result.unscored += rows.unscored;
        progress.advance();
      });
  out.commit();
  return result;
}

}  // namespace earmark::api
