// Writing a classifier. Besides what sdk/component.hpp lists, it has
//   void predict(const Input& rows, Matrix<double> degrees) const;
// which fills rows x classes zeros with values >= 0; a row left at zero abstains. It may have
//   void fit(const Training&);                      absent for a model trained elsewhere
//   static constexpr bool takes_weights = true;     else the host resamples rows instead
//   static constexpr bool repeats_drawn_rows = true;   with it: rows drawn twice still come twice
//   static constexpr bool needs_spellings = true;   raw numbers also as written, in Input::text()
//   static constexpr bool relative_degrees = true;  if their sum means nothing, as with counts
//   static constexpr bool takes_sparse = true;      else sparse columns are reduced to numbers
//   static constexpr bool keeps_monotone = true;   for typed input: honours InputColumn::monotone
//   static constexpr InputKind input;               prepared if absent
//   std::optional<std::string_view> claim(std::string_view column) const;
//       for claimed input: the class that ends the name, or an empty view, if the column is its own
//   void learn(std::span<const double> row, std::int32_t label, Time);   to learn from a stream
//   void learn(const Input& row, std::int32_t label, Time);   the same, with texts and a weight
//   double stopping_share() const;                  to ask for Training::stopping_rows()
//   std::span<const double> stopping_curve() const;   with cut(): their loss after each step,
//   void cut(std::size_t steps);                      and going back to a step
//   void verify(const Input& sample) const;         without fit(): throws if it is set up wrongly
//   bool learns() const;                            true if absent
//   Matrix<const double> answers() const;           with locate(): every answer it can give,
//   void locate(const Input& rows, std::span<std::uint32_t> found) const;   and which each row gets
#pragma once

#include <optional>
#include <string_view>

#include "moot/sdk/component.hpp"
#include "moot/sdk/rows.hpp"

namespace moot {

enum class InputKind : std::uint32_t {
  prepared = MOOT_PREPARED_INPUT,
  raw = MOOT_RAW_INPUT,
  claimed = MOOT_CLAIMED_INPUT,
  /// Numbers with their gaps, category codes and dates, as Setup::input_columns() describes them.
  typed = MOOT_TYPED_INPUT
};

template <class T>
concept Classifier =
    requires(const T t, const Input rows, Matrix<double> degrees) { t.predict(rows, degrees); };

namespace detail {

template <class T>
struct ClassifierTables {
  static constexpr bool fits = requires(T t, const Training training) { t.fit(training); };
  static constexpr bool claims = requires(const T t) { t.claim(std::string_view()); };
  static constexpr bool learns_values =
      requires(T t, std::span<const double> row) { t.learn(row, std::int32_t{}, Time{}); };
  static constexpr bool online =
      learns_values || requires(T t, const Input row) { t.learn(row, std::int32_t{}, Time{}); };
  static constexpr bool looks_up = requires(const T t) { t.answers(); };
  static_assert(fits || lacks_fit<T>, "expected a public: void fit(const moot::Training&);");
  static_assert(
      online || lacks_learn<T>,
      "expected a public: void learn(std::span<const double>, std::int32_t, moot::Time);");

