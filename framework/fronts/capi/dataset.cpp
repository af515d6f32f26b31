// Training data, from memory or from a file, and binding a table to a model.
#include "fronts/capi/boundary.hpp"
#include "moot/host/binding.hpp"
#include "moot/host/read.hpp"

namespace moot::capi {
namespace {

void copy_cells(const moot_table& table, Dataset& data) {
  // In runs of rows, so that a row-major source is read from memory once.
  constexpr std::size_t run = 512;
  for (std::size_t first = 0; first < table.rows; first += run) {
    for (std::size_t c = 0; c < table.column_count; ++c) {
      const moot_column& given = table.columns[c];
      for (std::size_t r = first; r < std::min(table.rows, first + run); ++r) {
        data.columns[c].values[r] = given.values[r * given.stride];
      }
    }
  }
}

/// The table's columns alone.
Dataset columns_of_table(const moot_table& table) {
  Dataset data{.source = table.source};
  for (std::size_t c = 0; c < table.column_count; ++c) {
    const moot_column& given = table.columns[c];
    data.columns.push_back({given.name, given.is_text ? ColumnType::text : ColumnType::number,
                            std::vector<double>(table.rows), strings_of(given.levels)});
    Column& column = data.columns.back();
    const std::uint8_t kind = table.column_kinds != nullptr ? table.column_kinds[c] : 0;
    column.is_date = kind == MOOT_DATES;
    column.is_untyped = kind == MOOT_UNTYPED_TEXT;
    if (column.is_untyped)
      column.form.date_order = enumerator(table.date_order, DateOrder::ymd, "date order");
    if (kind == MOOT_DURATIONS) column.form.notation = Notation::duration;
    if (kind == MOOT_ORDERED_TEXT) column.form.order = column.levels;
  }
  copy_cells(table, data);
  if (const moot_sparse_matrix* matrix = table.sparse) {
    data.columns.push_back(sparse_column(matrix->name, matrix->columns,
                                         {matrix->starts, table.rows + 1}, matrix->indices,
                                         matrix->values));
  }
  data.target_position = data.columns.size();
  return data;
}

moot_table whole_table(const moot_table* from) {
  require_size(from->size, offsetof(moot_table, groups), "moot_table");
  return copy_sized<moot_table>(from);
}

/// A moot_rows together with all that it points to.
struct OwnedRows : moot_rows {
  OwnedRows(const Model& model, const moot_table& table)
      : moot_rows{sizeof(moot_rows), table.rows, model.schema().inputs.size(),
                  model.classes().size()},
        data_(columns_of_table(table)),
        bound_(data_, model.schema()) {
    count = bound_.rows().count;
    values = bound_.rows().values;
    texts = bound_.rows().texts;
  }

 private:
  Dataset data_;
  BoundRows bound_;
};

Dataset dataset_of(const moot_table* from, const Dataset* training = nullptr) {
  const moot_table table = whole_table(from);
  Dataset data = columns_of_table(table);
  data.target = table.target;
  data.classes = strings_of(table.classes);
  data.label_type = enumerator(table.label_type, LabelType::boolean, "label type");
  std::vector<std::string> kept;
  for (const moot_column& given : std::span(table.columns, table.column_count)) {
    if (given.keep != 0) kept.emplace_back(given.name);
  }
  data.labels.assign(table.labels, table.labels + table.rows);
  if (table.groups != nullptr) data.groups.assign(table.groups, table.groups + table.rows);
  if (table.row_weights != nullptr) {
    data.weights.assign(table.row_weights, table.row_weights + table.rows);
  }
  training != nullptr ? settle_test_set(data, *training) : settle(data, kept);
  return data;
}

ReadOptions read_options_of(const moot_read_options& given) {
  const auto text = [](const char* letters) { return letters != nullptr ? letters : ""; };
  ReadOptions options{text(given.target),        strings_of(given.ignore),
                      text(given.group),         strings_of(given.text),
                      strings_of(given.numbers), strings_of(given.missing),
                      given.separator,           given.decimal};
  if (given.header != nullptr) options.header = *given.header != 0;
  if (given.skip != nullptr) options.skip = *given.skip;
  options.encoding = text(given.encoding);
  options.dates = strings_of(given.dates);
  options.date_order = enumerator(given.date_order, DateOrder::ymd, "date order");
  options.sheet = text(given.sheet);
  options.classes = strings_of(given.classes);
  options.row_weight = text(given.row_weight);
  options.spellings = given.spellings != 0;
  options.fold_column = text(given.fold_column);
  options.time = text(given.time);
  options.by = strings_of(given.by);
  return options;
}

}  // namespace
}  // namespace moot::capi

