#include "data/input_reader.hpp"

#include <unordered_map>

#include "core/base/fail.hpp"
#include "data/derived_columns.hpp"
#include "data/labels.hpp"
#include "data/profile.hpp"
#include "data/sparse_text.hpp"

namespace moot {
namespace {

/// The codes that pandas gives to categories run from 0, with -1 for a missing cell. An array made
/// of them would otherwise be read as other categories, or as unseen ones.
void refuse_category_codes(const Column& column, const Schema::Input& input) {
  constexpr std::size_t telling_rows = 10;
  const Levels* levels = input.profile ? input.profile->levels() : nullptr;
  if (levels == nullptr || column.values.size() < telling_rows) return;
  const double count = levels->names().size();
  std::vector<std::size_t> rows_of_code(levels->names().size());
  for (const double value : column.values) {
    if (std::isnan(value) || value == -1) continue;
    if (value < 0 || value >= count || value != std::floor(value)) return;
    ++rows_of_code[static_cast<std::size_t>(value)];
  }
  double unseen = 0;
  for (std::size_t code = 0; code < rows_of_code.size(); ++code)
    unseen += levels->code_of(std::to_string(code)) >= 0 ? 0 : rows_of_code[code];
  if (unseen > 0 && 2 * count * unseen >= column.values.size()) {
    fail(
        "column {} seems to hold the codes of categories, from 0; give the categories themselves: "
        "{}",
        shown(input.name), printable(listed(levels->names(), 5)));
  }
}

/// True only of the very spelling that training had.
bool is_category_of(const Schema::Input& input, std::string_view text) {
  const Levels* levels = input.profile ? input.profile->levels() : nullptr;
  const double code = levels != nullptr ? levels->code_of(text) : NAN;
  return code >= 0 && levels->names()[static_cast<std::size_t>(code)] == text;
}

void require_pairs(const std::string& column, std::string_view text) {
  std::vector<SparsePair> pairs;
  read_pairs_of(column, text, pairs);
}

}  // namespace

InputReader::InputReader(const Schema::Input& input, MissingMarkers markers)
    : InputReader(input, std::move(markers), {{.decimal = CellForm::of(input).decimal}},
                  CellSource::memory) {}

InputReader::InputReader(const Schema::Input& input, MissingMarkers markers,
                         const StatedForm& stated, CellSource source)
    : input_(input),
      markers_(std::move(markers)),
      stated_(stated),
      source_(source),
      form_(stated.form) {
  form_.is_date = input.is_date || (form_.is_date && input.form.notation == Notation::plain);
  form_.words_are_missing = form_.words_are_missing || input.form.words_are_missing;
  if (form_.date_order == DateOrder::unknown) form_.date_order = input.form.date_order;
  form_.notation = input.form.notation;
  form_.date_digits = input.form.date_digits;
  const ColumnProfile* profile = input.profile.get();
  is_plain_ = input.type == ColumnType::number && markers_.empty() && !input.needs_spellings &&
              !form_.is_date && form_.notation == Notation::plain;
  if (profile == nullptr || !profile->has_numbers()) return;
  if (form_.is_date) form_.first_year = first_short_year(*profile);
  if (!form_.is_date) form_.percent = CellForm::Percent::ambiguous;
}

CellForm InputReader::form_for(std::span<const Cell> sample) const {
  CellForm form = form_;
  // Those who put the month first write no points, so 01.12.2023 need not follow their order.
  const auto has_points = [](const Cell& cell) { return cell.text.find('.') <= 2; };
  if (form.date_order == DateOrder::mdy && stated_.form.date_order == DateOrder::unknown &&
      input_.profile && std::ranges::any_of(sample, has_points))
    form.date_order = DateOrder::unknown;
  return likeliest_form(form, input_, sample, !stated_.is_decimal_given);
}

void InputReader::settle(std::span<const Cell> sample) {
  if (input_.type == ColumnType::text || form_.notation == Notation::rank) return;
  is_settled_ = form_.is_date || stated_.is_decimal_given ||
                !std::ranges::all_of(sample, [&](const Cell& cell) { return is_sure_of(cell); });
  form_ = form_for(sample);
  if (form_.notation == Notation::duration && input_.profile)
    form_.duration_unit = likeliest_duration_unit(*input_.profile, sample);
}

BoundCell InputReader::read_text(const Cell& cell) {
  if (cell.empty()) return {};
  // A marker such as -999 is also that number, but no other spelling of it is a declared category.
  if (stated_.has_usual_markers ? markers_.match(cell, form_.decimal) : markers_.spell(cell.text))
    return {};
  if (stated_.has_usual_markers && !cell.has_value() && marks_missing(cell.text) &&
      std::ranges::count(input_.like_missing, cell.text) == 0)
    return {};
  // A file's blanks are padding, unless a member wants its cells just as they are written.
  const bool keeps_blanks = input_.needs_spellings || source_ == CellSource::memory;
  std::string store;
  text_ = !cell.has_value() && keeps_blanks ? cell.untrimmed() : spelled(cell, store);
  // Where decimals had commas in training, a stored 1.5 is the category "1,5".
  if (cell.has_value() && !is_category_of(input_, text_)) {
    const std::string_view with_comma = spelled(cell, store, Decimal::comma);
    if (is_category_of(input_, with_comma)) text_ = with_comma;
  }
  std::ranges::replace(text_, '\0', ' ');
  // A bad cell is refused here, where its row is known and nothing has yet been done with it.
  if (is_sparse_name(input_.name)) require_pairs(input_.name, text_);
  return {NAN, text_.c_str()};
}

BoundCell InputReader::read_number_or_date(const Cell& cell) {
  if (cell.empty() || markers_.match(cell, form_.decimal)) return {};
  std::string store;
  if (form_.notation == Notation::rank) {
    const std::int32_t rank = find_class(input_.form.order, spelled(cell, store));
    return {rank >= 0 ? rank : double{NAN}};
  }
  double value = NAN;
  Reading reading = read_cell(cell, form_, value);
  // The column's first rows may have had no cell like this one.
  const bool is_sure = reading == Reading::number && is_sure_of(cell);
  if (!is_sure && (!is_settled_ || reading == Reading::ambiguous || form_.is_date))
    reading = read_cell(cell, form_for({&cell, 1}), value);
  if (reading == Reading::word && form_.words_are_missing) {
    stray_words_ += stated_.form.words_are_missing ? 0 : 1;
    return {};
  }
  if (reading != Reading::number)
    throw BadInput(why_unread(cell, origin_of(input_), form_, reading, source_));
  value = bounded(value, input_.profile.get());
  if (std::isnan(value)) return {};
  const bool has_text =
      input_.needs_spellings && (!cell.text.empty() || source_ != CellSource::memory);
  return {value, has_text ? text_.assign(spelled(cell, store)).c_str() : nullptr};
}

Column read_as_input(const Column& column, const Schema::Input& input,
                     const std::vector<std::string>& missing_markers) {
  constexpr std::size_t enough_cells = 1000;
  const bool is_text = input.type == ColumnType::text;
  if (is_text && column.type == ColumnType::number) refuse_category_codes(column, input);
  InputReader reader(input, MissingMarkers(missing_markers));
  std::vector<Cell> sample;
  for (std::size_t r = 0; r < column.values.size() && sample.size() < enough_cells; ++r) {
    if (!std::isnan(column.values[r])) sample.push_back(cell_of(column, column.values[r]));
  }
  reader.settle(sample);

  Column made{.name = input.name, .type = input.type, .is_date = input.is_date, .form = input.form};
  std::vector<std::string>& texts = is_text ? made.levels : made.spellings.levels;
  const bool is_spelled = !is_text && input.needs_spellings && column.type == ColumnType::text;
  // Each level, or each number that becomes one, is read once. This holds its value and its text.
  std::unordered_map<double, std::pair<double, double>> known;
  for (const double value : column.values) {
    std::pair<double, double> read{NAN, NAN};
    if (!std::isnan(value) && !is_text && column.type == ColumnType::number) {
      read.first = reader.read(cell_of(column, value)).value;
    } else if (!std::isnan(value)) {
      const auto [entry, is_new] = known.try_emplace(value);
      if (is_new) {
        const BoundCell cell = reader.read(cell_of(column, value));
        entry->second = {cell.value, cell.text != nullptr ? texts.size() : double{NAN}};
        if (cell.text != nullptr) texts.emplace_back(cell.text);
      }
      read = entry->second;
    }
    made.values.push_back(is_text ? read.second : read.first);
    if (is_spelled) made.spellings.cells.push_back(read.second);
  }
  return made;
}

}  // namespace moot
