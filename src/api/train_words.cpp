#include "api/train_words.h"

#include <algorithm>
#include <utility>

#include "api/batch.h"
#include "base/text.h"
#include "hearing/transcript.h"
#include "recognizers/model_file.h"
#include "text/text_file.h"
#include "training/fitting.h"
#include "training/folds.h"
#include "training/word_trainer.h"

namespace earmark::api {
namespace {

// With as many cues as it can have of those that are `wanted`.
Evidence read_with_cues(const Sample& sample, Cues wanted) {
  const bool audible = wanted == Cues::intonation && !sample.is_text;
  return hear_voice({}, sample, {.keep_seconds = audible ? 1.0 : 0.0, .words = Cues::words}).evidence;
}

std::vector<WordSample> read_texts(const std::vector<Sample>& samples, Cues wanted, const Settings& settings,
                                   std::vector<Failure>& failures) {
  constexpr size_t kMostBytes = size_t{1} << 30;
  std::vector<WordSample> texts;
  size_t bytes = 0;
  hear_each(
      samples, settings,
      [&](size_t i) { return has_words(samples[i]) ? read_with_cues(samples[i], wanted) : Evidence(); },
      [&](size_t i, const Evidence& evidence) {
        if (!evidence.text) return;
        bytes += evidence.text->spelling().size();
        if (bytes > kMostBytes) throw InputError("training takes up to 1 GB of text; choose some with --where");
        texts.push_back({samples[i], *evidence.text});
      },
      [&](size_t, Failure failure) { failures.push_back(std::move(failure)); }, 8);
  if (texts.empty()) {
    throw InputError("there is nothing to train on: {}", failures.empty()
                                                             ? "this method takes texts, or a column text or transcript"
                                                             : failures.front().error);
  }
  if (const size_t wordless = samples.size() - texts.size() - failures.size(); wordless > 0)
    settings.notice(fmt::format("left out {} with no words", count_of(wordless, "recording")));
  return texts;
}

Cues cues_of_all(const std::vector<WordSample>& texts, Cues wanted, const Settings& settings) {
  const auto [poorest, richest] =
      std::ranges::minmax_element(texts, {}, [](const WordSample& one) { return one.text.cues(); });
  const Cues common = std::min(wanted, poorest->text.cues());
  if (common < std::min(wanted, richest->text.cues())) {
    settings.notice(fmt::format("{0} are not used, as {1} has no {0}",
                                common == Cues::words ? "word times" : "pitch and loudness", poorest->sample.id));
  }
  return common;
}

TrainedWords fit_words(WordJob job, const FitRequest& request, const Settings& settings) {
  job.same_session = request.same_session;
  job.threads = settings.thread_count();
  job.on_progress = settings.on_progress;
  return train_words(job);
}

std::vector<std::string> speakers_of(const std::vector<WordSample>& texts) {
  std::vector<std::string> names(texts.size());
  std::ranges::transform(texts, names.begin(), [](const WordSample& one) { return one.sample.speaker; });
  return names;
}

// The systems of all of them, calibrated on these speakers.
void refit_words(const std::vector<Model>& bases, const std::vector<Sample>& samples, const CalibrateRequest& request,
                 const Settings& settings, Model& model, Calibrated& result) {
  WordModel all;
  for (const Model& base : bases) {
    if (base.words) std::ranges::copy(base.words->systems, std::back_inserter(all.systems));
  }
  for (WordSystem& system : all.systems) system.recipe.equal_weight = system.recipe.equal_weight && bases.size() == 1;
  WordJob job{read_texts(samples, all.cues(), settings, result.failures), [&](auto) { return all.systems; }, false};
  for (const WordSample& one : job.samples) require_cues(one.text, all.cues(), one.sample.id);
  result.recordings = job.samples.size();
  add_training_speakers(model, speakers_of(job.samples));
  TrainedWords trained = fit_words(std::move(job), request, settings);
  if (trained.held_out_speakers == 0) throw InputError("{}: {}", request.manifest.string(), too_few_speakers(request));
  result.fitted_speakers = trained.held_out_speakers;
  model.words = std::make_shared<WordModel>(std::move(trained.model));
}

std::vector<Trial> pairs_among(const std::vector<Sample>& samples, bool same_session_counts) {
  std::vector<Trial> trials;
  for (uint32_t a = 0; a < samples.size(); ++a) {
    for (uint32_t b = a + 1; b < samples.size(); ++b) {
      if (samples[a].id == samples[b].id || (!same_session_counts && same_session(samples[a], samples[b]))) continue;
      trials.push_back({a, b, samples[a].speaker == samples[b].speaker ? Label::target : Label::nontarget});
    }
  }
  return trials;
}

void fit_joint(std::vector<Sample> samples, const CalibrateRequest& request, const Settings& settings, Model& model,
               Calibrated& result) {
  std::erase_if(samples,
                [](const Sample& sample) { return sample.speaker.empty() || sample.is_text || !has_words(sample); });
  if (!can_calibrate(samples, request.same_session))
    throw InputError("{}: among the recordings with transcripts, {}", request.manifest.string(),
                     too_few_speakers(request));
  const Folds folds(std::exchange(samples, {}), request.same_session);
  for (size_t fold = 0; fold < Folds::kCount; ++fold)
    std::ranges::move(folds.to_calibrate_on(fold), std::back_inserter(samples));
  const Ears ears = open_ears(model, settings, samples);
  std::vector<Evidence> evidence(samples.size());
  hear_each(
      samples, settings, [&](size_t i) { return ears.hear(samples[i]).evidence; },
      [&](size_t i, Evidence heard) { evidence[i] = std::move(heard); },
      [&](size_t, Failure failure) { result.failures.push_back(std::move(failure)); });
  std::vector<Recordings> people(samples.size());
  for (size_t i = 0; i < people.size(); ++i) people[i] = {&evidence[i]};
  const std::vector<Voiceprint> voices = model.enroll(people, Use::both, settings.thread_count());
  const std::vector<Trial> trials = pairs_among(samples, request.same_session);
  const Matrix scores = model.system_scores(voices, voices, trials, settings.thread_count());
  std::vector<Joint::Trial> both;
  for (size_t i = 0; i < trials.size(); ++i) {
    const Voiceprint& a = voices[trials[i].enrollment];
    const Voiceprint& b = voices[trials[i].test];
    if (const auto words = share_voice(a, b) ? model.words_beside_voice(a, b, scores.row(i)) : std::nullopt)
      both.push_back({model.compare_voices(a, b, scores.row(i).first(model.systems.size())), *words,
                      trials[i].label == Label::target});
  }
  if (const auto targets = std::ranges::count(both, true, &Joint::Trial::target);
      targets == 0 || targets == std::ssize(both)) {
    throw InputError("{}: its transcripts are too short for {}, unlike what that learned from, or all of one script",
                     request.manifest.string(), model.words->name);
  }
  model.joint = Joint::fit(both, folds.speakers);
  result.recordings = samples.size();
  result.fitted_speakers = folds.speakers;
  result.words_weight = model.joint.words_weight;
}

}  // namespace

Trained train_on_words(const TrainRequest& request, Recipe recipe, const Settings& settings) {
  if (!settings.model.empty()) throw InputError("--model means nothing to this method; the model to write is --out");
  if (request.balance) throw InputError("--balance means nothing to this method");
  const std::vector<Sample> samples = read_samples({.manifest = request.manifest}, settings);
  protect_inputs(
      request.out,
      {request.manifest, request.method, request.options.contains("key-list") ? request.options.at("key-list") : ""},
      samples, settings);
  // It holds counts of what people wrote.
  OutputFile out(request.out, OutputFile::Access::owner_only);
  Trained result{request.method, request.out};
  const Cues wanted = std::ranges::max(recipe.words, {}, &WordRecipe::cues).cues;
  WordJob job{.samples = read_texts(samples, wanted, settings, result.failures), .calibrate = request.calibrate};
  const Cues common = cues_of_all(job.samples, wanted, settings);
  for (WordRecipe& system : recipe.words) {
    if (!system.key_list.empty() && system.cues > Cues::words && common == Cues::words)
      throw InputError("a key-list for speech needs word times, from a CTM or Whisper's JSON for each text");
    system.cues = std::min(system.cues, common);
  }
  job.make_systems = [&](std::span<const LabeledText> texts) {
    std::vector<WordSystem> systems;
    systems.reserve(recipe.words.size());
    for (const WordRecipe& system : recipe.words)
      systems.push_back(WordSystem::train(texts, system, settings.thread_count()));
    return systems;
  };
  result.recordings = job.samples.size();
  for (const WordSample& one : job.samples) result.words += one.text.length();
  Model model{.name = request.method};
  add_training_speakers(model, speakers_of(job.samples));
  TrainedWords trained = fit_words(std::move(job), request, settings);
  if (request.calibrate && trained.held_out_speakers == 0)
    settings.notice(too_few_speakers(request) + ". The model scores and ranks, but gives no ratio and no decision");
  result.recipe = recipe;
  result.speakers = trained.speakers;
  result.held_out_speakers = trained.held_out_speakers;
  result.calibrated = trained.model.calibration.has_value();
  result.vouched = trained.model.vouched;
  model.words = std::make_shared<WordModel>(std::move(trained.model));
  out.write(model_to_bytes(model));
  out.commit();
  return result;
}

Calibrated calibrate_with_words(const std::vector<Model>& bases, const std::vector<Sample>& samples,
                                const CalibrateRequest& request, const Settings& settings) {
  if (!request.options.empty())
    throw InputError("--{} means nothing to a model of words", request.options.begin()->first);
  const auto hears = [](const Model& base) { return !base.systems.empty(); };
  const auto reads = [](const Model& base) { return base.words != nullptr; };
  const auto voice = std::ranges::find_if(bases, hears);
  if (std::ranges::count_if(bases, hears) > 1 || (voice != bases.end() && !voice->plain))
    throw InputError("words join one calibrated model of voices; calibrate or fuse the voices' models first");
  OutputFile out(request.out, OutputFile::Access::owner_only);
  Calibrated result{.out = request.out};
  Model model = voice != bases.end() ? *voice : Model();
  model.words = std::ranges::find_if(bases, reads)->words;
  for (const Model& base : bases) {
    result.base += (result.base.empty() ? "" : " + ") + base.name;
    add_training_speakers(model, base.training_speakers);
  }
  model.name = result.base;
  warn_of_training_speakers(model, samples, settings);
  if (voice == bases.end() || std::ranges::count_if(bases, reads) > 1 || !model.words->calibration)
    refit_words(bases, samples, request, settings, model, result);
  if (voice != bases.end()) fit_joint(samples, request, settings, model, result);
  result.vouched = model.words->vouched;
  out.write(model_to_bytes(model));
  out.commit();
  return result;
}

}  // namespace earmark::api
