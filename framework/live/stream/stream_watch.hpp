// What happens on a stream that someone should hear of: as events, and the worst as warnings.
#pragma once

#include "core/base/files.hpp"
#include "live/stream/column_watch.hpp"
#include "live/stream/late_labels.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {

class StreamWatch {
 public:
  /// The stream must outlive it. `warm_up` is the number of rows before its first step.
  StreamWatch(const LateLabels& stream, bool has_events, std::uint64_t warm_up);

  /// Events are appended to it, as JSON Lines.
  void write_to(OutputFile& events) { events_ = &events; }
  void start_from(const Dataset& warm_up);

  /// Once the stream has observed it.
  void add_row(const Rows& row, bool has_unseen, const RowReader& reader);
  void add_column(const std::string& name, const RowReader& reader);
  /// After all that a line of the input caused.
  void line_done();
  void checkpoint_saved() { write("checkpoint"); }

  void state(Archive& archive) {
    archive(warm_up_, columns_, recent_.rows, recent_.weight, recent_.errors, recent_.log_loss);
  }

 private:
  void write(const char* event, const Json& details = Json::object());
  void write_renewals();
  void write_scores();

  const LateLabels& stream_;
  OutputFile* events_ = nullptr;
  std::uint64_t warm_up_;
  ColumnWatch columns_;
  // As they were after the last line.
  std::size_t classes_;
  std::uint64_t drifts_;
  /// For each slot of the renewal.
  std::vector<std::uint64_t> refits_;
  StreamScore::Sums sums_;
  /// Since the last scores that it wrote.
  StreamScore::Sums recent_;
};

}  // namespace moot
