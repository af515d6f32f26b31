// Small data and systems for tests of the library.
#pragma once

#include "moot/host/model.hpp"
#include "moot/sdk/random.hpp"

namespace fixture {

inline constexpr std::size_t width = 3;

inline const moot::Registry& registry() {
  static const moot::Registry loaded;
  return loaded;
}

/// Overlapping Gaussian classes.
struct Sample {
  Sample(std::size_t count, std::size_t classes, std::uint64_t seed) {
    moot::Random random(seed);
    for (std::size_t j = 1; j <= width; ++j)
      data.columns.push_back({.name = 'x' + std::to_string(j)});
    for (std::size_t k = 1; k <= classes; ++k) data.classes.push_back(std::to_string(k));
    for (std::size_t r = 0; r < count; ++r) {
      const std::size_t label = data.labels.emplace_back(random.below(classes));
      for (std::size_t j = 0; j < width; ++j) {
        data.columns[j].values.push_back(
            values.emplace_back(random.normal() + (j == label ? 1.5 : 0)));
      }
    }
  }

  [[nodiscard]] moot::Rows rows() const { return {data.rows(), values.data()}; }
  [[nodiscard]] moot::Rows row(std::size_t r) const { return {1, &values[r * width]}; }
  [[nodiscard]] const std::string& label(std::size_t r) const {
    return data.classes[data.labels[r]];
  }

  moot::Dataset data;
  std::vector<double> values;
};

inline moot::Model fitted(const std::string& system, const Sample& training,
                          const std::vector<std::string>& settings = {}) {
  return moot::Model::fit(moot::System::load(system, registry(), settings), training.data);
}

}  // namespace fixture
