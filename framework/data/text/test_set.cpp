// Reading a test file.
#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/fail.hpp"
#include "data/labels.hpp"
#include "data/schema.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {
namespace {

/// Numbers texts in the order in which they first come.
class TextCodes {
 public:
  /// Appends a new text to `levels`. NaN for null.
  double code_of(const char* text, std::vector<std::string>& levels) {
    if (text == nullptr) return std::nan("");
    auto found = codes_.find(std::string_view(text));
    if (found == codes_.end()) {
      found = codes_.emplace(text, levels.size()).first;
      levels.emplace_back(text);
    }
    return static_cast<double>(found->second);
  }

 private:
  std::map<std::string, std::size_t, std::less<>> codes_;
};

/// A class keeps the spelling that it has in training.
void match_test_classes(Dataset& test, const std::vector<std::string>& written,
                        const Dataset& training) {
  const std::vector<std::string> labels = spelled_as(training.classes, written);
  std::size_t known = 0;
  for (const std::string& label : labels) {
    if (std::ranges::count(training.classes, label) > 0) {
      ++known;
    } else {
      warn(fmt::format("{}: the class '{}' is not in {}", test.source, label, training.source));
    }
  }
  if (known == 0 && !labels.empty())
    fail("{}: shares no class with {}", test.source, training.source);
  test.classes = sorted_classes(labels, training.label_type);
  for (std::int32_t& label : test.labels) label = find_class(test.classes, labels[label]);
}

/// Of `training` it needs only the name, the classes and their type.
Dataset read_columns_of(const Schema& schema, const std::string& path, ReadOptions options,
                        const Dataset& training) {
  Dataset test{.source = path,
               .target = schema.target,
               .missing_markers = schema.missing_markers,
               .label_type = schema.label_type,
               .positive = options.positive};
  for (const Schema::Input& input : schema.inputs)
    test.columns.push_back(
        {.name = input.name, .type = input.type, .is_date = input.is_date, .form = input.form});
  options.group.clear();
  options.ignore.clear();
  RowReader reader(path, options, &schema);
  reader.select(schema);
  const bool is_labelled = !options.has_separate_labels;
  if (is_labelled && !reader.has_target())
    fail("{}: lacks the target column '{}'", path, schema.target);

  std::vector<std::size_t> further;
  for (const std::string& name : options.by) {
    if (name == schema.target || std::ranges::count(test.columns, name, &Column::name) > 0)
      continue;
    further.push_back(reader.find(name));
    test.columns.push_back(
        {.name = name, .type = ColumnType::text, .used = false, .is_untyped = true});
  }

  std::vector<TextCodes> codes(test.columns.size() + 1);
  std::vector<std::string> written;
  while (reader.next()) {
    if (is_labelled && reader.label().empty()) {
      ++test.unlabelled;
      test.unlabelled_after.push_back(test.rows());
      continue;
    }
    if (is_labelled) {
      test.labels.push_back(static_cast<std::int32_t>(
          codes.back().code_of(std::string(reader.label()).c_str(), written)));
    }
    test.weights.push_back(reader.row_weight());
    const Rows row = reader.row();
    for (std::size_t c = schema.inputs.size(); c < test.columns.size(); ++c) {
      const std::string cell(reader.cell(further[c - schema.inputs.size()]));
      test.columns[c].values.push_back(codes[c].code_of(cell.c_str(), test.columns[c].levels));
    }
    for (std::size_t c = 0; c < schema.inputs.size(); ++c) {
      Column& column = test.columns[c];
      const bool is_text = column.type == ColumnType::text;
      column.values.push_back(is_text ? codes[c].code_of(row.texts[c], column.levels)
                                      : row.values[c]);
      if (!is_text && schema.inputs[c].needs_spellings)
        column.spellings.cells.push_back(codes[c].code_of(row.texts[c], column.spellings.levels));
    }
  }
  if (test.unlabelled > 0)
    warn(fmt::format("{}: skipped {} of the rows, for having no label", path, test.unlabelled));
  if (std::ranges::count(test.weights, 1.0) == std::ssize(test.weights)) test.weights.clear();
  match_test_classes(test, written, training);
  return test;
}

}  // namespace

Dataset read_test_set(const std::string& path, ReadOptions options, const Dataset& training) {
  Schema schema = empty_schema_of(training);
  for (const Column& column : training.columns) {
    if (column.used)
      schema.inputs.emplace_back(profiled_input_of(column)).needs_spellings = options.spellings;
  }
  return read_columns_of(schema, path, std::move(options), training);
}

Dataset read_test_set(const std::string& path, ReadOptions options, const Schema& schema,
                      const std::vector<std::string>& classes) {
  if (!options.class_weight.empty())
    warn(option("class-weight") + " steers a fit, and changes no score of a fitted model");
  options.spellings = std::ranges::any_of(schema.inputs, &Schema::Input::needs_spellings);
  return read_columns_of(
      schema, path, std::move(options),
      {.source = "the model", .classes = classes, .label_type = schema.label_type});
}

}  // namespace moot
