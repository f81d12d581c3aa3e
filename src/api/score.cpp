#include "api/score.h"

#include <algorithm>
#include <utility>

#include "api/score_rows.h"
#include "api/score_voices.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/date.h"
#include "data/table.h"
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

// A model of several recordings has the middle one of their dates, or ages.
std::string_view middle_time(const Enrollment& enrollment, const std::vector<Sample>& samples,
                             std::string Sample::* column) {
  std::vector<std::pair<double, std::string_view>> times;
  for (const size_t i : enrollment.samples) {
    const std::string& cell = samples[i].*column;
    if (!is_missing(cell))
      times.emplace_back(column == &Sample::age ? parse_number(cell).value_or(0) : year_of(cell), cell);
  }
  std::ranges::sort(times);
  return times.empty() ? "" : times[times.size() / 2].second;
}

}  // namespace

Scored score(const ScoreRequest& request, const Settings& settings) {
  std::vector<Sample> samples = read_samples({.manifest = request.manifest}, settings);
  protect_inputs(request.out, {request.manifest, request.enroll, request.trials}, samples, settings);
  const TrialPlan plan(samples, {request.manifest, request.enroll, request.trials, request.same_session});
  const Model model = choose_model(settings, {}, request.raw ? needs_of_scores(samples) : Needs::of(samples));
  add_lines(recipes_of(model), {.manifest = request.manifest}, settings, samples);
  OutputFile out(request.out);
  const Voices voices =
      hear_voices_to_score(samples, plan.enrollments(), model,
                           {request.raw, model.words && !request.enroll.empty(), plan.samples_needed()}, settings);

  std::vector<TimeColumn> times(kTimeColumns.begin(), kTimeColumns.end());
  std::erase_if(times, [&](const TimeColumn& time) { return std::ranges::all_of(samples, is_missing, time.cell); });
  std::vector<TrialSide> tests;
  tests.reserve(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    tests.emplace_back(samples[i].id, samples[i].speaker, samples[i].session, voices.prints[i], voices.unreadable[i]);
    for (const TimeColumn& time : times) tests.back().add_time(samples[i].*time.cell);
  }
  std::vector<TrialSide> enrolled;
  for (const Enrollment& enrollment : plan.enrollments()) {
    enrolled.emplace_back(enrollment.name, shared_value(enrollment, samples, &Sample::speaker),
                          shared_value(enrollment, samples, &Sample::session),
                          voices.prints[voices.of_enrollments[enrolled.size()]],
                          voices.unreadable[enrollment.samples.front()]);
    for (const TimeColumn& time : times) enrolled.back().add_time(middle_time(enrollment, samples, time.cell));
  }

  constexpr size_t kPartsPerThread = 2;
  const int threads = settings.thread_count();
  const Rule rule(settings.false_accept);
  Scored result{model.name, request.out, 0, 0, 0, voices.failures};
  Progress progress(settings.on_progress, "Scoring", plan.parts());
  const ScoreRows::Form form = request.raw          ? ScoreRows::Form::raw
                               : model.calibrated() ? ScoreRows::Form::full
                                                    : ScoreRows::Form::uncalibrated;
  out.write(ScoreRows::header(form, times));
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
