// Reading a test file.
#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "data/labels.hpp"
#include "data/rows.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {
namespace {

/// The place of `text` in `texts`, to which it is appended if new.
std::int32_t code_of(std::string_view text, std::vector<std::string>& texts,
                     std::map<std::string, std::int32_t, std::less<>>& codes) {
  auto found = codes.find(text);
  if (found == codes.end()) {
    found = codes.emplace(text, texts.size()).first;
    texts.emplace_back(text);
  }
  return found->second;
}

}  // namespace

Dataset read_test_set(const std::string& path, ReadOptions options, const Dataset& training) {
  Dataset test{.source = path, .target = training.target};
  Schema schema{{}, training.target, header_of(training)};
  for (const Column& column : training.columns) {
    if (!column.used) continue;
    schema.inputs.push_back({column.name, column.type});
    test.columns.push_back({.name = column.name, .type = column.type});
  }
  options.group.clear();
  options.ignore.clear();
  RowReader reader(path, options, &schema);
  reader.select(schema);
  if (!reader.has_target()) fail("{}: lacks the target column '{}'", path, training.target);

  std::vector<std::map<std::string, std::int32_t, std::less<>>> codes(test.columns.size() + 1);
  std::vector<std::string> spellings;
  while (reader.next()) {
    if (reader.label().empty()) {
      ++test.unlabelled;
      continue;
    }
    test.labels.push_back(code_of(reader.label(), spellings, codes.back()));
    const Rows row = reader.row();
    for (std::size_t c = 0; c < test.columns.size(); ++c) {
      Column& column = test.columns[c];
      column.values.push_back(column.type == ColumnType::number ? row.values[c]
                              : row.texts[c] != nullptr
                                  ? code_of(row.texts[c], column.levels, codes[c])
                                  : std::nan(""));
    }
  }
  if (test.unlabelled > 0)
    warn(fmt::format("{}: skipped {} of the rows, for having no label", path, test.unlabelled));

  // A class keeps the spelling that it has in training.
  std::size_t known = 0;
  for (std::string& spelling : spellings) {
    const std::int32_t k = find_class(training.classes, spelling);
    if (k >= 0) spelling = training.classes[k];
    if (k < 0)
      warn(fmt::format("{}: the class '{}' is not in {}", path, spelling, training.source));
    known += k >= 0 ? 1 : 0;
  }
  if (known == 0 && !spellings.empty()) fail("{}: shares no class with {}", path, training.source);
  test.classes = sorted_classes(spellings);
  for (std::int32_t& label : test.labels) label = find_class(test.classes, spellings[label]);
  return test;
}

}  // namespace moot
