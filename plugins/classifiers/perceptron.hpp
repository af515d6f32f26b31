// The multiclass perceptron, plain or averaged (Freund and Schapire, 1999). Its scores become
// probabilities through a softmax, at the temperature that suits the training rows.
#pragma once

#include "classifiers/linear_model.hpp"
#include "moot/sdk/random.hpp"

namespace moot {

class Perceptron : public LinearModel {
 public:
  static constexpr const char* name = "perceptron";
  static constexpr const char* help = "an averaged or plain perceptron, with calibrated scores";
  static constexpr bool relative_degrees = true;
  static Parameters parameters() {
    return {Parameter::integer("epochs", 10, "passes over the rows").between(1, 10'000),
            Parameter::boolean("averaged", true,
                               "false keeps the last weights: a plain, unstable perceptron")};
  }

  explicit Perceptron(const Setup& setup)
      : LinearModel(setup),
        epochs_(setup.integer("epochs")),
        averaged_(setup.boolean("averaged")),
        seed_(setup.seed()) {}

  void fit(const Training& training) {
    scale_.fit(training);
    std::vector<double> memory(training.rows() * inputs());
    const Matrix<double> z(memory.data(), training.rows(), inputs());
    for (std::size_t r = 0; r < z.rows(); ++r) {
      extend(training.features().row(r), z.row(r).data());
      admit(training.labels()[r]);
    }
    train(z, training.labels());
    const double factor = calibration(z, training.labels());
    for (double& weight : weights_) weight = weight > impossible ? weight * factor : weight;
  }

 private:
  /// The mean of the weights over all steps is the last weights less each change times its
  /// lateness.
  void train(Matrix<const double> z, std::span<const std::int32_t> labels) {
    std::vector<std::size_t> order(z.rows());
    std::iota(order.begin(), order.end(), 0);
    std::vector<double> late(weights_.size());
    std::vector<double> scores(width());
    Random random(seed_);
    double steps = 0;
    for (std::size_t epoch = 0; epoch < epochs_; ++epoch) {
      random.shuffle(order);
      for (const std::size_t r : order) {
        score(z.row(r).data(), scores);
        const double own = std::exchange(scores[labels[r]], impossible);
        const std::size_t rival = argmax(scores);
        for (std::size_t j = 0; j < inputs() && scores[rival] >= own; ++j) {
          for (const auto& [k, sign] :
               {std::pair<std::size_t, double>(labels[r], 1), {rival, -1}}) {
            weights_[j * width() + k] += sign * z(r, j);
            late[j * width() + k] += sign * z(r, j) * steps;
          }
        }
        ++steps;
      }
    }
    for (std::size_t i = 0; i < late.size() && averaged_; ++i) weights_[i] -= late[i] / steps;
  }

  /// Bisects on the slope of the log loss. A small pull towards 0 keeps separable rows finite.
  [[nodiscard]] double calibration(Matrix<const double> z,
                                   std::span<const std::int32_t> labels) const {
    const std::size_t stride = 1 + z.rows() / 2000;
    std::vector<double> scores(width());
    std::vector<double> p(classes_);
    double low = -20;
    double high = 10;
    for (int round = 0; round < 10; ++round) {
      const double middle = (low + high) / 2;
      const double factor = std::exp2(middle);
      double slope = 0.01 * factor;
      for (std::size_t r = 0; r < z.rows(); r += stride) {
        score(z.row(r).data(), scores);
        for (std::size_t k = 0; k < classes_; ++k) p[k] = std::max(scores[k], -1e100) * factor;
        softmax(p);
        slope += dot(p, std::span(scores).first(classes_)) - scores[labels[r]];
      }
      (slope > 0 ? high : low) = middle;
    }
    return std::exp2(high);
  }

  std::size_t epochs_;
  bool averaged_;
  std::uint64_t seed_;
};

}  // namespace moot
