// A drift detector: the cumulative sum of how far the losses lie above their mean (Page, 1954).
// moot/detector.hpp lists all that a detector can have.
#include <algorithm>
#include <moot/detector.hpp>

class CumulativeSum {
 public:
  static constexpr const char* name = "@NAME@";
  static constexpr const char* help = "signals when the losses keep exceeding their mean";
  static moot::Parameters parameters() {
    return {moot::Parameter::number("limit", 20, "of the summed excess").above(0)};
  }

  explicit CumulativeSum(const moot::Setup& setup) : limit_(setup.number("limit")) {}

  moot::Signal add(double loss) {
    constexpr double slack = 0.1;
    mean_ += (loss - mean_) / ++count_;
    excess_ = std::max(0.0, excess_ + loss - mean_ - slack);
    if (excess_ <= limit_) return moot::Signal::stable;
    count_ = mean_ = excess_ = 0;
    return moot::Signal::drift;
  }

  // Saves and loads, for checkpoints.
  void state(moot::Archive& archive) { archive(count_, mean_, excess_); }

 private:
  double limit_;
  double count_ = 0;
  double mean_ = 0;
  double excess_ = 0;
};

MOOT_PLUGIN(moot::detector<CumulativeSum>())
