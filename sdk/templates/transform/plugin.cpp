// A transform: each number is scaled by its column's mean magnitude, and large ones are drawn in.
// moot/transform.hpp lists what else a transform may have.
#include <cmath>
#include <moot/transform.hpp>

class SoftScale {
 public:
  static constexpr const char* name = "@NAME@";
  static constexpr const char* help = "asinh of each number over its column's mean magnitude";
  static moot::Parameters parameters() {
    return {
        moot::Parameter::number("reach", 2, "mean magnitudes that stay nearly linear").above(0)};
  }

  // It is given the columns of numbers, with their gaps filled. Categories pass it by.
  explicit SoftScale(const moot::Setup& setup)
      : reach_(setup.number("reach")), names_(setup.input_names()), magnitudes_(names_.size()) {}

  void fit(const moot::Training& training) {
    double total = 0;
    for (const double weight : training.weights()) total += weight;
    for (std::size_t r = 0; r < training.rows(); ++r) {
      for (std::size_t c = 0; c < names_.size(); ++c) {
        magnitudes_[c] += training.weights()[r] / total * std::abs(training.features()(r, c));
      }
    }
  }

  // These replace its inputs. Each has a name, and the input that it is made from.
  [[nodiscard]] std::vector<moot::InputColumn> outputs() const {
    std::vector<moot::InputColumn> columns;
    columns.reserve(names_.size());
    for (std::size_t c = 0; c < names_.size(); ++c) columns.push_back({names_[c], c});
    return columns;
  }

  void apply(const moot::Input& rows, moot::Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t c = 0; c < names_.size(); ++c) {
        if (magnitudes_[c] > 0) cells(r, c) = std::asinh(rows(r, c) / (reach_ * magnitudes_[c]));
      }
    }
  }

  // Saves and loads. The size comes from the setup, so the file cannot contradict it.
  void state(moot::Archive& archive) { archive.fixed(magnitudes_); }

 private:
  double reach_;
  std::vector<std::string> names_;
  std::vector<double> magnitudes_;
};

MOOT_PLUGIN(moot::transform<SoftScale>())
