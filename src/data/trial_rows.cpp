#include "data/trial_rows.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/text.h"
#include "data/numpy_rows.h"
#include "math/large_vector.h"

namespace earmark {
namespace {

constexpr char kBetweenCells = '\0';

// A thread numbers the texts that it meets in its own way. They get the file's numbers when a part is kept, and parts
// are kept in order, so those numbers do not depend on the threads.
template <typename Code>
struct PartColumn {
  Names names;
  std::vector<Code> codes;
  std::vector<Code> in_file;

  void keep(Names& of_file, std::vector<Code>& out) {
    while (in_file.size() < names.size()) {
      in_file.push_back(static_cast<Code>(of_file.add(composed(names.all()[in_file.size()]))));
    }
    for (Code& code : codes) code = in_file[code];
    out.insert(out.end(), codes.begin(), codes.end());
  }
};

// What all threads add to.
struct WholeFile {
  const ScoreLayout& layout;
  bool with_sides;
  bool with_scores;
  const OnProgress& on_progress;
  TrialRows rows;
  Names mentions{};
  std::vector<size_t> coded_columns{};
  std::vector<CodedColumn> coded{};
  std::vector<Names> coded_names{};
  size_t room = 0;

  // Growing by doubling would hold the old and the new at once.
  void make_room(size_t count, double share_read) {
    if (count > kMostTrials)
      throw InputError("{}: a file may have {} trials at most", rows.name, with_commas(kMostTrials));
    if (count <= room) return;
    room = std::max(count + count / 2, share_read > 0 ? static_cast<size_t>(1.25 * count / share_read) : 0);
    if (with_scores) reserve_large(rows.scores, room);
    if (with_sides) reserve_large(rows.enrolled, room);
    if (with_sides) reserve_large(rows.tests, room);
    for (CodedColumn& column : coded) reserve_large(column.codes, room);
  }
};

class PartOfFile {
 public:
  explicit PartOfFile(WholeFile& whole) : whole_(whole), layout_(whole.layout), coded_(whole.coded.size()) {}

  void read(TableReader& table) {
    scores_.clear();
    self_rows_.clear();
    for (auto& side : sides_) side.codes.clear();
    for (auto& column : coded_) column.codes.clear();
    for (count_ = 0; table.next(); ++count_) {
      if (table.size() > layout_.names.size()) {
        table.fail("it has {} cells, and the other rows {}; put quotes around a cell that holds the separator",
                   table.size(), layout_.names.size());
      }
      if (whole_.with_scores) scores_.push_back(score_of(table));
      for (size_t i = 0; i < coded_.size(); ++i) {
        coded_[i].codes.push_back(static_cast<uint16_t>(coded_[i].names.add(table[whole_.coded_columns[i]])));
      }
      if (is_self_trial(table)) self_rows_.push_back(count_);
      if (!whole_.with_sides) continue;
      read_side(table, 0);
      read_side(table, 1);
    }
  }

  void keep(double share_read) {
    TrialRows& rows = whole_.rows;
    whole_.make_room(rows.count + count_, share_read);
    rows.scores.insert(rows.scores.end(), scores_.begin(), scores_.end());
    for (const uint32_t row : self_rows_) rows.self_rows.push_back(rows.count + row);
    rows.count += count_;
    for (size_t side = 0; side < 2; ++side) {
      sides_[side].keep(whole_.mentions, side == 0 ? rows.enrolled : rows.tests);
      keep_details(side);
    }
    for (size_t i = 0; i < coded_.size(); ++i) {
      if (whole_.coded_names[i].size() <= CodedColumn::kMostValues) {
        coded_[i].keep(whole_.coded_names[i], whole_.coded[i].codes);
      }
      if (coded_[i].names.size() > CodedColumn::kMostValues) coded_[i] = {};
    }
    constexpr size_t kSteps = 1000;
    if (whole_.on_progress) whole_.on_progress("Reading", static_cast<size_t>(share_read * kSteps), kSteps);
  }

 private:
  double score_of(const TableReader& table) const {
    const double plain = plain_number(table[layout_.score]);
    return std::isnan(plain) ? table.number(layout_.score).value_or(NAN) : plain;
  }

  bool is_self_trial(const TableReader& table) const {
    const std::string_view id = table[layout_.ids[0]];
    return same_text(id, table[layout_.ids[1]]) && !id.empty() &&
           table[layout_.speakers[0]] == table[layout_.speakers[1]] &&
           table[layout_.times[0]] == table[layout_.times[1]];
  }

