// The negative log posterior of the constant logistic combiner on some rows, and its derivatives.
//
// A class's terms are those of the members, which are dense, and a 1 for its own intercept. The
// intercepts are kept apart, so that a row costs in proportion to the classes.
#pragma once

#include "aggregators/logistic_terms.hpp"

namespace moot {

class LogisticLoss {
 public:
  /// Up to this many classes, the Hessian couples every pair of intercepts.
  static constexpr std::size_t few_classes = 64;

  struct Derivatives {
    explicit Derivatives(std::size_t size) : gradient(size), hessian(size * size) {}
    double loss = 0;
    std::vector<double> gradient;
    std::vector<double> hessian;
  };

  /// It leaves out the members that answer no row, on whose weights the rows have nothing to say.
  LogisticLoss(Host host, const LogisticTerms& whole, const Block& block)
      : host_(host),
        block_(block),
        members_(answering_members(block)),
        terms_(whole.of_members(members_)),
        places_(whole.places_of(members_)),
        confidences_(whole.confidences(block)),
        prior_(own_weights(whole.prior_mean(block))) {}

  [[nodiscard]] const LogisticTerms& terms() const { return terms_; }
  /// From the weights of the whole team to its own, and back.
  [[nodiscard]] std::vector<double> own_weights(std::span<const double> whole) const {
    std::vector<double> own;
    own.reserve(places_.size());
    for (const std::size_t place : places_) own.push_back(whole[place]);
    return own;
  }
  void put_weights(std::span<const double> own, std::span<double> whole) const {
    for (std::size_t i = 0; i < own.size(); ++i) whole[places_[i]] = own[i];
  }

  [[nodiscard]] Derivatives at(std::span<const double> weights) const {
    const std::size_t size = weights.size();
    const std::size_t rows = block_.rows();
    std::vector<Derivatives> parts(std::min<std::size_t>(8, 1 + rows / 512), Derivatives(size));
    host_.parallel_for(parts.size(), [&](std::size_t i) {
      add_rows(rows * i / parts.size(), rows * (i + 1) / parts.size(), weights, parts[i]);
    });
    Derivatives total(size);
    for (const Derivatives& part : parts) {
      total.loss += part.loss;
      for (std::size_t i = 0; i < size; ++i) total.gradient[i] += part.gradient[i];
      for (std::size_t i = 0; i < total.hessian.size(); ++i) total.hessian[i] += part.hessian[i];
    }
    const double precision = 1 / terms_.prior_variance();
    for (std::size_t i = 0; i < size; ++i) {
      total.loss += precision * std::pow(weights[i] - prior_[i], 2) / 2;
      total.gradient[i] += precision * (weights[i] - prior_[i]);
      total.hessian[i * (size + 1)] += precision;
      for (std::size_t j = 0; j < i; ++j) total.hessian[j * size + i] = total.hessian[i * size + j];
    }
    return total;
  }

 private:
  /// The Hessian only steers, so it can do without the many classes that are all but ruled out.
  static constexpr double ruled_out = 1e-5;

  /// There is always one.
  static std::vector<std::size_t> answering_members(const Block& block) {
    std::vector<std::size_t> members;
    for (std::size_t m = 0; m < block.members(); ++m) {
      std::size_t r = 0;
      while (r < block.rows() && !block.answered(r, m)) ++r;
      if (r < block.rows()) members.push_back(m);
    }
    if (members.empty()) members.push_back(0);
    return members;
  }

  void fill(std::size_t row, Matrix<double> eta) const {
    const Scratch<const double*> degrees(members_.size());
    const Scratch<std::int32_t> votes(members_.size());
    const Scratch<double> confidences(members_.size());
    for (std::size_t i = 0; i < members_.size(); ++i) {
      degrees[i] = block_.degrees(row, members_[i]).data();
      votes[i] = block_.vote(row, members_[i]);
      confidences[i] = confidences_.empty() ? 0 : confidences_(row, members_[i]);
    }
    terms_.fill(degrees.data(), votes.data(), confidences.data(), eta);
  }

