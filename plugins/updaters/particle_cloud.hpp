// Weighted particles. Each quantity is one run of memory across the particles, so that the loops
// over them are vectorised.
#pragma once

#include <vector>

#include "common/probability.hpp"
#include "moot/sdk/random.hpp"
#include "moot/updater.hpp"

namespace moot {

struct ParticleCloud {
  explicit ParticleCloud(std::size_t particles)
      : count(particles), variances(particles), log_weights(particles) {}

  std::size_t count;
  /// dimensions x count.
  std::vector<double> positions;
  /// Of each particle's walk.
  std::vector<double> variances;
  std::vector<double> log_weights;

  [[nodiscard]] std::size_t dimensions() const { return positions.size() / count; }
  [[nodiscard]] std::span<const double> coordinate(std::size_t i) const {
    return {&positions[i * count], count};
  }

  /// The weights over the largest one.
  void relative_weights(std::span<double> out) const {
    const double top = largest(log_weights);
    for (std::size_t p = 0; p < count; ++p) out[p] = log_weights[p] - top;
    simd::exp(out);
  }

  /// The weighted mean and standard deviation of one value per particle.
  [[nodiscard]] std::pair<double, double> summary(std::span<const double> values) const {
    const Scratch<double> w(count);
    relative_weights(w);
    normalise(w);
    const double mean = dot(w, values);
    double variance = 0;
    for (std::size_t p = 0; p < count; ++p)
      variance += w[p] * (values[p] - mean) * (values[p] - mean);
    return {mean, std::sqrt(variance)};
  }

  /// Resamples if the effective number of particles is under the threshold: systematically, which
  /// keeps more of them distinct than independent draws do.
  void renew(double threshold, Random random) {
    const Scratch<double> w(count);
    const double top = largest(log_weights);
    for (std::size_t p = 0; p < count; ++p) w[p] = log_weights[p] -= top;
    simd::exp(w);
    const double total = sum(w);
    if (total * total >= threshold * dot(w, w)) return;

    // Particle p fills the places from its running total on; later ones overwrite it.
    const Scratch<std::uint32_t> parents(count + 1, 0);
    double place = random.uniform();
    for (std::uint32_t p = 0; p < count; ++p) {
      parents[place < count ? static_cast<std::size_t>(place) : count] = p;
      place += w[p] * (count / total);
    }
    for (std::size_t p = 1; p < count; ++p) parents[p] = std::max(parents[p], parents[p - 1]);
    for (std::size_t i = 0; i <= dimensions(); ++i) {
      double* values = i < dimensions() ? &positions[i * count] : variances.data();
      std::copy_n(values, count, w.begin());
      for (std::size_t p = 0; p < count; ++p) values[p] = w[parents[p]];
    }
    std::ranges::fill(log_weights, 0.0);
  }

  void state(Archive& archive) {
    archive(positions, variances, log_weights);
    if (!archive.loading()) return;
    count = variances.size();
    archive.require(count > 0 && log_weights.size() == count && positions.size() % count == 0 &&
                    all_finite(positions) && all_finite(variances) && all_finite(log_weights));
  }
};

}  // namespace moot
