// Notices what is amiss with the rows that a model is asked about, though it can answer them:
// categories that training lacked, numbers far out of its range, and columns newly full of gaps.
#pragma once

#include "data/typed_columns.hpp"

namespace moot {

class InputWatch {
 public:
  /// Both must outlive it.
  InputWatch(const Schema& schema, const TypedColumns& columns);

  /// `has_unseen` may be false if the rows are known to hold no such category, which saves a
  /// search.
  void add(const Rows& rows, bool has_unseen = true);
  /// Names each column, with what was found in it. `source` names the rows.
  void warn_of_findings(const std::string& source) const;

 private:
  struct Unseen {
    std::size_t cells = 0;
    std::string example;
  };

  void warn_of_gaps(const std::string& source) const;
  void warn_of_far_numbers(const std::string& source) const;

  const Schema* schema_;
  const TypedColumns* columns_;
  std::size_t rows_ = 0;
  std::vector<Unseen> unseen_;
  // These have an item for each feature column. They are all doubles, so that counting is
  // vectorised.
  std::vector<double> lowest_;
  std::vector<double> highest_;
  std::vector<double> far_cells_;
  std::vector<double> gaps_;
};

}  // namespace moot
