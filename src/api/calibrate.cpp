#include "api/calibrate.h"

#include <algorithm>
#include <utility>

#include "api/batch.h"
#include "api/calibrate_gaps.h"
#include "api/models.h"
#include "api/train_words.h"
#include "base/bytes.h"
#include "base/random.h"
#include "base/text.h"
#include "decisions/reasons.h"
#include "hearing/imported.h"
#include "hearing/outside.h"
#include "recognizers/model_file.h"
#include "training/network_calibration.h"
#include "training/systems.h"

namespace earmark::api {
namespace {

bool is_labeled(const std::vector<Sample>& samples) {
  return std::ranges::any_of(samples, [](const Sample& sample) { return !sample.speaker.empty(); });
}

// More would cost time and change little.
void draw_at_most(size_t count, std::vector<Sample>& samples, const Settings& settings) {
  if (samples.size() <= count) return;
  settings.notice(fmt::format("calibrating on {} of the {} recordings, drawn at random", count, samples.size()));
  Random(1).shuffle(samples);
  samples.resize(count);
}

Calibrated center_on_cohort(const Model& base, std::vector<Sample> samples, const CalibrateRequest& request,
                            const Settings& settings) {
  constexpr size_t kMostLabeled = 10'000;
  const bool labeled = is_labeled(samples);
  draw_at_most(labeled ? kMostLabeled : kMostCohortRecordings, samples, settings);
  const Ears ears = open_ears(base, settings, samples);
  // It holds people's voiceprints.
  OutputFile out(request.out, OutputFile::Access::owner_only);

  Calibrated result{.base = base.name, .out = request.out, .centered = true};
  Corpus corpus = hear_corpus(ears, samples, settings, result.failures);
  corpus.same_session = request.same_session;
  if (corpus.samples.empty() && !result.failures.empty())
    throw InputError("nothing could be read: {}", result.failures.front().error);
  if (const double voices = estimate_voices(base, corpus); voices < kFewestCohortVoices - 0.5) {
    throw InputError(
        "{}: a cohort needs at least {} different voices, and its {} seem to hold {:.0f}; with so few, the "
        "model as it ships does better",
        request.manifest.string(), kFewestCohortVoices, count_of(corpus.samples.size(), "usable recording"), voices);
  }
  Adapted adapted = adapt(base, corpus, settings.thread_count());
  adapted.model.denoise = ears.listening.denoise;
  if (labeled && adapted.fitted_speakers == 0) {
    settings.notice(fmt::format("the labels were not refitted to, as that takes {} speakers with two recordings each{}",
                                kFewestTargetSpeakers,
                                request.same_session ? "" : " from different sessions (or --same-session)"));
  }
  adapted.model.gaps = learn_gaps(adapted.model, samples, settings);
  result.gap_years = adapted.model.gaps.longest_years;
  out.write(model_to_bytes(adapted.model));
  out.commit();
  result.recordings = corpus.samples.size();
  result.cohort = adapted.model.cohort.value().members.rows();
  result.fitted_speakers = adapted.fitted_speakers;
  result.vouched = adapted.model.vouched;
  return result;
}

// The models' systems side by side. A lone model's calibration stands while its scores keep their meaning.
Model combined(const std::vector<Model>& bases, const Recipe& recipe) {
  Model start = bases.front();
  for (const Model& base : std::span(bases).subspan(1)) {
    start.name += " + " + base.name;
    start.systems.insert(start.systems.end(), base.systems.begin(), base.systems.end());
    add_training_speakers(start, base.training_speakers);
  }
  start.cohort.reset();
  const auto same_norm = [](const System& system, const SystemRecipe& wanted) {
    return system.recipe().norm == wanted.norm;
  };
  if (bases.size() > 1 || !std::ranges::equal(start.systems, recipe.systems, same_norm)) {
    start.plain.reset();
    start.fusion.clear();
  }
  return start;
}

// New cohorts for the norms, and a calibration or a fusion from held-out speakers.
Calibrated refit(const std::vector<Model>& bases, std::vector<Sample> samples, const CalibrateRequest& request,
                 const Settings& settings) {
  Recipe recipe;
  for (const Model& base : bases) std::ranges::move(recipes_of(base), std::back_inserter(recipe.systems));
  for (SystemRecipe& system : recipe.systems) system.clean_weight = bases.size() > 1 ? 0 : system.clean_weight;
  recipe = with_options(recipe, request.options);
  TrainingJob job{.samples = std::move(samples), .start = combined(bases, recipe), .identity = json_of(recipe).dump()};
  job.start.denoise = settings.denoise.value_or(job.start.denoise);
  job.calibrate = is_labeled(job.samples);
  const bool normed =
      std::ranges::any_of(recipe.systems, [](const SystemRecipe& system) { return system.norm != Norm::none; });
  if (!job.calibrate && !(normed && bases.size() == 1)) {
    throw InputError("{}: {} needs to know who speaks in each recording", request.manifest.string(),
                     bases.size() > 1 ? "a fusion" : "calibrating this model");
  }
  // A calibration that is kept has to meet a cohort something like the one that it was fitted with.
  constexpr size_t kFewestWithoutRefit = 200;
  if (normed && job.start.plain && job.samples.size() < kFewestWithoutRefit &&
      !can_calibrate(job.samples, request.same_session)) {
    throw InputError(
        "{}: a new cohort takes {} recordings, or labels for {} speakers of whom {} have two sessions; with less, the "
        "model as it is does better",
        request.manifest.string(), kFewestWithoutRefit, kFewestCalibratingSpeakers, kFewestTargetSpeakers);
  }
  warn_of_training_speakers(job.start, job.samples, settings);
  add_lines(recipe.systems, {.manifest = request.manifest}, settings, job.samples);
  open_ears(job.start, settings, job.samples);
  for (const Model& base : bases) job.identity += sha256(model_to_bytes(base));
  job.make_systems = [&recipe, own = job.start.systems](const TrainingSet& set) {
    std::vector<System> systems;
    systems.reserve(own.size());
    for (size_t s = 0; s < own.size(); ++s) systems.push_back(with_cohort_from(set, own[s], recipe.systems[s]));
    return systems;
  };
  Calibrated result{job.start.name, request.out};
  const auto add_gaps = [&, heard = job.samples](Model& model) { model.gaps = learn_gaps(model, heard, settings); };
  const TrainedModel trained = run_job(std::move(job), request, settings, result.failures, add_gaps);
  result.gap_years = trained.model.gaps.longest_years;
  result.recordings = trained.recordings;
  for (const System& system : trained.model.systems) result.cohort = std::max(result.cohort, system.cohort_size());
  result.fitted_speakers = trained.held_out_speakers;
  result.calibrated = trained.model.plain.has_value();
  result.vouched = trained.model.vouched;
  return result;
}

}  // namespace

Corpus hear_corpus(const Ears& ears, const std::vector<Sample>& samples, const Settings& settings,
                   std::vector<Failure>& failures) {
  // Without labels, copies serve only the cohort, which takes few.
  const size_t stride = is_labeled(samples) ? 1 : std::max<size_t>(1, samples.size() / kMostCopiedCohortRecordings);
  const auto copied = [&](size_t i) { return i % stride == 0; };
  Corpus corpus{.copied = !is_imported(samples.front())};
  hear_each(
      samples, settings,
      [&](size_t i) {
        return copied(i) ? hear_copies(ears.embedders, samples[i], ears.listening, i)
                         : Copies{ears.hear(samples[i]).evidence};
      },
      [&](size_t i, Copies copies) {
        if (copies.front().usable()) {
          corpus.samples.push_back({samples[i], std::move(copies), copied(i)});
        } else {
          settings.notice(fmt::format("left out, as {}", lack_of_speech(samples[i].id, copies.front().conditions)));
        }
      },
      [&](size_t, Failure failure) { failures.push_back(std::move(failure)); });
  return corpus;
}

Calibrated calibrate(const CalibrateRequest& request, const Settings& settings) {
  std::vector<Sample> samples = read_samples({.manifest = request.manifest}, settings);
  std::vector<Path> inputs(request.models.begin(), request.models.end());
  inputs.push_back(request.manifest);
  protect_inputs(request.out, inputs, samples, settings);
  for (Sample& sample : samples) sample.speaker = request.unlabeled ? "" : sample.speaker;
  Settings chosen = settings;
  std::vector<Model> bases;
  for (const std::string& name : request.models.empty() ? std::vector{settings.model} : request.models) {
    chosen.model = name;
    bases.push_back(choose_model(chosen, {}, {Needs::of(samples).voice, false}));
  }
  if (std::ranges::any_of(bases, [](const Model& base) { return base.words != nullptr; }))
    return calibrate_with_words(bases, samples, request, chosen);
  const bool centered = bases.size() == 1 && bases.front().is_bare_network() && request.options.empty() &&
                        !is_outside_network(bases.front().fingerprint());
  return centered ? center_on_cohort(bases.front(), std::move(samples), request, chosen)
                  : refit(bases, std::move(samples), request, chosen);
}

}  // namespace earmark::api
