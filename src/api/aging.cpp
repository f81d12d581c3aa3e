#include "api/aging.h"

#include <algorithm>

#include "api/audit.h"
#include "api/batch.h"
#include "api/outputs.h"
#include "api/score_voices.h"
#include "base/text.h"
#include "hearing/imported.h"
#include "report/aging_figures.h"
#include "report/aging_findings.h"
#include "report/aging_page.h"
#include "studies/aging_plan.h"

namespace earmark::api {
namespace {

// Their files' names, or their paths where those are alike.
std::vector<std::string> system_names(const std::vector<Path>& paths) {
  std::vector<std::string> names;
  for (const Path& path : paths) {
    if (std::ranges::count(paths, path) > 1) throw InputError("{} is given twice", path.string());
    const bool alike = std::ranges::count(paths, path.filename(), &Path::filename) > 1;
    names.push_back((alike ? path : path.filename()).string());
  }
  return names;
}

AgedSystem& add_aged_system(std::string name, ScoreTable& table, Direction direction, const Settings& settings,
                            AgingStudy& study) {
  const double threshold = orient_and_measure(table, direction, {.threads = settings.thread_count()}).eer_threshold;
  for (std::string& sentence : table.inferred) {
    if (std::ranges::count(study.inferred, sentence) == 0) study.inferred.push_back(std::move(sentence));
  }
  return study.systems.emplace_back(
      AgedSystem{std::move(name), measure_aging(table, threshold, study.resampling), table.targets.unscored});
}

void study_score_files(const AgingRequest& request, const Settings& settings, AgingStudy& study) {
  std::vector<Path> paths = request.other_scores;
  paths.insert(paths.begin(), request.files.scores);
  const std::vector<std::string> names = system_names(paths);
  ScoreFiles files = request.files;
  for (size_t s = 0; s < paths.size(); ++s) {
    files.scores = paths[s];
    ScoreTable table = read_score_table(files, {false, settings.thread_count(), settings.on_progress, true});
    add_aged_system(names[s], table, request.direction, settings, study);
  }
}

// A file that cannot be read has been reported by its recognizer.
std::vector<PitchAndEnergy> measure_drift(const AgingPlan& plan, const Settings& settings) {
  constexpr double kSecondsMeasured = 120;
  std::vector<PitchAndEnergy> measured(plan.samples().size());
  hear_each(
      plan.samples(), settings,
      [&](size_t i) { return PitchAndEnergy::of(read_voice(plan.samples()[i], kSecondsMeasured)); },
      [&](size_t i, const PitchAndEnergy& found) { measured[i] = found; }, [](size_t, const Failure&) {});
  return plan.drift(measured);
}

Aging aging_without(std::span<const PitchAndEnergy> drift, bool energy_too, const AgingPlan& plan, const Model& model,
                    const Settings& settings) {
  // Each is held whole.
  constexpr double kSecondsAltered = 600;
  const auto altered = [&](size_t i) {
    return without_drift(read_voice(plan.samples()[i], kSecondsAltered),
                         {drift[i].semitones, energy_too ? drift[i].decibels : 0});
  };
  const Voices voices = hear_voices_to_score(plan.samples(), {}, model, {.raw = true, .sound = altered}, settings);
  return measure_aging(plan.score(model, voices.prints, settings.thread_count()), NAN, {.resamples = 0});
}

void study_manifest(const AgingRequest& request, const Settings& settings, Aged& result) {
  const Sources sources{.manifest = request.manifest};
  std::vector<Sample> listed = read_samples(sources, settings);
  protect_inputs(request.html, {request.models.begin(), request.models.end()}, listed, settings);
  std::vector<Model> models;
  std::vector<SystemRecipe> recipes;
  for (const std::string& name : request.models.empty() ? std::vector{settings.model} : request.models) {
    Settings own = settings;
    own.model = name;
    models.push_back(choose_model(own, {}, needs_of_scores(listed)));
    std::ranges::copy(recipes_of(models.back()), std::back_inserter(recipes));
  }
  std::vector<Path> paths;
  std::ranges::transform(models, std::back_inserter(paths), &Model::name);
  const std::vector<std::string> names = system_names(paths);
  add_lines(recipes, sources, settings, listed);
  const AgingPlan plan(request.manifest.string(), std::move(listed));
  const std::vector<Sample>& samples = plan.samples();
  AgingStudy& study = result.study;
  study.inferred.push_back(fmt::format("{}: {} with a speaker and a date or age, and {} without.", study.name,
                                       count_of(samples.size(), "recording"), with_commas(plan.left_out())));

  const bool all_audio =
      std::ranges::none_of(samples, [](const Sample& one) { return one.is_text || is_imported(one); });
  std::vector<PitchAndEnergy> drift;
  for (size_t s = 0; s < models.size(); ++s) {
    Voices voices = hear_voices_to_score(samples, {}, models[s], {.raw = true}, settings);
    for (Failure& failure : voices.failures) {
      if (s == 0 || std::ranges::count(result.failures, failure.file, &Failure::file) == 0)
        result.failures.push_back(std::move(failure));
    }
    ScoreTable table = plan.score(models[s], voices.prints, settings.thread_count());
    AgedSystem& system = add_aged_system(names[s], table, Direction::higher, settings, study);
    if (!request.explain || !all_audio || models[s].systems.empty() || !system.aging.within_speaker.decays()) continue;
    if (drift.empty()) drift = measure_drift(plan, settings);
    const AgingCauses causes = explain_decay(system.aging, aging_without(drift, false, plan, models[s], settings),
                                             aging_without(drift, true, plan, models[s], settings), study.resampling);
    if (!std::isnan(causes.both.value)) system.causes = causes;
  }
}

}  // namespace

Aged aging(const AgingRequest& request, const Settings& settings) {
  settings.check();
  check_resamples(request.resampling.resamples);
  const bool from_scores = !request.files.scores.empty();
  if (from_scores != request.manifest.empty())
    throw InputError("give either --manifest, with dated recordings, or a file of scores");
  if (!request.other_scores.empty() &&
      (request.files.key == "-" || std::ranges::count(request.files.metadata, "-") > 0))
    throw InputError("standard input ('-') can be read only once, and each system reads the key and metadata");
  Outputs outputs(request.files, settings);
  outputs.protect(request.manifest);
  for (const Path& path : request.other_scores) outputs.protect(path);
  outputs.keep_figures_in(request.figures);
  OutputFile* html = outputs.open(request.html);

  Aged result{{(from_scores ? request.files.scores : request.manifest).string(), request.resampling,
               request.direction == Direction::lower}};
  AgingStudy& study = result.study;
  from_scores ? study_score_files(request, settings, study) : study_manifest(request, settings, result);
  if (study.systems.size() > 1) {
    std::vector<const Aging*> systems;
    systems.reserve(study.systems.size());
    for (const AgedSystem& system : study.systems) systems.push_back(&system.aging);
    study.comparison = compare_aging(systems, study.resampling);
  }
  if (html != nullptr || !request.figures.empty()) {
    const auto figures = report::draw_aging(study);
    if (html != nullptr) html->write(report::page(study, figures, request.command));
    for (const auto& of_system : figures) {
      for (const report::Figure& figure : of_system) outputs.add(figure);
    }
  }
  result.findings = report::findings(study);
  result.cautions = report::cautions(study);
  result.written = outputs.commit();
  return result;
}

}  // namespace earmark::api
