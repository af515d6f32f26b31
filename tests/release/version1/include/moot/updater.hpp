// Writing an updater: a belief about the weights b in p(k) = softmax_k(b . eta_k), where `eta` is
// classes x weights and its first row is zero. Besides what sdk/component.hpp lists, it has
//   void add_weights(const Prior&);       appends to the belief, which starts empty
//   void predict(Terms eta, std::span<double> probabilities) const;   what observe() would give
//   void observe(Terms eta, std::span<double> probabilities, Archive& payload);   takes one step
//   void learn(Terms eta, std::int32_t label, Time, Archive& payload);   loads what observe() saved
//   void belief(std::span<double> mean, std::span<double> deviation) const;
#pragma once

#include "moot/sdk/component.hpp"

namespace moot {

using Terms = Matrix<const double>;

struct Prior {
  std::span<const double> mean;
  /// Of each weight, independently.
  double variance = 1;
  /// This many leading weights must stay >= 0. Throw if that cannot be done.
  std::size_t nonnegative = 0;
};

template <class T>
concept Updater = requires(T t, const T fixed, const Prior prior, Terms eta, std::span<double> out,
                           Archive payload) {
  t.add_weights(prior);
  fixed.predict(eta, out);
  t.observe(eta, out, payload);
  t.learn(eta, std::int32_t{}, Time{}, payload);
  fixed.belief(out, out);
};

namespace detail {

template <class T>
struct UpdaterTables {
  static Terms view(const moot_terms* terms) {
    return {terms->eta, terms->classes, terms->weights};
  }

  static const void* table(const char* id) {
    static constexpr moot_updater main{
        sizeof(moot_updater),
        [](void* self, const moot_prior* prior, moot_error* error) {
          return guarded(error, [&] {
            as<T>(self).add_weights(
                Prior{{prior->mean, prior->weights}, prior->variance, prior->nonnegative});
          });
        },
        [](const void* self, const moot_terms* terms, double* out, moot_error* error) {
          return guarded(error, [&] { as<T>(self).predict(view(terms), {out, terms->classes}); });
        },
        [](void* self, const moot_terms* terms, double* out, const moot_writer* writer,
           moot_error* error) {
          return guarded(error, [&] {
            Archive payload(writer);
            as<T>(self).observe(view(terms), {out, terms->classes}, payload);
          });
        },
        [](void* self, const moot_terms* terms, std::int32_t label, Time time, moot_bytes bytes,
           moot_error* error) {
          return guarded(error, [&] {
            Archive payload(bytes);
            as<T>(self).learn(view(terms), label, time, payload);
          });
        },
        [](const void* self, std::size_t count, double* mean, double* deviation,
           moot_error* error) {
          return guarded(error, [&] { as<T>(self).belief({mean, count}, {deviation, count}); });
        }};
    return is_table(id, MOOT_UPDATER_TABLE) ? &main : nullptr;
  }
};

}  // namespace detail

/// The entry for MOOT_PLUGIN.
template <class T>
const moot_component* updater() {
  static_assert(Updater<T>,
                "an updater needs add_weights(), predict() const, observe(), learn() and "
                "belief() const, as in moot/updater.hpp");
  if constexpr (Updater<T>) {
    return detail::component<T, detail::UpdaterTables<T>>(MOOT_UPDATER);
  } else {
    return nullptr;
  }
}

}  // namespace moot
