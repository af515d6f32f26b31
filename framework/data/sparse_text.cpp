#include "data/sparse_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/fail.hpp"
#include "data/cells.hpp"
#include "data/numbers.hpp"
#include "moot/host/dataset.hpp"

namespace moot {

namespace {

/// Single precision, within a bound that leaves room for sums of squares.
float sparse_value(double value) { return static_cast<float>(std::clamp(value, -1e15, 1e15)); }

}  // namespace

void read_pairs(std::string_view text, std::vector<SparsePair>& pairs) {
  pairs.clear();
  for (std::string_view pair; !(pair = take_word(text)).empty();) {
    std::uint32_t index = 0;
    const auto [colon, problem] = std::from_chars(pair.data(), pair.data() + pair.size(), index);
    if (problem == std::errc::result_out_of_range)
      fail("the index in {} is past the limit of {}", shown(pair), UINT32_MAX);
    const std::string_view rest = pair.substr(colon - pair.data());
    double value = 0;
    if (problem != std::errc() || rest.size() < 2 || rest[0] != ':' ||
        !(marks_missing(rest.substr(1)) || read_plain_number(rest.substr(1), value)))
      fail("expected index:value, found {}", shown(pair));
    pairs.push_back({index, sparse_value(value)});
  }
  if (!std::ranges::is_sorted(pairs, {}, &SparsePair::index))
    std::ranges::sort(pairs, {}, &SparsePair::index);
  const auto twice = std::ranges::adjacent_find(pairs, {}, &SparsePair::index);
  if (twice != pairs.end()) fail("the index {} comes twice", twice->index);
  std::erase_if(pairs, [](const SparsePair& pair) { return pair.value == 0; });
}

void read_pairs_of(const std::string& column, std::string_view text,
                   std::vector<SparsePair>& pairs) try {
  read_pairs(text, pairs);
} catch (const BadInput& problem) {
  fail("column {}: {}", shown(column), problem.what());
}

void write_pairs(std::span<const SparsePair> pairs, std::string& text) {
  text = pairs.empty() ? "0:0" : "";
  for (const auto& [index, value] : pairs) {
    char digits[32];
    if (!text.empty()) text += ' ';
    text.append(digits, std::to_chars(digits, std::end(digits), index).ptr) += ':';
    text.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
  }
}

Column sparse_column(const std::string& name, std::size_t width,
                     std::span<const std::int64_t> starts, const std::uint32_t* indices,
                     const double* values) {
  if (!is_sparse_name(name)) fail<WrongCall>("the name of a sparse column must end in :sparse");
  Column column{name, ColumnType::text};
  column.form.matrix_width = width;
  std::vector<SparsePair> pairs;
  std::string text;
  for (std::size_t r = 0; r + 1 < starts.size(); ++r) {
    pairs.clear();
    for (std::int64_t i = starts[r]; i < starts[r + 1]; ++i) {
      if (!std::isnan(values[i]) && values[i] != 0)
        pairs.push_back({indices[i], sparse_value(values[i])});
    }
    write_pairs(pairs, text);
    column.levels.push_back(text);
    column.values.push_back(r);
  }
  return column;
}

}  // namespace moot
