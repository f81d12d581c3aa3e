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
#include "data/date.h"
#include "data/speaker_naming.h"
#include "data/trial_gaps.h"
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
  name_speakers(named, {.scores = request.scores[0], .key = request.key, .metadata = request.metadata}, inferred,
                request.apply.empty());
  if (named.mentions.size() >= rows.mentions.size()) {
    rows = std::move(named);
    return;
  }
  std::map<std::pair<std::string_view, std::string_view>, size_t> by_id;
  for (size_t i = 0; i < named.mentions.size(); ++i) by_id[{named.mentions[i].id, named.mentions[i].time}] = i;
  for (size_t a = rows.attributes.size(); a < named.attributes.size(); ++a)
    rows.attributes.push_back({named.attributes[a].name, std::vector<std::string>(rows.mentions.size())});
  for (size_t i = 0; rows.has_ids && i < rows.mentions.size(); ++i) {
    const auto found = by_id.find({rows.mentions[i].id, rows.mentions[i].time});
    if (found == by_id.end()) continue;
    rows.mentions[i] = named.mentions[found->second];
    for (size_t a = 0; a < rows.attributes.size(); ++a)
      rows.attributes[a].values[i] = named.attributes[a].values[found->second];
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

// Dates that cannot be read spoil nothing else.
std::optional<TrialGaps> gaps_of(const TrialRows& rows, const Settings& settings) try {
  return has_dates_or_ages(rows.attributes) ? std::optional<TrialGaps>(rows) : std::nullopt;
} catch (const InputError& error) {
  settings.notice(fmt::format("the years between recordings are not allowed for: {}", error.what()));
  return std::nullopt;
}

struct Calibrator {
  const Joined& joined;
  const std::optional<TrialGaps>& gaps;

  GapFold gap_trials(const ScoreFusion& fusion, const std::vector<bool>& chosen) const {
    GapFold trials{fusion.gap, {}, {}};
    for (size_t i = 0; gaps && i < chosen.size(); ++i) {
      const auto llr = static_cast<float>(chosen[i] ? fusion.llr(joined.scores, i) : NAN);
      if (!std::isfinite(llr)) continue;
      if (joined.labels[i] == Label::nontarget) trials.nontarget_llrs.push_back(llr);
      const auto years = static_cast<float>(joined.labels[i] == Label::target ? gaps->across_sessions(i) : NAN);
      if (!std::isnan(years)) trials.targets.push_back({llr, years, gaps->enrolled_speaker(i)});
    }
    return trials;
  }

  ScoreFusion fit(const std::vector<bool>& chosen) const {
    ScoreFusion fusion = ScoreFusion::fit(joined.scores, joined.labels, chosen);
    const GapFold trials = gap_trials(fusion, chosen);
    fusion.gap = fit_gap_calibration(trials.targets, trials.nontarget_llrs);
    return fusion;
  }
};

// What each trial is given. A ratio in `llr` never depends on knowing whether its sides are one speaker, so a gap in
// ages moves only `other`; with dates, that is the ratio without the gap. It and `years` are empty with no gaps.
struct Ratios {
  std::vector<double> llr;
  std::vector<float> other;
  std::vector<float> years;
  bool by_dates;

  Ratios(size_t trials, const std::optional<TrialGaps>& gaps)
      : llr(trials), other(gaps ? trials : 0), years(other.size()), by_dates(gaps && gaps->has_dates()) {}

  void set(size_t trial, const ScoreFusion& fusion, const Calibrator& data) {
    const double plain = llr[trial] = fusion.llr(data.joined.scores, trial);
    if (years.empty() || !data.gaps) return;
    const double gap = by_dates ? data.gaps->between_dates(trial) : data.gaps->within_speaker(trial);
    if (by_dates) llr[trial] = fusion.gap(plain, gap);
    other[trial] = static_cast<float>(by_dates ? plain : std::isnan(gap) ? NAN : fusion.gap(plain, gap));
    years[trial] = static_cast<float>(gap);
  }
};

// Each trial's ratio comes from a fit without its enrolled speaker's trials, or where speakers are unknown, without
// every fifth trial.
std::vector<GapFold> hold_out(const Calibrator& data, int threads, Ratios& ratios) {
  constexpr size_t kFolds = 5;
  const TrialRows& rows = data.joined.rows;
  const std::vector<uint32_t> speakers = number_speakers(rows.mentions);
  const bool by_speaker = std::ranges::any_of(speakers, [](uint32_t one) { return one != kNoIndex && one >= kFolds; });
  const auto fold_of = [&](size_t trial, const std::vector<uint32_t>& side) {
    return (by_speaker && speakers[side[trial]] != kNoIndex ? speakers[side[trial]] : trial) % kFolds;
  };
  std::vector<GapFold> folds(kFolds);
  parallel_for(kFolds, threads, [&](size_t fold) {
    std::vector<bool> held(ratios.llr.size());
    std::vector<bool> others(held.size());
    bool any_nontarget = false;
    for (size_t i = 0; i < held.size(); ++i) {
      held[i] = fold_of(i, rows.enrolled) == fold;
      others[i] = !held[i] && fold_of(i, rows.tests) != fold;
      any_nontarget = any_nontarget || (others[i] && data.joined.labels[i] == Label::nontarget);
    }
    // The impostors may all be in this fold.
    if (!any_nontarget) (others = held).flip();
    const ScoreFusion fusion = data.fit(others);
    for (size_t i = 0; i < held.size(); ++i) {
      if (held[i]) ratios.set(i, fusion, data);
    }
    folds[fold] = data.gap_trials(fusion, held);
  });
  return folds;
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

void write_ratios(const Joined& joined, const Ratios& ratios, char separator, OutputFile& out) {
  const TrialRows& rows = joined.rows;
  std::vector<Attribute> of_sides;
  for (const auto& [name, field] : {std::pair{"speaker", &Mention::speaker}, {"session", &Mention::session}}) {
    Attribute& column = of_sides.emplace_back(Attribute{name, {}});
    for (const Mention& mention : rows.mentions) column.values.push_back(mention.*field);
  }
  std::ranges::copy_if(rows.attributes, std::back_inserter(of_sides),
                       [](const Attribute& column) { return !kind_of_time(column.name).empty(); });
  std::erase_if(of_sides,
                [](const Attribute& column) { return std::ranges::all_of(column.values, &std::string::empty); });
  const bool labeled = !rows.labels.codes.empty();
  const bool with_gaps = !ratios.years.empty();

  std::string text;
  const auto add = [&](std::string_view cell) { text.append(cell) += separator; };
  const auto add_number = [&](float value) { add(std::isnan(value) ? "" : fmt::format("{}", value)); };
  if (rows.has_ids) add(fmt::format("enroll{}test", separator));
  add("llr");
  if (labeled) add("label");
  for (const Attribute& column : of_sides) add(fmt::format("enroll_{0}{1}test_{0}", column.name, separator));
  if (with_gaps) add(fmt::format("gap{}{}", separator, ratios.by_dates ? "llr_without_gap" : "llr_at_gap"));
  text.back() = '\n';
  for (size_t i = 0; i < ratios.llr.size(); ++i) {
    const auto add_sides = [&](const auto& cell_of) {
      for (const uint32_t side : {rows.enrolled[i], rows.tests[i]}) add(table_cell(cell_of(side), separator));
    };
    if (rows.has_ids) add_sides([&](uint32_t side) -> std::string_view { return rows.mentions[side].id; });
    add(fmt::format("{}", static_cast<float>(ratios.llr[i])));
    if (labeled) add(to_string(joined.labels[i]));
    for (const Attribute& column : of_sides)
      add_sides([&](uint32_t side) -> std::string_view { return column.values[side]; });
    if (with_gaps) add_number(ratios.years[i]);
    if (with_gaps) add_number(ratios.other[i]);
    text.back() = '\n';
    if (text.size() > 1 << 20) out.write(std::exchange(text, {}));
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
  std::optional<TrialGaps> gaps = gaps_of(joined.rows, settings);
  const Calibrator data{joined, gaps};
  ScoreFusion fusion =
      fitting ? data.fit(std::vector(joined.labels.size(), true)) : fusion_to_apply(request, joined.systems);
  fusion.systems = joined.systems;
  if (fusion.gap.learned() != gaps.has_value()) {
    settings.notice(!gaps ? "the calibration allows for the years between recordings, and these have no dates or ages"
                    : fitting ? "the years between recordings are not allowed for: that takes five speakers with a gap "
                                "of a year or more, and scores that make some errors"
                              : "the calibration does not allow for the years between recordings");
    gaps.reset();
  }
  Ratios ratios(joined.scores.trials(), gaps);
  for (size_t i = 0; !fitting && i < ratios.llr.size(); ++i) ratios.set(i, fusion, data);
  if (fitting) {
    result.by_gap = cost_by_gap(hold_out(data, settings.thread_count(), ratios));
    measure(joined, ratios.llr, result);
  }

  result.gap = fusion.gap;
  result.gap_by_dates = ratios.by_dates;
  result.beyond_longest_gap = static_cast<size_t>(
      std::ranges::count_if(ratios.years, [&](float years) { return years > fusion.gap.longest_years; }));
  result.weights = fusion.weights;
  for (size_t s = 0; s < fusion.centers.size(); ++s)
    result.weights.back() -= static_cast<float>(fusion.weights[s] * fusion.centers[s]);
  result.trials = ratios.llr.size();
  result.unscored =
      static_cast<size_t>(std::ranges::count_if(ratios.llr, [](double ratio) { return std::isnan(ratio); }));
  if (result.wrote_ratios) write_ratios(joined, ratios, extension == ".csv" ? ',' : '\t', out);
  if (!result.wrote_ratios) out.write(fusion.to_bytes());
  out.commit();
  return result;
}

}  // namespace earmark::api
