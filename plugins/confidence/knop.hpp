// The measure of KNOP (Cavalin, Sabourin and Suen, 2012): local accuracy, with the neighbours
// sought among output profiles.
#pragma once

#include "common/probability.hpp"
#include "confidence/profile_neighbours.hpp"

namespace moot {

class ProfileAccuracy {
 public:
  static constexpr const char* name = "knop";
  static constexpr const char* help =
      "accuracy on the rows where the team's outputs were most alike";
  static constexpr bool takes_weights = true;
  static constexpr std::uint32_t state_version = 2;
  static Parameters parameters() {
    return {Parameter::integer("k", 7, "profiles in a neighbourhood").at_least(1),
            metric_parameter()};
  }
  explicit ProfileAccuracy(const Setup& setup)
      : profiles_(setup, setup.integer("k"), metric_of(setup)) {}

  void fit(const Block& validation) {
    profiles_.fit(validation);
    for (std::size_t r = 0; r < validation.rows(); ++r)
      row_weights_.push_back(validation.row_weight(r));
  }

  void score(const Block& block, Matrix<double> confidences) const {
    const std::size_t k = profiles_.count(block);
    const Scratch<std::uint32_t> near(block.rows() * k);
    profiles_.find(block, near.data());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        double hits = 0;
        double answers = 0;
        for (std::size_t i = r * k; i < (r + 1) * k; ++i) {
          hits += row_weights_[near[i]] * profiles_.hit(near[i], m);
          answers += row_weights_[near[i]] * profiles_.answered(near[i], m);
        }
        confidences(r, m) = ratio(hits, answers);
      }
    }
  }

  void state(Archive& archive) {
    archive(profiles_);
    if (archive.version() > 1) archive(row_weights_);
    if (archive.version() == 1) row_weights_.assign(profiles_.size(), 1);
    archive.require(row_weights_.size() == profiles_.size());
  }

 private:
  ProfileNeighbours profiles_;
  std::vector<double> row_weights_;
};

}  // namespace moot
