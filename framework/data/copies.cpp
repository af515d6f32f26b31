#include "data/copies.hpp"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace moot {
namespace {

/// Equal for equal cells: also for two missing ones, and for 0 and -0.
std::uint64_t bits_of(double cell) {
  return std::isnan(cell) ? 1 : std::bit_cast<std::uint64_t>(cell + 0.0);
}

/// Over the columns that `training` uses. Texts count by their spelling, which two tables share.
std::vector<std::size_t> row_hashes(const Dataset& data, const Dataset& training) {
  std::vector<std::size_t> hashes(data.rows());
  for (std::size_t r = 0; r < data.rows(); ++r)
    boost::hash_combine(hashes[r], data.classes.at(data.labels[r]));
  for (const Column& trained : training.columns) {
    const auto column = std::ranges::find(data.columns, trained.name, &Column::name);
    if (!trained.used || column == data.columns.end()) continue;
    for (std::size_t r = 0; r < std::min(data.rows(), column->values.size()); ++r) {
      const double cell = column->values[r];
      const bool is_text = column->type == ColumnType::text && !std::isnan(cell);
      boost::hash_combine(
          hashes[r],
          is_text ? std::hash<std::string>()(column->levels.at(static_cast<std::size_t>(cell)))
                  : bits_of(cell));
    }
  }
  return hashes;
}

}  // namespace

std::vector<bool> copies_among(const Dataset& test, const Dataset& training) {
  std::vector<std::size_t> known = row_hashes(training, training);
  std::ranges::sort(known);
  std::vector<bool> is_copy;
  for (const std::size_t hash : row_hashes(test, training))
    is_copy.push_back(std::ranges::binary_search(known, hash));
  return is_copy;
}

RowNumbers first_copies(const Dataset& data, std::span<const std::uint32_t> rows) {
  std::vector<const double*> columns;
  for (const Column& column : data.columns) {
    if (column.used && column.values.size() == data.rows()) columns.push_back(column.values.data());
  }
  std::vector<std::size_t> hashes(rows.size());
  for (const double* cells : columns) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      boost::hash_combine(hashes[i], bits_of(cells[rows[i]]));
  }
  const auto hash = [&](std::uint32_t i) { return hashes[i]; };
  const auto equal = [&](std::uint32_t a, std::uint32_t b) {
    return data.labels[rows[a]] == data.labels[rows[b]] &&
           std::ranges::all_of(columns, [&](const double* cells) {
             return bits_of(cells[rows[a]]) == bits_of(cells[rows[b]]);
           });
  };
  std::unordered_set<std::uint32_t, decltype(hash), decltype(equal)> seen(rows.size(), hash, equal);
  RowNumbers first = first_rows(rows.size());
  for (std::uint32_t& i : first) i = *seen.insert(i).first;
  return first;
}

RowNumbers oversampled_copies(RowNumbers first, std::span<const std::int32_t> labels) {
  // On real tables that repeat by nature, the rates of two classes differ by up to about 3.
  constexpr double telling_ratio = 5;
  constexpr double least_copies_per_row = 0.1;
  if (labels.empty()) return first;
  std::vector<double> distinct(std::ranges::max(labels) + 1);
  std::vector<double> copies(distinct.size());
  for (std::size_t i = 0; i < first.size(); ++i) ++(first[i] == i ? distinct : copies)[labels[i]];
  const std::size_t usual = std::ranges::max_element(distinct) - distinct.begin();
  const double least =
      std::max(least_copies_per_row, telling_ratio * copies[usual] / distinct[usual]);
  for (std::uint32_t i = 0; i < first.size(); ++i) {
    if (copies[labels[i]] < least * distinct[labels[i]]) first[i] = i;
  }
  return first;
}

std::vector<std::int32_t> groups_with_copies(const RowNumbers& first,
                                             std::span<const std::int32_t> groups) {
  boost::disjoint_sets_with_storage<> sets(first.size());
  std::unordered_map<std::int32_t, std::size_t> first_of_group;
  for (std::size_t i = 0; i < first.size(); ++i) {
    sets.union_set(i, std::size_t{first[i]});
    if (!groups.empty()) sets.union_set(i, first_of_group.try_emplace(groups[i], i).first->second);
  }
  std::vector<std::int32_t> joined(first.size());
  for (std::size_t i = 0; i < first.size(); ++i)
    joined[i] = static_cast<std::int32_t>(sets.find_set(i));
  return joined;
}

void group_duplicates(Dataset& data) {
  data.groups = groups_with_copies(first_copies(data, first_rows(data.rows())), data.groups);
}

}  // namespace moot
