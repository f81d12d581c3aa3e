#include "data/score_files.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/text.h"
#include "data/speaker_naming.h"

namespace earmark {
namespace {

// Applies `change` to each column of trials that the rows have, and to its place in one class.
template <typename Change>
void for_each_column(TrialRows& rows, std::vector<uint32_t>& enrolled, ClassScores& trials, Change change) {
  change(rows.scores, trials.scores);
  change(rows.versus, trials.versus);
  change(rows.enrolled, enrolled);
  change(rows.tests, trials.tests);
  trials.conditions.resize(rows.conditions.size());
  for (size_t i = 0; i < rows.conditions.size(); ++i) change(rows.conditions[i].codes, trials.conditions[i]);
}

// A recording compared with itself proves nothing. But where such a pair is a nontarget, or there are no other
// targets, the two sides only happen to be named alike.
void set_self_trials_aside(TrialRows& rows, std::vector<Label>& meanings, bool keep, ScoreTable& table) {
  const auto is_target = [&](uint16_t code) { return meanings[code] == Label::target; };
  std::erase_if(rows.self_rows, [&](uint32_t row) { return meanings[rows.labels.codes[row]] == Label::unknown; });
  if (rows.self_rows.empty() ||
      !std::ranges::all_of(rows.self_rows, [&](uint32_t row) { return is_target(rows.labels.codes[row]); })) {
    return;
  }
  if (keep || std::ranges::count_if(rows.labels.codes, is_target) == std::ssize(rows.self_rows)) {
    table.kept_self_trials = rows.self_rows.size();
    return;
  }
  table.left_out.self_trials = rows.self_rows.size();
  for (const uint32_t row : rows.self_rows) rows.labels.codes[row] = static_cast<uint16_t>(meanings.size());
  meanings.push_back(Label::unknown);
}

void count_decisions(const TrialRows& rows, const std::vector<Label>& meanings, ScoreTable& table) {
  std::vector<size_t> places;
  places.reserve(rows.decisions.values.size());
  for (const std::string& value : rows.decisions.values) {
    places.push_back(std::ranges::find(kDecisionNames, column_key(value)) - kDecisionNames.begin());
  }
  std::array<std::array<size_t, kDecisionNames.size() + 1>, 3> counts{};
  for (size_t i = 0; i < rows.decisions.codes.size(); ++i) {
    ++counts[static_cast<size_t>(meanings[rows.labels.codes[i]])][places[rows.decisions.codes[i]]];
  }
  std::copy_n(counts[static_cast<size_t>(Label::target)].begin(), kDecisionNames.size(),
              table.targets.decisions.begin());
  std::copy_n(counts[static_cast<size_t>(Label::nontarget)].begin(), kDecisionNames.size(),
              table.nontargets.decisions.begin());
}

// The nontargets, which are most of a large file, stay where they are and close ranks.
std::array<std::vector<uint32_t>, 2> split_classes(TrialRows& rows, const std::vector<Label>& meanings,
                                                   ScoreTable& table) {
  std::vector<uint32_t> target_rows;
  std::vector<uint32_t> gaps;
  std::vector<size_t> unknown(meanings.size());
  for (uint32_t i = 0; i < rows.count; ++i) {
    const Label label = meanings[rows.labels.codes[i]];
    const bool scored = std::isfinite(rows.scores[i]);
    if (label == Label::nontarget && scored) continue;
    gaps.push_back(i);
    if (label == Label::unknown) {
      ++unknown[rows.labels.codes[i]];
    } else if (scored) {
      target_rows.push_back(i);
    } else {
      ++(label == Label::target ? table.targets : table.nontargets).unscored;
    }
  }
  for (size_t code = 0; code < rows.labels.values.size(); ++code) {
    const std::string& value = rows.labels.values[code];
    if (unknown[code] > 0)
      (is_missing(value) ? table.left_out.unlabeled : table.left_out.other_labels[value]) += unknown[code];
  }
  rows.labels = {};
  gaps.push_back(rows.count);

  std::array<std::vector<uint32_t>, 2> enrolled;
  for_each_column(rows, enrolled[0], table.targets, [&](const auto& all, auto& targets) {
    targets.resize(all.empty() ? 0 : target_rows.size());
    for (size_t i = 0; i < targets.size(); ++i) targets[i] = all[target_rows[i]];
  });
  for_each_column(rows, enrolled[1], table.nontargets, [&](auto& all, auto& nontargets) {
    if (all.empty()) return;
    auto end = all.begin() + gaps[0];
    for (size_t i = 1; i < gaps.size(); ++i) end = std::copy(all.begin() + gaps[i - 1] + 1, all.begin() + gaps[i], end);
    all.erase(end, all.end());
    nontargets = std::move(all);
  });
  return enrolled;
}

// Returns each mention's place among the recordings.
std::vector<uint32_t> list_recordings(TrialRows& rows, Cast& cast) {
  std::vector<uint32_t> order(rows.mentions.size());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](uint32_t i) {
    const Mention& mention = rows.mentions[i];
    return std::tuple<bool, std::string_view, std::string_view, std::string_view, std::string_view>(
        mention.speaker.empty(), mention.speaker, mention.session, mention.id, mention.time);
  };
  std::ranges::sort(order, {}, key);
  std::vector<uint32_t> places(order.size());
  for (const Attribute& attribute : rows.attributes) cast.attributes.push_back({attribute.name, {}});
  for (size_t i = 0; i < order.size(); ++i) {
    const Mention& mention = rows.mentions[order[i]];
    if (i == 0 || key(order[i]) != key(order[i - 1])) {
      const bool new_speaker = i == 0 || mention.speaker != rows.mentions[order[i - 1]].speaker;
      if (new_speaker) cast.speaker_starts.push_back(cast.recordings.size());
      if (new_speaker && !mention.speaker.empty()) cast.speakers.push_back(mention.speaker);
      const bool new_session =
          new_speaker || mention.session.empty() || mention.session != cast.recordings.back().session_name;
      cast.recordings.push_back({mention.id, mention.session,
                                 mention.speaker.empty() ? kNoIndex : static_cast<uint32_t>(cast.speakers.size() - 1),
                                 i == 0 ? 0 : cast.recordings.back().session + (new_session ? 1 : 0)});
      for (size_t a = 0; a < rows.attributes.size(); ++a) {
        cast.attributes[a].values.push_back(std::move(rows.attributes[a].values[order[i]]));
      }
    }
    places[order[i]] = static_cast<uint32_t>(cast.recordings.size() - 1);
    cast.has_sessions = cast.has_sessions || !mention.session.empty();
  }
  cast.speaker_starts.resize(cast.speakers.size() + 1, cast.recordings.size());
  cast.has_ids = rows.has_ids;
  return places;
}

// A counting sort in place, since a second copy would double the memory.
void sort_by_enrolled(ClassScores& trials, std::vector<uint32_t> enrolled, const std::vector<uint32_t>& places,
                      size_t recordings) {
  trials.starts.assign(recordings + 1, 0);
  for (uint32_t& test : trials.tests) test = places[test];
  for (uint32_t& recording : enrolled) ++trials.starts[(recording = places[recording]) + 1];
  std::partial_sum(trials.starts.begin(), trials.starts.end(), trials.starts.begin());
  std::vector<size_t> next = trials.starts;
  // Each round sends every trial that it meets home, and leaves for the next what came back in exchange. The swaps
  // then do not wait for one another.
  std::vector<uint32_t> unfinished(recordings);
  std::iota(unfinished.begin(), unfinished.end(), 0);
  while (!unfinished.empty()) {
    for (const uint32_t recording : unfinished) {
      for (size_t i = next[recording]; i < trials.starts[recording + 1]; ++i) {
        const size_t home = next[enrolled[i]]++;
        if (home == i) continue;
        std::swap(enrolled[i], enrolled[home]);
        std::swap(trials.scores[i], trials.scores[home]);
        std::swap(trials.tests[i], trials.tests[home]);
        if (!trials.versus.empty()) std::swap(trials.versus[i], trials.versus[home]);
        for (auto& codes : trials.conditions) std::swap(codes[i], codes[home]);
      }
    }
    std::erase_if(unfinished, [&](uint32_t recording) { return next[recording] == trials.starts[recording + 1]; });
  }
}

void refuse_one_class(const ScoreTable& table, bool targets_suffice) {
  if (!table.targets.scores.empty() && (targets_suffice || !table.nontargets.scores.empty())) return;
  std::string others;
  if (const auto& labels = table.left_out.other_labels; !labels.empty()) {
    others =
        fmt::format(". The label '{}' is neither target nor nontarget; say which are with --labels TARGET,NONTARGET",
                    labels.begin()->first);
  }
  throw InputError(
      "{}: {}, and it has {} scored targets, {} scored nontargets and {} "
      "with no label{}",
      table.name, targets_suffice ? "same-speaker trials are needed" : "error rates need both kinds of trial",
      table.targets.scores.size(), table.nontargets.scores.size(), table.left_out.unlabeled, others);
}

void fill_table(TrialRows& rows, const ScoreFiles& files, bool targets_suffice, ScoreTable& table) {
  std::vector<Label> meanings =
      label_meanings(rows, rows.labels.name.empty() ? std::vector<std::string>() : files.labels);
  set_self_trials_aside(rows, meanings, files.keep_self_trials, table);
  count_decisions(rows, meanings, table);
  auto enrolled = split_classes(rows, meanings, table);
  refuse_one_class(table, targets_suffice);
  table.cast.conditions = std::move(rows.conditions);
  if (enrolled[0].empty()) return;

  const std::vector<uint32_t> places = list_recordings(rows, table.cast);
  sort_by_enrolled(table.targets, std::move(enrolled[0]), places, table.cast.recordings.size());
  sort_by_enrolled(table.nontargets, std::move(enrolled[1]), places, table.cast.recordings.size());
}

}  // namespace

