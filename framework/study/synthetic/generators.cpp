#include "study/synthetic/generators.hpp"

#include <algorithm>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"

namespace moot {
namespace {

std::size_t draw_clouds(Random& random, std::span<double> row) {
  struct Cloud {
    double mean[2];
    double deviation[2];
  };
  static constexpr Cloud broad{{0, 0}, {1, 1}};
  static constexpr Cloud quarters[] = {
      {{0, 0}, {0.2, 0.2}}, {{0, 2}, {0.2, 0.2}}, {{2, 1}, {0.2, 1}}, {{2, 1}, {0.2, 1}}};
  const std::size_t label = random.below(2);
  const Cloud& cloud = label == 0 ? broad : quarters[random.below(4)];
  for (std::size_t j = 0; j < 2; ++j) row[j] = cloud.mean[j] + cloud.deviation[j] * random.normal();
  return label;
}

std::size_t draw_concentric(Random& random, std::span<double> row) {
  const double radius = 0.5 * std::sqrt(random.uniform());
  const double angle = 2 * std::numbers::pi * random.uniform();
  row[0] = 0.5 + radius * std::cos(angle);
  row[1] = 0.5 + radius * std::sin(angle);
  return radius < 0.3 ? 0 : 1;
}

std::size_t draw_gauss3d(Random& random, std::span<double> row) {
  const std::size_t label = random.below(2);
  for (double& value : row) value = (label == 0 ? 1 : 2) * random.normal();
  return label;
}

std::size_t draw_waveform(Random& random, std::span<double> row) {
  static constexpr double peaks[3][2] = {{11, 15}, {11, 7}, {15, 7}};
  const std::size_t label = random.below(3);
  const double share = random.uniform();
  for (std::size_t j = 0; j < row.size(); ++j) {
    const auto wave = [&](double peak) { return std::max(6 - std::abs(j + 1.0 - peak), 0.0); };
    row[j] = share * wave(peaks[label][0]) + (1 - share) * wave(peaks[label][1]) + random.normal();
  }
  return label;
}

constexpr Generator all_generators[] = {{"clouds", 2, draw_clouds},
                                        {"concentric", 2, draw_concentric},
                                        {"gauss3d", 3, draw_gauss3d},
                                        {"waveform", 21, draw_waveform}};

}  // namespace

const Generator& find_generator(const std::string& name) {
  std::vector<std::string> names;
  for (const Generator& generator : all_generators) {
    if (name == generator.name) return generator;
    names.emplace_back(generator.name);
  }
  fail("no generator '{}'; there are {}{}", name, listed(names), suggestion(name, names));
}

}  // namespace moot
