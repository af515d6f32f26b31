#include "system/neighbours/metric.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "core/base/fail.hpp"
#include "moot/sdk/eigen.hpp"

namespace moot {
namespace {

constexpr std::size_t most_whitened_columns = 5000;

void unit_length(std::span<const double> row, double* out) {
  double largest = 0;
  for (const double value : row) largest = std::max(largest, std::abs(value));
  double squares = 0;
  for (std::size_t j = 0; j < row.size(); ++j) {
    out[j] = largest > 0 ? row[j] / largest : 0;
    squares += out[j] * out[j];
  }
  for (std::size_t j = 0; j < row.size() && largest > 0; ++j) out[j] /= std::sqrt(squares);
}

/// Four points at a time: each sum keeps its order, and the four overlap in the processor.
template <class Term>
void interleaved_sums(const double* query, Matrix<const double> points,
                      const std::vector<std::uint32_t>& listed, double* out, const Term& term) {
  constexpr std::size_t ways = 4;
  const std::size_t fetched = std::min<std::size_t>(points.columns(), 40);
  for (const std::uint32_t slot : listed) {
    const double* point = points.row(slot).data();
    for (std::size_t j = 0; j < fetched; j += 8) __builtin_prefetch(point + j);
    __builtin_prefetch(point + fetched - 1);
  }
  for (std::size_t i = 0; i < listed.size(); i += ways) {
    const double* point[ways];
    double sum[ways] = {};
    for (std::size_t w = 0; w < ways; ++w) {
      point[w] = points.row(listed[std::min(i + w, listed.size() - 1)]).data();
    }
    for (std::size_t j = 0; j < points.columns(); ++j) {
      for (std::size_t w = 0; w < ways; ++w) sum[w] += term(query[j] - point[w][j]);
    }
    for (std::size_t w = 0; w < ways; ++w) out[std::min(i + w, listed.size() - 1)] = sum[w];
  }
}

}  // namespace

DistanceMetric::DistanceMetric(std::uint32_t kind, Matrix<const double> points) : kind_(kind) {
  if (kind > MOOT_MAHALANOBIS) fail("unknown metric {}", kind);
  if (kind != MOOT_MAHALANOBIS) return;
  const std::size_t columns = points.columns();
  if (columns > most_whitened_columns) {
    fail("the Mahalanobis distance takes at most {} features", most_whitened_columns);
  }
  centre_.resize(columns);
  whitening_.resize(columns * columns);
  auto whitening = as_eigen(Matrix<double>(whitening_.data(), columns, columns));
  whitening.setIdentity();
  if (points.rows() < 2) return;

  as_eigen(std::span(centre_)) = as_eigen(points).colwise().mean().transpose();
  Eigen::MatrixXd centred = as_eigen(points).rowwise() - as_eigen(std::span(centre_)).transpose();
  // Each column is brought to unit size, so that one small ridge suits all of them.
  Eigen::VectorXd units = centred.cwiseAbs().colwise().maxCoeff().transpose();
  units = (units.array() > 1e-300).select(units.cwiseInverse(), 1.0);
  centred *= units.asDiagonal();
  Eigen::MatrixXd covariance = centred.transpose() * centred / (points.rows() - 1.0);
  covariance.diagonal() =
      (covariance.diagonal().array() > 0).select(covariance.diagonal() * (1 + 1e-9), 1.0);
  whitening = covariance.llt().matrixL().solve(Eigen::MatrixXd(units.asDiagonal()));
}

void DistanceMetric::transform(Matrix<const double> rows, double* out) const {
  const std::size_t columns = rows.columns();
  if (kind_ == MOOT_EUCLIDEAN || kind_ == MOOT_MANHATTAN) {
    std::copy_n(rows.data(), rows.rows() * columns, out);
    return;
  }
  for (std::size_t r = 0; r < rows.rows(); ++r, out += columns) {
    if (kind_ == MOOT_COSINE) {
      unit_length(rows.row(r), out);
      continue;
    }
    for (std::size_t i = 0; i < columns; ++i) {
      double sum = 0;
      for (std::size_t j = 0; j <= i; ++j) {
        sum += whitening_[i * columns + j] * (rows(r, j) - centre_[j]);
      }
      out[i] = std::isfinite(sum) ? sum : 1e300;
    }
  }
}

void DistanceMetric::sums(const double* query, Matrix<const double> points,
                          const std::vector<std::uint32_t>& listed, double* out) const {
  if (kind_ == MOOT_MANHATTAN) {
    interleaved_sums(query, points, listed, out, [](double gap) { return std::abs(gap); });
  } else {
    interleaved_sums(query, points, listed, out, [](double gap) { return gap * gap; });
  }
}

bool DistanceMetric::suits(std::size_t columns) const {
  return kind_ < MOOT_MAHALANOBIS || (kind_ == MOOT_MAHALANOBIS && centre_.size() == columns &&
                                      whitening_.size() == columns * columns);
}

}  // namespace moot
