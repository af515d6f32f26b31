#include "data/text/layout/header_vote.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "data/cells.hpp"
#include "data/numbers.hpp"
#include "data/text/format.hpp"

namespace moot {
namespace {

/// Fewer rows than this say nothing by lacking a value.
constexpr std::size_t telling_rows = 10;

/// Counts of columns, by how the row's cell compares with those below it.
struct HeaderEvidence {
  std::size_t words_above_numbers = 0;
  /// Words that come again below.
  std::size_t recurring = 0;
  /// Cells that never come again in a column of few values.
  std::size_t novel_words = 0;
  std::size_t novel_numbers = 0;
  /// Whole numbers above columns that hold none.
  std::size_t whole_above_fractions = 0;
  /// Whether a word that never comes again is one of the usual names of a target.
  bool names_target = false;
  /// The numbers of the row, from the left.
  std::vector<double> numbers;

  void add(std::string_view top, const std::vector<std::string_view>& column) {
    const std::unordered_set<std::string_view> distinct(column.begin(), column.end());
    const bool recurs = distinct.contains(top);
    const bool novel =
        !recurs && column.size() >= telling_rows && distinct.size() * 4 <= column.size();
    names_target |= !recurs && is_target_name(top);
    double value = 0;
    if (read_number(top, Decimal::likely_point, value) != Reading::word) {
      numbers.push_back(value);
      novel_numbers += novel ? 1 : 0;
      const auto has_mark = [](std::string_view cell) {
        return cell.find_first_of(".,") != cell.npos;
      };
      const bool fractions = !column.empty() && std::ranges::all_of(column, has_mark);
      whole_above_fractions += fractions && !has_mark(top) ? 1 : 0;
    } else if (recurs) {
      ++recurring;
    } else if (2 * static_cast<std::size_t>(std::ranges::count_if(column, looks_like_number)) >
               column.size()) {
      ++words_above_numbers;
    } else {
      novel_words += novel ? 1 : 0;
    }
  }

  /// True if the first row's numbers only rise or only fall, as years and wavelengths in a header
  /// do.
  [[nodiscard]] bool numbers_run_one_way() const {
    return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() ||
           std::ranges::adjacent_find(numbers, std::less_equal()) == numbers.end();
  }

  /// True if the first row's numbers count up by one, as a data frame's default names do.
  [[nodiscard]] bool numbers_count_up() const {
    const auto gap = [](double a, double b) { return b != a + 1; };
    return numbers.size() > 1 && (numbers[0] == 0 || numbers[0] == 1) &&
           std::ranges::adjacent_find(numbers, gap) == numbers.end();
  }

