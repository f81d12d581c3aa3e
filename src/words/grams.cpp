#include "words/grams.h"

#include <algorithm>

#include <numeric>
#include <utility>

#include "base/bytes.h"
#include "base/parallel.h"

namespace earmark {
namespace {

template <typename Number>
SparseVector counted(std::span<const uint64_t> grams, const Vocabulary& vocabulary, Number number_of) {
  constexpr size_t kAhead = 12;
  thread_local SparseSum kept_room;
  SparseSum& counts = kept_room;
  for (size_t i = 0; i < grams.size(); ++i) {
    if (i + kAhead < grams.size()) vocabulary.expect(grams[i + kAhead]);
    if (const uint32_t number = number_of(grams[i]); number != Vocabulary::kAbsent) counts.add(number, 1);
  }
  return counts.take();
}

// Seven bits to a byte, the lowest first.
void append_number(uint32_t number, std::string& bytes) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

uint32_t take_number(std::string_view& bytes) {
  uint32_t number = 0;
  for (int shift = 0;; shift += 7) {
    if (bytes.empty() || shift > 28) require_whole(false);
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= (byte & 0x7fU) << shift;
    if (byte < 0x80) return number;
  }
}

}  // namespace

std::string_view blob_of(const Archive& archive, const std::string& name) {
  require_whole(archive.blobs.contains(name));
  return archive.blobs.at(name);
}

Tokenizer::Tokenizer(const WordRecipe& recipe) : cues_(recipe.cues) {
  if (!recipe.key_list.empty()) keys_.emplace(recipe.key_list);
}

Stream Tokenizer::operator()(const Text& text, const GramPart& part) const {
  return tokenize(text, part.tokens, keys_ ? &*keys_ : nullptr, cues_);
}

std::vector<uint64_t> Tokenizer::grams(const Text& text, const GramPart& part) const {
  const Stream stream = (*this)(text, part);
  std::vector<uint64_t> all;
  all.reserve(stream.size() * (part.longest - part.shortest + 1));
  for_each_gram(stream.ids(), part.orders(), [&](uint64_t gram, size_t, size_t) { all.push_back(gram); });
  return all;
}

SparseVector count_grams(std::span<const uint64_t> grams, const Vocabulary& vocabulary) {
  return counted(grams, vocabulary, [&](uint64_t gram) { return vocabulary.find(gram); });
}

GramCounts::GramCounts(size_t count, int threads, const std::function<std::vector<uint64_t>(size_t)>& grams_of) {
  parallel_in_order(count, 8 * static_cast<size_t>(threads), threads, grams_of,
                    [&](size_t, const std::vector<uint64_t>& grams) {
                      rows.push_back(counted(grams, vocabulary, [&](uint64_t gram) { return vocabulary.add(gram); }));
                    });
}

std::vector<float> GramCounts::spread(std::span<const uint32_t> groups) const {
  std::vector<float> counts(vocabulary.size());
  std::vector<uint32_t> last_seen(vocabulary.size(), Vocabulary::kAbsent);
  for (uint32_t i = 0; i < rows.size(); ++i) {
    const uint32_t group = groups.empty() ? i : groups[i];
    for (const uint32_t gram : rows[i].indexes) counts[gram] += std::exchange(last_seen[gram], group) != group ? 1 : 0;
  }
  return counts;
}

void GramCounts::keep(std::span<const float> merits, float least, size_t most) {
  std::vector<uint32_t> order;
  for (uint32_t gram = 0; gram < merits.size(); ++gram) {
    if (merits[gram] >= least) order.push_back(gram);
  }
  std::ranges::stable_sort(order, std::greater(), [&](uint32_t gram) { return merits[gram]; });
  order.resize(std::min(most, order.size()));
  Vocabulary kept;
  std::vector<uint32_t> numbers(merits.size(), Vocabulary::kAbsent);
  for (const uint32_t gram : order) numbers[gram] = kept.add(vocabulary.keys()[gram]);
  vocabulary = std::move(kept);
  for (SparseVector& row : rows) {
    size_t size = 0;
    for (size_t n = 0; n < row.size(); ++n) {
      row.indexes[size] = numbers[row.indexes[n]];
      row.values[size] = row.values[n];
      size += row.indexes[size] != Vocabulary::kAbsent ? 1 : 0;
    }
    row.indexes.resize(size);
    row.values.resize(size);
  }
}

void weigh(SparseVector& vector, std::span<const float> weights) {
  for (size_t n = 0; !weights.empty() && n < vector.size(); ++n) vector.values[n] *= weights[vector.indexes[n]];
  normalize(vector.values);
}

std::vector<Habit> habits_in(const Stream& stream, Orders orders, const Vocabulary& vocabulary,
                             const std::function<double(uint32_t, size_t)>& weight_of) {
  Vocabulary seen;
  std::vector<Habit> habits;
  for_each_gram(stream.ids(), orders, [&](uint64_t gram, size_t first, size_t count) {
    if (vocabulary.find(gram) == Vocabulary::kAbsent) return;
    const uint32_t place = seen.add(gram);
    if (place == habits.size()) habits.push_back({stream.spell(first, count)});
    ++habits[place].count;
  });
  for (size_t i = 0; i < habits.size(); ++i)
    habits[i].weight = weight_of(vocabulary.find(seen.keys()[i]), habits[i].count);
  return habits;
}

void save_vocabulary(const Vocabulary& vocabulary, const std::string& name, Archive& archive) {
  archive.blobs[name + ".keys"] = bytes_of(vocabulary.keys());
}

Vocabulary load_vocabulary(const Archive& archive, const std::string& name) {
  return Vocabulary(values_of<uint64_t>(blob_of(archive, name + ".keys")));
}

void save_rows(std::span<const SparseVector> rows, const std::string& name, Archive& archive) {
  std::string& gaps = archive.blobs[name + ".gaps"];
  std::vector<float> values;
  reserve_large(values, std::transform_reduce(rows.begin(), rows.end(), size_t{0}, std::plus(),
                                              std::mem_fn(&SparseVector::size)));
  for (SparseVector row : rows) {
    sort(row);
    append_number(static_cast<uint32_t>(row.size()), gaps);
    uint32_t next = 0;
    for (const uint32_t index : row.indexes) append_number(index - std::exchange(next, index + 1), gaps);
    values.insert(values.end(), row.values.begin(), row.values.end());
  }
  archive.put(name, values, Archive::Grain::coarse);
}

std::vector<SparseVector> load_rows(const Archive& archive, const std::string& name, size_t dimensions) {
  const std::vector<float> all_values = archive.values(name);
  std::span values(all_values);
  std::vector<SparseVector> rows;
  for (std::string_view gaps = blob_of(archive, name + ".gaps"); !gaps.empty();) {
    const size_t size = take_number(gaps);
    require_whole(size <= values.size());
    const auto own = std::exchange(values, values.subspan(size)).first(size);
    SparseVector& row = rows.emplace_back(SparseVector{std::vector<uint32_t>(size), {own.begin(), own.end()}});
    size_t next = 0;
    for (uint32_t& index : row.indexes) {
      next += size_t{take_number(gaps)} + 1;
      index = static_cast<uint32_t>(next - 1);
    }
    require_whole(next <= dimensions);
  }
  return rows;
}

}  // namespace earmark
