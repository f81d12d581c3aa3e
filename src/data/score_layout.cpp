#include "data/score_layout.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/text.h"
#include "data/date.h"
#include "data/trials.h"

namespace earmark {
namespace {

using Column = ScoreLayout::Column;
using Rows = TableReader::Rows;

// Each list has the preferred name first.
constexpr std::string_view kScoreNames = "llr score scores asv_score sc similarity cosine distance";
constexpr std::string_view kLabelNames =
    "label labels targettype target_type asv_label sasv_label lab is_target target same_speaker truth ground_truth key "
    "y_true";
constexpr std::array<std::string_view, 2> kIdNames = {
    "enroll enrol enrollment enrolment enroll_id enrol_id enroll_path enroll_file enroll_utt modelid model_id model "
    "ref_file reference bio_ref_template_id bio_ref_reference_id utt1 file1 path1 wav1 audio1 id1 spk",
    "test test_id test_path test_file test_utt segmentid segment_id segment com_file probe probe_key probe_template_id "
    "utt2 file2 path2 wav2 audio2 id2 filename"};
constexpr std::array<std::string_view, 2> kSpeakerNames = {
    "enroll_speaker enrol_speaker enroll_spk model_speaker claimed_id bio_ref_subject_id speaker1 spk1",
    "test_speaker test_spk real_id probe_subject_id speaker2 spk2"};
constexpr std::array<std::string_view, 2> kSessionNames = {"enroll_session enrol_session session1",
                                                           "test_session session2"};
constexpr std::array<std::string_view, 2> kSidePrefixes = {"enroll_ enrol_ bio_ref_", "test_ probe_"};
constexpr std::array<std::string_view, 2> kTimeSuffixes = {"1 _1 _enroll _enrol", "2 _2 _test"};

std::vector<std::string_view> words_of(std::string_view list) {
  std::vector<std::string_view> words;
  for (size_t begin = 0, end = 0; end != std::string_view::npos; begin = end + 1) {
    end = list.find(' ', begin);
    words.push_back(list.substr(begin, end - begin));
  }
  return words;
}

// "sex" for enroll_gender, and "age" for age1; empty for a column that is not of this side.
std::string detail_name(const std::string& column, size_t side) {
  for (const std::string_view prefix : words_of(kSidePrefixes[side])) {
    if (column.starts_with(prefix)) return usual_column_name(column.substr(prefix.size()));
  }
  for (const std::string_view suffix : words_of(kTimeSuffixes[side])) {
    if (!column.ends_with(suffix)) continue;
    std::string name = column.substr(0, column.size() - suffix.size());
    if (!kind_of_time(name).empty()) return name;
  }
  return {};
}

bool is_label_word(std::string_view cell) {
  return !parse_number(cell) && (parse_label(cell) != Label::unknown || ascii_lower(cell) == "spoof");
}

// What a column's first rows hold. A few odd cells do not change its kind: they get their own error later.
struct Content {
  bool label_words = false;
  bool numbers = false;
  bool fractions = false;
  bool binary = false;
  std::set<std::string> values;

  Content(const Rows& rows, size_t column, size_t width) {
    size_t filled = 0;
    size_t words = 0;
    size_t numeric = 0;
    size_t bits = 0;
    for (const auto& row : rows) {
      if (column >= row.size() || row.size() > width || is_missing(row[column])) continue;
      const auto number = parse_number(row[column]);
      ++filled;
      numeric += number ? 1 : 0;
      words += is_label_word(row[column]) ? 1 : 0;
      bits += number && std::abs(*number) <= 1 && *number == std::floor(*number) ? 1 : 0;
      fractions = fractions || (number && *number != std::floor(*number));
      values.insert(ascii_lower(row[column]));
    }
    label_words = 2 * words > filled;
    numbers = 2 * numeric > filled;
    fractions = fractions && numbers;
    binary = numbers && bits == numeric;
  }

  bool only(std::string_view list) const {
    const auto allowed = words_of(list);
    return !values.empty() && std::ranges::all_of(values, [&](const std::string& value) {
      return std::ranges::count(allowed, value) > 0;
    });
  }
};

class LayoutFinder {
 public:
  LayoutFinder(const TableReader& table, const LayoutHints& hints) : table_(table), hints_(hints) {
    for (const std::string& name : hints.columns) layout_.names.push_back(column_key(name));
    if (hints.columns.empty()) layout_.names = table.columns();
    named_ = !layout_.names.empty();
    std::map<size_t, size_t> widths;
    for (const auto& row : table.sample()) ++widths[row.size()];
    if (widths.empty()) throw InputError("{}: it lists no trials", table.name());
    const size_t width = std::ranges::max_element(widths, {}, [](const auto& entry) { return entry.second; })->first;
    if (!hints.columns.empty() && hints.columns.size() < width) {
      throw InputError("{}: it has {} columns, and {} names {}", table.name(), width, columns_flag(),
                       hints.columns.size());
    }
    for (size_t i = 0; !named_ && i < width; ++i) layout_.names.push_back(std::to_string(i + 1));
    for (size_t i = 0; i < layout_.names.size(); ++i) {
      contents_.emplace_back(table.sample(), i, layout_.names.size());
      // A data frame's index has no name.
      if (layout_.names[i].find_first_not_of('_') != std::string::npos) free_.push_back(i);
    }
  }

