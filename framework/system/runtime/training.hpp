// Handing labelled rows to a component's fit.
#pragma once

#include <map>
#include <mutex>

#include "data/frame.hpp"
#include "data/rows.hpp"
#include "moot/sdk/random.hpp"
#include "system/runtime/instance.hpp"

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
  /// Empty if the rows have no groups.
  std::span<const std::int32_t> groups;
  /// The data's own, if it has any. A fit's weights are these times how often each row was drawn.
  std::span<const double> row_weights;
  /// Empty unless the rows are in a time order.
  std::span<const double> times{};
};

/// A moot_training, and the memory behind it. Keep it in a local variable.
class TrainingView {
 public:
  /// All the rows, with a weight for each. `shared` serves everyone who trains on just these rows.
  TrainingView(const LabelledRows& rows, std::span<const double> weights,
               SharedWork* shared = nullptr);
  /// Views only the `chosen` rows, with a weight for each of those.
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

/// How a classifier that stops early is to find its length.
struct Stopping {
  /// The rows to watch. If null, some of its own are set aside.
  const moot_training* rows = nullptr;
  /// These two are as in moot_training.
  std::size_t steps = 0;
  bool is_cut_later = false;
};

/// About `share` of the rows that have weight, as their split rule allows.
RowNumbers set_aside(const LabelledRows& rows, std::span<const double> weights, double share,
                     Random random);

class Resampling;

/// Fits a classifier that counts each row `weights` times, in the form that it can take: weights,
/// repeated rows or a resample. A `resampling` comes after the stopping rows have been set aside.
void fit_classifier(const Instance& classifier, const LabelledRows& rows,
                    std::span<const double> weights, Random random, SharedWork* shared = nullptr,
                    const Stopping& stopping = {}, Resampling* resampling = nullptr);

/// The share of its rows that a classifier wants set aside for early stopping.
double stopping_share(const Instance& classifier);

/// Returns the losses after a fit that is to be cut later.
std::span<const double> stopping_curve_of(const Instance& classifier);

/// The one number of steps at which the curves' losses together are least. It lies within every
/// curve that is not empty.
std::size_t common_length(std::span<const std::span<const double>> curves);

/// Teaches an online classifier a row that was drawn `draws` times, in the form that it can take:
/// with a weight, or as that many rows.
void teach_classifier(const Instance& classifier, moot_rows row, std::int32_t label, moot_time time,
                      std::size_t draws, std::uint64_t seed);

}  // namespace moot
