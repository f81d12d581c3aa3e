#include "api/score.h"

#include <algorithm>
#include <utility>

#include "api/score_rows.h"
#include "api/score_voices.h"
#include "api/shared_job.h"
#include "base/bytes.h"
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

// A request, with what it names.
struct ScoreJob {
  const ScoreRequest& request;
  const Settings& settings;
  const std::vector<Sample>& samples;
  const TrialPlan& plan;
  const Model& model;

  std::vector<TimeColumn> times() const {
    std::vector<TimeColumn> known(kTimeColumns.begin(), kTimeColumns.end());
    std::erase_if(known, [&](const TimeColumn& time) { return std::ranges::all_of(samples, is_missing, time.cell); });
    return known;
  }

  ScoreRows::Form form() const {
    return request.raw          ? ScoreRows::Form::raw
           : model.calibrated() ? ScoreRows::Form::full
                                : ScoreRows::Form::uncalibrated;
  }

  VoicesWanted wanted() const { return {request.raw, model.words && !request.enroll.empty(), plan.samples_needed()}; }
};

// Threads may share it.
class Scorer : ScoreJob {
 public:
  Scorer(const ScoreJob& scoring, const VoicesWanted& wanted)
      : ScoreJob(scoring), voices_(hear_voices_to_score(samples, plan.enrollments(), model, wanted, settings)) {
    const std::vector<TimeColumn> columns = times();
    tests_.reserve(samples.size());
    for (size_t i = 0; i < samples.size(); ++i) {
      tests_.emplace_back(samples[i].id, samples[i].speaker, samples[i].session, voices_.prints[i],
                          voices_.unreadable[i]);
      for (const TimeColumn& time : columns) tests_.back().add_time(samples[i].*time.cell);
    }
    for (const Enrollment& enrollment : plan.enrollments()) {
      enrolled_.emplace_back(enrollment.name, shared_value(enrollment, samples, &Sample::speaker),
                             shared_value(enrollment, samples, &Sample::session),
                             voices_.prints[voices_.of_enrollments[enrolled_.size()]],
                             voices_.unreadable[enrollment.samples.front()]);
      for (const TimeColumn& time : columns) enrolled_.back().add_time(middle_time(enrollment, samples, time.cell));
    }
  }

  const std::vector<Failure>& failures() const { return voices_.failures; }

  ScoreRows rows_of(size_t part) const {
    const std::vector<Trial> trials = plan.part(part);
    std::vector<Trial> of_voices = trials;
    for (Trial& trial : of_voices) trial.enrollment = voices_.of_enrollments[trial.enrollment];
    const Matrix scores =
        model.system_scores(voices_.prints, voices_.prints, of_voices, plan.parts() == 1 ? settings.thread_count() : 1);
    ScoreRows rows(form());
    for (size_t i = 0; i < trials.size(); ++i) {
      const TrialSide& a = enrolled_[trials[i].enrollment];
      const TrialSide& b = tests_[trials[i].test];

      rows.add(a, b,
               request.raw && comparable(a.voiceprint, b.voiceprint)
                   ? Verdict{.comparison = Comparison{{}, model.score(a.voiceprint, b.voiceprint, scores.row(i))}}
                   : judge(model, rule_, a.voiceprint, b.voiceprint, scores.row(i)),
               trials[i].label);
      if (i == 0) rows.expect(trials.size());
    }
    return rows;
  }

 private:
  Voices voices_;
  Rule rule_{settings.false_accept};
  std::vector<TrialSide> tests_;
  std::vector<TrialSide> enrolled_;
};

using TrialCounts = std::array<size_t, 3>;

TrialCounts counts_of(const ScoreRows& rows) { return {rows.trials, rows.targets, rows.unscored}; }

class ScoreWriter {
 public:
  explicit ScoreWriter(const ScoreJob& scoring)
      : out_(scoring.request.out), result_{scoring.model.name, scoring.request.out} {}

