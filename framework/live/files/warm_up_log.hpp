// The rows of a warm-up, as they were written. Until there is a model they are the checkpoint, so
// that a stream which stops early loses none of them.
#pragma once

#include "data/text/stream_reading.hpp"

namespace moot {

/// The input has ended, or the stream was asked to, within the warm-up.
struct WarmUpUnfinished {};

class WarmUpLog {
 public:
  static bool is_one(const std::string& path);

  /// The reading must outlive it. With `goes_on`, the checkpoint's rows come first. They do not
  /// count twice if they come again with their ids, or at the start of a regular file.
  WarmUpLog(std::string checkpoint, bool goes_on, StreamReading& reading, bool has_ids,
            bool is_regular_file);

  /// Call this if the input goes on just where it stopped. A line like an earlier one is then new,
  /// as a further label of the same id is.
  void expect_no_repeats() { has_ids_ = false; }
  /// Supplies the records for StreamStart::next_record. Throws WarmUpUnfinished at the end of the
  /// input.
  bool next(Record& record);
  /// The bytes of a StreamProgress, with the labels that have come for these rows.
  [[nodiscard]] const std::string& progress() const { return progress_; }
  void set_progress(std::string bytes);
  /// Saves the rows so far, unless the checkpoint already has them all.
  void save();
  [[nodiscard]] std::size_t rows() const { return texts_.size(); }

 private:
  std::string checkpoint_;
  StreamReading& reading_;
  bool has_ids_;
  bool is_regular_file_;
  std::vector<std::string> names_;
  std::vector<std::string> texts_;
  std::vector<std::uint64_t> lines_;
  std::string progress_;
  bool is_saved_ = true;
  /// How many of the rows it has given, and how many the checkpoint had at the start.
  std::size_t given_ = 0;
  std::size_t earlier_ = 0;
  /// The rows of this input so far, while they are all the same as the earlier ones.
  std::optional<std::size_t> repeated_ = 0;
};

}  // namespace moot
