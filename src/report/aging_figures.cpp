#include "report/aging_figures.h"

#include <algorithm>

#include "base/text.h"
#include "report/aging_tables.h"
#include "report/plot.h"
#include "report/wording.h"

namespace earmark::report {
namespace {

constexpr std::array<std::string_view, 7> kSeriesColors = {kBlue,     kVermilion, kGreen, kPurple,
                                                           "#e69f00", "#56b4e9",  kInk};
constexpr std::array<Mark, 4> kSeriesMarks = {Mark::dot, Mark::triangle, Mark::square, Mark::diamond};

std::string_view series_color(size_t index) { return kSeriesColors[index % kSeriesColors.size()]; }
Mark series_mark(size_t index) { return kSeriesMarks[index % kSeriesMarks.size()]; }

// Evenly spaced, where there are more than `most`.
std::vector<const AgingLine*> some_of(std::vector<const AgingLine*> lines, size_t most) {
  if (lines.size() <= most) return lines;
  for (size_t i = 0; i < most; ++i) lines[i] = lines[i * lines.size() / most];
  lines.resize(most);
  return lines;
}

void mark_with_interval(Plot& plot, double x, const Measured& y, std::string_view color, const std::string& hover,
                        double scale = 1) {
  if (y.interval) plot.line({{x, scale * y.interval->low}, {x, scale * y.interval->high}}, color, hover);
  plot.mark({x, scale * y.value}, color, hover, Mark::square, 4.5);
}

class AgingFigures {
 public:
  AgingFigures(const Aging& aging, std::string prefix) : aging_(aging), prefix_(std::move(prefix)) {}

  std::vector<Figure> draw() && {
    for (const Heading heading : kHeadings) draw_lines(heading);
    draw_distributions();
    draw_misses();
    for (const Heading heading : kHeadings) draw_windows(heading);
    for (const Heading heading : kHeadings) draw_window_slopes(heading);
    return std::move(figures_);
  }

 private:
  void add(std::string_view name, std::string caption, const Plot& plot) {
    figures_.push_back({fmt::format("{}-{}", prefix_, name), std::move(caption), plot.svg()});
  }

  std::string hover_of(const AgingLine& line) const {
    return fmt::format("{}{}: {} a year", shortened(aging_.speakers[line.speaker].name),
                       std::isnan(line.age) ? "" : fmt::format(", enrolled at {:.0f}", line.age),
                       number(line.across.slope()));
  }

  void draw_lines(Heading heading) {
    constexpr size_t kMostSpeakers = 28;
    const HeadingLines& found = aging_.headings[heading];
    std::vector<const AgingLine*> lines;
    for (const AgingLine& line : found.lines) {
      if (found.counts(line.across)) lines.push_back(&line);
    }
    if (lines.empty()) return;
    std::ranges::stable_sort(lines, std::greater(), [](const AgingLine* line) { return line->years.size(); });
    lines.resize(std::min(kMostSpeakers, lines.size()));
    const double sign = heading == kForward ? 1 : -1;
    std::vector<double> gaps{0};
    std::vector<double> scores;
    for (const AgingLine* line : lines) {
      gaps.push_back(sign * line->across.most_x);
      for (const auto [gap, score] : line->years) scores.insert(scores.end(), {score, line->across.at(gap)});
      scores.insert(scores.end(), {line->across.at(line->across.least_x), line->across.at(line->across.most_x)});
    }
    Plot plot(heading == kForward ? "Forward from each speaker's first year" : "Back from each speaker's last year",
              Axis::around("Years from the enrollment", gaps), Axis::around("Score", scores));
    for (size_t i = 0; i < lines.size(); ++i) {
      const LineSums& fit = lines[i]->across;
      const std::string hover = hover_of(*lines[i]);
      plot.line({{sign * fit.least_x, fit.at(fit.least_x)}, {sign * fit.most_x, fit.at(fit.most_x)}}, series_color(i),
                hover);
      for (const auto [gap, score] : lines[i]->years)
        plot.mark({sign * gap, score}, series_color(i), hover, series_mark(i), 2.2);
    }
    add(kHeadingNames[heading],
        fmt::format("A line for each speaker, through their mean scores of each year, with no trials of one session.{}",
                    lines.size() < found.mean_slope.speakers
                        ? fmt::format(" These are the {} of {} with the most years.", lines.size(),
                                      with_commas(found.mean_slope.speakers))
                        : ""),
        plot);
  }

