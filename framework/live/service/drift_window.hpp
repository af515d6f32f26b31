// The latest rows that a service has answered, counted against the profile of each column.
#pragma once

#include <mutex>

#include "data/drift.hpp"
#include "data/rows.hpp"
#include "moot/host/service.hpp"

namespace moot {

/// It keeps no rows, but the counts of a full window and of the one that is filling. Any thread may
/// call it.
class DriftWindow {
 public:
  void add(const Schema& schema, const Rows& rows) {
    constexpr std::size_t window = 1000;
    const std::scoped_lock lock(mutex_);
    for (std::size_t first = 0; first < rows.count;) {
      if (rows_ == window) full_ = std::exchange(filling_, {});
      rows_ %= window;
      const std::size_t count = std::min(rows.count - first, window - rows_);
      count_rows(schema, slice(rows, schema.inputs.size(), first, count), filling_);
      rows_ += count;
      first += count;
    }
  }

  /// For when the model is replaced.
  void clear() {
    const std::scoped_lock lock(mutex_);
    full_ = filling_ = {};
    rows_ = 0;
  }

  [[nodiscard]] std::vector<Service::ColumnDrift> columns(const Schema& schema) const {
    const std::scoped_lock lock(mutex_);
    std::vector<Service::ColumnDrift> found;
    for (std::size_t c = 0; c < std::min(filling_.size(), schema.inputs.size()); ++c) {
      if (!schema.inputs[c].profile) continue;
      ColumnTally tally = filling_[c];
      if (c < full_.size()) tally += full_[c];
      const ColumnShift shift = shift_of(schema.inputs[c], tally);
      found.push_back({schema.inputs[c].name, shift.distance, shift.is_shifted, tally.gap_share()});
    }
    return found;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<ColumnTally> full_;
  std::vector<ColumnTally> filling_;
  std::size_t rows_ = 0;
};

}  // namespace moot
