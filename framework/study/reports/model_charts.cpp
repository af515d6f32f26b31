#include "study/reports/model_charts.hpp"

#include <fmt/format.h>

#include <numeric>

namespace moot::reports {
namespace {

std::vector<int> expanded_runs(const Json& runs, std::size_t side) {
  std::vector<int> cells;
  for (std::size_t i = 0; i + 1 < runs.size(); i += 2) {
    cells.insert(cells.end(), runs[i + 1].get<std::size_t>(), runs[i].get<int>());
  }
  cells.resize(side * side);
  return cells;
}

}  // namespace

Chart confusion_chart(const Json& result) {
  constexpr std::size_t most = 26;
  const std::vector<std::string> classes = result.at("classes");
  const std::vector<std::vector<double>> counts = result.at("confusion");
  const auto rows_of = [&](std::size_t k) {
    return std::accumulate(counts[k].begin(), counts[k].end(), 0.0);
  };
  Grid grid{"Confusion: " + text(result, "system"), "true class", "predicted class",
            "all the rows of the true class"};
  std::vector<std::size_t> shown(classes.size());
  std::iota(shown.begin(), shown.end(), 0);
  if (shown.size() > most) {
    std::ranges::stable_sort(shown, {}, [&](std::size_t k) { return counts[k][k] - rows_of(k); });
    shown.resize(most);
    std::ranges::sort(shown);
    grid.title += fmt::format(", the {} classes with the most errors", most);
  }
  for (const std::size_t truth : shown) {
    grid.names.push_back(classes[truth]);
    std::vector<Grid::Cell>& row = grid.cells.emplace_back();
    for (const std::size_t answer : shown) {
      const double count = counts[truth][answer];
      const double share = count / std::max(1.0, rows_of(truth));
      row.push_back({share, fixed(count, 0),
                     fmt::format("{} predicted as {}: {:.0f} ({}%)", classes[truth],
                                 classes[answer], count, percent(share, 1))});
    }
  }
  return grid_chart(grid);
}

Chart reliability_chart(const Study& study, std::size_t d) {
  Plot plot{
      "Reliability", {"probability given to the prediction %", 0, 100}, {"accuracy %", 0, 100}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    Series& series =
        plot.series.emplace_back(Series{{study.systems[s], Pen::nth(s), Mark::line_and_dots}});
    for (const Json& bin : study.result(d, s).at("reliability")) {
      if (number(bin, "rows") < 10) continue;
      series.points.push_back({100 * number(bin, "probability"), 100 * number(bin, "accuracy"), 0,
                               counted(bin.at("rows"), "row")});
    }
  }
  plot.series.push_back({{"calibrated", Pen::reference()}, {{0, 0}, {100, 100}}});
  return plot_chart(plot);
}

Chart member_chart(const Json& result) {
  const Json& team = result.at("team");
  const double count = team.at("members").size();
  Series members{{"members", Pen::nth(0), Mark::dots}};
  for (std::size_t m = 0; m < team.at("members").size(); ++m) {
    members.points.push_back(
        {m + 1.0, 100 * number(team.at("member_accuracy").at(m)), 0, team.at("members").at(m)});
  }
  const double accuracy = 100 * (1 - number(result, "error"));
  const Series system{{text(result, "system"), Pen::reference()},
                      {{0.5, accuracy}, {count + 0.5, accuracy}}};
  return plot_chart({"Members' accuracy: " + system.name,
                     {"member", 0.5, count + 0.5, true},
                     {"accuracy %"},
                     {members, system}});
}

Chart diversity_chart(const Json& result) {
  const Json& team = result.at("team");
  const std::vector<std::vector<double>> shares = team.at("pair_disagreement");
  double highest = 0.01;
  for (const std::vector<double>& row : shares) highest = std::max(highest, std::ranges::max(row));
  Grid grid{"Pairwise disagreement: " + text(result, "system"), "member", "member",
            fmt::format("they differ on {}% of the rows", percent(highest, 0))};
  if (shares.size() < team.at("members").size()) {
    grid.title += fmt::format(", first {} members", shares.size());
  }
  for (std::size_t i = 0; i < shares.size(); ++i) {
    grid.names.push_back(team.contains("labels") ? team["labels"].at(i).get<std::string>()
                                                 : std::to_string(i + 1));
  }
  for (std::size_t i = 0; i < shares.size(); ++i) {
    std::vector<Grid::Cell>& row = grid.cells.emplace_back();
    for (std::size_t j = 0; j < shares.size(); ++j) {
      row.push_back(
          {shares[i][j] / highest, percent(shares[i][j], 0),
           fmt::format("{} and {}: {}%", grid.names[i], grid.names[j], percent(shares[i][j], 1))});
    }
  }
  return grid_chart(grid);
}

Chart boundary_chart(const Json& result) {
  const Json& layers = result.at("boundaries");
  const std::size_t side = layers.at("side");
  const auto axis = [&](std::size_t f) {
    return Axis{layers.at("features").at(f), number(layers.at("low").at(f)),
                number(layers.at("high").at(f))};
  };
  Map map{.title = "Boundaries: " + text(result, "system"),
          .x = axis(0),
          .y = axis(1),
          .side = side,
          .classes = result.at("classes"),
          .regions = expanded_runs(layers.at("system"), side),
          .border = {"system", {"#111827"}},
          .shaded = expanded_runs(layers.at("disputed"), side),
          .shade = {"region of disagreement", {"#c4c6c9"}, Mark::bars},
          .outline = {"members", {"#6b7280"}},
          .points = layers.at("points")};
  for (const Json& member : layers.at("members"))
    map.outlines.push_back(expanded_runs(member, side));
  if (!layers.at("bayes").empty()) {
    map.ideal = expanded_runs(layers["bayes"], side);
    map.ideal_border = {"Bayes", {Pen::nth(3).colour}};
  }
  return map_chart(map);
}

}  // namespace moot::reports
