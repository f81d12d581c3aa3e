#include "data/speaker_naming.h"

#include <algorithm>
#include <cmath>
#include <list>

#include "base/text.h"
#include "data/id_pattern.h"
#include "data/metadata.h"
#include "data/numpy_rows.h"

namespace earmark {
namespace {

bool any_has(const std::vector<Mention>& mentions, std::string Mention::* field) {
  return std::ranges::any_of(mentions, [&](const Mention& mention) { return !(mention.*field).empty(); });
}

// A square matrix of scores has a table's recordings, in its order, along both sides.
bool take_sides_of_matrix(TrialRows& rows, const Metadata& table) {
  const std::vector<std::string> ids = table.ids();
  if (ids.size() * ids.size() != rows.count) return false;
  for (uint32_t i = 0; i < ids.size(); ++i) {
    rows.mentions.push_back({ids[i]});
    rows.self_rows.push_back(i * ids.size() + i);
    rows.enrolled.insert(rows.enrolled.end(), ids.size(), i);
    for (uint32_t test = 0; test < ids.size(); ++test) rows.tests.push_back(test);
  }
  return rows.has_ids = true;
}

// Spoofs and the like have no speaker, and must not count as recordings that the metadata misses.
void forget_unused_mentions(TrialRows& rows, const std::vector<Label>& meanings) {
  std::vector<uint32_t> places(rows.mentions.size(), kNoIndex);
  for (size_t i = 0; i < rows.count; ++i) {
    if (meanings[rows.labels.codes[i]] != Label::unknown && std::isfinite(rows.scores[i])) {
      places[rows.enrolled[i]] = places[rows.tests[i]] = 0;
    }
  }
  const auto unused = static_cast<size_t>(std::ranges::count(places, kNoIndex));
  if (unused == 0 || unused == places.size()) return;
  uint32_t kept = 0;
  for (size_t i = 0; i < places.size(); ++i) {
    const bool used = places[i] != kNoIndex;
    places[i] = used ? kept++ : 0;
    if (!used) continue;
    std::swap(rows.mentions[places[i]], rows.mentions[i]);
    for (Attribute& attribute : rows.attributes) std::swap(attribute.values[places[i]], attribute.values[i]);
  }
  rows.mentions.resize(kept);
  for (Attribute& attribute : rows.attributes) attribute.values.resize(kept);
  for (uint32_t& mention : rows.enrolled) mention = places[mention];
  for (uint32_t& mention : rows.tests) mention = places[mention];
}

// Evenly spaced, and as many of each class.
std::vector<LabeledPair> sample_pairs(const TrialRows& rows, const std::vector<Label>& meanings) {
  constexpr size_t kPerClass = 20'000;
  std::vector<LabeledPair> pairs;
  for (const Label label : {Label::target, Label::nontarget}) {
    const auto wanted = [&](uint16_t code) { return meanings[code] == label; };
    const size_t step = std::ranges::count_if(rows.labels.codes, wanted) / kPerClass + 1;
    for (size_t i = 0, until_next = 1; i < rows.labels.codes.size(); ++i) {
      if (!wanted(rows.labels.codes[i]) || --until_next > 0) continue;
      until_next = step;
      if (std::isfinite(rows.scores[i])) pairs.push_back({rows.enrolled[i], rows.tests[i], label == Label::target});
    }
  }
  return pairs;
}

// A model that no table lists bears its speaker's name, or else belongs to the speaker of its target trials.
void name_models(TrialRows& rows, const std::vector<Label>& meanings) {
  if (std::ranges::none_of(rows.mentions, &std::string::empty, &Mention::speaker)) return;
  Names speakers;
  for (const Mention& mention : rows.mentions) speakers.add(mention.speaker);
  for (Mention& mention : rows.mentions) {
    if (mention.speaker.empty() && speakers.find(mention.id) != kNoIndex) mention.speaker = mention.id;
  }
  for (size_t i = 0; i < rows.labels.codes.size(); ++i) {
    if (meanings[rows.labels.codes[i]] != Label::target || !std::isfinite(rows.scores[i])) continue;
    std::string& speaker = rows.mentions[rows.enrolled[i]].speaker;
    if (speaker.empty()) speaker = rows.mentions[rows.tests[i]].speaker;
  }
}

void label_by_speakers(TrialRows& rows) {
  if (!any_has(rows.mentions, &Mention::speaker)) {
    throw InputError(
        "{}: nothing tells targets from nontargets: it has no column 'label'. Pass --key with the labels{}", rows.name,
        rows.has_ids ? ", or name the speakers with --meta utt2spk or --id-pattern" : "");
  }
  Names speakers;
  Names folded;
  speakers.add("");
  folded.add("");
  std::vector<uint32_t> numbers;
  for (const Mention& mention : rows.mentions) {
    numbers.push_back(speakers.add(mention.speaker));
    if (const uint32_t alike = folded.add(case_folded(mention.speaker)); alike != numbers.back()) {
      throw InputError("{}: speakers '{}' and '{}' differ only in letter case; spell them the same, or give labels",
                       rows.name, speakers.all()[alike], mention.speaker);
    }
  }
  rows.labels = {"", {"", "target", "nontarget"}, std::vector<uint16_t>(rows.count)};
  for (size_t i = 0; i < rows.count; ++i) {
    const uint32_t enrolled = numbers[rows.enrolled[i]];
    const uint32_t test = numbers[rows.tests[i]];
    rows.labels.codes[i] = enrolled == 0 || test == 0 ? 0 : enrolled == test ? 1 : 2;
  }
}

}  // namespace

void name_speakers(TrialRows& rows, const ScoreFiles& files, std::vector<std::string>& inferred, bool labels_needed) {
  const auto tell = [&](const std::optional<std::string>& sentence) {
    if (sentence) inferred.push_back(*sentence);
    return sentence.has_value();
  };
  std::list<Metadata> tables(files.metadata.begin(), files.metadata.end());
  if (rows.enrolled.empty() && !tables.empty() && is_numpy_file(files.scores) &&
      take_sides_of_matrix(rows, tables.front())) {
    tell(fmt::format("{}: all against all, in the order of {}.", rows.name, files.metadata[0].string()));
  }
  if (rows.enrolled.empty() && !(tables.empty() && files.id_pattern.empty())) {
    throw InputError("{}: it has no ids for {} to go by; pass --key with a list of the trials", rows.name,
                     tables.empty() ? "--id-pattern" : "--meta");
  }
  const bool labeled = !rows.labels.codes.empty();
  if (!rows.enrolled.empty()) {
    const std::vector<Label> meanings = label_meanings(rows, files.labels);
    if (labeled) forget_unused_mentions(rows, meanings);
    if (!files.id_pattern.empty()) tell(apply_id_pattern(rows.mentions, files.id_pattern));
    tables.remove_if([&](const Metadata& table) { return tell(table.apply_to_recordings(rows)); });
    if (!any_has(rows.mentions, &Mention::speaker))
      tell(find_speakers_in_ids(rows.mentions, sample_pairs(rows, meanings)));
    name_models(rows, meanings);
    if (files.id_pattern.empty() && !any_has(rows.mentions, &Mention::session))
      tell(find_sessions_in_ids(rows.mentions));
    for (const Metadata& table : tables) tell(table.apply(rows));
    if (!tables.empty()) name_models(rows, meanings);
  }
  if (labeled || (!labels_needed && !any_has(rows.mentions, &Mention::speaker))) return;
  label_by_speakers(rows);
  tell("A trial is a target when both sides have one speaker.");
}

}  // namespace earmark
