#include "data/positive.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/labels.hpp"

namespace moot {

std::optional<std::size_t> positive_class(const std::vector<std::string>& classes,
                                          const std::string& named, std::span<const double> rows,
                                          const std::string& source) {
  if (named.empty()) {
    if (classes.size() != 2) return std::nullopt;
    return rows[0] < rows[1] ? 0 : 1;
  }
  const std::int32_t found = find_class(classes, named);
  if (found < 0) {
    fail("{}: the positive class {} is none of its classes: {}", source, shown(named),
         printable(listed(classes)));
  }
  return found;
}

std::vector<double> rows_by_class(const Dataset& data, const std::vector<std::string>& classes) {
  std::vector<double> own(data.classes.size());
  for (const std::int32_t label : data.labels) ++own.at(label);
  std::vector<double> rows(classes.size());
  for (std::size_t k = 0; k < own.size(); ++k) {
    if (const std::int32_t place = find_class(classes, data.classes[k]); place >= 0)
      rows[place] += own[k];
  }
  return rows;
}

}  // namespace moot
