// Numbers the distinct keys that it meets, from 0. A key is a hash of some cells of a row.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace moot::features {

/// All missing cells are alike, as are the two zeros.
inline std::uint32_t hash_of_cell(double cell) {
  if (std::isnan(cell)) return 1;
  const auto bits = std::bit_cast<std::uint64_t>(cell + 0.0);
  return static_cast<std::uint32_t>(((bits ^ bits >> 32) * 0x9E3779B97F4A7C15) >> 32);
}

/// The key of some cells, from that of all but the last. That of no cells is 0.
inline std::uint64_t extended_key(std::uint64_t key, std::uint32_t cell) {
  return (std::rotl(key, 29) + cell + 1) * 0xD6E8FEB86659FD93;
}

class Groups {
 public:
  /// It has room for that many keys.
  explicit Groups(std::size_t most = 0) : slots_(std::bit_ceil(2 * most + 2)) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  std::uint32_t add(std::uint64_t key) {
    Slot& slot = slots_[place_of(key)];
    if (slot.number == 0) slot = {check_of(key), ++size_};
    return slot.number - 1;
  }
  /// Adds some rows by their cells in these columns, and returns each row's group. `hashes[c]` has
  /// the hash of each row's cell in column c.
  template <class Hashes>
  std::vector<std::uint32_t> add_rows(std::size_t rows, std::span<const std::uint32_t> columns,
                                      const Hashes& hashes) {
    std::vector<std::uint64_t> keys(rows);
    for (const std::uint32_t c : columns) {
      const std::vector<std::uint32_t>& cells = hashes.at(c);
      for (std::size_t r = 0; r < rows; ++r) keys[r] = extended_key(keys[r], cells[r]);
    }
    std::vector<std::uint32_t> group_of(rows);
    for (std::size_t r = 0; r < rows; ++r) group_of[r] = add(keys[r]);
    return group_of;
  }
  void prefetch(std::uint64_t key) const { __builtin_prefetch(&slots_[first_place_of(key)]); }
  [[nodiscard]] std::optional<std::uint32_t> find(std::uint64_t key) const {
    const Slot& slot = slots_[place_of(key)];
    return slot.number != 0 ? std::optional(slot.number - 1) : std::nullopt;
  }

 private:
  struct Slot {
    std::uint32_t check = 0;
    /// 1 + the group; 0 if the slot is free.
    std::uint32_t number = 0;
  };

  /// The upper bits of a key choose its slot, and these tell it from others that come there.
  static std::uint32_t check_of(std::uint64_t key) {
    return static_cast<std::uint32_t>(key ^ key >> 32);
  }

  [[nodiscard]] std::size_t first_place_of(std::uint64_t key) const {
    return key >> std::countl_zero(slots_.size() - 1);
  }
  [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
    std::size_t place = first_place_of(key);
    while (slots_[place].number != 0 && slots_[place].check != check_of(key))
      place = (place + 1) & (slots_.size() - 1);
    return place;
  }

  std::vector<Slot> slots_;
  std::uint32_t size_ = 0;
};

}  // namespace moot::features