  ScoreLayout find() {
    if (!hints_.score_column.empty()) take_chosen_score();
    take_named_columns();
    if (!layout_.label && !layout_.speakers[0]) layout_.label = take_if([](const Content& c) { return c.label_words; });
    if (!layout_.score && !hints_.is_key) guess_score();
    if (named_) {
      guess_beside_header();
    } else {
      guess_by_position();
    }
    take_conditions();
    summarize();
    return std::move(layout_);
  }

 private:
  std::string_view columns_flag() const { return hints_.is_key ? "--key-columns" : "--columns"; }

  size_t take(size_t column) {
    std::erase(free_, column);
    return column;
  }

  template <typename Wanted>
  std::vector<size_t> free_with(Wanted wanted) const {
    std::vector<size_t> found = free_;
    std::erase_if(found, [&](size_t i) { return !wanted(contents_[i]); });
    return found;
  }

  template <typename Wanted>
  Column take_if(Wanted wanted) {
    const std::vector<size_t> found = free_with(wanted);
    return found.empty() ? Column() : take(found.back());
  }

  Column take_named(std::string_view list) {
    for (const std::string_view name : words_of(list)) {
      if (std::ranges::count(layout_.names, name) > 1) {
        throw InputError("{}: two columns are called '{}'", table_.name(), name);
      }
      for (const size_t i : free_) {
        if (layout_.names[i] == name) return take(i);
      }
    }
    return std::nullopt;
  }

  std::string listed(const std::vector<size_t>& columns) const {
    std::string list;
    for (const size_t i : columns) list += (list.empty() ? "" : ", ") + layout_.names[i];
    return list;
  }

  void take_chosen_score() {
    const double number = parse_number(hints_.score_column).value_or(0);
    layout_.score = take_named(column_key(hints_.score_column));
    if (!layout_.score && number >= 1 && number <= layout_.names.size())
      layout_.score = take(static_cast<size_t>(number) - 1);
    if (!layout_.score) {
      throw InputError("{}: there is no column '{}'; it has {}", table_.name(), hints_.score_column, listed(free_));
    }
  }

  void take_named_columns() {
    if (!layout_.score) layout_.score = take_named(kScoreNames);
    layout_.label = take_named(kLabelNames);
    layout_.decision = take_named("decision");
    layout_.test_channel = take_named("side");
    for (size_t side = 0; side < 2; ++side) {
      layout_.ids[side] = take_named(kIdNames[side]);
      layout_.speakers[side] = take_named(kSpeakerNames[side]);
      layout_.sessions[side] = take_named(kSessionNames[side]);
      for (const size_t i : std::vector(free_)) {
        const std::string name = detail_name(layout_.names[i], side);
        if (name.empty()) continue;
        auto detail = std::ranges::find(layout_.details, name, &ScoreLayout::Detail::name);
        if (detail == layout_.details.end()) detail = layout_.details.insert(detail, {name, {}});
        detail->columns[side] = take(i);
      }
    }
    for (const std::string_view kind : {"age", "date"}) {
      for (const auto& [name, columns] : layout_.details) {
        if (kind_of_time(name) == kind && columns[0] && columns[1]) layout_.times = columns;
      }
    }
  }

  void guess_score() {
    std::vector<size_t> found = free_with([](const Content& c) { return c.fractions; });
    if (found.empty()) found = free_with([](const Content& c) { return c.numbers && !c.binary; });
    if (found.empty() && !named_)
      found = free_with([&](const Content& c) { return c.numbers && (layout_.label || c.values.size() > 2); });
    // Kaldi's order, with numbers for ids.
    if (found.size() >= 3 && !named_ && !contents_[found[0]].fractions) found = {found.back()};
    if (found.size() > 1) {
      throw InputError("{}: columns {} could each be the score; choose with --column", table_.name(), listed(found));
    }
    if (found.empty()) {
      throw InputError(
          "{}: no column holds scores. If this is the key, pass it with --key; else name one with --column",
          table_.name());
    }
    layout_.score = take(found[0]);
  }

  void guess_beside_header() {
    const auto bits = free_with([](const Content& c) { return c.binary; });
    if (!layout_.label && !layout_.speakers[0] && bits.size() == 1) layout_.label = take(bits[0]);
    const auto texts = free_with([](const Content& c) { return !c.numbers && !c.label_words && !c.values.empty(); });
    size_t next = 0;
    const auto missing = static_cast<size_t>(std::ranges::count(layout_.ids, Column()));
    if (layout_.speakers[0] || layout_.speakers[1] || texts.size() != missing) return;
    if (missing == 2 && contents_[texts[1]].values.size() <= kMostValuesOfACondition) return;
    for (Column& id : layout_.ids) id = id ? id : take(texts[next++]);
  }

