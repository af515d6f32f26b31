// Dense solvers. Eigen stays behind these, which keeps the other files quick to compile.
#pragma once

#include <vector>

#include "moot/sdk/matrix.hpp"

namespace moot {

/// Replaces a symmetric matrix by its lower Cholesky factor. False, leaving it spoilt, if any
/// variable keeps less than `least_variance` given those before it.
bool cholesky(Matrix<double> matrix, double least_variance = 0);

/// Replaces each row b of `rows` by the x with L L' x = b.
void solve_cholesky(Matrix<const double> factor, Matrix<double> rows);

void invert_lower(Matrix<const double> factor, Matrix<double> inverse);

/// Replaces `right` by the X with A X = right, and spoils A.
void solve(Matrix<double> a, Matrix<double> right);

/// The eigenvalues of a symmetric matrix, largest first. Its rows become their eigenvectors.
std::vector<double> eigen_decompose(Matrix<double> matrix);

}  // namespace moot
