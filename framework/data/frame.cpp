#include "data/frame.hpp"

#include <algorithm>
#include <cmath>

namespace moot {
namespace {

template <class Cell>
void gather_cells(const Cell* cells, std::size_t width, const std::vector<std::uint32_t>& columns,
                  RowRange rows, Cell* out) {
  for (std::size_t r = 0; r < rows.count; ++r) {
    const Cell* row = cells + rows[r] * width;
    for (const std::uint32_t column : columns) *out++ = row[column];
  }
}

}  // namespace

ColumnSelection::ColumnSelection(std::vector<std::uint32_t> columns, std::size_t frame_width,
                                 std::vector<std::uint32_t> blanked,
                                 std::vector<std::uint32_t> unspelled)
    : columns_(std::move(columns)), blanked_(std::move(blanked)), unspelled_(std::move(unspelled)) {
  const auto breaks_run = [](std::uint32_t a, std::uint32_t b) { return b != a + 1; };
  is_run_ = !columns_.empty() && blanked_.empty() && unspelled_.empty() &&
            std::ranges::adjacent_find(columns_, breaks_run) == columns_.end();
  is_whole_ = is_run_ && columns_.size() == frame_width;
}

void RowsView::gather(const Frame& frame, const ColumnSelection& selection, const RowRange& rows) {
  double* values = values_.emplace(abi.count * abi.columns).data();
  gather_cells(frame.values, frame.width, selection.columns_, rows, values);
  for (const std::uint32_t place : selection.blanked_) {
    for (std::size_t r = 0; r < abi.count; ++r) values[r * abi.columns + place] = std::nan("");
  }
  abi.values = values;
  if (frame.texts == nullptr) return;
  const char** texts = texts_.emplace(abi.count * abi.columns).data();
  gather_cells(frame.texts, frame.width, selection.columns_, rows, texts);
  for (const std::uint32_t place : selection.unspelled_) {
    for (std::size_t r = 0; r < abi.count; ++r) texts[r * abi.columns + place] = nullptr;
  }
  abi.texts = texts;
}

}  // namespace moot
