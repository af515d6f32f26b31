// A resampler: random over-sampling, which repeats rows of each rarer class. RowList::add() would
// make new rows instead; moot/resampler.hpp describes it.
#include <algorithm>
#include <moot/resampler.hpp>
#include <moot/sdk/random.hpp>

struct Oversample {
  static constexpr const char* name = "@NAME@";
  static constexpr const char* help = "repeats random rows of the rarer classes";
  static moot::Parameters parameters() {
    return {moot::Parameter::number("ratio", 1, "of each class's rows to the commonest's")
                .between(0, 1)};
  }

  explicit Oversample(const moot::Setup& setup)
      : ratio(setup.number("ratio")), classes(setup.classes()), seed(setup.seed()) {}

  void resample(const moot::Training& training, const moot::RowList& out) const {
    std::vector<std::vector<std::size_t>> rows_of(classes);
    std::size_t most = 0;
    for (std::size_t r = 0; r < training.rows(); ++r) {
      out.keep(r);
      rows_of[training.labels()[r]].push_back(r);
      most = std::max(most, rows_of[training.labels()[r]].size());
    }
    moot::Random random(seed);
    for (const std::vector<std::size_t>& rows : rows_of) {
      for (std::size_t count = rows.size(); count > 0 && count < ratio * most; ++count)
        out.keep(rows[random.below(rows.size())]);
    }
  }

  double ratio;
  std::size_t classes;
  std::uint64_t seed;
};

MOOT_PLUGIN(moot::resampler<Oversample>())
