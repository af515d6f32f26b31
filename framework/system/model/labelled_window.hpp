// The latest labelled rows of a stream with the members' answers on them, which take the place of
// the validation rows. So any measure follows the stream, by being fitted anew, and a member that
// has just been renewed has a record at once.
#pragma once

#include <deque>

#include "system/combine/combiner.hpp"

namespace moot {

class LabelledWindow {
 public:
  /// Both must outlive it.
  LabelledWindow(const Team& team, Combiner& combiner) : team_(team), combiner_(combiner) {}

  /// Fills the window with the latest validation rows.
  void start_from(const Validation& validation);
  /// Takes one labelled row of the stream.
  void add(const BlockRows& row);
  /// How many of its rows the stream has brought. They are its last.
  [[nodiscard]] std::size_t stream_rows() const { return stream_rows_; }

  /// A new learner stands for `count` members from `first` on. It has given these answers on the
  /// last rows, and none on the others.
  void replace_members(std::size_t first, std::size_t count, const Validation& answers);
  /// The newest row was answered by an earlier learner in the place of these members.
  void forget_newest(std::size_t first, std::size_t count);
  /// Refits the combiner if members were replaced, or enough rows are new.
  void refit_if_due();

  void state(Archive& archive);

 private:
  struct Row {
    std::vector<double> features;
    std::vector<std::int32_t> votes;
    /// Members x the width that their degrees had when the row came.
    std::vector<float> degrees;
    std::int32_t label = 0;
    double weight = 1;

    void state(Archive& archive) { archive(features, votes, degrees, label, weight); }
  };

  void append(const BlockRows& rows, std::size_t r);
  /// Gives the row zeros for the classes that have come since.
  void widen(Row& row) const;
  [[nodiscard]] Validation as_validation();

  const Team& team_;
  Combiner& combiner_;
  std::deque<Row> rows_;
  std::size_t stream_rows_ = 0;
  std::size_t rows_since_refit_ = 0;
  bool has_new_members_ = false;
  /// False while it lacks rows that the measures have learnt from, as when a model was saved
  /// without it. Nothing is refitted until then.
  bool is_whole_ = false;
};

}  // namespace moot