  /// Fills the lower triangle of the Hessian.
  void add_rows(std::size_t first, std::size_t last, std::span<const double> weights,
                Derivatives& sums) const {
    const std::size_t dense = terms_.member_terms();
    const std::size_t width = simd::padded(dense);
    std::vector<double> memory(block_.classes() * dense);
    const Matrix<double> eta(memory.data(), block_.classes(), dense);
    std::vector<double> p(block_.classes());
    std::vector<double> roots;
    std::vector<double> products(dense * width);
    for (std::size_t r = first; r < last; ++r) {
      fill(r, eta);
      terms_.scores(eta, weights, p);
      const double weight = block_.row_weight(r);
      const auto label = static_cast<std::size_t>(block_.label(r));
      sums.loss += weight * (largest(p) - p[label]);
      softmax(p);
      sums.loss -= weight * std::log(largest(p));
      centre(eta, p);
      for (std::size_t i = 0; i < dense; ++i) sums.gradient[i] -= weight * eta(label, i);
      for (std::size_t k = 0; k < p.size(); ++k) {
        if (p[k] < ruled_out) continue;
        roots.resize(roots.size() + width);
        double* root = &roots[roots.size() - width];
        const double scale = std::sqrt(weight * p[k]);
        for (std::size_t i = 0; i < dense; ++i) root[i] = scale * eta(k, i);
      }
      if (terms_.has_intercept()) add_intercepts(eta, p, label, weight, sums);
      if (roots.size() < 64 * width && r + 1 < last) continue;
      simd::multiply_add({roots.data(), 1, width}, roots.data(), products.data(), dense,
                         roots.size() / width, width);
      roots.clear();
    }
    for (std::size_t i = 0; i < dense; ++i)
      std::copy_n(&products[i * width], i + 1, &sums.hessian[i * weights.size()]);
  }

  /// Takes from each class's terms their mean under `p`.
  static void centre(Matrix<double> eta, std::span<const double> p) {
    const Scratch<double> mean(eta.columns(), 0.0);
    for (std::size_t k = 0; k < p.size(); ++k) {
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += p[k] * eta(k, i);
    }
    for (std::size_t k = 0; k < p.size(); ++k) {
      for (std::size_t i = 0; i < mean.size(); ++i) eta(k, i) -= mean[i];
    }
  }

  /// Two intercepts are coupled by -p_j p_k. Among many classes that is counted only for the likely
  /// ones; leaving the rest out overstates the curvature, which shortens a step and no more.
  static void add_intercepts(Matrix<const double> eta, std::span<const double> p, std::size_t label,
                             double weight, Derivatives& sums) {
    const double least = p.size() <= few_classes ? ruled_out : 1.0 / few_classes;
    const std::size_t size = sums.gradient.size();
    const std::size_t before = eta.columns() - 1;
    std::size_t likely[few_classes + 1];
    std::size_t count = 0;
    for (std::size_t k = 1; k < p.size(); ++k) {
      sums.gradient[before + k] += weight * (p[k] - (k == label ? 1 : 0));
      if (p[k] < ruled_out) continue;
      double* row = &sums.hessian[(before + k) * size];
      for (std::size_t i = 0; i < eta.columns(); ++i) row[i] += weight * p[k] * eta(k, i);
      row[before + k] += weight * p[k];
      if (p[k] < least || count > few_classes) continue;
      likely[count++] = k;
      for (const std::size_t j : std::span(likely, count)) row[before + j] -= weight * p[k] * p[j];
    }
  }

  Host host_;
  Block block_;
  std::vector<std::size_t> members_;
  LogisticTerms terms_;
  std::vector<std::size_t> places_;
  Matrix<const double> confidences_;
  std::vector<double> prior_;
};

}  // namespace moot
