// Lines, dots and bars over two axes.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/reports/charts.hpp"

namespace moot::reports {
namespace {

bool within(const Axis& axis, double value) {
  return std::isfinite(value) && value >= axis.low.value_or(value) - 1e-9 &&
         value <= axis.high.value_or(value) + 1e-9;
}

bool is_shown(const Plot& plot, const Point& point) {
  return within(plot.x, point.x) && within(plot.y, point.y);
}

/// The axis makes room for a band of this height. Rare wide stretches would flatten the lines.
double usual_spread(const Series& series) {
  std::vector<double> spreads = {0};
  for (const Point& point : series.points) spreads.push_back(point.spread);
  std::ranges::sort(spreads);
  return spreads[spreads.size() * 3 / 4];
}

Scale range_of(const Plot& plot, bool vertical) {
  const Axis& axis = vertical ? plot.y : plot.x;
  Scale scale{axis.low.value_or(HUGE_VAL), axis.high.value_or(-HUGE_VAL)};
  for (const Series& series : plot.series) {
    const double room = vertical ? usual_spread(series) : 0;
    for (const Point& point : series.points) {
      if (!is_shown(plot, point)) continue;
      const double value = vertical ? point.y : point.x;
      const double spread = std::min(point.spread, room);
      if (!axis.low) scale.low = std::min(scale.low, value - spread);
      if (!axis.high) scale.high = std::max(scale.high, value + spread);
    }
  }
  if (!axis.low || !axis.high || scale.low >= scale.high) scale.round_out(5);
  return scale;
}

std::string tip_of(const Plot& plot, const Series& series, const Point& point) {
  const auto shown = [](double value) {
    return std::abs(value) >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
  };
  std::string tip = series.name.empty() ? "" : series.name + " · ";
  if (!point.note.empty()) tip += point.note + " · ";
  tip += fmt::format("{}: {} · {}: {}", plot.x.label, shown(point.x), plot.y.label, shown(point.y));
  return point.spread > 0 ? tip + " ± " + shown(point.spread) : tip;
}

void draw_band(Svg& svg, const Frame& frame, const Plot& plot, const Series& series) {
  if (std::ranges::none_of(series.points, [](const Point& point) { return point.spread > 0; })) {
    return;
  }
  std::string upper;
  std::string lower;
  for (const Point& point : series.points) {
    if (!is_shown(plot, point)) continue;
    const double x = frame.x(point.x);
    upper += path_step(upper.empty() ? 'M' : 'L', x,
                       frame.y(std::min(point.y + point.spread, frame.y.high)));
    lower.insert(0, path_step('L', x, frame.y(std::max(point.y - point.spread, frame.y.low))));
  }
  svg.fill(upper + lower, series.pen.colour, 0.14);
}

void draw_line(Svg& svg, const Frame& frame, const Plot& plot, const Series& series) {
  std::string path;
  bool joined = false;
  for (const Point& point : series.points) {
    const bool shown = is_shown(plot, point);
    if (shown) path += path_step(joined ? 'L' : 'M', frame.x(point.x), frame.y(point.y));
    joined = shown;
  }
  svg.stroke(path, series.pen, series.pen.dashes.empty() ? 1.8 : 1.4, series.name);
}

/// A plain line gets some unseen dots, to show its values on hover.
void draw_dots(Svg& svg, const Frame& frame, const Plot& plot, const Series& series) {
  const bool unseen = series.mark == Mark::line && series.points.size() > 1;
  const bool is_cloud = std::ranges::any_of(plot.series, [](const Series& other) {
    return other.mark == Mark::dots && other.points.size() > 30;
  });
  const std::size_t stride = unseen ? 1 + series.points.size() / 32 : 1;
  for (std::size_t i = 0; i < series.points.size(); i += stride) {
    const Point& point = series.points[i];
    if (!is_shown(plot, point)) continue;
    const double radius = unseen ? 6 : series.mark == Mark::dots && !is_cloud ? 4 : 2.6;
    svg.dot(frame.x(point.x), frame.y(point.y), unseen ? Pen{"none"} : series.pen, radius,
            tip_of(plot, series, point));
  }
}

/// Bars at evenly spaced x stand side by side; this series is number `place` of `count`.
void draw_bars(Svg& svg, const Frame& frame, const Plot& plot, const Series& series, double place,
               double count) {
  const double slot = 0.86 * (frame.x(series.points.at(1).x) - frame.x(series.points[0].x));
  for (const Point& point : series.points) {
    if (!is_shown(plot, point) || point.y <= 0) continue;
    svg.box(frame.x(point.x) + slot * (place / count - 0.5), frame.y(point.y), slot / count,
            frame.y(0) - frame.y(point.y), series.pen.colour, 1, tip_of(plot, series, point));
  }
}

}  // namespace

Frame::Frame(Svg& svg, const Axis& x_axis, const Axis& y_axis, Scale x_range, Scale y_range,
             double height)
    : x(x_range), y(y_range) {
  double widest = 0;
  for (const double tick : y.ticks(5))
    widest = std::max(widest, text_width(short_number(tick), 11));
  x.from = 30 + widest;
  x.to = svg.width() - 18;
  y.to = 12;
  y.from = y.to + height;
  for (const double tick : y.ticks(5, y_axis.whole)) {
    svg.line(x.from, y(tick), x.to, y(tick), {Svg::grid_colour});
    svg.text(x.from - 6, y(tick), short_number(tick),
             {.anchor = Anchor::end, .size = 11, .colour = Svg::axis_colour});
  }
  svg.text(11, y.to + height / 2, y_axis.label, {Anchor::middle, height + 20, 12, true});
  bottom = svg.x_axis(x, y.to, y.from, x_axis.label, x_axis.whole);
}

Chart plot_chart(const Plot& plot) {
  Svg svg;
  const Frame frame(svg, plot.x, plot.y, range_of(plot, false), range_of(plot, true), 220);
  const double bars = std::ranges::count(plot.series, Mark::bars, &Series::mark);
  double bar = 0;
  std::vector<LegendEntry> legend;
  for (const Series& series : plot.series) draw_band(svg, frame, plot, series);
  for (const Series& series : plot.series) {
    if (!series.name.empty()) legend.push_back(static_cast<const LegendEntry&>(series));
    if (series.mark == Mark::bars) {
      draw_bars(svg, frame, plot, series, bar++, bars);
      continue;
    }
    if (series.mark != Mark::dots) draw_line(svg, frame, plot, series);
    draw_dots(svg, frame, plot, series);
  }
  return {plot.title, svg.finish(plot.title, svg.legend(legend, frame.bottom))};
}

}  // namespace moot::reports
