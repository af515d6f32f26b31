// A whole number may be a quantity, or a code for a branch or a product whose order means nothing.
// The data does not tell which, so this adds a category beside each column that could hold codes.
#pragma once

#include <cfloat>
#include <charconv>

#include "common/graph_parts.hpp"
#include "common/sorted.hpp"
#include "transforms/number_column.hpp"

namespace moot {

class Codes {
 public:
  static constexpr const char* name = "codes";
  static constexpr const char* help = "adds a category for a column of whole numbers that recur";
  static constexpr InputType takes[] = {InputType::number};
  static constexpr bool takes_gaps = true;
  static constexpr std::uint32_t state_version = 2;
  static Parameters parameters() {
    return {Parameter::integer("least", 3, "distinct values that a column needs").at_least(1)};
  }

  explicit Codes(const Setup& setup)
      : least_(setup.integer("least")),
        host_(setup.host()),
        names_(setup.input_names()),
        values_(names_.size()) {}

  void fit(const Training& training) {
    each_number_column(host_, training, [&](std::size_t c, NumberColumn column) {
      std::vector<double>& values = column.values;
      const std::size_t cells = values.size();
      if (!std::ranges::all_of(values, [](double x) { return x == std::floor(x); })) return;
      std::ranges::sort(values);
      values.erase(std::unique(values.begin(), values.end()), values.end());
      if (values.size() >= least_ && 2 * values.size() <= cells)
        values_[c].assign(values.begin(), values.end());
    });
  }

  [[nodiscard]] static bool keeps_input(std::size_t /*input*/) { return true; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      if (values_[c].empty()) continue;
      columns.push_back({names_[c] + ":code", c, InputType::category, true});
      for (const double value : values_[c]) {
        char digits[32];
        columns.back().levels.emplace_back(digits,
                                           std::to_chars(digits, std::end(digits), value).ptr);
      }
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    std::size_t output = 0;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      const std::vector<double>& values = values_[c];
      if (values.empty()) continue;
      for (std::size_t r = 0; r < rows.rows(); ++r) {
        const double value = rows(r, c);
        cells(r, output) = std::isnan(value) ? value : code_of(value, values);
      }
      ++output;
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    graph::Integers coded;
    graph::SortedLists known;
    std::vector<double> reaches;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      if (values_[c].empty()) continue;
      coded.push_back(static_cast<std::int64_t>(c));
      known.add(values_[c]);
      reaches.push_back(!takes_nearest_ ? DBL_TRUE_MIN : is_dense(values_[c]) ? HUGE_VAL : 0.5);
    }
    const graph::Tensor x = source.values().columns(coded);
    const graph::Tensor below = known.count("Less", x);
    const graph::Tensor above = where(below > known.lasts(), known.lasts(), below);
    const graph::Tensor code =
        above - ((above > 0.0) & (x - known.at(above - 1.0) < known.at(above) - x)).as();
    return where(x.is_nan(), x,
                 where((x - known.at(code)).apply("Abs") < reaches, code, unseen_code));
  }

  void state(Archive& archive) {
    archive(values_);
    if (archive.version() > 1) archive(takes_nearest_);
    takes_nearest_ = takes_nearest_ && archive.version() > 1;
    archive.require(values_.size() == names_.size());
  }

 private:
  static bool is_dense(const std::vector<double>& values) {
    return 2 * values.size() > values.back() - values.front();
  }

  /// A number that training lacked takes the code of the nearest known one, so that 40.001 is
  /// answered as 40 is. Among codes that lie far apart, a new whole number is a new category.
  [[nodiscard]] double code_of(double value, const std::vector<double>& values) const {
    std::size_t code = std::min(count_below(values, value), values.size() - 1);
    if (code > 0 && value - values[code - 1] < values[code] - value) --code;
    if (!takes_nearest_) return value == values[code] ? code : unseen_code;
    return is_dense(values) || std::abs(value - values[code]) < 0.5 ? code : unseen_code;
  }

  std::size_t least_;
  /// False in a model of release 1.1, which keeps its answers.
  bool takes_nearest_ = true;
  Host host_;
  std::vector<std::string> names_;
  /// For each input, its values in order; empty if it holds no codes.
  std::vector<std::vector<double>> values_;
};

}  // namespace moot
