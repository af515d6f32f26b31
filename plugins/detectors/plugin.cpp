// The classical drift detectors. Each signals only a rise of the losses.
#include <algorithm>

#include "detectors/adwin.hpp"
#include "moot/detector.hpp"

namespace moot {

class Adwin {
 public:
  static constexpr const char* name = "adwin";
  static constexpr const char* help = "adaptive windowing: newer losses exceed older ones";
  static Parameters parameters() {
    return {Parameter::number("delta", 0.002, "smaller is slower, with fewer false alarms")
                .above(0)
                .at_most(1)};
  }

  explicit Adwin(const Setup& setup) : window_(setup.number("delta")) {}

  /// What is left of the old level would raise the alarm again at the next few checks.
  Signal add(double loss) {
    if (!window_.add(loss)) return Signal::stable;
    window_.clear();
    return Signal::drift;
  }
  void state(Archive& archive) { archive(window_); }

 private:
  AdaptiveWindow window_;
};

/// Gama, Medas, Castillo and Rodrigues (2004). With p the mean loss so far and s its standard
/// error, it signals when p + s lies some standard errors above the p at which that sum was least.
class Ddm {
 public:
  static constexpr const char* name = "ddm";
  static constexpr const char* help = "the drift detection method: the mean loss leaves its best";
  static Parameters parameters() {
    return {
        Parameter::number("errors", 3, "standard errors above the best mean").above(0),
        Parameter::number("least_loss", 30, "summed, before the best mean is tracked").at_least(1)};
  }

  explicit Ddm(const Setup& setup)
      : errors_(setup.number("errors")), least_loss_(setup.number("least_loss")) {}

  Signal add(double loss) {
    ++count_;
    sum_ += loss;
    if (sum_ < least_loss_) return Signal::stable;
    const double p = sum_ / count_;
    const double s = std::sqrt(p * (1 - p) / count_);
    if (p + s < best_p_ + best_s_) {
      best_p_ = p;
      best_s_ = s;
    }
    if (p + s <= best_p_ + errors_ * best_s_) return Signal::stable;
    count_ = sum_ = 0;
    best_p_ = best_s_ = 1;
    return Signal::drift;
  }
  void state(Archive& archive) { archive(count_, sum_, best_p_, best_s_); }

 private:
  double errors_;
  double least_loss_;
  double count_ = 0;
  double sum_ = 0;
  double best_p_ = 1;
  double best_s_ = 1;
};

/// Page (1954) and Hinkley (1971): it sums how far each loss lies above the mean so far, less a
/// tolerance, and signals when that sum has climbed far enough from its lowest.
class PageHinkley {
 public:
  static constexpr const char* name = "page_hinkley";
  static constexpr const char* help = "the Page-Hinkley test: losses keep exceeding their mean";
  static Parameters parameters() {
    return {Parameter::number("tolerance", 0.05, "a rise of the mean loss that is ignored")
                .between(0, 1),
            Parameter::number("threshold", 30, "of the summed excess").above(0)};
  }

  explicit PageHinkley(const Setup& setup)
      : tolerance_(setup.number("tolerance")), threshold_(setup.number("threshold")) {}

  Signal add(double loss) {
    mean_ += (loss - mean_) / ++count_;
    climb_ = std::max(0.0, climb_ + loss - mean_ - tolerance_);
    if (climb_ <= threshold_) return Signal::stable;
    count_ = mean_ = climb_ = 0;
    return Signal::drift;
  }
  void state(Archive& archive) { archive(count_, mean_, climb_); }

 private:
  double tolerance_;
  double threshold_;
  double count_ = 0;
  double mean_ = 0;
  double climb_ = 0;
};

}  // namespace moot

MOOT_PLUGIN(moot::detector<moot::Adwin>(), moot::detector<moot::Ddm>(),
            moot::detector<moot::PageHinkley>())
