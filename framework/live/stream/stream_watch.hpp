// What happens on a stream that someone should hear of: as events, and the worst as warnings.
#pragma once

#include "live/stream/column_watch.hpp"
#include "live/stream/streaming_model.hpp"

namespace moot {

class StreamWatch {
 public:
  /// The stream must outlive it. `warm_up` is the number of rows before its first step.
  StreamWatch(const StreamingModel& stream, bool has_events, std::uint64_t warm_up);

  /// Names the current row in warnings.
  std::function<std::string()> place = [] { return std::string(); };
  /// The events so far, as JSON Lines, for the caller to take.
  std::string lines;

  /// Call this once the stream has observed the row.
  void add_row(const Rows& row, bool has_unseen);
  /// Call this before the stream observes the first row that has the column.
  void add_column(const std::string& name) { new_columns_.push_back(name); }
  /// Call this after all that a line of the input has caused.
  void line_done();
  void checkpoint_saved() { write("checkpoint"); }

  void state(Archive& archive) {
    archive(warm_up_, columns_, recent_.rows, recent_.weight, recent_.errors, recent_.log_loss);
    if (!archive.loading() || archive.rest().count > 0) columns_.range_state(archive);
  }

 private:
  void write(const char* event, const Json& details = Json::object());
  void write_column(const std::string& name);
  void write_renewals();
  void write_scores();

  const StreamingModel& stream_;
  bool has_events_;
  std::vector<std::string> new_columns_;
  std::uint64_t warm_up_;
  ColumnWatch columns_;
  // These counts are as they were after the last line.
  std::size_t classes_;
  std::uint64_t drifts_;
  /// The number of refits of each slot of the renewal.
  std::vector<std::uint64_t> refits_;
  StreamScore::Sums sums_;
  /// The sums since the last `scores` event.
  StreamScore::Sums recent_;
};

}  // namespace moot
