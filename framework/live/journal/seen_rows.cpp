#include "live/journal/seen_rows.hpp"

#include <algorithm>

#include "moot/sdk/random.hpp"

namespace moot {
namespace {

/// It is saved, so it cannot be std::hash, which may change with the standard library.
std::uint64_t lasting_hash(std::string_view text, std::uint64_t hash = 0) {
  for (const unsigned char letter : text) hash = Random(hash, letter).next();
  return hash;
}

}  // namespace

RowIdentity::RowIdentity(std::string_view row_id, std::uint64_t input_checksum)
    : id(lasting_hash(row_id)), cells(1), input(static_cast<std::uint32_t>(input_checksum)) {}

void RowIdentity::add_cell(std::string_view column, std::string_view text) {
  // The sum stays odd, and so is never 0.
  cells += 2 * static_cast<std::uint32_t>(lasting_hash(text, lasting_hash(column)));
}

void SeenRows::add(const RowIdentity& row, std::size_t most) {
  rows_.push_back(row);
  while (rows_.size() > most) rows_.pop_front();
}

bool SeenRows::came_before(const RowIdentity& row) {
  if (!std::exchange(is_indexed_, true)) {
    std::size_t repeats = 0;
    for (const RowIdentity& seen : rows_) {
      if (seen.input == row.input) continue;
      repeats += earlier_.contains(seen.id) ? 1 : 0;
      earlier_.emplace(seen.id, seen.cells);
    }
    // A few rows may simply have been sent twice.
    ids_recur_ = 100 * repeats > earlier_.size();
  }
  // A machine may well give the same reading again. Then only an input that starts where the last
  // one was, with readings that came just once, is taken to overlap with it.
  if (ids_recur_ && rows_.back().input == row.input) return false;
  const auto [first, end] = earlier_.equal_range(row.id);
  const auto times = std::count_if(
      first, end, [&](const auto& seen) { return seen.second == row.cells || seen.second == 0; });
  ids_recur_ = ids_recur_ || (first != end && times == 0);
  return ids_recur_ ? times == 1 : times > 0;
}

}  // namespace moot
