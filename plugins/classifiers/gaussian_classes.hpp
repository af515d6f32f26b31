// What lda, qda and naive_bayes share: each class's weight, mean and scatter on standardised
// features, fitted at once or learnt a row at a time with forgetting.
#pragma once

#include "common/graph_parts.hpp"
#include "common/probability.hpp"
#include "common/standardiser.hpp"

namespace moot {

class GaussianClasses {
 public:
  enum class Scatter { pooled, per_class, diagonal };

  /// A covariance that leaves some feature less variance than this is singular...
  static constexpr double least_variance = 1e-10;
  /// ...and gets this much added to its diagonal.
  static constexpr double singular_ridge = 1e-3;

  static Parameters parameters() {
    return {
        Parameter::number("ridge", 0, "added to each variance, where the feature's own is 1")
            .between(0, 1e6),
        Parameter::number("forgetting", 0, "learn online, keeping this share of the past per row")
            .above(0)
            .at_most(1)
            .optional()};
  }

  GaussianClasses(const Setup& setup, Scatter kind)
      : kind_(kind),
        d_(setup.inputs()),
        ridge_(setup.number("ridge")),
        forgetting_(setup.number("forgetting")),
        scale_(d_) {
    constexpr double most_cells = 3e8;
    if (1.0 * cells() * (kind == Scatter::pooled ? 1 : setup.classes()) > most_cells) {
      throw std::runtime_error(std::to_string(d_) +
                               " features are too many for it; limit the entry's \"features\"");
    }
    while (classes() < setup.classes()) add_class();
  }

  [[nodiscard]] std::size_t features() const { return d_; }
  [[nodiscard]] std::size_t classes() const { return counts_.size(); }
  [[nodiscard]] bool learns() const { return forgetting_ > 0; }
  [[nodiscard]] bool empty() const { return sum(counts_) == 0; }
  [[nodiscard]] bool has(std::size_t k) const { return counts_[k] > 0; }
  [[nodiscard]] const Standardiser& scale() const { return scale_; }
  [[nodiscard]] std::span<const double> mean(std::size_t k) const { return {&means_[k * d_], d_}; }
  [[nodiscard]] double log_prior(std::size_t k) const {
    return has(k) ? std::log(counts_[k] / sum(counts_)) : impossible;
  }

  /// The unbiased covariance of class k (for a pooled scatter, of any class), d x d or its
  /// diagonal. With fewer rows than features it borrows from the pooled variances.
  void covariance(std::size_t k, double extra_ridge, double* out) const {
    const double freedom = kind_ == Scatter::pooled ? pooled_freedom() : freedom_of(k);
    const double* scatter = &scatter_[slot(k)];
    const double factor = 1 / std::max(freedom, 1.0);
    for (std::size_t i = 0; i < cells(); ++i) out[i] = scatter[i] * factor;
    const double borrowed = std::max(0.0, 1 - freedom / (kind_ == Scatter::diagonal ? 1 : d_));
    for (std::size_t j = 0; j < d_; ++j) {
      out[diagonal(j)] += ridge_ + extra_ridge + (borrowed > 0 ? borrowed * pooled_variance(j) : 0);
    }
  }

  void fit(const Training& training) {
    scale_.fit(training);
    std::vector<std::vector<std::uint32_t>> rows(classes());
    for (std::uint32_t r = 0; r < training.rows(); ++r) {
      if (training.weights()[r] > 0) rows[training.labels()[r]].push_back(r);
    }
    for (std::size_t k = 0; k < classes(); ++k) fit_class(training, k, rows[k]);
  }

