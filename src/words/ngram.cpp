// The n-gram language models of Doddington (2001) and Gillick (2004), over any tokens. A score is the mean, over the
// test's n-grams, of the log of the speaker's probability over the background's.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/bytes.h"
#include "base/error.h"
#include "base/parallel.h"
#include "words/grams.h"

namespace earmark {
namespace {

struct NgramPrint : WordPrint {
  SparseVector gains;   // over what an n-gram that the speaker never used would score
  SparseVector shares;  // of the test
  float floor = 0;      // the score against a speaker who used none of them
};

// The dimensions are the n-grams and, for conditional probabilities, their contexts after them, which count against.
class Ngrams : public WordRecognizer {
 public:
  Ngrams(const WordRecipe& recipe, const Archive& archive)
      : recipe_(recipe),
        tokenizer_(recipe),
        vocabulary_(load_vocabulary(archive, "grams")),
        background_(archive.values("counts")),
        symbols_(archive.header.at("symbols")),
        total_(archive.header.at("total")) {
    require_whole(background_.size() == vocabulary_.size() && total_ > 0 && symbols_ > 0);
    if (!recipe.conditional) return;
    Vocabulary distinct;
    for (const uint64_t context : values_of<uint64_t>(blob_of(archive, "contexts"))) {
      require_whole(contexts_.size() < vocabulary_.size());
      const size_t dimension = vocabulary_.size() + distinct.add(context);
      background_.resize(vocabulary_.size() + distinct.size());
      background_[dimension] += background_[contexts_.size()];
      contexts_.push_back(static_cast<uint32_t>(dimension));
    }
    require_whole(contexts_.size() == vocabulary_.size());
  }

  SharedPrints prepare(std::span<const Writings> people, const Preparation& how) const override {
    SharedPrints prints(people.size());
    parallel_for(people.size(), how.threads, [&](size_t i) { prints[i] = print_of(people[i], how.use); });
    return prints;
  }

  Matrix score(WordPrints models, WordPrints tests, int threads) const override {
    Matrix scores = sparse_products(members_of(models, &NgramPrint::gains), members_of(tests, &NgramPrint::shares),
                                    background_.size(), threads);
    for (size_t m = 0; m < models.size(); ++m) {
      for (size_t t = 0; t < tests.size(); ++t) scores.row(m)[t] += as<NgramPrint>(tests[t]).floor;
    }
    return scores;
  }

  std::vector<Habit> explain(const WordPrint& model, const Text& test) const override {
    std::vector<float> gains(background_.size());
    add_scaled(gains, as<NgramPrint>(&model).gains, 1);
    const auto ratio = [&](uint32_t dimension) { return gains[dimension] + floor_of(dimension); };
    const double total = counts_of({&test}).second;
    const GramPart& part = recipe_.parts.front();
    return habits_in(tokenizer_(test, part), part.orders(), vocabulary_, [&](uint32_t gram, size_t count) {
      return (ratio(gram) - (contexts_.empty() ? 0 : ratio(contexts_[gram]))) * static_cast<double>(count) / total;
    });
  }

 private:
  // And the count of the n-grams alone.
  std::pair<SparseVector, double> counts_of(const Writings& texts) const {
    thread_local SparseSum counts;
    double total = 0;
    for (const Text* text : texts) {
      const SparseVector own = count_grams(tokenizer_.grams(*text, recipe_.parts.front()), vocabulary_);
      counts.add(own, 1);
      for (size_t n = 0; n < own.size(); ++n) {
        total += own.values[n];
        if (!contexts_.empty()) counts.add(contexts_[own.indexes[n]], own.values[n]);
      }
    }
    return {counts.take(), total};
  }

  double gain_of(uint32_t dimension, double count, double total) const {
    constexpr double kBoost = 0.001;
    constexpr double kOwnToBackground = 2;
    if (recipe_.smoothing == Smoothing::add_one)
      return std::log1p(count / (dimension < vocabulary_.size() ? 1 : symbols_));
    if (recipe_.smoothing == Smoothing::boosted) return std::log1p(count / total / kBoost);
    return std::log1p(kOwnToBackground * count / total / (background_[dimension] / total_));
  }

  // A speaker who is just like the background scores zero.
  double floor_of(uint32_t dimension) const { return -gain_of(dimension, background_[dimension], total_); }

  std::shared_ptr<const WordPrint> print_of(const Writings& texts, Use use) const {
    auto print = std::make_shared<NgramPrint>();
    const auto [counts, total] = counts_of(texts);
    if (use != Use::as_test) print->gains = counts;
    if (use != Use::as_model) print->shares = counts;
    double floor = 0;
    for (size_t n = 0; n < counts.size(); ++n) {
      const uint32_t dimension = counts.indexes[n];
      if (use != Use::as_test) print->gains.values[n] = static_cast<float>(gain_of(dimension, counts.values[n], total));
      if (use == Use::as_model) continue;
      print->shares.values[n] /= static_cast<float>(dimension < vocabulary_.size() ? total : -total);
      floor += print->shares.values[n] * floor_of(dimension);
    }
    print->floor = static_cast<float>(floor);
    return print;
  }

  WordRecipe recipe_;
  Tokenizer tokenizer_;
  Vocabulary vocabulary_;
  std::vector<float> background_;
  std::vector<uint32_t> contexts_;  // each n-gram's dimension for its context
  double symbols_;
  double total_;
};

void train_ngrams(std::span<const LabeledText> texts, const WordRecipe& recipe, int threads, Archive& archive) {
  const Tokenizer tokenizer(recipe);
  const GramPart& part = recipe.parts.front();
  Vocabulary symbols;
  GramCounts counted;
  std::vector<float> counts;
  std::vector<uint64_t> contexts;
  parallel_in_order(
      texts.size(), 8 * static_cast<size_t>(threads), threads,
      [&](size_t i) { return tokenizer(*texts[i].text, part); },
      [&](size_t, const Stream& stream) {
        for_each_gram(stream.ids(), part.orders(), [&](uint64_t gram, size_t first, size_t order) {
          const uint32_t number = counted.vocabulary.add(gram);
          if (number == counts.size()) {
            const auto ids = stream.ids().subspan(first, order);
            counts.push_back(0);
            contexts.push_back(std::accumulate(ids.begin(), ids.end() - 1, uint64_t{0}, followed_by));
            symbols.add(ids.back());
          }
          ++counts[number];
        });
      });
  if (counts.empty()) throw InputError("the texts are too short to hold one n-gram of order {}", part.longest);
  const Vocabulary all = counted.vocabulary;
  counted.keep(counts, 1, recipe.vocabulary > 0 ? recipe.vocabulary : counts.size());
  std::vector<float> kept_counts;
  std::vector<uint64_t> kept_contexts;
  for (const uint64_t gram : counted.vocabulary.keys()) {
    kept_counts.push_back(counts[all.find(gram)]);
    kept_contexts.push_back(contexts[all.find(gram)]);
  }
  save_vocabulary(counted.vocabulary, "grams", archive);
  archive.put("counts", kept_counts);
  if (recipe.conditional) archive.blobs["contexts"] = bytes_of(kept_contexts);
  archive.header["symbols"] = symbols.size();
  archive.header["total"] = std::accumulate(kept_counts.begin(), kept_counts.end(), 0.0);
}

}  // namespace

WordMethod ngram_method() {
  return {"ngram", " parts key_list vocabulary smoothing conditional ", train_ngrams, load_as<Ngrams>};
}

}  // namespace earmark