  void draw_distributions() {
    constexpr size_t kLeastTrials = 10;
    const Interval& scores = aging_.sessions.histogram_scores;
    std::vector<std::pair<const GapDistribution*, std::vector<Point>>> curves;
    double tallest = 0;
    for (const GapDistribution& band : aging_.sessions.distributions) {
      if (band.trials.count < kLeastTrials) continue;
      std::vector<Point>& curve = curves.emplace_back(&band, std::vector<Point>()).second;
      const std::vector<size_t>& counts = band.histogram;
      for (size_t bin = 0; bin < counts.size(); ++bin) {
        const size_t beside = (bin > 0 ? counts[bin - 1] : 0) + (bin + 1 < counts.size() ? counts[bin + 1] : 0);
        curve.push_back({std::lerp(scores.low, scores.high, (bin + 0.5) / counts.size()),
                         25.0 * (2 * counts[bin] + beside) / band.trials.count});
        tallest = std::max(tallest, curve.back().y);
      }
    }
    if (curves.size() < 2) return;
    Plot plot("Scores within sessions, between them, and over the years",
              Axis::between("Score", scores.low, scores.high),
              Axis::between("Share of the trials", 0, 1.05 * tallest, "%"));
    for (size_t i = 0; i < curves.size(); ++i) {
      const GapDistribution& band = *curves[i].first;
      const std::string_view color =
          band.one_session ? kGray : series_color(i - (curves[0].first->one_session ? 1 : 0));
      plot.line(curves[i].second, color,
                fmt::format("{}: mean {}, of {}", distribution_name(band), number(band.trials.mean_y),
                            many(band.trials.count, "trial")),
                band.one_session);
      plot.legend(band.one_session      ? "One session"
                  : std::isinf(band.to) ? fmt::format("{:g}+ y", band.from)
                                        : fmt::format("{:g}-{:g} y", band.from, band.to),
                  color);
    }
    add("distributions",
        "Target scores of all speakers, by the years between the sides. Aging matters where a curve has moved clear of "
        "the shortest gaps'.",
        plot);
  }

  void draw_misses() {
    if (aging_.by_gap.size() < 2 || std::isnan(aging_.threshold)) return;
    double most = 0.01;
    std::vector<Point> points;
    for (const GapErrors& band : aging_.by_gap) {
      most = std::max(most, band.miss_rate.interval ? band.miss_rate.interval->high : band.miss_rate.value);
      points.push_back({band.trials.mean_x, 100 * band.miss_rate.value});
    }
    Plot plot("Misses by gap", Axis::between("Years between the recordings", 0, 1.05 * points.back().x),
              Axis::between("Misses", 0, std::min(100.0, 105 * most), "%"));
    plot.line(points, kBlue, "", true);
    for (const GapErrors& band : aging_.by_gap) {
      mark_with_interval(plot, band.trials.mean_x, band.miss_rate, kBlue,
                         fmt::format("{}: {}", gap_name(band.from, band.to), with_range(band.miss_rate, true)), 100);
    }
    add("misses", "At the one shared threshold, with 95% intervals over speakers.", plot);
  }

  // Those that rest on the most, since a short window's slope is mostly noise.
  std::vector<const AgingLine*> windows_to_draw(Heading heading, size_t most) const {
    std::vector<const AgingLine*> windows;
    for (const AgingLine& window : aging_.headings[heading].windows) windows.push_back(&window);
    if (windows.size() > most) {
      std::ranges::stable_sort(windows, std::greater(), [](const AgingLine* window) { return window->across.xx; });
      windows.resize(std::max(most, windows.size() / 2));
    }
    return some_of(std::move(windows), most);
  }

  std::string share_drawn(Heading heading, size_t drawn) const {
    const size_t all = aging_.headings[heading].windows.size();
    return drawn < all ? fmt::format(" These are {} of {}, from those that rest on more.", drawn, with_commas(all))
                       : "";
  }

  void draw_windows(Heading heading) {
    const std::vector<const AgingLine*> windows = windows_to_draw(heading, 100);
    if (windows.empty()) return;
    const auto ends_of = [&](const AgingLine& window) {
      const auto at = [&](double gap) {
        return Point{window.age + (heading == kForward ? gap : -gap), window.across.at(gap)};
      };
      return std::vector{at(window.across.least_x), at(window.across.most_x)};
    };
    std::vector<double> ages;
    std::vector<double> scores;
    for (const AgingLine* window : windows) {
      for (const Point end : ends_of(*window)) {
        ages.push_back(end.x);
        scores.push_back(end.y);
      }
    }
    Plot plot(fmt::format("Windows along each life, {}", kHeadingNames[heading]), Axis::around("Age at the test", ages),
              Axis::around("Score", scores));
    for (const AgingLine* window : windows) {
      const std::vector<Point> ends = ends_of(*window);
      plot.line(ends, series_color(window->speaker), hover_of(*window));
      plot.mark(ends.front(), series_color(window->speaker), hover_of(*window), series_mark(window->speaker), 2.2);
    }
    add(fmt::format("windows-{}", kHeadingNames[heading]),
        fmt::format("Each line is one enrollment, tested over four recording years; its mark is at the shortest gap.{}",
                    share_drawn(heading, windows.size())),
        plot);
  }

