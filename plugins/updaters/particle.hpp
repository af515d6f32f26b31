// Sequential Monte Carlo (Tomas, 2008, section 4.4.3), with the options of section 4.6.1.
#pragma once

#include "updaters/class_likelihoods.hpp"
#include "updaters/particle_cloud.hpp"

namespace moot {

class Particle {
 public:
  static constexpr const char* name = "particle";
  static constexpr const char* help =
      "a particle filter; can learn v and keep weights non-negative";
  static Parameters parameters() {
    return {Parameter::number("variance", 0.005, "v, the variance of each weight's step per row")
                .between(0, 1e6)
                .or_names({"unknown", "varying"}),
            Parameter::integer("particles", 0, "how many: 500, or 1000 if v is not known")
                .between(1, 1'000'000)
                .optional(),
            Parameter::number(
                "threshold", 0,
                "resample under this effective number: 60% of them, or all if v is \"unknown\"")
                .at_least(0)
                .optional(),
            Parameter::choice("proposal", {"student", "walk"},
                              "Student's t with 3 degrees of freedom, or the random walk itself"),
            Parameter::choice("penalty", {"none", "power", "exponential"},
                              "multiplies each likelihood by |b|^-gamma, or by exp(-gamma |b|^2)"),
            Parameter::number("gamma", 0.1, "the penalty's strength").between(0, 1e6),
            Parameter::numbers("pseudo_observations", {1, 0},
                               "for two classes, how far each label counts as the first class")
                .between(0, 1)};
  }

  explicit Particle(const Setup& setup)
      : known_(!setup.is("variance", "unknown") && !setup.is("variance", "varying")),
        varying_(setup.is("variance", "varying")),
        still_(known_ && setup.number("variance") == 0),
        student_(setup.is("proposal", "student")),
        penalty_(setup.is("penalty", "none")    ? Penalty::none
                 : setup.is("penalty", "power") ? Penalty::power
                                                : Penalty::exponential),
        gamma_(setup.number("gamma")),
        pseudo_(setup.numbers("pseudo_observations")),
        seed_(setup.seed()),
        cloud_(setup.has("particles") ? setup.integer("particles")
               : known_               ? 500
                                      : 1000),
        threshold_(setup.has("threshold") ? setup.number("threshold")
                                          : cloud_.count * (known_ || varying_ ? 0.6 : 1)) {
    if (pseudo_.size() != 2) throw std::runtime_error("'pseudo_observations' needs two numbers");
    if (!can_add_class() && setup.classes() != 2) {
      throw std::runtime_error("'pseudo_observations' are for two classes");
    }
    Random random(seed_, Draw::prior_variance);
    for (double& v : cloud_.variances) {
      v = known_ ? setup.number("variance")
                 : std::abs(0.1 + std::sqrt(variance_walk) * random.normal());
    }
  }

  void add_weights(const Prior& prior) {
    if ((cloud_.dimensions() + prior.mean.size()) * cloud_.count > 100'000'000) {
      throw std::runtime_error("particles x weights is past the limit of 100 million");
    }
    nonnegative_ = std::max(nonnegative_, prior.nonnegative);
    for (const double mean : prior.mean) {
      const std::size_t i = cloud_.dimensions();
      cloud_.positions.resize((i + 1) * cloud_.count);
      draw_weight(i, mean, prior.variance, Random(seed_, Draw::prior, i));
    }
  }

  void reset_weights(std::size_t first, const Prior& prior) {
    if (first + prior.mean.size() > cloud_.dimensions())
      throw std::runtime_error("there is no such weight");
    for (std::size_t i = first; i < first + prior.mean.size(); ++i)
      draw_weight(i, prior.mean[i - first], prior.variance, Random(seed_, Draw::reset, i, steps_));
  }

  void predict(Terms eta, std::span<double> probabilities) const {
    simd::widened([&] { forecast(eta, probabilities); });
  }

