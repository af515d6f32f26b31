// Writing an aggregator. Besides what sdk/component.hpp lists, it has
//   void combine(const Block&, Matrix<double> probabilities, Matrix<double> weights) const;
// which fills rows x classes zeros with values >= 0 that the host normalises. `weights` is empty,
// or rows x members zeros for each member's say, which --explain shows. It may have
//   void fit(const Block& validation);
//   static constexpr Needs needs;
//   void reset_member(std::size_t member);     to forget a member that has been replaced
//   static constexpr bool takes_weights = true;         if it honours Block::row_weight()
//   static constexpr bool needs_given_degrees = true;   if it reads Block::given_degrees()
//   static constexpr bool keeps_monotone = true;        if, under Setup::is_monotone(), it reads
//       only the degrees, and no class's probability falls as a member's degree for it rises
// and, to learn from a stream, both of
//   void observe(const Block& row, std::uint64_t step, std::span<double> probabilities,
//                Archive& payload);
//   void learn(const Block& row, Time, Archive& payload);   loads what observe() saved
// with, if its parameters can make it frozen,
//   bool learns_online() const;
#pragma once

#include "moot/sdk/block.hpp"
#include "moot/sdk/component.hpp"

namespace moot {

/// What the config must provide.
enum class Needs : std::uint32_t {
  nothing = 0,
  confidence = MOOT_NEEDS_CONFIDENCE,
  static_confidence = MOOT_NEEDS_CONFIDENCE | MOOT_NEEDS_STATIC_CONFIDENCE
};

template <class T>
concept Aggregator =
    requires(const T t, const Block block, Matrix<double> out) { t.combine(block, out, out); };

namespace detail {

template <class T>
struct AggregatorTables {
  static constexpr bool online =
      requires(T t, const Block row, std::span<double> out, Archive payload) {
        t.observe(row, std::uint64_t{}, out, payload);
        t.learn(row, Time{}, payload);
      };
  static_assert(online || (lacks_observe<T> && lacks_learn<T>),
                "an online aggregator needs both observe() and learn() as in moot/aggregator.hpp");

  static constexpr moot_aggregator main_table() {
    moot_aggregator made{sizeof made, block_flags<T>() | monotone_flag<T>(), nullptr,
                         fit_on_block<T>()};
    if constexpr (requires { T::needs; }) made.flags |= static_cast<std::uint32_t>(T::needs);
    made.combine = [](const void* self, const moot_block* block, double* probabilities,
                      double* weights, moot_error* error) {
      return guarded(error, [&] {
        as<T>(self).combine(Block(block),
                            Matrix<double>(probabilities, block->rows, block->classes),
                            Matrix<double>(weights, weights ? block->rows : 0, block->members));
      });
    };
    return made;
  }

  MOOT_LOCAL static const void* table(const char* id) {
    if constexpr (online) {
      static constexpr moot_online_aggregator learning{
          sizeof(moot_online_aggregator),
          [](void* self, const moot_block* row, std::uint64_t step, double* probabilities,
             const moot_writer* writer, moot_error* error) {
            return guarded(error, [&] {
              Archive payload(writer);
              as<T>(self).observe(Block(row), step, {probabilities, row->classes}, payload);
            });
          },
          [](void* self, const moot_block* row, Time time, moot_bytes bytes, moot_error* error) {
            return guarded(error, [&] {
              Archive payload(bytes);
              as<T>(self).learn(Block(row), time, payload);
            });
          },
          []([[maybe_unused]] const void* self) noexcept -> std::int32_t {
            if constexpr (requires(const T t) { bool{t.learns_online()}; }) {
              return as<T>(self).learns_online();
            } else {
              return 1;
            }
          }};
      if (is_table(id, MOOT_ONLINE_AGGREGATOR_TABLE)) return &learning;
    }
    static constexpr moot_aggregator main = main_table();
    return is_table(id, MOOT_AGGREGATOR_TABLE) ? &main : nullptr;
  }
};

}  // namespace detail

/// The entry for MOOT_PLUGIN.
template <class T>
const moot_component* aggregator() {
  static_assert(Aggregator<T>,
                "an aggregator needs: void combine(const moot::Block&, "
                "moot::Matrix<double> probabilities, moot::Matrix<double> weights) const;");
  if constexpr (Aggregator<T>) {
    return detail::component<T, detail::AggregatorTables<T>>(MOOT_AGGREGATOR);
  } else {
    return nullptr;
  }
}

}  // namespace moot
