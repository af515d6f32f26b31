// Writing a confidence measure. Besides what sdk/component.hpp lists, it has
//   void score(const Block&, Matrix<double> confidences) const;
// which fills rows x members zeros. It may have
//   void fit(const Block& validation);
//   static constexpr bool is_static = true;    if the confidence does not depend on the row
//   static constexpr bool ignores_labels = true;   if so, the host need not cross-fit it
//   static constexpr double low, high;         its range; 0 and 1 if absent
//   void learn(const Block& row, Time);        to learn from a stream
//   void reset_member(std::size_t member);     to forget a member that has been replaced
//   static constexpr bool takes_weights = true;         if it honours Block::row_weight()
//   static constexpr bool needs_given_degrees = true;   if it reads Block::given_degrees()
#pragma once

#include "moot/sdk/block.hpp"
#include "moot/sdk/component.hpp"
#include "moot/sdk/neighbourhood.hpp"

namespace moot {

template <class T>
concept Confidence =
    requires(const T t, const Block block, Matrix<double> out) { t.score(block, out); };

namespace detail {

template <class T>
struct ConfidenceTables {
  static constexpr bool online = requires(T t, const Block row) { t.learn(row, Time{}); };
  static_assert(online || lacks_learn<T>,
                "expected a public: void learn(const moot::Block&, moot::Time);");

  static constexpr moot_confidence main_table() {
    moot_confidence made{sizeof made, block_flags<T>(), 0.0, 1.0, nullptr, fit_on_block<T>()};
    if constexpr (requires { T::is_static; }) {
      made.flags |= T::is_static ? std::uint32_t{MOOT_STATIC} : 0;
    }
    if constexpr (requires { T::ignores_labels; }) {
      made.flags |= T::ignores_labels ? std::uint32_t{MOOT_IGNORES_LABELS} : 0;
    }
    if constexpr (requires { T::low; }) made.low = T::low;
    if constexpr (requires { T::high; }) made.high = T::high;
    made.score = [](const void* self, const moot_block* block, double* out, moot_error* error) {
      return guarded(error, [&] {
        as<T>(self).score(Block(block), Matrix<double>(out, block->rows, block->members));
      });
    };
    return made;
  }

  MOOT_LOCAL static const void* table(const char* id) {
    if constexpr (online) {
      static constexpr moot_online_confidence learning{
          sizeof(moot_online_confidence),
          [](void* self, const moot_block* row, Time time, moot_error* error) {
            return guarded(error, [&] { as<T>(self).learn(Block(row), time); });
          }};
      if (is_table(id, MOOT_ONLINE_CONFIDENCE_TABLE)) return &learning;
    }
    static constexpr moot_confidence main = main_table();
    return is_table(id, MOOT_CONFIDENCE_TABLE) ? &main : nullptr;
  }
};

}  // namespace detail

/// The entry for MOOT_PLUGIN.
template <class T>
const moot_component* confidence() {
  static_assert(Confidence<T>,
                "a measure needs: void score(const moot::Block&, moot::Matrix<double>) const;");
  if constexpr (Confidence<T>) {
    return detail::component<T, detail::ConfidenceTables<T>>(MOOT_CONFIDENCE);
  } else {
    return nullptr;
  }
}

}  // namespace moot