  void observe(Terms eta, std::span<double> probabilities, Archive& /*payload*/) {
    predict(eta, probabilities);
    simd::widened([&] {
      move(Draw::proposal, cloud_.positions.data(), cloud_.variances.data(),
           student_ ? cloud_.log_weights.data() : nullptr);
    });
    ++steps_;
    // The proposal alone wears the weights out, over a run of rows with no label.
    if (std::exchange(unlabelled_, true))
      cloud_.renew(threshold_, Random(seed_, Draw::idle, steps_));
  }

  void learn(Terms eta, std::int32_t label, Time /*time*/, Archive& /*payload*/) {
    unlabelled_ = false;
    simd::widened([&] {
      weigh(eta, label);
      if (penalty_ != Penalty::none) penalise();
      cloud_.renew(threshold_, Random(seed_, Draw::resample, ++labels_));
    });
  }

  void belief(std::span<double> mean, std::span<double> deviation) const {
    for (std::size_t i = 0; i < std::min(mean.size(), cloud_.dimensions()); ++i) {
      std::tie(mean[i], deviation[i]) = cloud_.summary(cloud_.coordinate(i));
    }
  }
  void report(const Figures& figures) const {
    if (known_) return;
    const auto [mean, deviation] = cloud_.summary(cloud_.variances);
    figures.put("variance", mean, deviation);
  }

  [[nodiscard]] bool can_add_class() const { return pseudo_[0] == 1 && pseudo_[1] == 0; }
  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) {
    archive(cloud_, threshold_, nonnegative_, steps_, labels_, unlabelled_);
  }

 private:
  enum class Penalty { none, power, exponential };
  enum class Draw { prior, prior_variance, walk, proposal, resample, idle, reset };
  static constexpr double variance_walk = 0.005;

  /// Averages over one step of the walk (4.28).
  void forecast(Terms eta, std::span<double> probabilities) const {
    const std::size_t n = cloud_.count;
    ClassLikelihoods each(eta.rows(), n);
    if (eta.rows() == 2 && nonnegative_ == 0 && known_) {
      // Only the step along eta matters then, and that is one normal number.
      simd::normals(Random(seed_, Draw::walk, steps_).next(), each.scores.row(1));
      const double spread = std::sqrt(cloud_.variances[0] * dot(eta.row(1), eta.row(1)));
      for (double& score : each.scores.row(1)) score *= spread;
      each.evaluate(eta, cloud_.positions);
    } else {
      const Scratch<double> moved(cloud_.positions.size() + n);
      std::ranges::copy(cloud_.variances, std::ranges::copy(cloud_.positions, moved.begin()).out);
      move(Draw::walk, moved.data(), &moved[cloud_.positions.size()], nullptr);
      each.evaluate(eta, {moved.data(), cloud_.positions.size()});
    }
    const Scratch<double> weights(n);
    cloud_.relative_weights(weights);
    for (std::size_t p = 0; p < n; ++p) weights[p] /= each.totals[p];
    for (std::size_t k = 0; k < eta.rows(); ++k)
      probabilities[k] = dot(weights, each.degrees.row(k));
    normalise(probabilities);
  }

  /// Multiplies each weight by the likelihood of the label.
  void weigh(Terms eta, std::int32_t label) {
    ClassLikelihoods each(eta.rows(), cloud_.count);
    each.evaluate(eta, cloud_.positions);
    simd::log(each.totals);
    const double first = eta.rows() == 2 ? pseudo_[label] : label == 0 ? 1 : 0;
    const double* first_scores = each.scores.row(0).data();
    const double* own_scores = each.scores.row(std::max(label, 1)).data();
    for (std::size_t p = 0; p < cloud_.count; ++p) {
      cloud_.log_weights[p] +=
          first * first_scores[p] + (1 - first) * own_scores[p] - each.totals[p];
    }
  }

  void draw_weight(std::size_t i, double mean, double variance, Random random) {
    for (double& weight : std::span(&cloud_.positions[i * cloud_.count], cloud_.count)) {
      weight = mean + std::sqrt(variance) * random.normal();
      if (i < nonnegative_) weight = std::abs(weight);
    }
  }

