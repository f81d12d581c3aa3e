#include "audit/grouping.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "math/hypothesis.h"

namespace earmark {
namespace {

constexpr size_t kMostGroupsUnasked = 50;
constexpr size_t kMostGroups = 1000;

struct Coded {
  std::vector<std::string> names;
  std::vector<uint16_t> codes;
  std::string in_no_band{};  // a cell that is no number
};

// The quartiles, to two digits where that keeps them apart.
std::vector<double> round_quartiles(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  const double range = sorted_quantile(numbers, 0.9) - sorted_quantile(numbers, 0.1);
  const double step = range > 0 ? std::pow(10, std::floor(std::log10(range / 4))) : 1;
  std::vector<double> edges;
  for (const double fraction : {0.25, 0.5, 0.75}) {
    const double edge = std::round(sorted_quantile(numbers, fraction) / step) / (1 / step);
    if (edge > numbers.front() && edge <= numbers.back() && (edges.empty() || edge > edges.back()))
      edges.push_back(edge);
  }
  return edges.empty() ? std::vector{numbers.back()} : edges;
}

Coded in_bands(const std::vector<std::string>& cells, const std::vector<double>& edges) {
  Coded coded{{fmt::format("under {:g}", edges.front())}, {}};
  for (size_t i = 1; i < edges.size(); ++i)
    coded.names.push_back(fmt::format("{:g} to under {:g}", edges[i - 1], edges[i]));
  coded.names.push_back(fmt::format("{:g} and over", edges.back()));
  for (const std::string& cell : cells) {
    const double number = parse_number(cell).value_or(NAN);
    if (std::isnan(number) && !is_missing(cell)) coded.in_no_band = cell;
    coded.codes.push_back(std::isnan(number) ? Grouping::kUnknown
                                             : std::ranges::upper_bound(edges, number) - edges.begin());
  }
  return coded;
}

// Values that differ only in spelling are one group, under the first spelling in the alphabet. Numbers come in order.
Coded by_value(const std::string& column, const std::vector<std::string>& cells) {
  const auto key_of = [&](const std::string& cell) {
    if (const auto number = parse_number(cell)) return std::pair(*number, std::string());
    const std::string folded = case_folded(cell);
    return std::pair(HUGE_VAL,
                     column == "sex" && (folded == "male" || folded == "female") ? folded.substr(0, 1) : folded);
  };
  std::map<std::pair<double, std::string>, std::pair<std::string, size_t>> groups;
  for (const std::string& cell : cells) {
    if (is_missing(cell) && ascii_lower(cell) != "none") continue;
    std::string& name = groups.try_emplace(key_of(cell), cell, 0).first->second.first;
    name = std::min(name, cell);
  }
  Coded coded;
  for (auto& [key, group] : groups) {
    group.second = coded.names.size();
    coded.names.push_back(group.first);
  }
  for (const std::string& cell : cells) {
    const bool missing = is_missing(cell) && ascii_lower(cell) != "none";
    coded.codes.push_back(missing ? Grouping::kUnknown : groups.at(key_of(cell)).second);
  }
  return coded;
}

Coded code_column(const std::string& column, const std::vector<std::string>& cells, const GroupRequest* request) {
  constexpr size_t kMostNumbersUnbanded = 8;
  std::vector<double> numbers;
  size_t others = 0;
  for (const std::string& cell : cells) {
    if (is_missing(cell)) continue;
    if (const auto number = parse_number(cell); number && std::isfinite(*number)) {
      numbers.push_back(*number);
    } else {
      ++others;
    }
  }
  if (request != nullptr && !request->edges.empty()) {
    if (numbers.empty()) throw InputError("--by {}: bands need numbers, and it has none", column);
    return in_bands(cells, request->edges);
  }
  Coded coded = by_value(column, cells);
  // Whole numbers may only be names, such as a room's.
  const bool measure =
      std::ranges::any_of(numbers, [](double number) { return number != std::floor(number); }) ||
      std::ranges::any_of(std::array{"age", "duration", "snr", "year", "education", "length"},
                          [&](const char* word) { return column.starts_with(word) || column.ends_with(word); });
  const bool banded = others < numbers.size() && coded.names.size() > kMostNumbersUnbanded &&
                      (measure || (request != nullptr && coded.names.size() > kMostGroupsUnasked));
  return banded ? in_bands(cells, round_quartiles(numbers)) : coded;
}

void describe_sides(Grouping& grouping, const ScoreTable& table) {
  const Cast& cast = table.cast;
  grouping.enrolled_counts = grouping.test_counts = false;
  table.targets.for_each([&](size_t, uint32_t enrolled, uint32_t test) {
    grouping.enrolled_counts = grouping.enrolled_counts || grouping.of_recording[enrolled] != Grouping::kUnknown;
    grouping.test_counts = grouping.test_counts || grouping.of_recording[test] != Grouping::kUnknown;
  });
  grouping.of_speaker.assign(cast.speakers.size(), Grouping::kUnknown);
  for (size_t i = 0; i < cast.speaker_starts.back(); ++i) {
    uint16_t& value = grouping.of_speaker[cast.speaker_of(i)];
    if (value == Grouping::kUnknown) value = grouping.of_recording[i];
    if (grouping.of_recording[i] != Grouping::kUnknown && grouping.of_recording[i] != value)
      return grouping.of_speaker.clear();
  }
  if (cast.speakers.empty()) return;
  // A model has its speaker's value.
  grouping.enrolled_counts = grouping.test_counts = true;
  for (size_t i = 0; i < cast.speaker_starts.back(); ++i)
    grouping.of_recording[i] = grouping.of_speaker[cast.speaker_of(i)];
}

}  // namespace

const Grouping* find_sex(const std::vector<Grouping>& groupings) {
  const auto found = std::ranges::find(groupings, "sex", &Grouping::name);
  return found == groupings.end() ? nullptr : &*found;
}

Groupings find_groupings(const ScoreTable& table, const std::vector<GroupRequest>& requests) {
  Groupings found;
  std::string columns;
  const auto consider = [&](const std::string& name, const std::vector<std::string>& cells, const auto& complete) {
    columns += (columns.empty() ? "" : ", ") + name;
    const auto request = std::ranges::find(requests, name, &GroupRequest::column);
    const bool asked = request != requests.end();
    Coded coded = code_column(name, cells, asked ? &*request : nullptr);
    if (asked && coded.names.size() > kMostGroups) {
      throw InputError("--by {}: it has {} values, and may have {} at most", name, with_commas(coded.names.size()),
                       with_commas(kMostGroups));
    }
    if (std::ranges::count(found.chosen, name, &Grouping::name) > 0 || (!asked && coded.names.size() < 2)) return;
    if (!coded.in_no_band.empty()) {
      found.notes.push_back(fmt::format("In the column {}, cells that are not numbers, such as '{}', are in no band.",
                                        name, coded.in_no_band));
    }
    Grouping grouping{name, std::move(coded.names)};
    complete(grouping, std::move(coded.codes));
    const bool one_each = grouping.values.size() >= grouping.of_speaker.size() && !grouping.of_speaker.empty();
    if (!asked && (grouping.values.size() > kMostGroupsUnasked || one_each)) {
      return found.notes.push_back(
          fmt::format("The column {0} has too many values to group by, unless --by {0} asks for it.", name));
    }
    found.chosen.push_back(std::move(grouping));
  };
  for (const Attribute& attribute : table.cast.attributes) {
    consider(attribute.name, attribute.values, [&](Grouping& grouping, std::vector<uint16_t> codes) {
      grouping.of_recording = std::move(codes);
      describe_sides(grouping, table);
    });
  }
  for (size_t i = 0; i < table.cast.conditions.size(); ++i) {
    consider(table.cast.conditions[i].name, table.cast.conditions[i].values,
             [&](Grouping& grouping, std::vector<uint16_t> codes) {
               grouping.condition = i;
               grouping.of_code = std::move(codes);
             });
  }
  for (const GroupRequest& request : requests) {
    if (std::ranges::count(found.chosen, request.column, &Grouping::name) > 0) continue;
    throw InputError("--by {}: there is no such column; {}", request.column,
                     columns.empty() ? "pass --meta with a table that has it" : "the metadata has " + columns);
  }
  return found;
}

}  // namespace earmark