  // Bob's columns: claimed speaker, [model,] real speaker, probe, score. A probe has one real speaker.
  bool is_bob() const {
    if (layout_.label || layout_.score != free_.size() || (free_.size() != 3 && free_.size() != 4)) return false;
    const size_t probe = free_.back();
    std::map<std::string_view, std::string_view> speakers;
    bool any_target = false;
    for (const auto& row : table_.sample()) {
      if (row.size() <= probe) continue;
      if (speakers.try_emplace(row[probe], row[probe - 1]).first->second != row[probe - 1]) return false;
      any_target = any_target || row[0] == row[probe - 1];
    }
    return !contents_[probe].binary && (any_target || !contents_[0].binary);
  }

  void guess_by_position() {
    std::erase_if(free_, [&](size_t i) { return contents_[i].fractions; });
    const size_t count = free_.size();
    if (count >= 5 && contents_[free_[count - 1]].only("t f") && contents_[free_[count - 2]].only("a b")) {
      // NIST's submissions up to 2010: conditions, model, segment, side, decision, score.
      layout_.ids = {free_[count - 4], free_[count - 3]};
      layout_.test_channel = free_[count - 2];
    } else if (is_bob()) {
      layout_.speakers = {0, count - 2};
      layout_.ids = {count - 3, count - 1};
    } else {
      for (const size_t i : count == 0 || count == 2 ? std::vector<size_t>() : std::vector{free_.back(), free_[0]}) {
        if (layout_.label || !contents_[i].binary) continue;
        if (count >= 3 && i != free_[0] && contents_[free_[0]].binary && contents_[free_[0]].values.size() > 1) {
          throw InputError(
              "{}: both column {} and column {} look like labels; name the columns with {} enroll,test,...",
              table_.name(), free_[0] + 1, i + 1, columns_flag());
        }
        layout_.label = take(i);
      }
      if (free_.size() >= 2) layout_.ids = {free_[0], free_[1]};
      if (free_.size() >= 3 && contents_[free_[2]].only("a b")) layout_.test_channel = free_[2];
    }
    free_.clear();
  }

  void take_conditions() {
    for (const size_t i : free_) {
      const std::string name = usual_column_name(layout_.names[i]);
      const bool few = contents_[i].values.size() <= kMostValuesOfACondition && !contents_[i].fractions;
      const bool measure = name == "duration" || name == "age" || name == "snr";
      const bool other_use = name == "note" || std::ranges::count(words_of(kScoreNames), name) > 0;
      if (std::ranges::count(hints_.conditions, name) > 0 || ((few || measure) && !other_use)) {
        layout_.conditions.push_back(i);
      }
    }
  }

  void summarize() {
    const auto mention = [&](std::string_view what, Column first, Column second = {}) {
      if (!first && !second) return;
      const bool both = first && second;
      layout_.summary +=
          fmt::format("{}{} in column{} {}{}", layout_.summary.empty() ? "" : ", ", what, both ? "s" : "",
                      layout_.names[first ? *first : *second], both ? " and " + layout_.names[*second] : "");
    };
    mention("scores", hints_.is_key ? Column() : layout_.score);
    mention("labels", layout_.label);
    mention("ids", layout_.ids[0], layout_.ids[1]);
    mention("speakers", layout_.speakers[0], layout_.speakers[1]);
    mention("sessions", layout_.sessions[0], layout_.sessions[1]);
    if (table_.title_lines() > 0) {
      layout_.summary += fmt::format("; {} above the table passed over", count_of(table_.title_lines(), "line"));
    }
  }

  static constexpr size_t kMostValuesOfACondition = 12;

  const TableReader& table_;
  const LayoutHints& hints_;
  ScoreLayout layout_;
  bool named_;
  std::vector<Content> contents_;
  std::vector<size_t> free_;
};

}  // namespace

TableReader open_score_file(const Path& path) {
  std::vector<std::string_view> known;
  for (const std::string_view list :
       {kScoreNames, kLabelNames, kIdNames[0], kIdNames[1], kSpeakerNames[0], kSpeakerNames[1]}) {
    for (const std::string_view name : words_of(list)) {
      if (!is_label_word(name)) known.push_back(name);
    }
  }
  const auto is_header = [](const Rows& rows) {
    const auto is_value = [](const std::string& cell) {
      return parse_number(cell) || is_label_word(cell) || (is_missing(cell) && !cell.empty());
    };
    return std::ranges::none_of(rows.front(), is_value) && std::ranges::any_of(rows.back(), is_value);
  };
  return {path, known, is_header};
}

ScoreLayout find_layout(const TableReader& table, const LayoutHints& hints) {
  return LayoutFinder(table, hints).find();
}

std::string usual_column_name(const std::string& name) {
  static const std::map<std::string_view, std::string> usual = {
      {"gender", "sex"},        {"dur", "duration"},       {"seconds", "duration"},   {"spk", "speaker"},
      {"spkid", "speaker"},     {"spk_id", "speaker"},     {"speaker_id", "speaker"}, {"speakerid", "speaker"},
      {"subjectid", "speaker"}, {"subject_id", "speaker"}, {"client_id", "speaker"},  {"session_id", "session"},
      {"sessionid", "session"}};
  const std::string key = column_key(name);
  const auto found = usual.find(key);
  return found == usual.end() ? key : found->second;
}

}  // namespace earmark
