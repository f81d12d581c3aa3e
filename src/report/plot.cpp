#include "report/plot.h"

#include <algorithm>
#include <cmath>

#include "math/statistics.h"
#include "report/wording.h"

namespace earmark::report {
namespace {

constexpr double kTop = 52;
constexpr double kRight = 16;
constexpr double kLetterWidth = 6.2;

double width_of(std::string_view text) {
  // A letter beyond ASCII counts for more, as many of those are wide.
  double width = 0;
  for (const char c : text) width += (c & 0x80) == 0 ? kLetterWidth : 0.55 * kLetterWidth;
  return width;
}

double widest_label(const Axis& axis) {
  double widest = 0;
  for (const Axis::Tick& tick : axis.ticks) widest = std::max(widest, width_of(tick.label));
  return widest;
}

std::string titled(std::string_view element, const std::string& attributes, std::string_view hover) {
  if (hover.empty()) return fmt::format("<{} {}/>", element, attributes);
  return fmt::format("<{0} {1}><title>{2}</title></{0}>", element, attributes, escaped(hover));
}

std::string shape(Point at, std::string_view color, std::string_view hover, Mark mark, double radius) {
  if (mark == Mark::dot) {
    return titled("circle", fmt::format(R"(cx="{:.1f}" cy="{:.1f}" r="{:g}" fill="{}")", at.x, at.y, radius, color),
                  hover);
  }
  const double r = radius * (mark == Mark::square ? 0.9 : 1.25);
  const std::string outline =
      mark == Mark::triangle ? fmt::format("m0 {0:.1f}l{1:.1f} {2:.1f}h{3:.1f}", -r, r, 1.75 * r, -2 * r)
      : mark == Mark::square ? fmt::format("m{0:.1f} {0:.1f}h{1:.1f}v{1:.1f}h{2:.1f}", -r, 2 * r, -2 * r)
                             : fmt::format("m0 {0:.1f}l{1:.1f} {1:.1f}l{0:.1f} {1:.1f}l{0:.1f} {0:.1f}", -r, r);
  return titled("path", fmt::format(R"(d="M{:.1f} {:.1f}{}z" fill="{}")", at.x, at.y, outline, color), hover);
}

std::string text_at(Point at, std::string_view text, std::string_view attributes = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}"{}{}>{}</text>)", at.x, at.y, attributes.empty() ? "" : " ",
                     attributes, escaped(text));
}

std::string upright_text_at(Point at, std::string_view text, std::string_view attributes) {
  return text_at({0, 0}, text,
                 fmt::format(R"svg(transform="translate({:.1f} {:.1f})rotate(-90)" {})svg", at.x, at.y, attributes));
}

}  // namespace

Axis Axis::between(std::string title, double low, double high, std::string_view unit) {
  if (high <= low || !std::isfinite(high - low)) {
    low = std::isfinite(low) && std::abs(low) < 1e15 ? low - 0.5 : 0;
    high = low + 1;
  }
  Axis axis{std::move(title), low, high};
  const double rough = (high - low) / 9;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
  for (int i = 0; i < 10; ++i) {
    const double value = (std::ceil(low / step) + i) * step;
    if (value <= high + 1e-9 * step) axis.ticks.push_back({value, fmt::format("{:.8g}{}", value + 0, unit)});
  }
  return axis;
}

Axis Axis::around(std::string title, std::span<const double> values) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double margin = high > low ? 0.05 * (high - low) : 0;
  return between(std::move(title), low - margin, high + margin);
}

Axis Axis::of_counts(std::string title, double least, double most) {
  Axis axis{std::move(title), least / 1.6, 1.6 * most, Scale::log};
  for (size_t power = 1; power < axis.high; power *= 10) {
    for (const size_t digit : {1, 2, 5}) {
      if (digit * power > axis.low && digit * power < axis.high && (digit == 1 || most < 2000 * least))
        axis.ticks.push_back({1.0 * digit * power, std::to_string(digit * power)});
    }
  }
  return axis;
}

Axis Axis::of_rates(std::string title, double least, double most) {
  Axis axis{std::move(title), least, most, Scale::probit};
  for (const double rate : {1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 0.99}) {
    if (rate >= least && rate <= most) axis.ticks.push_back({rate, fmt::format("{:g}%", 100 * rate)});
  }
  return axis;
}

Axis Axis::of_names(std::string title, const std::vector<std::string>& names) {
  constexpr size_t kMostWritten = 48;
  Axis axis{std::move(title), -0.5, names.size() - 0.5, Scale::linear, {}, true};
  for (size_t i = 0; i < names.size(); i += (names.size() - 1) / kMostWritten + 1) {
    if (!names[i].empty()) axis.ticks.push_back({static_cast<double>(i), shortened(names[i], 18)});
  }
  return axis;
}

double Axis::share(double value) const {
  const auto stretched = [&](double x) {
    return scale == Scale::linear ? x : scale == Scale::log ? std::log(x) : -normal_upper_quantile(x);
  };
  const double held = std::fmin(std::fmax(value, std::min(low, high)), std::max(low, high));
  return (stretched(held) - stretched(low)) / (stretched(high) - stretched(low));
}

