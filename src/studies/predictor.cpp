#include "studies/predictor.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"
#include "studies/outlook.h"
#include "studies/pair_measures.h"
#include "studies/predictor_features.h"

namespace earmark {
namespace {

constexpr size_t kFewestLabeled = 10;
constexpr size_t kHeldOutFolds = 5;

// One speaker in each round: some of their utterances, and the label that the rest give.
struct Draws {
  Matrix features;
  std::vector<PerSide<double>> labels;
};

std::string group_of(const PredictorPlan& plan, const HeardSpeaker& speaker) {
  if (!plan.per_sex) return "";
  if (usual_sex(speaker.sex).empty())
    throw InputError("a predictor for each sex needs a manifest with a sex column, and there is none for '{}'",
                     speaker.name);
  return usual_sex(speaker.sex);
}

// `kOne`'s rounds, and then `kSeveral`'s.
Draws draws_of(const HeardSpeaker& speaker, size_t rounds, const PredictorFeatures& features,
               const DifficultyLabels& labels, Random random) {
  const size_t count = speaker.utterances.size();
  std::vector<size_t> unscored;
  std::vector<size_t> scored;
  for (size_t u = 0; u < count; ++u)
    (labels.has_recording(speaker.name, speaker.utterances[u].id) ? scored : unscored).push_back(u);
  Draws draws;
  std::vector<std::vector<size_t>> choices;
  for (size_t r = 0; r < 2 * rounds; ++r) {
    random.shuffle(unscored);
    random.shuffle(scored);
    std::vector<size_t>& chosen = choices.emplace_back(unscored);
    chosen.insert(chosen.end(), scored.begin(), scored.end());
    chosen.resize(r < rounds ? 1 : std::max(unscored.size(), count / 2));
    std::vector<std::string> ids(chosen.size());
    std::ranges::transform(chosen, ids.begin(), [&](size_t u) { return speaker.utterances[u].id; });
    draws.labels.push_back(r >= rounds && chosen.size() < 2 ? PerSide<double>{NAN, NAN} : labels.of(speaker.name, ids));
  }
  draws.features = features.of(speaker, choices);
  return draws;
}

// For one amount and side, among the speakers of one group.
class Course {
 public:
  Course(const PredictorPlan& plan, const std::vector<Draws>& draws, const std::vector<size_t>& members, Amount amount,
         Side side)
      : plan_(plan),
        draws_(draws),
        members_(members),
        side_(side),
        count_(draws.front().labels.size() / 2),
        first_(amount * count_) {}

  // Without the speakers of that fold.
  Learner learn(size_t held_out) const {
    Lessons lessons;
    size_t most_labeled = 0;
    for (size_t r = first_; r < first_ + count_; ++r) {
      std::vector<double> labels(members_.size());
      for (size_t m = 0; m < labels.size(); ++m)
        labels[m] = m % kHeldOutFolds == held_out ? NAN : draws_[members_[m]].labels[r][side_];
      const std::vector<double> places = percentiles(labels);
      size_t labeled = 0;
      for (size_t m = 0; m < places.size(); ++m) {
        if (std::isnan(places[m])) continue;
        lessons.features.append(draws_[members_[m]].features.row(r));
        lessons.places.push_back(places[m]);
        lessons.speakers.push_back(m / kHeldOutFolds + m);
        ++labeled;
      }
      most_labeled = std::max(most_labeled, labeled);
    }
    if (most_labeled < (held_out < kHeldOutFolds ? kFewestLabeled / 2 : kFewestLabeled)) return {};
    return plan_.stoll ? learn_by_svm(lessons, plan_.share, plan_.degrees[side_], plan_.ranked)
                       : learn_by_ridge(lessons, PredictorFeatures::trusted(side_));
  }

  // Each speaker is predicted by a learner that never saw them.
  std::vector<Round> examine() const {
    std::vector<Round> rounds(count_,
                              {std::vector<double>(members_.size(), NAN), std::vector<double>(members_.size(), NAN)});
    for (size_t fold = 0; fold < kHeldOutFolds; ++fold) {
      const Learner learner = learn(fold);
      for (size_t m = fold; learner.trained() && m < members_.size(); m += kHeldOutFolds) {
        for (size_t r = 0; r < count_; ++r) {
          rounds[r].predictions[m] = learner(draws_[members_[m]].features.row(first_ + r));
          rounds[r].labels[m] = draws_[members_[m]].labels[first_ + r][side_];
        }
      }
    }
    return rounds;
  }