ScoreTable score_table_of(TrialRows rows) {
  ScoreTable table{.name = rows.name, .column = rows.score_column};
  fill_table(rows, {}, true, table);
  return table;
}

ScoreTable read_score_table(const ScoreFiles& files, RowReading reading) {
  const bool two_systems = !files.versus.empty() || !files.versus_column.empty();
  const bool labels_suffice = reading.labels_suffice;
  reading.labels_suffice = labels_suffice && files.key.empty() && !two_systems;
  TrialRows rows = read_trial_rows(files.scores, {false, files.column, files.columns, files.conditions}, reading);
  ScoreTable table{.name = rows.name, .column = rows.score_column};
  table.inferred.push_back(fmt::format("{}: {}.", rows.name, rows.summary));

  TrialRows other;
  if (two_systems) {
    const bool one_file = files.versus.empty();
    other =
        read_trial_rows(one_file ? files.scores : files.versus,
                        {false, files.versus_column, one_file ? files.columns : std::vector<std::string>()}, reading);
    const bool names_differ = files.versus.filename() != files.scores.filename() && files.versus != "-";
    table.versus_name = one_file ? other.score_column : names_differ ? files.versus.filename().string() : other.name;
  }
  // Scores with no ids take the key's before they meet a second system that has some.
  const bool key_first = !rows.has_ids && other.has_ids && !files.key.empty();
  if (two_systems && !key_first) table.inferred.push_back(join_versus(rows, other, files.join));
  if (!files.key.empty()) {
    TrialRows key = read_trial_rows(files.key, {true, "", files.key_columns, files.conditions}, reading);
    table.inferred.push_back(join_key(rows, std::move(key), files.join, files.labels));
  }
  if (key_first) table.inferred.push_back(join_versus(rows, other, files.join));
  other = {};

  if (!labels_suffice || rows.labels.codes.empty()) name_speakers(rows, files, table.inferred);
  fill_table(rows, files, reading.targets_suffice, table);
  return table;
}

}  // namespace earmark