Plot::Plot(std::string title, Axis x, Axis y, double width, double height)
    : title_(std::move(title)),
      x_(std::move(x)),
      y_(std::move(y)),
      width_(width),
      height_(height),
      left_(std::max(52.0, 30 + widest_label(y_) * (y_.names ? 0.9 : 1))),
      bottom_(height - (x_.names ? 30 + 0.9 * widest_label(x_) : 44)),
      legend_end_(12) {}

Point Plot::place(Point point) const {
  return {left_ + x_.share(point.x) * (width_ - kRight - left_), bottom_ - y_.share(point.y) * (bottom_ - kTop)};
}

void Plot::line(const std::vector<Point>& points, std::string_view color, std::string_view hover, bool dashed) {
  std::string path;
  Point last{-1, -1};
  for (const Point& point : points) {
    const Point at = place(point);
    if (std::hypot(at.x - last.x, at.y - last.y) < 1 && &point != &points.back()) continue;
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', at.x, at.y);
    last = at;
  }
  if (path.empty()) return;
  body_ += titled("path",
                  fmt::format(R"(d="{}" fill="none" stroke="{}" stroke-width="{}"{})", path, color, dashed ? 1.2 : 1.8,
                              dashed ? R"( stroke-dasharray="5 4")" : ""),
                  hover);
}

void Plot::mark(Point at, std::string_view color, std::string_view hover, Mark mark, double radius) {
  body_ += shape(place(at), color, hover, mark, radius);
}

void Plot::picture(std::string_view address) {
  const Point corner = place({x_.low, y_.high});
  const Point far = place({x_.high, y_.low});
  body_ += fmt::format(R"(<image x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" )"
                       R"(style="image-rendering:pixelated" href="{}"/>)",
                       corner.x, corner.y, far.x - corner.x, far.y - corner.y, address);
}

void Plot::box(Point from, Point to, std::string_view color, std::string_view hover, double opacity) {
  const Point a = place(from);
  const Point b = place(to);
  body_ += titled("path",
                  fmt::format(R"(d="M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z" fill="{}"{})", a.x, a.y, b.x, b.y, a.x, color,
                              opacity < 1 ? fmt::format(R"( fill-opacity="{}")", opacity) : ""),
                  hover);
}

void Plot::label(Point at, std::string_view text) {
  const std::string name = shortened(text, 18);
  const double width = 0.9 * width_of(name);
  Point corner = place(at);
  corner = {corner.x + 7 + width < width_ - kRight ? corner.x + 7 : corner.x - 7 - width, corner.y + 3.5};
  const auto covers = [&](const std::pair<Point, double>& other) {
    return std::abs(other.first.y - corner.y) < 11 && corner.x < other.first.x + other.second + 8 &&
           other.first.x < corner.x + width + 8;
  };
  if (std::ranges::any_of(label_places_, covers)) return;
  label_places_.emplace_back(corner, width);
  labels_ += text_at(corner, name,
                     R"(font-size="10" stroke="#fff" stroke-width="2.5" paint-order="stroke" pointer-events="none")");
}

void Plot::legend(std::string_view name, std::string_view color, Mark mark) {
  const std::string shown = shortened(name, 28);
  labels_ += shape({legend_end_ + 5, 37}, color, "", mark, 4.5) + text_at({legend_end_ + 14, 41}, shown);
  legend_end_ += 24 + 0.92 * width_of(shown);
}

std::string Plot::axes() const {
  const double right = width_ - kRight;
  std::string grid;
  std::string text;
  for (const Axis::Tick& tick : x_.ticks) {
    const double x = place({tick.value, y_.low}).x;
    if (!x_.names) grid += fmt::format("M{:.1f} {}V{:.1f}", x, kTop, bottom_);
    text += x_.names ? upright_text_at({x + 3, bottom_ + 5}, tick.label, R"(text-anchor="end" font-size="9")")
                     : text_at({x, bottom_ + 15}, tick.label, R"(text-anchor="middle")");
  }
  for (const Axis::Tick& tick : y_.ticks) {
    const double y = place({x_.low, tick.value}).y;
    if (!y_.names) grid += fmt::format("M{:.1f} {:.1f}H{}", left_, y, right);
    text += text_at({left_ - 5, y + 3.5}, tick.label,
                    y_.names && y_.ticks.size() > 24 ? R"(text-anchor="end" font-size="9")" : R"(text-anchor="end")");
  }
  text += text_at({(left_ + right) / 2, height_ - 9}, x_.title, R"(text-anchor="middle" font-size="12")");
  text += upright_text_at({16, (kTop + bottom_) / 2}, y_.title, R"(text-anchor="middle" font-size="12")");
  return fmt::format(R"(<path d="M0 0{}" stroke="#e6e9ed"/><path d="M{:.1f} {}V{:.1f}H{}" fill="none" stroke="{}"/>{})",
                     grid, left_, kTop, bottom_, right, kGray, text);
}

std::string Plot::svg() const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" aria-label="{2}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="11" fill="{3}"><rect width="{0}" height="{1}" fill="#fff"/>{4}{5}{6}{7}</svg>)",
      width_, height_, escaped(title_), kInk, text_at({12, 21}, title_, R"(font-size="14" font-weight="bold")"), axes(),
      body_, labels_);
}

}  // namespace earmark::report
