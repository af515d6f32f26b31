// A support vector machine for every pair of classes, coupled into probabilities as by Price,
// Knerr, Personnaz and Dreyfus (1995): 1 / p_k = 1 + the sum of the odds against k in its pairs.
#pragma once

#include "classifiers/svm/machine.hpp"
#include "moot/classifier.hpp"

namespace moot {

class Svm {
 public:
  static constexpr const char* name = "svm";
  static constexpr const char* help = "a support vector machine with a Gaussian kernel (LIBSVM)";
  static constexpr bool relative_degrees = true;
  static Parameters parameters() {
    return {Parameter::number("c", 1, "the cost of a row inside the margin").above(0).at_most(1e9),
            Parameter::number("gamma", 1,
                              "the kernel is exp(-gamma distance^2 / the features' total variance)")
                .above(0)
                .at_most(1e9),
            Parameter::integer("calibration", 3,
                               "folds that calibrate its probabilities; 0 for a fixed sigmoid")
                .between(0, 20)};
  }

  explicit Svm(const Setup& setup)
      : settings_{setup.number("c"), setup.number("gamma"),
                  static_cast<std::size_t>(setup.integer("calibration"))},
        host_(setup.host()),
        seed_(setup.seed()),
        centre_(setup.inputs()),
        present_(setup.classes()) {}

  void fit(const Training& training) {
    const std::size_t d = centre_.size();
    const std::vector<double> z = learn_scale(training.features());
    const SvmRows rows({z.data(), training.rows(), d});
    std::vector<std::vector<std::uint32_t>> of_class(present_.size());
    for (std::uint32_t r = 0; r < training.rows(); ++r) of_class[training.labels()[r]].push_back(r);
    for (std::uint32_t k = 0; k < present_.size(); ++k) {
      present_[k] = !of_class[k].empty();
      for (std::uint32_t l = 0; l < k; ++l) {
        if (present_[k] * present_[l] > 0) machines_.push_back({l, k});
      }
    }
    host_.parallel_for(machines_.size(), [&](std::size_t i) {
      Machine& machine = machines_[i];
      MachineTrainer(rows, settings_, of_class[machine.first], of_class[machine.second])
          .train(machine, Random(seed_, i));
    });

    // A row that several machines lean on is kept once.
    std::vector<std::uint32_t> kept(training.rows(), UINT32_MAX);
    for (Machine& machine : machines_) {
      for (std::uint32_t& vector : machine.vectors) {
        if (kept[vector] == UINT32_MAX) {
          kept[vector] = vectors_.size() / d;
          vectors_.insert(vectors_.end(), &z[vector * d], &z[vector * d] + d);
        }
        vector = kept[vector];
      }
    }
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    const std::size_t d = centre_.size();
    const Scratch<double> columns(d * batch);
    const Scratch<double> kernel(vectors_.size() / d * batch);
    for (std::size_t first = 0; first < rows.rows(); first += batch) {
      const std::size_t count = std::min(batch, rows.rows() - first);
      std::ranges::fill(columns, 0.0);
      for (std::size_t r = 0; r < count; ++r) scale(rows.row(first + r), &columns[r], batch);
      for (std::size_t v = 0; v < vectors_.size() / d; ++v) {
        simd::squared_distances(columns.data(), d, batch, &vectors_[v * d], &kernel[v * batch]);
      }
      for (double& value : kernel) value *= -settings_.gamma;
      simd::exp(kernel);
      couple(kernel.data(), degrees.slice(first, count));
    }
  }

  void add_class(const std::string& /*label*/) { present_.push_back(0); }
  void state(Archive& archive) {
    archive.fixed(centre_);
    archive.fixed(present_);
    archive(unit_, vectors_, machines_);
    for (const Machine& machine : machines_) {
      archive.require(machine.first < machine.second && machine.second < present_.size() &&
                      machine.vectors.size() == machine.coefficients.size());
      for (const std::size_t v : machine.vectors)
        archive.require(v < vectors_.size() / centre_.size());
    }
  }

 private:
  static constexpr std::size_t batch = 8;

  /// Centres the rows and brings their total variance to 1, keeping the features' proportions.
  std::vector<double> learn_scale(Matrix<const double> rows) {
    const std::size_t d = centre_.size();
    for (std::size_t i = 0; i < rows.rows() * d; ++i)
      centre_[i % d] += rows.data()[i] / rows.rows();
    double variance = 0;
    for (std::size_t i = 0; i < rows.rows() * d; ++i)
      variance += std::pow(rows.data()[i] - centre_[i % d], 2) / rows.rows();
    unit_ = variance > 0 ? 1 / std::sqrt(variance) : 1;
    std::vector<double> z(rows.rows() * d);
    for (std::size_t r = 0; r < rows.rows(); ++r) scale(rows.row(r), &z[r * d], 1);
    return z;
  }

  void scale(std::span<const double> row, double* out, std::size_t step) const {
    for (std::size_t j = 0; j < row.size(); ++j)
      out[j * step] = std::clamp((row[j] - centre_[j]) * unit_, -1e9, 1e9);
  }

  /// `kernel` is vectors x batch.
  void couple(const double* kernel, Matrix<double> degrees) const {
    for (const Machine& machine : machines_) {
      double odds[batch];
      std::ranges::fill(odds, machine.offset);
      for (std::size_t i = 0; i < machine.vectors.size(); ++i) {
        const double* values = kernel + machine.vectors[i] * batch;
        for (std::size_t r = 0; r < batch; ++r) odds[r] += machine.coefficients[i] * values[r];
      }
      for (double& value : odds) value = std::clamp(value, -30.0, 30.0);
      simd::exp(odds);
      for (std::size_t r = 0; r < degrees.rows(); ++r) {
        degrees(r, machine.first) += 1 / odds[r];
        degrees(r, machine.second) += odds[r];
      }
    }
    for (std::size_t r = 0; r < degrees.rows(); ++r) {
      for (std::size_t k = 0; k < present_.size(); ++k)
        degrees(r, k) = present_[k] / (1 + degrees(r, k));
    }
  }

  SvmSettings settings_;
  Host host_;
  std::uint64_t seed_;
  std::vector<double> centre_;
  double unit_ = 1;
  /// 1 for each class that had rows.
  std::vector<double> present_;
  std::vector<double> vectors_;
  std::vector<Machine> machines_;
};

}  // namespace moot
