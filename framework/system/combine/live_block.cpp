#include "core/base/parallel.hpp"
#include "moot/sdk/status.hpp"
#include "system/combine/combiner.hpp"

namespace moot {

LiveBlock::LiveBlock() {
  abi_.size = sizeof abi_;
  abi_.context = this;
  abi_.neighbours = [](const moot_block* block, std::uint32_t id, moot_neighbours* out,
                       moot_error* error) {
    return detail::guarded(error, [&] {
      auto& self = *static_cast<LiveBlock*>(block->context);
      moot_neighbours found =
          self.combiner_->neighbourhoods().find(self.abi_, id, self.neighbours_, self.searched_);
      found.size = std::min(found.size, out->size);
      std::memcpy(out, &found, found.size);
    });
  };
  abi_.confidences = [](const moot_block* block, const double** out, moot_error* error) {
    return detail::guarded(error,
                           [&] { *out = static_cast<LiveBlock*>(block->context)->confidences(); });
  };
}

const moot_block& LiveBlock::open(const Combiner& combiner, const BlockRows& rows) {
  combiner_ = &combiner;
  scored_ = false;
  if (score_) score_ = nullptr;
  searched_ = {};
  for (FoundNeighbours& found : neighbours_) found.searched = false;
  const Team& team = combiner.team();
  abi_.rows = rows.count;
  abi_.features = combiner.features();
  abi_.members = team.member_weights.size();
  abi_.classes = team.classes.size();
  abi_.values = rows.features;
  abi_.votes = rows.votes;
  abi_.degrees = rows.degrees;
  abi_.labels = rows.labels;
  abi_.numbers = rows.numbers;
  abi_.member_weights = team.member_weights.data();
  abi_.row_weights = rows.row_weights;
  abi_.folds = rows.folds;
  abi_.given_degrees = nullptr;
  if (combiner.system().keeps_given_degrees) point_at_given_degrees();
  return abi_;
}

void LiveBlock::point_at_given_degrees() {
  given_degrees_.resize(abi_.rows * abi_.members);
  for (std::size_t i = 0; i < given_degrees_.size(); ++i)
    given_degrees_[i] = abi_.degrees[i] + abi_.classes;
  abi_.given_degrees = given_degrees_.data();
  unnormalised_ = abi_;
  unnormalised_.degrees = abi_.given_degrees;
}

const moot_block& LiveBlock::for_aggregator() const {
  return combiner_->system().normalise ? abi_ : unnormalised_;
}

void LiveBlock::take_confidences(std::vector<double> confidences) {
  scored_ = !confidences.empty();
  confidences_ = std::move(confidences);
}

const double* LiveBlock::confidences() {
  constexpr std::size_t rows_per_part = 384;
  if (!combiner_->has_confidence()) return nullptr;
  if (scored_) return confidences_.data();
  // Set first, so that a measure that asks for confidences gets zeros instead of recursing.
  scored_ = true;
  if (score_) confidences_ = score_();
  if (score_ && !confidences_.empty()) return confidences_.data();
  confidences_.assign(std::max<std::size_t>(1, abi_.rows * abi_.members), 0.0);
  // A measure never sees the labels of the rows that it scores.
  moot_block unlabelled = abi_;
  unlabelled.labels = nullptr;
  unlabelled.row_weights = nullptr;
  unlabelled.folds = nullptr;
  parallel_chunks(abi_.rows, rows_per_part, [&](std::size_t first, std::size_t count) {
    if (count == abi_.rows) return combiner_->score(unlabelled, confidences_.data());
    const BlockRows part{.count = count,
                         .features = abi_.values + first * abi_.features,
                         .votes = abi_.votes + first * abi_.members,
                         .degrees = abi_.degrees + first * abi_.members,
                         .numbers = abi_.numbers != nullptr ? abi_.numbers + first : nullptr};
    LiveBlock live;
    combiner_->score(live.open(*combiner_, part), &confidences_[first * abi_.members]);
  });
  return confidences_.data();
}

}  // namespace moot