  static constexpr moot_classifier main_table() {
    moot_classifier made{};
    made.size = sizeof made;
    made.flags = monotone_flag<T>();
    if constexpr (requires { InputKind{T::input}; }) made.input = std::uint32_t(T::input);
    if constexpr (requires { T::takes_weights; }) {
      if (T::takes_weights) made.flags |= MOOT_TAKES_WEIGHTS;
      if (T::takes_weights && online && !learns_values) made.flags |= MOOT_LEARNS_WEIGHTS;
    }
    if constexpr (requires { T::repeats_drawn_rows; }) {
      if (T::repeats_drawn_rows) made.flags |= MOOT_REPEATS_DRAWN_ROWS;
    }
    if constexpr (requires { T::needs_spellings; }) {
      if (T::needs_spellings) made.flags |= MOOT_NEEDS_SPELLINGS;
    }
    if constexpr (requires { T::takes_sparse; }) {
      if (T::takes_sparse) made.flags |= MOOT_TAKES_SPARSE;
    }
    if constexpr (requires { T::relative_degrees; }) {
      if (T::relative_degrees) made.flags |= MOOT_RELATIVE_DEGREES;
    }
    if constexpr (requires(const T t) { double{t.stopping_share()}; }) {
      made.stopping_share = [](const void* self) noexcept -> double {
        return as<T>(self).stopping_share();
      };
    }
    made.predict = [](const void* self, const moot_rows* rows, double* degrees, moot_error* error) {
      return guarded(error, [&] {
        as<T>(self).predict(Input(rows), Matrix<double>(degrees, rows->count, rows->classes));
      });
    };
    if constexpr (fits) {
      made.fit = [](void* self, const moot_training* training, moot_error* error) {
        return guarded(error, [&] { as<T>(self).fit(Training(training)); });
      };
    }
    if constexpr (requires(const T t, const Input rows) { t.verify(rows); }) {
      made.verify = [](const void* self, const moot_rows* rows, moot_error* error) {
        return guarded(error, [&] { as<T>(self).verify(Input(rows)); });
      };
    }
    if constexpr (claims) {
      made.claim = [](const void* self, const char* column, const char** label) noexcept {
        const std::optional<std::string_view> claimed = as<T>(self).claim(column);
        if (claimed && !claimed->empty()) *label = claimed->data();
        return std::int32_t{claimed ? 1 : 0};
      };
    }
    return made;
  }

  MOOT_LOCAL static const void* table(const char* id) {
    if constexpr (online) {
      static constexpr moot_online_classifier learning{
          sizeof(moot_online_classifier),
          []([[maybe_unused]] const void* self) noexcept -> std::int32_t {
            if constexpr (requires(const T t) { t.learns(); }) {
              return as<T>(self).learns();
            } else {
              static_assert(lacks_learns<T>, "expected a public: bool learns() const;");
              return 1;
            }
          },
          [](void* self, const moot_rows* row, std::int32_t label, Time time, moot_error* error) {
            return guarded(error, [&] {
              if constexpr (learns_values) {
                as<T>(self).learn(Input(row).row(0), label, time);
              } else {
                as<T>(self).learn(Input(row), label, time);
              }
            });
          }};
      if (is_table(id, MOOT_ONLINE_CLASSIFIER_TABLE)) return &learning;
    }
    if constexpr (looks_up) {
      static constexpr moot_lookup lookup{
          sizeof(moot_lookup),
          [](const void* self, std::size_t* rows, std::size_t* classes) noexcept {
            const Matrix<const double> answers = as<T>(self).answers();
            *rows = answers.rows();
            *classes = answers.columns();
            return answers.data();
          },
          [](const void* self, const moot_rows* rows, std::uint32_t* found, moot_error* error) {
            return guarded(error, [&] { as<T>(self).locate(Input(rows), {found, rows->count}); });
          }};
      if (is_table(id, MOOT_LOOKUP_TABLE)) return &lookup;
    }
    if constexpr (requires(const T t) { t.stopping_curve(); }) {
      static constexpr moot_stopping_curve curve{
          sizeof(moot_stopping_curve),
          [](const void* self, std::size_t* count) noexcept {
            const std::span<const double> losses = as<T>(self).stopping_curve();
            *count = losses.size();
            return losses.data();
          },
          [](void* self, std::size_t steps, moot_error* error) {
            return guarded(error, [&] { as<T>(self).cut(steps); });
          }};
      if (is_table(id, MOOT_STOPPING_CURVE_TABLE)) return &curve;
    }
    static constexpr moot_classifier main = main_table();
    return is_table(id, MOOT_CLASSIFIER_TABLE) ? &main : nullptr;
  }
};

}  // namespace detail

/// The entry for MOOT_PLUGIN.
template <class T>
const moot_component* classifier() {
  static_assert(
      Classifier<T>,
      "a classifier needs: void predict(const moot::Input&, moot::Matrix<double>) const;");
  if constexpr (Classifier<T>) {
    return detail::component<T, detail::ClassifierTables<T>>(MOOT_CLASSIFIER);
  } else {
    return nullptr;
  }
}

}  // namespace moot
