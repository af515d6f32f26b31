// A population of Gaussian classes whose means move, and whose Bayes error is therefore known.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "moot/sdk/random.hpp"

namespace moot {

/// The population at one time.
struct Population {
  std::size_t features = 0;
  /// The deviation of every feature in every class; the features are independent.
  double deviation = 1;
  std::vector<double> priors;
  /// classes x features.
  std::vector<double> means;

  /// Fills one row and returns its class.
  std::size_t draw(Random& random, std::span<double> row) const;
  /// The log of prior x density, up to a term that all classes share.
  [[nodiscard]] double log_joint(std::size_t label, std::span<const double> row) const;
  /// Exact for two classes; for more, from a fixed sample, to about 0.002.
  [[nodiscard]] double bayes_error() const;
};

class Scenario {
 public:
  /// `stationary`, `slow`, `abrupt`, `crossing`, or a JSON file.
  explicit Scenario(const std::string& name_or_path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  /// `time` runs from 0 to 1.
  [[nodiscard]] Population at(double time) const;

 private:
  struct Waypoint {
    double time;
    std::vector<double> mean;
  };

  std::string name_;
  std::vector<std::string> labels_;
  Population start_;
  std::vector<std::vector<Waypoint>> paths_;
};

}  // namespace moot
