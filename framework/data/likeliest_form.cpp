#include "data/likeliest_form.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "data/profile.hpp"
#include "data/units.hpp"

namespace moot {
namespace {

constexpr double seconds_per_year = 365.2425 * 86'400;

double median_value(std::vector<double> values) {
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  return values[values.size() / 2];
}

/// The cells that two forms read differently.
struct Disagreement {
  Disagreement(const std::array<CellForm, 2>& forms, std::span<const Cell> sample) {
    for (const Cell& cell : sample) {
      double values[2] = {};
      bool is_read[2] = {};
      for (const int f : {0, 1})
        is_read[f] = read_cell(cell, forms[f], values[f]) == Reading::number;
      for (const int f : {0, 1}) {
        only_read_by[f] += is_read[f] && !is_read[1 - f] ? 1 : 0;
        if (is_read[0] && is_read[1] && std::abs(values[0] - values[1]) > 0)
          sizes[f].push_back(std::abs(values[f]));
      }
    }
  }

  /// Whether a form gives numbers of the sizes that training had, give or take a factor.
  [[nodiscard]] bool fits(int form, const ColumnProfile& profile, double factor) const {
    const double size = median_value(sizes[form]);
    const double greatest = std::max(-profile.quantile(0), profile.quantile(1));
    return size >= profile.least_size() / factor && size <= greatest * factor;
  }

