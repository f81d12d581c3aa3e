#include "words/style_space.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "models/sparse_scatter.h"
#include "models/trigrams.h"
#include "text/characters.h"

namespace earmark {
namespace {

// The first symbols of every space.
constexpr auto kPlaceholders = std::to_array<std::string_view>({"<word>", "<Name>", "<sign>"});

// The share of books that have to use a word or a pair for it to be no one book's subject.
constexpr float kCommonShare = 0.3F;

constexpr size_t kMostGrams = 100'000;

uint16_t placeholder_of(Character first) {
  return first.kind == Character::Kind::upper ? 1 : first.is_wordlike() && first.kind != Character::Kind::digit ? 0 : 2;
}

// The key of a placeholder for the word's own script; 0 for Latin.
uint64_t script_key(Character first) {
  constexpr char32_t kPastLatin = 0x370;
  if (first.code < kPastLatin || !first.is_wordlike()) return 0;
  return followed_by(placeholder_of(first) + 1, first.code >= 0x3400 ? first.code >= 0xac00 : first.code >> 7);
}

uint64_t pair_key(uint16_t first, uint16_t second) { return uint64_t{first + 1U} << 16 | second; }

std::vector<uint64_t> grams_of(std::span<const uint16_t> symbols) {
  std::vector<uint64_t> grams(symbols.begin(), symbols.end());
  grams.reserve(2 * symbols.size());
  for (size_t i = 1; i < symbols.size(); ++i) grams.push_back(pair_key(symbols[i - 1], symbols[i]));
  return grams;
}

float rarity_weight(float share_of_chunks) { return std::pow(share_of_chunks + 0.0004F, -0.3F); }

// A person's short texts are taken together, so that each is long enough to show what is common.
std::vector<Writings> books_of(std::span<const LabeledText> texts, std::vector<uint32_t>& authors) {
  constexpr size_t kShortestBook = 10'000;
  std::vector<Writings> books;
  size_t length = 0;
  for (const auto& [text, speaker] : texts) {
    if (books.empty() || authors.back() != speaker || length >= kShortestBook) {
      books.emplace_back();
      authors.push_back(speaker);
      length = 0;
    }
    books.back().push_back(text);
    length += text->length();
  }
  return books;
}

float fewest_books(size_t books) {
  return std::max(std::min(2.0F, static_cast<float>(books)), kCommonShare * static_cast<float>(books));
}

// What varies between one author's books by more than their chunks explain is their subject.
void hold_back_subjects(std::span<const SparseVector> chunks, std::span<const uint32_t> books,
                        std::span<const uint32_t> authors, std::span<float> weights) {
  constexpr float kStrength = 20;
  const SparseScatter of_chunks(chunks, books, weights.size());
  const SparseScatter of_books(of_chunks.group_means, authors, weights.size());
  std::vector<float> sizes(authors.size());
  for (const uint32_t book : books) ++sizes[book];
  float by_chance = 0;
  for (const float size : sizes) by_chance += 1 / size / static_cast<float>(sizes.size());
  for (size_t d = 0; d < weights.size(); ++d) {
    if (of_chunks.within[d] > 0)
      weights[d] /= 1 + kStrength * std::max(0.0F, of_books.within[d] / of_chunks.within[d] - by_chance);
  }
}

// How widely the people of a list use a word that the space lacks.
struct Usage {
  struct Tally {
    void meet(size_t one) { count += std::exchange(last, one) != one ? 1 : 0; }

    size_t count = 0;
    size_t last = SIZE_MAX;
  };

