// Writing an updater: a belief about the weights b in p(k) = softmax_k(b . eta_k), where `eta` is
// classes x weights and its first row is zero. Besides what sdk/component.hpp lists, it has
//   void add_weights(const Prior&);       appends to the belief, which starts empty
//   void predict(Terms eta, std::span<double> probabilities) const;   what observe() would give
//   void observe(Terms eta, std::span<double> probabilities, Archive& payload);   takes one step
//   void learn(Terms eta, std::int32_t label, Time, Archive& payload);   loads what observe() saved
//   void belief(std::span<double> mean, std::span<double> deviation) const;
// It may have
//   void reset_weights(std::size_t first, const Prior&);   starts afresh with some of its weights
// and its learn() may take a last argument, `double row_weight`: how many times the row counts.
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

namespace detail {
template <class T>
concept LearnsWeighted = requires(T t, Terms eta, Archive payload) {
  t.learn(eta, std::int32_t{}, Time{}, payload, 1.0);
};
template <class T>
concept LearnsUnweighted =
    requires(T t, Terms eta, Archive payload) { t.learn(eta, std::int32_t{}, Time{}, payload); };
}  // namespace detail

template <class T>
concept Updater = requires(T t, const T fixed, const Prior prior, Terms eta, std::span<double> out,
                           Archive payload) {
  t.add_weights(prior);
  fixed.predict(eta, out);
  t.observe(eta, out, payload);
  requires detail::LearnsWeighted<T> || detail::LearnsUnweighted<T>;
  fixed.belief(out, out);
};

namespace detail {

template <class T>
struct UpdaterTables {
  static Terms view(const moot_terms* terms) {
    return {terms->eta, terms->classes, terms->weights};
  }

  static Prior view(const moot_prior* prior) {
    return {{prior->mean, prior->weights}, prior->variance, prior->nonnegative};
  }

  static constexpr auto reset_weights() -> decltype(moot_updater::reset_weights) {
    if constexpr (requires(T t, const Prior prior) { t.reset_weights(std::size_t{}, prior); }) {
      return [](void* self, std::size_t first, const moot_prior* prior, moot_error* error) {
        return guarded(error, [&] { as<T>(self).reset_weights(first, view(prior)); });
      };
    } else {
      return nullptr;
    }
  }

  MOOT_LOCAL static const void* table(const char* id) {
    static constexpr moot_updater main{
        sizeof(moot_updater),
        [](void* self, const moot_prior* prior, moot_error* error) {
          return guarded(error, [&] { as<T>(self).add_weights(view(prior)); });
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
            if constexpr (LearnsUnweighted<T>) {
              as<T>(self).learn(view(terms), label, time, payload);
            } else {
              const bool weighted =
                  MOOT_HAS(moot_terms, terms, row_weight) && terms->row_weight > 0;
              as<T>(self).learn(view(terms), label, time, payload,
                                weighted ? terms->row_weight : 1);
            }
          });
        },
        [](const void* self, std::size_t count, double* mean, double* deviation,
           moot_error* error) {
          return guarded(error, [&] { as<T>(self).belief({mean, count}, {deviation, count}); });
        },
        LearnsUnweighted<T> ? 0 : std::uint32_t{MOOT_USES_ROW_WEIGHTS},
        reset_weights()};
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
