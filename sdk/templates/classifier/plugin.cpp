// A classifier: the nearer a class's mean, the likelier the class. moot/classifier.hpp lists what
// else a classifier may have.
#include <algorithm>
#include <cmath>
#include <moot/classifier.hpp>

class NearestMean {
 public:
  static constexpr const char* name = "@NAME@";
  static constexpr const char* help = "the class with the nearest mean";
  static constexpr bool takes_weights = true;
  static moot::Parameters parameters() {
    return {moot::Parameter::number("variance", 1, "of each feature within a class").above(0)};
  }

  explicit NearestMean(const moot::Setup& setup)
      : variance_(setup.number("variance")),
        features_(setup.inputs()),
        totals_(setup.classes()),
        sums_(setup.classes() * features_) {}

  void fit(const moot::Training& training) {
    for (std::size_t r = 0; r < training.rows(); ++r) {
      const std::size_t k = training.labels()[r];
      totals_[k] += training.weights()[r];
      for (std::size_t j = 0; j < features_; ++j) {
        sums_[k * features_ + j] += training.weights()[r] * training.features()(r, j);
      }
    }
  }

  // The host normalises each row of degrees.
  void predict(const moot::Input& rows, moot::Matrix<double> degrees) const {
    const moot::Scratch<double> distances(totals_.size());
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t k = 0; k < totals_.size(); ++k) distances[k] = distance(rows.row(r), k);
      const double nearest = *std::min_element(distances.begin(), distances.end());
      for (std::size_t k = 0; k < totals_.size(); ++k) {
        degrees(r, k) = std::exp((nearest - distances[k]) / (2 * variance_));
      }
    }
  }

  // Saves and loads. The sizes come from the setup, so the file cannot contradict them.
  void state(moot::Archive& archive) {
    archive.fixed(totals_);
    archive.fixed(sums_);
  }

 private:
  // Squared. A class may have had no training row.
  [[nodiscard]] double distance(std::span<const double> row, std::size_t k) const {
    if (totals_[k] == 0) return HUGE_VAL;
    double sum = 0;
    for (std::size_t j = 0; j < features_; ++j) {
      const double gap = row[j] - sums_[k * features_ + j] / totals_[k];
      sum += gap * gap;
    }
    return sum;
  }

  double variance_;
  std::size_t features_;
  std::vector<double> totals_;
  std::vector<double> sums_;
};

MOOT_PLUGIN(moot::classifier<NearestMean>())
