#include "system/model/kept_degrees.hpp"

#include <cmath>

namespace moot {
namespace {

std::size_t answering(std::span<const std::int32_t> votes) {
  return votes.size() - std::ranges::count(votes, MOOT_NO_VOTE);
}

void append_packed(std::span<const double> degrees, std::vector<float>& packed) {
  for (const double exact : degrees) {
    const auto degree = static_cast<float>(exact);
    const bool extends_run = degree == 0 && !packed.empty() && packed.back() < 0;
    extends_run ? void(--packed.back()) : packed.push_back(degree == 0 ? -1 : degree);
  }
}

std::vector<double> expanded(std::span<const float> packed) {
  std::vector<double> degrees;
  for (const float cell : packed)
    degrees.insert(degrees.end(), cell < 0 ? static_cast<std::size_t>(-cell) : 1,
                   std::max(cell, 0.0F));
  return degrees;
}

}  // namespace

void KeptDegrees::keep(TeamOutputs& outputs, DegreeShape shape) {
  constexpr std::size_t many_classes = 32;
  const std::span<const std::int32_t> votes = outputs.votes;
  const bool packs = shape.classes > many_classes;
  packed_.clear();
  if (!packs && outputs.storage.size() == answering(votes) * shape.width &&
      answering(votes) == votes.size())
    return exact_.swap(outputs.storage);
  exact_.clear();
  for (std::size_t m = 0; m < votes.size(); ++m) {
    if (votes[m] == MOOT_NO_VOTE) continue;
    const std::span<const double> degrees(outputs.degrees[m], shape.width);
    packs ? append_packed(degrees, packed_)
          : void(exact_.insert(exact_.end(), degrees.begin(), degrees.end()));
  }
  if (packs) packed_.shrink_to_fit();
}

void KeptDegrees::recall(std::span<const std::int32_t> votes, std::size_t known, DegreeShape shape,
                         TeamOutputs& outputs) const {
  std::span<const double> kept = exact_;
  if (!packed_.empty() || known < shape.classes) {
    const std::vector<double> whole = packed_.empty() ? exact_ : expanded(packed_);
    const std::size_t lists = whole.size() / known;
    outputs.storage.assign(lists * shape.classes, 0.0);
    for (std::size_t i = 0; i < lists; ++i)
      std::copy_n(&whole[i * known], known, &outputs.storage[i * shape.classes]);
    kept = outputs.storage;
  }
  outputs.degrees.resize(votes.size());
  const double* next = kept.data();
  for (std::size_t m = 0; m < votes.size(); ++m) {
    const bool has_degrees = !kept.empty() && votes[m] != MOOT_NO_VOTE;
    outputs.degrees[m] = has_degrees ? std::exchange(next, next + shape.width) : zero_degrees();
  }
}

void KeptDegrees::state(Archive& archive) {
  archive(exact_);
  if (archive.version() > 2) archive(packed_);
}

void KeptDegrees::settle(const Archive& archive, std::span<const std::int32_t> votes,
                         std::size_t width) {
  // Formats 1 and 2 kept zeros for a member without a vote.
  if (archive.version() < 3 && exact_.size() == votes.size() * width) {
    for (std::size_t m = votes.size(); m-- > 0;) {
      const auto first = exact_.begin() + m * width;
      if (votes[m] == MOOT_NO_VOTE) exact_.erase(first, first + width);
    }
  }
  auto count = static_cast<double>(exact_.size());
  for (const float cell : packed_) count += cell < 0 ? std::floor(-cell) : 1;
  archive.require(
      (exact_.empty() || packed_.empty()) &&
      ((exact_.empty() && packed_.empty()) || (count > 0 && count == answering(votes) * width)));
}

}  // namespace moot
