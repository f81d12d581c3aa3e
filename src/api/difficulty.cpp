// Training predictors of difficult speakers, and predicting with one or without.
#include "api/difficulty.h"

#include <algorithm>
#include <numeric>

#include "api/outputs.h"
#include "api/population.h"
#include "api/store_difficulty.h"
#include "base/parallel.h"
#include "studies/lambs.h"
#include "studies/outlook.h"
#include "studies/predictor.h"

namespace earmark::api {
namespace {

size_t choice_among(std::string_view flag, const std::string& word, const std::array<std::string_view, 3>& words) {
  const auto* found = std::ranges::find(words, word);
  if (found == words.end())
    throw InputError("{} is '{}', and has to be {}, {} or {}", flag, word, words[0], words[1], words[2]);
  return static_cast<size_t>(found - words.begin());
}

PredictorPlan plan_of(const PredictorRequest& request, const Settings& settings) {
  if (!request.preset.empty() && request.preset != "stoll")
    throw InputError("--preset is '{}', and the only one is stoll", request.preset);
  if (!(request.share >= 0.05 && request.share <= 0.5))
    throw InputError("--share is {}, and has to be from 0.05 to 0.5", request.share);
  PredictorPlan plan{
      .stoll = !request.preset.empty(), .per_sex = request.per_sex, .share = request.share, .ranked = request.ranked};
  if (!plan.stoll && (!request.kernel.empty() || !request.statistics.empty() || !request.ranked))
    throw InputError("--kernel, --statistics and --no-rank are for --preset stoll");
  if (plan.stoll && !settings.model.empty())
    throw InputError("--preset stoll uses no model; it learns from the scores and the audio");
  if (!request.kernel.empty())
    plan.degrees.fill(1 + static_cast<int>(choice_among("--kernel", request.kernel, {"linear", "quadratic", "cubic"})));
  if (!request.statistics.empty())
    plan.statistics =
        static_cast<Statistics>(choice_among("--statistics", request.statistics, {"measures", "spectrum", "cepstra"}));
  return plan;
}

Population::Depth depth_for(const PredictorPlan& plan) {
  return plan.stoll ? Population::Depth::statistics : Population::Depth::norms;
}

void predict_untrained(const Population& population, const Settings& settings, Predictions& result) {
  const Model model = population.model();
  const std::vector<HeardSpeaker> people = population.speakers(model, Population::Depth::evidence, result.failures);
  if (!model.calibrated() && people.size() < 3)
    throw InputError("{} is not calibrated, so it takes three speakers or more to tell what a high score is",
                     model.name);
  std::vector<size_t> everyone(people.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  result.model = model.name;
  result.speakers = predict_among(model, {people, everyone, people.size()}, settings);
  const LambThresholds lambs(model, crowd_among(people), settings.thread_count());
  parallel_for(people.size(), settings.thread_count(),
               [&](size_t p) { result.speakers[p].threshold_raise = lambs.raise_for(people[p]); });
}

void predict_trained(const Population& population, const Path& path, const Settings& settings, Predictions& result) {
  const MappedFile file(path);
  Predictor predictor = Predictor::from_bytes(file.bytes(), path.string());
  Model model;
  if (!predictor.plan.stoll) {
    model = choose_model(settings, StoreModel{predictor.model, predictor.fingerprint});
    model.words.reset();
    if (model.fingerprint() != predictor.fingerprint)
      throw ModelError("{}: it was trained with {}, and cannot be used with {}", path.string(), predictor.model,
                       model.name);
    require_fit(model, population.stored_model(), settings.store_path());
    predictor.read_crowd(file.bytes(), path.string(), model);
  }
  const std::vector<HeardSpeaker> people = population.speakers(model, depth_for(predictor.plan), result.failures);
  const auto predictions = predict(predictor, &model, people, settings.thread_count());
  result.model = model.name;
  for (size_t p = 0; p < people.size(); ++p)
    result.speakers.push_back({people[p].name, people[p].utterances.size(), predictions[p]});
}

PerSide<Foresight> check_against(const ScoreTable& table, const Population& population,
                                 const std::vector<Prediction>& speakers) {
  const DifficultyLabels labels({table.cast, table.targets, table.nontargets});
  PerSide<Round> rounds;
  for (const Prediction& prediction : speakers) {
    std::vector<std::string> heard;
    for (const Sample& sample :
         std::ranges::equal_range(population.samples(), prediction.speaker, {}, &Sample::speaker))
      heard.push_back(sample.id);
    const PerSide<double> own = labels.of(prediction.speaker, heard);
    for (const Side side : kSides) {
      rounds[side].predictions.push_back(prediction.difficulty[side]);
      rounds[side].labels.push_back(own[side]);
    }
  }
  const auto check = [&](Side side) { return measure_foresight({&rounds[side], 1}, PredictorPlan().share); };
  const PerSide<Foresight> found = {check(kAsTarget), check(kAsImpostor)};
  if (found[kAsTarget].speakers + found[kAsImpostor].speakers == 0)
    throw InputError("{}: it has no trials of these speakers but with the very recordings that the prediction heard",
                     table.name);
  return found;
}

}  // namespace

ScoreTable read_system_scores(const GivenScores& scores, const Settings& settings) {
  ScoreTable table = read_score_table(scores.files, {false, settings.thread_count(), settings.on_progress});
  orient_and_measure(table, scores.direction, {.threads = settings.thread_count()});
  if (!table.cast.speakers.empty()) keep_trials_with_speakers(table);
  if (table.cast.speakers.empty() || table.targets.scores.empty() || table.nontargets.scores.empty())
    throw InputError("{}: its speakers are not known; name them with --meta or --id-pattern", table.name);
  return table;
}

PredictorTrained train_difficulty(const PredictorRequest& request, const Settings& settings) {
  const PredictorPlan plan = plan_of(request, settings);
  const Population population(request.manifest, settings);
  Outputs outputs(request.scores.files, settings);
  protect_inputs(request.out, {request.manifest}, population.samples(), settings);
  OutputFile* out = outputs.open(request.out);
  const ScoreTable table = read_system_scores(request.scores, settings);
  const Model model = plan.stoll ? Model() : population.model();
  if (!plan.stoll && model.systems.empty())
    throw InputError("a predictor is trained on voices, and {} knows only words", model.name);
  PredictorTrained result{request.out, plan.stoll ? "stoll" : "ridge", model.name, table.column, 0, plan.share};
  const std::vector<HeardSpeaker> people = population.speakers(model, depth_for(plan), result.failures);
  auto [predictor, held_out] = train_predictor(
      plan, &model, people, DifficultyLabels({table.cast, table.targets, table.nontargets}), settings.thread_count());
  predictor.model = store_model_of(model).name;
  predictor.fingerprint = model.fingerprint();
  out->write(predictor.to_bytes());
  outputs.commit();
  result.speakers = people.size();
  result.from_one = held_out[kOne];
  result.from_several = held_out[kSeveral];
  return result;
}

Predictions predict_difficulty(const PredictRequest& request, const Settings& settings) {
  if (!(request.threshold >= 0 && request.threshold <= 1))
    throw InputError("--threshold is {}, and has to be from 0 to 1", request.threshold);
  const Population population(request.manifest, settings);
  const auto table =
      request.scores.files.scores.empty() ? std::nullopt : std::optional(read_system_scores(request.scores, settings));
  Predictions result{"", request.predictor, request.threshold};
  if (request.predictor.empty()) {
    predict_untrained(population, settings, result);
  } else {
    predict_trained(population, request.predictor, settings, result);
  }
  if (table) result.check = check_against(*table, population, result.speakers);
  return result;
}

}  // namespace earmark::api
