// How near the training data lies to a row, the same for every member. Where a row has a near twin,
// members that memorise deserve more say, and far from the data the smooth ones do. It is meant for
// a logistic aggregator with "slopes": "each", which learns that for each member.
//
// The confidence is m / (m + d), where d is the distance to the nearest validation row and m the
// median of that distance: 1 at a twin, a half at a typical row, and near 0 far from all.
#pragma once

#include <set>

#include "common/probability.hpp"
#include "moot/confidence.hpp"

namespace moot {

class Nearness {
 public:
  static constexpr const char* name = "nearness";
  static constexpr const char* help = "how near the nearest validation row lies, for all members";
  /// A row is as near whatever its weight, unless that is 0: no member has learnt such a row.
  static constexpr bool takes_weights = true;
  static constexpr bool ignores_labels = true;

  explicit Nearness(const Setup& setup)
      : host_(setup.host()), features_(setup.inputs()), index_(host_) {}

  void fit(const Block& validation) {
    index_ = index_of(validation, [](std::size_t /*row*/) { return true; });
    of_validation_.assign(validation.rows(), HUGE_VAL);
    validation.folds().empty() ? measure_from_other_rows(validation)
                               : measure_from_other_folds(validation);
    std::vector<double> apart;
    for (std::size_t r = 0; r < validation.rows(); ++r) {
      const double distance = of_validation_[r];
      if (validation.row_weight(r) > 0 && distance > 0 && distance < HUGE_VAL)
        apart.push_back(distance);
    }
    if (apart.empty()) return;
    std::ranges::nth_element(apart, apart.begin() + apart.size() / 2);
    typical_ = apart[apart.size() / 2];
  }

  void score(const Block& block, Matrix<double> confidences) const {
    const Scratch<double> distances(block.rows(), HUGE_VAL);
    if (block.numbers() != nullptr && !of_validation_.empty()) {
      for (std::size_t r = 0; r < block.rows(); ++r)
        distances[r] = of_validation_.at(block.numbers()[r]);
    } else {
      measure(index_, block.features(), distances.data());
    }
    for (std::size_t r = 0; r < block.rows(); ++r)
      std::ranges::fill(confidences.row(r), 1 / (1 + distances[r] / typical_));
  }

  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) {
    archive(index_, typical_);
    archive.require(index_.shape().columns == features_ && typical_ > 0 && typical_ < HUGE_VAL);
  }

 private:
  static constexpr std::size_t rows_per_task = 384;

  template <class Wanted>
  [[nodiscard]] Index index_of(const Block& validation, const Wanted& wanted) const {
    std::vector<double> points;
    std::size_t count = 0;
    for (std::size_t r = 0; r < validation.rows(); ++r) {
      if (validation.row_weight(r) == 0 || !wanted(r)) continue;
      std::ranges::copy(validation.features().row(r), std::back_inserter(points));
      ++count;
    }
    Index index(host_);
    index.build({points.data(), count, features_});
    return index;
  }

  /// Leaves the distances as they are if there is no row to measure from.
  static void measure(const Index& index, Matrix<const double> rows, double* distances,
                      const std::uint32_t* excluded = nullptr) {
    const Scratch<std::uint32_t> slots(rows.rows());
    index.search(rows, index.available(1, excluded), slots.data(), distances, excluded);
  }

  void measure_in_parallel(const Index& index, Matrix<const double> rows, double* distances,
                           const std::uint32_t* excluded) const {
    host_.parallel_for((rows.rows() + rows_per_task - 1) / rows_per_task, [&](std::size_t task) {
      const std::size_t first = task * rows_per_task;
      measure(index, rows.slice(first, std::min(rows_per_task, rows.rows() - first)),
              distances + first, excluded != nullptr ? excluded + first : nullptr);
    });
  }

  void measure_from_other_rows(const Block& validation) {
    std::vector<std::uint32_t> own_slots(validation.rows(), UINT32_MAX);
    for (std::uint32_t r = 0, slot = 0; r < own_slots.size(); ++r) {
      if (validation.row_weight(r) > 0) own_slots[r] = slot++;
    }
    measure_in_parallel(index_, validation.features(), of_validation_.data(), own_slots.data());
  }

  /// A twin in a row's own fold was unknown to the members that answered it, so it must not count.
  void measure_from_other_folds(const Block& validation) {
    const std::span<const std::uint32_t> folds = validation.folds();
    for (const std::uint32_t fold : std::set(folds.begin(), folds.end())) {
      std::vector<double> own;
      std::vector<std::size_t> rows;
      for (std::size_t r = 0; r < folds.size(); ++r) {
        if (folds[r] != fold) continue;
        std::ranges::copy(validation.features().row(r), std::back_inserter(own));
        rows.push_back(r);
      }
      const Index outside = index_of(validation, [&](std::size_t r) { return folds[r] != fold; });
      std::vector<double> distances(rows.size(), HUGE_VAL);
      measure_in_parallel(outside, {own.data(), rows.size(), features_}, distances.data(), nullptr);
      for (std::size_t i = 0; i < rows.size(); ++i) of_validation_[rows[i]] = distances[i];
    }
  }

  Host host_;
  std::size_t features_;
  Index index_;
  double typical_ = 1;
  /// The distances of the validation rows; not saved, since only a fit asks for them.
  std::vector<double> of_validation_;
};

}  // namespace moot