using moot::capi::attempt;
using moot::capi::strings_of;

moot_failure* moot_dataset_create(const moot_table* table, moot_dataset** out) {
  return attempt([&] { *out = new moot_dataset{moot::capi::dataset_of(table)}; });
}

moot_failure* moot_dataset_create_test(const moot_table* table, const moot_dataset* training,
                                       moot_dataset** out) {
  return attempt([&] { *out = new moot_dataset{moot::capi::dataset_of(table, &training->data)}; });
}

moot_failure* moot_dataset_read(const char* path, const char* source, const char* target,
                                moot_texts ignore, const char* group, const moot_dataset* training,
                                moot_dataset** out) {
  const moot_read_options options{sizeof options, target, ignore, group};
  return moot_dataset_read_with(path, source, &options, training, out);
}

moot_failure* moot_dataset_read_with(const char* path, const char* source,
                                     const moot_read_options* options, const moot_dataset* training,
                                     moot_dataset** out) {
  return attempt([&] {
    const moot::ReadOptions read =
        moot::capi::read_options_of(moot::copy_sized<moot_read_options>(options));
    moot::Dataset data = training != nullptr ? moot::read_test_set(path, read, training->data)
                                             : moot::read_dataset(path, read);
    data.source = source;
    *out = new moot_dataset{std::move(data)};
  });
}

moot_failure* moot_dataset_weigh_classes(moot_dataset* data, moot_texts weights,
                                         const moot_dataset* training) {
  return attempt([&] {
    moot::weigh_classes(data->data, strings_of(weights),
                        training != nullptr ? &training->data : nullptr);
  });
}

moot_failure* moot_dataset_group_duplicates(moot_dataset* data) {
  return attempt([&] { moot::group_duplicates(data->data); });
}

moot_failure* moot_dataset_set_times(moot_dataset* data, const char* column, const double* times) {
  return attempt([&] {
    if (times == nullptr) return moot::order_by_time(data->data, column);
    data->data.times.assign(times, times + data->data.rows());
  });
}

moot_failure* moot_dataset_find_no_groups(moot_dataset* data) {
  return attempt([&] { data->data.finds_groups = false; });
}

moot_failure* moot_dataset_set_positive(moot_dataset* data, const char* label) {
  return attempt([&] { data->data.positive = label; });
}

moot_failure* moot_dataset_add_split(moot_dataset* data, const char* name, const uint32_t* training,
                                     size_t training_count, const uint32_t* test,
                                     size_t test_count) {
  return attempt([&] {
    data->data.splits.push_back(
        {name, {training, training + training_count}, {test, test + test_count}});
  });
}

void moot_dataset_free(moot_dataset* data) { delete data; }

moot_failure* moot_model_bind(const moot_model* model, const moot_table* table, moot_rows** out) {
  return moot::capi::reading(model, [&](const moot::Model& held) {
    *out = new moot::capi::OwnedRows(held, moot::capi::whole_table(table));
  });
}

void moot_rows_free(moot_rows* rows) { delete static_cast<moot::capi::OwnedRows*>(rows); }

moot_failure* moot_match_columns(moot_texts wanted, moot_texts trained, moot_texts names,
                                 const char* source, size_t* places) {
  return attempt([&] {
    moot::Schema schema{.header = strings_of(trained)};
    for (std::string& name : strings_of(wanted)) schema.inputs.push_back({std::move(name)});
    for (const auto& place : moot::match_columns(schema, strings_of(names), source))
      *places++ = *place;
  });
}
