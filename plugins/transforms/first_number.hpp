// Texts such as "2 years", "5.1 cm" and ">20" have an order, which categories would lose. This adds
// the first number of each cell, for a column in which most cells have one. If they all have
// the same unit, a later cell with another gives no number, since it is not on their scale.
#pragma once

#include <algorithm>
#include <charconv>
#include <set>

#include "transforms/first_number_graph.hpp"
#include "transforms/short_text.hpp"

namespace moot {

class FirstNumber {
 public:
  static constexpr const char* name = "first_number";
  static constexpr const char* help = "adds the first number of a text, such as 5.1 of \"5.1 cm\"";
  static constexpr InputType takes[] = {InputType::category, InputType::text};
  static constexpr std::uint32_t state_version = 2;

  explicit FirstNumber(const Setup& setup) : inputs_(setup.input_columns()) {}

  void fit(const Training& training) {
    // With fewer, the categories say all that the numbers would.
    constexpr std::size_t least_numbers = 3;
    for (std::uint32_t c = 0; c < inputs_.size(); ++c) {
      std::set<double> numbers;
      std::set<std::string> units;
      std::ptrdiff_t lead = 0;
      bool has_words = false;
      for (const auto& [text, cells] : distinct_texts(inputs_[c], training.features(), c)) {
        const double number = number_in(text);
        lead += std::isnan(number) ? -cells : cells;
        if (!std::isnan(number) && numbers.size() < least_numbers) numbers.insert(number);
        if (!std::isnan(number) && units.size() < 2) units.insert(unit_in(text));
        units.erase("");
        has_words = has_words || text.find_first_not_of("0123456789.-") != text.npos;
      }
      // Plain numbers that were made categories are codes, whose order means nothing.
      if (lead <= 0 || !has_words || numbers.size() < least_numbers) continue;
      chosen_.push_back(c);
      units_.push_back(units.size() == 1 ? *units.begin() : "");
    }
    look_up_levels();
  }

  [[nodiscard]] static bool keeps_input(std::size_t /*input*/) { return true; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    columns.reserve(chosen_.size());
    for (const std::uint32_t c : chosen_)
      columns.push_back({inputs_[c].name + ":first number", c, InputType::number, true});
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t i = 0; i < chosen_.size(); ++i) {
        const std::size_t c = chosen_[i];
        cells(r, i) = rows(r, c) >= 0 ? of_level_[i][static_cast<std::size_t>(rows(r, c))]
                                      : number_in(text_of(inputs_[c], rows, r, c), units_[i]);
      }
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    std::vector<graph::Tensor> texts;
    texts.reserve(chosen_.size());
    for (const std::uint32_t c : chosen_) texts.push_back(source.text(c));
    const graph::Tensor numbers = first_number::numbers_in(side_by_side(texts), beyond);
    for (std::size_t i = 0; i < texts.size(); ++i)
      texts[i] = first_number::has_unit(texts[i], units_[i]);
    return where(side_by_side(texts), numbers, std::nan(""));
  }

  /// The host writes an empty list for this when it opens a model of format 1.
  void state(Archive& archive) {
    archive(chosen_);
    units_.resize(chosen_.size());
    if (archive.version() > 1) archive(units_);
    archive.require(chosen_.empty() || std::ranges::max(chosen_) < inputs_.size());
    archive.require(units_.size() == chosen_.size());
    if (archive.loading()) look_up_levels();
  }

 private:
  /// ">20" comes after 20 by this share of it, and "<1" before 1.
  static constexpr double beyond = 0.05;

  /// The length of the space or apostrophe that starts `rest`, if a group of thousands follows it.
  static std::size_t group_gap(std::string_view rest) {
    for (const std::string_view gap : {" ", "'", "\u00a0", "\u202f", "\u2019"}) {
      if (!rest.starts_with(gap)) continue;
      const std::string_view after = rest.substr(gap.size(), 4);
      if (std::ranges::find_if_not(after, is_ascii_digit) - after.begin() == 3) return gap.size();
    }
    return 0;
  }

  /// The first word after a digit, in lower case. One of three letters or more loses a final s.
  static std::string unit_in(std::string_view text) {
    const auto is_letter = [](char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; };
    std::string unit;
    const auto* at =
        std::find_if(std::ranges::find_if(text, is_ascii_digit), text.end(), is_letter);
    for (; at != text.end() && is_letter(*at); ++at) unit += static_cast<char>(*at | 0x20);
    if (unit.size() > 2 && unit.back() == 's') unit.pop_back();
    return unit;
  }

  /// NaN if the text has another unit than this one, where both have one.
  static double number_in(std::string_view text, const std::string& unit) {
    const std::string own = unit.empty() ? "" : unit_in(text);
    return own.empty() || own == unit ? number_in(text) : std::nan("");
  }

  /// NaN if there is none. Digits that end a name, as in "city_103" or "A4", are no number.
  static double number_in(std::string_view text) {
    std::size_t at = std::ranges::find_if(text, is_ascii_digit) - text.begin();
    if (at == text.size()) return std::nan("");
    std::string_view before = text.substr(0, at);
    std::string digits;
    const auto ends_name = [&] {
      return !before.empty() && ((is_word_letter(before.back()) && (before.back() & 0x80) == 0) ||
                                 before.back() == '_');
    };
    for (const std::string_view mark : {".", "-", "−"}) {
      if (!before.ends_with(mark)) continue;
      before.remove_suffix(mark.size());
      digits.insert(digits.begin(), mark == "." ? '.' : '-');
    }
    if (ends_name()) return std::nan("");
    for (; at < text.size(); ++at) {
      if (const std::size_t gap = group_gap(text.substr(at));
          gap > 0 && digits.find('.') == digits.npos) {
        at += gap - 1;
        continue;
      }
      const std::string_view after = text.substr(at + 1, 4);
      const auto following = std::ranges::find_if_not(after, is_ascii_digit) - after.begin();
      // A comma before three digits groups thousands, and before any others it is a decimal mark.
      if (text[at] == ',' && following == 3 && digits != "0") continue;
      if (!is_ascii_digit(text[at]) && (following == 0 || (text[at] != '.' && text[at] != ',')))
        break;
      digits += text[at] == ',' ? '.' : text[at];
    }
    double number = std::nan("");
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    before = before.substr(0, before.find_last_not_of(' ') + 1);
    const double side = before.ends_with('>') ? 1 : before.ends_with('<') ? -1 : 0;
    const double placed = number + side * beyond * std::abs(number);
    return std::isinf(placed) ? number : placed;
  }

  void look_up_levels() {
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
      std::vector<double>& numbers = of_level_.emplace_back();
      for (const std::string& level : inputs_[chosen_[i]].levels)
        numbers.push_back(number_in(level, units_[i]));
    }
  }

  std::vector<InputColumn> inputs_;
  std::vector<std::uint32_t> chosen_;
  /// For each of those, the unit that all its cells had; empty if they had none, or several.
  std::vector<std::string> units_;
  /// For each of those, the number of each level.
  std::vector<std::vector<double>> of_level_;
};

}  // namespace moot
