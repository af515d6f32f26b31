#include "study/reports/trace_charts.hpp"

#include <fmt/format.h>

#include <map>

namespace moot::reports {
namespace {

// These bound the size of a page, however many systems, members and classes there are.
constexpr std::size_t most_traced_systems = 12;
constexpr std::size_t most_weights = 7;
constexpr std::size_t most_other_figures = 4;
constexpr std::size_t most_trace_points = 100;

/// One system's figures.
class FigureCharts {
 public:
  FigureCharts(const Json& result, const Json& steps, const char* unit)
      : result_(result),
        steps_(result.at("trace").value("steps", steps).get<std::vector<double>>()),
        unit_(unit) {
    for (const Json& figure : result.at("trace").at("figures")) {
      const std::string name = figure.at("name");
      (is_weight(name) ? weights_ : others_).push_back(&figure);
    }
  }

  void add_to(Page& page) const {
    if (!weights_.empty()) page.chart(chart("Weights", "weight", weights_, most_weights));
    if (!weights_.empty() && weights_[0]->contains("optimal")) page.chart(ratio_chart());
    if (const Plot net = net_weights(); !net.series.empty()) page.chart(plot_chart(net));
    // Figures of one kind share a scale, and the word before the underscore.
    std::map<std::string, std::vector<const Json*>> kinds;
    for (const Json* figure : others_) {
      const std::string name = figure->at("name");
      kinds[name.substr(0, name.find('_'))].push_back(figure);
    }
    for (const auto& [kind, figures] : kinds) {
      page.chart(chart("Estimated " + kind, kind, figures, most_other_figures));
    }
  }

 private:
  /// `at` gives the point for an index of the trace, but for its x.
  template <class At>
  [[nodiscard]] Series traced(const LegendEntry& entry, const At& at) const {
    Series series{entry};
    const std::size_t count = std::min(steps_.size(), most_trace_points);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t t = count == 1 ? 0 : i * (steps_.size() - 1) / (count - 1);
      series.points.emplace_back(at(t)).x = steps_[t];
    }
    return series;
  }

  static double value(const Json* figure, const char* key, std::size_t t) {
    return number(figure->at(key).at(t));
  }

  /// A member's figure starts with its name if it has one, and otherwise with "member_".
  [[nodiscard]] bool is_weight(const std::string& name) const {
    const auto labels = result_.value("labels", std::vector<std::string>());
    return name.starts_with("member_") ||
           std::ranges::any_of(labels, [&](const std::string& label) {
             return name == label || name.starts_with(label + '_');
           });
  }

  /// "member_2" becomes "2 knn".
  [[nodiscard]] std::string name_of(const Json* figure) const {
    std::string name = figure->at("name");
    const Json& members = result_.at("members");
    for (std::size_t m = 0; m < members.size(); ++m) {
      if (name == fmt::format("member_{}", m + 1)) {
        return fmt::format("{} {}", m + 1, members[m].get<std::string>());
      }
    }
    return name;
  }

  [[nodiscard]] Plot plot_of(const std::string& title, const std::string& label) const {
    return {fmt::format("{}: {}", title, text(result_, "system")),
            {unit_, 0, steps_.back(), true},
            {label}};
  }

  [[nodiscard]] Chart chart(const std::string& title, const std::string& label,
                            std::vector<const Json*> figures, std::size_t most) const {
    Plot plot = plot_of(title, label);
    if (figures.size() > most) {
      plot.title += fmt::format(", the largest {} of {}", most, figures.size());
      std::ranges::stable_sort(figures, std::greater(), [&](const Json* figure) {
        return std::fmax(0.0, std::abs(value(figure, "value", steps_.size() - 1)));
      });
      figures.resize(most);
    }
    for (std::size_t i = 0; i < figures.size(); ++i) {
      const Json* figure = figures[i];
      plot.series.push_back(traced({name_of(figure), Pen::nth(i)}, [&](std::size_t t) {
        return Point{0, value(figure, "value", t), std::fmax(0.0, value(figure, "deviation", t))};
      }));
      if (!figure->contains("optimal")) continue;
      plot.series.push_back(
          traced({"", {Pen::nth(i).colour, Pen::reference().dashes}}, [&](std::size_t t) {
            return Point{0, value(figure, "optimal", t), 0, "optimal"};
          }));
    }
    if (figures[0]->contains("optimal")) plot.series.push_back({{"optimal", Pen::reference()}});
    return plot_chart(plot);
  }