  /// Turns standard normal steps into Student-t ones, and adds to each log weight the log ratio of
  /// the normal density to the t density (4.29).
  static void stretch(Matrix<double> steps, Random& random, double* log_weights) {
    constexpr double freedom = 3;
    const std::size_t n = steps.columns();
    const Scratch<double> memory(3 * n, 0.0);
    const std::span<double> factor(memory.data(), n), extra(&memory[n], n),
        squares(&memory[2 * n], n);
    // A chi-square with 3 degrees of freedom is -2 log(uniform) + normal^2.
    simd::uniforms(random.next(), factor);
    simd::normals(random.next(), extra);
    simd::log(factor);
    for (std::size_t p = 0; p < n; ++p)
      factor[p] = std::sqrt(freedom / (extra[p] * extra[p] - 2 * factor[p]));
    for (std::size_t i = 0; i < steps.rows(); ++i) {
      double* __restrict step = steps.row(i).data();
      for (std::size_t p = 0; p < n; ++p) {
        step[p] *= factor[p];
        squares[p] += step[p] * step[p];
      }
    }
    for (std::size_t p = 0; p < n; ++p) extra[p] = 1 + squares[p] * (1 / freedom);
    simd::log(extra);
    const double power = (freedom + steps.rows()) / 2;
    for (std::size_t p = 0; p < n; ++p) log_weights[p] += power * extra[p] - squares[p] / 2;
  }

  /// One step of the walk; or, given weights to correct, of the proposal. Variances, and weights
  /// that must stay non-negative, reflect at 0.
  void move(Draw purpose, double* positions, double* variances, double* log_weights) const {
    if (still_) return;
    const std::size_t n = cloud_.count;
    Random random(seed_, purpose, steps_);
    const Scratch<double> memory(cloud_.positions.size() + n);
    const auto draw = [&](std::size_t dimensions) {
      const Matrix<double> steps(&memory[n], dimensions, n);
      simd::normals(random.next(), {steps.data(), dimensions * n});
      if (log_weights != nullptr) stretch(steps, random, log_weights);
      return steps;
    };
    if (varying_) {
      const Matrix<double> steps = draw(1);
      for (std::size_t p = 0; p < n; ++p) {
        variances[p] = std::abs(variances[p] + std::sqrt(variance_walk) * steps(0, p));
      }
    }
    double* spread = memory.data();
    std::fill_n(spread, n, std::sqrt(variances[0]));
    for (std::size_t p = 0; p < n && !known_; ++p) spread[p] = std::sqrt(variances[p]);
    const Matrix<double> steps = draw(cloud_.dimensions());
    for (std::size_t i = 0; i < steps.rows(); ++i) {
      double* __restrict weight = positions + i * n;
      for (std::size_t p = 0; p < n; ++p) weight[p] += spread[p] * steps(i, p);
      for (std::size_t p = 0; p < n && i < nonnegative_; ++p) weight[p] = std::abs(weight[p]);
    }
  }

  void penalise() {
    const Scratch<double> squares(cloud_.count, 1e-300);
    for (std::size_t i = 0; i < cloud_.dimensions(); ++i) {
      for (std::size_t p = 0; p < cloud_.count; ++p)
        squares[p] += std::pow(cloud_.coordinate(i)[p], 2);
    }
    if (penalty_ == Penalty::power) simd::log(squares);
    const double strength = penalty_ == Penalty::power ? gamma_ / 2 : gamma_;
    for (std::size_t p = 0; p < cloud_.count; ++p) cloud_.log_weights[p] -= strength * squares[p];
  }

  bool known_;
  bool varying_;
  /// With v = 0 the t proposal is undefined: the particles do not move.
  bool still_;
  bool student_;
  Penalty penalty_;
  double gamma_;
  std::vector<double> pseudo_;
  std::uint64_t seed_;
  ParticleCloud cloud_;
  double threshold_;
  std::size_t nonnegative_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t labels_ = 0;
  bool unlabelled_ = false;
};

}  // namespace moot
