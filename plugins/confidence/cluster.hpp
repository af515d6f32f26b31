// Measures over the row's k-means cluster, as in DES-Clustering (Soares, Santana, Canuto and de
// Souto, 2006).
#pragma once

#include "confidence/double_fault.hpp"
#include "confidence/k_means.hpp"

namespace moot {

/// The mean over a cluster of 1 for a hit, and `Derived::miss(votes, label)` for a miss.
template <class Derived>
class ClusterMeasure {
 public:
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {Parameter::integer("clusters", 5, "k-means clusters of the validation rows")
                .between(1, 1000)};
  }
  explicit ClusterMeasure(const Setup& setup)
      : k_means_(setup.integer("clusters"), setup.inputs()),
        means_(k_means_.clusters() * setup.members()) {}

  void fit(const Block& validation) {
    k_means_.fit(validation.features());
    std::vector<double> answers(means_.size());
    for (std::size_t j = 0; j < validation.rows(); ++j) {
      const std::size_t start =
          k_means_.cluster_of(validation.features().row(j)) * validation.members();
      const double miss = Derived::miss(validation.votes().row(j), validation.label(j));
      for (std::size_t m = 0; m < validation.members(); ++m) {
        if (!validation.answered(j, m)) continue;
        means_[start + m] += validation.row_weight(j) * (validation.hit(j, m) ? 1 : miss);
        answers[start + m] += validation.row_weight(j);
      }
    }
    for (std::size_t i = 0; i < means_.size(); ++i) means_[i] = ratio(means_[i], answers[i]);
  }

  void score(const Block& block, Matrix<double> confidences) const {
    for (std::size_t r = 0; r < block.rows(); ++r) {
      const std::size_t cluster = k_means_.cluster_of(block.features().row(r));
      std::copy_n(&means_[cluster * block.members()], block.members(), confidences.row(r).begin());
    }
  }

  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) {
    archive(k_means_);
    archive.fixed(means_);
  }

 private:
  KMeans k_means_;
  std::vector<double> means_;
};

struct ClusterAccuracy : ClusterMeasure<ClusterAccuracy> {
  static constexpr const char* name = "cluster_accuracy";
  static constexpr const char* help = "accuracy in the row's k-means cluster";
  using ClusterMeasure::ClusterMeasure;
  static double miss(std::span<const std::int32_t> /*votes*/, std::int32_t /*label*/) { return 0; }
};

struct ClusterDoubleFault : ClusterMeasure<ClusterDoubleFault> {
  static constexpr const char* name = "cluster_double_fault";
  static constexpr const char* help = "as double_fault, in the row's k-means cluster";
  using ClusterMeasure::ClusterMeasure;
  static double miss(std::span<const std::int32_t> votes, std::int32_t label) {
    return 1 - shared_fault(votes, label);
  }
};

}  // namespace moot
