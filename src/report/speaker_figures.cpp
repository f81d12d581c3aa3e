// The figures with a point or a box for each speaker or recording.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "report/figures.h"
#include "report/wording.h"

namespace earmark::report {
namespace {

using enum AuditFigure::Part;

constexpr PerRole<Mark> kRoleMarks = {Mark::triangle, Mark::square, Mark::diamond};
constexpr std::string_view kCrowd = "#a3abb5";

struct Dot {
  Point at;
  uint32_t speaker;
  uint32_t recording = kNoIndex;
};

class SpeakerFigures {
 public:
  explicit SpeakerFigures(const Canvas& canvas)
      : canvas_(canvas), cast_(canvas.audit.cast), profile_(*canvas.portrait.profile) {}

  void draw() const {
    const auto mean = [&](Role role) { return [this, role](uint32_t i) { return profile_.roles[role].means[i]; }; };
    scatter("zoo", zoo, "Zoo plot", "Mean target score", "Mean nontarget score, as enrolled",
            by_speaker(mean(kGoat), mean(kLamb)), {kGoat, kLamb, kWolf},
            "A point for each speaker. Goats lie to the left and lambs at the top; one who lies there unnamed has too "
            "little evidence.");
    scatter("lamb-wolf", zoo, "Lamb against wolf", "Mean nontarget score, as enrolled", "Mean nontarget score, as test",
            by_speaker(mean(kLamb), mean(kWolf)), {kLamb, kWolf},
            "Whether those who are easy to imitate also pass as others.");
    box_plots();

    scatter("mean-by-trials", detail, "Mean target score against trials", "", "Mean target score",
            by_speaker([&](uint32_t i) { return static_cast<double>(profile_.roles[kGoat].trials[i]); }, mean(kGoat)),
            {kGoat}, "A point for each speaker. Means of few trials spread widely by chance alone.", "Target trials");
    scatter("highest-by-recordings", detail, "Highest impostor scores against recordings", "",
            "Mean of each recording's highest score",
            by_speaker([&](uint32_t i) { return static_cast<double>(profile_.highest_impostor_scores[i].size()); },
                       [&](uint32_t i) { return mean_of(profile_.highest_impostor_scores[i]); }),
            {kWolf}, "A point for each test speaker. The published rule takes those at the top for wolves.",
            "Test recordings");
    std::vector<Dot> models;
    for (uint32_t i = 0; i < cast_.speaker_starts.back(); ++i) {
      const auto& [targets, nontargets] = profile_.as_enrolled[i];
      if (targets.trials > 0 && nontargets.trials > 0)
        models.push_back({{targets.mean(), nontargets.highest}, cast_.speaker_of(i), i});
    }
    scatter(
        "highest-impostor", detail, "Highest impostor against target scores", "Mean target score",
        "Highest nontarget score", models, {kLamb},
        "A point for each enrolled recording or model. Above the dashed line, an impostor outscores its usual target.");
    strips(
        "target-by-model", "Mean target score of each model", kGoat,
        [&](uint32_t i) { return profile_.as_enrolled[i].targets.mean(); },
        "A point for each enrolled recording or model. One low point is a bad recording; a low column is a bad "
        "speaker.");
    strips(
        "impostor-by-recording", "Mean impostor score of each test recording", kWolf,
        [&](uint32_t i) { return profile_.as_test[i].nontargets.mean(); },
        "A point for each test recording, over the other speakers' models.");
  }

 private:
  template <typename X, typename Y>
  std::vector<Dot> by_speaker(X x, Y y) const {
    std::vector<Dot> dots;
    for (uint32_t i = 0; i < cast_.speakers.size(); ++i) {
      if (!std::isnan(x(i)) && !std::isnan(y(i))) dots.push_back({{x(i), y(i)}, i});
    }
    return dots;
  }

  std::optional<Role> named_as(uint32_t speaker, const std::vector<Role>& roles) const {
    for (const Role role : roles) {
      if (canvas_.audit.verdicts && canvas_.audit.verdicts->roles[role].speakers[speaker].standing == Standing::named)
        return role;
    }
    return std::nullopt;
  }

  std::string name_of(uint32_t speaker) const {
    const std::string verdicts = canvas_.audit.verdicts && named_as(speaker, {kGoat, kLamb, kWolf})
                                     ? verdicts_in_words(*canvas_.audit.verdicts, speaker)
                                     : "";
    return shortened(cast_.speakers[speaker], 32) + (verdicts.empty() ? "" : fmt::format(" ({})", verdicts));
  }

