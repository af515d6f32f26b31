// Notices what is amiss with the rows that a model is asked about, though it can answer them:
// categories that training lacked, and columns that arrive empty.
#pragma once

#include "data/typed_columns.hpp"

namespace moot {

class InputWatch {
 public:
  /// The columns must outlive it.
  explicit InputWatch(const TypedColumns& columns);

  /// `has_unseen` may be false if the rows are known to hold no such category, which saves a
  /// search.
  void add(const Rows& rows, bool has_unseen = true);
  /// Names each column, with a value and the count. `source` names the rows.
  void warn_of_findings(const std::string& source) const;

 private:
  struct Unseen {
    std::size_t cells = 0;
    std::string example;
  };

  const TypedColumns* columns_;
  std::size_t rows_ = 0;
  std::vector<Unseen> unseen_;
  /// The feature columns that have had no value so far.
  std::vector<std::size_t> empty_;
};

}  // namespace moot
