#include "data/data_hash.hpp"

#include <fmt/format.h>

#include "core/base/digest.hpp"

namespace moot {

std::string hash_of(const Dataset& data) {
  Digest digest;
  digest.add(data.target);
  for (const std::string& label : data.classes) digest.add(label);
  digest.add_numbers(data.labels);
  digest.add_numbers(data.groups);
  digest.add_numbers(data.times);
  digest.add_numbers(data.weights);
  for (const GivenSplit& split : data.splits) {
    digest.add(split.name);
    digest.add_numbers(split.training);
    digest.add_numbers(split.test);
    if (split.training_data) digest.add(hash_of(*split.training_data));
    if (split.test_data) digest.add(hash_of(*split.test_data));
  }
  for (const Column& column : data.columns) {
    digest.add(
        fmt::format("{} {} {} {}", column.used, column.is_date, column.is_free_text, column.name));
    digest.add_numbers(column.values);
    for (const std::string& level : column.levels) digest.add(level);
  }
  return digest.hash();
}

}  // namespace moot
