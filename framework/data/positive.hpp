// The class that a user is looking for, such as fraud.
#pragma once

#include <optional>
#include <span>

#include "moot/host/dataset.hpp"

namespace moot {

/// The class that is `named`, in any spelling; throws if there is none. With no name, the one of
/// two classes that has fewer `rows`, or the second if they tie; among more classes, nothing.
std::optional<std::size_t> positive_class(const std::vector<std::string>& classes,
                                          const std::string& named, std::span<const double> rows,
                                          const std::string& source);

/// How many of the data's rows each of `classes` has. Weights do not count, so that weighing a
/// rare class leaves it the rare one.
std::vector<double> rows_by_class(const Dataset& data, const std::vector<std::string>& classes);

inline std::optional<std::size_t> positive_class(const Dataset& data,
                                                 const std::vector<std::string>& classes) {
  return positive_class(classes, data.positive, rows_by_class(data, classes), data.source);
}

}  // namespace moot
