#include "api/score.h"

#include <algorithm>
#include <set>
#include <utility>

#include "api/batch.h"
#include "api/models.h"
#include "api/score_rows.h"
#include "base/text.h"
#include "data/trial_plan.h"
#include "recognizers/voices.h"

namespace earmark::api {
namespace {

// What all of an enrollment's samples have in a column, or nothing.
std::string_view shared_value(const Enrollment& enrollment, const std::vector<Sample>& samples,
                              std::string Sample::* column) {
  const std::string& value = samples[enrollment.samples.front()].*column;
  const bool shared = std::ranges::all_of(enrollment.samples, [&](size_t i) { return samples[i].*column == value; });
  return shared ? std::string_view(value) : std::string_view();
}

void warn_of_training_speakers(const Model& model, const std::vector<Sample>& samples, const Settings& settings) {
  std::set<std::string_view> seen;
  for (const Sample& sample : samples) {
    if (std::ranges::binary_search(model.training_speakers, sample.speaker)) seen.insert(sample.speaker);
  }
  if (seen.empty()) return;
  settings.notice(
      fmt::format("{} was calibrated on {} of this manifest ('{}' first), so its error rates will look too good",
                  model.name, count_of(seen.size(), "speaker"), *seen.begin()));
}

}  // namespace

Scored score(const ScoreRequest& request, const Settings& settings) {
  const std::vector<Sample> samples = read_samples({.manifest = request.manifest}, settings);
  protect_inputs(request.out, {request.manifest, request.enroll, request.trials}, samples, settings);
  const TrialPlan plan(samples, {request.manifest, request.enroll, request.trials, request.same_session});
  const Model model = choose_model(settings);
  const auto embedder = load_embedder(model, settings);
  warn_of_training_speakers(model, samples, settings);
  OutputFile out(request.out);
  Scored result{model.name, request.out};

  const std::vector<bool> needed = plan.samples_needed();
  std::vector<Evidence> evidence(samples.size());
  std::vector<bool> unreadable(samples.size());
  hear_each(
      samples, settings,
      [&](size_t i) {
        return needed[i] ? hear_voice(*embedder, samples[i], {.whole = settings.whole}).evidence : Evidence();
      },
      [&](size_t i, Evidence heard) { evidence[i] = std::move(heard); },
      [&](size_t i, Failure failure) {
        unreadable[i] = true;
        result.failures.push_back(std::move(failure));
      });
  if (std::cmp_equal(result.failures.size(), std::ranges::count(needed, true))) {
    throw InputError("nothing was scored: {}", result.failures.front().error);
  }

  const int threads = settings.thread_count();
  std::vector<TrialSide> tests(samples.size());
  parallel_for(tests.size(), threads, [&](size_t i) {
    tests[i] = {samples[i].id, samples[i].speaker, samples[i].session, model.enroll(evidence[i]), unreadable[i]};
  });
  std::vector<TrialSide> enrolled(plan.enrollments().size());
  parallel_for(enrolled.size(), threads, [&](size_t e) {
    const Enrollment& enrollment = plan.enrollments()[e];
    std::vector<const Evidence*> members;
    members.reserve(enrollment.samples.size());
    for (const size_t i : enrollment.samples) members.push_back(&evidence[i]);
    const size_t first = enrollment.samples.front();
    enrolled[e] = {enrollment.name, shared_value(enrollment, samples, &Sample::speaker),
                   shared_value(enrollment, samples, &Sample::session),
                   members.size() == 1 ? tests[first].voiceprint : model.enroll(members), unreadable[first]};
  });

  constexpr size_t kPartsPerThread = 16;
  const Rule rule(settings.false_accept);
  Progress progress(settings.on_progress, "Scoring", plan.parts());
  out.write(ScoreRows::kHeader);
  parallel_in_order(
      plan.parts(), kPartsPerThread * static_cast<size_t>(threads), threads,
      [&](size_t part) {
        ScoreRows rows;
        for (const Trial& trial : plan.part(part)) {
          const TrialSide& a = enrolled[trial.enrollment];
          const TrialSide& b = tests[trial.test];
          rows.add(a, b, judge(model, rule, a.voiceprint, b.voiceprint), trial.label);
        }
        return rows;
      },
      [&](size_t, const ScoreRows& rows) {
        out.write(rows.text);
        result.trials += rows.trials;
        result.targets += rows.targets;
        result.unscored += rows.unscored;
        progress.advance();
      });
  out.commit();
  return result;
}

}  // namespace earmark::api
