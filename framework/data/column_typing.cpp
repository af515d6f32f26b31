#include "data/column_typing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "core/base/fail.hpp"
#include "data/cell_counts.hpp"
#include "data/cells.hpp"
#include "data/decimal_marks.hpp"
#include "data/durations.hpp"
#include "data/spellings.hpp"
#include "data/units.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {
namespace {

class ColumnTyper {
 public:
  ColumnTyper(Column& column, const Typing& typing)
      : column_(column), typing_(typing), form_(typing.form), counts_(level_counts(column)) {
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      // A reader has already taken these out. In memory they are levels until the type is known.
      if (!is_file() && marks_missing(cell(i))) counts_[i] = 0;
      if (counts_[i] > 0) present_.push_back(i);
      cells_ += counts_[i];
    }
  }

  void run() {
    if (form_.is_date) return (void)type_dates();
    if (!is_file()) choose_decimal_mark();
    CellCounts seen;
    for (const std::size_t i : present_) seen.add(cell(i), form_.decimal, counts_[i]);
    if (typing_.may_hold_numbers && seen.holds_numbers()) return type_numbers(seen);
    if (typing_.may_hold_numbers && holds_durations()) return type_as(Notation::duration);
    if (typing_.may_hold_numbers && type_quantities()) return;
    if (typing_.may_hold_numbers && holds_pairs()) {
      derive(Notation::second_of_pair, "the second number of each pair");
      return type_as(Notation::first_of_pair);
    }
    if (type_dates() || !typing_.may_hold_numbers || !is_file()) return;
    if (cells_ == 0 || 4 * seen.numbers() < seen.words()) return;
    column_.reason = fmt::format("it mixes {} numbers with {} words", seen.numbers(), seen.words());
    say(fmt::format("is read as text: {}; {} reads the words as missing instead", column_.reason,
                    option("numbers", column_.name)));
  }

  std::optional<Column> derived;

 private:
  /// More distinct values than this are measurements or dates, even among many stray words.
  static constexpr std::size_t few_values = 10;

  [[nodiscard]] bool is_file() const { return typing_.place_of != nullptr; }
  [[nodiscard]] std::string_view cell(std::size_t level) const {
    return trimmed(column_.levels[level]);
  }
  void say(const std::string& remark) const {
    warn(fmt::format("{}: column {} {}", typing_.source, shown(column_.name), remark));
  }

  void choose_decimal_mark() {
    DecimalVote vote;
    for (const std::size_t i : present_) vote.add(cell(i), Decimal::point);
    form_.decimal = decimal_marks({&vote, 1}, Decimal::point)[0];
  }

  /// Times of day are dates. Cells that all have one unit, such as "36 months", keep their own
  /// number, since later cells may well come without the unit.
  [[nodiscard]] bool holds_durations() const {
    std::uint32_t units = 0;
    bool are_dates = true;
    for (const std::size_t i : present_) {
      if (is_placeholder(cell(i))) continue;
      const std::optional<Duration> duration = read_duration(cell(i));
      if (!duration) return false;
      units |= duration->units;
      are_dates = are_dates && DateReadings(cell(i)).any();
    }
    return std::popcount(units) > 1 && !are_dates;
  }

