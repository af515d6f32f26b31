// Labels that come apart from their rows, as `id,class` lines in a file that may grow or in a pipe.
// It never makes the stream wait, except for the warm-up and at the end.
#pragma once

#include <functional>

#include "data/cells.hpp"
#include "live/journal/progress.hpp"

namespace moot {

class LabelSource {
 public:
  struct Line {
    std::string_view id;
    std::string_view label;
  };

  /// A first line that starts with `id_column` or "id" is a header.
  LabelSource(std::string path, std::string id_column);
  LabelSource(const LabelSource&) = delete;
  LabelSource& operator=(const LabelSource&) = delete;
  ~LabelSource();

  /// If this is a file that starts with all that an earlier run had taken, it passes over that and
  /// returns true. `own_name` is its path from the checkpoint's folder. Call it before reading.
  bool go_on_from(const LabelPosition& earlier, const std::string& own_name);
  [[nodiscard]] const LabelPosition& position() const { return position_; }

  /// The next label, if one has come. It lasts until the next call.
  std::optional<Line> next();
  /// Waits a moment for more. False once no more can come.
  bool wait();
  /// Once no more can come: a last line that has no line end, which stays unread. If the line
  /// `must_be_whole` and is no label, that is an error.
  std::optional<Line> unended(bool must_be_whole);
  void pass_unended() { pass(buffer_.size() - consumed_); }
  [[nodiscard]] bool is_regular() const { return is_regular_; }

 private:
  /// False if nothing more has come.
  bool fill_buffer();
  /// Nothing if it is blank or a header.
  std::optional<Line> parse(std::string_view text);
  void pass(std::size_t bytes);

  std::string path_;
  std::string id_column_;
  int descriptor_ = -1;
  bool is_regular_ = false;
  bool has_ended_ = false;
  std::string buffer_;
  std::size_t consumed_ = 0;
  Cells cells_;
  LabelPosition position_;
};

}  // namespace moot
