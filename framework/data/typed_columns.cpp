#include "data/typed_columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "data/cells.hpp"
#include "data/numbers.hpp"
#include "data/profile.hpp"
#include "data/words.hpp"

namespace moot {
namespace {

/// The levels that occur in a column of bound rows, in byte order. An empty text is a missing cell.
std::vector<std::string> levels_in_use(const Column* column, const Rows& rows, std::size_t place,
                                       std::size_t width) {
  if (column == nullptr) return {};
  std::vector<bool> occurs(column->levels.size());
  for (std::size_t r = 0; r < rows.count; ++r) {
    const double level = rows.values[r * width + place];
    if (!std::isnan(level)) occurs[static_cast<std::size_t>(level)] = true;
  }
  std::set<std::string> names;
  for (std::size_t i = 0; i < occurs.size(); ++i) {
    if (occurs[i] && !column->levels[i].empty()) names.insert(column->levels[i]);
  }
  return {names.begin(), names.end()};
}

/// This share of missing cells is assumed where a model did not record it. A column that is empty
/// in five rows then draws a warning.
constexpr double unknown_missing_share = 0.25;

/// Estimates each column's share of missing cells by Laplace's rule, so that none is 0. A sample of
/// a large table's rows is enough.
std::vector<double> missing_shares_of(const Rows& rows, std::size_t width) {
  constexpr std::size_t enough_rows = 1000;
  std::vector<double> shares(width, 1.0);
  double counted = 2;
  for (std::size_t r = 0; r < rows.count; r += 1 + rows.count / enough_rows, ++counted) {
    for (std::size_t c = 0; c < width; ++c) shares[c] += std::isnan(rows.values[r * width + c]);
  }
  for (double& share : shares) share /= counted;
  return shares;
}

double code_of(const ColumnInfo& column, const char* text) {
  if (!column.levels || text == nullptr || *text == '\0') return std::nan("");
  return column.levels->code_of(text);
}

bool has_phrases(const Rows& rows, std::size_t place, std::size_t width) {
  constexpr std::size_t enough_rows = 500;
  constexpr std::ptrdiff_t least_words = 3;
  const auto is_word = [](std::string_view word) {
    return (word[0] & 0x80) != 0 || is_letter(word[0]);
  };
  std::ptrdiff_t lead = 0;
  for (std::size_t r = 0; r < rows.count && rows.texts != nullptr;
       r += 1 + rows.count / enough_rows) {
    if (const char* text = rows.texts[r * width + place])
      lead += std::ranges::count_if(words_of(text), is_word) >= least_words ? 1 : -1;
  }
  return lead > 0;
}

std::shared_ptr<SparseCodes> codes_in_use(const ColumnInfo& column, const Rows& rows,
                                          std::size_t place, std::size_t width) {
  std::vector<std::uint32_t> indices;
  std::size_t distinct = 0;
  const auto merge = [&] {
    std::sort(indices.begin() + distinct, indices.end());
    std::inplace_merge(indices.begin(), indices.begin() + distinct, indices.end());
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    distinct = indices.size();
  };
  std::vector<SparsePair> pairs;
  for (std::size_t r = 0; r < rows.count && rows.texts != nullptr; ++r) {
    const char* text = rows.texts[r * width + place];
    read_pairs_of(column.name, text != nullptr ? text : "", pairs);
    for (const SparsePair& pair : pairs) indices.push_back(pair.index);
    if (indices.size() > 2 * distinct + 100'000) merge();
  }
  merge();
  indices.shrink_to_fit();
  return std::make_shared<SparseCodes>(std::move(indices));
}

}  // namespace

TypedColumns::TypedColumns(std::vector<ColumnInfo> columns, std::size_t feature_columns)
    : columns_(std::move(columns)),
      feature_columns_(feature_columns),
      has_text_(std::ranges::any_of(columns_, &ColumnInfo::holds_text)),
      missing_shares_(columns_.size(), unknown_missing_share) {}

TypedColumns::TypedColumns(const Schema& schema, std::size_t feature_columns,
                           const BoundRows& training)
    : feature_columns_(feature_columns),
      missing_shares_(missing_shares_of(training.rows(), schema.inputs.size())),
      marker_values_(plain_numbers(schema.missing_markers)) {
  for (std::size_t c = 0; c < schema.inputs.size(); ++c) {
    const Column* source = training.columns_[c];
    ColumnInfo& column =
        columns_.emplace_back(ColumnInfo{schema.inputs[c].name, MOOT_NUMBER_COLUMN, true});
    has_text_ = has_text_ || schema.inputs[c].needs_spellings;
    if (schema.inputs[c].type == ColumnType::number) {
      if (schema.inputs[c].is_date) column.type = MOOT_DATE_COLUMN;
      continue;
    }
    has_text_ = true;
    if (c < feature_columns && is_sparse_name(column.name)) {
      make_sparse(c, codes_in_use(column, training.rows(), c, schema.inputs.size()));
      continue;
    }
    const bool is_free_text = source != nullptr && source->is_free_text;
    column.type = c < feature_columns && !is_free_text ? MOOT_CATEGORY_COLUMN : MOOT_TEXT_COLUMN;
    column.has_phrases = c < feature_columns && is_free_text &&
                         has_phrases(training.rows(), c, schema.inputs.size());
    if (column.type == MOOT_TEXT_COLUMN) continue;
    column.levels =
        std::make_shared<Levels>(levels_in_use(source, training.rows(), c, schema.inputs.size()));
    if (training.count_ == 0) {
      warn(fmt::format(
          "column '{}' is of no use: its categories come from the warm-up, and there is none",
          column.name));
    }
  }
}

void TypedColumns::make_sparse(std::size_t column, std::shared_ptr<const SparseCodes> codes) {
  columns_[column].type = MOOT_SPARSE_COLUMN;
  columns_[column].width = codes->width();
  sparse_codes_[column] = std::move(codes);
}

double TypedColumns::sparse_cell(std::size_t column, const char* text, SparseStore& store) const {
  const Scratch<std::vector<SparsePair>> pairs(1);
  read_pairs_of(columns_[column].name, text != nullptr ? text : "", pairs[0]);
  return sparse_codes_.at(column)->cell_of(pairs[0], store);
}

void TypedColumns::copy_to_keep(const double* row, std::vector<double>& kept) const {
  kept.assign(row, row + columns_.size());
  for (const auto& [column, codes] : sparse_codes_) kept[column] = std::nan("");
}

void TypedColumns::encode(const Rows& rows, const Schema& schema, Frame& frame,
                          std::vector<double>& memory, SparseStore& store,
                          std::size_t& unseen) const {
  const std::size_t width = columns_.size();
  frame = {rows.values, has_text_ ? rows.texts : nullptr, width};
  if (has_text_ || !marker_values_.empty()) {
    memory.resize(rows.count * width);
    for (std::size_t i = 0; i < memory.size();) {
      for (const ColumnInfo& column : columns_) {
        if (column.holds_text()) {
          memory[i] = code_of(column, rows.texts != nullptr ? rows.texts[i] : nullptr);
          unseen += memory[i] == double{MOOT_UNSEEN} ? 1 : 0;
        } else {
          memory[i] = std::ranges::count(marker_values_, rows.values[i]) > 0 ? NAN : rows.values[i];
        }
        ++i;
      }
    }
    for (const auto& [c, codes] : sparse_codes_) {
      for (std::size_t i = c; i < memory.size(); i += width)
        memory[i] = sparse_cell(c, rows.texts != nullptr ? rows.texts[i] : nullptr, store);
    }
    frame.values = memory.data();
  }
  if (feature_columns_ > 0 && !are_finite({frame.values, rows.count * width})) {
    bound_infinities(schema, rows.count, frame, memory);
  }
}

void TypedColumns::bound_infinities(const Schema& schema, std::size_t rows, Frame& frame,
                                    std::vector<double>& memory) const {
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t c = 0, i = r * frame.width; c < feature_columns_; ++c, ++i) {
      if (!std::isinf(frame.values[i])) continue;
      if (frame.values != memory.data())
        memory.assign(frame.values, frame.values + rows * frame.width);
      frame.values = memory.data();
      memory[i] = bounded(memory[i], schema.inputs[c].profile.get());
    }
  }
}