  // Where points crowd, one stands for its neighbors, so that outliers all stay and the page stays small.
  static std::vector<Dot> thin(const Plot& plot, const std::vector<Dot>& dots, size_t most) {
    std::vector<Dot> kept = dots;
    for (int pixels = 2; kept.size() > most; ++pixels) {
      std::set<std::pair<int, int>> taken;
      kept.clear();
      for (const Dot& dot : dots) {
        const Point at = plot.place(dot.at);
        if (taken.emplace(at.x / pixels, at.y / pixels).second) kept.push_back(dot);
      }
    }
    return kept;
  }

  // Returns a sentence for the caption if some were left out.
  std::string add_dots(Plot& plot, const std::vector<Dot>& dots, const std::vector<Role>& roles, bool with_x) const {
    const size_t most = canvas_.portrait.group.empty() ? 1000 : 400;
    std::array<std::vector<Dot>, 2> kinds;
    for (const Dot& dot : dots) kinds[named_as(dot.speaker, roles) ? 1 : 0].push_back(dot);
    const double radius = dots.size() > 300 ? 2 : 3.2;
    std::set<Role> shown;
    for (auto& kind : kinds) {
      kind = thin(plot, kind, &kind == kinds.data() ? most : most / 3);
      for (const Dot& dot : kind) {
        const bool has_id = dot.recording != kNoIndex && !cast_.recordings[dot.recording].id.empty();
        const std::string hover =
            fmt::format("{}: {}{}", has_id ? shortened(cast_.recordings[dot.recording].id, 40) : name_of(dot.speaker),
                        with_x ? number(dot.at.x) + ", " : "", number(dot.at.y));
        const std::optional<Role> role = named_as(dot.speaker, roles);
        if (role) shown.insert(*role);
        plot.mark(dot.at, role ? kRoleColors[*role] : kCrowd, hover, role ? kRoleMarks[*role] : Mark::dot,
                  role ? radius + 0.7 : radius);
      }
    }
    if (!shown.empty()) plot.legend("Others", kCrowd, Mark::dot);
    for (const Role role : shown)
      plot.legend(std::array{"Goat", "Lamb", "Wolf"}[role], kRoleColors[role], kRoleMarks[role]);
    constexpr size_t kMostLabeled = 14;
    for (size_t i = 0; kinds[1].size() <= kMostLabeled && i < kinds[1].size(); ++i) {
      if (kinds[1][i].recording == kNoIndex) plot.label(kinds[1][i].at, cast_.speakers[kinds[1][i].speaker]);
    }
    return kinds[0].size() + kinds[1].size() < dots.size() ? " Where points crowd, one stands for several." : "";
  }

  static Axis axis_of(std::string title, const std::vector<Dot>& dots, double Point::* side) {
    std::vector<double> values(dots.size());
    std::ranges::transform(dots, values.begin(), [&](const Dot& dot) { return dot.at.*side; });
    return Axis::around(std::move(title), values);
  }

  void scatter(std::string_view name, AuditFigure::Part part, std::string_view title, std::string_view x_scores,
               std::string_view y_scores, const std::vector<Dot>& dots, const std::vector<Role>& roles,
               const std::string& caption, const std::string& x_counts = "") const {
    if (dots.empty()) return;
    const auto [fewest, most] = std::ranges::minmax(dots, {}, [](const Dot& dot) { return dot.at.x; });
    const Axis x = x_counts.empty() ? axis_of(canvas_.scores(x_scores), dots, &Point::x)
                                    : Axis::of_counts(x_counts, fewest.at.x, most.at.x);
    const Axis y = axis_of(canvas_.scores(y_scores), dots, &Point::y);
    Plot plot(canvas_.title(title), x, y);
    const double low = std::max(x.low, y.low);
    const double high = std::min(x.high, y.high);
    if (x_counts.empty() && part == detail && low < high)
      plot.line({{low, low}, {high, high}}, kInk, "Equal scores", true);
    canvas_.add(name, part, caption + add_dots(plot, dots, roles, true), plot);
  }

  struct Lineup {
    std::vector<uint32_t> speakers;
    Axis axis;
    std::string caption;
  };

