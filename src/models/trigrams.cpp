#include "models/trigrams.h"

#include <algorithm>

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
  index = Vocabulary(keys);
  keys = {};
}

std::span<const Trigrams::Table::Entry> Trigrams::Table::at(uint64_t key) const {
  const uint32_t found = index.find(key);
  if (found == Vocabulary::kAbsent) return {};
  return std::span(entries).subspan(starts[found], starts[found + 1] - starts[found]);
}

// Leaves in `grams` what the order below counts: each distinct one, less its first symbol.
void Trigrams::count(std::vector<uint64_t>& grams, size_t order, float discount) {
  kernels::sort(grams);
  Order& tables = orders_[order - 1];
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
  for (size_t text = 0; text < texts_; ++text) {
    for (size_t at = 2; at < texts[text].size(); ++at) grams.push_back(trigram_at(texts[text], at) << kTextBits | text);
  }
  for (size_t order = orders_.size(); order > 0; --order) count(grams, order, discount);
  for (size_t symbol = 0; symbol < symbols; ++symbol) {
    float* row = &unigrams_[symbol * texts_];
    for (const auto& [text, weight] : orders_[0].backoffs.at(0)) row[text] *= weight;
    for (const auto& [text, share] : orders_[0].discounted.at(symbol)) row[text] += share;
  }
}

void Trigrams::probabilities(Symbols tokens, size_t at, std::span<float> out) const {
  std::copy_n(&unigrams_[tokens[at] * texts_], texts_, out.begin());
  for (size_t order = 2; order <= orders_.size(); ++order) {
    const uint64_t gram = last_symbols(trigram_at(tokens, at), order);
    for (const auto& [text, weight] : orders_[order - 1].backoffs.at(gram >> kSymbolBits)) out[text] *= weight;
    for (const auto& [text, share] : orders_[order - 1].discounted.at(gram)) out[text] += share;
  }
}

void Trigrams::expect(Symbols tokens, size_t at) const {
  const uint64_t gram = trigram_at(tokens, at);
  orders_[1].discounted.index.expect(last_symbols(gram, 2));
  orders_[2].backoffs.index.expect(gram >> kSymbolBits);
  orders_[2].discounted.index.expect(gram);
}

}  // namespace earmark
