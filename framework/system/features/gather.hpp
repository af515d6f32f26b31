// Collecting columns that lie in several buffers into one matrix.
#pragma once

#include <algorithm>

#include "data/frame.hpp"

namespace moot {

struct ColumnPlace {
  /// 0 is the source frame, and 1 + s the output of stage s.
  std::uint32_t buffer;
  std::uint32_t column;
};

/// The cells of some rows: in the source frame, and as each stage has written them.
struct Buffers {
  const Frame& source;
  RowRange rows;
  /// One for each stage.
  const double* const* outputs;
};

class Gather {
 public:
  /// Columns that are consecutive both in their buffer and in the matrix.
  struct Run {
    std::size_t buffer;
    std::size_t stride;
    std::size_t from;
    std::size_t to;
    std::size_t count;
  };

  Gather() = default;
  /// `widths` has the width of each buffer.
  Gather(std::span<const ColumnPlace> places, std::span<const std::size_t> widths, bool with_texts)
      : width_(places.size()), with_texts_(with_texts) {
    for (std::size_t i = 0; i < places.size(); ++i) {
      const auto [buffer, column] = places[i];
      if (runs_.empty() || runs_.back().buffer != buffer ||
          runs_.back().from + runs_.back().count != column) {
        runs_.push_back({buffer, widths[buffer], column, i, 0});
      }
      ++runs_.back().count;
    }
  }

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] bool reads(std::size_t buffer) const {
    return std::ranges::count(runs_, buffer, &Run::buffer) > 0;
  }
  /// True if it is just that buffer, as it stands.
  [[nodiscard]] bool is_whole(std::size_t buffer) const {
    return runs_.size() == 1 && runs_[0].buffer == buffer && runs_[0].stride == width_;
  }

  void copy(const Buffers& from, double* out) const {
    for (std::size_t r = 0; r < from.rows.count; ++r, out += width_) {
      for (const Run& run : runs_) {
        const double* cells = row_of(from, run, r) + run.from;
        for (std::size_t i = 0; i < run.count; ++i) out[run.to + i] = cells[i];
      }
    }
  }

  /// The columns as a transform reads them. Keep it in a local variable.
  class View {
   public:
    View(const Gather& gather, const Buffers& from, std::size_t classes)
        : abi{sizeof abi, from.rows.count, gather.width_, classes} {
      const Run& first = gather.runs_[0];
      if (gather.is_whole(first.buffer) &&
          (first.buffer != 0 ||
           (from.rows.numbers == nullptr && from.source.width == first.stride))) {
        abi.values = row_of(from, first, 0);
      } else {
        gather.copy(from, values_.emplace(abi.count * abi.columns).data());
        abi.values = values_->data();
      }
      if (gather.with_texts_ && from.source.texts != nullptr) {
        gather.copy_texts(from, texts_.emplace(abi.count * abi.columns, nullptr).data());
        abi.texts = texts_->data();
      }
    }

    moot_rows abi;

   private:
    std::optional<Scratch<double>> values_;
    std::optional<Scratch<const char*>> texts_;
  };

 private:
  /// The source frame may have gained columns since, so its width is its own to tell.
  static const double* row_of(const Buffers& from, const Run& run, std::size_t row) {
    return run.buffer == 0 ? from.source.values + from.rows[row] * from.source.width
                           : from.outputs[run.buffer - 1] + row * run.stride;
  }

  void copy_texts(const Buffers& from, const char** out) const {
    for (std::size_t r = 0; r < from.rows.count; ++r, out += width_) {
      for (const Run& run : runs_) {
        if (run.buffer != 0) continue;
        std::copy_n(from.source.texts + from.rows[r] * from.source.width + run.from, run.count,
                    out + run.to);
      }
    }
  }

  std::vector<Run> runs_;
  std::size_t width_ = 0;
  bool with_texts_ = false;
};

}  // namespace moot