  /// False unless the cells are quantities of one kind in several units, such as "850 g" and
  /// "1.5 kg". As among dates, up to a tenth of them may be something else.
  bool type_quantities() {
    std::map<Notation, std::size_t> cells_by_kind;
    std::set<std::pair<Notation, double>> units;
    DecimalVote vote;
    std::size_t filled = 0;
    std::size_t others = 0;
    bool may_be_millions = true;
    for (const std::size_t i : present_) {
      if (is_placeholder(cell(i)) || plain_number(cell(i)) == 0) continue;
      filled += counts_[i];
      const std::optional<Quantity> quantity = quantity_in(cell(i));
      if (!quantity || !looks_like_number(quantity->count)) {
        others += counts_[i];
        if (10 * others > cells_) return false;
        continue;
      }
      cells_by_kind[quantity->held_in] += counts_[i];
      units.emplace(quantity->held_in, quantity->factor);
      vote.add(quantity->count, Decimal::point);
      may_be_millions &= quantity->held_in != Notation::metres || quantity->may_be_millions;
    }
    const auto usual = std::ranges::find_if(
        cells_by_kind, [&](const auto& kind) { return 10 * kind.second >= 9 * filled; });
    if (usual == cells_by_kind.end() || (usual->first == Notation::metres && may_be_millions) ||
        std::ranges::count(units, usual->first, &std::pair<Notation, double>::first) < 2)
      return false;
    form_.notation = usual->first;
    form_.decimal = decimal_marks({&vote, 1}, form_.decimal)[0];
    std::vector<double> numbers(counts_.size(), NAN);
    std::vector<std::size_t> strays;
    for (const std::size_t i : present_) {
      const Reading reading = read_cell(cell(i), form_, numbers[i]);
      if (reading == Reading::ambiguous) refuse(i, reading);
      if (reading != Reading::number) strays.push_back(i);
    }
    convert(std::move(numbers), strays, "numbers with units");
    column_.reason =
        fmt::format("its cells have several units, read as {}", unit_of(form_.notation));
    return true;
  }

  [[nodiscard]] bool holds_pairs() const {
    return present_.size() > few_values && std::ranges::all_of(present_, [&](std::size_t i) {
             return read_pair(cell(i)) || is_placeholder(cell(i));
           });
  }

  /// Returns a number for each level, which is NaN if it cannot be read.
  [[nodiscard]] std::vector<double> read_levels(Notation notation) const {
    CellForm form = form_;
    form.notation = notation;
    std::vector<double> numbers(counts_.size(), NAN);
    for (const std::size_t i : present_) {
      if (read_cell(cell(i), form, numbers[i]) != Reading::number) numbers[i] = NAN;
    }
    return numbers;
  }

  void type_as(Notation notation) {
    form_.notation = notation;
    form_.has_words = notation == Notation::duration;
    convert(read_levels(notation), {}, "numbers");
    column_.reason = notation == Notation::duration ? "its cells are durations, read as seconds"
                                                    : "its cells are pairs of numbers";
  }

  void derive(Notation notation, const char* reason) {
    Column& made = derived.emplace(Column{.name = column_.name,
                                          .values = column_.values,
                                          .reason = reason,
                                          .is_date = form_.is_date,
                                          .form = form_.remembered()});
    made.form.notation = notation;
    replace_levels(made, read_levels(notation));
  }

  void type_numbers(const CellCounts& seen) {
    if (seen.has_padded_codes() && typing_.keeps_padded_codes) {
      column_.reason = "its cells are codes with leading zeros";
      return;
    }
    form_.notation = seen.notation();
    form_.has_words = seen.has_capped_values();
    std::vector<double> numbers(counts_.size(), NAN);
    std::vector<std::size_t> strays;
    for (const std::size_t i : present_) {
      const Reading reading = read_cell(cell(i), form_, numbers[i]);
      if (reading == Reading::number) continue;
      if (is_file() || reading != Reading::word) refuse(i, reading);
      strays.push_back(i);
    }
    if (seen.has_long_codes() && merges_codes(numbers)) {
      column_.reason = "its cells are codes with more digits than a number holds";
      return;
    }
    if (!strays.empty() && !seen.holds_measurements()) return;
    if (!strays.empty()) {
      // Capped values count as words from now on, so they must here too.
      form_.words_are_missing = true;
      strays.clear();
      for (const std::size_t i : present_) {
        if (read_cell(cell(i), form_, numbers[i]) != Reading::number) strays.push_back(i);
      }
    }
    if (!is_file() && !seen.holds_measurements()) warn_of_merged_spellings(numbers);
    seen.warn_of_mixed_units(typing_.source, column_.name);
    convert(std::move(numbers), strays, "numbers");
  }

