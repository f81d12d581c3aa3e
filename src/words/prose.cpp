// Authors of prose. Each has a linear SVM against the background and the others of their list, and a trigram model that
// is weighed against those of the list.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/parallel.h"
#include "math/statistics.h"
#include "models/sparse_svm.h"
#include "models/trigrams.h"
#include "words/style_space.h"

namespace earmark {
namespace {

// More text makes any trigram model better at any text, so each is of a slice as long as the shortest author's.
class TrigramPanel {
 public:
  TrigramPanel(std::span<const Symbols> people, size_t symbols) : people_(people.size()) {
    constexpr size_t kShortest = 8000;
    constexpr size_t kLongest = 300'000;
    constexpr size_t kMostSlices = 4;
    constexpr float kDiscount = 0.8F;
    size_t length = kLongest;
    for (size_t p = 0; p < people.size(); ++p) {
      if (people[p].size() < kShortest) continue;
      members_.push_back({p, 0});
      length = std::min(length, people[p].size());
    }
    if (members_.size() < 2 || members_.size() * kMostSlices > Trigrams::kMostTexts) return;
    std::vector<Trigrams::Symbols> slices;
    for (auto& [person, count] : members_) {
      const size_t spare = people[person].size() - length;
      count = std::min(kMostSlices, 1 + (spare + length * 7 / 8) / length);
      shares_.resize(shares_.size() + count, 1 / static_cast<float>(count * members_.size()));
      for (size_t n = 0; n < count; ++n)
        slices.push_back(std::span(people[person]).subspan(count == 1 ? spare / 2 : spare * n / (count - 1), length));
    }
    trigrams_.emplace(slices, symbols, kDiscount);
  }

  // Each person's mean log probability, less the mean of those. It is zero for one with too little text.
  std::vector<float> leads(std::span<const uint16_t> symbols) const {
    // More of a long text would add time and no certainty.
    constexpr size_t kStretch = 128;
    constexpr size_t kMostStretches = 20;
    std::vector<float> leads(people_);
    if (!trigrams_ || symbols.size() < 3) return leads;
    std::vector<double> sums(shares_.size());
    size_t tokens = 0;
    for (const auto stretch : cut_into(symbols.subspan(2), kStretch, kMostStretches)) {
      add_logs(trigrams_->probabilities({stretch.data() - 2, stretch.size() + 2}), sums);
      tokens += stretch.size();
    }
    const double mean = std::inner_product(shares_.begin(), shares_.end(), sums.begin(), 0.0);
    auto sum = sums.begin();
    for (const auto& [person, count] : members_) {
      for (size_t n = 0; n < count; ++n)
        leads[person] += static_cast<float>((*sum++ - mean) / static_cast<double>(count * tokens));
    }
    return leads;
  }

 private:
  struct Member {
    size_t person;
    size_t slices;
  };

  // Of each probability over the panel's mean. That mean is mixed in, so that no one token decides.
  void add_logs(const Matrix& probabilities, std::span<double> sums) const {
    constexpr float kCommonShare = 0.3F;
    constexpr size_t kFactorsPerLog = 16;
    std::vector<float> products(sums.size(), 1);
    for (size_t t = 0; t < probabilities.rows(); ++t) {
      const std::span<const float> row = probabilities.row(t);
      const float factor = (1 - kCommonShare) / std::transform_reduce(row.begin(), row.end(), shares_.begin(), 1e-30F);
      for (size_t s = 0; s < row.size(); ++s) products[s] *= factor * row[s] + kCommonShare;
      if ((t + 1) % kFactorsPerLog != 0 && t + 1 < probabilities.rows()) continue;
      for (size_t s = 0; s < row.size(); ++s) sums[s] += std::log(std::exchange(products[s], 1));
    }
  }

  size_t people_;
  std::vector<float> shares_;  // of each slice in the panel's mean
  std::vector<Member> members_;
  std::optional<Trigrams> trigrams_;
};

// What the people of one list share.
struct Lineup {
  StyleSpace space;
  std::optional<TrigramPanel> panel{};
};

struct ProsePrint : WordPrint {
  std::shared_ptr<const Lineup> lineup;
  size_t place = 0;  // in the list
  std::vector<float> hyperplane;
  Stream stream;       // of a test
  SparseVector alone;  // of a text that is both, and has no list

