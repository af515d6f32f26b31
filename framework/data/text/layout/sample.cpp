#include "data/text/layout/sample.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "data/derived_columns.hpp"
#include "data/numbers.hpp"
#include "data/text/delimited.hpp"

namespace moot {
namespace {

SampleRow sample_row(std::span<const Cell> cells, std::size_t line) {
  SampleRow row{.line = line};
  double letters = 0;
  std::string store;
  for (const Cell& given : cells) {
    const std::string& cell = row.cells.emplace_back(spelled(given, store));
    if (cell.empty()) continue;
    row.extent = row.cells.size();
    ++row.filled;
    letters += static_cast<double>(cell.size());
    if (!looks_like_number(cell)) continue;
    ++row.numbers;
    row.numeric_share += static_cast<double>(cell.size());
  }
  row.numeric_share /= std::max(letters, 1.0);
  return row;
}

SampleRow sample_row(std::string_view record, char separator, std::size_t line) {
  Cells cells;
  const bool is_broken = !split_cells(record, separator, cells);
  if (is_broken) cells.all = {record};
  SampleRow row = sample_row(cells.all, line);
  row.broken = is_broken;
  return row;
}

/// True if a cell that is no number holds a mark that could part it, as "g,12" does.
bool hides_separator(const std::string& cell) {
  const std::size_t mark = cell.find_first_of(",;");
  return mark != cell.npos && mark + 1 < cell.size() && cell.find(' ') == cell.npos &&
         !looks_like_number(cell);
}

/// True if parting at blanks has left such marks in every row, and also where no text would have
/// them: among the names, or in the labels at the end.
bool is_parted_elsewhere(const Sample& sample) {
  const auto has_mark = [](const SampleRow& row) {
    return std::ranges::any_of(row.cells, hides_separator);
  };
  const auto ends_with_mark = [](const SampleRow& row) {
    return hides_separator(row.cells.back());
  };
  return std::ranges::all_of(sample.rows, has_mark) &&
         (sample.rows[0].numbers == 0 || std::ranges::any_of(sample.rows, ends_with_mark));
}

/// Cells too can start with '#': a column of that name, a colour, "#N/A".
bool looks_like_comment(std::string_view record, char separator) {
  if (!record.starts_with('#') && !record.starts_with('%')) return false;
  return record.substr(1).starts_with(' ') || record.starts_with("## ") ||
         (record.find(separator) == record.npos && !marks_missing(record));
}

/// The larger wins a tie.
std::size_t commonest(const std::map<std::size_t, std::size_t>& counts) {
  const auto best = std::max_element(counts.rbegin(), counts.rend(),
                                     [](auto& a, auto& b) { return a.second < b.second; });
  return best == counts.rend() ? 0 : best->first;
}

double table_score(const Sample& sample, const Schema* trained) {
  constexpr double named_by_model = 10;
  constexpr double starts_at_once = 0.3;
  constexpr double blanks_occur_in_text = 0.1;
  double score = 0;
  if (trained && std::ranges::any_of(sample.rows, [&](const SampleRow& row) {
        return row.numbers == 0 && names_matched(row, *trained) == trained->inputs.size();
      })) {
    score += named_by_model;
    // A lone name above "1,5" says that the comma is no separator.
    if (sample.rows[0].cells.size() == sample.width) score += named_by_model;
  }
  if (sample.width < 2) return score;
  double fitting = 0;
  double numbers = 0;
  for (const SampleRow& row : sample.rows) {
    if (!sample.fits(row) || row.cells.size() < 2) continue;
    ++fitting;
    numbers += row.numeric_share;
  }
  score += (fitting + numbers) / static_cast<double>(sample.rows.size());
  if (fitting > 1 && sample.rows[0].cells.size() == sample.width) score += starts_at_once;
  if (sample.separator != blank_runs) return score;
  return score - blanks_occur_in_text - (is_parted_elsewhere(sample) ? 1 : 0);
}

}  // namespace

Sample::Sample(std::string_view text, char split_at, std::size_t most_rows) : separator(split_at) {
  constexpr std::size_t most_cells = 500'000;
  std::size_t cells = 0;
  for (std::size_t line = 0;
       !text.empty() && rows.size() < most_rows && (cells < most_cells || rows.size() < 5);) {
    const std::string_view record = text.substr(0, record_end(text, separator, true));
    const bool is_comment = looks_like_comment(record, separator);
    SampleRow row = sample_row(is_comment ? record.substr(1) : record, separator, line);
    text.remove_prefix(record.size() + 1);
    line += 1 + std::ranges::count(record, '\n');
    if (row.filled == 0) continue;
    if (is_comment) {
      if (rows.empty()) comment = std::move(row);
      continue;
    }
    cells += row.cells.size();
    rows.push_back(std::move(row));
  }
  measure();
}

Sample::Sample(std::span<const Record> typed_rows, std::size_t first_line) : separator(',') {
  Cells cells;
  for (const Record& record : typed_rows) {
    record.batch->cells_of(record.row, cells);
    rows.push_back(sample_row(cells.all, record.line - first_line));
  }
  measure();
}

void Sample::measure() {
  std::map<std::size_t, std::size_t> widths;
  for (const SampleRow& row : rows) {
    if (!row.broken) ++widths[row.cells.size()];
  }
  width = commonest(widths);
  std::map<std::size_t, std::size_t> extents;
  for (const SampleRow& row : rows) {
    if (!row.broken && row.cells.size() == width) ++extents[row.extent];
  }
  extent = commonest(extents);
}

char choose_separator(std::string_view text, const Schema* trained) {
  // Ties go to the letter that is least likely to stand inside a cell.
  char best = ',';
  double best_score = 0;
  for (const char separator : {'\t', ';', ',', '|', blank_runs}) {
    const double score = table_score(Sample(text, separator, 200), trained);
    if (score > best_score) {
      best = separator;
      best_score = score;
    }
  }
  return best;
}

std::size_t names_matched(const SampleRow& row, const Schema& trained) {
  const std::unordered_set<std::string_view> cells(row.cells.begin(), row.cells.end());
  return std::ranges::count_if(
      trained.inputs, [&](const Schema::Input& input) { return cells.contains(origin_of(input)); });
}

}  // namespace moot