  /// A few strings such as "4.1" and "4.10" may well be versions, which numbers would confuse.
  void warn_of_merged_spellings(const std::vector<double>& numbers) const {
    std::map<double, std::string_view> spelling_of;
    for (const std::size_t i : present_) {
      if (std::isnan(numbers[i])) continue;
      const std::string_view first = spelling_of.try_emplace(numbers[i], cell(i)).first->second;
      if (first == cell(i)) continue;
      return say(fmt::format(
          "is read as numbers, so {} and {} are one value; as categories they would stay apart",
          shown(first), shown(cell(i))));
    }
  }

  [[nodiscard]] bool merges_codes(const std::vector<double>& numbers) const {
    std::map<double, std::string> spelling_of;
    return std::ranges::any_of(present_, [&](std::size_t i) {
      if (!is_long_code(cell(i))) return false;
      const std::string spelling = plain_spelling(cell(i));
      return spelling_of.try_emplace(numbers[i], spelling).first->second != spelling;
    });
  }

  /// False if the cells are no dates.
  bool type_dates() {
    const bool is_forced = form_.is_date;
    std::vector<DateReadings> readings;
    DateOrderVote vote;
    std::size_t placeholders = 0;
    std::size_t others = 0;
    std::vector<double> digits;
    std::size_t other_levels = 0;
    for (const std::size_t i : present_) {
      vote.add(readings.emplace_back(cell(i)));
      if (readings.back().any()) continue;
      if (is_placeholder(cell(i))) {
        placeholders += counts_[i];
        continue;
      }
      others += counts_[i];
      ++other_levels;
      if (const auto number = plain_number(cell(i))) digits.push_back(*number);
      // As among numbers, the strays are up to a tenth of the cells, or a few recurring words.
      const bool are_few_words = other_levels <= 3 && present_.size() > few_values + 3;
      if (!is_forced && 10 * others > cells_ && !are_few_words) return false;
    }
    if (!is_forced && placeholders + others == cells_) return false;
    if (is_forced) form_.date_digits = date_digits_of(digits);
    const std::optional<DateOrder> order = vote.outcome(form_.date_order);
    if (!order && !is_forced) {
      warn_of_open_order(readings);
      return true;
    }
    if (order && form_.date_order != DateOrder::unknown && order != form_.date_order) {
      say(fmt::format("does not fit the order {}, so it is read as {}", name_of(form_.date_order),
                      name_of(*order)));
    }
    form_.is_date = true;
    form_.date_order = order.value_or(form_.date_order);
    choose_century(readings);
    std::vector<double> seconds(counts_.size(), NAN);
    std::vector<std::size_t> strays;
    for (std::size_t p = 0; p < present_.size(); ++p) {
      const std::size_t i = present_[p];
      const auto known = readings[p].in(form_.date_order);
      const Reading reading = known ? Reading::number : read_cell(cell(i), form_, seconds[i]);
      seconds[i] = known.value_or(seconds[i]);
      if (reading != Reading::number && is_forced) refuse(i, reading);
      if (reading != Reading::number) strays.push_back(i);
    }
    if (spans_zones(readings)) derive(Notation::local_time, "the time in each cell's own zone");
    convert(std::move(seconds), strays, "dates");
    column_.reason = "its cells are dates";
    if (form_.date_order != DateOrder::unknown)
      column_.reason += fmt::format(", in the order {}", name_of(form_.date_order));
    return true;
  }

