// A neighbourhood: each feature is stretched by how well it alone tells the classes apart, so that
// noise counts for little in a distance. moot/neighbourhood.hpp lists what else one may have.
#include <cmath>
#include <moot/neighbourhood.hpp>

struct StretchedFeatures {
  static constexpr const char* name = "@NAME@";
  static constexpr const char* help = "features weighted by the spread of their class means";
  static moot::Parameters parameters() {
    return {
        moot::Parameter::number("power", 0.5, "of the spread; 0 changes nothing").between(0, 2)};
  }

  explicit StretchedFeatures(const moot::Setup& setup)
      : power(setup.number("power")), factors(setup.inputs(), 1.0) {}

  void fit(const moot::Block& validation) {
    for (std::size_t j = 0; j < factors.size() && validation.rows() > 0; ++j) {
      std::vector<double> sums(validation.classes());
      std::vector<double> counts(validation.classes());
      double mean = 0;
      for (std::size_t r = 0; r < validation.rows(); ++r) {
        sums[validation.label(r)] += validation.features()(r, j);
        counts[validation.label(r)] += 1;
        mean += validation.features()(r, j) / validation.rows();
      }
      double variance = 0;
      for (std::size_t k = 0; k < sums.size(); ++k) {
        if (counts[k] > 0)
          variance += counts[k] / validation.rows() * std::pow(sums[k] / counts[k] - mean, 2);
      }
      factors[j] = std::pow(std::sqrt(variance), power);
    }
  }

  std::size_t coordinates() const { return factors.size(); }

  void place(const moot::Block& block, moot::Matrix<double> points) const {
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t j = 0; j < factors.size(); ++j)
        points(r, j) = factors[j] * block.features()(r, j);
    }
  }

  void add_class(const std::string& /*label*/) {}
  void state(moot::Archive& archive) { archive.fixed(factors); }

  double power;
  std::vector<double> factors;
};

MOOT_PLUGIN(moot::neighbourhood<StretchedFeatures>())
