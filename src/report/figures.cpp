#include "report/figures.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "base/text.h"
#include "report/aging_figures.h"
#include "report/det.h"
#include "report/tables.h"
#include "report/wording.h"

namespace earmark::report {
namespace {

using enum AuditFigure::Part;

constexpr std::array<std::string_view, 2> kClassColors = {kBlue, kVermilion};

std::string file_name_of(std::string_view text) {
  std::string name = ascii_lower(text.substr(0, 32));
  std::ranges::replace_if(name, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) == 0; }, '_');
  return name;
}

void draw_det(const Canvas& canvas) {
  const Audit& audit = canvas.audit;
  const Roc& roc = canvas.portrait.roc;
  const bool everyone = canvas.portrait.group.empty();
  const auto color_of = [](size_t portrait) { return std::array{kVermilion, kBlue, kPurple}[(portrait - 1) % 3]; };
  std::vector<DetCurve> curves{{everyone ? "All trials" : canvas.portrait.group, &roc, kInk}};
  if (everyone && audit.comparison)
    curves.push_back({shortened(audit.comparison->name, 20), &audit.comparison->second.roc, kGreen});
  for (size_t i = 1; everyone && i < audit.portraits.size(); ++i)
    curves.push_back({"Within " + shortened(audit.portraits[i].group, 10), &audit.portraits[i].roc, color_of(i)});
  Plot plot = det_plot(canvas.title("Detection error tradeoff"), curves);
  const auto operating_point = [&](const Roc& shown, std::string_view color) {
    const RocPoint& at = shown.at(audit.operating_point.threshold);
    plot.mark({shown.false_alarm_rate(at), shown.miss_rate(at)}, color,
              fmt::format("At {}: {} misses, {} false accepts", threshold(audit, audit.operating_point.threshold),
                          percent(shown.miss_rate(at)), percent(shown.false_alarm_rate(at))),
              Mark::dot, 4.5);
  };
  for (size_t i = 1; everyone && i < audit.portraits.size(); ++i) operating_point(audit.portraits[i].roc, color_of(i));
  if (const auto& interval = audit.estimates[0].interval; everyone && interval)
    plot.line({{interval->low, interval->low}, {interval->high, interval->high}}, kInk,
              "EER: " + range(interval, true));
  operating_point(roc, kInk);
  canvas.add("det", detection,
             "Each threshold trades misses for false accepts; lower and further left is better. The axes are "
             "probit, and dots mark the shared threshold.",
             plot);
}

void draw_distributions(const Canvas& canvas) {
  const Histograms& histograms = canvas.portrait.histograms;
  const size_t bins = histograms.counts[0].size();
  std::array<double, 2> totals{};
  double tallest = 0;
  for (size_t kind = 0; kind < 2; ++kind) {
    totals[kind] = std::reduce(histograms.counts[kind].begin(), histograms.counts[kind].end(), 0.0) / 100;
    tallest = std::max(tallest, std::ranges::max(histograms.counts[kind]) / totals[kind]);
  }
  Plot plot(canvas.title("Score distributions"), Axis::between(canvas.scores("Score"), histograms.low, histograms.high),
            Axis::between("Share of the class", 0, 1.05 * tallest, "%"));
  const auto edge = [&](size_t bin) {
    return std::lerp(histograms.low, histograms.high, static_cast<double>(bin) / bins);
  };
  for (size_t bin = 0; bin < bins; ++bin) {
    const std::string hover =
        fmt::format("{} to {}: {}, {}", number(edge(bin)), number(edge(bin + 1)),
                    many(histograms.counts[0][bin], "target"), many(histograms.counts[1][bin], "nontarget"));
    for (const size_t kind : {1, 0}) {
      const size_t count = histograms.counts[kind][bin];
      if (count > 0) plot.box({edge(bin), 0}, {edge(bin + 1), count / totals[kind]}, kClassColors[kind], hover, 0.6);
    }
  }
  const double at = canvas.audit.operating_point.threshold;
  plot.line({{at, 0}, {at, 2 * tallest}}, kInk, "Threshold " + threshold(canvas.audit, at), true);
  plot.legend("Targets", kClassColors[0]);
  plot.legend("Nontargets", kClassColors[1]);
  canvas.add("distributions", detection,
             "Targets left of the dashed threshold are misses, and nontargets right of it false accepts.", plot);
}