  /// Years of two digits go where the column spans the fewest years, and years of the future count
  /// twice. So 38, 60 and 99 are births from 1938 on, while 19, 26 and 38 stay together until 2038.
  void choose_century(std::vector<DateReadings>& readings) {
    const auto is_ahead = [&](const DateReadings& date) {
      return year_of(date.in(form_.date_order).value_or(0)) > present_year;
    };
    if (std::ranges::none_of(readings, is_ahead)) return;
    // Each year is listed as it is usually read, with whether it has only two digits.
    std::set<std::pair<int, bool>> years;
    for (std::size_t p = 0; p < present_.size(); ++p) {
      const std::optional<double> usual = readings[p].in(form_.date_order);
      // Years such as 9999 stand for "never", and say nothing of the others.
      if (!usual || std::abs(year_of(*usual) - present_year) > 200) continue;
      const DateReadings earlier(cell(present_[p]), usual_first_year - 100);
      years.emplace(year_of(*usual), earlier.in(form_.date_order) != usual);
    }
    if (years.empty()) return;
    const auto cost_from = [&](int first_year) {
      std::set<int> moved;
      for (const auto& [year, is_short] : years)
        moved.insert(is_short && year >= first_year + 100 ? year - 100 : year);
      return *moved.rbegin() - *moved.begin() + std::max(0, *moved.rbegin() - present_year);
    };
    // Moving all the dates would bring none closer together, so the earliest one stays.
    const auto [earliest, is_earliest_short] = *years.begin();
    for (int first = usual_first_year - 1; first > 1900 && first + 100 > earliest; --first) {
      if (cost_from(first) < cost_from(form_.first_year)) form_.first_year = first;
    }
    if (earliest > present_year && is_earliest_short) {
      say(
          fmt::format("has years of two digits, which are all read as {} or later; if they are a "
                      "century earlier, write them with four",
                      earliest));
    }
    for (std::size_t p = 0; form_.first_year != usual_first_year && p < present_.size(); ++p)
      readings[p] = DateReadings(cell(present_[p]), form_.first_year);
  }

  /// Within one zone, with its summer time, the hour in UTC says all that the local one would.
  static bool spans_zones(const std::vector<DateReadings>& readings) {
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    for (const DateReadings& reading : readings) {
      if (!reading.any()) continue;
      least = std::min(least, reading.offset());
      greatest = std::max(greatest, reading.offset());
    }
    return greatest - least > 3600;
  }

  void warn_of_open_order(const std::vector<DateReadings>& readings) {
    const auto example = std::ranges::find_if(readings, &DateReadings::needs_order);
    column_.reason = "its dates do not settle the order of day and month";
    const std::string_view open = cell(present_[example - readings.begin()]);
    say(
        fmt::format("has dates such as {} that do not settle the order of day and month, so it is "
                    "read as text; {} reads dates",
                    shown(open), date_orders_for(open)));
  }

  [[noreturn]] void refuse(std::size_t level, Reading reading) const {
    throw RowError(
        fmt::format("{}: {}", is_file() ? typing_.place_of(level) : typing_.source,
                    why_unread(cell(level), column_.name, form_, reading,
                               is_file() ? CellSource::training_file : CellSource::memory)));
  }

  /// `numbers` has one for each level. The `strays` are levels that become missing cells.
  void convert(std::vector<double> numbers, const std::vector<std::size_t>& strays,
               const char* kind) {
    std::size_t stray_cells = 0;
    for (const std::size_t i : strays) {
      numbers[i] = NAN;
      stray_cells += counts_[i];
    }
    if (!strays.empty()) {
      say(fmt::format(
          "holds {}, but {} of its cells, such as {}, do not; those are read as missing", kind,
          stray_cells, shown(cell(strays[0]))));
    }
    std::vector<std::string> levels = std::exchange(column_.levels, {});
    if (typing_.keeps_spellings) column_.spellings = {std::move(levels), column_.values};
    replace_levels(column_, numbers);
    column_.type = ColumnType::number;
    column_.is_date = form_.is_date;
    column_.form = form_.remembered();
    column_.form.words_are_missing = !strays.empty();
  }

  Column& column_;
  const Typing& typing_;
  CellForm form_;
  std::vector<std::size_t> counts_;
  /// The levels that have cells, and how many those are in all.
  std::vector<std::size_t> present_;
  std::size_t cells_ = 0;
};

}  // namespace

std::vector<std::size_t> level_counts(const Column& column) {
  std::vector<std::size_t> counts(column.levels.size());
  for (const double level : column.values) {
    if (!std::isnan(level)) ++counts[static_cast<std::size_t>(level)];
  }
  return counts;
}

void replace_levels(Column& column, const std::vector<double>& numbers) {
  for (double& value : column.values) {
    if (!std::isnan(value)) value = numbers[static_cast<std::size_t>(value)];
  }
}

std::optional<Column> type_column(Column& column, const Typing& typing) {
  ColumnTyper typer(column, typing);
  typer.run();
  return std::move(typer.derived);
}

}  // namespace moot
