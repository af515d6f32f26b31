// N(x): the validation rows nearest to a row. The host searches once for all who ask alike.
#pragma once

#include "moot/sdk/block.hpp"
#include "moot/sdk/index.hpp"

namespace moot {

/// The neighbours of every row of one block. `j` below is an entry of rows().
class Neighbours {
 public:
  Neighbours(const moot_neighbours& found, std::size_t members)
      : found_(found), members_(members) {}

  /// How many each row has: k, or fewer if there are fewer validation rows. May be 0.
  [[nodiscard]] std::size_t count() const { return found_.k; }
  /// Validation row numbers, nearest first.
  [[nodiscard]] std::span<const std::uint32_t> rows(std::size_t row) const {
    return {found_.rows + row * found_.stride, found_.k};
  }
  [[nodiscard]] std::span<const double> distances(std::size_t row) const {
    return {found_.distances + row * found_.stride, found_.k};
  }

  [[nodiscard]] std::int32_t label(std::size_t j) const { return found_.labels[j]; }
  [[nodiscard]] bool weighted() const { return found_.row_weights != nullptr; }
  [[nodiscard]] double row_weight(std::size_t j) const {
    return found_.row_weights == nullptr ? 1 : found_.row_weights[j];
  }
  /// One per member; no_vote where it did not answer.
  [[nodiscard]] std::span<const std::int32_t> votes(std::size_t j) const {
    return {found_.votes + j * members_, members_};
  }
  /// One per member; 1 where its vote was right.
  [[nodiscard]] std::span<const std::uint8_t> hits(std::size_t j) const {
    return {found_.hits + j * members_, members_};
  }
  [[nodiscard]] bool answered(std::size_t j, std::size_t member) const {
    return votes(j)[member] != no_vote;
  }
  /// True if every member answered on every validation row.
  [[nodiscard]] bool complete() const { return found_.complete != 0; }

 private:
  moot_neighbours found_;
  std::size_t members_;
};

/// Keep one as a member of a measure or an aggregator. It has no state to save.
class Neighbourhood {
 public:
  /// The parameters `k`, `metric` and `balanced`.
  static Parameters parameters(std::int64_t k) {
    return {Parameter::integer("k", k, "validation rows in a neighbourhood").at_least(1),
            metric_parameter(),
            Parameter::boolean("balanced", false, "take neighbours from the classes in turn")};
  }
  /// Those and `window`. Only for a component that keeps nothing per validation row itself.
  static Parameters windowed_parameters(std::int64_t k) {
    return parameters(k) +
           Parameters{Parameter::integer("window", 0, "search only this many latest labelled rows")
                          .at_least(1)
                          .optional()};
  }

  /// Reads either list of parameters.
  explicit Neighbourhood(const Setup& setup) {
    const moot_value* window = setup.abi().parameter(&setup.abi(), "window");
    request(setup, {0, static_cast<std::size_t>(setup.integer("k")),
                    window != nullptr ? static_cast<std::size_t>(window->number) : 0,
                    metric_of(setup), setup.boolean("balanced") ? 1U : 0U});
  }
  /// The k nearest by Euclidean distance, with no parameters.
  Neighbourhood(const Setup& setup, std::size_t k) { request(setup, {0, k, 0, MOOT_EUCLIDEAN, 0}); }

  /// Searches on first use, so call it outside parallel_for.
  [[nodiscard]] Neighbours of(const Block& block) const {
    moot_neighbours found{};
    found.size = sizeof found;
    detail::call(block.abi()->neighbours, block.abi(), id_, &found);
    return {found, block.members()};
  }

 private:
  void request(const Setup& setup, moot_neighbourhood wanted) {
    wanted.size = sizeof wanted;
    detail::call(setup.abi().neighbourhood, &setup.abi(), &wanted, &id_);
  }

  std::uint32_t id_ = 0;
};

}  // namespace moot
