#include "api/calibrate_scores.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/parallel.h"
#include "base/range.h"
#include "base/text.h"
#include "data/speaker_naming.h"
#include "scoring/metrics.h"
#include "scoring/score_fusion.h"

namespace earmark::api {
namespace {

struct Joined {
  TrialRows rows;  // the first file's, in its order
  SystemScores scores{};
  std::vector<std::string> systems{};
  std::vector<Label> labels{};
};

// On a copy, since naming drops the ids of labeled trials that have no score, and here those are written out again.
void add_speakers(const CalibrateScoresRequest& request, TrialRows& rows) {
  TrialRows named = rows;
  std::vector<std::string> inferred;
  name_speakers(named, {.scores = request.scores[0], .key = request.key, .metadata = request.metadata}, inferred);
  if (named.mentions.size() >= rows.mentions.size()) {
    rows = std::move(named);
    return;
  }
  std::map<std::string_view, const Mention*> by_id;
  for (const Mention& mention : named.mentions) by_id[mention.id] = &mention;
  for (Mention& mention : rows.mentions) {
    if (const auto found = by_id.find(mention.id); rows.has_ids && found != by_id.end()) mention = *found->second;
  }
}

Joined join_files(const CalibrateScoresRequest& request, const Settings& settings) {
  const RowReading reading{false, settings.thread_count(), settings.on_progress};
  const auto read = [&](size_t i) {
    const std::string column = request.columns.empty() ? "" : request.columns[std::min(i, request.columns.size() - 1)];
    return read_trial_rows(request.scores[i], {.score_column = column}, reading);
  };
  Joined joined{read(0)};
  TrialRows& rows = joined.rows;
  if (!request.key.empty())
    join_key(rows, read_trial_rows(request.key, {.is_key = true}, reading), Join::automatic, {});
  joined.systems.push_back(request.scores[0].filename().string());
  joined.scores.columns.emplace_back();
  for (size_t i = 1; i < request.scores.size(); ++i) {
    join_versus(rows, read(i), Join::automatic);
    joined.systems.push_back(request.scores[i].filename().string());
    joined.scores.columns.push_back(std::move(rows.versus));
  }

  if (request.apply.empty() || !request.metadata.empty()) add_speakers(request, rows);
  joined.scores.columns.front() = std::move(rows.scores);
  const std::vector<Label> meanings = rows.labels.codes.empty() ? std::vector<Label>() : label_meanings(rows, {});
  joined.labels.resize(joined.scores.trials());
  std::ranges::transform(rows.labels.codes, joined.labels.begin(), [&](uint16_t code) { return meanings[code]; });
  return joined;
}

// Each trial's ratio comes from a fit without its enrolled speaker's trials, or where speakers are unknown, without
// every fifth trial.
std::vector<double> held_out_ratios(const Joined& joined, int threads) {
  constexpr size_t kFolds = 5;
  std::map<std::string_view, size_t> numbers;
  std::vector<size_t> of_mentions;
  of_mentions.reserve(joined.rows.mentions.size());
  for (const Mention& mention : joined.rows.mentions)
    of_mentions.push_back(numbers.try_emplace(mention.speaker, numbers.size()).first->second);
  const auto fold_of = [&](size_t trial) {
    return (numbers.size() > kFolds ? of_mentions[joined.rows.enrolled[trial]] : trial) % kFolds;
  };
  std::vector<double> ratios(joined.scores.trials());
  parallel_for(kFolds, threads, [&](size_t fold) {
    std::vector<bool> others(ratios.size());
    for (size_t i = 0; i < others.size(); ++i) others[i] = fold_of(i) != fold;
    const ScoreFusion fusion = ScoreFusion::fit(joined.scores, joined.labels, others);
    for (size_t i = 0; i < others.size(); ++i) {
      if (!others[i]) ratios[i] = fusion.llr(joined.scores, i);
    }
  });
  return ratios;
}

void measure(const Joined& joined, std::span<const double> ratios, CalibratedScores& result) {
  std::vector<double> targets;
  std::vector<double> nontargets;
  for (size_t i = 0; i < ratios.size(); ++i) {
    if (joined.labels[i] != Label::unknown && std::isfinite(ratios[i]))
      (joined.labels[i] == Label::target ? targets : nontargets).push_back(ratios[i]);
  }
  const Detection found = measure_detection(targets, nontargets);
  result.cllr = found.cllr;
  result.min_cllr = found.min_cllr;
  result.eer = found.eer_interpolated;
}

void write_ratios(const Joined& joined, std::span<const double> ratios, char separator, OutputFile& out) {
  const TrialRows& rows = joined.rows;
  const bool named =
      std::ranges::any_of(rows.mentions, [](const Mention& mention) { return !mention.speaker.empty(); });
  const bool dated =
      std::ranges::any_of(rows.mentions, [](const Mention& mention) { return !mention.session.empty(); });
  const bool labeled = !rows.labels.codes.empty();
  std::string text;
  const auto add_row = [&](const Mention& enrolled, const Mention& test, std::string_view llr, std::string_view label) {
    const auto add = [&](std::string_view cell) { text.append(cell) += separator; };
    const auto add_both = [&](std::string Mention::* field) {
      add(table_cell(enrolled.*field, separator));
      add(table_cell(test.*field, separator));
    };
    if (rows.has_ids) add_both(&Mention::id);
    add(llr);
    if (labeled) add(label);
    if (named) add_both(&Mention::speaker);
    if (dated) add_both(&Mention::session);
    text.back() = '\n';
    if (text.size() > 1 << 20) out.write(std::exchange(text, {}));
  };
  add_row({"enroll", "enroll_speaker", "enroll_session"}, {"test", "test_speaker", "test_session"}, "llr", "label");
  const Mention nobody;
  for (size_t i = 0; i < ratios.size(); ++i) {
    const bool sided = !rows.enrolled.empty();
    add_row(sided ? rows.mentions[rows.enrolled[i]] : nobody, sided ? rows.mentions[rows.tests[i]] : nobody,
            fmt::format("{}", static_cast<float>(ratios[i])), to_string(joined.labels[i]));
  }
  out.write(text);
}

ScoreFusion fusion_to_apply(const CalibrateScoresRequest& request, const std::vector<std::string>& systems) {
  ScoreFusion fusion = ScoreFusion::from_bytes(MappedFile(request.apply).bytes(), request.apply.string());
  // The same names in another order would be weighted wrongly, and silently.
  if (fusion.systems.size() != systems.size() ||
      (fusion.systems != systems && std::ranges::is_permutation(fusion.systems, systems))) {
    throw InputError("{}: it takes {}, in the order that it was fitted to: {}", request.apply.string(),
                     count_of(fusion.systems.size(), "score file"), fmt::join(fusion.systems, ", "));
  }
  return fusion;
}

}  // namespace

CalibratedScores calibrate_scores(const CalibrateScoresRequest& request, const Settings& settings) {
  settings.check();
  require_range("the count of score files", request.scores.size(), 1, 64);
  if (request.columns.size() > 1 && request.columns.size() != request.scores.size()) {
    throw InputError("give --column once, or once for each score file");
  }
  std::vector<Path> inputs = request.scores;
  inputs.insert(inputs.end(), request.metadata.begin(), request.metadata.end());
  inputs.insert(inputs.end(), {request.key, request.apply});
  protect_inputs(request.out, inputs, {}, settings);
  OutputFile out(request.out);
  const Joined joined = join_files(request, settings);

  const std::string extension = ascii_lower(request.out.extension().string());
  const bool fitting = request.apply.empty();
  CalibratedScores result{request.out, !fitting || extension == ".tsv" || extension == ".csv" || extension == ".txt",
                          joined.systems};
  ScoreFusion fusion = fitting ? ScoreFusion::fit(joined.scores, joined.labels, std::vector(joined.labels.size(), true))
                               : fusion_to_apply(request, joined.systems);
  fusion.systems = joined.systems;
  std::vector<double> ratios =
      fitting ? held_out_ratios(joined, settings.thread_count()) : std::vector<double>(joined.scores.trials());
  for (size_t i = 0; !fitting && i < ratios.size(); ++i) ratios[i] = fusion.llr(joined.scores, i);
  if (fitting) measure(joined, ratios, result);

  result.weights = fusion.weights;
  for (size_t s = 0; s < fusion.centers.size(); ++s)
    result.weights.back() -= static_cast<float>(fusion.weights[s] * fusion.centers[s]);
  result.trials = ratios.size();
  result.unscored = static_cast<size_t>(std::ranges::count_if(ratios, [](double ratio) { return std::isnan(ratio); }));
  if (result.wrote_ratios) write_ratios(joined, ratios, extension == ".csv" ? ',' : '\t', out);
  if (!result.wrote_ratios) out.write(fusion.to_bytes());
  out.commit();
  return result;
}

}  // namespace earmark::api