  /// True for such default names in another order, above columns that they do not suit.
  [[nodiscard]] bool are_shuffled_places() const {
    std::vector<double> places(numbers.size());
    std::iota(places.begin(), places.end(), 0);
    return numbers.size() > 1 && whole_above_fractions > 0 && recurring == 0 &&
           std::ranges::is_permutation(numbers, places);
  }
};

HeaderEvidence weigh_row(const SampleRow& row, SampleRows below) {
  // Joined files repeat their header, which must not pass for recurring values.
  std::vector<const SampleRow*> others;
  for (const SampleRow& other : below) {
    if (row.numbers > 0 || other.cells != row.cells) others.push_back(&other);
  }
  HeaderEvidence evidence;
  std::vector<std::string_view> column;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (marks_missing(row.cells[i])) continue;
    column.clear();
    std::erase_if(others, [&](const SampleRow* other) { return other->extent <= i; });
    for (const SampleRow* other : others) {
      if (!marks_missing(other->cell(i))) column.push_back(other->cell(i));
    }
    evidence.add(row.cells[i], column);
  }
  return evidence;
}

HeaderVote vote_on_words(const HeaderEvidence& seen, const SampleRow& row, const Schema* trained) {
  if (seen.words_above_numbers > 0) return HeaderVote::header;
  if (seen.recurring > seen.novel_words) return HeaderVote::data;
  if (seen.recurring > 0) return HeaderVote::unsure;
  // A header for a model would have named some of its inputs.
  if (!trained || seen.novel_words > 0) return HeaderVote::likely_header;
  const auto number_inputs =
      std::ranges::count(trained->inputs, ColumnType::number, &Schema::Input::type);
  const bool could_be_data = std::ranges::count_if(row.cells, marks_missing) >= number_inputs;
  return could_be_data ? HeaderVote::data : HeaderVote::likely_header;
}

HeaderVote vote_on_numbers(const HeaderEvidence& seen) {
  if (seen.recurring > 0) return HeaderVote::data;
  if (seen.words_above_numbers > 0) {
    // Some columns are named by numbers, or the first row has a stray word.
    const bool names = seen.words_above_numbers > seen.numbers.size() || seen.novel_words > 0 ||
                       seen.numbers_count_up() ||
                       (seen.numbers.size() > 4 && seen.numbers_run_one_way());
    return names ? HeaderVote::header : HeaderVote::unsure;
  }
  if (seen.numbers_count_up()) {
    const std::size_t odd = seen.novel_words + seen.novel_numbers + seen.whole_above_fractions;
    if (odd > 0 || seen.numbers.size() > 5) return HeaderVote::header;
    if (seen.numbers.size() > 2 && seen.numbers[0] == 0) return HeaderVote::unsure;
  }
  if (seen.novel_words == 0 || !seen.numbers_run_one_way()) return HeaderVote::data;
  return seen.numbers.size() > 4 || seen.whole_above_fractions > 1 ? HeaderVote::header
                                                                   : HeaderVote::unsure;
}

}  // namespace

HeaderVote vote_on_header(const SampleRow& row, SampleRows below, const Schema* trained) {
  const HeaderEvidence seen = weigh_row(row, below);
  const std::size_t matched = trained ? names_matched(row, *trained) : 0;
  const int signs = (matched > 0 && matched == trained->inputs.size()) + (row.numbers == 0) +
                    (seen.recurring == 0);
  if (matched > 0 && signs >= 2) return HeaderVote::header;
  if (trained && seen.are_shuffled_places()) return HeaderVote::header;
  if (seen.names_target && seen.recurring == 0) return HeaderVote::header;
  if (std::ranges::all_of(row.cells, marks_missing)) return HeaderVote::data;
  return seen.numbers.empty() ? vote_on_words(seen, row, trained) : vote_on_numbers(seen);
}

bool is_second_header(const SampleRow& row, SampleRows below) {
  if (row.broken || below.empty()) return false;
  // A row of nothing but dashes is no row of a table that has none elsewhere.
  const auto has_dash = [](const SampleRow& other) {
    return std::ranges::count(other.cells, "-") > 0;
  };
  if (row.cells.size() > 1 && std::ranges::count(row.cells, "-") == std::ssize(row.cells))
    return std::ranges::none_of(below, has_dash);
  const auto has_brackets = [](std::string_view cell) {
    return (cell.starts_with('[') || cell.starts_with('(')) && !looks_like_number(cell);
  };
  // A dash stands for "no unit" here, but among the data for a gap, so it tells nothing.
  SampleRow words = row;
  for (std::string& cell : words.cells) {
    double value = 0;
    if (read_cell(std::string_view(cell), {}, value) == Reading::number && !looks_like_number(cell))
      cell.clear();
  }
  const HeaderEvidence seen = weigh_row(words, below);
  if (!seen.numbers.empty() || seen.recurring > 0 || seen.words_above_numbers == 0) return false;
  // A single word among numbers may be a stray one in the first row of the data.
  return seen.words_above_numbers > 1 || seen.novel_words > 0 ||
         std::ranges::any_of(words.cells, has_brackets) ||
         (row.cells.size() > 1 && below.size() >= telling_rows &&
          std::ranges::count(words.cells, "") + 1 == std::ssize(words.cells));
}

}  // namespace moot
