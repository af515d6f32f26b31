#include "data/text/layout/table_top.hpp"

#include <algorithm>
#include <set>

namespace moot {
namespace {

TableTop find_header(const Sample& sample, const ReadOptions& options, const Schema* trained) {
  const SampleRows rows = sample.rows;
  const auto top_at = [&](SampleRows::iterator row) {
    const SampleRows below(row + 1, rows.end());
    TableTop top{&*row, vote_on_header(*row, below, trained), below};
    if (options.header) top.vote = *options.header ? HeaderVote::header : HeaderVote::data;
    if (!top.has_header()) top.body = {row, rows.end()};
    return top;
  };
  const auto is_full = [&](const SampleRow& row) {
    return sample.fits(row) && row.filled + (row.cells[0].empty() ? 1 : 0) >= sample.extent &&
           (row.filled > 1 || row.extent == sample.width);
  };
  const auto first = std::ranges::find_if(rows, [&](const SampleRow& row) {
    return options.skip || row.filled > 1 || row.numbers > 0 || row.broken || is_full(row);
  });
  if (first == rows.end()) return {};
  const TableTop top = top_at(first);

  // Notes of several cells are known only by the header that follows them.
  const auto full = std::find_if(first, rows.end(), is_full);
  if (!options.skip && !options.header && full != first && full != rows.end()) {
    const TableTop lower = top_at(full);
    const bool only_notes = !sample.fits(*first) && first->cells.size() + 1 != sample.width;
    if (lower.vote == HeaderVote::header || (lower.has_header() && only_notes)) return lower;
  }
  const SampleRow& comment = sample.comment;
  if (top.vote == HeaderVote::data && options.header != false && comment.filled > 0 &&
      is_full(comment) && comment.numbers == 0) {
    return {&comment, HeaderVote::header, top.body};
  }
  return top;
}

/// True for names that only number the columns, such as X1, V2 and Column3.
bool has_made_up_names(const SampleRow& row) {
  std::size_t numbered = 0;
  for (const std::string& name : row.cells)
    numbered += !name.empty() && is_digit(name.back()) ? 1 : 0;
  return 4 * numbered >= 3 * row.filled;
}

/// Empties the cells of the columns in which a model takes any word for a gap.
SampleRow without_gaps(SampleRow row, const SampleRow& header, const Schema* trained) {
  if (trained == nullptr) return row;
  for (const Schema::Input& input : trained->inputs) {
    if (!input.form.words_are_missing) continue;
    const std::size_t c = std::ranges::find(header.cells, input.name) - header.cells.begin();
    if (c < std::min(row.cells.size(), header.cells.size()) && !looks_like_number(row.cells[c]))
      row.cells[c].clear();
  }
  return row;
}

}  // namespace

TableTop find_top(const Sample& sample, const ReadOptions& options, const Schema* trained) {
  constexpr std::size_t most_lower_headers = 3;
  TableTop top = find_header(sample, options, trained);
  const SampleRows rows = top.body;
  std::size_t count = 0;
  for (; top.has_header() && count < std::min(most_lower_headers, rows.size()); ++count) {
    const SampleRow& row = rows[count];
    if (!sample.fits(row) || row.cells == top.first->cells ||
        !is_second_header(without_gaps(row, *top.first, trained), rows.subspan(count + 1)))
      break;
    const std::set<std::string_view> distinct(row.cells.begin(), row.cells.end());
    const bool has_better_names =
        trained != nullptr ? names_matched(row, *trained) > names_matched(*top.first, *trained)
                           : has_made_up_names(*top.first) && distinct.size() == row.cells.size() &&
                                 row.filled >= top.first->filled;
    if (has_better_names) top.first = &row;
  }
  top.lower_headers = rows.first(count);
  top.body = rows.subspan(count);
  return top;
}

}  // namespace moot
