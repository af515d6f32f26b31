// The logistic combiner with constant weights: the posterior mode on the validation rows, under the
// same Gaussian prior as the dynamic one, found by Newton steps.
#pragma once

#include "aggregators/logistic_terms.hpp"
#include "common/linear_algebra.hpp"

namespace moot {

class ConstantLogistic {
 public:
  static constexpr const char* name = "logistic";
  static constexpr const char* help = "logistic weights, fitted once to the validation rows";
  static constexpr bool takes_weights = true;
  static Parameters parameters() { return LogisticTerms::parameters(0.2); }

  explicit ConstantLogistic(const Setup& setup)
      : host_(setup.host()), terms_(setup), weights_(terms_.size()) {}

  void fit(const Block& validation) {
    const std::vector<double> prior = terms_.prior_mean(validation);
    weights_ = projected(prior);
    if (terms_.prior_variance() == 0) return;
    Fit here = evaluate(validation, prior, weights_);
    for (int round = 0; round < 100; ++round) {
      const std::vector<double> step = newton_step(here);
      if (dot(step, here.gradient) < 1e-9 * (1 + here.loss)) break;
      bool improved = false;
      for (int halvings = 0; halvings < 30 && !improved; ++halvings) {
        std::vector<double> trial = weights_;
        for (std::size_t i = 0; i < trial.size(); ++i) trial[i] -= std::ldexp(step[i], -halvings);
        trial = projected(trial);
        Fit there = evaluate(validation, prior, trial);
        improved = there.loss < here.loss;
        if (improved) std::tie(weights_, here) = std::pair(trial, std::move(there));
      }
      if (!improved) break;
    }
  }

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    const Matrix<const double> confidences = terms_.confidences(block);
    const Scratch<double> memory(block.classes() * terms_.size());
    const Matrix<double> eta(memory.data(), block.classes(), terms_.size());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      terms_.fill(block, r, confidences, eta);
      for (std::size_t k = 0; k < eta.rows(); ++k) probabilities(r, k) = dot(weights_, eta.row(k));
    }
    exponentiate_rows(probabilities);
    terms_.explain(block, weights_, shown);
  }

  void report(const Figures& figures) const {
    for (std::size_t i = 0; i < weights_.size(); ++i) figures.put(terms_.name(i), weights_[i]);
  }
  void add_class(const std::string& label) {
    terms_.add_class(label);
    weights_.resize(terms_.size());
  }
  void state(Archive& archive) { archive.fixed(weights_); }

 private:
  /// The negative log posterior and its derivatives. The Hessian's rows are padded.
  struct Fit {
    explicit Fit(std::size_t size) : gradient(size), hessian(size * simd::padded(size)) {}
    double loss = 0;
    std::vector<double> gradient;
    std::vector<double> hessian;
  };

  [[nodiscard]] std::vector<double> projected(std::vector<double> weights) const {
    for (std::size_t i = 0; i < terms_.nonnegative(); ++i) weights[i] = std::max(weights[i], 0.0);
    return weights;
  }

  void add_rows(const Block& block, Matrix<const double> confidences, std::size_t first,
                std::size_t last, std::span<const double> weights, Fit& fit) const {
    const std::size_t size = weights.size();
    const std::size_t width = simd::padded(size);
    std::vector<double> memory(block.classes() * size);
    const Matrix<double> eta(memory.data(), block.classes(), size);
    std::vector<double> p(block.classes());
    std::vector<double> mean(size);
    std::vector<double> roots;
    for (std::size_t r = first; r < last; ++r) {
      terms_.fill(block, r, confidences, eta);
      for (std::size_t k = 0; k < p.size(); ++k) p[k] = dot(weights, eta.row(k));
      const double weight = block.row_weight(r);
      fit.loss += weight * (largest(p) - p[block.label(r)]);
      softmax(p);
      fit.loss -= weight * std::log(largest(p));
      std::ranges::fill(mean, 0.0);
      for (std::size_t k = 0; k < p.size(); ++k) {
        for (std::size_t i = 0; i < size; ++i) mean[i] += p[k] * eta(k, i);
      }
      for (std::size_t i = 0; i < size; ++i)
        fit.gradient[i] += weight * (mean[i] - eta(block.label(r), i));
      // The Hessian only steers, so it can do without the many classes that are all but ruled out.
      for (std::size_t k = 0; k < p.size(); ++k) {
        if (p[k] < 1e-5) continue;
        roots.resize(roots.size() + width);
        double* root = &roots[roots.size() - width];
        for (std::size_t i = 0; i < size; ++i)
          root[i] = std::sqrt(weight * p[k]) * (eta(k, i) - mean[i]);
      }
      if (roots.size() < 64 * width && r + 1 < last) continue;
      simd::multiply_add({roots.data(), 1, width}, roots.data(), fit.hessian.data(), size,
                         roots.size() / width, width);
      roots.clear();
    }
  }

  [[nodiscard]] Fit evaluate(const Block& block, std::span<const double> prior,
                             std::span<const double> weights) const {
    const Matrix<const double> confidences = terms_.confidences(block);
    const std::size_t size = weights.size();
    std::vector<Fit> parts(std::min<std::size_t>(8, 1 + block.rows() / 512), Fit(size));
    host_.parallel_for(parts.size(), [&](std::size_t i) {
      add_rows(block, confidences, block.rows() * i / parts.size(),
               block.rows() * (i + 1) / parts.size(), weights, parts[i]);
    });
    Fit total(size);
    for (const Fit& part : parts) {
      total.loss += part.loss;
      for (std::size_t i = 0; i < size; ++i) total.gradient[i] += part.gradient[i];
      for (std::size_t i = 0; i < total.hessian.size(); ++i) total.hessian[i] += part.hessian[i];
    }
    const double precision = 1 / terms_.prior_variance();
    for (std::size_t i = 0; i < size; ++i) {
      total.loss += precision * std::pow(weights[i] - prior[i], 2) / 2;
      total.gradient[i] += precision * (weights[i] - prior[i]);
      total.hessian[i * (simd::padded(size) + 1)] += precision;
    }
    return total;
  }

  /// Over the weights that are free: one held at 0 by the constraint stays there.
  [[nodiscard]] std::vector<double> newton_step(const Fit& fit) const {
    const std::size_t size = weights_.size();
    const auto held = [&](std::size_t i) {
      return i < terms_.nonnegative() && weights_[i] <= 1e-12 && fit.gradient[i] > 0;
    };
    std::vector<double> system(size * size);
    std::vector<double> step(size);
    for (std::size_t i = 0; i < size; ++i) {
      step[i] = held(i) ? 0 : fit.gradient[i];
      for (std::size_t j = 0; j < size; ++j) {
        system[i * size + j] =
            i != j && (held(i) || held(j)) ? 0 : fit.hessian[i * simd::padded(size) + j];
      }
    }
    solve({system.data(), size, size}, {step.data(), size, 1});
    return step;
  }

  Host host_;
  LogisticTerms terms_;
  std::vector<double> weights_;
};

}  // namespace moot
