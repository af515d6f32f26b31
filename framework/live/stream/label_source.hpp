// Labels that come apart from their rows, as `id,class` lines in a file that may grow or in a pipe.
// It never makes the stream wait, except for the warm-up and at the end. A label may come before
// its row, and is then held.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "data/cells.hpp"
#include "live/stream/progress.hpp"

namespace moot {

class LabelSource {
 public:
  /// Gives the label to the row that waits under this id. False if there is none.
  using Deliver = std::function<bool(std::string_view id, std::string_view label)>;

  /// A first line that starts with `id_column` or "id" is a header. It reads at most `reach` labels
  /// past the last that was used, and holds none that lies as far before it.
  LabelSource(std::string path, std::string id_column, std::size_t reach);
  LabelSource(const LabelSource&) = delete;
  LabelSource& operator=(const LabelSource&) = delete;
  ~LabelSource();

  /// Passes over the labels that an earlier run had used, if this is its file. Call it before
  /// reading.
  void go_on_from(const LabelPosition& earlier);
  void mark(LabelPosition& position) const;

  /// Takes in the labels that have come. Those that `deliver` does not take are held.
  void read(const Deliver& deliver);
  /// Waits a moment for more. False once no more can come.
  bool wait();
  /// Delivers all labels that are left after the last row, and calls `on_wait` while a pipe stays
  /// open. If a later run `goes_on` with a regular file, a last line without its end is left for
  /// that.
  void drain(const Deliver& deliver, const std::function<void()>& on_wait, bool goes_on);
  /// Removes the held label of this id; empty if there is none.
  std::string take(std::string_view id);

  /// The id of a label that it holds; empty if there is none.
  [[nodiscard]] std::string held_id() const { return held_.empty() ? "" : held_.front().id; }
  /// The labels that found no row, and the id of the first.
  [[nodiscard]] std::uint64_t unmatched() const { return unmatched_; }
  [[nodiscard]] const std::string& first_unmatched() const { return first_unmatched_; }

 private:
  struct Held {
    std::string id;
    /// Empty once it has been taken.
    std::string label;
    std::uint64_t offset;
    std::uint64_t line;
  };

  /// False if nothing more has come.
  bool fill_buffer();
  void take_line(std::string_view text, const Deliver& deliver);
  void drop_front();

  std::string path_;
  std::string id_column_;
  std::size_t reach_;
  int descriptor_ = -1;
  bool is_regular_ = false;
  /// Empty unless it is regular.
  std::string absolute_path_;
  bool has_ended_ = false;
  std::string buffer_;
  std::size_t consumed_ = 0;
  Cells cells_;
  /// The bytes and lines that it has taken in, and the line of the last label that was used.
  std::uint64_t offset_ = 0;
  std::uint64_t line_ = 0;
  std::uint64_t used_line_ = 0;

  /// The held labels are in the order of their lines.
  std::deque<Held> held_;
  std::unordered_map<std::string_view, Held*> held_by_id_;
  std::uint64_t unmatched_ = 0;
  std::string first_unmatched_;
};

}  // namespace moot