  std::size_t only_read_by[2] = {};
  /// For each form, the sizes of the numbers that both read.
  std::vector<double> sizes[2];
};

Decimal likeliest_decimal(const CellForm& form, const Schema::Input& input,
                          std::span<const Cell> sample) {
  const auto is_in_doubt = [&](const Cell& cell) { return has_doubtful_mark(cell, form, input); };
  if (std::ranges::none_of(sample, is_in_doubt)) return form.decimal;
  constexpr Decimal marks[] = {Decimal::point, Decimal::comma};
  const Notation notation = unit_of(form.notation).empty() ? Notation::plain : form.notation;
  const Disagreement seen({CellForm{.decimal = marks[0], .notation = notation},
                           CellForm{.decimal = marks[1], .notation = notation}},
                          sample);
  const auto [points, commas] = seen.only_read_by;
  // A stray "1,5" must not turn a column of "1.234" into thousands.
  if (points > commas + seen.sizes[0].size()) return Decimal::point;
  if (commas > points + seen.sizes[0].size()) return Decimal::comma;
  if (seen.sizes[0].empty() || !input.profile || !input.profile->has_numbers()) return form.decimal;
  // The two readings differ a thousandfold, so only one that is wildly off is ruled out.
  constexpr double factor = 10;
  const bool fits_point = seen.fits(0, *input.profile, factor);
  return fits_point != seen.fits(1, *input.profile, factor) ? marks[fits_point ? 0 : 1]
                                                            : form.decimal;
}

CellForm::Percent likeliest_percent(const CellForm& form, const ColumnProfile& profile,
                                    std::span<const Cell> sample) {
  using enum CellForm::Percent;
  const bool has_signs = form.notation == Notation::percentage;
  const auto is_unlike = [&](const Cell& cell) { return is_percentage(cell) != has_signs; };
  if (std::ranges::none_of(sample, is_unlike)) return ambiguous;
  std::array forms = {form, form};
  forms[0].percent = as_written;
  forms[1].percent = swapped;
  const Disagreement seen(forms, sample);
  if (seen.sizes[0].empty()) return ambiguous;
  constexpr double factor = 2;
  const bool fits[] = {seen.fits(0, profile, factor), seen.fits(1, profile, factor)};
  if (fits[0] != fits[1]) return fits[0] ? as_written : swapped;
  // One cell may lie anywhere in the range, but the middle of several lies near that of training.
  constexpr std::size_t telling_cells = 5;
  constexpr double near = 5;
  for (const int f : {0, 1}) {
    const double ratio = median_value(seen.sizes[f]) / profile.typical_size();
    if (seen.sizes[f].size() >= telling_cells && ratio > 1 / near && ratio < near)
      return forms[f].percent;
  }
  return ambiguous;
}

std::vector<double> bare_numbers(std::span<const Cell> sample) {
  std::vector<double> numbers;
  for (const Cell& cell : sample) {
    const auto number = cell.type == Cell::Type::number ? cell.value : plain_number(cell.text);
    if (number) numbers.push_back(*number);
  }
  return numbers;
}

DateDigits likeliest_digits(DateDigits trained, const ColumnProfile* profile,
                            std::span<const Cell> sample) {
  const std::vector<double> numbers = bare_numbers(sample);
  if (numbers.empty()) return trained;
  const DateDigits guessed = date_digits_of(numbers);
  const bool is_day_count = guessed == DateDigits::spreadsheet_days;
  if (profile == nullptr || !profile->has_numbers())
    return trained != DateDigits::unknown || is_day_count ? trained : guessed;
  const auto years_outside_training = [&, middle = median_value(numbers)](DateDigits digits) {
    const std::optional<double> date = date_in_digits(middle, digits);
    if (!date) return HUGE_VAL;
    return std::abs(*date - std::clamp(*date, profile->quantile(0), profile->quantile(1))) /
           seconds_per_year;
  };
  if (trained != DateDigits::unknown &&
      years_outside_training(trained) <= years_outside_training(guessed))
    return trained;
  // Any number of five digits could count days, so those must come near the dates of training.
  constexpr double most_years = 20;
  return is_day_count && years_outside_training(guessed) > most_years ? DateDigits::unknown
                                                                      : guessed;
}

}  // namespace

CellForm likeliest_form(CellForm form, const Schema::Input& input, std::span<const Cell> sample,
                        bool is_decimal_open) {
  if (!form.is_date) {
    if (is_decimal_open) form.decimal = likeliest_decimal(form, input, sample);
    if (form.percent == CellForm::Percent::ambiguous)
      form.percent = likeliest_percent(form, *input.profile, sample);
    return form;
  }
  form.date_digits =
      likeliest_digits(form.date_digits, input.is_date ? input.profile.get() : nullptr, sample);
  if (form.date_order == DateOrder::unknown) {
    DateOrderVote vote;
    for (const Cell& cell : sample) vote.add(DateReadings(cell.text, form.first_year));
    form.date_order = vote.outcome(form.date_order).value_or(form.date_order);
  }
  return form;
}

double likeliest_duration_unit(const ColumnProfile& profile, std::span<const Cell> sample) {
  std::vector<double> sizes = bare_numbers(sample);
  std::erase(sizes, 0);
  if (sizes.empty() || !profile.has_numbers()) return 1;
  for (double& size : sizes) size = std::abs(size);
  const double size = median_value(sizes);
  // A few cells may lie anywhere in the range. The units are a thousand times apart or more.
  constexpr std::size_t telling_cells = 5;
  constexpr double near = 20;
  if (sizes.size() < telling_cells && size >= profile.least_size() && size <= profile.quantile(1))
    return 1;
  for (const double unit : {86'400.0, 1e-3, 1e-6, 1e-9}) {
    const double ratio = size * unit / profile.typical_size();
    if (ratio > 1 / near && ratio < near) return unit;
  }
  return 1;
}

int first_short_year(const ColumnProfile& dates) {
  // Years such as 9999 stand for "never", and say nothing of the others.
  int first = INT_MAX;
  int last = INT_MIN;
  for (const double cut : dates.cuts()) {
    if (cut < (1700 - 1970) * seconds_per_year || cut > (2200 - 1970) * seconds_per_year) continue;
    const int year = year_of(cut);
    first = std::min(first, year);
    last = std::max(last, year);
  }
  if (first > last) return usual_first_year;
  // Of a longer span, the latest years are the likeliest to be written short.
  constexpr int years_ahead = 10;
  return last - first < 100 ? first - (99 - (last - first)) / 2 : last + years_ahead - 99;
}

}  // namespace moot
