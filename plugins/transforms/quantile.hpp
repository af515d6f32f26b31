// A number becomes the share of the training values below it, from 0 to 1, whatever its scale or
// skew. Between the stored quantiles it is interpolated, and equal values share their middle rank.
#pragma once

#include "common/graph_parts.hpp"
#include "transforms/number_column.hpp"

namespace moot {

class Quantile {
 public:
  static constexpr const char* name = "quantile";
  static constexpr const char* help = "a number's rank among the training values, from 0 to 1";
  static constexpr bool takes_gaps = true;
  static Parameters parameters() {
    return {Parameter::integer("quantiles", 1000, "stored for each column").between(2, 1'000'000)};
  }

  explicit Quantile(const Setup& setup)
      : count_(setup.integer("quantiles")),
        host_(setup.host()),
        inputs_(setup.input_columns()),
        quantiles_(inputs_.size()) {}

  void fit(const Training& training) {
    each_number_column(host_, training, [&](std::size_t c, const NumberColumn& column) {
      quantiles_[c] = column.quantiles(std::min(count_, column.values.size()));
    });
  }

  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns = inputs_;
    for (InputColumn& column : columns) column.type = InputType::number;
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      for (std::size_t r = 0; r < rows.rows(); ++r)
        cells(r, c) = rank_of(rows(r, c), quantiles_[c]);
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    graph::SortedLists lists;
    for (const std::vector<double>& own : quantiles_)
      lists.add(own.empty() ? std::vector{0.0} : own);
    const graph::Tensor x = source.values();
    const graph::Tensor from = lists.count("Less", x);
    const graph::Tensor to = lists.count("LessOrEqual", x);
    const graph::Tensor last = x.constant(lists.lasts());
    const graph::Tensor low = lists.at(from - 1.0) / 2.0;
    const graph::Tensor width = lists.at(from) / 2.0 - low;
    const graph::Tensor between = from - 1.0 + where(width > 0.0, (x / 2.0 - low) / width, 0.0);
    const graph::Tensor rank =
        clamp(where(to > from, (from + to - 1.0) / 2.0, between) / last, 0, 1);
    return where(x.is_nan(), x, where(last > 0.0, rank, 0.5));
  }

  void state(Archive& archive) {
    archive(quantiles_);
    archive.require(quantiles_.size() == inputs_.size());
  }

 private:
  static double rank_of(double value, const std::vector<double>& quantiles) {
    if (std::isnan(value)) return value;
    if (quantiles.size() < 2) return 0.5;
    const double last = quantiles.size() - 1.0;
    const auto [from, to] = std::ranges::equal_range(quantiles, value);
    const double place = from - quantiles.begin();
    if (from != to) return (place + (to - from - 1) / 2.0) / last;
    if (from == quantiles.begin() || from == quantiles.end())
      return from == quantiles.begin() ? 0 : 1;
    // Halved, so that the differences cannot overflow.
    const double width = from[0] / 2 - from[-1] / 2;
    return (place - 1 + (width > 0 ? (value / 2 - from[-1] / 2) / width : 0)) / last;
  }

  std::size_t count_;
  Host host_;
  std::vector<InputColumn> inputs_;
  std::vector<std::vector<double>> quantiles_;
};

}  // namespace moot
