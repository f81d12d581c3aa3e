#include "api/speaker_summaries.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "data/table.h"
#include "studies/speaker_gmms.h"

namespace earmark::api {
namespace {

// Nothing if there is no audio.
std::optional<SpeakerGmms> fit_speaker_gmms(const Population& population, const Settings& settings) {
  constexpr size_t kMostRecordings = 300;
  const size_t all = population.samples().size();
  const size_t count = settings.embeddings.empty() ? std::min(all, kMostRecordings) : 0;
  const Ears ears = population.ears_for(Model());
  std::vector<Matrix> sample(count);
  parallel_for(count, settings.thread_count(), [&](size_t n) {
    const size_t i = n * all / count;
    // What is wrong with a file is told when all are heard.
    const auto heard = attempt(population.samples()[i], [&] { return population.hear(i, ears).speech; });
    if (heard.index() != 0 || std::get<0>(heard).empty()) return;
    const Matrix frames = SpeakerGmms::frames_of(std::get<0>(heard));
    for (size_t t = 0; t < frames.rows(); t += 1 + frames.rows() * count / SpeakerGmms::kAmpleFrames / 2)
      sample[n].append(frames.row(t));
  });
  std::erase_if(sample, [](const Matrix& frames) { return frames.rows() == 0; });
  return sample.empty() ? std::nullopt : std::optional(SpeakerGmms(sample, settings.thread_count()));
}

void accumulate(std::vector<float>& sum, std::span<const float> values) {
  sum.resize(std::max(sum.size(), values.size()));
  if (!values.empty()) add_scaled(sum, values, 1);
}

}  // namespace

std::vector<SpeakerSummary> hear_summaries(const Population& population, const Settings& settings,
                                           std::vector<Failure>& failures) {
  const Model model = population.model();
  if (model.systems.empty()) throw InputError("pairs are ranked by their voices, and there are only words here");
  const Recognizer& recognizer = model.systems.front().recognizer();
  const Ears ears = population.ears_for(model);
  const std::optional<SpeakerGmms> gmms = fit_speaker_gmms(population, settings);
  std::vector<SpeakerSummary> speakers;
  population.hear_all(
      ears,
      [&](const Sample& sample, const Voice& voice) {
        SpeakerSummary one{sample.speaker, sample.sex};
        if (recognizer.dimensions() > 0) {
          accumulate(
              one.embedding,
              recognizer.vectors(Clues{{voice.evidence.parts.front(), voice.evidence.conditions.seconds}}).values());
          normalize(one.embedding);
        }
        if (voice.speech.empty()) return one;
        one.measures = VoiceMeasures::of(voice.speech);
        if (gmms) one.supervector = gmms->statistics(SpeakerGmms::frames_of(voice.speech));
        return one;
      },
      [&](const Sample&, const SpeakerSummary& one) {
        if (speakers.empty() || speakers.back().name != one.name) speakers.push_back({one.name});
        SpeakerSummary& all = speakers.back();
        if (all.sex.empty()) all.sex = one.sex;
        all.measures.merge(one.measures);
        accumulate(all.supervector, one.supervector);
        accumulate(all.embedding, one.embedding);
      },
      failures);
  for (SpeakerSummary& speaker : speakers) {
    if (!speaker.supervector.empty()) speaker.supervector = gmms->supervector(speaker.supervector);
  }
  return speakers;
}

std::vector<SpeakerSummary> read_summaries(const Path& table) {
  TableReader reader(table, {"speaker", "voiced_seconds", "f0_mean", "f0_median", "f1_mean"});
  const size_t name = reader.require("speaker");
  const TableReader::Column seconds = reader.find("voiced_seconds");
  const TableReader::Column sex = reader.find("sex");
  std::vector<TableReader::Column> columns;
  for (const std::string& measure : VoiceMeasures::names()) columns.push_back(reader.find(measure));
  if (std::ranges::none_of(columns, [](TableReader::Column column) { return column.has_value(); }))
    throw InputError("{}: it has no column such as f0_median; `earmark features --kind measures` writes these tables",
                     reader.name());
  const auto number_in = [&](TableReader::Column column) {
    return is_missing(reader[column]) ? NAN : reader.number(column).value_or(NAN);
  };
  constexpr std::array<std::string_view, 4> kNamesOfSums = {"total", "sum", "mean", "average"};
  std::map<std::string, SpeakerSummary> by_name;
  while (reader.next()) {
    if (reader[name].empty()) reader.fail("the speaker is not named");
    VoiceMeasures row{seconds ? number_in(seconds) : 1};
    for (const TableReader::Column column : columns) row.values.push_back(static_cast<float>(number_in(column)));
    if (!(seconds && row.voiced_seconds >= 0) &&
        std::ranges::all_of(row.values, [](float value) { return std::isnan(value); }))
      continue;
    if (std::ranges::count(kNamesOfSums, ascii_lower(reader[name])) > 0)
      reader.fail("this row sums up the others, and is no speaker; take it out");
    SpeakerSummary& speaker = by_name[composed(reader[name])];
    if (speaker.sex.empty()) speaker.sex = reader[sex];
    if (!(row.voiced_seconds > 0)) row.voiced_seconds = VoiceMeasures::kLeastVoicedSeconds;
    speaker.measures.merge(row);
  }
  std::vector<SpeakerSummary> speakers;
  for (auto& [speaker, summary] : by_name) speakers.emplace_back(std::move(summary)).name = speaker;
  return speakers;
}

}  // namespace earmark::api
