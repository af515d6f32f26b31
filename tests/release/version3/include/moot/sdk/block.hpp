// Rows together with all members' outputs: what measures and aggregators see.
#pragma once

#include <cstdint>
#include <span>

#include "moot/abi/data.h"
#include "moot/sdk/matrix.hpp"
#include "moot/sdk/status.hpp"

namespace moot {

inline constexpr std::int32_t no_vote = MOOT_NO_VOTE;

class Block {
 public:
  explicit Block(const moot_block* block) : block_(block) {}

  [[nodiscard]] std::size_t rows() const { return block_->rows; }
  [[nodiscard]] std::size_t members() const { return block_->members; }
  [[nodiscard]] std::size_t classes() const { return block_->classes; }
  [[nodiscard]] Matrix<const double> features() const {
    return {block_->values, rows(), block_->features};
  }

  /// rows x members; no_vote where the member did not answer.
  [[nodiscard]] Matrix<const std::int32_t> votes() const {
    return {block_->votes, rows(), members()};
  }
  [[nodiscard]] std::int32_t vote(std::size_t row, std::size_t member) const {
    return votes()(row, member);
  }
  /// False for an abstention, and for a validation row that was in the member's bag.
  [[nodiscard]] bool answered(std::size_t row, std::size_t member) const {
    return vote(row, member) != no_vote;
  }
  /// One degree per class. They sum to 1, or are all 0 if the member did not answer.
  [[nodiscard]] std::span<const double> degrees(std::size_t row, std::size_t member) const {
    return {block_->degrees[row * members() + member], classes()};
  }
  /// The degrees as the member gave them, before they were brought to sum 1.
  [[nodiscard]] std::span<const double> given_degrees(std::size_t row, std::size_t member) const {
    if (!MOOT_HAS(moot_block, block_, given_degrees) || block_->given_degrees == nullptr) {
      throw std::logic_error("given degrees need Moot 1.1, and needs_given_degrees = true");
    }
    return {block_->given_degrees[row * members() + member], classes()};
  }
  /// From boosting, else 1.
  [[nodiscard]] double member_weight(std::size_t member) const {
    return block_->member_weights[member];
  }

  // Only in fit() and learn().
  [[nodiscard]] std::span<const std::int32_t> labels() const {
    if (block_->labels == nullptr && rows() > 0) {
      throw std::logic_error("a block has labels only in fit() and learn()");
    }
    return {block_->labels, rows()};
  }
  [[nodiscard]] std::int32_t label(std::size_t row) const { return labels()[row]; }
  [[nodiscard]] bool hit(std::size_t row, std::size_t member) const {
    return vote(row, member) == label(row);
  }
  /// How many times the row counts.
  [[nodiscard]] double row_weight(std::size_t row) const {
    const bool weighted = MOOT_HAS(moot_block, block_, row_weights) && block_->row_weights;
    return weighted ? block_->row_weights[row] : 1;
  }
  /// In fit(), each row's fold: its members were trained on the others. Empty without folds.
  [[nodiscard]] std::span<const std::uint32_t> folds() const {
    if (!MOOT_HAS(moot_block, block_, folds) || block_->folds == nullptr) return {};
    return {block_->folds, rows()};
  }
  /// For validation rows their numbers, to leave them out of a search; else null.
  [[nodiscard]] const std::uint32_t* numbers() const { return block_->numbers; }

  /// For aggregators: rows x members, or empty in a confidence-free system. Computed on first use,
  /// so call it outside parallel_for.
  [[nodiscard]] Matrix<const double> confidences() const {
    const double* values = nullptr;
    detail::call(block_->confidences, block_, &values);
    return {values, values == nullptr ? 0 : rows(), members()};
  }

  [[nodiscard]] const moot_block* abi() const { return block_; }

 private:
  const moot_block* block_;
};

}  // namespace moot
