// A fitted team, with all that turns a row into its members' outputs.
#pragma once

#include "features/preparer.hpp"
#include "team/member.hpp"

namespace moot {

/// Members' outputs on some rows, as in moot_block.
struct TeamOutputs {
  std::vector<std::int32_t> votes;
  std::vector<const double*> degrees;
  std::vector<double> storage;
};

struct Team {
  explicit Team(System described) : system(std::move(described)) {}

  /// The system that it was fitted for. Others with the same team key may share it.
  System system;
  Schema schema;
  std::vector<std::string> classes;
  Preparer preparer;
  std::vector<Member> members;
  /// From boosting, else 1.
  std::vector<double> weights;
  std::uint64_t seed = 0;

  /// A new, unfitted member of an entry. `number` is its place in the team.
  [[nodiscard]] Member make_member(const TeamEntry& entry, std::size_t number,
                                   std::vector<std::uint32_t> inputs) const;
  /// Fills `features` and gives the rows in both forms. Adds to `unseen` as Preparer::apply counts.
  TeamInput prepare(const Rows& rows, std::vector<double>& features, std::size_t& unseen) const;
  void answer(const TeamInput& input, TeamOutputs& outputs) const;
  /// About how many numbers a row takes on its way through a model.
  [[nodiscard]] std::size_t cells_per_row() const;
  /// Rows to a block, such that a block's outputs stay in the cache.
  [[nodiscard]] std::size_t block_rows() const;

  void state(Archive& archive);
};

/// What each use of the team's seed is for.
enum class Draw : std::uint8_t { instance, columns, rows, resample, split, measure, aggregator };

}  // namespace moot
