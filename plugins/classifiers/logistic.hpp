// Multinomial logistic regression: fitted by L-BFGS, and online by normalised gradient steps. Rows
// with sparse columns have a solver of their own.
#pragma once

#include "classifiers/linear_model.hpp"
#include "classifiers/sparse/sparse_logistic.hpp"
#include "common/lbfgs.hpp"

namespace moot {

class LogisticRegression : public LinearModel {
 public:
  static constexpr const char* name = "logistic";
  static constexpr const char* help = "multinomial logistic regression";
  static constexpr bool relative_degrees = true;
  static constexpr bool takes_weights = true;
  static constexpr bool takes_sparse = true;
  static Parameters parameters() {
    return {
        Parameter::number("penalty", 1,
                          "on half the squared weights; auto is 1, or for sparse rows is chosen")
            .between(0, 1e12)
            .or_names({"auto"})
            .defaults_to(R"("auto")"),
        Parameter::integer("iterations", 100, "most steps of the batch fit").at_least(1),
        Parameter::number("rate", 0, "learn online, with steps of this size")
            .above(0)
            .at_most(100)
            .optional(),
        Parameter::boolean("ratios", false,
                           "scale sparse features by their naive Bayes log ratios")};
  }

  explicit LogisticRegression(const Setup& setup)
      : LinearModel(setup),
        penalty_(setup.is("penalty", "auto") ? 1 : setup.number("penalty")),
        iterations_(setup.integer("iterations")),
        rate_(setup.number("rate")) {
    if (sparse::Parts parts(setup); parts.has_sparse()) sparse_.emplace(setup, std::move(parts));
  }

  [[nodiscard]] double stopping_share() const { return sparse_ ? sparse_->stopping_share() : 0; }

  void fit(const Training& training) {
    if (sparse_) return sparse_->fit(training);
    scale_.fit(training);
    Rows rows;
    for (std::size_t r = 0; r < training.rows(); ++r) {
      if (training.weights()[r] == 0) continue;
      rows.values.resize(rows.values.size() + inputs());
      extend(training.features().row(r), &rows.values[rows.values.size() - inputs()]);
      rows.labels.push_back(training.labels()[r]);
      rows.weights.push_back(training.weights()[r]);
      admit(training.labels()[r]);
    }
    if (rows.labels.empty()) return;
    const auto objective = [&](const std::vector<double>& at, std::vector<double>& gradient) {
      return loss(rows, at, gradient);
    };
    minimise(weights_, objective, iterations_, 1e-5);
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    sparse_ ? sparse_->predict(rows, degrees) : LinearModel::predict(rows, degrees);
  }
  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    if (sparse_) throw std::runtime_error("reads sparse features, which have no ONNX graph");
    return LinearModel::to_onnx(source);
  }
  void add_class(const std::string& label) {
    sparse_ ? sparse_->add_class() : LinearModel::add_class(label);
  }
  void state(Archive& archive) { sparse_ ? sparse_->state(archive) : LinearModel::state(archive); }

  [[nodiscard]] bool learns() const { return rate_ > 0; }

  /// Dividing by the row's squared length bounds what any one row can do to its own scores.
  void learn(std::span<const double> row, std::int32_t label, Time /*time*/) {
    if (sparse_) return sparse_->learn(row, label);
    const Scratch<double> z(inputs());
    const Scratch<double> errors(width());
    admit(label);
    scale_.centre_once(row);
    extend(row, z.data());
    score(z.data(), errors);
    softmax(errors);
    errors[label] -= 1;
    const double step = -rate_ / dot(z, z);
    for (double& error : errors) error *= step;
    simd::multiply_add({z.data(), 1, 0}, errors.data(), weights_.data(), inputs(), 1, width());
  }

 private:
  struct Rows {
    std::vector<double> values;
    std::vector<std::int32_t> labels;
    std::vector<double> weights;
  };

  /// Per unit of row weight.
  double loss(const Rows& rows, const std::vector<double>& at,
              std::vector<double>& gradient) const {
    constexpr std::size_t batch = 120;
    const double unit = 1 / sum(rows.weights);
    double total = 0;
    std::ranges::fill(gradient, 0.0);
    for (std::size_t i = 0; i < scale_.size() * width(); ++i) {
      gradient[i] = unit * penalty_ * at[i];
      total += gradient[i] * at[i] / 2;
    }
    std::vector<double> scores(batch * width());
    std::vector<double> degrees(batch * classes_);
    for (std::size_t first = 0; first < rows.labels.size(); first += batch) {
      const std::size_t count = std::min(batch, rows.labels.size() - first);
      const double* z = &rows.values[first * inputs()];
      const Matrix<double> p(degrees.data(), count, classes_);
      std::ranges::fill(scores, 0.0);
      simd::multiply_add({z, inputs(), 1}, at.data(), scores.data(), count, inputs(), width());
      for (std::size_t r = 0; r < count; ++r) {
        const double* own = &scores[r * width()];
        const double top = largest({own, classes_});
        for (std::size_t k = 0; k < classes_; ++k) p(r, k) = own[k] - top;
        total -= unit * rows.weights[first + r] * p(r, rows.labels[first + r]);
      }
      simd::exp({p.data(), count * classes_});
      std::ranges::fill(scores, 0.0);
      for (std::size_t r = 0; r < count; ++r) {
        const double weight = unit * rows.weights[first + r];
        const double mass = sum(p.row(r));
        total += weight * std::log(mass);
        for (std::size_t k = 0; k < classes_; ++k)
          scores[r * width() + k] = weight / mass * p(r, k);
        scores[r * width() + rows.labels[first + r]] -= weight;
      }
      simd::multiply_add({z, 1, inputs()}, scores.data(), gradient.data(), inputs(), count,
                         width());
    }
    return total;
  }

  double penalty_;
  std::size_t iterations_;
  double rate_;
  std::optional<sparse::SparseLogistic> sparse_;
};

}  // namespace moot
