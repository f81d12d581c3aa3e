// The chain of the voice vectors, on n-gram counts: reliability weights, centering, WCCN, the cosine and adaptive
// S-norm.
#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>

#include "base/error.h"
#include "base/parallel.h"
#include "math/statistics.h"
#include "models/sparse_scatter.h"
#include "models/sparse_wccn.h"
#include "scoring/normalizer.h"
#include "words/grams.h"

namespace earmark {
namespace {

void damp(SparseVector& counts) {
  static const auto small = [] {
    std::array<float, 64> logs;
    for (size_t n = 0; n < logs.size(); ++n) logs[n] = std::log1p(static_cast<float>(n));
    return logs;
  }();
  for (float& count : counts.values)
    count = count < small.size() ? small[static_cast<size_t>(count)] : std::log1p(count);
}

// One part of the recipe, as a stretch of the vector.
struct Block {
  Vocabulary vocabulary;
  std::vector<float> weights;
  float length;
  size_t offset;

  void append(SparseVector damped, SparseVector& whole) const {
    weigh(damped, weights);
    scale(damped.values, length);
    for (uint32_t& index : damped.indexes) index += static_cast<uint32_t>(offset);
    whole.indexes.insert(whole.indexes.end(), damped.indexes.begin(), damped.indexes.end());
    whole.values.insert(whole.values.end(), damped.values.begin(), damped.values.end());
  }
};

// A score is the dot product of the sparse parts plus that of the dense ones.
struct TranscriptPrint : WordPrint {
  SparseVector sparse;
  std::vector<float> as_test;   // its kernel, its dot product with the mean, and how much of the mean was taken away
  std::vector<float> as_model;  // the weights of those
  std::vector<float> nuisance;  // of a test, which may yet be part of a model
  float newness = 1;            // one over the count of its texts
  Spread model_spread;
  Spread test_spread;  // against models of one text
  Spread test_spread_of_many;

  Spread test_spread_for(const TranscriptPrint& model) const {
    return {std::lerp(test_spread_of_many.center, test_spread.center, model.newness),
            std::lerp(test_spread_of_many.unit, test_spread.unit, model.newness)};
  }
};

class Transcripts : public WordRecognizer {
 public:
  Transcripts(const WordRecipe& recipe, const Archive& archive) : recipe_(recipe), tokenizer_(recipe) {
    for (size_t p = 0; p < recipe.parts.size(); ++p) {
      const std::string name = fmt::format("part{}", p);
      const Block& block = blocks_.emplace_back(
          Block{load_vocabulary(archive, name), archive.values(name), archive.header.at("lengths").at(p), dimensions_});
      require_whole(block.weights.size() == block.vocabulary.size());
      dimensions_ += block.weights.size();
    }
    rows_ = load_rows(archive, "rows", dimensions_);

    const size_t size = rows_.size();
    const std::vector<uint32_t> speakers = archive.header.at("speakers");
    require_whole(size > 0 && speakers.size() == size && std::ranges::max(speakers) < size);
    const size_t people = std::ranges::max(speakers) + 1;
    wccn_ = {speakers,
             static_cast<float>(recipe.ridge),
             archive.header.at("mean_square"),
             archive.values("mean_products"),
             archive.values("lengths"),
             archive.matrix("nuisance", size, size),
             archive.matrix("to_speakers", people, size),
             archive.matrix("speaker_metric", people, people),
             archive.matrix("member_speakers", people, size),
             archive.values("member_norms")};
    require_whole(wccn_.mean_products.size() == size && wccn_.lengths.size() == size &&
                  wccn_.member_norms.size() == size);
    normalizer_.top = std::clamp<size_t>(size / 4, 5, 300);
    speaker_norms_.resize(people);
    for (size_t j = 0; j < size; ++j)
      speaker_norms_[speakers[j]] +=
          wccn_.member_speakers.row(speakers[j])[j] / static_cast<float>(std::ranges::count(speakers, speakers[j]));
    for (float& norm : speaker_norms_) norm = std::sqrt(std::max(1e-6F, norm));
  }

  SharedPrints prepare(std::span<const Writings> people, const Preparation& how) const override {
    constexpr size_t kBatch = 192;
    SharedPrints prints(people.size());
    parallel_runs(people.size(), kBatch, how.threads, [&](size_t first, size_t end) {
      std::ranges::move(prepare_batch(people.subspan(first, end - first), how), &prints[first]);
    });
    return prints;
  }

