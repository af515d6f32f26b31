// A team's answers on test rows and the rows' neighbours, found once for all the systems over it.
#pragma once

#include <map>

#include "system/model/model_parts.hpp"

namespace moot {

class SharedAnswers {
 public:
  /// False if the model's answers and neighbours would take more than a few dozen megabytes.
  static bool suits(const Model& model, std::size_t rows);

  SharedAnswers(const Team& team, const Rows& rows);
  /// Returns the seconds that the model would have taken alone: shared work counts in full for
  /// each.
  double predict(const Model& model, const Outputs& outputs);

 private:
  struct Searched {
    std::vector<FoundNeighbours> by_block;
    double seconds = 0;
  };
  const Searched& searched(const Combiner& combiner, std::size_t search);

  std::size_t block_rows_;
  std::vector<Workspace> blocks_;
  double answer_seconds_;
  /// Searches are keyed by all that their results depend on, besides the team.
  std::map<std::string, Searched> searches_;
};

}  // namespace moot
