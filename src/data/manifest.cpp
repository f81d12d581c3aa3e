#include "data/manifest.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "data/date.h"
#include "data/listing.h"
#include "data/table.h"

namespace earmark {
namespace {

namespace fs = std::filesystem;

// The values allowed for each column.
using Filter = std::map<std::string, std::set<std::string>>;

Filter parse_filter(const std::vector<std::string>& where) {
  Filter filter;
  for (const std::string_view condition : where) {
    const size_t equals = condition.find('=');
    if (equals == std::string_view::npos) throw InputError("--where {}: write it as COLUMN=VALUE", condition);
    filter[column_key(condition.substr(0, equals))].insert(case_folded(trimmed(condition.substr(equals + 1))));
  }
  return filter;
}

template <typename CellOf>
bool passes(const Filter& filter, CellOf cell_of) {
  return std::ranges::all_of(
      filter, [&](const auto& entry) { return entry.second.contains(case_folded(cell_of(entry.first))); });
}

template <typename CellOf>
std::string group_of(const ChosenColumns& chosen, CellOf cell_of) {
  std::string group;
  for (const std::string& column : chosen.group) {
    const std::string key = column_key(column);
    std::string cell = case_folded(cell_of(key));
    // Kelly and Harte's bands.
    if (const auto age = key == "age" ? parse_number(cell) : std::nullopt)
      cell = *age <= 35 ? "young" : *age <= 55 ? "middle" : "old";
    group.append(cell) += '\t';
  }
  return group;
}

Path locate(const Path& folder, std::string spelled) {
  // A table written on Windows.
  if (std::error_code ignored; spelled.contains('\\') && !fs::exists(folder / spelled, ignored)) {
    std::ranges::replace(spelled, '\\', '/');
  }
  return folder / spelled;
}

TableReader open_table(const Path& path) {
  return {
      path,
      {"path", "speaker", "session", "date", "age", "sex", "channel", "start", "end", "text", "transcript", "author"}};
}

// That with the plain name, or else the first that goes by another.
TableReader::Column time_column(const TableReader& table, std::string_view kind) {
  if (const auto plain = table.find(kind)) return plain;
  const auto other = std::ranges::find(table.columns(), kind, kind_of_time);
  return other == table.columns().end() ? std::nullopt : table.find(*other);
}

// Dates are read last, since any row may settle whether their days come first.
class ManifestDates {
 public:
  explicit ManifestDates(const TableReader& table)
      : table_(table), date_(time_column(table, "date")), birth_(time_column(table, "birth")) {}

  void note_row(bool kept) {
    if (date_) dates_.note(table_[date_]);
    if (date_ && birth_) births_.note(table_[birth_]);
    if (date_ && kept) cells_.emplace_back(table_[date_], table_[birth_]);
  }

  void fill(std::vector<Sample>& samples) const {
    for (size_t i = 0; i < cells_.size(); ++i) {
      try {
        samples[i].date = dates_.iso(cells_[i].first);
        if (!is_missing(samples[i].age)) continue;
        const double age = age_at(year_of(samples[i].date), year_of(births_.iso(cells_[i].second)));
        if (!std::isnan(age)) samples[i].age = fmt::format("{:.2f}", age);
      } catch (const InputError& error) {
        throw InputError("{}, at {}: {}", table_.name(), samples[i].id, error.what());
      }
    }
  }

