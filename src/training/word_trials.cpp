#include "training/word_trials.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "base/random.h"
#include "data/trials.h"

namespace earmark {
namespace {

struct Sides {
  struct Side {
    size_t person;
    Writer sources;
  };

  void add(size_t person, const Writer& sources, double words, Random& random) {
    list.push_back({person, sources});
    Writings& own = writings.emplace_back();
    for (const WordSample* source : sources) {
      const auto share = static_cast<size_t>(words / static_cast<double>(sources.size()));
      own.push_back(share >= source->text.length() ? &source->text
                                                   : &cuts.emplace_back(source->text.part(share, random.uniform())));
    }
  }

  std::vector<Side> list;
  std::vector<Writings> writings;
  std::deque<Text> cuts;
  std::vector<Wordprint> prints;
};

double log_uniform(double least, double most, Random& random) {
  return least * std::pow(std::max(1.0, most / least), random.uniform());
}

double length_of(const Writer& sources) {
  double words = 0;
  for (const WordSample* source : sources) words += static_cast<double>(source->text.length());
  return words;
}

constexpr double kShortestCut = 40;

Sides tests_of(std::span<const Writer> people, size_t wanted, Random& random) {
  constexpr double kLongestTest = 10'000;
  Sides tests;
  for (size_t p = 0; p < people.size(); ++p) {
    const auto distinct = std::max(people[p].size(), static_cast<size_t>(length_of(people[p]) / 500));
    const size_t first = random.below(people[p].size());
    for (size_t n = 0; n < std::min(distinct, std::max<size_t>(2, wanted / people.size())); ++n) {
      const Writer source = {people[p][(first + n) % people[p].size()]};
      // A short text is as often whole as not.
      tests.add(p, source, log_uniform(kShortestCut, std::min(kLongestTest, 8 * length_of(source)), random), random);
    }
  }
  return tests;
}

Sides list_of(std::span<const Writer> people, size_t size, Random& random) {
  constexpr std::array<size_t, 6> kTextCounts = {1, 1, 2, 3, 5, 10};
  std::vector<size_t> order(people.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  Sides enrolled;
  // The people of a list may have equal amounts of text, or not.
  const size_t common_count = random.below(2) * kTextCounts[random.below(kTextCounts.size())];
  const double common_lot = random.uniform();
  for (const size_t p : std::span(order).first(size)) {
    Writer sources = people[p];
    random.shuffle(sources);
    const size_t count = common_count > 0 ? common_count : kTextCounts[random.below(kTextCounts.size())];
    sources.resize(std::clamp<size_t>(sources.size() - 1, 1, count));
    const double least = 2 * kShortestCut * static_cast<double>(sources.size());
    const double lot = common_count > 0 ? common_lot : random.uniform();
    enrolled.add(p, sources, least * std::pow(std::max(1.0, 2 * length_of(sources) / least), 1.6 * lot), random);
  }
  return enrolled;
}

// A long list leaves few strangers, and a ratio must not learn that.
void balance(std::span<WordTrial> trials, float weight) {
  const auto targets = static_cast<float>(std::ranges::count(trials, true, &WordTrial::target));
  const float nontargets = static_cast<float>(trials.size()) - targets;
  for (WordTrial& trial : trials)
    trial.weight = targets * nontargets == 0 ? 0 : weight / (trial.target ? targets : nontargets);
}

void add_trials(const WordModel& model, const Sides& enrolled, const Sides& tests, const WordTrials::Draw& how,
                WordTrials& trials) {
  std::vector<Matrix> blocks;
  for (size_t s = 0; s < model.systems.size(); ++s) {
    const auto prints_of = [s](const Sides& sides) {
      std::vector<const WordPrint*> prints(sides.prints.size());
      std::ranges::transform(sides.prints, prints.begin(), [s](const Wordprint& side) { return side.prints[s].get(); });
      return prints;
    };
    blocks.push_back(model.systems[s].recognizer->score(prints_of(enrolled), prints_of(tests), how.threads));
  }
  std::set<size_t> rivals;
  for (size_t e = 0; e < enrolled.list.size(); ++e) {
    if (model.standing_rivals() > 0 && &enrolled != &tests) rivals.insert(enrolled.list[e].person);
  }
  std::vector<float> row(blocks.size());
  const size_t before_all = trials.list.size();
  for (size_t e = 0; e < enrolled.list.size(); ++e) {
    const Writer& sources = enrolled.list[e].sources;
    const size_t before = trials.list.size();
    for (size_t t = &enrolled == &tests ? e + 1 : 0; t < tests.list.size(); ++t) {
      const Sample& test = tests.list[t].sources.front()->sample;
      const bool target = enrolled.list[e].person == tests.list[t].person;
      const auto overlaps = [&](const WordSample* source) {
        return source->sample.id == test.id || (!how.same_session && same_session(source->sample, test));
      };
      if ((!target && rivals.contains(tests.list[t].person)) || std::ranges::any_of(sources, overlaps)) continue;
      std::ranges::transform(blocks, row.begin(), [&](const Matrix& block) { return block.row(e)[t]; });
      trials.scores.append(row);
      trials.list.push_back({amounts_of(enrolled.prints[e], tests.prints[t]), 0, target});
      if (!target && (t == 0 || tests.list[t - 1].person != tests.list[t].person))
        trials.pairs.insert(std::minmax<std::string_view>(sources.front()->sample.speaker, test.speaker));
    }
    balance(std::span(trials.list).subspan(before), 1);
  }
  if (&enrolled == &tests)
    balance(std::span(trials.list).subspan(before_all), static_cast<float>(tests.list.size()) / 10);
}

}  // namespace

void WordTrials::draw(const WordModel& model, std::span<const Writer> people, const Draw& how) {
  constexpr size_t kLists = 6;
  Random random(how.seed);
  for (const Writer& person : people) speakers.insert(person.front()->sample.speaker);
  Sides tests = tests_of(people, std::min<size_t>(400, 60 * people.size()), random);
  tests.prints = model.enroll(tests.writings, {Use::as_test, how.threads});
  for (size_t n = 0; n < kLists; ++n) {
    const size_t most = std::max(people.size() / 2, std::min<size_t>(people.size() - 1, 8));
    Sides enrolled = list_of(people, n % 3 == 0 ? 1 + random.below(std::min<size_t>(3, most)) : most, random);
    enrolled.prints = model.enroll(enrolled.writings, {Use::as_model, how.threads});
    add_trials(model, enrolled, tests, how, *this);
  }
  Sides alone = tests_of(people.first(std::min<size_t>(people.size(), 20)), 40, random);
  alone.prints = model.enroll(alone.writings, {Use::both, how.threads});
  add_trials(model, alone, alone, how, *this);
}

}  // namespace earmark
