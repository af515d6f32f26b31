#include "study/reports/class_charts.hpp"

#include <fmt/format.h>

#include <functional>

namespace moot::reports {
namespace {

/// What flagging the rows at or above one threshold gives.
struct Flagged {
  Flagged(const Json& point, const Json& charted)
      : found(number(point, "found")),
        false_alarms(number(point, "false_alarms")),
        positives(number(charted, "rows")),
        negatives(number(charted, "other_rows")) {}

  [[nodiscard]] double recall() const { return found / positives; }
  [[nodiscard]] double precision() const { return found / (found + false_alarms); }
  [[nodiscard]] double share() const { return (found + false_alarms) / (positives + negatives); }
  [[nodiscard]] double base_rate() const { return positives / (positives + negatives); }

  double found;
  double false_alarms;
  double positives;
  double negatives;
};

Chart curve_chart(const Study& study, std::size_t d, Plot plot, std::vector<Point> by_chance,
                  const std::function<Point(const Flagged&)>& point_of, bool starts_at_origin) {
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    const Json& charted = study.result(d, s).at("sought");
    Series& series = plot.series.emplace_back(Series{{study.systems[s], Pen::nth(s)}});
    if (starts_at_origin) series.points.push_back({0, 0});
    for (const Json& point : charted.at("curve")) {
      series.points.push_back(point_of({point, charted}));
      series.points.back().note = fmt::format("threshold {:.3g}", number(point, "threshold"));
    }
  }
  plot.series.push_back({{"guessing", Pen::reference()}, std::move(by_chance)});
  return plot_chart(plot);
}

/// `base` is the class's share of the rows, in per cent.
void add_curves(Page& page, const Study& study, std::size_t d, const std::string& label,
                double base) {
  const Axis found{"found (recall) %", 0, 100};
  const Axis right{"flags that are right (precision) %", 0, 100};
  const Axis false_alarms{"other rows flagged %", 0, 100};
  const Axis flagged{"rows flagged %", 0, 100};
  const Axis gain{"times as many found as by guessing", 0};
  const auto precision = [](const Flagged& at) {
    return Point{100 * at.recall(), 100 * at.precision()};
  };
  const auto roc = [](const Flagged& at) {
    return Point{100 * at.false_alarms / at.negatives, 100 * at.recall()};
  };
  const auto lift = [](const Flagged& at) {
    return Point{100 * at.share(), at.precision() / at.base_rate()};
  };
  page.chart(curve_chart(study, d, {"Precision and recall: class " + label, found, right},
                         {{0, base}, {100, base}}, precision, false),
             "Higher is better. The average precision is about the area under a line.");
  page.chart(curve_chart(study, d, {"ROC: class " + label, false_alarms, found},
                         {{0, 0}, {100, 100}}, roc, true),
             "Nearer the top left is better. The AUC is the area under a line.");
  page.chart(curve_chart(study, d, {"Lift: class " + label, flagged, gain}, {{0, 1}, {100, 1}},
                         lift, false),
             "What checking only the likeliest rows gains over checking as many at random.");
}

Chart class_calibration_chart(const Study& study, std::size_t d, const std::string& label) {
  Plot plot{"Calibration: class " + label,
            {"probability given %", 0},
            {"rows that are of the class %", 0}};
  double highest = 0;
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    Series& series =
        plot.series.emplace_back(Series{{study.systems[s], Pen::nth(s), Mark::line_and_dots}});
    for (const Json& bin : study.result(d, s).at("sought").at("calibration")) {
      series.points.push_back({100 * number(bin, "probability"), 100 * number(bin, "share"), 0,
                               counted(std::lround(number(bin, "rows")), "row")});
      highest = std::max({highest, series.points.back().x, series.points.back().y});
    }
  }
  plot.series.push_back({{"calibrated", Pen::reference()}, {{0, 0}, {highest, highest}}});
  return plot_chart(plot);
}

Table threshold_table(const Json& result, double repeats) {
  const Json& charted = result.at("sought");
  Table table{
      "Choosing a threshold for " + text(result, "system"),
      {"flag rows from", "flagged", "found", "missed", "false alarms", "precision %", "recall %"}};
  for (const Json& point : charted.at("thresholds")) {
    const Flagged flagged(point, charted);
    const auto count = [&](double rows) { return fixed(std::max(0.0, rows) / repeats, 0); };
    table.rows.push_back({fixed(number(point, "threshold"), 2),
                          count(flagged.found + flagged.false_alarms), count(flagged.found),
                          count(flagged.positives - flagged.found), count(flagged.false_alarms),
                          percent(flagged.precision(), 1), percent(flagged.recall(), 1)});
  }
  return table;
}

Table class_table(const Json& result, double repeats) {
  Table table{"Each class, for " + text(result, "system"),
              {"class", "found", "missed", "false alarms"}};
  const std::vector<std::vector<double>> counts = result.at("confusion");
  for (std::size_t k = 0; k < counts.size(); ++k) {
    double missed = 0;
    double false_alarms = 0;
    for (std::size_t other = 0; other < counts.size(); ++other) {
      missed += other != k ? counts[k].at(other) : 0;
      false_alarms += other != k ? counts[other].at(k) : 0;
    }
    table.rows.push_back({result.at("classes").at(k), fixed(counts[k][k] / repeats, 0),
                          fixed(missed / repeats, 0), fixed(false_alarms / repeats, 0)});
  }
  return table;
}

}  // namespace

void add_class_charts(Page& page, const Study& study, std::size_t d, std::size_t system) {
  const Json& best = study.result(d, system);
  const double repeats = study.data(d).at("repeats");
  if (best.at("classes").size() > 2) {
    page.begin_fold("Each class");
    page.table(class_table(best, repeats));
    if (!best.contains("sought"))
      page.note("For the curves and thresholds of one class, name it as the positive one.");
    page.end_fold();
  }
  if (!best.contains("sought")) return;
  const Json& charted = best["sought"];
  if (number(charted, "rows") == 0 || number(charted, "other_rows") == 0) return;
  const std::string label = text(charted, "class");
  const double base = 100 * Flagged(charted.at("thresholds").at(0), charted).base_rate();
  page.subheading(fmt::format("Finding the class '{}' ({:.1f}% of the rows)", label, base));
  page.note(
      "A row is flagged if its probability for this class reaches a threshold. A lower threshold "
      "finds "
      "more of the class, and raises more false alarms. Each line runs through all thresholds.");
  add_curves(page, study, d, label, base);
  page.chart(class_calibration_chart(study, d, label),
             "Each dot is a tenth of the rows. On the diagonal, the probabilities can be taken at "
             "their word.");
  page.table(threshold_table(best, repeats));
}

}  // namespace moot::reports