 private:
  const TableReader& table_;
  TableReader::Column date_;
  TableReader::Column birth_;
  DateColumn dates_;
  DateColumn births_;
  std::vector<std::pair<std::string, std::string>> cells_;
};

std::vector<Sample> read_table(const Path& path, const Filter& filter, const ChosenColumns& chosen) {
  TableReader table = open_table(path);
  const auto words = table.find("text");
  const auto transcript = table.find("transcript");
  const auto path_column = words || transcript ? table.find("path") : table.require("path");
  const auto speaker = table.find("speaker") ? table.find("speaker") : table.find("author");
  const auto sex = table.find("sex") ? table.find("sex") : table.find("gender");
  const auto session = table.find("session");
  const auto age = time_column(table, "age");
  const auto channel = table.find("channel");
  const auto start = table.find("start");
  const auto end = table.find("end");
  const auto line = chosen.line.empty() ? std::nullopt : table.find(column_key(chosen.line));
  // A pipe or a table in memory lies in no folder.
  std::error_code nowhere;
  const Path folder = path.has_parent_path() && !fs::canonical(path, nowhere).empty() ? path.parent_path() : ".";

  ManifestDates dates(table);
  std::vector<Sample> samples;
  for (size_t row = 0; table.next();) {
    const auto cell_of = [&](const std::string& column) { return table[table.require(column)]; };
    ++row;
    const bool kept = passes(filter, cell_of);
    dates.note_row(kept);
    if (!kept) continue;
    const std::string_view words_file = is_missing(table[transcript]) ? "" : table[transcript];
    const std::string spelled(table[path_column].empty() ? words_file : table[path_column]);
    if (spelled.empty() && table[words].empty()) table.fail("{} is empty", path_column ? "the path" : "the text");
    const Path file = spelled.empty() ? "" : locate(folder, spelled);
    const auto track = table.number(channel);
    if (track && !(*track >= 1 && *track <= 1000 && *track == std::floor(*track))) {
      table.fail("the channel is '{}', and channels are numbered from 1", table[channel]);
    }
    samples.push_back({.id = spelled.empty() ? fmt::format("row{}", row) : spelled,
                       .path = file,
                       .channel = static_cast<int>(track.value_or(0)),
                       .span = read_span(table, start, end),
                       .speaker = composed(table[speaker]),
                       .session = composed(table[session]),
                       .age = std::string(table[age]),
                       .sex = case_folded(table[sex]),
                       .group = group_of(chosen, cell_of),
                       .line = case_folded(table[line]),
                       .is_text = table[path_column].empty() || is_text_file(file),
                       .transcript = words_file.empty() ? "" : locate(folder, std::string(words_file)),
                       .words = std::string(table[words])});
  }
  dates.fill(samples);
  return samples;
}

std::vector<Sample> read_folder(const Path& path, const Filter& filter, const ChosenColumns& chosen) {
  std::vector<Sample> samples = fs::exists(path / "wav.scp") ? list_kaldi_directory(path) : list_speaker_folders(path);
  const auto cells_of = [&](const Sample& sample) {
    return [&](const std::string& column) -> const std::string& {
      if (column == "path") return sample.id;
      if (column == "speaker") return sample.speaker;
      if (column == "session") return sample.session;
      throw InputError("{}: a folder has no column '{}', only path, speaker and session", path.string(), column);
    };
  };
  std::erase_if(samples, [&](const Sample& sample) { return !passes(filter, cells_of(sample)); });
  for (Sample& sample : samples) sample.group = group_of(chosen, cells_of(sample));
  return samples;
}

// Rows that take different parts of one file need ids of their own.
void tell_parts_apart(std::vector<Sample>& samples) {
  std::unordered_map<std::string, const Sample*> first;
  std::set<std::string> divided;
  for (const Sample& sample : samples) {
    const Sample* other = first.try_emplace(sample.id, &sample).first->second;
    if (other->channel != sample.channel || other->span != sample.span) divided.insert(sample.id);
  }
  for (Sample& sample : samples) {
    if (!divided.contains(sample.id)) continue;
    if (sample.session.empty()) sample.session = sample.id;
    if (sample.channel != 0) sample.id += fmt::format("#{}", sample.channel);
    if (sample.span != Span()) sample.id += fmt::format("@{}-{}", sample.span.start, sample.span.end);
  }
}

void refuse_names_alike(const std::vector<Sample>& samples, const Path& path) {
  std::unordered_map<std::string, std::string_view> spellings;
  for (const Sample& sample : samples) {
    const std::string_view first = spellings.try_emplace(case_folded(sample.speaker), sample.speaker).first->second;
    if (first != sample.speaker) {
      throw InputError("{}: speakers '{}' and '{}' differ only in letter case; spell them the same, or plainly apart",
                       path.string(), first, sample.speaker);
    }
  }
}

}  // namespace

std::vector<Sample> read_manifest(const Path& path, const std::vector<std::string>& where,
                                  const ChosenColumns& chosen) {
  const Filter filter = parse_filter(where);
  std::vector<Sample> samples =
      fs::is_directory(path) ? read_folder(path, filter, chosen) : read_table(path, filter, chosen);
  if (samples.empty()) {
    throw InputError("{}: it lists no recordings{}", path.string(), where.empty() ? "" : " that meet --where");
  }
  tell_parts_apart(samples);
  refuse_names_alike(samples, path);
  return samples;
}

bool has_column(const Path& manifest, const std::string& column) {
  const std::string key = column_key(column);
  // A pipe can be read only once.
  return fs::is_regular_file(manifest) ? open_table(manifest).find(key).has_value()
                                       : key == "speaker" || key == "session";
}

}  // namespace earmark