  Matrix score(WordPrints models, WordPrints tests, int threads) const override {
    const auto data_of = [](WordPrints prints, std::vector<float> TranscriptPrint::* part) {
      std::vector<const float*> rows;
      for (const WordPrint* print : prints) rows.push_back((as<TranscriptPrint>(print).*part).data());
      return rows;
    };
    Matrix scores = sparse_products(members_of(models, &TranscriptPrint::sparse),
                                    members_of(tests, &TranscriptPrint::sparse), dimensions_, threads);
    const Matrix dense = dot_products(data_of(models, &TranscriptPrint::as_model),
                                      data_of(tests, &TranscriptPrint::as_test), rows_.size() + 2);
    for (size_t m = 0; m < models.size(); ++m) {
      const auto& model = as<TranscriptPrint>(models[m]);
      for (size_t t = 0; t < tests.size(); ++t) {
        scores.row(m)[t] = normalizer_(scores.row(m)[t] + dense.row(m)[t], {&model.model_spread, 1},
                                       as<TranscriptPrint>(tests[t]).test_spread_for(model), Normalizer::kAnyChannel);
      }
    }
    return scores;
  }

  std::vector<Habit> explain(const WordPrint& model, const Text& test) const override {
    const auto& enrolled = as<TranscriptPrint>(&model);
    const SharedPrints prints = prepare_batch(std::array{Writings{&test}}, {Use::as_test});
    const auto& tested = as<TranscriptPrint>(prints.front().get());
    std::vector<float> weights(dimensions_);
    std::vector<float> mean(dimensions_);
    add_scaled(weights, enrolled.sparse, 1);
    double of_mean = enrolled.as_model[rows_.size()];
    for (size_t j = 0; j < rows_.size(); ++j) {
      add_scaled(mean, rows_[j], 1 / static_cast<double>(rows_.size()));
      add_scaled(weights, rows_[j], enrolled.as_model[j] / wccn_.lengths[j]);
      of_mean -= enrolled.as_model[j] / wccn_.lengths[j];
    }
    add_scaled(weights, mean, of_mean);
    scale(weights, (1 / enrolled.model_spread.unit + 1 / tested.test_spread_for(enrolled).unit) / 2);
    std::vector<float> excess(dimensions_);
    add_scaled(excess, tested.sparse, 1);
    add_scaled(excess, mean, -tested.as_test.back());

    std::vector<Habit> habits;
    for (size_t p = 0; p < blocks_.size(); ++p) {
      const GramPart& part = recipe_.parts[p];
      // Scraps of words say nothing to a reader that the words do not.
      if (part.tokens == Tokens::characters && blocks_.size() > 1) continue;
      const auto weight_of = [&](uint32_t gram, size_t) {
        return weights[blocks_[p].offset + gram] * excess[blocks_[p].offset + gram];
      };
      std::ranges::move(habits_in(tokenizer_(test, part), part.orders(), blocks_[p].vocabulary, weight_of),
                        std::back_inserter(habits));
    }
    return habits;
  }

 private:
  SparseVector vector_of(const Text& text) const {
    SparseVector whole;
    for (size_t p = 0; p < blocks_.size(); ++p) {
      SparseVector counts = count_grams(tokenizer_.grams(text, recipe_.parts[p]), blocks_[p].vocabulary);
      damp(counts);
      blocks_[p].append(std::move(counts), whole);
    }
    sort(whole);
    return whole;
  }

  Matrix kernels_of(std::span<const TranscriptPrint> prints) const {
    Matrix kernels(prints.size(), rows_.size());
    for (size_t i = 0; i < prints.size(); ++i)
      std::copy_n(prints[i].as_test.begin(), rows_.size(), kernels.row(i).begin());
    return kernels;
  }

  // Scales the print and its nuisance to a whitened length of 1.
  void to_unit_length(TranscriptPrint& print, std::span<float> nuisance) const {
    const float with_mean = print.as_test[rows_.size()];
    const float means = print.as_test.back();
    const double square = dot(print.sparse.values, print.sparse.values) - 2 * means * with_mean +
                          means * means * wccn_.mean_square - dot(nuisance, print.as_test);
    for (const std::span<float> part : {std::span(print.sparse.values), std::span(print.as_test), nuisance})
      scale(part, 1 / std::sqrt(std::max(1e-8, square)));
  }

