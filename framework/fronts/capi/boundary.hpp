// What the functions of the C API share: the insides of its handles, and conversions.
#pragma once

#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/sized.hpp"
#include "fronts/capi/object_mutex.hpp"
#include "moot/host.h"
#include "moot/host/model.hpp"

struct moot_registry {
  moot::Registry registry;
};
struct moot_system {
  moot::System system;
};
struct moot_dataset {
  moot::Dataset data;
};
struct moot_model {
  moot::Model model;
  mutable moot::capi::ObjectMutex mutex;
};

namespace moot::capi {

/// The exception being handled, as a failure.
moot_failure* current_failure() noexcept;

template <class Body>
moot_failure* attempt(const Body& body) noexcept {
  try {
    std::optional<CallScope> without_call;
    if (CurrentCall::scope() == nullptr) without_call.emplace(Call{.spell_option = spell_as_flag});
    body();
    return nullptr;
  } catch (...) {
    return current_failure();
  }
}

/// Runs body(model) while no thread changes the model.
template <class Body>
moot_failure* reading(const moot_model* handle, const Body& body) noexcept {
  return attempt([&] {
    const std::shared_lock lock(handle->mutex);
    body(handle->model);
  });
}

/// Runs body(model) while no other thread uses the model.
template <class Body>
moot_failure* changing(moot_model* handle, const Body& body) noexcept {
  return attempt([&] {
    const std::scoped_lock lock(handle->mutex);
    body(handle->model);
  });
}

/// Refuses a struct that is too short to hold the fields that have no default.
void require_size(std::size_t size, std::size_t least, const char* type);
/// Refuses a number that is none of the enumeration's, which end with `last`.
template <class Enumeration>
Enumeration enumerator(std::int32_t number, Enumeration last, const char* what) {
  if (number < 0 || number > static_cast<std::int32_t>(last))
    fail<WrongCall>("there is no {} {}", what, number);
  return static_cast<Enumeration>(number);
}
/// Refuses rows of another shape than the model's.
Rows rows_for(const Model& model, const moot_rows& rows);
void put_figures(const std::vector<Figure>& figures, const moot_figures& out);
std::vector<std::string> strings_of(moot_texts texts);
moot_buffer buffer_of(std::string_view bytes);
moot_buffer list_buffer(const std::vector<std::string>& items);

}  // namespace moot::capi
