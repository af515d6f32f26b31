// Distances. All but Manhattan are Euclidean after a transform of the points.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "moot/abi/host.h"
#include "moot/sdk/archive.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {

class DistanceMetric {
 public:
  DistanceMetric() = default;
  /// Mahalanobis takes its covariance from `points`.
  DistanceMetric(std::uint32_t kind, Matrix<const double> points);

  [[nodiscard]] bool is_euclidean() const { return kind_ != MOOT_MANHATTAN; }
  void transform(Matrix<const double> rows, double* out) const;
  /// Sums each listed point's squared (Manhattan: absolute) differences from the query, from the
  /// first column to the last.
  void sums(const double* query, Matrix<const double> points,
            const std::vector<std::uint32_t>& listed, double* out) const;
  [[nodiscard]] double distance(double sum) const {
    if (kind_ == MOOT_MANHATTAN) return sum;
    return kind_ == MOOT_COSINE ? sum / 2 : std::sqrt(sum);
  }

  void state(Archive& archive) { archive(kind_, centre_, whitening_); }
  [[nodiscard]] bool suits(std::size_t columns) const;

 private:
  std::uint32_t kind_ = MOOT_EUCLIDEAN;
  std::vector<double> centre_;
  /// Lower triangular, columns x columns.
  std::vector<double> whitening_;
};

}  // namespace moot
