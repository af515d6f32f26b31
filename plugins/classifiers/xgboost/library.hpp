// XGBoost's C API, opened on first use.
#pragma once

#include <dlfcn.h>
#include <xgboost/c_api.h>

#include <memory>
#include <stdexcept>
#include <string>

/// Calls a function of the API by its name, and throws if it fails.
#define MOOT_XGBOOST(function, ...) \
  ::moot::xgboost::check(::moot::xgboost::find<decltype(function)>(#function)(__VA_ARGS__))

namespace moot::xgboost {

template <class Function>
Function* find(const char* name) {
  static void* const library = dlopen(MOOT_XGBOOST_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  void* const found = library != nullptr ? dlsym(library, name) : nullptr;
  if (found == nullptr)
    throw std::runtime_error("cannot open " MOOT_XGBOOST_LIBRARY "; install XGBoost 1.7 or later");
  return reinterpret_cast<Function*>(found);
}

inline void check(int status) {
  if (status == 0) return;
  // A stack trace follows the first line.
  const std::string message = find<decltype(XGBGetLastError)>("XGBGetLastError")();
  throw std::runtime_error("XGBoost: " + message.substr(0, message.find('\n')));
}

/// A booster or a matrix.
using Handle = std::unique_ptr<void, int (*)(void*)>;

inline Handle own_booster(BoosterHandle booster) {
  return {booster, find<decltype(XGBoosterFree)>("XGBoosterFree")};
}
inline Handle own_matrix(DMatrixHandle matrix) {
  return {matrix, find<decltype(XGDMatrixFree)>("XGDMatrixFree")};
}

}  // namespace moot::xgboost
