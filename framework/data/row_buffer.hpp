// Rows of a Dataset, laid out as a model reads them.
#pragma once

#include <span>
#include <vector>

#include "moot/host/dataset.hpp"

namespace moot {

using RowNumbers = std::vector<std::uint32_t>;

/// 0 to count - 1.
RowNumbers first_rows(std::size_t count);

/// The names of all columns in the order of the file, the target among them.
std::vector<std::string> header_of(const Dataset& data);

/// Borrows the data's texts.
class RowBuffer {
 public:
  enum class Absent { refuse, missing };

  /// Finds the schema's inputs by name.
  RowBuffer(const Dataset& data, const Schema& schema, std::span<const std::uint32_t> rows,
            Absent absent = Absent::refuse);

  [[nodiscard]] Rows rows() const {
    return {count_, values_.data(), texts_.empty() ? nullptr : texts_.data()};
  }

 private:
  std::size_t count_;
  std::vector<double> values_;
  std::vector<const char*> texts_;
};

/// Some consecutive rows of `width` cells each.
inline Rows slice(const Rows& rows, std::size_t width, std::size_t first, std::size_t count) {
  return {count, rows.values != nullptr ? rows.values + first * width : nullptr,
          rows.texts != nullptr ? rows.texts + first * width : nullptr};
}

}  // namespace moot
