// The tokens of one line of ARFF.
#pragma once

#include <string>
#include <string_view>

#include "core/base/fail.hpp"
#include "data/cells.hpp"

namespace moot {

class ArffLine {
 public:
  /// `store` receives unescaped values, and must have room for the line.
  ArffLine(std::string_view text, std::string& store) : rest_(text), store_(store) {}

  bool at_end() {
    rest_ = trimmed(rest_);
    return rest_.empty() || rest_[0] == '%';
  }

  bool accept(char letter) {
    if (at_end() || rest_[0] != letter) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// A quoted text, or what comes before any of `stops`.
  std::string_view token(std::string_view stops) {
    quoted_ = !at_end() && (rest_[0] == '\'' || rest_[0] == '"');
    if (quoted_) return unquote();
    const std::string_view found = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(found.size());
    return trimmed(found);
  }

  [[nodiscard]] bool was_quoted() const { return quoted_; }

  /// A token of a row; empty if it is missing.
  std::string_view cell(std::string_view stops) {
    const std::string_view found = token(stops);
    return !quoted_ && (found == "?" || found == "<null>") ? "" : found;
  }

 private:
  std::string_view unquote() {
    const std::size_t from = store_.size();
    for (std::size_t i = 1; i < rest_.size(); ++i) {
      char letter = rest_[i];
      if (letter == rest_[0]) {
        rest_.remove_prefix(i + 1);
        return trimmed(std::string_view(store_).substr(from));
      }
      if (letter == '\\' && i + 1 < rest_.size()) {
        letter = rest_[++i];
        letter = letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter;
      }
      store_ += letter;
    }
    fail("a quote is never closed");
  }

  std::string_view rest_;
  std::string& store_;
  bool quoted_ = false;
};

}  // namespace moot
