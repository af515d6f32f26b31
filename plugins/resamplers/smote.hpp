// SMOTE (Chawla, Bowyer, Hall and Kegelmeyer, 2002): new rows for the rarer classes, each at a
// random point on the line from a row to one of its nearest rows of the same class. As in the
// paper's SMOTE-NC, a new row's category is the commonest among those neighbours.
#pragma once

#include "moot/sdk/random.hpp"
#include "resamplers/row_space.hpp"

namespace moot {

class Smote {
 public:
  static constexpr const char* name = "smote";
  static constexpr const char* help = "adds rows between neighbours of each rarer class";
  static Parameters parameters() {
    return {Parameter::integer("k", 5, "neighbours to choose from").at_least(1),
            Parameter::number("ratio", 1, "a class is brought up to this share of the commonest")
                .above(0)
                .at_most(1)};
  }

  explicit Smote(const Setup& setup)
      : k_(setup.integer("k")),
        ratio_(setup.number("ratio")),
        seed_(setup.seed()),
        host_(setup.host()),
        columns_(setup.input_columns()) {}

  void resample(const Training& training, const RowList& out) const {
    for (std::size_t r = 0; r < training.rows(); ++r) out.keep(r);
    const Input rows = training.features();
    const RowSpace space(columns_, rows);
    const std::vector<RowSet> classes = rows_by_class(training);
    const auto wanted =
        static_cast<std::size_t>(ratio_ * std::ranges::max(classes, {}, &RowSet::size).size());
    Random random(seed_);
    for (const RowSet& own : classes) {
      if (own.size() >= wanted) continue;
      const std::size_t k = std::min(k_, own.size() - 1);
      const RowSet near = space.neighbours(own, k, host_);
      for (std::size_t count = own.size(); count < wanted; ++count) {
        const std::size_t i = random.below(own.size());
        k == 0 ? out.keep(own[i])
               : out.add(own[i], between(space, rows, own[i], {&near[i * k], k}, random));
      }
    }
  }

 private:
  /// A gap in the row stays one, and a gap in the neighbour leaves the row's number as it is.
  static std::vector<double> between(const RowSpace& space, const Input& rows, std::size_t row,
                                     std::span<const std::uint32_t> near, Random& random) {
    std::vector<double> made(rows.row(row).begin(), rows.row(row).end());
    const std::size_t other = near[random.below(near.size())];
    const double share = random.uniform();
    for (const std::size_t c : space.numbers()) {
      if (!std::isnan(rows(other, c))) made[c] = std::lerp(made[c], rows(other, c), share);
    }
    for (const RowSpace::Category& category : space.categories()) {
      RowSet voters(near.begin(), near.end());
      random.shuffle(voters);
      const auto code_of = [&](std::uint32_t r) { return category.codes[r]; };
      const std::uint32_t typical = std::ranges::max(voters, {}, [&](std::uint32_t r) {
        return std::ranges::count(voters, code_of(r), code_of);
      });
      for (const std::size_t c : category.inputs) made[c] = rows(typical, c);
    }
    return made;
  }

  std::size_t k_;
  double ratio_;
  std::uint64_t seed_;
  Host host_;
  std::vector<InputColumn> columns_;
};

}  // namespace moot
