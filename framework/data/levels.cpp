#include "data/levels.hpp"

#include <algorithm>
#include <cmath>

#include "data/cells.hpp"
#include "data/spellings.hpp"
#include "moot/abi/data.h"

namespace moot {

Levels::Levels(std::vector<std::string> names) : names_(std::move(names)) {
  pointers_.reserve(names_.size());
  for (const std::string& name : names_) pointers_.push_back(name.c_str());
}

double Levels::code_of(std::string_view text) const {
  std::call_once(exact_once_, [&] {
    for (std::size_t i = 0; i < names_.size(); ++i) exact_.emplace(names_[i], i);
  });
  if (const auto found = exact_.find(text); found != exact_.end()) return found->second;
  if (const std::string_view cell = trimmed(text); marks_missing(cell)) {
    // A code such as NA is a level however it was padded in training.
    const auto padded = std::ranges::find(names_, cell, trimmed);
    return cell.empty() || padded == names_.end() ? std::nan("") : padded - names_.begin();
  }
  std::call_once(loose_once_, [&] {
    for (std::size_t i = 0; i < names_.size(); ++i) loose_[loose_key(names_[i])].push_back(i);
  });
  const auto alike = loose_.find(loose_key(text));
  const auto chosen = alike != loose_.end() ? choose_spelling(text, names_, alike->second)
                                            : std::optional<std::size_t>();
  return chosen ? static_cast<double>(*chosen) : double{MOOT_UNSEEN};
}

}  // namespace moot
