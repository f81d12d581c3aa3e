#include "data/metadata.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "data/date.h"
#include "data/manifest.h"
#include "data/trial_join.h"

namespace earmark {
namespace {

constexpr auto kKnownColumns = std::to_array<std::string_view>(
    {"path",      "speaker",   "speaker_id", "spk",     "session",  "id",    "utt",  "utterance", "file", "filename",
     "recording", "segmentid", "subjectid",  "modelid", "model",    "video", "sex",  "gender",    "age",  "nationality",
     "dialect",   "accent",    "language",   "channel", "duration", "date",  "year", "birth_year"});
constexpr size_t kKeyNames = 16;  // the first of those

// The last `depth` parts of a path; all of it for 0.
std::string path_ending(std::string_view id, size_t depth) {
  const std::string loose = loose_id(id);
  size_t begin = loose.size();
  for (size_t i = 0; i < depth && begin != std::string::npos; ++i) {
    begin = begin == 0 ? std::string::npos : loose.rfind('/', begin - 1);
  }
  return depth == 0 ? loose : loose.substr(begin + 1);
}

// Whether days come first is settled by all of one table's rows, in the trials or not, and by no other table's. What
// cannot be read is left for those who need the dates to refuse.
std::vector<std::string> cells_with_dates_settled(std::span<const std::vector<std::string>> rows, size_t column,
                                                  std::string_view name) {
  std::vector<std::string> cells;
  cells.reserve(rows.size());
  for (const auto& row : rows) cells.push_back(row[column]);
  if (kind_of_time(name) != "date" && kind_of_time(name) != "birth") return cells;
  DateColumn dates;
  for (const std::string& cell : cells) dates.note(cell);
  try {
    std::vector<std::string> settled;
    settled.reserve(cells.size());
    // A number can still be cut into bands.
    for (const std::string& cell : cells) settled.push_back(parse_number(cell) ? cell : dates.iso(cell));
    return settled;
  } catch (const InputError&) {
    return cells;
  }
}

}  // namespace

struct Metadata::Match {
  std::string_view level;
  size_t column = 0;
  std::vector<uint32_t> rows;  // for each mention, or kNoIndex
  size_t covered = 0;
  std::string conflict;

