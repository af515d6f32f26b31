// Random under-sampling: each commoner class keeps only some of its rows.
#pragma once

#include "moot/sdk/random.hpp"
#include "resamplers/class_rows.hpp"

namespace moot {

class Undersample {
 public:
  static constexpr const char* name = "undersample";
  static constexpr const char* help = "leaves out random rows of each commoner class";
  static Parameters parameters() {
    return {
        Parameter::number("ratio", 1, "the rarest class ends as at least this share of each other")
            .above(0)
            .at_most(1)};
  }

  explicit Undersample(const Setup& setup) : ratio_(setup.number("ratio")), seed_(setup.seed()) {}

  void resample(const Training& training, const RowList& out) const {
    std::vector<RowSet> classes = rows_by_class(training);
    const double most = std::ranges::min(classes, {}, &RowSet::size).size() / ratio_;
    Random random(seed_);
    RowSet kept;
    for (RowSet& own : classes) {
      random.shuffle(own);
      kept.insert(kept.end(), own.begin(),
                  own.begin() + static_cast<std::size_t>(std::min<double>(most, own.size())));
    }
    std::ranges::sort(kept);
    for (const std::uint32_t r : kept) out.keep(r);
  }

 private:
  double ratio_;
  std::uint64_t seed_;
};

}  // namespace moot
