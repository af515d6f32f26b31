// The kinds of chart. They are given plain numbers, and know nothing of classifiers.
#pragma once

#include <array>
#include <optional>

#include "study/reports/svg.hpp"

namespace moot::reports {

struct Chart {
  std::string title;
  std::string svg;
};

struct Axis {
  std::string label;
  /// An end that is not given fits the data. Values beyond one that is are left out.
  std::optional<double> low;
  std::optional<double> high;
  /// Ticks only at whole numbers.
  bool whole = false;
};

struct Point {
  double x = 0;
  /// NaN leaves a gap.
  double y = 0;
  /// Half the height of a band around a line.
  double spread = 0;
  /// Added to the values shown on hover.
  std::string note;
};

/// A series with no name is not in the legend.
struct Series : LegendEntry {
  std::vector<Point> points;
};

struct Plot {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

Chart plot_chart(const Plot& plot);

struct Estimate {
  std::string name;
  Pen pen;
  double value = 0;
  double low = 0;
  double high = 0;
};

/// A row for each: a dot, and unless they are NaN a whisker from low to high.
Chart interval_chart(const std::string& title, const std::string& label,
                     std::vector<Estimate> estimates, int decimals = 2);

/// A critical-difference diagram (Demšar, 2006). `ranked` is sorted by value; each group joins
/// those from its first to its last, by the named `test`. A ruler shows Nemenyi's `critical`
/// difference.
Chart rank_chart(const std::string& title, const std::vector<Estimate>& ranked,
                 const std::vector<std::array<std::size_t, 2>>& groups, double critical,
                 const std::string& test);

struct Grid {
  struct Cell {
    /// The shade runs from 0 to 1.
    double shade = 0;
    /// Written in the cell where it fits.
    std::string text;
    std::string tip;
  };
  std::string title;
  std::string row_label;
  std::string column_label;
  /// What the darkest shade stands for.
  std::string darkest;
  std::vector<std::string> names;
  std::vector<std::vector<Cell>> cells;
};

Chart grid_chart(const Grid& grid);

/// Each layer has side x side cells, by rows from the lowest.
struct Map {
  std::string title;
  Axis x;
  Axis y;
  std::size_t side = 0;
  std::vector<std::string> classes;
  /// Indices into `classes`; their border is drawn in bold.
  std::vector<int> regions;
  LegendEntry border;
  /// Cells that are not 0 are shaded.
  std::vector<int> shaded;
  LegendEntry shade;
  /// Only their borders are drawn, thinly.
  std::vector<std::vector<int>> outlines;
  LegendEntry outline;
  /// May be empty; only its borders are drawn.
  std::vector<int> ideal;
  LegendEntry ideal_border;
  /// x, y and the class.
  std::vector<std::array<double, 3>> points;
};

Chart map_chart(const Map& map);

/// The axes of a plot or a map, drawn on `svg`.
struct Frame {
  Frame(Svg& svg, const Axis& x_axis, const Axis& y_axis, Scale x_range, Scale y_range,
        double height);
  Scale x;
  Scale y;
  /// Where the legend may start.
  double bottom = 0;
};

}  // namespace moot::reports