Frame TypedColumns::encode(BoundRows& rows, SparseStore& store) const {
  const std::size_t width = columns_.size();
  for (std::size_t c = 0; c < width; ++c) {
    if (columns_[c].is_sparse()) {
      parallel_chunks(rows.count_, 512, [&](std::size_t first, std::size_t count) {
        SparseStore own;
        for (std::size_t i = first * width + c; i < (first + count) * width; i += width)
          rows.values_[i] = sparse_cell(c, rows.texts_.empty() ? nullptr : rows.texts_[i], own);
        store.take(own);
      });
      continue;
    }
    if (!columns_[c].holds_text() || rows.columns_[c] == nullptr) continue;
    std::vector<double> codes;
    for (const std::string& level : rows.columns_[c]->levels)
      codes.push_back(code_of(columns_[c], level.c_str()));
    for (std::size_t i = c; i < rows.values_.size(); i += width) {
      double& cell = rows.values_[i];
      if (!std::isnan(cell)) cell = codes[static_cast<std::size_t>(cell)];
    }
  }
  return {rows.rows().values, rows.rows().texts, width};
}

void TypedColumns::add_late(const std::string& name) {
  columns_.push_back({name, MOOT_TEXT_COLUMN, true});
  missing_shares_.push_back(1);
  has_text_ = true;
}

void TypedColumns::state(Archive& archive, const Schema& schema) {
  archive(feature_columns_, missing_shares_);
  archive.require(feature_columns_ <= schema.inputs.size() &&
                  missing_shares_.size() == schema.inputs.size());
  columns_.resize(schema.inputs.size());
  if (archive.loading()) marker_values_ = plain_numbers(schema.missing_markers);
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    ColumnInfo& column = columns_[c];
    std::vector<std::string> levels;
    if (column.levels) levels = column.levels->names();
    archive(column.type, levels);
    if (archive.version() > 2) archive(column.has_phrases);
    if (column.is_sparse()) {
      std::vector<std::uint32_t> indices;
      if (!archive.loading()) indices = sparse_codes_.at(c)->indices();
      archive(indices);
      archive.require(std::ranges::adjacent_find(indices, std::greater_equal()) == indices.end());
      if (archive.loading()) make_sparse(c, std::make_shared<SparseCodes>(indices));
    }
    if (!archive.loading()) continue;
    archive.require(column.type <= MOOT_SPARSE_COLUMN &&
                    column.holds_text() == (schema.inputs[c].type == ColumnType::text));
    column.name = schema.inputs[c].name;
    column.has_gaps = true;
    if (column.type == MOOT_CATEGORY_COLUMN)
      column.levels = std::make_shared<Levels>(std::move(levels));
    has_text_ = has_text_ || column.holds_text() || schema.inputs[c].needs_spellings;
  }
}

}  // namespace moot