  float svm(const SparseVector& vector) const { return dot(vector, hyperplane) + hyperplane.back(); }
};

// A long text is the mean of its pieces: as one vector it would be unlike any chunk.
SparseVector vector_of_test(const StyleSpace& space, std::span<const uint16_t> symbols) {
  const auto pieces = cut_into(symbols, 5 * StyleSpace::kChunk);
  if (pieces.size() == 1) return space.vector_of(symbols);
  thread_local SparseSum mean;
  for (const auto piece : pieces) mean.add(space.vector_of(piece), 1 / static_cast<double>(pieces.size()));
  return mean.take();
}

std::vector<SparseVector> chunks_of(const StyleSpace& space, std::span<const uint16_t> symbols) {
  constexpr size_t kMostChunks = 1500;
  std::vector<SparseVector> chunks;
  for (const auto chunk : cut_into(symbols, StyleSpace::kChunk, kMostChunks)) chunks.push_back(space.vector_of(chunk));
  return chunks;
}

// Each person weighs the same however many their chunks are. A long list has only some of each, as rivals.
void add_examples(std::span<const SparseVector> chunks, size_t machine, size_t rivals,
                  std::vector<SvmExample>& examples) {
  constexpr double kPersonWeight = 1200;
  constexpr double kHighestCost = 30;
  constexpr size_t kMostRivalChunks = 12'000;
  const auto cost = [&](double weight, size_t count) {
    return static_cast<float>(std::min(kHighestCost, weight / static_cast<double>(count)));
  };
  const size_t allowed = kMostRivalChunks / std::max<size_t>(1, rivals);
  const size_t as_rival = std::min(allowed, chunks.size());
  for (size_t n = 0; n < chunks.size(); ++n) {
    const bool chosen = (n + 1) * as_rival / chunks.size() > n * as_rival / chunks.size();
    if (!chosen && machine >= kMostSvms) continue;
    examples.push_back({&chunks[n], machine, cost(kPersonWeight, chunks.size()),
                        chosen ? cost(std::min(kPersonWeight, static_cast<double>(allowed)), as_rival) : 0});
  }
}

Moments of_negatives(std::span<const SvmExample> examples, size_t machine, std::span<const float> weights) {
  constexpr size_t kEnough = 3000;
  std::vector<float> scores;
  for (size_t i = 0; i < examples.size(); i += 1 + examples.size() / (kEnough + 1)) {
    if (examples[i].owner != machine) scores.push_back(dot(*examples[i].vector, weights));
  }
  return scores.empty() ? Moments() : moments(scores);
}

class Prose : public WordRecognizer {
 public:
  Prose(const WordRecipe& recipe, const Archive& archive)
      : trigram_weight_(static_cast<float>(recipe.trigram_weight)),
        authors_(archive.header.at("authors")),
        no_list_(std::make_shared<Lineup>(Lineup{StyleSpace(archive)})),
        background_(load_rows(archive, "chunks", no_list_->space.dimensions())) {
    for (SparseVector& chunk : background_) chunk = no_list_->space.vector_of_counts(std::move(chunk));
  }

  size_t standing_rivals() const override { return authors_; }

  SharedPrints prepare(std::span<const Writings> people, const Preparation& how) const override {
    if (how.use == Use::as_model && people.size() > 1) return line_up(people, how);
    SharedPrints prints(people.size());
    parallel_for(people.size(), how.threads, [&](size_t p) {
      const auto print = std::make_shared<ProsePrint>();
      prints[p] = print;
      print->stream = stream_of(people[p]);
      if (how.use == Use::as_test) return;
      const StyleSpace& space = no_list_->space;
      const Symbols symbols = space.symbols_of(print->stream);
      print->lineup = no_list_;
      print->hyperplane = hyperplanes_of(std::array{chunks_of(space, symbols)}, 0, space.dimensions()).front();
      if (how.use == Use::both) print->alone = vector_of_test(space, symbols);
    });
    return prints;
  }

  Matrix score(WordPrints models, WordPrints tests, int threads) const override {
    Matrix scores(models.size(), tests.size());
    parallel_for(tests.size(), threads, [&](size_t t) {
      const auto& test = as<ProsePrint>(tests[t]);
      const Lineup* lineup = nullptr;
      SparseVector vector;
      std::vector<float> leads;
      for (size_t m = 0; m < models.size(); ++m) {
        const auto& model = as<ProsePrint>(models[m]);
        if (model.alone.size() > 0 && test.alone.size() > 0) {
          scores.row(m)[t] = of_two_alone(model, test);
          continue;
        }
        if (std::exchange(lineup, model.lineup.get()) != model.lineup.get()) {
          const Symbols symbols = lineup->space.symbols_of(test.stream);
          vector = vector_of_test(lineup->space, symbols);
          if (lineup->panel) leads = lineup->panel->leads(symbols);
        }
        scores.row(m)[t] = model.svm(vector) + (lineup->panel ? trigram_weight_ * leads[model.place] : 0);
      }
    });
    return scores;
  }

