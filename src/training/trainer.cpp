#include "training/trainer.h"

#include <algorithm>

#include <deque>
#include <set>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/parallel.h"
#include "recognizers/shared_hearing.h"
#include "scoring/calibration_parts.h"
#include "training/fitting.h"
#include "training/folds.h"

namespace earmark {
namespace {

bool are_enough(const Folds& folds) {
  return folds.speakers >= kFewestCalibratingSpeakers && folds.target_speakers >= kFewestTargetSpeakers;
}

Corpus hear_held_out(const Model& model, std::vector<Sample> samples, const SpeechBank& bank, const TrainingSet& set,
                     const TrainingJob& job) {
  std::set<std::string_view> left_out;
  for (const SpeechBank::LeftOut& one : bank.left_out()) left_out.insert(bank.entries()[one.entry].sample.id);
  std::erase_if(samples, [&](const Sample& sample) { return left_out.contains(sample.id); });
  Corpus corpus{std::vector<HeardSample>(samples.size()), job.same_session};
  corpus.copied = !bank.imported();
  const auto hear = [&](size_t i) { return hear_copies(model.embedders(), samples[i], job.listening, i); };
  std::optional<SharedHearing> shared;
  if (set.workspace().has_cluster()) {
    const auto as_list = [&](size_t i) {
      const Copies copies = hear(i);
      return std::vector(copies.begin(), copies.end());
    };
    shared.emplace(set.workspace(), model.embedders(),
                   SharedHearing::Plan{set.step_named("held out"), samples.size(), kCopies, as_list, job.threads});
  }
  Progress progress(job.on_progress, "Hearing the held-out speakers", samples.size());
  parallel_for(samples.size(), job.threads, [&](size_t i) {
    HeardSample& heard = corpus.samples[i] = {samples[i], shared ? Copies() : hear(i)};
    if (shared) std::ranges::move((*shared)(i), heard.copies.begin());
    for (Evidence& copy : heard.copies) copy.line = samples[i].line;
    progress.advance();
  });
  std::erase_if(corpus.samples, [](const HeardSample& heard) { return !heard.copies.front().usable(); });
  return corpus;
}

void allow_for_few_pairs(size_t pairs, Calibration& calibration) {
  const double share = margin_for_few_pairs(pairs);
  for (size_t t = 0; t < kTerms; ++t) {
    const auto shift = static_cast<float>(share * (calibration.rare[t] - calibration.common[t]));
    calibration.common[t] += shift;
    calibration.rare[t] += shift;
  }
}

Archive calibration_from_folds(const Folds& folds, const SpeechBank& bank, const TrainingJob& job) {
  constexpr size_t kAmpleSpeakers = 100;
  constexpr double kTargetTrials = 24'000;
  constexpr double kNontargetTrials = 180'000;
  const size_t turns = std::min(Folds::kCount, (kAmpleSpeakers * Folds::kCount + folds.speakers - 1) / folds.speakers);
  Model model = job.start;
  std::deque<TrialPool> pools;
  PooledTrials trials;
  size_t pairs = 0;
  for (size_t fold = 0; fold < turns; ++fold) {
    const TrainingSet set(bank, fold);
    if (!set.workspace().concerns(set.step_named(""))) continue;
    model.systems.clear();
    model.systems = job.make_systems(set);
    const Corpus corpus = hear_held_out(model, folds.to_calibrate_on(fold), bank, set, job);
    TrialPool& pool = pools.emplace_back(model, corpus, fold);
    const auto share = 1 / static_cast<double>(turns);
    pool.draw(
        model, [](const std::string&) { return true; },
        {share * kTargetTrials, share * kNontargetTrials, fold, job.threads}, trials);
    trials.speakers += pool.speakers();
    pairs += pool.speakers() * (pool.speakers() - 1) / 2;
  }
  Archive result;
  if (trials.targets.empty() || trials.nontargets.empty()) return result;
  result.header["speakers"] = trials.speakers;
  if (!job.start.plain) fit_fusion_of(model, trials);
  Calibration calibration =
      fit_calibration(std::move(trials), job.start.plain ? &*job.start.plain : nullptr, job.threads);
  if (!job.start.plain) allow_for_few_pairs(pairs, calibration);
  result.put("fusion", model.fusion);
  result.blobs["calibration"] = bytes_of(std::array{calibration});
  return result;
}

}  // namespace

bool can_calibrate(const std::vector<Sample>& samples, bool same_session) {
  return are_enough({samples, same_session});
}

TrainedModel train_model(TrainingJob job) {
  const std::string settings = fmt::format("{} {} {} {} {}", job.identity, job.listening.whole, job.listening.denoise,
                                           job.calibrate, job.same_session);
  const Workspace workspace(job.scratch, {settings, job.samples}, job.cluster, job.on_progress);
  if (workspace.resumed() && job.on_resume) job.on_resume();
  const Folds folds(std::move(job.samples), job.same_session);
  const SpeechBank bank(folds.entries, {workspace, job.listening, job.threads, job.on_progress});

  TrainedModel result{job.start, bank.entries().size() - bank.left_out().size()};
  for (const SpeechBank::LeftOut& one : bank.left_out())
    result.left_out.push_back({bank.entries()[one.entry].sample.id, one.error, one.seconds});
  if (result.recordings == 0) {
    const std::string& cause = result.left_out.front().error;
    throw InputError("there is nothing to train on: {}", cause.empty() ? "no speech was found" : cause);
  }
  std::set<std::string> names;
  for (const SpeechBank::Shard& shard : bank.shards()) {
    for (const SpeechBank::Piece& piece : shard.pieces) {
      result.seconds += bank.imported() ? 0 : piece.seconds;
      names.insert(bank.entries()[piece.entry].sample.speaker);
    }
  }
  result.speakers = names.size() - names.count("");

  Model& model = result.model;
  model.vouched = false;
  if (job.calibrate && are_enough(folds)) {
    const Archive fitted = workspace.once("calibration", [&] { return calibration_from_folds(folds, bank, job); });
    result.held_out_speakers = fitted.header.value("speakers", size_t{0});
    if (result.held_out_speakers > 0) {
      model.plain = values_of<Calibration>(fitted.blobs.at("calibration")).at(0);
      model.fusion = fitted.values("fusion");
      model.vouched = result.held_out_speakers >= kFewestVouchingSpeakers;
    }
  }
  model.systems = job.make_systems(TrainingSet(bank, std::nullopt));
  add_training_speakers(model, std::vector(names.begin(), names.end()));
  return result;
}

}  // namespace earmark