  // Each person's mean text. `nuisance` gets a row for each.
  std::vector<TranscriptPrint> means_of(std::span<const Writings> people, const Preparation& how,
                                        Matrix& nuisance) const {
    constexpr size_t kBatch = 192;
    std::vector<std::pair<size_t, const Text*>> texts;
    for (size_t p = 0; p < people.size(); ++p) {
      for (const Text* text : people[p]) texts.emplace_back(p, text);
    }
    std::vector<TranscriptPrint> means(people.size());
    nuisance = Matrix(people.size(), rows_.size());
    SparseSum sum;
    for (size_t first = 0; first < texts.size(); first += kBatch) {
      std::vector<TranscriptPrint> own(std::min(kBatch, texts.size() - first));
      std::vector<TranscriptPrint*> fresh;
      std::vector<const SparseVector*> vectors;
      for (size_t i = 0; i < own.size(); ++i) {
        const Text* text = texts[first + i].second;
        if (how.known != nullptr && how.known->contains(text)) {
          own[i] = as<TranscriptPrint>((*how.known->at(text))[how.system].get());
          continue;
        }
        own[i].sparse = vector_of(*text);
        fresh.push_back(&own[i]);
        vectors.push_back(&own[i].sparse);
      }
      std::call_once(indexed_, [&] { index_ = SparseIndex(pointers_to(rows_), dimensions_); });
      Matrix products = index_.products(vectors);
      for (size_t n = 0; n < fresh.size(); ++n) {
        const float with_mean = wccn_.center(products.row(n));
        fresh[n]->as_test.assign(products.row(n).begin(), products.row(n).end());
        fresh[n]->as_test.insert(fresh[n]->as_test.end(), {with_mean, 1});
      }
      const Matrix taken = row_products(products, wccn_.nuisance);
      for (size_t n = 0; n < fresh.size(); ++n) fresh[n]->nuisance.assign(taken.row(n).begin(), taken.row(n).end());
      for (size_t i = 0; i < own.size(); ++i) {
        const size_t person = texts[first + i].first;
        to_unit_length(own[i], own[i].nuisance);
        means[person].as_test.resize(rows_.size() + 2);
        add_scaled(means[person].as_test, own[i].as_test, 1);
        add_scaled(nuisance.row(person), own[i].nuisance, 1);
        if (people[person].size() == 1) {
          means[person].sparse = std::move(own[i].sparse);
          continue;
        }
        sum.add(own[i].sparse, 1);
        if (first + i + 1 < texts.size() && texts[first + i + 1].first == person) continue;
        means[person].sparse = sum.take();
        to_unit_length(means[person], nuisance.row(person));
      }
    }
    return means;
  }

  // A model of many texts is more like a speaker's mean than like any one text, so those are its cohort.
  std::optional<Spread> against_speakers(std::span<const float> products) const {
    constexpr size_t kFewestSpeakers = 20;
    if (products.size() < kFewestSpeakers) return {};
    std::vector<float> scores(products.size());
    std::ranges::transform(products, speaker_norms_, scores.begin(), std::divides());
    return Normalizer{Norm::adaptive, scores.size() / 2}.of_test(scores);
  }

  SharedPrints prepare_batch(std::span<const Writings> people, const Preparation& how) const {
    const Use use = how.use;
    Matrix nuisance;
    std::vector<TranscriptPrint> means = means_of(people, how, nuisance);
    // As in PLDA, the fewer a person's texts, the more the ways count in which the background's speakers differ.
    const Matrix of_speakers = row_products(kernels_of(means), wccn_.to_speakers);
    Matrix shared = row_products(of_speakers, wccn_.speaker_metric);
    for (size_t p = 0; p < people.size(); ++p)
      scale(shared.row(p), recipe_.speaker_weight / static_cast<double>(people[p].size()));
    const Matrix weights = use == Use::as_test ? Matrix() : product(shared, wccn_.to_speakers);
    Matrix cohort = product(shared, wccn_.member_speakers);

    SharedPrints prints;
    for (size_t p = 0; p < people.size(); ++p) {
      TranscriptPrint& print = means[p];
      const std::span<float> scores = cohort.row(p);
      for (size_t j = 0; j < scores.size(); ++j)
        scores[j] = (scores[j] + wccn_.ridge * nuisance.row(p)[j] + of_speakers.row(p)[wccn_.speakers[j]]) /
                    wccn_.member_norms[j];
      print.newness = 1 / static_cast<float>(people[p].size());
      print.model_spread = print.test_spread = normalizer_.of_test(scores);
      if (use != Use::as_model) print.nuisance.assign(nuisance.row(p).begin(), nuisance.row(p).end());
      if (use != Use::as_model)
        print.test_spread_of_many = against_speakers(of_speakers.row(p)).value_or(print.test_spread);
      if (use != Use::as_test) {
        const float means_taken = print.as_test.back();
        print.as_model.assign(weights.row(p).begin(), weights.row(p).end());
        add_scaled(print.as_model, nuisance.row(p), -1);
        print.as_model.insert(print.as_model.end(),
                              {-means_taken, means_taken * wccn_.mean_square - print.as_test[rows_.size()]});
      }
      prints.push_back(std::make_shared<TranscriptPrint>(std::move(print)));
    }
    return prints;
  }

