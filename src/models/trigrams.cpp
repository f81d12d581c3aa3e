#include "models/trigrams.h"

#include <algorithm>
#include <numeric>

#include "math/large_vector.h"
#include "math/scan_kernels.h"

namespace earmark {
namespace {

// A gram is its symbols, 16 bits each, above 8 bits for its text.
constexpr int kTextBits = 8;
constexpr int kSymbolBits = 16;

uint64_t last_symbols(uint64_t gram, size_t count) { return gram & ((uint64_t{1} << (kSymbolBits * count)) - 1); }

uint64_t trigram_at(Trigrams::Symbols tokens, size_t at) {
  return uint64_t{tokens[at - 2]} << (2 * kSymbolBits) | uint64_t{tokens[at - 1]} << kSymbolBits | tokens[at];
}

}  // namespace

void Trigrams::Table::add(uint64_t key, Entry entry) {
  if (keys.empty() || keys.back() != key) {
    keys.push_back(key);
    starts.push_back(static_cast<uint32_t>(entries.size()));
  }
  entries.push_back(entry);
}

void Trigrams::Table::finish() {
  starts.push_back(static_cast<uint32_t>(entries.size()));
  index = Vocabulary(std::move(keys));
}

// Each step is fetched for all the keys before the next is taken, as nearly every one misses the caches.
std::vector<std::span<const Trigrams::Table::Entry>> Trigrams::Table::at(std::span<const uint64_t> wanted) const {
  std::vector<uint32_t> numbers(wanted.size());
  std::vector<std::span<const Entry>> found(wanted.size());
  for (const uint64_t key : wanted) index.expect(key);
  for (size_t i = 0; i < wanted.size(); ++i) {
    numbers[i] = index.find(wanted[i]);
    if (numbers[i] != Vocabulary::kAbsent) __builtin_prefetch(&starts[numbers[i]]);
  }
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (numbers[i] == Vocabulary::kAbsent) continue;
    found[i] = {&entries[starts[numbers[i]]], starts[numbers[i] + 1] - starts[numbers[i]]};
    __builtin_prefetch(found[i].data());
    __builtin_prefetch(&found[i].back());
  }
  return found;
}

// Leaves in `grams` what the order below counts: each distinct one, less its first symbol.
void Trigrams::count(std::vector<uint64_t>& grams, size_t order, float discount) {
  kernels::sort(grams);
  Order& tables = orders_[order - 1];
  reserve_large(tables.discounted.entries, grams.size());
  reserve_large(tables.discounted.keys, grams.size());
  reserve_large(tables.discounted.starts, grams.size());
  reserve_large(tables.backoffs.entries, grams.size());
  std::vector<float> totals(texts_);
  std::vector<float> kinds(texts_);
  std::vector<uint32_t> present;
  size_t kept = 0;
  for (size_t first = 0, end = 0; first < grams.size(); first = end) {
    const uint64_t context = grams[first] >> (kTextBits + kSymbolBits);
    for (; end < grams.size() && grams[end] >> (kTextBits + kSymbolBits) == context; ++end) {
      const uint32_t text = grams[end] % kMostTexts;
      if (++totals[text] == 1) present.push_back(text);
      kinds[text] += end == first || grams[end] != grams[end - 1] ? 1 : 0;
    }
    for (size_t i = first, next = first; i < end; i = next) {
      const uint64_t gram = grams[i];
      while (next < end && grams[next] == gram) ++next;
      const uint32_t text = gram % kMostTexts;
      tables.discounted.add(gram >> kTextBits, {text, (static_cast<float>(next - i) - discount) / totals[text]});
      grams[kept++] = last_symbols(gram >> kTextBits, order - 1) << kTextBits | text;
    }
    for (const uint32_t text : present) {
      tables.backoffs.add(context, {text, discount * kinds[text] / totals[text]});
      totals[text] = kinds[text] = 0;
    }
    present.clear();
  }
  grams.resize(kept);
  tables.backoffs.finish();
  tables.discounted.finish();
}

Trigrams::Trigrams(std::span<const Symbols> texts, size_t symbols, float discount)
    : texts_(texts.size()), unigrams_(symbols * texts_, 1 / static_cast<float>(symbols)) {
  std::vector<uint64_t> grams;
  reserve_large(grams, std::transform_reduce(texts.begin(), texts.end(), size_t{0}, std::plus(), std::ranges::size));
  for (size_t text = 0; text < texts_; ++text) {
    for (size_t at = 2; at < texts[text].size(); ++at) grams.push_back(trigram_at(texts[text], at) << kTextBits | text);
  }
  for (size_t order = orders_.size(); order > 0; --order) count(grams, order, discount);
  std::vector<uint64_t> all(symbols);
  std::iota(all.begin(), all.end(), 0);
  const auto backoffs = orders_[0].backoffs.at(std::array{uint64_t{0}}).front();
  const auto shares = orders_[0].discounted.at(all);
  for (size_t symbol = 0; symbol < symbols; ++symbol) {
    float* row = &unigrams_[symbol * texts_];
    for (const auto& [text, weight] : backoffs) row[text] *= weight;
    for (const auto& [text, share] : shares[symbol]) row[text] += share;
  }
}

Matrix Trigrams::probabilities(Symbols tokens) const {
  Matrix rows(tokens.size() - 2, texts_);
  for (size_t t = 0; t < rows.rows(); ++t) std::copy_n(&unigrams_[tokens[t + 2] * texts_], texts_, rows.row(t).begin());
  std::vector<uint64_t> grams(rows.rows());
  std::vector<uint64_t> contexts(rows.rows());
  for (size_t order = 2; order <= orders_.size(); ++order) {
    for (size_t t = 0; t < rows.rows(); ++t) {
      grams[t] = last_symbols(trigram_at(tokens, t + 2), order);
      contexts[t] = grams[t] >> kSymbolBits;
    }
    const auto backoffs = orders_[order - 1].backoffs.at(contexts);
    const auto shares = orders_[order - 1].discounted.at(grams);
    for (size_t t = 0; t < rows.rows(); ++t) {
      float* row = rows.row(t).data();
      for (const auto& [text, weight] : backoffs[t]) row[text] *= weight;
      for (const auto& [text, share] : shares[t]) row[text] += share;
    }
  }
  return rows;
}

}  // namespace earmark
