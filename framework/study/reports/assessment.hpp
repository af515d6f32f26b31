// What an assessment says, for both its summary and its page.
#pragma once

#include "study/reports/results.hpp"

namespace moot::reports {

/// Returns the figure for U(s), among a result's figures that are keyed by s.
inline const Json& at_level(const Json& result, const char* key, std::size_t s) {
  return result.at(key).at(std::to_string(s));
}

/// The values of s, from the whole team down, whose U(s) is not empty and differs from the last.
/// If there are more than `most`, an even choice of them.
std::vector<std::size_t> levels_of(const Json& result, std::size_t most);

Verdict assessment_verdict(const Study& study);
Table assessment_table(const Study& study, std::size_t d);
Table assessment_averages(const Study& study);

}  // namespace moot::reports
