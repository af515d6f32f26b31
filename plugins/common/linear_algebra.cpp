#include "common/linear_algebra.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>

#include "moot/sdk/eigen.hpp"

namespace moot {
namespace {

/// Row-major memory read as column-major: the transpose, in the layout that Eigen works on in
/// place.
Eigen::Map<Eigen::MatrixXd> transposed(Matrix<double> matrix) {
  return {matrix.data(), static_cast<Eigen::Index>(matrix.columns()),
          static_cast<Eigen::Index>(matrix.rows())};
}

}  // namespace

bool cholesky(Matrix<double> matrix, double least_variance) {
  auto view = transposed(matrix);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(view);
  bool sound = factor.info() == Eigen::Success;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    sound = sound && matrix(i, i) * matrix(i, i) > least_variance;
    for (std::size_t j = 0; j < i; ++j) matrix(i, j) = std::exchange(matrix(j, i), 0);
  }
  return sound;
}

void solve_cholesky(Matrix<const double> factor, Matrix<double> rows) {
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    auto x = as_eigen(rows.row(r));
    as_eigen(factor).triangularView<Eigen::Lower>().solveInPlace(x);
    as_eigen(factor).transpose().triangularView<Eigen::Upper>().solveInPlace(x);
  }
}

void invert_lower(Matrix<const double> factor, Matrix<double> inverse) {
  auto view = as_eigen(inverse);
  view.setIdentity();
  as_eigen(factor).triangularView<Eigen::Lower>().solveInPlace(view);
}

void solve(Matrix<double> a, Matrix<double> right) {
  const Eigen::MatrixXd solution =
      Eigen::MatrixXd(as_eigen(a)).partialPivLu().solve(Eigen::MatrixXd(as_eigen(right)));
  as_eigen(right) = solution;
}

std::vector<double> eigen_decompose(Matrix<double> matrix) {
  auto view = transposed(matrix);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solved(view);
  view = solved.eigenvectors().rowwise().reverse();
  const Eigen::VectorXd values = solved.eigenvalues().reverse();
  return {values.begin(), values.end()};
}

}  // namespace moot
