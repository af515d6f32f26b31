// Saved state as checked binary. One state() method serves for both saving and loading.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "moot/abi/base.h"

namespace moot {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8,
              "saved state is laid out for 64-bit little-endian machines");

/// Specialise as true for a struct of numbers with no padding, to store its vectors in one piece.
template <class T>
inline constexpr bool stored_as_bytes =
    (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) || std::is_enum_v<T>;

class Archive {
 public:
  /// For saving.
  explicit Archive(const moot_writer* writer, std::uint32_t version = 1)
      : writer_(writer), version_(version) {}
  /// For loading.
  explicit Archive(moot_bytes bytes, std::uint32_t version = 1)
      : next_(static_cast<const char*>(bytes.data)), left_(bytes.count), version_(version) {}

  [[nodiscard]] bool loading() const { return writer_ == nullptr; }
  /// The component's state_version when these bytes were saved.
  [[nodiscard]] std::uint32_t version() const { return version_; }
  /// Where it saves to; null when loading.
  [[nodiscard]] const moot_writer* writer() const { return writer_; }
  /// The bytes not yet loaded.
  [[nodiscard]] moot_bytes rest() const { return {next_, left_}; }

  /// Saves or loads numbers, strings, objects with a state(Archive&) method, and vectors of these.
  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  /// Saves or loads numbers without their count.
  void fixed(std::span<double> values) { raw(values.data(), values.size_bytes()); }

  /// States what loaded values must satisfy. Check every size and index that later code trusts.
  void require(bool holds) const {
    if (!holds) throw std::runtime_error("the saved state is damaged");
  }

  /// A writer that appends to `bytes`.
  static moot_writer appender(std::string& bytes) {
    return {&bytes, [](void* context, const void* data, std::size_t count) -> moot_status {
              try {
                static_cast<std::string*>(context)->append(static_cast<const char*>(data), count);
                return MOOT_OK;
              } catch (const std::exception&) {
                return MOOT_FAILED;
              }
            }};
  }

 private:
  void raw(void* data, std::size_t count) {
    if (count == 0) return;
    if (loading()) {
      require(count <= left_);
      std::memcpy(data, next_, count);
      next_ += count;
      left_ -= count;
    } else if (writer_->write(writer_->context, data, count) != MOOT_OK) {
      throw std::runtime_error("out of memory while saving");
    }
  }

  template <class T>
  void transfer(T& value) {
    if constexpr (stored_as_bytes<T>) {
      raw(&value, sizeof value);
    } else if constexpr (std::is_same_v<T, bool>) {
      std::uint8_t byte = value ? 1 : 0;
      raw(&byte, 1);
      if (loading()) value = byte != 0;
    } else if constexpr (requires { value.state(*this); }) {
      value.state(*this);
    } else {
      static_assert(
          requires { value.resize(0); },
          "an Archive stores numbers, strings, vectors, and objects with state(Archive&)");
      transfer_sequence(value);
    }
  }

  template <class Sequence>
  void transfer_sequence(Sequence& items) {
    using Item = typename Sequence::value_type;
    std::uint64_t count = items.size();
    raw(&count, sizeof count);
    if constexpr (stored_as_bytes<Item>) {
      if (loading()) {
        require(count <= left_ / sizeof(Item));
        items.resize(count);
      }
      raw(items.data(), count * sizeof(Item));
    } else if (loading()) {
      // Grown as items are read, so that a damaged count cannot exhaust memory.
      require(count <= left_);
      items.clear();
      while (items.size() < count) transfer(items.emplace_back());
    } else {
      for (Item& item : items) transfer(item);
    }
  }

  const moot_writer* writer_ = nullptr;
  const char* next_ = nullptr;
  std::size_t left_ = 0;
  std::uint32_t version_;
};

}  // namespace moot
