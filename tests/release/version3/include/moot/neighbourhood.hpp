// Writing a neighbourhood, which decides for every measure which rows are near. Besides what
// sdk/component.hpp lists, it has either
//   std::size_t coordinates() const;                         after fit(): how many a row has
//   void place(const Block&, Matrix<double> points) const;   fills rows x coordinates zeros
// and the host then searches among those points, or it searches for itself with
//   void fit(const Block& validation);                       row i of the block takes slot i
//   void search(const Block&, Matrix<std::uint32_t> slots, Matrix<double> distances) const;
// which fills rows x k, nearest first. The host itself leaves out a row's own slot. It may have
//   void fit(const Block& validation);              with place() too
//   void put(const Block& row, std::size_t slot);   with search(), for measures that have a window
//   static constexpr bool ignores_labels = true;    if so, the host need not cross-fit it
//   static constexpr bool takes_weights = true;     if it honours Block::row_weight()
//   static constexpr bool keeps_features = true;    with neither method: the features serve
#pragma once

#include "moot/sdk/component.hpp"

namespace moot {
namespace detail {

template <class T>
concept PlacesRows = requires(const T t, const Block block, Matrix<double> points) {
  t.place(block, points);
  { t.coordinates() } -> std::convertible_to<std::size_t>;
};

template <class T>
concept SearchesRows = requires(T t, const T fitted, const Block block, Matrix<std::uint32_t> slots,
                                Matrix<double> out) {
  t.fit(block);
  fitted.search(block, slots, out);
};

template <class T>
struct NeighbourhoodTables {
  static constexpr moot_neighbour_finder main_table() {
    moot_neighbour_finder made{sizeof made, block_flags<T>(), fit_on_block<T>()};
    if constexpr (requires { T::ignores_labels; }) {
      made.flags |= T::ignores_labels ? std::uint32_t{MOOT_IGNORES_LABELS} : 0;
    }
    if constexpr (PlacesRows<T>) {
      made.coordinates = [](const void* self) noexcept -> std::size_t {
        return as<T>(self).coordinates();
      };
      made.place = [](const void* self, const moot_block* block, double* out, moot_error* error) {
        return guarded(error, [&] {
          const T& own = as<T>(self);
          own.place(Block(block), Matrix<double>(out, block->rows, own.coordinates()));
        });
      };
    } else if constexpr (SearchesRows<T>) {
      made.search = [](const void* self, const moot_block* block, std::size_t k,
                       std::uint32_t* slots, double* distances, moot_error* error) {
        return guarded(error, [&] {
          as<T>(self).search(Block(block), Matrix<std::uint32_t>(slots, block->rows, k),
                             Matrix<double>(distances, block->rows, k));
        });
      };
    }
    if constexpr (requires(T t, const Block row) { t.put(row, std::size_t{}); }) {
      made.put = [](void* self, const moot_block* row, std::size_t slot, moot_error* error) {
        return guarded(error, [&] { as<T>(self).put(Block(row), slot); });
      };
    }
    return made;
  }

  MOOT_LOCAL static const void* table(const char* id) {
    static constexpr moot_neighbour_finder main = main_table();
    return is_table(id, MOOT_NEIGHBOURHOOD_TABLE) ? &main : nullptr;
  }
};

}  // namespace detail

template <class T>
concept NeighbourFinder = detail::PlacesRows<T> || detail::SearchesRows<T> || T::keeps_features;

/// The entry for MOOT_PLUGIN.
template <class T>
const moot_component* neighbourhood() {
  static_assert(NeighbourFinder<T>,
                "a neighbourhood needs: std::size_t coordinates() const; and void place(const "
                "moot::Block&, moot::Matrix<double>) const; or else fit() and search()");
  if constexpr (NeighbourFinder<T>) {
    return detail::component<T, detail::NeighbourhoodTables<T>>(MOOT_NEIGHBOURHOOD);
  } else {
    return nullptr;
  }
}

}  // namespace moot