// From pale through blue to dark, so that it reads in gray too.
std::string shade(double share) {
  constexpr std::array<std::array<double, 3>, 4> kStops = {
      {{255, 250, 215}, {140, 208, 190}, {35, 130, 185}, {10, 28, 90}}};
  const double place = std::fmin(std::fmax(share, 0), 0.9999) * (kStops.size() - 1);
  const auto stop = static_cast<size_t>(place);
  const auto mixed = [&](size_t i) {
    return std::lround(std::lerp(kStops[stop][i], kStops[stop + 1][i], place - stop));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", mixed(0), mixed(1), mixed(2));
}

void draw_matrix(const Canvas& canvas) {
  const ScoreMatrix& matrix = canvas.portrait.matrix;
  const Cast& cast = canvas.audit.cast;
  const bool bands = matrix.unit == ScoreMatrix::Unit::band;
  const Grouping* sex = find_sex(canvas.audit.groupings);
  const bool by_sex = sex != nullptr && !sex->of_speaker.empty();
  std::vector<std::string> ticks;
  std::vector<std::string> names;
  size_t so_far = 0;
  for (const ScoreMatrix::Line& line : matrix.lines) {
    const std::string group = by_sex ? shortened(value_of(*sex, line.first_speaker), 6) + ' ' : "";
    ticks.push_back(bands               ? fmt::format("{}{}-{}", group, so_far + 1, so_far + line.speakers)
                    : line.speakers > 0 ? cast.speakers[line.first_speaker]
                                        : "");
    names.push_back(
        shortened(matrix.unit == ScoreMatrix::Unit::recording ? cast.recordings[line.recording].id : ticks.back(), 20));
    so_far += line.speakers;
  }
  std::vector<double> means;
  for (const ScoreTally& cell : matrix.cells) {
    if (cell.trials > 0) means.push_back(cell.mean());
  }
  std::ranges::sort(means);
  const double low = sorted_quantile(means, 0.01);
  const double high = sorted_quantile(means, 0.995);
  Plot plot(canvas.title("Score matrix"), Axis::of_names(bands ? "Test speakers" : "Test speaker", ticks),
            Axis::of_names(bands ? "Enrolled speakers" : "Enrolled speaker", ticks), 520, 540);
  for (size_t i = 0; i < matrix.cells.size(); ++i) {
    if (matrix.cells[i].trials == 0) continue;
    const size_t row = i / names.size();
    const size_t column = i % names.size();
    plot.box({column - 0.5, row - 0.5}, {column + 0.5, row + 0.5}, shade((matrix.cells[i].mean() - low) / (high - low)),
             fmt::format("{} / {}: {}", names[row], names[column], number(matrix.cells[i].mean())));
  }
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) plot.legend(number(std::lerp(low, high, share)), shade(share));
  canvas.add("matrix", zoo,
             fmt::format("{} Speakers are in order of {}their mean nontarget score. A dark row is a lamb and a dark "
                         "column a wolf; white has no trials.",
                         bands ? "Mean nontarget scores between bands of speakers."
                               : "Mean scores, with targets along the diagonal.",
                         by_sex && canvas.portrait.group.empty() ? "sex, then " : ""),
             plot);
}

void draw_cumulative_errors(const Canvas& canvas) {
  constexpr PerRole<std::string_view> kErrors = {"Misses", "False accepts, as enrolled", "False accepts, as test"};
  Plot plot(canvas.title("Cumulative errors"), Axis::between("Speakers, those with the most errors first", 0, 100, "%"),
            Axis::between("Share of the errors", 0, 100, "%"));
  const auto points_of = [](const std::vector<double>& curve) {
    std::vector<Point> points{{0, 0}};
    for (size_t i = 0; i < curve.size(); ++i) points.push_back({100.0 * (i + 1) / curve.size(), 100 * curve[i]});
    return points;
  };
  const bool chance = canvas.audit.verdicts && canvas.portrait.group.empty();
  bool any = false;
  for (const Role role : kRoles) {
    const Concentration errors = concentration_of(canvas.portrait.profile->roles[role]);
    if (errors.curve.empty()) continue;
    any = true;
    plot.line(points_of(errors.curve), kRoleColors[role],
              fmt::format("{}: half are from {}", kErrors[role], many(errors.speakers_for_half, "speaker")));
    plot.legend(kErrors[role], kRoleColors[role]);
    if (chance)
      plot.line(points_of(canvas.audit.verdicts->roles[role].chance.curve), kRoleColors[role],
                fmt::format("{}, by chance alone", kErrors[role]), true);
  }
  if (!any) plot.label({40, 50}, "No errors");
  canvas.add("cumulative-errors", zoo,
             fmt::format("How few speakers hold the errors.{}",
                         chance ? " Dashed lines show what these trials would give if all speakers were alike." : ""),
             plot);
}

