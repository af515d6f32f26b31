// A square table of shaded cells.
#include <algorithm>

#include "study/reports/charts.hpp"

namespace moot::reports {

Chart grid_chart(const Grid& grid) {
  const std::string colour = Pen::nth(0).colour;
  const std::size_t count = grid.names.size();
  const double size = count > 16 ? 9 : 11;
  double room = 0;
  for (const std::string& name : grid.names) {
    room = std::clamp(text_width(name, size), room, count > 16 ? 56.0 : 96.0);
  }
  Svg svg;
  const double cell = std::min((svg.width() - room - 38) / count, 64.0);
  const double side = cell * count;
  const double left = std::max(room + 30, (svg.width() - side + room) / 2);
  const double top = 8;
  const bool upright = room > cell - 2;

  for (std::size_t i = 0; i < count; ++i) {
    const double middle = (i + 0.5) * cell;
    svg.text(left - 5, top + middle, grid.names[i], {Anchor::end, room, size});
    svg.text(left + middle, top + side + (upright ? 5 : 11), grid.names[i],
             {upright ? Anchor::end : Anchor::middle, room, size, upright});
    for (std::size_t j = 0; j < count; ++j) {
      const Grid::Cell& here = grid.cells[i][j];
      if (here.shade <= 0) continue;
      // The least shade is still visible, so that a rare case is not taken for none.
      svg.box(left + j * cell, top + i * cell, cell, cell, colour, 0.07 + 0.93 * here.shade,
              here.tip);
      if (text_width(here.text, size) > cell - 2 || count > 16) continue;
      svg.text(left + (j + 0.5) * cell, top + middle, here.text,
               {Anchor::middle, cell, size, false, here.shade > 0.65 ? "#fff" : "#111827"});
    }
  }
  svg.stroke(path_step('M', left, top) + path_step('l', side, 0) + path_step('l', 0, side) +
                 path_step('l', -side, 0) + 'z',
             {Svg::axis_colour}, 0.6);
  const double under = top + side + (upright ? room + 18 : 30);
  svg.text(left - room - 19, top + side / 2, grid.row_label, {Anchor::middle, side + 12, 12, true});
  svg.text(left + side / 2, under, grid.column_label, {Anchor::middle, side + 12});
  const double bottom = svg.legend({{grid.darkest, {colour}, Mark::bars}}, under + 10);
  return {grid.title, svg.finish(grid.title, bottom)};
}

}  // namespace moot::reports
