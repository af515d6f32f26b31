// The default preparation of numbers: a gap takes the median, and `standardise` then gives
// z-scores. It leaves extreme cells out of the mean and the deviation, and draws them in to just
// beyond the others, in their order.
#pragma once

#include "moot/graph.hpp"
#include "transforms/extreme_cells.hpp"
#include "transforms/number_column.hpp"

namespace moot {

/// Each cell becomes (x - centre) / spread, where a missing x is the column's `fill`.
class FilledAndScaled {
 public:
  static constexpr bool takes_gaps = true;

  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    columns.reserve(names_.size());
    for (std::size_t c = 0; c < names_.size(); ++c) columns.push_back({names_[c], c});
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      const double* __restrict in = rows.row(r).data();
      double* __restrict out = cells.row(r).data();
      for (std::size_t c = 0; c < fill_.size(); ++c) {
        const double fill = fill_[c];
        const double scaled = ((std::isnan(in[c]) ? fill : in[c]) - centre_[c]) / spread_[c];
        out[c] = std::min(std::max(scaled, -largest), largest);
      }
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    const graph::Tensor x = source.values();
    return clamp((where(x.is_nan(), fill_, x) - centre_) / spread_, -largest, largest);
  }

  /// The host writes this layout when it opens a model of format 1.
  void state(Archive& archive) {
    archive.fixed(fill_);
    archive.fixed(centre_);
    archive.fixed(spread_);
    for (std::size_t c = 0; c < fill_.size(); ++c) {
      archive.require(std::isfinite(fill_[c]) && std::isfinite(centre_[c]) &&
                      std::isfinite(spread_[c]) && spread_[c] > 0);
    }
  }

 protected:
  /// Features are cut off here, so that their squares can still be summed.
  static constexpr double largest = 1e152;

  explicit FilledAndScaled(const Setup& setup)
      : host_(setup.host()),
        names_(setup.input_names()),
        fill_(names_.size()),
        centre_(names_.size()),
        spread_(names_.size(), 1.0) {}

  Host host_;
  std::vector<std::string> names_;
  std::vector<double> fill_;
  std::vector<double> centre_;
  std::vector<double> spread_;
};

class Impute : public FilledAndScaled {
 public:
  static constexpr const char* name = "impute";
  static constexpr const char* help = "a missing number takes the column's median";

  explicit Impute(const Setup& setup) : FilledAndScaled(setup) {}

  void fit(const Training& training) {
    each_number_column(host_, training, [&](std::size_t c, const NumberColumn& column) {
      if (!column.values.empty()) fill_[c] = column.median();
    });
  }
};

class Standardise : public FilledAndScaled {
 public:
  static constexpr const char* name = "standardise";
  static constexpr const char* help =
      "fills gaps with the median, then scales to mean 0 and deviation 1";
  static constexpr std::uint32_t state_version = 2;

  explicit Standardise(const Setup& setup) : FilledAndScaled(setup) {}

  void fit(const Training& training) {
    const double total = std::accumulate(training.weights().begin(), training.weights().end(), 0.0);
    std::vector<std::optional<double>> reaches(fill_.size());
    each_number_column(host_, training, [&](std::size_t c, NumberColumn column) {
      if (column.values.empty()) return;
      fill_[c] = column.median();
      reaches[c] = ordinary_reach(column.values, fill_[c]);
      for (std::size_t i = 0; reaches[c] && i < column.values.size(); ++i) {
        if (std::abs(column.values[i] - fill_[c]) > *reaches[c]) column.values[i] = fill_[c];
      }
      // The filled cells count towards the mean and the deviation.
      if (column.weights.empty()) {
        column.values.resize(training.rows(), fill_[c]);
        set_scale(c, column.values, total, [](std::size_t /*i*/) { return 1.0; });
        return;
      }
      const double present = std::accumulate(column.weights.begin(), column.weights.end(), 0.0);
      column.values.push_back(fill_[c]);
      column.weights.push_back(std::max(0.0, total - present));
      set_scale(c, column.values, total, [&](std::size_t i) { return column.weights[i]; });
    });
    for (std::size_t c = 0; c < reaches.size(); ++c) {
      if (const auto reach = reaches[c])
        bounds_.push_back({c, (*reach + std::abs(fill_[c] - centre_[c])) / spread_[c]});
    }
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    FilledAndScaled::apply(rows, cells);
    for (const auto& [column, bound] : bounds_) {
      for (std::size_t r = 0; r < rows.rows(); ++r) {
        double& z = cells(r, column);
        if (std::abs(z) > bound) z = std::copysign(bound + 1 - bound / std::abs(z), z);
      }
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    const graph::Tensor z = FilledAndScaled::to_onnx(source);
    if (bounds_.empty()) return z;
    std::vector<double> bounds(fill_.size(), HUGE_VAL);
    for (const Bound& bound : bounds_) bounds[bound.column] = bound.z;
    const graph::Tensor bound = z.constant(bounds);
    const graph::Tensor size = z.apply("Abs");
    return where(size > bound, z.apply("Sign") * (bound + 1.0 - bound / size), z);
  }

  void state(Archive& archive) {
    FilledAndScaled::state(archive);
    if (archive.version() > 1) archive(bounds_);
    for (const Bound& bound : bounds_) archive.require(bound.column < fill_.size());
  }

 protected:
  struct Scale {
    double centre;
    /// 0 if all values are the same.
    double spread;
  };

  /// For a column with extreme cells: the z-score that its ordinary cells stay within.
  struct Bound {
    std::size_t column = 0;
    double z = 0;
    void state(Archive& archive) { archive(column, z); }
  };

  template <class Weight>
  void set_scale(std::size_t c, std::span<double> values, double total, const Weight& weight) {
    const auto [centre, spread] = measure(values, total, weight);
    centre_[c] = centre;
    if (spread > 0) spread_[c] = spread;
  }

  /// The mean and the deviation. It spoils the values.
  template <class Weight>
  static Scale measure(std::span<double> values, double total, const Weight& weight) {
    double magnitude = 0;
    bool varies = false;
    for (const double value : values) {
      magnitude = std::max(magnitude, std::abs(value));
      varies |= value != values[0];
    }
    if (!varies) return {values[0], 0};
    // Dividing by a power of two brings any magnitude near 1 without changing a digit, so that no
    // square overflows or vanishes.
    constexpr int least_exponent = -1000;
    const double unit = std::ldexp(1.0, std::max(least_exponent, std::ilogb(magnitude)));
    const double per_unit = 1 / unit;
    double sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) sum += weight(i) * (values[i] *= per_unit);
    const double mean = sum / total;
    double squares = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      squares += weight(i) * ((values[i] - mean) * (values[i] - mean));
    }
    return {mean * unit, std::sqrt(squares / total) * unit};
  }

  std::vector<Bound> bounds_;
};

}  // namespace moot