  // A side's key is its id alone, or its id, speaker, session and time with kBetweenCells between them.
  void read_side(const TableReader& table, size_t side) {
    std::string_view id = table[layout_.ids[side]];
    if (id.empty() && layout_.ids[side]) table.fail("the {} id is empty", side == 0 ? "enrolled" : "test");
    if (const std::string_view channel = table[layout_.test_channel];
        side == 1 && !channel.empty() && channel != "a" && channel != "A") {
      id = id_with_channel_ = fmt::format("{}:{}", id, ascii_lower(channel));
    }
    PartColumn<uint32_t>& column = sides_[side];
    const size_t known = column.names.size();
    if (layout_.speakers[side] || layout_.sessions[side] || layout_.times[side]) {
      const std::string_view speaker = table[layout_.speakers[side]];
      const std::string_view session = table[layout_.sessions[side]];
      const std::string_view time = table[layout_.times[side]];
      const size_t session_at = id.size() + speaker.size() + 2;
      const size_t size = session_at + session.size() + 1 + time.size();
      uint32_t code = column.names.guess([&](std::string_view key) {
        return key.size() == size && same_text(key.substr(0, id.size()), id) &&
               same_text({key.data() + id.size() + 1, speaker.size()}, speaker) &&
               same_text({key.data() + session_at, session.size()}, session) &&
               same_text({key.data() + size - time.size(), time.size()}, time);
      });
      if (code == kNoIndex) {
        key_.assign(size, kBetweenCells);
        id.copy(key_.data(), id.size());
        speaker.copy(key_.data() + id.size() + 1, speaker.size());
        session.copy(key_.data() + session_at, session.size());
        time.copy(key_.data() + size - time.size(), time.size());
        code = column.names.add_by_hash(key_);
      }
      column.codes.push_back(code);
    } else {
      column.codes.push_back(column.names.add(id));
    }
    if (column.names.size() == known) return;
    for (const auto& detail : layout_.details) new_details_[side].emplace_back(table[detail.columns[side]]);
  }

  // Of the mentions that this thread met first in this part.
  void keep_details(size_t side) {
    std::vector<Attribute>& attributes = whole_.rows.attributes;
    std::vector<std::string>& cells = new_details_[side];
    const std::vector<uint32_t>& in_file = sides_[side].in_file;
    for (size_t i = 0; i < cells.size(); ++i) {
      const size_t mention = in_file[in_file.size() - cells.size() / attributes.size() + i / attributes.size()];
      std::vector<std::string>& values = attributes[i % attributes.size()].values;
      values.resize(whole_.mentions.size());
      if (values[mention].empty()) values[mention] = composed(cells[i]);
    }
    cells.clear();
  }

  WholeFile& whole_;
  const ScoreLayout& layout_;
  uint32_t count_ = 0;
  std::vector<double> scores_;
  std::vector<uint32_t> self_rows_;
  std::array<PartColumn<uint32_t>, 2> sides_;
  std::array<std::vector<std::string>, 2> new_details_;
  std::vector<PartColumn<uint16_t>> coded_;
  std::string key_;
  std::string id_with_channel_;
};

Mention mention_of(std::string_view key) {
  const auto next_cell = [&] {
    const std::string_view cell = key.substr(0, key.find(kBetweenCells));
    key.remove_prefix(std::min(key.size(), cell.size() + 1));
    return cell;
  };
  const auto known = [](std::string_view cell) { return std::string(cell == "NA" || cell == "nan" ? "" : cell); };
  return {std::string(next_cell()), known(next_cell()), known(next_cell()), known(next_cell())};
}

}  // namespace

TrialRows read_trial_rows(const Path& path, const LayoutHints& hints, const RowReading& reading) {
  if (is_numpy_file(path)) return read_numpy_rows(path, hints);
  TableReader table = open_score_file(path);
  const ScoreLayout layout = find_layout(table, hints);
  const bool all = !(reading.labels_suffice && layout.label);
  WholeFile whole{
      layout, all && layout.names_sides(), !hints.is_key, reading.on_progress, {table.name(), layout.summary}};
  TrialRows& rows = whole.rows;
  if (whole.with_scores) rows.score_column = layout.names[*layout.score];
  rows.has_ids = whole.with_sides && layout.ids[0] && layout.ids[1];
  if (whole.with_sides) {
    for (const auto& detail : layout.details) rows.attributes.push_back({detail.name, {}});
  }
  if (all) whole.coded_columns = layout.conditions;
  if (layout.label) whole.coded_columns.push_back(*layout.label);
  if (layout.decision) whole.coded_columns.push_back(*layout.decision);
  for (const size_t column : whole.coded_columns) whole.coded.push_back({usual_column_name(layout.names[column])});
  whole.coded_names.resize(whole.coded.size());

  table.read_in_parts(reading.threads, [&] {
    const auto part = std::make_shared<PartOfFile>(whole);
    return TableReader::PartReader{[part](TableReader& rows_of_part) { part->read(rows_of_part); },
                                   [part](double share_read) { part->keep(share_read); }};
  });

  for (const std::string& key : whole.mentions.all()) rows.mentions.push_back(mention_of(key));
  for (Attribute& attribute : rows.attributes) attribute.values.resize(rows.mentions.size());
  for (size_t i = 0; i < whole.coded.size(); ++i) {
    CodedColumn& column = whole.coded[i];
    column.values = whole.coded_names[i].all();
    const bool is_label = whole.coded_columns[i] == layout.label;
    if (column.values.size() <= CodedColumn::kMostValues) {
      (is_label                                    ? rows.labels
       : whole.coded_columns[i] == layout.decision ? rows.decisions
                                                   : rows.conditions.emplace_back()) = std::move(column);
    } else if (is_label || std::ranges::count(hints.conditions, column.name) > 0) {
      throw InputError("{}: the column '{}' may have {} different values at most; round them", rows.name, column.name,
                       with_commas(CodedColumn::kMostValues));
    }
  }
  return std::move(rows);
}

}  // namespace earmark
