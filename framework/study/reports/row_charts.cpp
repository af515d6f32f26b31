// Charts with one named row for each estimate.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/reports/charts.hpp"

namespace moot::reports {
namespace {

/// A few rows spread out to about the height of a plot.
double row_height(const std::vector<Estimate>& rows) {
  return std::clamp(180.0 / rows.size(), 24.0, 44.0);
}

double room_for_names(const std::vector<Estimate>& rows) {
  double room = 0;
  for (const Estimate& row : rows) room = std::clamp(text_width(row.name), room, 260.0);
  return room;
}

/// Long names widen the chart, and do not squeeze its axis.
double width_for(const std::vector<Estimate>& rows) {
  return Svg::usual_width + std::max(0.0, room_for_names(rows) - 130);
}

/// Writes the names on the left and the values on the right, the first at `top`. Returns a scale
/// whose positions lie between them.
Scale label_rows(Svg& svg, const std::vector<Estimate>& rows, double top, int decimals = 2) {
  const double room = room_for_names(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double y = top + i * row_height(rows);
    svg.text(room + 4, y, rows[i].name, {Anchor::end, room});
    svg.text(svg.width() - 4, y, fmt::format("{:.{}f}", rows[i].value, decimals), {Anchor::end});
  }
  return {.from = room + 18, .to = svg.width() - 58};
}

}  // namespace

Chart interval_chart(const std::string& title, const std::string& label,
                     std::vector<Estimate> estimates, int decimals) {
  constexpr double top = 28;
  for (Estimate& row : estimates) {
    if (std::isnan(row.low + row.high)) row.low = row.high = row.value;
  }
  Svg svg(width_for(estimates));
  Scale x = label_rows(svg, estimates, top, decimals);
  x.low = std::ranges::min(estimates, {}, &Estimate::low).low;
  x.high = std::ranges::max(estimates, {}, &Estimate::high).high;
  x.round_out(5);
  const double bottom =
      svg.x_axis(x, top - 16, top + (estimates.size() - 0.5) * row_height(estimates), label);
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    const Estimate& row = estimates[i];
    const double y = top + i * row_height(estimates);
    std::string tip = fmt::format("{}: {:.{}f}", row.name, row.value, decimals);
    if (row.low < row.high)
      tip += fmt::format(" ({:.{}f} to {:.{}f})", row.low, decimals, row.high, decimals);
    svg.line(x(row.low), y, x(row.high), y, {row.pen.colour}, 2);
    svg.dot(x(row.value), y, row.pen, 4.5, tip);
  }
  return {title, svg.finish(title, bottom)};
}

Chart rank_chart(const std::string& title, const std::vector<Estimate>& ranked,
                 const std::vector<std::array<std::size_t, 2>>& groups, double critical,
                 const std::string& test) {
  constexpr double ruler = 24;
  constexpr double axis = 78;
  const double top = axis + 24 + 9 * groups.size();
  Svg svg(width_for(ranked));
  Scale x = label_rows(svg, ranked, top);
  x.low = 1;
  x.high = ranked.size();
  const Pen bar{"#111827"};
  const double reach = x(std::min(1 + critical, x.high));
  svg.text(svg.width() - 4, 10, fmt::format("critical difference (Nemenyi): {:.2f}", critical),
           {Anchor::end});
  svg.line(x.from, ruler, reach, ruler, bar, 1.4);
  svg.line(x.from, ruler - 4, x.from, ruler + 4, bar, 1.4);
  if (1 + critical <= x.high) svg.line(reach, ruler - 4, reach, ruler + 4, bar, 1.4);
  svg.text((x.from + x.to) / 2, axis - 34, "average rank (1 is best)", {Anchor::middle});
  svg.line(x.from, axis, x.to, axis, {Svg::axis_colour});
  for (const double tick : x.ticks(6, true)) {
    svg.line(x(tick), axis - 5, x(tick), axis, {Svg::axis_colour});
    svg.text(x(tick), axis - 14, short_number(tick),
             {.anchor = Anchor::middle, .size = 11, .colour = Svg::axis_colour});
  }
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    const Estimate& row = ranked[i];
    const double y = top + i * row_height(ranked);
    const std::string tip = fmt::format("{}: average rank {:.2f}", row.name, row.value);
    svg.stroke(path_step('M', x(row.value), axis) + path_step('L', x(row.value), y) +
                   path_step('L', x.from - 9, y),
               {row.pen.colour}, 1.6, tip);
    svg.dot(x(row.value), axis, row.pen, 3.5, tip);
  }
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const Estimate& first = ranked[groups[g][0]];
    const Estimate& last = ranked[groups[g][1]];
    const double y = axis + 13 + 9 * g;
    svg.stroke(path_step('M', x(first.value) - 4, y) + path_step('L', x(last.value) + 4, y), bar, 4,
               fmt::format("No significant difference from {} to {}", first.name, last.name));
  }
  std::vector<LegendEntry> legend;
  if (!groups.empty()) legend.push_back({"no significant difference" + test, bar});
  return {title,
          svg.finish(title, svg.legend(legend, top + (ranked.size() - 0.4) * row_height(ranked)))};
}

}  // namespace moot::reports