  void add(std::string_view text, const TrialCounts& counts = {}) {
    out_.write(text);
    result_.trials += counts[0];
    result_.targets += counts[1];
    result_.unscored += counts[2];
  }

  Scored finish(std::vector<Failure> failures) {
    out_.commit();
    result_.failures = std::move(failures);
    return result_;
  }

 private:
  OutputFile out_;
  Scored result_;
};

Scored score_here(const ScoreJob& scoring) {
  constexpr size_t kPartsPerThread = 2;
  ScoreWriter writer(scoring);
  const Scorer scorer(scoring, scoring.wanted());
  const int threads = scoring.settings.thread_count();
  Progress progress(scoring.settings.on_progress, "Scoring", scoring.plan.parts());
  writer.add(ScoreRows::header(scoring.form(), scoring.times()));
  parallel_in_order(
      scoring.plan.parts(), kPartsPerThread * static_cast<size_t>(threads), threads,
      [&](size_t part) { return scorer.rows_of(part); },
      [&](size_t, const ScoreRows& rows) {
        writer.add(rows.text(), counts_of(rows));
        progress.advance();
      });
  return writer.finish(scorer.failures());
}

// A part's file has its text and its counts; the first also has each failure's file and error.
Scored score_on_cluster(const ScoreJob& scoring) {
  const auto& [request, settings, samples, plan, model] = scoring;
  VoicesWanted wanted = scoring.wanted();
  const Ears ears = ears_to_score(model, request.raw, samples, settings);
  const SharedJob job({request.out,
                       fmt::format("{} {} {} {} {}", request.raw, request.same_session, settings.false_accept,
                                   request.enroll.empty(), request.trials.empty()),
                       {request.enroll, request.trials},
                       wanted.needed},
                      samples, model, ears, settings);
  wanted.heard = [&](size_t i) { return job.hear(i); };
  std::optional<Scorer> scorer;
  if (settings.cluster.is_worker()) scorer.emplace(scoring, wanted);
  if (!scorer) warn_of_training_speakers(model, samples, settings);
  const auto file = [&](size_t part) { return job.workspace().file_of("score", part); };
  const auto leave = [&](size_t part) {
    const ScoreRows rows = scorer.value().rows_of(part);
    RecordWriter records(file(part));
    records.add(rows.text());
    records.add(bytes_of(counts_of(rows)));
    for (const Failure& failure : std::span(scorer->failures()).first(part == 0 ? scorer->failures().size() : 0)) {
      records.add(failure.file);
      records.add(failure.error);
    }
    records.commit();
  };
  job.workspace().share({"score", "Scoring", plan.parts(), file, leave, settings.thread_count()});

  ScoreWriter writer(scoring);
  writer.add(ScoreRows::header(scoring.form(), scoring.times()));
  std::vector<Failure> failures;
  for (size_t part = 0; part < plan.parts(); ++part) {
    const RecordFile records(file(part));
    TrialCounts counts{};
    records.read(1, counts.data(), sizeof counts);
    writer.add(records.read<std::string>(0), counts);
    for (size_t n = 2; n + 1 < records.records(); n += 2)
      failures.push_back({records.read<std::string>(n), records.read<std::string>(n + 1)});
  }
  return writer.finish(std::move(failures));
}

}  // namespace

Scored score(const ScoreRequest& request, const Settings& settings) {
  std::vector<Sample> samples = read_samples({.manifest = request.manifest}, settings);
  protect_inputs(request.out, {request.manifest, request.enroll, request.trials}, samples, settings);
  const TrialPlan plan(samples, {request.manifest, request.enroll, request.trials, request.same_session});
  const Model model = choose_model(settings, {}, request.raw ? needs_of_scores(samples) : Needs::of(samples));
  add_lines(recipes_of(model), {.manifest = request.manifest}, settings, samples);
  const ScoreJob scoring{request, settings, samples, plan, model};
  return settings.cluster.in_use() ? score_on_cluster(scoring) : score_here(scoring);
}

}  // namespace earmark::api