 private:
  const PredictorPlan& plan_;
  const std::vector<Draws>& draws_;
  const std::vector<size_t>& members_;
  Side side_;
  size_t count_;
  size_t first_;
};

// Evidence can be large, so utterances go from the ends of the longest lists until the file is of a modest size.
std::vector<HeardSpeaker> crowd_to_keep(std::span<const HeardSpeaker> speakers) {
  constexpr size_t kMostPeople = 200;
  constexpr size_t kMostBytes = 64 << 20;
  std::vector<HeardSpeaker> crowd = crowd_among(speakers, kMostPeople);
  for (HeardSpeaker& person : crowd) {
    Random(1).shuffle(person.utterances);
    size_t kept = 0;
    for (size_t bytes = 0; kept < std::min(person.utterances.size(), PredictorFeatures::kUtterancesInCrowd) &&
                           bytes < kMostBytes / crowd.size();
         ++kept)
      bytes += person.utterances[kept].evidence.to_bytes().size();
    person.utterances.resize(kept);
  }
  return crowd;
}

}  // namespace

TrainedPredictor train_predictor(const PredictorPlan& plan, const Model* model, std::span<const HeardSpeaker> speakers,
                                 const DifficultyLabels& labels, int threads) {
  constexpr size_t kAmpleLessons = 1000;
  const size_t rounds = std::clamp<size_t>(kAmpleLessons / speakers.size(), 1, 10);
  TrainedPredictor trained{{plan}};
  Predictor& predictor = trained.predictor;
  if (!plan.stoll) predictor.crowd = crowd_to_keep(speakers);
  std::map<std::string, std::vector<size_t>> groups;
  for (size_t s = 0; s < speakers.size(); ++s) groups[group_of(plan, speakers[s])].push_back(s);
  const PredictorFeatures features(predictor, model, threads);
  std::vector<Draws> draws(speakers.size());
  parallel_for(speakers.size(), threads,
               [&](size_t s) { draws[s] = draws_of(speakers[s], rounds, features, labels, Random(s + 1)); });

  PerAmount<PerSide<std::vector<Round>>> examined;
  for (auto& [group, members] : groups) {
    Random(1).shuffle(members);
    auto& learners = predictor.learners[group];
    parallel_for(4, threads, [&, &members = members](size_t n) {
      const Course course(plan, draws, members, static_cast<Amount>(n / 2), kSides[n % 2]);
      learners[n / 2][n % 2] = course.learn(kHeldOutFolds);
      if (learners[n / 2][n % 2].trained())
        std::ranges::move(course.examine(), std::back_inserter(examined[n / 2][n % 2]));
    });
    for (const Side side : kSides) {
      if (learners[kOne][side].trained() || learners[kSeveral][side].trained()) continue;
      throw InputError(
          "fewer than {} speakers{} have both a recording in the manifest and, apart from it, {} trials in the scores; "
          "check that both spell the names alike",
          kFewestLabeled, group.empty() ? "" : fmt::format(" of sex '{}'", group),
          side == kAsTarget ? "target" : "nontarget");
    }
  }
  for (size_t n = 0; n < 4; ++n) trained.held_out[n / 2][n % 2] = measure_foresight(examined[n / 2][n % 2], plan.share);
  return trained;
}

std::vector<PerSide<double>> predict(const Predictor& predictor, const Model* model,
                                     std::span<const HeardSpeaker> speakers, int threads) {
  const PredictorFeatures features(predictor, model, threads);
  std::vector<PerSide<double>> predictions(speakers.size());
  parallel_for(speakers.size(), threads, [&](size_t s) {
    const HeardSpeaker& speaker = speakers[s];
    const auto found = predictor.learners.find(group_of(predictor.plan, speaker));
    if (found == predictor.learners.end())
      throw InputError("the predictor learned from nobody of sex '{}', which '{}' is", speaker.sex, speaker.name);
    std::vector<size_t> all(speaker.utterances.size());
    std::iota(all.begin(), all.end(), 0);
    const Matrix row = features.of(speaker, {all});
    const size_t amount = all.size() > 1 ? kSeveral : kOne;
    for (const Side side : kSides) {
      const Learner& fitting = found->second[amount][side];
      predictions[s][side] = (fitting.trained() ? fitting : found->second[1 - amount][side])(row.values());
    }
  });
  return predictions;
}

}  // namespace earmark
