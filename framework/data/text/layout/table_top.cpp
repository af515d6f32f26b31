#include "data/text/layout/table_top.hpp"

#include <algorithm>

namespace moot {

TableTop find_top(const Sample& sample, const ReadOptions& options, const Schema* trained) {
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

}  // namespace moot