void draw_groups(const Canvas& canvas, const GroupColumn& column) {
  constexpr size_t kMostShown = 12;
  std::vector<const Group*> groups;
  groups.reserve(column.groups.size() + 1);
  for (const Group& group : column.groups) groups.push_back(&group);
  if (groups.size() > kMostShown) {
    std::ranges::stable_sort(groups, std::greater(), [](const Group* group) {
      return std::pair(group->rates[0].speakers, group->rates[0].tally.trials);
    });
    groups.resize(kMostShown);
  }
  if (column.mixed) groups.push_back(&*column.mixed);
  if (groups.empty()) return;
  std::ranges::reverse(groups);
  const Roc& roc = canvas.audit.detection.roc;
  const std::array overall{roc.miss_rate(canvas.audit.operating_point),
                           roc.false_alarm_rate(canvas.audit.operating_point)};
  std::vector<std::string> names;
  double most = std::max({overall[0], overall[1], 1e-4});
  for (const Group* group : groups) {
    names.push_back(group->value);
    for (const GroupRate& rate : group->rates)
      most = std::fmax(most, rate.interval ? rate.interval->high : rate.tally.rate());
  }
  Plot plot(fmt::format("Errors by {}", shortened(column.name, 40)),
            Axis::between("Rate at the shared threshold", 0, 105 * most, "%"), Axis::of_names("", names), 520,
            110 + 34.0 * std::max<size_t>(3, groups.size()));
  for (size_t kind = 0; kind < 2; ++kind) {
    const std::string_view errors = kind == 0 ? "Misses" : "False accepts";
    const Mark mark = kind == 0 ? Mark::dot : Mark::square;
    plot.legend(errors, kClassColors[kind], mark);
    plot.line({{100 * overall[kind], -1}, {100 * overall[kind], 1.0 * groups.size()}}, kClassColors[kind],
              fmt::format("{} overall: {}", errors, percent(overall[kind])), true);
    for (size_t i = 0; i < groups.size(); ++i) {
      const GroupRate& rate = groups[i]->rates[kind];
      if (rate.tally.trials == 0) continue;
      const double y = i + (kind == 0 ? 0.16 : -0.16);
      const std::string hover =
          fmt::format("{}, {}: {}, of {}", shortened(names[i]), ascii_lower(errors),
                      with_range(rate.tally.rate(), rate.interval, true), many(rate.tally.trials, "trial"));
      if (rate.interval)
        plot.line({{100 * rate.interval->low, y}, {100 * rate.interval->high, y}}, kClassColors[kind], hover);
      plot.mark({100 * rate.tally.rate(), y}, kClassColors[kind], hover, mark, rate.interval ? 4 : 2.5);
    }
  }
  canvas.add("groups-" + file_name_of(column.name), AuditFigure::Part::groups,
             fmt::format(
                 "Bars are 95% intervals, and small marks have fewer than {} speakers, too few for one; dashed lines "
                 "are the rates overall.{}",
                 SpeakerBootstrap::kLeastSpeakers,
                 column.groups.size() > kMostShown ? fmt::format(" These are the {} largest groups.", kMostShown) : ""),
             plot);
}

}  // namespace

std::string Canvas::title(std::string_view what) const {
  return portrait.group.empty() ? std::string(what) : fmt::format("{} (sex: {})", what, shortened(portrait.group, 10));
}

std::string Canvas::scores(std::string_view what) const {
  return fmt::format("{}{}", what, audit.as_written(1) < 0 ? ", negated" : "");
}

void Canvas::add(std::string_view name, AuditFigure::Part part, std::string caption, const Plot& plot) const {
  std::string unique =
      portrait.group.empty() ? std::string(name) : fmt::format("{}-{}", name, file_name_of(portrait.group));
  if (std::ranges::count(figures, unique, &AuditFigure::name) > 0) unique += fmt::format("-{}", figures.size());
  figures.push_back(
      {{unique, std::move(caption), plot.svg()}, part, static_cast<size_t>(&portrait - audit.portraits.data())});
}

std::vector<AuditFigure> draw_figures(const Audit& audit) {
  std::vector<AuditFigure> figures;
  for (const Portrait& portrait : audit.portraits) {
    const Canvas canvas{audit, portrait, figures};
    draw_det(canvas);
    draw_distributions(canvas);
    if (!portrait.profile) continue;
    draw_speaker_figures(canvas);
    draw_matrix(canvas);
    draw_cumulative_errors(canvas);
  }
  for (const GroupColumn& column : audit.groups) draw_groups({audit, audit.everyone(), figures}, column);
  for (Figure& figure : audit.aging ? draw_aging(*audit.aging) : std::vector<Figure>())
    figures.push_back({std::move(figure), AuditFigure::Part::aging});
  return figures;
}

}  // namespace earmark::report
