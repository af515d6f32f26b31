#include "study/reports/where_and_why.hpp"

#include <fmt/format.h>

#include <map>

namespace moot::reports {
namespace {

void add_segment_tables(std::vector<Table>& tables, const Comparison& study, std::size_t d) {
  const Json segments = study.result(d, 0).value("segments", Json::array());
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const std::string column = text(segments[i], "column");
    if (i == 0 || column != text(segments[i - 1], "column")) {
      Table& table = tables.emplace_back(
          Table{fmt::format("{}{} on {}, by {}", study.metric.capitalised(),
                            study.metric.info.is_percent ? " %" : "", study.data_sets[d], column),
                {column, "rows"}});
      table.header.insert(table.header.end(), study.systems.begin(), study.systems.end());
    }
    std::vector<std::string>& row = tables.back().rows.emplace_back();
    row = {text(segments[i], "value"), fixed(number(segments[i], "rows"), 0)};
    for (std::size_t s = 0; s < study.systems.size(); ++s)
      row.push_back(study.metric.cell(study.metric.of(study.result(d, s).at("segments").at(i))));
  }
}

/// A row for each choice that a system has made, with the folds that made it.
Table tuned_table(const Comparison& study, std::size_t d) {
  Table table{
      "What tune chose on " + study.data_sets[d], {"system", "settings", "in the folds"}, 3};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    const Json folds = study.result(d, s).value("tuned", Json::array());
    std::map<std::string, std::size_t> row_of;
    for (std::size_t f = 0; f < folds.size(); ++f) {
      std::string settings;
      for (const auto& [path, value] : folds[f].items())
        settings += fmt::format("{}{}={}", settings.empty() ? "" : " ", path, dump_json(value));
      const auto [known, is_new] = row_of.try_emplace(settings, table.rows.size());
      if (is_new) table.rows.push_back({study.systems[s], settings, ""});
      table.rows[known->second][2] += fmt::format("{}{}", is_new ? "" : ", ", f + 1);
    }
  }
  return table;
}

struct TraitAxis {
  const char* key;
  const char* title;
  const char* label;
  /// The value of the first bin, and the step to the next.
  double first;
  double step;
  const char* note;
};

constexpr TraitAxis trait_axes[] = {
    {"disagreement", "the members' disagreement", "votes against the commonest %, up to", 0, 10,
     "Weights can change an answer only where the members disagree. The last bars have all rows "
     "past 40%."},
    {"hardness", "instance hardness", "of the 7 nearest training rows, those of other classes", 0,
     1,
     "A row on the right lies among other classes, so a method that asks its neighbours is "
     "misled."},
    {"distance", "the distance to the training data",
     "fifths of the rows, from nearest to farthest", 1, 1,
     "By the distance to the nearest training row, in the prepared features."}};

}  // namespace

std::vector<Table> where_tables(const Comparison& study, std::size_t d) {
  std::vector<Table> tables;
  add_segment_tables(tables, study, d);
  if (Table tuned = tuned_table(study, d); !tuned.rows.empty()) tables.push_back(std::move(tuned));
  return tables;
}

void add_contrast_charts(Page& page, const Comparison& study, std::optional<std::size_t> d) {
  const auto result_of = [&](std::size_t s) -> const Json& {
    return d ? study.result(*d, s) : study.average(s);
  };
  const std::vector<std::size_t> order = study.order();
  const auto best =
      std::ranges::find_if(order, [&](std::size_t s) { return result_of(s).contains("contrast"); });
  if (best == order.end()) return;
  const Json& contrast = result_of(*best)["contrast"];
  if (number(contrast, "mended") + number(contrast, "spoiled") == 0) return;
  for (const TraitAxis& axis : trait_axes) {
    if (!contrast.contains(axis.key)) continue;
    const Json& bins = contrast[axis.key];
    Plot plot{fmt::format("Mended and spoiled rows, by {}", axis.title),
              {axis.label, axis.first - axis.step / 2, axis.first + axis.step * (bins.size() - 0.5),
               true},
              {"rows", 0, {}, true}};
    for (const auto& [key, right] : {std::pair("mended", study.systems[*best]),
                                     std::pair("spoiled", text(contrast, "against"))}) {
      Series& series =
          plot.series.emplace_back(Series{{fmt::format("{}: only {} is right", key, right),
                                           Pen::nth(plot.series.size()), Mark::bars}});
      for (const Json& bin : bins) {
        series.points.push_back({axis.first + axis.step * series.points.size(), number(bin, key), 0,
                                 "among " + counted(bin.at("rows"), "row")});
      }
    }
    page.chart(plot_chart(plot), axis.note);
  }
}

void add_trust_maps(Page& page, const Comparison& study, std::size_t d, std::size_t most) {
  constexpr std::size_t most_members = 7;
  for (const std::size_t s : study.order()) {
    const Json& result = study.result(d, s);
    if (!result.contains("trust_map")) continue;
    if (most-- == 0) return;
    const Json& map = result["trust_map"];
    std::map<int, std::vector<Point>> rows_of;
    for (const Json& point : map.at("points"))
      rows_of[static_cast<int>(number(point.at(2)))].push_back({point.at(0), point.at(1)});
    const auto axis = [&](std::size_t i) {
      return Axis{fmt::format("PC{} ({}% of variance)", i + 1,
                              percent(number(map.at("explained").at(i)), 0))};
    };
    Plot plot{"The most trusted member of " + study.systems[s], axis(0), axis(1)};
    plot.series.push_back({{"nearly all alike", {"#d1d5db"}, Mark::dots}, std::move(rows_of[-1])});
    plot.series.push_back({{"another member", {"#6b7280", "", 1}, Mark::dots}});
    rows_of.erase(-1);
    std::vector<std::pair<int, std::vector<Point>>> leaders(rows_of.begin(), rows_of.end());
    std::ranges::stable_sort(leaders, std::greater(),
                             [](const auto& leader) { return leader.second.size(); });
    for (std::size_t i = 0; i < leaders.size(); ++i) {
      const auto& [member, points] = leaders[i];
      if (i >= most_members) {
        std::ranges::copy(points, std::back_inserter(plot.series[1].points));
        continue;
      }
      const Json& names = result.at("team").at("members");
      const std::string name = names.at(member);
      const bool is_unique = std::count(names.begin(), names.end(), name) == 1;
      plot.series.push_back(
          {{is_unique ? name : fmt::format("{} {}", name, member + 1), Pen::nth(i), Mark::dots},
           points});
    }
    std::erase_if(plot.series, [](const Series& series) { return series.points.empty(); });
    page.chart(plot_chart(plot),
               "Test rows of the first fold on their principal components, each marked by the "
               "member that has the most say there.");
  }
}

}  // namespace moot::reports
