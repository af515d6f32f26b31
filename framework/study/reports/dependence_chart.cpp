#include "study/reports/dependence_chart.hpp"

#include <fmt/format.h>

#include <numeric>

namespace moot::reports {
namespace {

std::vector<std::size_t> classes_by_movement(const std::vector<std::vector<double>>& means) {
  std::vector<std::size_t> order(means.at(0).size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t k) {
    const auto [low, high] =
        std::ranges::minmax_element(means, {}, [&](const auto& row) { return row.at(k); });
    return (*high)[k] - (*low)[k];
  });
  return order;
}

}  // namespace

Chart dependence_chart(const Json& curve, const std::vector<std::string>& classes,
                       const std::string& positive) {
  constexpr std::size_t most_lines = 4;
  constexpr std::size_t colours = 7;
  const std::vector<std::vector<double>> means = curve.at("probabilities");
  const Json& values = curve.at("values");
  std::vector<std::size_t> shown = classes_by_movement(means);
  shown.resize(std::min(shown.size(), most_lines));
  if (const auto named = std::ranges::find(classes, positive); named != classes.end())
    shown.assign(1, named - classes.begin());
  const std::string column = text(curve, "column");
  const std::string of_first = fmt::format("probability of '{}' %", classes.at(shown[0]));

  if (text(curve, "type") == "text") {
    std::vector<Estimate> rows(values.size());
    for (std::size_t v = 0; v < rows.size(); ++v)
      rows[v] = {values[v], Pen::nth(0), 100 * means.at(v)[shown[0]], std::nan(""), std::nan("")};
    std::ranges::stable_sort(rows, std::greater(), &Estimate::value);
    return interval_chart(column, of_first, rows, 1);
  }
  const bool is_date = text(curve, "type") == "date";
  Plot plot{
      column, {is_date ? "year" : "value"}, {shown.size() > 1 ? "probability %" : of_first, 0}};
  for (const std::size_t k : shown) {
    // A class keeps its colour from chart to chart, as long as there are colours enough.
    const bool has_own_pen = shown.size() > 1 && classes.size() <= colours;
    const Pen pen = Pen::nth(has_own_pen ? k : plot.series.size());
    Series& series = plot.series.emplace_back(
        Series{{shown.size() > 1 ? classes.at(k) : "", pen, Mark::line_and_dots}});
    for (std::size_t v = 0; v < values.size(); ++v) {
      const double value = number(values[v]);
      series.points.push_back({is_date ? year_of(value) : value, 100 * means.at(v)[k]});
    }
  }
  return plot_chart(plot);
}

}  // namespace moot::reports
