// The validation rows on which the team's outputs were most like those at x.
#pragma once

#include <vector>

#include "common/profiles.hpp"
#include "confidence/sparse_profiles.hpp"
#include "moot/confidence.hpp"

namespace moot {

class ProfileNeighbours {
 public:
  ProfileNeighbours(const Setup& setup, std::size_t k, std::uint32_t metric)
      : k_(k),
        metric_(metric),
        members_(setup.members()),
        width_(members_ * setup.classes()),
        index_(setup.host()) {}

  void fit(const Block& validation) {
    is_sparse_ = metric_ == MOOT_EUCLIDEAN && SparseProfiles::suits(validation);
    if (is_sparse_) {
      sparse_.build(validation);
    } else {
      index_.build(Profiles(validation).rows(), metric_);
    }
    for (std::size_t j = 0; j < validation.rows(); ++j) {
      for (std::size_t m = 0; m < members_; ++m) {
        outcomes_.push_back(int{validation.answered(j, m)} + int{validation.hit(j, m)});
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return is_sparse_ ? sparse_.size() : index_.size(); }
  [[nodiscard]] std::size_t count(const Block& block) const {
    return std::min(k_, block.numbers() != nullptr && size() > 0 ? size() - 1 : size());
  }
  /// Fills rows x count(block). A validation row is not its own neighbour.
  void find(const Block& block, std::uint32_t* rows) const {
    if (is_sparse_) return sparse_.search(block, count(block), rows);
    const Scratch<double> distances(block.rows() * count(block));
    index_.search(Profiles(block).rows(), count(block), rows, distances.data(), block.numbers());
  }
  [[nodiscard]] bool answered(std::size_t j, std::size_t m) const {
    return outcomes_[j * members_ + m] > 0;
  }
  [[nodiscard]] bool hit(std::size_t j, std::size_t m) const {
    return outcomes_[j * members_ + m] > 1;
  }

  /// The owner's state version 1 knew only the dense index.
  void state(Archive& archive) {
    if (archive.version() > 1) archive(is_sparse_);
    if (is_sparse_) {
      sparse_.state(archive, width_);
    } else {
      archive(index_);
      archive.require(index_.shape().columns == width_);
    }
    archive(outcomes_);
    archive.require(outcomes_.size() == size() * members_);
  }

 private:
  std::size_t k_;
  std::uint32_t metric_;
  std::size_t members_;
  std::size_t width_;
  bool is_sparse_ = false;
  Index index_;
  SparseProfiles sparse_;
  /// rows x members: 0 for no answer, 1 for a miss, 2 for a hit.
  std::vector<std::uint8_t> outcomes_;
};

}  // namespace moot