  bool beats(const Match& other) const {
    // A key that is unique wins unless it matches far less.
    if (conflict.empty() != other.conflict.empty()) {
      return conflict.empty() ? covered > 0 && 2 * covered >= other.covered : covered > 2 * other.covered;
    }
    return covered > other.covered;
  }
};

Metadata::Metadata(const Path& path) : name_(path.string()) {
  if (std::filesystem::is_directory(path)) {
    columns_ = {"path", "speaker", "session"};
    for (const Sample& sample : read_manifest(path))
      rows_.push_back({composed(sample.id), sample.speaker, sample.session});
    return;
  }
  read_table(path);
  if (rows_.empty()) throw InputError("{}: it has no rows", name_);
  // Rows that take parts of one file have the ids that `earmark score` gives them.
  const auto paths = find("path");
  if (!paths || !(find("start") || find("end") || find("channel")) || !std::filesystem::is_regular_file(path)) return;
  Names distinct;
  for (const auto& row : rows_) distinct.add(row[*paths]);
  if (distinct.size() == rows_.size()) return;
  const std::vector<Sample> samples = read_manifest(path);
  for (size_t i = 0; i < rows_.size() && samples.size() == rows_.size(); ++i)
    rows_[i][*paths] = composed(samples[i].id);
}

void Metadata::read_table(const Path& path) {
  const std::string stem = column_key(path.filename().string().substr(0, path.filename().string().find('.')));
  const bool kaldi = stem.starts_with("utt2") || stem.starts_with("spk2");
  const bool inverted = stem.starts_with("spk2utt");
  // Two columns may well have no header, so there its names have to look unlike the ids below.
  const auto is_header = [&](const TableReader::Rows& rows) {
    const auto has_digit = [](const std::string& cell) {
      return cell.find_first_of("0123456789") != std::string::npos;
    };
    const auto is_number = [](const std::string& cell) { return parse_number(cell).has_value(); };
    if (kaldi || std::ranges::any_of(rows[0], is_number)) return false;
    return rows[0].size() > 2 ||
           (std::ranges::none_of(rows[0], has_digit) && std::ranges::any_of(rows.back(), has_digit));
  };
  TableReader table = inverted ? TableReader(path, {}) : TableReader(path, kKnownColumns, is_header);
  name_ = table.name();
  for (const std::string& column : table.columns()) {
    columns_.push_back(usual_column_name(column));
    if (!column.empty()) table.find(column);
  }
  if (!table.has_header()) {
    const bool speakers = !kaldi || inverted || stem.starts_with("utt2spk");
    unnamed_value_ = usual_column_name(kaldi ? stem.substr(4) : stem);
    columns_ = {"1", speakers ? "speaker" : unnamed_value_};
  }
  while (table.next()) {
    for (size_t i = 1; inverted && i < table.size(); ++i) rows_.push_back({composed(table[i]), composed(table[0])});
    if (inverted) continue;
    if (table.size() > columns_.size()) table.fail("it has {} cells; give the table a header", table.size());
    auto& row = rows_.emplace_back();
    for (size_t i = 0; i < columns_.size(); ++i) row.push_back(composed(table[i]));
  }
}

std::optional<size_t> Metadata::find(std::string_view column) const {
  const auto found = std::ranges::find(columns_, column);
  return found == columns_.end() ? std::nullopt : std::optional<size_t>(found - columns_.begin());
}

std::vector<std::string> Metadata::ids() const {
  std::vector<std::string> ids;
  ids.reserve(rows_.size());
  for (const auto& row : rows_) ids.push_back(row[find("path").value_or(0)]);
  return ids;
}

// A column of numbers, such as ages, could match ids that are numbers by chance.
std::vector<size_t> Metadata::key_columns() const {
  std::vector<size_t> columns;
  for (size_t i = 0; i < columns_.size(); ++i) {
    const bool named = std::ranges::count(std::span(kKnownColumns).first(kKeyNames), columns_[i]) > 0;
    if (!columns_[i].empty() && (i == 0 || named || !parse_number(rows_[0][i]))) columns.push_back(i);
  }
  return unnamed_value_.empty() ? columns : std::vector<size_t>{0};
}

template <typename KeyOfRow, typename KeyOfMention>
Metadata::Match Metadata::match(const std::vector<Mention>& mentions, size_t column, KeyOfRow of_row,
                                KeyOfMention of_mention) const {
  Names keys;
  std::vector<uint32_t> first_rows;
  std::vector<uint32_t> differing_rows;
  for (uint32_t row = 0; row < rows_.size(); ++row) {
    const uint32_t key = keys.add(of_row(rows_[row]));
    first_rows.resize(keys.size(), row);
    differing_rows.resize(keys.size(), kNoIndex);
    if (rows_[row] != rows_[first_rows[key]]) differing_rows[key] = row;
  }
  Match found{.column = column};
  for (const Mention& mention : mentions) {
    const std::string wanted = of_mention(mention);
    const uint32_t key = wanted.empty() ? kNoIndex : keys.find(wanted);
    found.rows.push_back(key == kNoIndex ? kNoIndex : first_rows[key]);
    found.covered += key == kNoIndex ? 0 : 1;
    if (key == kNoIndex || differing_rows[key] == kNoIndex || !found.conflict.empty()) continue;
    const auto& first = rows_[first_rows[key]];
    const auto [one, other] = std::ranges::mismatch(first, rows_[differing_rows[key]]);
    found.conflict = fmt::format(
        "{}: '{}' is listed twice, with {} '{}' and '{}'; keep one row, or add a column that "
        "has the trials' ids",
        name_, first[column], columns_[one - first.begin()], *one, *other);
  }
  return found;
}

Metadata::Match Metadata::match_recordings(const std::vector<Mention>& mentions) const {
  Match best;
  for (const size_t depth : {0, 3, 2, 1}) {
    Names endings;
    Names whole_ids;
    for (const Mention& mention : mentions) {
      endings.add(path_ending(mention.id, depth));
      whole_ids.add(loose_id(mention.id));
    }
    if (endings.size() < whole_ids.size()) break;
    for (const size_t column : key_columns()) {
      Match found = match(
          mentions, column, [&](const auto& row) { return path_ending(row[column], depth); },
          [&](const Mention& mention) { return path_ending(mention.id, depth); });
      if (found.beats(best)) best = std::move(found);
      if (best.covered == mentions.size() && best.conflict.empty()) break;
    }
    if (2 * best.covered >= mentions.size()) break;
  }
  best.level = "recording";
  return best;
}

Metadata::Match Metadata::match_field(const std::vector<Mention>& mentions, std::string Mention::* field) const {
  Match best;
  for (const size_t column : key_columns()) {
    // A session's name may recur under another speaker.
    const auto speaker = field == &Mention::session && unnamed_value_.empty() ? find("speaker") : std::nullopt;
    Match found = match(
        mentions, column, [&](const auto& row) { return speaker ? row[*speaker] + '\t' + row[column] : row[column]; },
        [&](const Mention& one) {
          return speaker && !one.session.empty() ? one.speaker + '\t' + one.session : one.*field;
        });
    if (found.beats(best)) best = std::move(found);
  }
  best.level = field == &Mention::session ? "session" : "speaker";
  return best;
}

std::string Metadata::fill(TrialRows& rows, const Match& match) const {
  if (!match.conflict.empty()) throw InputError("{}", match.conflict);
  std::string given;
  for (size_t column = 0; column < columns_.size(); ++column) {
    std::string name = columns_[column];
    if (name == "speaker" && match.level != "recording") name = unnamed_value_;
    if (column == match.column || name.empty()) continue;
    given += (given.empty() ? "" : ", ") + name;
    const bool of_mention = name == "speaker" || name == "session";
    auto attribute = std::ranges::find(rows.attributes, name, &Attribute::name);
    if (!of_mention && attribute == rows.attributes.end()) {
      attribute = rows.attributes.insert(attribute, {name, std::vector<std::string>(rows.mentions.size())});
    }
    const std::vector<std::string> cells = cells_with_dates_settled(rows_, column, name);
    for (size_t i = 0; i < rows.mentions.size(); ++i) {
      Mention& mention = rows.mentions[i];
      std::string& value = !of_mention ? attribute->values[i] : name == "speaker" ? mention.speaker : mention.session;
      if (value.empty() && match.rows[i] != kNoIndex) value = cells[match.rows[i]];
    }
  }
  return fmt::format("{}: {} per {}, joined on column {}, for {} of {} recordings.", name_,
                     given.empty() ? "nothing" : given, match.level, columns_[match.column], with_commas(match.covered),
                     with_commas(rows.mentions.size()));
}

std::optional<std::string> Metadata::apply_to_recordings(TrialRows& rows) const {
  const Match found = match_recordings(rows.mentions);
  // Models often bear their speaker's name, so a table of speakers matches a few ids too.
  const bool names_speakers =
      found.covered > 0 && unnamed_value_.empty() && find("speaker").value_or(found.column) != found.column;
  if (found.column == find("speaker") || (2 * found.covered < rows.mentions.size() && !names_speakers))
    return std::nullopt;
  return fill(rows, found);
}

std::string Metadata::apply(TrialRows& rows) const {
  Match best = match_recordings(rows.mentions);
  for (const auto field : {&Mention::session, &Mention::speaker}) {
    if (Match found = match_field(rows.mentions, field); found.beats(best)) best = std::move(found);
  }
  if (best.covered == 0) {
    const Mention& first = rows.mentions.front();
    throw InputError("{}: no column has the trials' ids, sessions or speakers, such as '{}'; its first row begins '{}'",
                     name_, first.speaker.empty() ? first.id : first.speaker, rows_[0][0]);
  }
  return fill(rows, best);
}

}  // namespace earmark
