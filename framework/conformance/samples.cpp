#include "conformance/samples.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "data/sampling.hpp"

namespace moot::conformance {

Sample made_up_sample(std::size_t classes) {
  Dataset data{.source = "the sample"};
  for (const char* name : {"x1", "x2", "x3", "x4"}) data.columns.push_back({name});
  data.target_position = data.columns.size();
  for (std::size_t k = 0; k < classes; ++k) data.classes.emplace_back(1, 'a' + k);
  for (std::size_t r = 0; r < 160; ++r) {
    // Every twentieth row has the same features, whatever its label.
    const std::size_t original = r % 20 == 0 ? 0 : r;
    Random random(original);
    data.labels.push_back(static_cast<std::int32_t>(r % classes));
    for (std::size_t j = 0; j < data.columns.size(); ++j) {
      const double value = random.normal() + (j % classes == original % classes ? 1.5 : 0);
      data.columns[j].values.push_back(j == 3 ? std::round(value) : value);
    }
  }
  return sample_of(data);
}

Sample sample_of(const Dataset& data) {
  if (data.rows() < 2) fail("{}: needs at least two labelled rows", data.source);
  RowNumbers rows = first_rows(data.rows());
  Random(0).shuffle(rows);
  rows.resize(std::min<std::size_t>(rows.size(), 400));
  const auto middle = rows.begin() + rows.size() / 2;
  return {subset(data, {rows.begin(), middle}), subset(data, {middle, rows.end()})};
}

Dataset subset(const Dataset& data, const RowNumbers& rows) {
  Dataset some = data;
  for (Column& column : some.columns) column.values = picked(column.values, rows);
  some.labels = picked(data.labels, rows);
  some.groups.clear();
  return some;
}

}  // namespace moot::conformance