  /// Welford's update. True when the caller should refresh what it derives. That waits a few rows
  /// where it is costly, or where a row is under 0.4% of all that is remembered.
  bool learn(std::span<const double> row, std::size_t k) {
    // The floor keeps a scatter that only ever decays from becoming denormal, and slow.
    for (double& cell : scatter_) cell = (cell + 1e-200) * forgetting_;
    for (double& count : counts_) count = count > 1e-9 ? count * forgetting_ : 0;
    const Scratch<double> gap(d_);
    scale_.centre_once(row);
    scale_.apply(row, gap.data());
    const bool first = counts_[k] == 0;
    const double step = 1 / (counts_[k] += 1);
    for (std::size_t j = 0; j < d_; ++j) {
      gap[j] = first ? gap[j] - means_[k * d_ + j] : tamed(gap[j] - means_[k * d_ + j], j);
      means_[k * d_ + j] += step * gap[j];
    }
    double* scatter = &scatter_[slot(k)];
    for (std::size_t i = 0; i < d_; ++i) {
      if (kind_ == Scatter::diagonal) {
        scatter[i] += gap[i] * gap[i] * (1 - step);
        continue;
      }
      for (std::size_t j = 0; j < d_; ++j) scatter[i * d_ + j] += gap[i] * gap[j] * (1 - step);
    }
    const double patience = std::max(d_ / 16.0, std::min(sum(counts_) / 250, 16.0));
    if (!first && ++unrefreshed_ < std::floor(patience)) return false;
    unrefreshed_ = 0;
    return true;
  }

  void add_class() {
    counts_.push_back(0);
    means_.resize(classes() * d_);
    scatter_.resize(slot(classes() - 1) + cells());
  }

  void state(Archive& archive) {
    archive(scale_, unrefreshed_);
    for (auto* values : {&counts_, &means_, &scatter_}) archive.fixed(*values);
  }

 private:
  [[nodiscard]] std::size_t cells() const { return kind_ == Scatter::diagonal ? d_ : d_ * d_; }
  [[nodiscard]] std::size_t slot(std::size_t k) const {
    return kind_ == Scatter::pooled ? 0 : k * cells();
  }
  [[nodiscard]] std::size_t diagonal(std::size_t j) const {
    return kind_ == Scatter::diagonal ? j : j * (d_ + 1);
  }
  [[nodiscard]] double freedom_of(std::size_t k) const { return std::max(0.0, counts_[k] - 1); }
  [[nodiscard]] double pooled_freedom() const {
    double freedom = 0;
    for (std::size_t k = 0; k < classes(); ++k) freedom += freedom_of(k);
    return freedom;
  }
  [[nodiscard]] double pooled_variance(std::size_t j) const {
    double scatter = 0;
    for (std::size_t at = diagonal(j); at < scatter_.size(); at += cells()) scatter += scatter_[at];
    return pooled_freedom() >= 1 ? scatter / pooled_freedom() : 1;
  }

  /// One wild value, such as -9999 for "missing", would otherwise swamp the scatter for thousands
  /// of rows. A true shift still gets through, since each such row widens the limit.
  [[nodiscard]] double tamed(double gap, std::size_t j) const {
    constexpr double deviations = 30;
    if (std::abs(gap) <= deviations || pooled_freedom() < 10) return gap;
    const double limit = deviations * std::max(1.0, std::sqrt(pooled_variance(j)));
    return std::clamp(gap, -limit, limit);
  }

