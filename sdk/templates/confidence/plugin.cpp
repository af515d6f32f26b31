// A confidence measure: the share of a row's neighbours that are in the class a member votes for,
// with nearer neighbours counting more. moot/confidence.hpp lists what else a measure may have.
#include <moot/confidence.hpp>

struct WeightedMatch {
  static constexpr const char* name = "@NAME@";
  static constexpr const char* help = "local match, weighted by distance";
  static moot::Parameters parameters() { return moot::Neighbourhood::parameters(20); }

  explicit WeightedMatch(const moot::Setup& setup) : neighbourhood(setup) {}

  void score(const moot::Block& block, moot::Matrix<double> confidences) const {
    const moot::Neighbours near = neighbourhood.of(block);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      const moot::Scratch<double> mass(block.classes(), 0.0);
      double total = 0;
      for (std::size_t i = 0; i < near.count(); ++i) {
        const double weight = 1 / (1 + near.distances(r)[i]);
        mass[near.label(near.rows(r)[i])] += weight;
        total += weight;
      }
      for (std::size_t m = 0; m < block.members(); ++m) {
        if (block.answered(r, m) && total > 0) confidences(r, m) = mass[block.vote(r, m)] / total;
      }
    }
  }

  moot::Neighbourhood neighbourhood;
};

MOOT_PLUGIN(moot::confidence<WeightedMatch>())
