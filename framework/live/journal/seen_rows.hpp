// The latest rows with ids that a stream has taken, so that a row which another input brings again
// is not counted twice. A row is the same if it has the same id and the same cells.
#pragma once

#include <deque>
#include <span>
#include <unordered_map>

#include "moot/sdk/archive.hpp"

namespace moot {

/// Hashes of a row's id and of its other cells but the label, and of the input that brought it.
struct RowIdentity {
  std::uint64_t id = 0;
  /// 0 stands for any cells.
  std::uint32_t cells = 0;
  std::uint32_t input = 0;

  RowIdentity() = default;
  RowIdentity(std::string_view row_id, std::uint64_t input_checksum);
  /// The order of the cells does not matter.
  void add_cell(std::string_view column, std::string_view text);
  void state(Archive& archive) { archive(id, cells, input); }
};

class SeenRows {
 public:
  void add(const RowIdentity& row, std::size_t most);
  /// True if an input other than the row's own had it before this run.
  bool came_before(const RowIdentity& row);

  void state(Archive& archive) { archive(rows_); }

 private:
  std::deque<RowIdentity> rows_;
  /// The cells of each id, over the other inputs. It is made at the first question.
  std::unordered_multimap<std::uint64_t, std::uint32_t> earlier_;
  bool is_indexed_ = false;
  /// True once ids are known to name something other than one row, such as a machine.
  bool ids_recur_ = false;
};

}  // namespace moot