  WordRecipe recipe_;
  Tokenizer tokenizer_;
  std::vector<Block> blocks_;
  size_t dimensions_ = 0;
  std::vector<SparseVector> rows_;  // the background's, which are also the cohort
  mutable std::once_flag indexed_;
  mutable SparseIndex index_;
  SparseWccn wccn_;
  std::vector<float> speaker_norms_;  // of each speaker's mean, whitened
  Normalizer normalizer_{Norm::adaptive};
};

// Whole speakers, as what varies within them is what has to be learned.
std::vector<LabeledText> at_most(size_t count, std::span<const LabeledText> texts) {
  const size_t most_each = texts.size() > count ? 12 : count;
  std::vector<LabeledText> chosen;
  uint32_t speaker = 0;
  for (size_t i = 0, own = 0; i < texts.size() && chosen.size() < count; ++i, ++own) {
    if (i > 0 && texts[i].speaker != texts[i - 1].speaker) {
      own = 0;
      ++speaker;
    }
    if (own < most_each) chosen.push_back({texts[i].text, speaker});
  }
  return chosen;
}

// By how much of its variance is the speaker's, and a little against that variance itself.
std::vector<float> reliability(const SparseScatter& scatter) {
  constexpr float kLeastShare = 0.02F;
  constexpr float kWhitening = 0.2F;
  const float usual = scatter.within.empty() ? 0 : quantile(scatter.within, 0.5) + 1e-12F;
  std::vector<float> weights(scatter.within.size());
  for (size_t d = 0; d < weights.size(); ++d) {
    const float share = std::max(0.0F, 1 - scatter.within[d] / (scatter.total[d] + 1e-20F));
    weights[d] = std::sqrt(share + kLeastShare) * std::pow(scatter.within[d] + usual, -kWhitening);
  }
  return weights;
}

// The mean square distance of unit vectors from their mean.
double spread_of(std::span<const SparseVector> rows, std::span<const float> weights) {
  std::vector<float> mean(weights.size());
  for (SparseVector row : rows) {
    weigh(row, weights);
    add_scaled(mean, row, 1 / static_cast<double>(rows.size()));
  }
  return std::max(1e-3, 1 - dot(mean, mean));
}

void train_transcripts(std::span<const LabeledText> all, const WordRecipe& recipe, int threads, Archive& archive) {
  constexpr size_t kMostGrams = 200'000;
  const std::vector<LabeledText> texts = at_most(recipe.cohort, all);
  if (texts.size() < 5 || texts.back().speaker + 1 == texts.size())
    throw InputError("transcript needs at least 5 texts, and speakers who have two or more");
  std::vector<uint32_t> speakers(texts.size());
  std::ranges::transform(texts, speakers.begin(), &LabeledText::speaker);
  const Tokenizer tokenizer(recipe);
  std::vector<SparseVector> rows(texts.size());
  size_t dimensions = 0;
  for (size_t p = 0; p < recipe.parts.size(); ++p) {
    GramCounts counted(texts.size(), threads,
                       [&](size_t i) { return tokenizer.grams(*texts[i].text, recipe.parts[p]); });
    counted.keep(counted.spread(), std::clamp(static_cast<float>(texts.size()) / 80, 2.0F, 5.0F),
                 recipe.vocabulary > 0 ? recipe.vocabulary : kMostGrams);
    for (SparseVector& row : counted.rows) {
      damp(row);
      weigh(row, {});
    }
    Block block{{}, reliability(SparseScatter(counted.rows, speakers, counted.vocabulary.size())), 0, dimensions};
    block.length = static_cast<float>(std::sqrt(recipe.parts[p].weight / spread_of(counted.rows, block.weights)));
    for (size_t i = 0; i < rows.size(); ++i) block.append(std::move(counted.rows[i]), rows[i]);
    dimensions += block.weights.size();
    save_vocabulary(counted.vocabulary, fmt::format("part{}", p), archive);
    archive.put(fmt::format("part{}", p), block.weights);
    archive.header["lengths"].push_back(block.length);
  }
  save_rows(rows, "rows", archive);
  rows = load_rows(archive, "rows", dimensions);

  const SparseWccn wccn =
      SparseWccn::fit(SparseIndex::kernel(pointers_to(rows), dimensions, threads), speakers, recipe.ridge, threads);
  archive.header["speakers"] = speakers;
  archive.header["mean_square"] = wccn.mean_square;
  archive.put("mean_products", wccn.mean_products);
  archive.put("lengths", wccn.lengths);
  archive.put("nuisance", wccn.nuisance);
  archive.put("to_speakers", wccn.to_speakers);
  archive.put("speaker_metric", wccn.speaker_metric);
  archive.put("member_speakers", wccn.member_speakers);
  archive.put("member_norms", wccn.member_norms);
}

}  // namespace

WordMethod transcript_method() {
  return {"transcript", " parts key_list vocabulary cohort ridge speaker_weight ", train_transcripts,
          load_as<Transcripts>};
}

}  // namespace earmark
