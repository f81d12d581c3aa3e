#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "api/difficulty.h"
#include "api/outputs.h"
#include "api/speaker_summaries.h"
#include "base/text.h"
#include "data/table.h"

namespace earmark::api {
namespace {

std::span<const Sample> samples_of(const Population& population, const std::string& speaker) {
  return std::ranges::equal_range(population.samples(), speaker, {}, &Sample::speaker);
}

void write_pairs(const report::PairStudy& study, std::span<const RankedPair> pairs, OutputFile& out) {
  std::string text = "first\tsecond\tdistance\n";
  for (const RankedPair& pair : pairs) {
    text +=
        fmt::format("{}\t{}\t{:.5g}\n", table_cell(study.speakers[pair.first]), table_cell(study.speakers[pair.second]),
                    study.measures[study.listed].distance(pair.squared_distance));
  }
  out.write(text);
}

// Those pairs as impostors, and their speakers as themselves: across sessions, for whoever has more than one.
void write_trials(const report::PairStudy& study, std::span<const RankedPair> pairs, const Population& population,
                  OutputFile& out) {
  constexpr size_t kMostOfEach = 6;
  const auto line = [](const Sample& a, const Sample& b, Label label) {
    return fmt::format("{}\t{}\t{}\n", table_cell(a.id), table_cell(b.id), to_string(label));
  };
  out.write("enroll\ttest\tlabel\n");
  std::set<uint32_t> involved;
  for (const RankedPair& pair : pairs) {
    involved.insert({pair.first, pair.second});
    const auto one = samples_of(population, study.speakers[pair.first]);
    const auto other = samples_of(population, study.speakers[pair.second]);
    std::string text;
    for (size_t a = 0; a < one.size(); a += 1 + (one.size() - 1) / kMostOfEach) {
      for (size_t b = 0; b < other.size(); b += 1 + (other.size() - 1) / kMostOfEach)
        text += line(one[a], other[b], Label::nontarget);
    }
    out.write(text);
  }
  for (const uint32_t speaker : involved) {
    const auto own = samples_of(population, study.speakers[speaker]);
    std::array<std::string, 2> texts;
    for (size_t a = 0; a < own.size(); ++a) {
      for (size_t b = a + 1; b < own.size(); ++b)
        texts[same_session(own[a], own[b]) ? 1 : 0] += line(own[a], own[b], Label::target);
    }
    out.write(texts[0].empty() ? texts[1] : texts[0]);
  }
}

size_t listed_measure(const std::vector<PairMeasure>& measures, const std::string& name) {
  const auto found = std::ranges::find(measures, name, &PairMeasure::name);
  if (name.empty() || found != measures.end()) return name.empty() ? 0 : static_cast<size_t>(found - measures.begin());
  std::vector<std::string_view> names(measures.size());
  std::ranges::transform(measures, names.begin(),
                         [](const PairMeasure& measure) { return std::string_view(measure.name); });
  throw InputError("--by is '{}', and these speakers have: {}", name, fmt::join(names, ", "));
}

void evaluate(const ScoreTable& table, const std::vector<SpeakerSummary>& speakers, const Population* heard,
              std::span<const uint32_t> sexes, int threads, report::PairStudy& study) {
  const size_t before = study.evaluations.size();
  for (const bool same_sex : {false, true}) {
    if (same_sex && sexes.empty()) continue;
    auto evaluation = evaluate_pairs({table.cast, table.targets, table.nontargets}, speakers, study.measures,
                                     same_sex ? sexes : sexes.first(0), threads);
    if (evaluation) study.evaluations.emplace_back(std::move(*evaluation)).system = table.name;
  }
  if (study.evaluations.size() == before)
    throw InputError(
        "{}: it has trials of fewer than three pairs of these speakers; check that the names are spelled alike",
        table.name);
  if (heard == nullptr) return;
  std::set<std::string_view> measured;
  for (const Sample& sample : heard->samples()) measured.insert(sample.id);
  if (const auto shared =
          std::ranges::count_if(table.cast.recordings, [&](const auto& one) { return measured.contains(one.id); })) {
    study.cautions.push_back(
        fmt::format("{} scores {} that the measures came from, which flatters them. Measure other recordings.",
                    table.name, count_of(static_cast<size_t>(shared), "recording")));
  }
}

void check_request(const PairsRequest& request) {
  constexpr size_t kMostListed = 100'000;
  if (!(request.share > 0 && request.share <= 0.25))
    throw InputError("--share is {}, and has to be above 0 and at most 0.25", request.share);
  if (request.top == 0 || request.top > kMostListed)
    throw InputError("--top has to be from 1 to {}; --out writes more", with_commas(kMostListed));
  if (!request.trials.empty() && request.manifest.empty())
    throw InputError("--trials lists recordings, so it needs a --manifest");
}

}  // namespace

RankedPairs rank_speaker_pairs(const PairsRequest& request, const Settings& settings) {
  constexpr size_t kMostSpeakers = 200'000;
  check_request(request);
  settings.check();
  std::optional<Population> population;
  if (request.measures.empty() || !request.manifest.empty()) population.emplace(request.manifest, settings);
  std::vector<Path> inputs = request.more_scores;
  inputs.insert(inputs.end(), {request.manifest, request.measures});
  Outputs outputs(request.scores.files, settings);
  const auto open = [&](const Path& path) {
    if (!path.empty()) protect_inputs(path, inputs, {}, settings);
    return outputs.open(path);
  };
  OutputFile* html = open(request.html);
  OutputFile* out = open(request.out);
  OutputFile* trials = open(request.trials);
  outputs.keep_figures_in(request.figures);
  // Before the audio, so that a fault in them is told at once.
  std::vector<ScoreTable> tables;
  if (!request.scores.files.scores.empty()) tables.push_back(read_system_scores(request.scores, settings));
  for (const Path& path : request.more_scores) {
    GivenScores other = request.scores;
    other.files.scores = path;
    tables.push_back(read_system_scores(other, settings));
  }

  RankedPairs result{{.share = request.share, .same_sex = request.same_sex}};
  report::PairStudy& study = result.study;
  std::vector<SpeakerSummary> speakers = request.measures.empty()
                                             ? hear_summaries(*population, settings, result.failures)
                                             : read_summaries(request.measures);
  if (speakers.size() > kMostSpeakers)
    throw InputError("pairs are ranked among {} speakers at most", with_commas(kMostSpeakers));
  for (SpeakerSummary& speaker : speakers) {
    study.speakers.push_back(speaker.name);
    if (population && speaker.sex.empty() && !samples_of(*population, speaker.name).empty())
      speaker.sex = samples_of(*population, speaker.name).front().sex;
  }
  study.measures = pair_measures(speakers);
  if (study.measures.empty())
    throw InputError("a pair takes two speakers who could be measured{}",
                     result.failures.empty() ? "" : "; " + result.failures.front().error);
  study.listed = listed_measure(study.measures, request.by);
  const std::vector<uint32_t> sexes = sex_codes(speakers);
  if (request.same_sex && sexes.empty()) throw InputError("--same-sex needs a manifest or table with a sex column");

  const int threads = settings.thread_count();
  Progress progress(settings.on_progress, "Ranking", study.measures.size());
  for (size_t m = 0; m < study.measures.size(); ++m) {
    const bool written = m == study.listed && (out != nullptr || trials != nullptr);
    PairRanking& ranking = study.rankings.emplace_back(rank_pairs(
        study.measures[m],
        {request.share, request.top, written, std::span(sexes).first(request.same_sex ? sexes.size() : 0), threads}));
    const auto hardest = std::span(ranking.nearest).first(std::min(ranking.nearest.size(), ranking.in_nearest_share));
    if (written && out != nullptr) write_pairs(study, hardest, *out);
    if (written && trials != nullptr) write_trials(study, hardest, *population, *trials);
    ranking.nearest.resize(std::min(ranking.nearest.size(), request.top));
    progress.advance();
  }
  if (study.rankings[study.listed].pairs == 0) throw InputError("no two of these speakers are of one sex");
  for (const ScoreTable& table : tables)
    evaluate(table, speakers, population ? &*population : nullptr, sexes, threads, study);
  if (html != nullptr) html->write(report::pairs_page(study, request.command));
  for (size_t e = 0; !request.figures.empty() && e < study.evaluations.size(); ++e) {
    for (const report::Figure& figure : report::pair_figures(study, e)) outputs.add(figure);
  }
  result.written = outputs.commit();
  return result;
}

}  // namespace earmark::api
