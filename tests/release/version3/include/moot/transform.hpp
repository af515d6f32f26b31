// Writing a transform, which turns columns into other columns. It is given those of the types that
// it takes, which Setup::input_columns() describes, and its outputs replace them. Besides what
// sdk/component.hpp lists, it has
//   std::vector<InputColumn> outputs() const;       asked after fit() or loading
//   void apply(const Input& rows, Matrix<double> cells) const;   fills rows x outputs zeros
// and may have
//   void fit(const Training&);                      there may be no rows; the weights may differ
//   static constexpr InputType takes[];             numbers and dates if absent
//   static constexpr bool takes_gaps = true;        else the host fills missing numbers first
//   static constexpr bool gives_sparse = true;      to fill sparse outputs by Input::store()
//   bool keeps_input(std::size_t input) const;      true if its outputs are added to that input
//   static constexpr bool uses_labels = true;       it is then fitted anew for each member and fold
//   void apply_training(const Training&, Matrix<double> cells) const;
//       with uses_labels: in place of apply() for the rows of fit(), to leave a row's own label out
//   void learn(const Input& row, std::int32_t label, Time);   to learn from a stream
#pragma once

#include "moot/sdk/component.hpp"
#include "moot/sdk/rows.hpp"

namespace moot {

template <class T>
concept Transform = requires(const T t, const Input rows, Matrix<double> cells) {
  std::vector<InputColumn>(t.outputs());
  t.apply(rows, cells);
};

namespace detail {

inline void add_column(const moot_column_list& list, const InputColumn& column) {
  std::vector<const char*> levels;
  levels.reserve(column.levels.size());
  for (const std::string& level : column.levels) levels.push_back(level.c_str());
  const moot_column_info info{sizeof info,
                              column.name.c_str(),
                              static_cast<std::uint32_t>(column.type),
                              column.has_gaps ? 1U : 0U,
                              levels.size(),
                              levels.data(),
                              column.source ? *column.source + 1 : 0,
                              column.width};
  call(list.add, list.context, &info);
}

template <class T>
struct TransformTables {
  static constexpr bool fits = requires(T t, const Training training) { t.fit(training); };
  static constexpr bool cross_fits =
      requires(const T t, const Training training, Matrix<double> cells) {
        t.apply_training(training, cells);
      };
  static constexpr bool online =
      requires(T t, const Input row) { t.learn(row, std::int32_t{}, Time{}); };
  static_assert(fits || lacks_fit<T>, "expected a public: void fit(const moot::Training&);");
  static_assert(
      cross_fits || !requires { &T::apply_training; },
      "expected: void apply_training(const moot::Training&, moot::Matrix<double>) const;");
  static_assert(online || lacks_learn<T>,
                "expected a public: void learn(const moot::Input&, std::int32_t, moot::Time);");

  static constexpr moot_transform main_table() {
    moot_transform made{};
    made.size = sizeof made;
    if constexpr (requires { T::takes; }) {
      for (const InputType type : T::takes) made.types |= 1U << static_cast<std::uint32_t>(type);
    } else {
      made.types = 1U << MOOT_NUMBER_COLUMN | 1U << MOOT_DATE_COLUMN;
    }
    if constexpr (requires { T::takes_gaps; }) {
      if (T::takes_gaps) made.flags |= MOOT_TAKES_GAPS;
    }
    if constexpr (requires { T::gives_sparse; }) {
      if (T::gives_sparse) made.flags |= MOOT_GIVES_SPARSE;
    }
    if constexpr (requires { T::uses_labels; }) {
      if (T::uses_labels) made.flags |= MOOT_USES_LABELS;
    }
    made.outputs = [](const void* self, const moot_column_list* list, moot_error* error) {
      return guarded(error, [&] {
        for (const InputColumn& column : as<T>(self).outputs()) add_column(*list, column);
      });
    };
    made.apply = [](const void* self, const moot_rows* rows, std::size_t outputs, double* cells,
                    moot_error* error) {
      return guarded(error, [&] {
        as<T>(self).apply(Input(rows), Matrix<double>(cells, rows->count, outputs));
      });
    };
    if constexpr (requires(const T t) { bool{t.keeps_input(std::size_t{})}; }) {
      made.keeps_input = [](const void* self, std::size_t input) noexcept -> std::int32_t {
        return as<T>(self).keeps_input(input);
      };
    }
    if constexpr (fits) {
      made.fit = [](void* self, const moot_training* training, moot_error* error) {
        return guarded(error, [&] { as<T>(self).fit(Training(training)); });
      };
    }
    if constexpr (cross_fits) {
      made.apply_training = [](const void* self, const moot_training* training, std::size_t outputs,
                               double* cells, moot_error* error) {
        return guarded(error, [&] {
          as<T>(self).apply_training(Training(training),
                                     Matrix<double>(cells, training->rows->count, outputs));
        });
      };
    }
    return made;
  }

  MOOT_LOCAL static const void* table(const char* id) {
    if constexpr (online) {
      static constexpr moot_online_transform learning{
          sizeof(moot_online_transform),
          [](void* self, const moot_rows* row, std::int32_t label, Time time, moot_error* error) {
            return guarded(error, [&] { as<T>(self).learn(Input(row), label, time); });
          }};
      if (is_table(id, MOOT_ONLINE_TRANSFORM_TABLE)) return &learning;
    }
    static constexpr moot_transform main = main_table();
    return is_table(id, MOOT_TRANSFORM_TABLE) ? &main : nullptr;
  }
};

}  // namespace detail

/// The entry for MOOT_PLUGIN.
template <class T>
const moot_component* transform() {
  static_assert(Transform<T>,
                "a transform needs: std::vector<moot::InputColumn> outputs() const; and "
                "void apply(const moot::Input&, moot::Matrix<double>) const;");
  if constexpr (Transform<T>) {
    return detail::component<T, detail::TransformTables<T>>(MOOT_TRANSFORM);
  } else {
    return nullptr;
  }
}

}  // namespace moot
