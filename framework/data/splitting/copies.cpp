#include "data/splitting/copies.hpp"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <unordered_map>

#include "core/base/parallel.hpp"
#include "moot/sdk/random.hpp"

namespace moot {
namespace {

/// Equal for equal cells: also for two missing ones, and for 0 and -0.
std::uint64_t bits_of(double cell) {
  return std::isnan(cell) ? 1 : std::bit_cast<std::uint64_t>(cell + 0.0);
}

/// Hashes each row over the columns that `training` uses. Texts count by their spelling, which two
/// tables share.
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

std::vector<const double*> feature_cells(const Dataset& data) {
  std::vector<const double*> columns;
  for (const Column& column : data.columns) {
    if (column.used && column.values.size() == data.rows()) columns.push_back(column.values.data());
  }
  return columns;
}

/// True if `enough` of the `distinct` rows equal another of them in all columns but one. A row's
/// hash is a sum over its cells, so that one cell can be taken out of it again.
bool has_near_copies(const Dataset& data, const RowNumbers& distinct, std::ptrdiff_t enough) {
  const std::vector<const double*> columns = feature_cells(data);
  const auto hash_of_cell = [&](std::size_t c, std::size_t i) {
    return Random(bits_of(columns[c][distinct[i]]), c).next();
  };
  std::vector<std::uint64_t> hashes(distinct.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    for (std::size_t i = 0; i < distinct.size(); ++i) hashes[i] += hash_of_cell(c, i);
  }
  std::vector<bool> is_near(distinct.size());
  std::vector<std::pair<std::uint64_t, std::size_t>> rest(distinct.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    for (std::size_t i = 0; i < rest.size(); ++i) rest[i] = {hashes[i] - hash_of_cell(c, i), i};
    std::ranges::sort(rest);
    for (std::size_t i = 1; i < rest.size(); ++i) {
      if (rest[i].first == rest[i - 1].first)
        is_near[rest[i].second] = is_near[rest[i - 1].second] = true;
    }
    if (std::ranges::count(is_near, true) >= enough) return true;
  }
  return false;
}

/// A table that repeats by nature has rows that all but repeat, too: at least a quarter as many.
/// Copying makes none. In a table of one column, any two rows count as such.
bool repeats_by_nature(const Dataset& data, const RowNumbers& first) {
  constexpr std::ptrdiff_t copied_rows_per_near_copy = 4;
  RowNumbers distinct;
  std::vector<bool> is_copied(first.size());
  for (std::uint32_t r = 0; r < first.size(); ++r) {
    if (first[r] == r) distinct.push_back(r);
    if (first[r] != r) is_copied[first[r]] = true;
  }
  const std::ptrdiff_t copied = std::ranges::count(is_copied, true);
  return has_near_copies(data, distinct, 1 + (copied - 1) / copied_rows_per_near_copy);
}

/// For each class, whether it has far more copies per row than the class with the most distinct
/// rows. Rows that repeat by their nature do so in every class.
std::vector<bool> oversampled_classes(const Dataset& data, const RowNumbers& first) {
  // On real tables that repeat by nature, the rates of two classes differ by up to about 3.
  constexpr double telling_ratio = 5;
  constexpr double least_copies_per_row = 0.1;
  std::vector<double> distinct(data.classes.size());
  std::vector<double> copies(distinct.size());
  for (std::size_t r = 0; r < first.size(); ++r)
    ++(first[r] == r ? distinct : copies)[data.labels[r]];
  const std::size_t usual = std::ranges::max_element(distinct) - distinct.begin();
  const double least =
      std::max(least_copies_per_row, telling_ratio * copies[usual] / distinct[usual]);
  std::vector<bool> is_oversampled(distinct.size());
  for (std::size_t k = 0; k < distinct.size(); ++k)
    is_oversampled[k] = copies[k] > 0 && copies[k] >= least * distinct[k];
  return is_oversampled;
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
  const std::vector<const double*> columns = feature_cells(data);
  std::vector<std::size_t> hashes(rows.size());
  parallel_chunks(rows.size(), 4096, [&](std::size_t from, std::size_t count) {
    for (std::size_t i = from; i < from + count; ++i) {
      hashes[i] = data.labels[rows[i]];
      for (const double* cells : columns) boost::hash_combine(hashes[i], bits_of(cells[rows[i]]));
    }
  });
  const auto equal = [&](std::uint32_t a, std::uint32_t b) {
    return data.labels[rows[a]] == data.labels[rows[b]] &&
           std::ranges::all_of(columns, [&](const double* cells) {
             return bits_of(cells[rows[a]]) == bits_of(cells[rows[b]]);
           });
  };
  // A row goes to the first free place from its hash on, unless it meets an equal row on the way.
  constexpr std::uint32_t vacant = UINT32_MAX;
  RowNumbers places(2 * rows.size() + 1, vacant);
  RowNumbers first(rows.size());
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    std::size_t at = hashes[i] % places.size();
    while (places[at] != vacant && !(hashes[places[at]] == hashes[i] && equal(places[at], i)))
      at = (at + 1) % places.size();
    first[i] = places[at] = std::min(places[at], i);
  }
  return first;
}

bool are_many_in_a_class(const Dataset& data, const std::vector<bool>& has_copy) {
  constexpr std::size_t least_rows = 10;
  constexpr double least_share_of_class = 0.1;
  std::vector<std::size_t> rows(data.classes.size());
  std::vector<std::size_t> copied(rows.size());
  for (std::size_t r = 0; r < data.rows(); ++r) {
    ++rows.at(data.labels[r]);
    copied[data.labels[r]] += has_copy[r] ? 1 : 0;
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (copied[k] >= least_rows && copied[k] >= least_share_of_class * rows[k]) return true;
  }
  return false;
}

RowNumbers artificial_copies(const Dataset& data) {
  RowNumbers first = first_copies(data, first_rows(data.rows()));
  std::vector<bool> has_copy(first.size());
  for (std::size_t r = 0; r < first.size(); ++r) {
    if (first[r] != r) has_copy[r] = has_copy[first[r]] = true;
  }
  if (!are_many_in_a_class(data, has_copy)) return {};
  if (!repeats_by_nature(data, first)) return first;
  const std::vector<bool> is_oversampled = oversampled_classes(data, first);
  for (std::uint32_t r = 0; r < first.size(); ++r) {
    if (is_oversampled[data.labels[r]]) continue;
    first[r] = r;
    has_copy[r] = false;
  }
  return are_many_in_a_class(data, has_copy) ? first : RowNumbers();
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
