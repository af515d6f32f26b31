// Regions of a plane, with their borders.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "study/reports/charts.hpp"

namespace moot::reports {
namespace {

/// Positions in units of cells.
struct Cells {
  Scale x;
  Scale y;
  std::size_t side;

  [[nodiscard]] std::string step(char command, double column, double row) const {
    return path_step(command, x(column), y(row));
  }
};

std::string area_path(const Cells& cells, const std::vector<int>& layer, int value) {
  std::string path;
  for (std::size_t row = 0; row < cells.side; ++row) {
    const int* line = &layer[row * cells.side];
    for (std::size_t first = 0, end = 0; first < cells.side; first = end) {
      while (end < cells.side && line[end] == line[first]) ++end;
      if (line[first] != value) continue;
      path += cells.step('M', first, row) + cells.step('L', end, row) +
              cells.step('L', end, row + 1) + cells.step('L', first, row + 1);
    }
  }
  return path;
}

/// Marching squares: between each four cell centres, joins the middles of the sides whose ends
/// differ.
std::string border_path(const Cells& cells, const std::vector<int>& layer) {
  std::string path;
  for (std::size_t row = 1; row < cells.side; ++row) {
    for (std::size_t column = 1; column < cells.side; ++column) {
      const int* above = &layer[row * cells.side + column];
      const int* below = above - cells.side;
      std::vector<std::array<double, 2>> ends;
      if (below[-1] != below[0]) ends.push_back({1.0 * column, row - 0.5});
      if (above[-1] != above[0]) ends.push_back({1.0 * column, row + 0.5});
      if (below[-1] != above[-1]) ends.push_back({column - 0.5, 1.0 * row});
      if (below[0] != above[0]) ends.push_back({column + 0.5, 1.0 * row});
      if (ends.size() == 2) {
        path += cells.step('M', ends[0][0], ends[0][1]) + cells.step('L', ends[1][0], ends[1][1]);
        continue;
      }
      for (const auto& [x, y] : ends) path += cells.step('M', x, y) + cells.step('L', column, row);
    }
  }
  return path;
}

}  // namespace

Chart map_chart(const Map& map) {
  Svg svg;
  const Frame frame(svg, map.x, map.y, {*map.x.low, *map.x.high}, {*map.y.low, *map.y.high}, 300);
  const double side = map.side;
  const Cells cells{
      {0, side, frame.x.from, frame.x.to}, {0, side, frame.y.from, frame.y.to}, map.side};
  svg.box(frame.x.from, frame.y.to - 1, frame.x.to - frame.x.from + 1, 300.5, "#fff");

  std::set<int> seen(map.regions.begin(), map.regions.end());
  for (const int k : seen) {
    svg.fill(area_path(cells, map.regions, k), Pen::nth(k).colour, 0.13, map.classes.at(k));
  }
  svg.fill(area_path(cells, map.shaded, 1), "#000", 0.16, map.shade.name);
  for (const std::vector<int>& layer : map.outlines) {
    svg.stroke(border_path(cells, layer), map.outline.pen, 0.6);
  }
  for (const auto& [x, y, label] : map.points) {
    const int k = static_cast<int>(label);
    seen.insert(k);
    svg.dot(frame.x(x), frame.y(y), Pen::nth(k), 2,
            fmt::format("{} at ({:.4g}, {:.4g})", map.classes.at(k), x, y));
  }
  svg.stroke(border_path(cells, map.regions), map.border.pen, 2, map.border.name);

  std::vector<LegendEntry> lines = {map.border, map.outline, map.shade};
  if (!map.ideal.empty()) {
    svg.stroke(border_path(cells, map.ideal), map.ideal_border.pen, 2, map.ideal_border.name);
    lines.push_back(map.ideal_border);
  }
  const double bottom = svg.legend(lines, frame.bottom);
  std::vector<LegendEntry> legend;
  legend.reserve(seen.size());
  for (const int k : seen) legend.push_back({map.classes[k], Pen::nth(k), Mark::dots});
  return {map.title, svg.finish(map.title, svg.legend(legend, bottom))};
}

}  // namespace moot::reports