  void fit_class(const Training& training, std::size_t k, const std::vector<std::uint32_t>& rows) {
    if (rows.empty()) return;
    const Input x = training.features();
    const std::size_t width = simd::padded(d_);
    constexpr std::size_t batch = 128;
    std::vector<double> z(batch * width);
    // Sums run about a row of the class, so that a large offset costs no digits.
    const std::size_t d = d_;
    const double* origin = x.row(rows[0]).data();
    const double* weights = training.weights().data();
    const double* factor = scale_.factors().data();
    const Scratch<double> memory(d, 0.0);
    double* __restrict shift = memory.data();
    double total = 0;
    for (const std::uint32_t r : rows) {
      const double weight = weights[r];
      const double* row = x.row(r).data();
      total += weight;
      for (std::size_t j = 0; j < d; ++j) shift[j] += weight * (row[j] - origin[j]);
    }
    counts_[k] = total;
    scale_.apply(x.row(rows[0]), &means_[k * d]);
    for (std::size_t j = 0; j < d; ++j) means_[k * d + j] += (shift[j] /= total) * factor[j];

    double* scatter = &scatter_[slot(k)];
    std::vector<double> products(kind_ == Scatter::diagonal ? 0 : d_ * width);
    for (std::size_t first = 0; first < rows.size(); first += batch) {
      const std::size_t count = std::min(batch, rows.size() - first);
      for (std::size_t i = 0; i < count; ++i) {
        double* __restrict gap = &z[i * width];
        const double* row = x.row(rows[first + i]).data();
        const double weight = weights[rows[first + i]];
        const double root = weight == 1 ? 1 : std::sqrt(weight);
        for (std::size_t j = 0; j < d; ++j)
          gap[j] = root * (row[j] - origin[j] - shift[j]) * factor[j];
        for (std::size_t j = 0; j < d_ && products.empty(); ++j) scatter[j] += gap[j] * gap[j];
      }
      if (products.empty()) continue;
      simd::multiply_add({z.data(), 1, width}, z.data(), products.data(), d_, count, width);
    }
    for (std::size_t i = 0; i < d_ && !products.empty(); ++i) {
      for (std::size_t j = 0; j < d_; ++j) scatter[i * d_ + j] += products[i * width + j];
    }
  }

  Scatter kind_;
  std::size_t d_;
  double ridge_;
  double forgetting_;
  Standardiser scale_;
  std::vector<double> counts_;
  std::vector<double> means_;
  std::vector<double> scatter_;
  std::uint64_t unrefreshed_ = 0;
};

/// The life cycle of a classifier over GaussianClasses. `Derived` has refresh(), which derives what
/// it predicts with, and derived_state().
template <class Derived>
class GaussianClassifier {
 public:
  static constexpr bool takes_weights = true;
  static Parameters parameters() { return GaussianClasses::parameters(); }

  void fit(const Training& training) {
    classes_.fit(training);
    derived().refresh();
  }
  [[nodiscard]] bool learns() const { return classes_.learns(); }
  void learn(std::span<const double> row, std::int32_t label, Time /*time*/) {
    if (classes_.learn(row, label)) derived().refresh();
  }
  void add_class(const std::string& /*label*/) {
    classes_.add_class();
    derived().refresh();
  }
  void state(Archive& archive) {
    archive(classes_);
    derived().derived_state(archive);
  }

 protected:
  GaussianClassifier(const Setup& setup, GaussianClasses::Scatter kind) : classes_(setup, kind) {}

  /// Calls attempt(ridge) with no ridge, then with ever more until it succeeds.
  template <class Attempt>
  static void regularised(const Attempt& attempt) {
    if (attempt(0.0)) return;
    for (int power = 0; power < 12; ++power) {
      if (attempt(GaussianClasses::singular_ridge * std::pow(100.0, power))) return;
    }
    throw std::runtime_error("the covariance is not finite");
  }

  /// The graph of scores that are bias - squares / 2. squares_of(k, gap) sums a class's squares,
  /// from the gap between the rows and its mean.
  template <class SquaresOf>
  [[nodiscard]] graph::Tensor graph_of(const graph::Source& source, const std::vector<double>& bias,
                                       const SquaresOf& squares_of) const {
    if (classes_.empty()) return source.abstention();
    const graph::Tensor z = classes_.scale().apply(source.values());
    std::vector<graph::Tensor> squares;
    for (std::size_t k = 0; k < classes_.classes(); ++k)
      squares.push_back(
          squares_of(k, z - graph::matrix(classes_.mean(k).data(), 1, classes_.features(), 0)));
    return (side_by_side(squares) * -0.5 + bias).apply("Softmax");
  }

  GaussianClasses classes_;

 private:
  Derived& derived() { return static_cast<Derived&>(*this); }
};

}  // namespace moot
