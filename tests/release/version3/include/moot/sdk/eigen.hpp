// Opt-in: views of Moot's matrices for Eigen, which the plugin must then find and link itself.
#pragma once

#include <Eigen/Core>
#include <type_traits>

#include "moot/sdk/matrix.hpp"

namespace moot {

/// An Eigen::Map over the same memory, writable unless T is const.
template <class T>
auto as_eigen(Matrix<T> matrix) {
  using Plain =
      Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Plain, Plain>>(
      matrix.data(), static_cast<Eigen::Index>(matrix.rows()),
      static_cast<Eigen::Index>(matrix.columns()));
}

template <class T>
auto as_eigen(std::span<T> values) {
  using Plain = Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, 1>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Plain, Plain>>(
      values.data(), static_cast<Eigen::Index>(values.size()));
}

}  // namespace moot
