#include "studies/crowd.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"

namespace earmark {

Recordings HeardSpeaker::recordings() const {
  Recordings all(utterances.size());
  std::ranges::transform(utterances, all.begin(), [](const Utterance& utterance) { return &utterance.evidence; });
  return all;
}

std::vector<Voiceprint> HeardSpeaker::voiceprints(const Model& model, Use use) const {
  std::vector<Recordings> each(utterances.size());
  std::ranges::transform(utterances, each.begin(),
                         [](const Utterance& utterance) { return Recordings{&utterance.evidence}; });
  return model.enroll(each, use, 1);
}

Level Level::mean(std::span<const Level> levels) {
  Level sum{0, 0, 0};
  double count = 0;
  for (const Level& level : levels) {
    if (std::isnan(level.score)) continue;
    sum = {sum.score + level.score, sum.llr + level.llr, sum.rarity + level.rarity};
    ++count;
  }
  return count == 0 ? Level() : Level{sum.score / count, sum.llr / count, sum.rarity / count};
}

Likeness Likeness::mean(std::span<const Likeness> all) {
  const auto mean_of = [&](Level Likeness::* part) {
    std::vector<Level> levels(all.size());
    std::ranges::transform(all, levels.begin(), part);
    return Level::mean(levels);
  };
  return {mean_of(&Likeness::usual), mean_of(&Likeness::high)};
}

std::vector<std::vector<Level>> levels_between(const Model& model, std::span<const Voiceprint> enrolled,
                                               std::span<const Voiceprint> tests) {
  std::vector<Trial> trials;
  for (uint32_t e = 0; e < enrolled.size(); ++e) {
    for (uint32_t t = 0; t < tests.size(); ++t) {
      if (comparable(enrolled[e], tests[t])) trials.push_back({e, t});
    }
  }
  const Matrix scores = model.system_scores(enrolled, tests, trials);
  std::vector<std::vector<Level>> levels(enrolled.size(), std::vector<Level>(tests.size()));
  for (size_t i = 0; i < trials.size(); ++i) {
    const auto [e, t, label] = trials[i];
    levels[e][t] = Level::of(model.compare(enrolled[e], tests[t], scores.row(i)));
  }
  return levels;
}

Level own_level(const HeardSpeaker& speaker, const std::vector<std::vector<Level>>& levels,
                std::span<const size_t> chosen) {
  std::vector<Level> within;
  std::vector<Level> across;
  for (const size_t a : chosen) {
    for (const size_t b : chosen) {
      const std::string& session = speaker.utterances[a].session;
      if (a != b)
        (!session.empty() && session == speaker.utterances[b].session ? within : across).push_back(levels[a][b]);
    }
  }
  return Level::mean(across.empty() ? within : across);
}

Level own_level(const Model& model, const HeardSpeaker& speaker, std::span<const Voiceprint> utterances) {
  std::vector<size_t> all(utterances.size());
  std::iota(all.begin(), all.end(), 0);
  return own_level(speaker, levels_between(model, utterances, utterances), all);
}

std::vector<size_t> Crowd::choose(std::span<const std::string> names, size_t most) {
  std::vector<std::pair<int64_t, size_t>> hashed(names.size());
  for (size_t i = 0; i < names.size(); ++i) hashed[i] = {lot_of(names[i]), i};
  std::vector<size_t> chosen(std::min(most, names.size()));
  std::ranges::partial_sort(hashed, hashed.begin() + std::ssize(chosen));
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = hashed[i].second;
  return chosen;
}

Crowd::Crowd(const Model& model, std::span<const HeardSpeaker> people, size_t utterances_each, int threads)
    : model_(model) {
  std::vector<Recordings> each;
  for (const HeardSpeaker& person : people) {
    const size_t count = std::min(utterances_each, person.utterances.size());
    for (size_t n = 0; n < count; ++n) {
      each.push_back({&person.utterances[n * person.utterances.size() / count].evidence});
      owners_.push_back(person.name);
    }
  }
  tests_ = model.enroll(each, Use::as_test, threads);
}

std::vector<Likeness> Crowd::likeness(std::span<const Voiceprint> enrolled, const std::string& name) const {
  std::vector<Likeness> found;
  for (const std::vector<Level>& row : levels_between(model_, enrolled, tests_)) {
    std::vector<Level> strangers;
    for (size_t t = 0; t < row.size(); ++t) {
      if (!std::isnan(row[t].score) && owners_[t] != name) strangers.push_back(row[t]);
    }
    Likeness& likeness = found.emplace_back(Likeness{Level::mean(strangers), {}});
    const size_t highest = (strangers.size() + 9) / 10;
    for (double Level::* part : {&Level::score, &Level::llr, &Level::rarity}) {
      if (std::isnan(likeness.usual.*part)) continue;
      std::ranges::nth_element(strangers, strangers.begin() + static_cast<ptrdiff_t>(highest - 1), std::greater(),
                               part);
      likeness.high.*part = Level::mean(std::span(strangers).first(highest)).*part;
    }
  }
  return found;
}

}  // namespace earmark
