// Feeds a stream the lines of its files, and notes each as a step for the journal. Replaying a
// record takes the same steps through the same calls, and so comes to the same state.
#pragma once

#include "live/journal/progress.hpp"
#include "live/stream/stream_watch.hpp"

namespace moot {

/// A row as it was read. Its id and its label may be empty.
struct FedRow {
  Rows cells;
  std::string_view id;
  std::string_view label;
  double weight = 1;
};

/// Is told the stream's answer, before the stream learns anything more.
using OnAnswer = std::function<void(std::span<const double> probabilities)>;

/// Has the stream answer the row, and then learn its label, await it or forget the row.
void feed_row(Stream& stream, const FedRow& row, const OnAnswer& on_answer);

class Feed {
 public:
  /// The stream must have its model. It and `progress` must outlive the feed.
  Feed(Stream& stream, StreamProgress& progress, std::uint64_t warm_up_rows, bool is_recorded);

  /// False if the model does not take the column.
  bool add_column(const std::string& name);
  /// Any label that was held for the row is in `row` already, and has been taken from the held.
  void take_row(const FedRow& row, const RowIdentity& identity, const OnAnswer& on_answer);
  /// A label on a line of its own among the rows. False if no row waits for it.
  bool deliver(std::string_view id, std::string_view label);
  /// A label from the file of labels, which is held if no row waits for it. Then it gives false.
  bool offer(std::string_view id, std::string_view label);
  /// No more rows will come to use the labels that are held.
  void move_on();

  [[nodiscard]] StreamWatch& watch() { return watch_; }
  /// Ends the steps that one line of the input has caused. Only those of whole lines are recorded.
  void end_line();
  [[nodiscard]] std::size_t unrecorded_bytes() const { return whole_steps_; }
  /// The steps since the last record, and the place that they have led to, as one line.
  std::string record();
  /// Call this once that record, or a checkpoint, has those steps.
  void forget_recorded() { steps_.erase(0, std::exchange(whole_steps_, 0)); }
  static bool is_record(std::string_view line);
  void replay(std::string_view record);
  /// Puts the progress among the notes of the stream's model.
  void annotate_model();

 private:
  struct Step;
  void note(Step step);
  void take(const Step& step);

  Stream& stream_;
  StreamProgress& progress_;
  StreamWatch watch_;
  bool is_recorded_;
  std::string steps_;
  /// How many of those bytes are of whole lines.
  std::size_t whole_steps_ = 0;
};

}  // namespace moot