  /// Tomas (2008), equation 4.32. Where an optimal weight is near 0 the ratio says nothing.
  [[nodiscard]] Chart ratio_chart() const {
    Plot plot = plot_of("Weights over optimal", "weight / optimal weight");
    for (std::size_t i = 0; i < std::min(weights_.size(), most_weights); ++i) {
      if (!weights_[i]->contains("optimal")) continue;
      double largest = 0;
      for (const Json& optimal : weights_[i]->at("optimal"))
        largest = std::fmax(largest, std::abs(number(optimal)));
      plot.series.push_back(traced({name_of(weights_[i]), Pen::nth(i)}, [&](std::size_t t) {
        const double optimal = value(weights_[i], "optimal", t);
        const bool telling = std::abs(optimal) > std::max(largest / 5, 1e-3);
        return Point{0, telling ? value(weights_[i], "value", t) / optimal : std::nan("")};
      }));
    }
    plot.series.push_back({{"optimal", Pen::reference()}, {{0, 1}, {steps_.back(), 1}}});
    return plot_chart(plot);
  }

  /// A member's weight less that of the label-swapped twin that follows it.
  [[nodiscard]] Plot net_weights() const {
    Plot plot = plot_of("Weights net of their twins", "weight - twin's weight");
    for (std::size_t i = 1; i < weights_.size() && plot.series.size() < most_weights; ++i) {
      if (!name_of(weights_[i]).ends_with("(swapped)")) continue;
      plot.series.push_back(
          traced({name_of(weights_[i - 1]), Pen::nth(plot.series.size())}, [&](std::size_t t) {
            return Point{0, value(weights_[i - 1], "value", t) - value(weights_[i], "value", t)};
          }));
    }
    return plot;
  }

  const Json& result_;
  std::vector<double> steps_;
  const char* unit_;
  std::vector<const Json*> weights_;
  std::vector<const Json*> others_;
};

double span_length(const std::vector<double>& steps, std::size_t span) {
  return steps[span] - (span > 0 ? steps[span - 1] : 0);
}

}  // namespace

std::vector<Point> RateTrace::smoothed(std::size_t reach) const {
  std::vector<Point> points;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    double sum = 0;
    double weights = 0;
    for (std::size_t j = i - std::min(i, reach); j < std::min(i + reach + 1, steps.size()); ++j) {
      const double weight = span_length(steps, j) * (reach + 1 - (i > j ? i - j : j - i));
      sum += weight * rates.at(j);
      weights += weight;
    }
    points.push_back({steps[i], 100 * sum / weights});
  }
  return points;
}

std::vector<Point> RateTrace::cumulative() const {
  std::vector<Point> points;
  double sum = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    sum += span_length(steps, i) * rates.at(i);
    points.push_back({steps[i], 100 * sum / steps[i]});
  }
  return points;
}

std::size_t smoothing_reach(const std::vector<double>& steps, double answers_per_step) {
  const double spans = 8000 / (steps.at(0) * answers_per_step);
  return static_cast<std::size_t>(std::min(spans, steps.size() / 15.0));
}

std::string smoothing_note(const std::vector<double>& steps, std::size_t reach, const char* unit) {
  return fmt::format("A moving average over {}.", counted((2 * reach + 1) * steps.at(0), unit));
}

void add_figures(Page& page, const Json& results, const Json& steps, const char* unit) {
  std::size_t shown = 0;
  for (const Json& result : results) {
    if (result.at("trace").at("figures").empty()) continue;
    if (shown == 0) {
      page.heading("What the aggregators learnt");
      page.note("A band is one standard deviation of the aggregator's belief, where it has one.");
    }
    if (++shown > most_traced_systems) {
      return page.note("The further systems' weights are in the JSON results.");
    }
    FigureCharts(result, steps, unit).add_to(page);
  }
}

}  // namespace moot::reports