  Tally texts;
  Tally people;
  Tally own_chunks;
};

}  // namespace

std::vector<std::span<const uint16_t>> cut_into(std::span<const uint16_t> symbols, size_t size, size_t most) {
  const size_t count = std::max<size_t>(1, (symbols.size() + size / 2) / size);
  std::vector<std::span<const uint16_t>> parts(std::min(count, most));
  for (size_t i = 0; i < parts.size(); ++i) {
    const size_t n = i * count / parts.size();
    const size_t first = n * symbols.size() / count;
    parts[i] = symbols.subspan(first, (n + 1) * symbols.size() / count - first);
  }
  return parts;
}

Stream stream_of(const Writings& texts) {
  Stream all = tokenize(*texts.front(), Tokens::prose);
  for (const Text* text : std::span(texts).subspan(1)) {
    all.add(Stream::kBreak);
    all.append(tokenize(*text, Tokens::prose));
  }
  return all;
}

StyleSpace::StyleSpace(const Archive& archive)
    : words_(load_vocabulary(archive, "words")),
      grams_(load_vocabulary(archive, "grams")),
      weights_(archive.values("weights")) {
  require_whole(words_.size() >= kPlaceholders.size() && words_.size() <= Trigrams::kMostSymbols &&
                weights_.size() == grams_.size());
}

uint16_t StyleSpace::symbol_of(const Stream& stream, size_t index) const {
  uint32_t known = words_.find(stream.ids()[index]);
  if (known != Vocabulary::kAbsent) return static_cast<uint16_t>(known);
  const Character first = character_at(stream[index], 0);
  known = words_.find(script_key(first));
  return known != Vocabulary::kAbsent ? static_cast<uint16_t>(known) : placeholder_of(first);
}

Symbols StyleSpace::symbols_of(const Stream& stream) const {
  Symbols symbols(stream.size());
  for (size_t i = 0; i < symbols.size(); ++i) symbols[i] = symbol_of(stream, i);
  return symbols;
}

SparseVector StyleSpace::vector_of_counts(SparseVector counts) const {
  for (float& count : counts.values) count = count == 1 ? 1 : 1 + std::log(count);
  weigh(counts, weights_);
  return counts;
}

SparseVector StyleSpace::vector_of(std::span<const uint16_t> symbols) const {
  return vector_of_counts(count_grams(grams_of(symbols), grams_));
}

std::vector<SparseVector> StyleSpace::train(std::span<const LabeledText> texts, int threads, Archive& archive) {
  std::vector<uint32_t> authors;
  const std::vector<Writings> books = books_of(texts, authors);
  StyleSpace space;
  std::vector<Stream> streams(books.size());
  GramCounts words(books.size(), threads, [&](size_t b) {
    streams[b] = stream_of(books[b]);
    return std::vector(streams[b].ids().begin(), streams[b].ids().end());
  });
  words.keep(words.spread(), fewest_books(books.size()), Trigrams::kMostSymbols / 2);
  for (const std::string_view placeholder : kPlaceholders) space.words_.add(hash_of(placeholder));
  for (const uint64_t word : words.vocabulary.keys()) space.words_.add(word);

  std::vector<Symbols> symbols(books.size());
  parallel_for(books.size(), threads,
               [&](size_t b) { symbols[b] = space.symbols_of(std::exchange(streams[b], Stream())); });
  std::vector<std::span<const uint16_t>> chunks;
  std::vector<uint32_t> books_of_chunks;
  for (uint32_t b = 0; b < books.size(); ++b) {
    std::ranges::copy(cut_into(symbols[b], kChunk), std::back_inserter(chunks));
    books_of_chunks.resize(chunks.size(), b);
  }
  GramCounts grams(chunks.size(), 1, [&](size_t c) { return grams_of(chunks[c]); });
  grams.keep(grams.spread(books_of_chunks), fewest_books(books.size()), kMostGrams);
  if (grams.vocabulary.size() == 0) throw InputError("the texts have no words in common to learn from");
  space.grams_ = grams.vocabulary;
  for (const float count : grams.spread())
    space.weights_.push_back(rarity_weight(count / static_cast<float>(chunks.size())));
  std::vector<SparseVector> vectors(chunks.size());
  parallel_runs(vectors.size(), 256, threads, [&](size_t first, size_t end) {
    for (size_t c = first; c < end; ++c) vectors[c] = space.vector_of_counts(grams.rows[c]);
  });
  hold_back_subjects(vectors, books_of_chunks, authors, space.weights_);

  save_vocabulary(space.words_, "words", archive);
  save_vocabulary(space.grams_, "grams", archive);
  archive.put("weights", space.weights_);
  return std::move(grams.rows);
}

std::vector<Symbols> StyleSpace::extend(std::span<const Writings> people, int threads) {
  constexpr double kHabitualShare = 0.1;  // of one person's chunks
  std::vector<Stream> streams(people.size());
  std::vector<Symbols> symbols(people.size());
  parallel_for(people.size(), threads, [&](size_t p) { symbols[p] = symbols_of(streams[p] = stream_of(people[p])); });
  size_t texts = 0;
  for (const Writings& own : people) texts += own.size();

  const size_t old_words = words_.size();
  const auto take_in = [&](uint64_t key) {
    if (key != 0 && words_.size() < Trigrams::kMostSymbols) words_.add(key);
  };
  Vocabulary unknown;
  std::vector<Usage> usages;
  for (size_t p = 0, text = 0; p < people.size(); ++p, ++text) {
    const double habitual = std::max(3.0, kHabitualShare * static_cast<double>(symbols[p].size()) / kChunk);
    for (size_t i = 0; i < symbols[p].size(); ++i) {
      const uint64_t id = streams[p].ids()[i];
      text += id == hash_of(Stream::kBreak) ? 1 : 0;
      if (symbols[p][i] >= kPlaceholders.size() || id == hash_of(Stream::kBreak)) continue;
      const Character first = character_at(streams[p][i], 0);
      take_in(script_key(first));
      const uint32_t number = unknown.add(id);
      usages.resize(unknown.size());
      Usage& usage = usages[number];
      if (usage.people.last != p) usage.own_chunks = {};
      usage.people.meet(p);
      usage.texts.meet(text);
      usage.own_chunks.meet(i / kChunk);
      if ((usage.people.count > 1 && static_cast<float>(usage.texts.count) >= fewest_books(texts)) ||
          (first.kind != Character::Kind::upper && static_cast<double>(usage.own_chunks.count) >= habitual)) {
        take_in(id);
      }
    }
  }

  std::vector<std::span<const uint16_t>> chunks;
  for (size_t p = 0; p < people.size(); ++p) {
    for (size_t i = 0; i < symbols[p].size(); ++i) {
      if (symbols[p][i] < kPlaceholders.size()) symbols[p][i] = symbol_of(streams[p], i);
    }
    std::ranges::copy(cut_into(symbols[p], kChunk), std::back_inserter(chunks));
  }
  GramCounts fresh(chunks.size(), 1, [&](size_t c) {
    std::vector<uint64_t> grams = grams_of(chunks[c]);
    std::erase_if(grams, [&](uint64_t gram) { return gram % (1 << 16) < old_words && gram >> 16 <= old_words; });
    return grams;
  });
  fresh.keep(fresh.spread(), 2, kMostGrams);
  // Nothing is known of how far these follow the subject.
  constexpr float kWariness = 0.6F;
  for (const float count : fresh.spread())
    weights_.push_back(kWariness * rarity_weight(count / static_cast<float>(chunks.size())));
  for (const uint64_t gram : fresh.vocabulary.keys()) grams_.add(gram);
  return symbols;
}

std::vector<Habit> StyleSpace::habits_in(const Text& text, std::span<const float> weights) const {
  const Stream stream = stream_of({&text});
  const Symbols symbols = symbols_of(stream);
  const auto spelling = [&](size_t i) {
    const bool known = words_.find(stream.ids()[i]) != Vocabulary::kAbsent;
    return std::string(known ? stream[i] : kPlaceholders[placeholder_of(character_at(stream[i], 0))]);
  };
  Vocabulary seen;
  std::vector<Habit> habits;
  const std::vector<uint64_t> grams = grams_of(symbols);
  for (size_t n = 0; n < grams.size(); ++n) {
    const uint32_t dimension = grams_.find(grams[n]);
    if (dimension == Vocabulary::kAbsent) continue;
    const uint32_t place = seen.add(dimension);
    const size_t i = n % symbols.size();
    if (place == habits.size())
      habits.push_back({i == n ? spelling(i) : spelling(i) + ' ' + spelling(i + 1), 0, weights[dimension]});
    ++habits[place].count;
  }
  return habits;
}

}  // namespace earmark
