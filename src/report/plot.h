#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace earmark::report {

// Okabe and Ito's, which stay apart for the color-blind.
constexpr std::string_view kBlue = "#0072b2";
constexpr std::string_view kVermilion = "#d55e00";
constexpr std::string_view kGreen = "#009e73";
constexpr std::string_view kPurple = "#cc79a7";
constexpr std::string_view kGray = "#8a929c";
constexpr std::string_view kInk = "#1f2933";

struct Point {
  double x;
  double y;
};

struct Axis {
  enum class Scale : uint8_t { linear, log, probit };

  struct Tick {
    double value;
    std::string label;
  };

  std::string title;
  double low = 0;
  double high = 1;
  Scale scale = Scale::linear;
  std::vector<Tick> ticks{};
  bool names = false;  // its ticks are names, with no grid lines

  // Each has round ticks. `around` leaves a margin, and passes over what is not finite.
  static Axis between(std::string title, double low, double high, std::string_view unit = "");
  static Axis around(std::string title, std::span<const double> values);
  static Axis of_counts(std::string title, double least, double most);
  static Axis of_rates(std::string title, double least, double most);

  // The first name is at 0, the next at 1. With many, only some are written.
  static Axis of_names(std::string title, const std::vector<std::string>& names);

  // From 0 at `low` to 1 at `high`, and held there.
  double share(double value) const;
};

enum class Mark : uint8_t { dot, triangle, square, diamond };

// One SVG figure that needs no style sheet. All text is escaped here.
class Plot {
 public:
  Plot(std::string title, Axis x, Axis y, double width = 520, double height = 400);

  void line(const std::vector<Point>& points, std::string_view color, std::string_view hover, bool dashed = false);
  void mark(Point at, std::string_view color, std::string_view hover, Mark mark = Mark::dot, double radius = 3);
  void box(Point from, Point to, std::string_view color, std::string_view hover, double opacity = 1);

  // Over all that the axes span.
  void picture(std::string_view address);

  // Beside a point, unless it would cover another label.
  void label(Point at, std::string_view text);

  // Below the title.
  void legend(std::string_view name, std::string_view color, Mark mark = Mark::square);

  // In pixels.
  Point place(Point point) const;

  std::string svg() const;

 private:
  std::string axes() const;

  std::string title_;
  Axis x_;
  Axis y_;
  double width_;
  double height_;
  double left_;
  double bottom_;
  double legend_end_;
  std::string body_;
  std::string labels_;
  std::vector<std::pair<Point, double>> label_places_;
};

}  // namespace earmark::report
