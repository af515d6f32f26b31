// Handing labelled rows to a component's fit.
#pragma once

#include <map>
#include <mutex>

#include "data/frame.hpp"
#include "data/rows.hpp"
#include "moot/sdk/random.hpp"
#include "runtime/instance.hpp"

namespace moot {

/// Serves moot_training.share for one set of rows.
class SharedWork {
 public:
  const void* get(const moot_shared_work& work);

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const void>> made_;
};

/// Some columns of a frame, with a label for each of its rows.
struct LabelledRows {
  Frame frame;
  const ColumnSelection& columns;
  std::size_t classes;
  std::span<const std::int32_t> labels;
  /// Empty if there are none.
  std::span<const std::int32_t> groups;
  /// The data's own, if it has any. A fit's weights are these times how often each row was drawn.
  std::span<const double> row_weights;
};

/// A moot_training, and the memory behind it. Keep it in a local variable.
class TrainingView {
 public:
  /// All the rows, with a weight for each. `shared` serves everyone who trains on just these rows.
  TrainingView(const LabelledRows& rows, std::span<const double> weights,
               SharedWork* shared = nullptr);
  /// Only the `chosen` ones, with a weight for each of those.
  TrainingView(const LabelledRows& rows, const RowNumbers& chosen, std::vector<double> weights);

  moot_training abi{};

 private:
  void point_at(const std::int32_t* labels, std::span<const std::int32_t> groups,
                const double* weights, SharedWork* shared);

  RowsView rows_;
  std::vector<std::int32_t> labels_;
  std::vector<std::int32_t> groups_;
  std::vector<double> weights_;
  std::vector<double> row_weights_;
  SharedWork own_work_;
};

/// Fits a classifier that counts each row `weights` times, in the form that it can take: weights,
/// repeated rows or a resample. If it wants stopping rows it gets `stopping`, or where that is null
/// some of its own.
void fit_classifier(const Instance& classifier, const LabelledRows& rows,
                    std::span<const double> weights, Random random, SharedWork* shared = nullptr,
                    const moot_training* stopping = nullptr);

/// The share of its rows that a classifier wants set aside for early stopping.
double stopping_share(const Instance& classifier);

}  // namespace moot
