// Edited nearest neighbours (Wilson, 1972): leaves out the rows that lie among those of other
// classes. The rarest class keeps all of its rows, and so does any class that would lose them all.
#pragma once

#include <numeric>

#include "resamplers/row_space.hpp"

namespace moot {

class EditedNeighbours {
 public:
  static constexpr const char* name = "edited_neighbours";
  static constexpr const char* help = "leaves out rows whose neighbours are of other classes";
  static Parameters parameters() {
    return {Parameter::integer("k", 3, "neighbours to ask").at_least(1),
            Parameter::choice("agree", {"all", "most"},
                              "how many must be of a row's class for it to stay")};
  }

  explicit EditedNeighbours(const Setup& setup)
      : k_(setup.integer("k")),
        needs_all_(setup.is("agree", "all")),
        host_(setup.host()),
        columns_(setup.input_columns()) {}

  void resample(const Training& training, const RowList& out) const {
    RowSet all(training.rows());
    std::iota(all.begin(), all.end(), 0);
    const std::size_t k = std::min(k_, all.size() - 1);
    const RowSet near = RowSpace(columns_, training.features()).neighbours(all, k, host_);
    const auto label_of = [&](std::uint32_t r) { return training.labels()[r]; };
    const auto stays = [&](std::uint32_t r) {
      const std::size_t alike =
          std::ranges::count(std::span(near).subspan(r * k, k), label_of(r), label_of);
      return needs_all_ ? alike == k : 2 * alike > k;
    };
    const std::vector<RowSet> classes = rows_by_class(training);
    const RowSet& rarest = *std::ranges::min_element(classes, {}, &RowSet::size);
    RowSet kept;
    for (const RowSet& own : classes) {
      const bool keeps_all = &own == &rarest || std::ranges::none_of(own, stays);
      std::ranges::copy_if(own, std::back_inserter(kept),
                           [&](std::uint32_t r) { return keeps_all || stays(r); });
    }
    std::ranges::sort(kept);
    for (const std::uint32_t r : kept) out.keep(r);
  }

 private:
  std::size_t k_;
  bool needs_all_;
  Host host_;
  std::vector<InputColumn> columns_;
};

}  // namespace moot