  std::vector<Habit> explain(const WordPrint& model, const Text& test) const override {
    const auto& author = as<ProsePrint>(&model);
    const StyleSpace& space = author.lineup->space;
    std::vector<float> weights(space.dimensions());
    add_scaled(weights, vector_of_test(space, space.symbols_of(stream_of({&test}))), 1);
    // What counts is how the text departs from the usual one.
    for (const SparseVector& chunk : background_)
      add_scaled(weights, chunk, -1 / static_cast<double>(background_.size()));
    scale(weights, author.hyperplane);
    return space.habits_in(test, weights);
  }

 private:
  // Each is the other's model by its share of the text, so the order does not matter.
  static float of_two_alone(const ProsePrint& a, const ProsePrint& b) {
    const auto weight = [](const ProsePrint& print) { return std::pow(static_cast<double>(print.stream.size()), 2); };
    return static_cast<float>((weight(a) * a.svm(b.alone) + weight(b) * b.svm(a.alone)) / (weight(a) + weight(b)));
  }

  // For the people from `first` on, as many as are trained at once.
  std::vector<std::vector<float>> hyperplanes_of(std::span<const std::vector<SparseVector>> chunks, size_t first,
                                                 size_t dimensions) const {
    constexpr size_t kMostRivals = 200;
    const size_t machines = std::min(kMostSvms, chunks.size() - first);
    const size_t others = std::min(kMostRivals, chunks.size() - machines);
    std::vector<SvmExample> examples;
    examples.reserve(background_.size());
    for (const SparseVector& chunk : background_) examples.push_back({&chunk, kMostSvms, 0, 1});
    for (size_t m = 0; m < machines; ++m) add_examples(chunks[first + m], m, machines + others - 1, examples);
    for (size_t n = 0; n < others; ++n) {
      const size_t rival = (first + machines + n * (chunks.size() - machines) / others) % chunks.size();
      add_examples(chunks[rival], kMostSvms, machines + others - 1, examples);
    }
    const Matrix fitted = fit_sparse_svms(examples, machines, dimensions);
    std::vector<std::vector<float>> hyperplanes(machines);
    for (size_t m = 0; m < machines; ++m) {
      // Z-norm, so that little text and much give scores on one scale. In another language, the background hardly
      // varies along the hyperplane, and only the rivals show the scale.
      const Moments usual = of_negatives(std::span(examples).first(background_.size()), m, fitted.row(m));
      const Moments rivals = of_negatives(std::span(examples).subspan(background_.size()), m, fitted.row(m));
      hyperplanes[m].assign(fitted.row(m).begin(), fitted.row(m).end());
      hyperplanes[m].back() = static_cast<float>(-usual.mean);
      scale(hyperplanes[m], 1 / (std::max(usual.deviation, 0.8 * rivals.deviation) + 1e-3));
    }
    return hyperplanes;
  }

  SharedPrints line_up(std::span<const Writings> people, const Preparation& how) const {
    const auto lineup = std::make_shared<Lineup>(*no_list_);
    const std::vector<Symbols> symbols = lineup->space.extend(people, how.threads);
    std::vector<std::vector<SparseVector>> chunks(people.size());
    parallel_for(people.size(), how.threads, [&](size_t p) { chunks[p] = chunks_of(lineup->space, symbols[p]); });
    SharedPrints prints(people.size());
    parallel_for(1 + (people.size() + kMostSvms - 1) / kMostSvms, how.threads, [&](size_t job) {
      if (job == 0) {
        if (trigram_weight_ > 0) lineup->panel.emplace(symbols, lineup->space.symbol_count());
        return;
      }
      if (how.only && *how.only / kMostSvms != job - 1) return;
      size_t place = (job - 1) * kMostSvms;
      for (std::vector<float>& hyperplane : hyperplanes_of(chunks, place, lineup->space.dimensions())) {
        const auto print = std::make_shared<ProsePrint>();
        print->lineup = lineup;
        print->place = place;
        print->hyperplane = std::move(hyperplane);
        prints[place++] = print;
      }
    });
    return prints;
  }

  float trigram_weight_;
  size_t authors_;
  std::shared_ptr<const Lineup> no_list_;
  std::vector<SparseVector> background_;
};

// The background is kept as counts, from which its text cannot be read.
void train_prose(std::span<const LabeledText> texts, const WordRecipe& recipe, int threads, Archive& archive) {
  const std::vector<SparseVector> chunks = StyleSpace::train(texts, threads, archive);
  std::vector<SparseVector> kept(std::min(recipe.cohort, chunks.size()));
  for (size_t n = 0; n < kept.size(); ++n) kept[n] = chunks[n * chunks.size() / kept.size()];
  save_rows(kept, "chunks", archive);
  archive.header["authors"] = texts.back().speaker - texts.front().speaker + 1;
}

}  // namespace

WordMethod prose_method() { return {"prose", " cohort trigram_weight ", train_prose, load_as<Prose>}; }

}  // namespace earmark
