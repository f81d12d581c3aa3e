#include "data/trial_join.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "data/dating.h"

namespace earmark {
namespace {

// Each row's two ids as one number.
std::vector<uint64_t> pairs_of(const TrialRows& rows, Names& ids, bool loosely) {
  std::vector<uint64_t> numbers;
  numbers.reserve(rows.mentions.size());
  for (const Mention& mention : rows.mentions) numbers.push_back(ids.add(loosely ? loose_id(mention.id) : mention.id));
  std::vector<uint64_t> pairs(rows.count);
  for (size_t i = 0; i < rows.count; ++i) pairs[i] = numbers[rows.enrolled[i]] << 32 | numbers[rows.tests[i]];
  return pairs;
}

std::vector<uint32_t> same_rows(size_t count) {
  std::vector<uint32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

// A pair that both list twice is matched in its order.
std::vector<uint32_t> match_pairs(const std::vector<uint64_t>& ours, const std::vector<uint64_t>& theirs) {
  if (ours == theirs) return same_rows(ours.size());
  const auto sorted = [](const std::vector<uint64_t>& pairs) {
    std::vector<std::pair<uint64_t, uint32_t>> rows(pairs.size());
    for (uint32_t i = 0; i < pairs.size(); ++i) rows[i] = {pairs[i], i};
    std::ranges::sort(rows);
    return rows;
  };
  const auto others = sorted(theirs);
  std::vector<uint32_t> matched(ours.size(), kNoIndex);
  size_t next = 0;
  for (const auto& [pair, row] : sorted(ours)) {
    while (next < others.size() && others[next].first < pair) ++next;
    if (next < others.size() && others[next].first == pair) ++next;
    if (next > 0 && others[next - 1].first == pair) matched[row] = others[next - 1].second;
  }
  return matched;
}

struct RowMatch {
  std::vector<uint32_t> rows;  // of the other file, or kNoIndex
  bool by_id;
  bool swapped = false;

  std::string how() const { return !by_id ? "by row" : swapped ? "by id, with the sides swapped" : "by id"; }
};

RowMatch match_rows(const TrialRows& ours, const TrialRows& theirs, Join join) {
  const bool ids = ours.has_ids && theirs.has_ids;
  if (join == Join::by_id && !ids) {
    throw InputError("{}: it has no ids, which --join id needs", ours.has_ids ? theirs.name : ours.name);
  }
  if (join == Join::by_row || !ids) {
    if (ours.count == theirs.count) return {same_rows(ours.count), false};
    throw InputError("{} has {} trials and {} has {}; without ids in both, they have to match row by row", ours.name,
                     with_commas(ours.count), theirs.name, with_commas(theirs.count));
  }
  RowMatch best{{}, true};
  size_t most = 0;
  for (const auto& [loosely, swapped] : {std::pair{false, false}, {true, false}, {true, true}}) {
    Names names;
    std::vector<uint64_t> pairs = pairs_of(ours, names, loosely);
    for (uint64_t& pair : pairs) pair = swapped ? pair << 32 | pair >> 32 : pair;
    std::vector<uint32_t> rows = match_pairs(pairs, pairs_of(theirs, names, loosely));
    if (const size_t found = rows.size() - std::ranges::count(rows, kNoIndex); found > most) {
      most = found;
      best = {std::move(rows), true, swapped};
    }
    if (most >= std::min(ours.count, theirs.count)) break;
  }
  if (most > 0) return best;
  throw InputError("{} and {} share no trial: one begins '{} {}', the other '{} {}'{}", ours.name, theirs.name,
                   ours.mentions[ours.enrolled[0]].id, ours.mentions[ours.tests[0]].id,
                   theirs.mentions[theirs.enrolled[0]].id, theirs.mentions[theirs.tests[0]].id,
                   ours.count == theirs.count ? "; pass --join row if they are in the same order" : "");
}

template <typename T>
std::vector<T> picked(const std::vector<T>& values, const std::vector<uint32_t>& rows, T otherwise) {
  std::vector<T> result(rows.size());
  std::ranges::transform(rows, result.begin(), [&](uint32_t row) { return row == kNoIndex ? otherwise : values[row]; });
  return result;
}

uint16_t add_empty_value(CodedColumn& column) {
  column.values.emplace_back();
  return static_cast<uint16_t>(column.values.size() - 1);
}

CodedColumn picked(CodedColumn column, const std::vector<uint32_t>& rows) {
  column.codes = picked(column.codes, rows, add_empty_value(column));
  return column;
}

// Labels on both sides are the only proof that rows without ids are in the same order.
void refuse_other_labels(const TrialRows& scores, const TrialRows& key, const RowMatch& match,
                         const std::vector<std::string>& spelled) {
  std::vector<Label> ours(scores.labels.values.size());
  std::ranges::transform(scores.labels.values, ours.begin(), parse_label);
  const std::vector<Label> theirs = label_meanings(key, spelled);
  for (size_t i = 0; i < scores.labels.codes.size() && spelled.empty(); ++i) {
    if (match.rows[i] == kNoIndex) continue;
    const Label a = ours[scores.labels.codes[i]];
    const Label b = theirs[key.labels.codes[match.rows[i]]];
    if (a == b || a == Label::unknown || b == Label::unknown) continue;
    throw InputError("{} calls its trial {} a {}, and {} calls it a {}; {}", scores.name, with_commas(i + 1),
                     to_string(a), key.name, to_string(b),
                     match.by_id ? "to go by the key, name the columns with --columns and write - for the labels"
                                 : "their rows are not in the same order");
  }
}

// The key's trials that have no score, less those that only repeat one that has.
std::vector<uint32_t> unmatched_rows(const TrialRows& key, const RowMatch& match) {
  std::vector<bool> matched(key.count);
  for (const uint32_t row : match.rows) {
    if (row != kNoIndex) matched[row] = true;
  }
  std::vector<uint32_t> rows = same_rows(key.count);
  std::erase_if(rows, [&](uint32_t row) { return matched[row]; });
  if (rows.empty()) return rows;
  const auto pair_of = [&](size_t row) { return uint64_t{key.enrolled[row]} << 32 | key.tests[row]; };
  std::vector<uint64_t> scored;
  for (size_t row = 0; row < key.count; ++row) {
    if (matched[row]) scored.push_back(pair_of(row));
  }
  std::ranges::sort(scored);
  std::erase_if(rows, [&](uint32_t row) { return std::ranges::binary_search(scored, pair_of(row)); });
  return rows;
}

void take_sides(TrialRows& scores, TrialRows& key, const std::vector<uint32_t>& rows) {
  const auto nobody = static_cast<uint32_t>(key.mentions.size());
  scores.enrolled = picked(key.enrolled, rows, nobody);
  scores.tests = picked(key.tests, rows, nobody);
  scores.has_ids = key.has_ids;
  scores.mentions = std::move(key.mentions);
  scores.mentions.emplace_back();
  scores.attributes = std::move(key.attributes);
  for (Attribute& attribute : scores.attributes) attribute.values.emplace_back();
  scores.self_rows.clear();
  for (uint32_t i = 0; i < rows.size(); ++i) {
    if (std::ranges::binary_search(key.self_rows, rows[i])) scores.self_rows.push_back(i);
  }
}

void take_speakers(TrialRows& scores, const TrialRows& key, const RowMatch& match) {
  for (size_t i = 0; i < scores.enrolled.size(); ++i) {
    if (match.rows[i] == kNoIndex) continue;
    std::array theirs{key.enrolled[match.rows[i]], key.tests[match.rows[i]]};
    if (match.swapped) std::swap(theirs[0], theirs[1]);
    for (const auto& [our, their] : {std::pair{scores.enrolled[i], theirs[0]}, {scores.tests[i], theirs[1]}}) {
      Mention& mention = scores.mentions[our];
      if (mention.speaker.empty()) mention.speaker = key.mentions[their].speaker;
      if (mention.session.empty()) mention.session = key.mentions[their].session;
    }
  }
}

}  // namespace

std::string loose_id(std::string_view id) {
  std::string loose(id.starts_with("./") || id.starts_with(".\\") ? id.substr(2) : id);
  std::ranges::replace(loose, '\\', '/');
  const size_t dot = loose.rfind('.');
  const std::string extension = dot == std::string::npos ? "" : ascii_lower(loose.substr(dot)) + '.';
  constexpr std::string_view kExtensions = ".wav.flac.sph.mp3.m4a.ogg.opus.aac.mp4.webm.npy.pt.";
  return extension.size() > 2 && kExtensions.contains(extension) ? loose.substr(0, dot) : loose;
}

std::vector<Label> label_meanings(const TrialRows& rows, const std::vector<std::string>& spelled) {
  // ASVspoof's numbers: 0 is a spoof.
  const std::vector<std::string> pair =
      spelled.empty() && rows.labels.name == "sasv_label" ? std::vector<std::string>{"1", "2"} : spelled;
  std::vector<Label> meanings;
  std::vector<double> nontarget_numbers;
  for (const std::string& value : rows.labels.values) {
    const double number = parse_number(value).value_or(NAN);
    const bool numeric = !std::isnan(number);
    const auto is = [&](const std::string& name) {
      return numeric ? number == parse_number(name) : case_folded(value) == case_folded(name);
    };
    if (!pair.empty() && (numeric || !spelled.empty())) {
      meanings.push_back(is(pair[0]) ? Label::target : is(pair[1]) ? Label::nontarget : Label::unknown);
      continue;
    }
    meanings.push_back(parse_label(value));
    if (numeric && meanings.back() != Label::target) nontarget_numbers.push_back(number);
    // Anything but a plain word is likelier a slip than a third class.
    const bool plain_word = std::ranges::all_of(
        column_key(value), [](unsigned char c) { return c == '_' || (c < 0x80 && std::isalnum(c) != 0); });
    const bool doubtful = meanings.back() == Label::unknown
                              ? numeric || !(plain_word || is_missing(value))
                              : numeric && meanings.back() == Label::nontarget && number != nontarget_numbers.front();
    if (doubtful) {
      throw InputError(
          "{}: the label '{}' is neither target nor nontarget for sure; say which are with --labels "
          "TARGET,NONTARGET",
          rows.name, value);
    }
  }
  return meanings;
}

std::string join_key(TrialRows& scores, TrialRows key, Join join, const std::vector<std::string>& spelled_labels) {
  RowMatch match = match_rows(scores, key, join);
  const bool labeled = !key.labels.codes.empty();
  if (labeled) refuse_other_labels(scores, key, match, spelled_labels);
  for (const uint32_t row : unmatched_rows(key, match)) match.rows.push_back(row);

  scores.count = match.rows.size();
  scores.scores.resize(scores.count, NAN);
  if (!scores.versus.empty()) scores.versus.resize(scores.count, NAN);
  const auto lengthen = [&](CodedColumn& column) {
    if (!column.codes.empty()) column.codes.resize(scores.count, add_empty_value(column));
  };
  lengthen(scores.labels);
  lengthen(scores.decisions);
  std::ranges::for_each(scores.conditions, lengthen);
  if (labeled) scores.labels = picked(std::move(key.labels), match.rows);
  for (CodedColumn& column : key.conditions) {
    if (std::ranges::count(scores.conditions, column.name, &CodedColumn::name) > 0) continue;
    scores.conditions.push_back(picked(std::move(column), match.rows));
  }
  const bool has_speakers =
      std::ranges::any_of(scores.mentions, [](const Mention& one) { return !one.speaker.empty(); });
  const bool key_names_sides = !key.enrolled.empty() && !has_speakers;
  // The key's sides would come without the dates.
  if (key_names_sides && !has_dates_or_ages(scores.attributes)) {
    take_sides(scores, key, match.rows);
  } else if (!scores.enrolled.empty()) {
    if (key_names_sides) take_speakers(scores, key, match);
    scores.enrolled.resize(scores.count, scores.mentions.size());
    scores.tests.resize(scores.count, scores.mentions.size());
    scores.mentions.emplace_back();
    for (Attribute& attribute : scores.attributes) attribute.values.emplace_back();
  }
  return fmt::format("{}: {}; joined {}.", key.name, key.summary, match.how());
}

std::string join_versus(TrialRows& scores, const TrialRows& other, Join join) {
  const RowMatch match = match_rows(scores, other, join);
  scores.versus = picked<double>(other.scores, match.rows, NAN);
  return fmt::format("{}: {}; joined {}.", other.name, other.summary, match.how());
}

}  // namespace earmark
