#include "data/trials.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "data/names.h"
#include "data/table.h"

namespace earmark {
namespace {

class SampleIndex {
 public:
  explicit SampleIndex(const std::vector<Sample>& samples) {
    for (size_t i = 0; i < samples.size(); ++i) {
      const size_t first = indexes_.try_emplace(key(samples[i].id), i).first->second;
      if (spellings_.add(samples[i].id) == as_spelled_.size()) as_spelled_.push_back(first);
    }
  }

  std::optional<size_t> find(std::string_view id) {
    const uint32_t guessed = spellings_.guess([&](std::string_view known) { return same_text(known, id); });
    if (guessed != kNoIndex) return as_spelled_[guessed];
    if (spellings_.find(id) != kNoIndex) return as_spelled_[spellings_.add_by_hash(id)];
    const auto found = indexes_.find(key(id));
    return found == indexes_.end() ? std::nullopt : std::optional(found->second);
  }

  size_t require(const TableReader& table, size_t column) {
    if (const auto index = find(table[column])) return *index;
    table.fail("'{}' is not in the manifest, or --where left it out", table[column]);
  }

 private:
  static std::string key(std::string_view id) {
    std::string spelled = composed(id);
    std::ranges::replace(spelled, '\\', '/');
    return spelled.starts_with("./") ? spelled.substr(2) : spelled;
  }

  std::unordered_map<std::string, size_t> indexes_;
  Names spellings_;  // the manifest's, which is nearly always how a list has them
  std::vector<size_t> as_spelled_;
};

}  // namespace

Label parse_label(std::string_view text) {
  if (text == "nontarget") return Label::nontarget;
  static const std::map<std::string_view, Label> spellings = {
      {"target", Label::target},       {"tgt", Label::target},           {"true", Label::target},
      {"same", Label::target},         {"genuine", Label::target},       {"yes", Label::target},
      {"nontarget", Label::nontarget}, {"non_target", Label::nontarget}, {"imp", Label::nontarget},
      {"impostor", Label::nontarget},  {"imposter", Label::nontarget},   {"false", Label::nontarget},
      {"different", Label::nontarget}, {"no", Label::nontarget}};
  if (const auto number = parse_number(text)) {
    return *number == 1 ? Label::target : *number == 0 || *number == -1 ? Label::nontarget : Label::unknown;
  }
  const auto found = spellings.find(column_key(text));
  return found == spellings.end() ? Label::unknown : found->second;
}

std::string_view to_string(Label label) {
  return label == Label::target ? "target" : label == Label::nontarget ? "nontarget" : "";
}

std::vector<Enrollment> read_enrollments(const Path& path, const std::vector<Sample>& samples) {
  SampleIndex index(samples);
  TableReader table(path, {"model", "path"});
  const size_t name_column = table.has_header() ? table.require("model") : 0;
  const size_t first_column = table.has_header() ? table.require("path") : 1;
  std::vector<Enrollment> enrollments;
  std::unordered_map<std::string, size_t> positions;
  while (table.next()) {
    const std::string name = composed(table[name_column]);
    if (name.empty() || table[first_column].empty()) table.fail("a row needs both a model and a path");
    const auto [position, added] = positions.try_emplace(name, enrollments.size());
    if (added) enrollments.push_back({name, {}});
    std::vector<size_t>& members = enrollments[position->second].samples;
    for (size_t column = first_column; column < (table.has_header() ? first_column + 1 : table.size()); ++column) {
      const size_t sample = index.require(table, column);
      if (!std::ranges::contains(members, sample)) members.push_back(sample);
    }
  }
  if (enrollments.empty()) throw InputError("{}: it lists no models", table.name());
  return enrollments;
}

TrialList read_trials(const Path& path, const std::vector<Sample>& samples, std::vector<Enrollment> enrollments) {
  SampleIndex index(samples);
  TrialList list{std::move(enrollments), {}};
  std::unordered_map<std::string, size_t> positions;
  for (size_t i = 0; i < list.enrollments.size(); ++i) positions[list.enrollments[i].name] = i;

  TableReader whole(path, {"enroll", "test", "label"});
  size_t enroll = whole.has_header() ? whole.require("enroll") : 0;
  size_t test = whole.has_header() ? whole.require("test") : 1;
  TableReader::Column label = whole.has_header() ? whole.find("label") : 2;
  std::string last_enrolled;
  uint32_t enrollment = 0;
  const auto read_row = [&](const TableReader& table) {
    // Kaldi puts the label last, and VoxCeleb first.
    if (!table.has_header() && list.trials.empty() && table.size() == 3 && parse_label(table[0]) != Label::unknown &&
        index.find(table[2])) {
      label = 0;
      enroll = 1;
      test = 2;
    }
    // Lists usually come model by model.
    if (list.trials.empty() || !same_text(table[enroll], last_enrolled)) {
      const std::string name = composed(table[enroll]);
      if (!positions.contains(name)) {
        const size_t sample = index.require(table, enroll);
        positions[name] = list.enrollments.size();
        list.enrollments.push_back({samples[sample].id, {sample}});
      }
      enrollment = static_cast<uint32_t>(positions[name]);
      last_enrolled = table[enroll];
    }
    const Label truth = table[label].empty() ? Label::unknown : parse_label(table[label]);
    if (truth == Label::unknown && !table[label].empty()) {
      table.fail("the label '{}' is neither target nor nontarget", table[label]);
    }
    list.trials.push_back({enrollment, static_cast<uint32_t>(index.require(table, test)), truth});
  };
  const auto read_part = [&](TableReader& part) {
    while (part.next()) read_row(part);
  };
  whole.read_in_parts(1, [&] { return TableReader::PartReader{read_part, [](double) {}}; });
  if (list.trials.empty()) throw InputError("{}: it lists no trials", whole.name());
  return list;
}

bool same_session(const Sample& a, const Sample& b) { return !a.session.empty() && a.session == b.session; }

}  // namespace earmark
