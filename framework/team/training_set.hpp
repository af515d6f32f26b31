// Labelled rows in the forms that members train on, and the training of one member.
#pragma once

#include <map>
#include <mutex>

#include "data/row_buffer.hpp"
#include "moot/sdk/random.hpp"
#include "team/team.hpp"

namespace moot {

/// Serves moot_training.share for one set of rows.
class SharedWork {
 public:
  const void* get(const moot_shared_work& work);

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const void>> made_;
};

class TrainingSet {
 public:
  /// `raw` holds `rows` of `data`. The team's classes and preparer must be settled.
  TrainingSet(const Team& team, const Dataset& data, std::span<const std::uint32_t> rows,
              RowBuffer raw);

  [[nodiscard]] std::size_t rows() const { return labels_.size(); }
  [[nodiscard]] const std::vector<std::int32_t>& labels() const { return labels_; }
  [[nodiscard]] const TeamInput& input() const { return input_; }

  /// Fits a member that counts each row `weights` times. `random` serves if it must resample.
  void train(Member& member, const std::vector<double>& weights, Random random) const;

 private:
  std::size_t classes_;
  RowBuffer raw_;
  std::vector<double> features_;
  TeamInput input_;
  std::vector<std::int32_t> labels_;
  /// For prepared and for raw input.
  mutable SharedWork shared_[2];
};

}  // namespace moot
