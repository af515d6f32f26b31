// Outside a fit, many features that are mostly 0 are one column of texts, such as "3:0.5 812:1",
// whose name ends in ":sparse". So rows of every source, requests and journals carry them as they
// carry any text. TypedColumns turns the texts into the cells that components read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace moot {

inline bool is_sparse_name(std::string_view name) { return name.ends_with(":sparse"); }
/// The column of a LIBSVM file or a matrix says in its name where the indices start.
inline constexpr std::string_view sparse_from_zero = "x0:sparse";
inline constexpr std::string_view sparse_from_one = "x1:sparse";

/// A narrow or well filled table serves every classifier better as columns of its own.
inline bool stays_sparse(std::size_t columns, std::size_t rows, std::size_t values) {
  return columns > 1000 && 10.0 * values < 1.0 * rows * columns;
}

struct SparsePair {
  std::uint32_t index;
  float value;
};

/// Fills `pairs` in the order of their indices, without those that are 0 or missing. Throws an
/// Error with the cause alone.
void read_pairs(std::string_view text, std::vector<SparsePair>& pairs);
/// The same, with the name of the column in the error.
void read_pairs_of(const std::string& column, std::string_view text,
                   std::vector<SparsePair>& pairs);

/// The shortest text that reads back as these. With no pairs it is "0:0", since an empty text
/// would be a missing cell.
void write_pairs(std::span<const SparsePair> pairs, std::string& text);

}  // namespace moot