  void draw_window_slopes(Heading heading) {
    const std::vector<const AgingLine*> windows = windows_to_draw(heading, 400);
    if (windows.empty()) return;
    std::vector<double> ages;
    std::vector<double> slopes;
    for (const AgingLine* window : windows) {
      ages.push_back(window->age);
      slopes.push_back(window->across.slope());
    }
    std::ranges::sort(slopes);
    const std::array shown{0.0, slopes[slopes.size() / 100], slopes[slopes.size() - 1 - slopes.size() / 100]};
    const Axis x = Axis::around("Age at enrollment", ages);
    const Axis y = Axis::around("Change of score for each year of gap", shown);
    Plot plot(fmt::format("Slope against age, {}", kHeadingNames[heading]), x, y);
    plot.line({{x.low, 0}, {x.high, 0}}, kGray, "No change");
    for (const AgingLine* window : windows)
      plot.mark({window->age, window->across.slope()}, "#9cc7e4", hover_of(*window), Mark::dot, 2.2);
    plot.legend("Each window", "#9cc7e4", Mark::dot);
    plot.legend("Each decade", kBlue);
    for (const DecadeSlope& decade : aging_.headings[heading].by_age) {
      if (decade.mean_age < x.low || decade.mean_age > x.high) continue;
      mark_with_interval(
          plot, decade.mean_age, decade.slope, kBlue,
          fmt::format("Ages {} to {}: {}", decade.from_age, decade.from_age + 9, with_range(decade.slope)));
    }
    if (const auto& turn = aging_.turn.found) {
      const double age = turn->age.value;
      if (turn->age.interval)
        plot.box({turn->age.interval->low, y.low}, {turn->age.interval->high, y.high}, kVermilion, "", 0.12);
      plot.line({{x.low, turn->slope_before.value},
                 {age, turn->slope_before.value},
                 {age, turn->slope_after.value},
                 {x.high, turn->slope_after.value}},
                kVermilion, fmt::format("Turning point at {:.0f}", age), true);
      plot.legend("Fitted turning point", kVermilion);
    }
    add(fmt::format("slope-by-age-{}", kHeadingNames[heading]),
        fmt::format("The windows' slopes, and those of each decade with 95% intervals.{}{}",
                    aging_.turn.found ? " The dashed line is the fitted slope at each age; a window that spans the "
                                        "turn lies between its two levels."
                                      : "",
                    share_drawn(heading, windows.size())),
        plot);
  }

  const Aging& aging_;
  std::string prefix_;
  std::vector<Figure> figures_;
};

Figure draw_margins(const AgingStudy& study) {
  std::vector<std::string> names;
  std::vector<double> shares{0};
  for (size_t s = study.systems.size(); s-- > 0;) {
    const Measured& lost = study.comparison->lost[s];
    names.push_back(study.systems[s].name);
    shares.push_back(100 * lost.value);
    if (lost.interval) shares.insert(shares.end(), {100 * lost.interval->low, 100 * lost.interval->high});
  }
  Plot plot("Which system ages least", Axis::around("Margin over impostors lost each year, in percent", shares),
            Axis::of_names("", names), 520, 110 + 34.0 * std::max<size_t>(3, names.size()));
  for (size_t s = 0; s < names.size(); ++s) {
    const Measured& lost = study.comparison->lost[s];
    const auto y = static_cast<double>(names.size() - 1 - s);
    const std::string hover = fmt::format("{}: {}", shortened(study.systems[s].name), with_range(lost, true));
    if (lost.interval)
      plot.line({{100 * lost.interval->low, y}, {100 * lost.interval->high, y}}, series_color(s), hover);
    plot.mark({100 * lost.value, y}, series_color(s), hover, Mark::dot, 4.5);
  }
  return {"aging-systems",
          "Each slope as a share of how far that system's targets lie above its nontargets, with 95% intervals over "
          "speakers.",
          plot.svg()};
}

}  // namespace

std::vector<Figure> draw_aging(const Aging& aging, const std::string& prefix) {
  return AgingFigures(aging, prefix).draw();
}

std::vector<std::vector<Figure>> draw_aging(const AgingStudy& study) {
  std::vector<std::vector<Figure>> figures;
  figures.reserve(study.systems.size());
  for (const AgedSystem& system : study.systems)
    figures.push_back(
        draw_aging(system.aging, study.systems.size() == 1 ? "aging" : fmt::format("aging-{}", figures.size() + 1)));
  figures.push_back(study.comparison ? std::vector{draw_margins(study)} : std::vector<Figure>());
  return figures;
}

}  // namespace earmark::report