  // The worst first. Of many speakers: the worst few, and then even steps through the rest.
  Lineup line_up(Role role) const {
    constexpr size_t kMostShown = 44;
    constexpr size_t kWorstShown = 16;
    const std::vector<double>& means = profile_.roles[role].means;
    std::vector<uint32_t> all;
    for (uint32_t i = 0; i < means.size(); ++i) {
      if (!std::isnan(means[i])) all.push_back(i);
    }
    std::ranges::stable_sort(all, {}, [&](uint32_t i) { return role == kGoat ? means[i] : -means[i]; });
    Lineup lineup;
    std::vector<std::string> names;
    for (size_t i = 0; i < std::min(all.size(), kMostShown); ++i) {
      const bool next = all.size() <= kMostShown || i < kWorstShown;
      lineup.speakers.push_back(all[next ? i
                                         : kWorstShown + (i - kWorstShown) * (all.size() - 1 - kWorstShown) /
                                                             (kMostShown - 1 - kWorstShown)]);
      names.push_back(cast_.speakers[lineup.speakers.back()]);
    }
    lineup.axis = Axis::of_names("Speaker, the worst first", names);
    if (all.size() > kMostShown)
      lineup.caption = fmt::format(" Shown are the worst {} of {}, then even steps through the rest.", kWorstShown,
                                   many(all.size(), "speaker"));
    return lineup;
  }

  template <typename ValueOf>
  void strips(std::string_view name, std::string_view title, Role role, ValueOf value_of,
              const std::string& caption) const {
    const Lineup lineup = line_up(role);
    std::vector<Dot> dots;
    for (size_t place = 0; place < lineup.speakers.size(); ++place) {
      const uint32_t speaker = lineup.speakers[place];
      for (uint32_t i = cast_.speaker_starts[speaker]; i < cast_.speaker_starts[speaker + 1]; ++i) {
        if (!std::isnan(value_of(i))) dots.push_back({{static_cast<double>(place), value_of(i)}, speaker, i});
      }
    }
    Plot plot(canvas_.title(title), lineup.axis, axis_of(canvas_.scores("Mean score"), dots, &Point::y));
    canvas_.add(name, detail, caption + lineup.caption + add_dots(plot, dots, {role}, false), plot);
  }

  void box_plots() const {
    const Lineup lineup = line_up(kGoat);
    const double threshold = canvas_.audit.operating_point.threshold;
    const auto quantile = [&](uint32_t speaker, double fraction) {
      return sorted_quantile(profile_.target_scores[speaker], fraction);
    };
    std::vector<double> extent{threshold};
    for (const uint32_t speaker : lineup.speakers)
      extent.insert(extent.end(), {quantile(speaker, 0.05), quantile(speaker, 0.95)});
    Plot plot(canvas_.title("Target scores of each speaker"), lineup.axis,
              Axis::around(canvas_.scores("Target score"), extent), 520, 540);
    bool any_goat = false;
    for (size_t place = 0; place < lineup.speakers.size(); ++place) {
      const uint32_t speaker = lineup.speakers[place];
      const bool goat = named_as(speaker, {kGoat}).has_value();
      any_goat = any_goat || goat;
      const std::string_view color = goat ? kRoleColors[kGoat] : kCrowd;
      const std::string hover = fmt::format("{}: median {}, {}", name_of(speaker), number(quantile(speaker, 0.5)),
                                            many(profile_.target_scores[speaker].size(), "trial"));
      const auto x = static_cast<double>(place);
      plot.line({{x, quantile(speaker, 0.05)}, {x, quantile(speaker, 0.95)}}, color, hover);
      plot.box({x - 0.34, quantile(speaker, 0.25)}, {x + 0.34, quantile(speaker, 0.75)}, color, hover);
      plot.line({{x - 0.34, quantile(speaker, 0.5)}, {x + 0.34, quantile(speaker, 0.5)}}, kInk, hover);
    }
    plot.line({{-1, threshold}, {1.0 * lineup.speakers.size(), threshold}}, kInk, "Threshold", true);
    if (any_goat) plot.legend("Others", kCrowd);
    if (any_goat) plot.legend("Goat", kRoleColors[kGoat]);
    canvas_.add("box-plots", zoo,
                "Median, quartiles, and the 5th and 95th percentiles. Scores below the dashed threshold are misses." +
                    lineup.caption,
                plot);
  }

  const Canvas& canvas_;
  const Cast& cast_;
  const Profile& profile_;
};

}  // namespace

void draw_speaker_figures(const Canvas& canvas) { SpeakerFigures(canvas).draw(); }

}  // namespace earmark::report
