#include "data/dates.hpp"

#include <algorithm>
#include <chrono>
#include <string>

#include "data/cells.hpp"

namespace moot {
namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

class DateScanner {
 public:
  explicit DateScanner(std::string_view cell) : rest_(cell) {}

  void literal(char letter) { valid_ = accept(letter) && valid_; }

  /// Reads what `count` pattern letters stand for. A `packed` field has another right after it.
  void field(char letter, std::size_t count, bool packed) {
    const std::size_t width = packed ? count : 4;
    switch (letter) {
      case 'y':
        year_ = number(width, 9999);
        if (count <= 2 && year_ < 100) year_ += year_ < 69 ? 2000 : 1900;
        break;
      case 'M':
        month_ = count < 3 ? number(width, 12) : month_name();
        break;
      case 'd':
        day_ = number(width, 31);
        break;
      case 'H':
        seconds_ += 3600 * number(width, 23);
        break;
      case 'h':
        seconds_ += 3600 * (number(width, 12) % 12);
        break;
      case 'm':
        seconds_ += 60 * number(width, 59);
        break;
      case 's':
        seconds_ += number(width, 60);
        break;
      case 'S':
        seconds_ += number(width, 999) / 1000.0;
        break;
      case 'a':
        seconds_ += afternoon() ? 12 * 3600 : 0;
        break;
      case 'E':
        word();
        break;
      default:
        seconds_ -= offset();
    }
  }

  [[nodiscard]] std::optional<double> seconds() const {
    const auto date = std::chrono::year(year_) / month_ / day_;
    if (!valid_ || !rest_.empty() || !date.ok()) return std::nullopt;
    return 86400.0 * std::chrono::sys_days(date).time_since_epoch().count() + seconds_;
  }

 private:
  bool accept(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  int number(std::size_t width, int most) {
    int value = 0;
    std::size_t i = 0;
    for (; i < std::min({width, rest_.size(), std::size_t{4}}) && is_digit(rest_[i]); ++i) {
      value = 10 * value + (rest_[i] - '0');
    }
    rest_.remove_prefix(i);
    valid_ = valid_ && i > 0 && value <= most;
    return value;
  }

  std::string word() {
    const std::size_t length = std::ranges::find_if_not(rest_, is_letter) - rest_.begin();
    std::string found = lower_case(rest_.substr(0, length));
    rest_.remove_prefix(length);
    return found;
  }

  int month_name() {
    constexpr std::string_view names = "jan feb mar apr may jun jul aug sep oct nov dec ";
    const std::string name = word().substr(0, 3);
    const std::size_t at = name.size() == 3 ? names.find(name) : names.npos;
    return at == names.npos ? 0 : static_cast<int>(at / 4 + 1);
  }

  bool afternoon() {
    const std::string half = word();
    valid_ = valid_ && (half == "am" || half == "pm");
    return half == "pm";
  }

  int offset() {
    if (accept('Z')) return 0;
    const bool west = accept('-');
    if (!west) literal('+');
    int minutes = 60 * number(2, 23);
    if (accept(':') || (!rest_.empty() && is_digit(rest_[0]))) minutes += number(2, 59);
    return west ? -60 * minutes : 60 * minutes;
  }

  std::string_view rest_;
  bool valid_ = true;
  int year_ = 1970;
  int month_ = 1;
  int day_ = 1;
  double seconds_ = 0;
};

}  // namespace

bool known_date_pattern(std::string_view pattern) {
  bool quoted = false;
  return std::ranges::all_of(pattern, [&](char letter) {
    quoted = quoted != (letter == '\'');
    return quoted || !is_letter(letter) ||
           std::string_view("yMdHhmsSaEXZ").find(letter) != pattern.npos;
  });
}

std::optional<double> read_date(std::string_view cell, std::string_view pattern) {
  DateScanner scanner(cell);
  bool quoted = false;
  while (!pattern.empty()) {
    const char letter = pattern[0];
    std::size_t count = 1;
    if (letter == '\'') {
      quoted = !quoted;
    } else if (quoted || !is_letter(letter)) {
      scanner.literal(letter);
    } else {
      count = std::min(pattern.find_first_not_of(letter), pattern.size());
      scanner.field(letter, count, count < pattern.size() && is_letter(pattern[count]));
    }
    pattern.remove_prefix(count);
  }
  return scanner.seconds();
}

}  // namespace moot
