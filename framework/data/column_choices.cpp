#include "data/column_choices.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "data/cells.hpp"
#include "data/column_typing.hpp"
#include "data/derived_columns.hpp"
#include "data/frame.hpp"
#include "data/labels.hpp"
#include "data/leaks.hpp"
#include "data/numbers.hpp"
#include "data/sparse_text.hpp"
#include "data/text_columns.hpp"

namespace moot {
namespace {

/// Fewer rows than this can all differ by chance.
constexpr std::size_t rows_to_judge = 10;

/// Classes need several rows each. Categories are of some use as long as some recur.
constexpr double most_distinct_labels = 0.5;
constexpr double most_distinct_categories = 0.9;

bool mostly_distinct(std::size_t distinct, std::size_t cells, double share) {
  return distinct > 2 * rows_to_judge ? distinct > share * cells
                                      : distinct == cells && cells >= rows_to_judge;
}

/// The options of reading cannot help with a table that came from memory.
bool is_from_file(const Dataset& data) { return !data.format.empty(); }

bool has_distinct_texts(const Column& column) {
  return mostly_distinct(column.levels.size(), column.values.size() - column.missing,
                         most_distinct_categories);
}

bool is_whole(double value) { return value == std::floor(value); }

bool named_as_identifier(const std::string& name) {
  const std::string lower = lower_case(name);
  const bool camel_case = name.size() > 2 && (name.ends_with("Id") || name.ends_with("ID")) &&
                          name[name.size() - 3] >= 'a';
  return lower == "id" || lower.ends_with("_id") || lower.ends_with(" id") || camel_case;
}

bool has_distinct_whole_numbers(const Column& column) {
  const std::optional<SpreadNumbers> numbers = spread_numbers_of(column);
  return numbers && mostly_distinct(numbers->distinct, numbers->cells, most_distinct_categories);
}

/// Empty if the column is a feature.
std::string why_left_out(const Dataset& data, const Column& column) {
  const std::size_t present = column.values.size() - column.missing;
  const std::size_t levels = column.levels.size();
  if (present == 0) return "it has no values";
  if (column.type == ColumnType::number) {
    const bool identifier =
        !column.is_date && named_as_identifier(column.name) && has_distinct_whole_numbers(column);
    if (identifier) return "an identifier, by its name and its distinct whole numbers";
    if (!counts_rows(column, data) || std::ranges::count(data.columns, true, &Column::used) == 1)
      return "";
    return "it counts the rows, with whole numbers that hardly repeat" +
           (is_from_file(data) ? "; " + option("numbers", column.name) + " keeps it" : "");
  }
  if (column.is_free_text || !has_distinct_texts(column)) return "";
  return fmt::format("like an identifier, with {} distinct texts in {} cells", levels, present);
}

/// An infinite number, such as a ratio with a divisor of 0, becomes the column's greatest or least.
void bound_infinities(Column& column) {
  double least = NAN;
  double greatest = NAN;
  for (const double value : column.values) {
    if (!std::isfinite(value)) continue;
    least = std::fmin(least, value);
    greatest = std::fmax(greatest, value);
  }
  for (double& value : column.values) {
    if (std::isinf(value)) value = value > 0 ? greatest : least;
  }
}

void count_missing(Column& column) {
  if (are_finite(column.values)) {
    column.missing = 0;
    return;
  }
  if (std::ranges::any_of(column.values, [](double value) { return std::isinf(value); }))
    bound_infinities(column);
  column.missing =
      std::ranges::count_if(column.values, [](double value) { return std::isnan(value); });
}

/// The places of an ordered column's categories, which also serve for those that no row has.
Column rank_column_of(Column& column) {
  Column ranks{.name = column.name,
               .values = column.values,
               .reason = "the place of each ordered category",
               .form = {.notation = Notation::rank, .order = std::exchange(column.form.order, {})}};
  std::vector<double> rank_of_level;
  for (const std::string& level : column.levels) {
    const std::int32_t rank = find_class(ranks.form.order, level);
    rank_of_level.push_back(rank >= 0 ? rank : double{NAN});
  }
  replace_levels(ranks, rank_of_level);
  return ranks;
}

/// Advice on naming the target, with the columns that have few values.
std::string target_hint(const Dataset& data) {
  constexpr std::size_t few = 20;
  std::vector<std::string> candidates;
  for (const Column& column : data.columns) {
    std::set<double> distinct;
    for (const double value : column.values) {
      if (!std::isnan(value) && distinct.insert(value).second && distinct.size() > few) break;
    }
    if (distinct.size() > 1 && distinct.size() <= few && 2 * distinct.size() <= data.rows()) {
      candidates.push_back(shown(column.name));
    }
  }
  if (!is_from_file(data)) return "check that it holds the classes";
  return "name the column of classes with " + option("target") +
         (candidates.empty() ? "" : " (perhaps " + listed(candidates, 5) + ")");
}

}  // namespace

void choose_columns(Dataset& data, const std::vector<std::string>& keep) {
  const std::set<std::string_view> kept(keep.begin(), keep.end());
  std::vector<Column> ranks;
  for (Column& column : data.columns) {
    // Two categories are told apart as well without a rank.
    if (column.used && column.type == ColumnType::text && column.form.order.size() > 2)
      ranks.push_back(rank_column_of(column));
  }
  add_derived(data, std::move(ranks));
  parallel_chunks(data.columns.size(), 1 + 100'000 / (1 + data.rows()),
                  [&](std::size_t first, std::size_t count) {
                    for (Column& column : std::span(data.columns).subspan(first, count)) {
                      if (column.used) count_missing(column);
                    }
                  });
  for (Column& column : data.columns) {
    if (!column.used) continue;
    const bool text = column.type == ColumnType::text;
    const bool is_kept = kept.contains(column.name);
    const bool is_sparse = text && is_sparse_name(column.name);
    if (is_sparse) {
      column.is_free_text = true;
      column.reason = "its cells list the features that are not 0";
    } else if (text && !is_kept && has_distinct_texts(column) && is_free_text(column)) {
      column.is_free_text = true;
      column.reason = "its cells are phrases or measurements that nearly all differ";
    } else if (text && !is_kept && is_prose(column)) {
      column.is_free_text = true;
      column.reason = "its cells are sentences, and many differ";
    }
    const std::string objection = is_kept ? "" : why_left_out(data, column);
    if (!objection.empty()) {
      column.used = false;
      column.reason = objection;
      warn(
          fmt::format("{}: column {} is left out: {}", data.source, shown(column.name), objection));
      continue;
    }
    if (!text && column.form.words_are_missing && column.missing == column.values.size()) {
      warn(fmt::format("{}: column {} has no cell that can be read, so all of it is missing",
                       data.source, shown(column.name)));
    }
    if (text) order_levels(column, !is_kept && !is_sparse);
    if (!column.is_free_text)
      warn_of_respellings(data.source, column.name, column.levels, "categories");
    if (column.reason.empty())
      column.reason = text ? "its cells are text" : "its cells are numbers";
  }
}

std::vector<std::string> growing_columns(const Dataset& data) {
  std::vector<std::string> names;
  for (Column column : data.columns) {
    if (!column.used) continue;
    count_missing(column);
    const bool has_many = column.type == ColumnType::text && has_distinct_texts(column);
    if (column.missing == data.rows() || (has_many && !is_free_text(column)))
      names.push_back(column.name);
  }
  return names;
}

void refuse_continuous_target(const Dataset& data) {
  const std::size_t count = data.classes.size();
  bool numbers = true;
  bool fractions = false;
  for (const std::string& label : data.classes) {
    double value = 0;
    numbers = numbers && read_number(label, Decimal::point, value) != Reading::word;
    fractions = fractions || !is_whole(value);
  }
  // Ratings in half steps are classes.
  const bool measured =
      numbers && fractions && (count > 10 || (count > 4 && 2 * count > data.rows()));
  if (!measured && !mostly_distinct(count, data.rows(), most_distinct_labels)) return;
  const std::string otherwise =
      count > limits::classes
          ? fmt::format("; there can be at most {} classes", limits::classes)
          : fmt::format(", or pass {} if each value is a class", option("text", data.target));
  fail("{}: the target {} looks {}, with {} distinct values in {} rows; {}{}", data.source,
       shown(data.target), numbers ? "continuous" : "like an identifier", count, data.rows(),
       target_hint(data), otherwise);
}

void refuse_too_many_classes(const Dataset& data) {
  if (data.classes.size() <= limits::classes) return;
  fail("{}: the target {} has more than the limit of {} classes; merge its rare classes, or {}",
       data.source, shown(data.target), limits::classes, target_hint(data));
}

}  // namespace moot
