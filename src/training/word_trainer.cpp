#include "training/word_trainer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/random.h"
#include "math/statistics.h"
#include "scoring/calibration_parts.h"
#include "scoring/fusion.h"
#include "training/fitting.h"
#include "training/trainer.h"
#include "training/word_trials.h"

namespace earmark {
namespace {

// In an order that is random, and the same for any order of the manifest's speakers. Unlabeled texts come last, each
// as a person.
std::vector<Writer> writers_of(std::span<const WordSample> samples, size_t& labeled) {
  std::map<std::string_view, Writer> by_name;
  for (const WordSample& one : samples) by_name[one.sample.speaker].push_back(&one);
  std::vector<Writer> people;
  for (const auto& [name, own] : by_name) {
    if (!name.empty()) people.push_back(own);
  }
  Random(1).shuffle(people);
  labeled = people.size();
  for (const WordSample* one : by_name[""]) people.push_back({one});
  return people;
}

std::vector<LabeledText> texts_of(std::span<const Writer> people) {
  std::vector<LabeledText> texts;
  for (uint32_t p = 0; p < people.size(); ++p) {
    for (const WordSample* one : people[p]) texts.push_back({&one->text, p});
  }
  return texts;
}

void fit_fusion_of(WordModel& model, WordTrials& trials) {
  constexpr double kRidge = 0.002;
  const bool equal =
      std::ranges::all_of(model.systems, [](const WordSystem& system) { return system.recipe.equal_weight; });
  Matrix scores = trials.scores;
  // The amount of text moves some systems' scores far more than its author does.
  for (size_t s = 0; !equal && s < scores.columns(); ++s) {
    for (size_t i = 0; i < scores.rows(); ++i) trials.list[i].score = scores.row(i)[s];
    const WordCalibration& own = model.scales.emplace_back(WordCalibration::fit(trials.list));
    for (size_t i = 0; i < scores.rows(); ++i)
      scores.row(i)[s] = own.strangers(trials.list[i].amounts)(scores.row(i)[s]);
  }
  Matrix targets;
  Matrix nontargets;
  for (size_t i = 0; i < scores.rows(); ++i) (trials.list[i].target ? targets : nontargets).append(scores.row(i));
  model.fusion = fit_fusion(targets, nontargets, kRidge);
  model.fusion.pop_back();
  const Matrix of_systems = transpose(nontargets);
  for (size_t s = 0; equal && s < of_systems.rows(); ++s)
    model.fusion[s] = static_cast<float>(1 / (moments(of_systems.row(s)).deviation + 1e-9));
}

// Few speakers are dealt again and again, so that most pairs of them meet.
void draw_held_out(std::vector<Writer> people, size_t labeled, const WordJob& job, WordTrials& trials) {
  constexpr size_t kMostHeldOut = 100;
  const size_t held = std::min(kMostHeldOut, !job.learns ? labeled : labeled < 60 ? labeled / 2 : labeled / 3);
  const size_t rounds = std::clamp<size_t>(128 / held + (labeled < 2 * kMostHeldOut && job.learns ? 1 : 0), 1, 8);
  Progress progress(job.on_progress, "Calibrating", rounds);
  Random random(2);
  const auto end = people.begin() + static_cast<ptrdiff_t>(labeled);
  for (size_t round = 0; round < rounds; ++round) {
    if (round % (labeled / held) == 0) {
      std::vector<Writer> dealt(people.begin(), end);
      random.shuffle(dealt);
      std::ranges::move(dealt, people.begin());
    } else {
      std::rotate(people.begin(), people.begin() + static_cast<ptrdiff_t>(held), end);
    }
    const WordModel model{.systems = job.make_systems(texts_of(std::span(people).subspan(held)))};
    trials.draw(model, std::span(people).first(held), {job.same_session, round, job.threads});
    progress.advance();
  }
}

Tokens tokens_that_tell_the_kind(const WordModel& model) {
  const auto is_for_prose = [](const WordSystem& system) {
    const Tokens first = system.recipe.parts.empty() ? Tokens::prose : system.recipe.parts.front().tokens;
    return first == Tokens::prose || first == Tokens::letters ||
           (first == Tokens::keys && system.recipe.cues == Cues::words);
  };
  return std::ranges::any_of(model.systems, is_for_prose) ? Tokens::prose : Tokens::words;
}

}  // namespace

TrainedWords train_words(const WordJob& job) {
  TrainedWords trained;
  const std::vector<Writer> people = writers_of(job.samples, trained.speakers);
  const std::vector<LabeledText> texts = texts_of(people);
  WordModel& model = trained.model;
  model.systems = job.make_systems(texts);
  std::vector<Sample> samples(job.samples.size());
  std::ranges::transform(job.samples, samples.begin(), &WordSample::sample);
  if (!job.calibrate || !can_calibrate(samples, job.same_session)) return trained;

  WordTrials trials;
  draw_held_out(people, trained.speakers, job, trials);
  const auto targets = static_cast<size_t>(std::ranges::count(trials.list, true, &WordTrial::target));
  if (targets == 0 || targets == trials.list.size()) return trained;
  if (model.systems.size() > 1) fit_fusion_of(model, trials);
  for (size_t i = 0; i < trials.list.size(); ++i)
    trials.list[i].score = static_cast<float>(model.fuse(trials.scores.row(i), trials.list[i].amounts));
  // Systems that learned from only some of the speakers find strangers more alike than the last ones will. That is
  // caution enough until a test is so long that nothing varies but the pair of people.
  const auto margin = static_cast<float>(margin_for_few_pairs(trials.pairs.size()));
  model.calibration = WordCalibration::fit(trials.list, {job.learns ? 0 : margin, margin});
  model.familiarity = Familiarity::fit(texts, tokens_that_tell_the_kind(model), job.threads);
  trained.held_out_speakers = trials.speakers.size();
  model.vouched = trained.held_out_speakers >= kFewestVouchingSpeakers;
  return trained;
}

}  // namespace earmark
