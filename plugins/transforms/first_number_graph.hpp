// The first number of a text, in an ONNX graph. A graph cannot take a string apart, but it can ask
// whether one fits a pattern. So it counts the number's digits on each side of the decimal mark,
// and asks for the four bits of each digit.
#pragma once

#include "moot/graph.hpp"

namespace moot::first_number {

/// A pattern for `least` digits or more, among which `mark` comes before groups of three, and for
/// all that follows them. A decimal comma is known by a first group that is `not_three` long.
MOOT_COLD inline std::string run_of(int least, const std::string& mark, bool not_three = false) {
  const auto digits = [](int count, const char* most) {
    return R"(\d{)" + std::to_string(count) + ',' + most + '}';
  };
  std::string forms;
  for (int groups = 0; 3 * groups < least + 3; ++groups) {
    const int first = std::max(1, least - 3 * groups);
    forms += groups > 0 ? "|(?:" : "(?:";
    forms += digits(not_three ? std::max(first, 4) : first, "");
    if (not_three && first < 3) forms += '|' + digits(first, "2");
    forms += ")(?:" + mark + R"(\d{3}){)" + std::to_string(groups) + ",}";
  }
  return "(?:" + forms + R"()(?:\D.*)?)";
}

/// Whether the first word after a digit is `unit` or its plural, or there is none. Every text has
/// the empty unit.
MOOT_COLD inline graph::Tensor has_unit(graph::Tensor texts, const std::string& unit) {
  if (unit.empty()) return matches(texts, "(?s).*");
  const char* plural = unit.size() < 2 ? "" : unit.size() > 2 && unit.back() == 's' ? "s" : "s?";
  return matches(texts, R"((?s)\D*\d[^A-Za-z]*(?:(?i:)" + unit + plural + ")(?:[^A-Za-z].*)?)?");
}

/// The numbers of a tensor of strings. After < or >, a number moves by the share `beyond`.
MOOT_COLD inline graph::Tensor numbers_in(graph::Tensor texts, double beyond) {
  using graph::Tensor;
  // Later digits are taken for zeros.
  constexpr int digits_read = 15;
  constexpr int most_whole_digits = 24;
  const auto fits = [&](const std::string& pattern) { return matches(texts, "(?s)" + pattern); };
  const std::string lead = R"((?:\D*[^\d.])?)";
  const std::string mark = R"([, '\x{a0}\x{202f}\x{2019}])";
  const std::string whole = lead + R"(\d+(?:)" + mark + R"(\d{3})*)";
  const std::string from_sign = R"([\-\x{2212}]?\.?\d.*)";

  const Tensor has_none = fits(R"(\D*|\D*\x{2212}-\.?\d.*|\D*[A-Za-z_])" + from_sign);
  const Tensor zero = where(has_none, 0.0, 0.0);
  Tensor before = zero;
  Tensor after = zero;
  for (int place = 1; place <= most_whole_digits; ++place)
    before = before + fits(lead + run_of(place, mark)).as();
  for (int place = 1; place <= digits_read; ++place) {
    std::string decimals = "(?:" + whole + R"(|\D*)\.)";
    decimals += run_of(place, ",") + '|' + whole + ',' + run_of(place, ",", true);
    after = after + fits(decimals).as();
  }
  // In "0,123" the comma groups nothing.
  const Tensor is_below_one = fits(R"((?:\D*[^\d.\-\x{2212}])?0,\d{3}(?:\D.*)?)");
  after = where(is_below_one, 3.0, after);
  const Tensor length = where(is_below_one, 1.0, before) + after;

  Tensor number = zero;
  for (int place = 0; place < digits_read; ++place) {
    Tensor digit = zero;
    for (const char* with_bit : {"[89]", "[4567]", "[2367]", "[13579]"})
      digit = digit * 2.0 +
              fits(R"((?:\D*\d){)" + std::to_string(place) + R"(}\D*)" + with_bit + ".*").as();
    number = where(length > place, number * 10.0 + digit, number);
  }
  std::vector<double> powers{1};
  while (powers.size() <= most_whole_digits + digits_read) powers.push_back(10 * powers.back());
  number =
      number * look_up(powers, clamp(length - digits_read, 0, HUGE_VAL)) / look_up(powers, after);
  const Tensor side = fits(R"(\D*> *)" + from_sign).as() - fits(R"(\D*< *)" + from_sign).as();
  const Tensor sign = where(fits(R"(\D*[\-\x{2212}]\.?\d.*)"), -1.0, 1.0);
  return where(has_none, std::nan(""), sign * number + side * beyond * number);
}

}  // namespace moot::first_number
