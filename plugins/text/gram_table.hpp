// A hash table with open addressing, which gives each new n-gram the next number from 0.
#pragma once

#include "text/grams.hpp"

namespace moot::text {

class GramTable {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  [[nodiscard]] const std::vector<Gram>& grams() const { return grams_; }
  [[nodiscard]] std::uint32_t find(Gram gram) const { return slots_[place_of(gram)].number; }

  std::uint32_t add(Gram gram) {
    Slot& slot = slots_[place_of(gram)];
    if (slot.number != absent) return slot.number;
    const auto number = static_cast<std::uint32_t>(grams_.size());
    slot = {static_cast<std::uint32_t>(gram), number};
    grams_.push_back(gram);
    if (2 * grams_.size() > slots_.size()) rebuild();
    return number;
  }

  void state(Archive& archive) {
    archive(grams_);
    if (archive.loading()) rebuild();
  }

 private:
  /// The upper bits of an n-gram choose its slot, and the lower tell it from others that come
  /// there.
  struct Slot {
    std::uint32_t check = 0;
    std::uint32_t number = absent;
  };

  [[nodiscard]] std::size_t place_of(Gram gram) const {
    std::size_t place = gram >> std::countl_zero(slots_.size() - 1);
    while (slots_[place].number != absent &&
           slots_[place].check != static_cast<std::uint32_t>(gram))
      place = (place + 1) & (slots_.size() - 1);
    return place;
  }

  void rebuild() {
    slots_.assign(std::bit_ceil(3 * grams_.size() + 2), {});
    for (std::uint32_t i = 0; i < grams_.size(); ++i)
      slots_[place_of(grams_[i])] = {static_cast<std::uint32_t>(grams_[i]), i};
  }

  std::vector<Gram> grams_;
  std::vector<Slot> slots_ = std::vector<Slot>(2);
};

}  // namespace moot::text
