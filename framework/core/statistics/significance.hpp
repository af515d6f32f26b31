// Whether a difference between systems is more than chance. All tests are two-sided.
#pragma once

#include <array>
#include <span>
#include <vector>

namespace moot {

/// The level at which a difference is called significant, and one minus that of the intervals.
inline constexpr double significance_level = 0.05;

struct TestOutcome {
  double statistic = 0;
  double p = 1;
};

/// Returns the values that are not NaN.
std::vector<double> defined_values(std::vector<double> values);
double mean_value(std::span<const double> values);
/// Returns the sample standard deviation. NaN for fewer than two values.
double standard_deviation(std::span<const double> values);
double two_sided_t(double t, double degrees);

/// How many standard errors an interval for a mean of this many values reaches, by Student's t.
double interval_reach(std::size_t values);

/// Nadeau and Bengio (2003), on the folds' differences. `test_ratio` is test rows / training rows.
TestOutcome corrected_t_test(std::span<const double> differences, double test_ratio);
/// Half the width of an interval for the mean of the folds' scores, with the same correction.
double corrected_reach(std::span<const double> scores, double test_ratio);
/// Alpaydin's (1999) combined F-test, on the differences of five repeats of two folds, in order.
TestOutcome five_by_two_test(std::span<const double> differences);

/// McNemar's exact test, on the rows of one test set that only one of two systems got wrong.
TestOutcome mcnemar_test(std::size_t only_first, std::size_t only_second);
std::array<double, 2> wilson_interval(double rate, double rows);

/// Ranks start at 1 for the smallest value, and ties share their mean rank. Values within 1e-12 are
/// tied, since equal counts of errors can differ by rounding once averaged.
std::vector<double> ranks_of(std::span<const double> values);
/// On one row of errors for each data set, corrected for ties.
TestOutcome friedman_test(const std::vector<std::vector<double>>& errors);
/// The signed-rank test, leaving out zeros. Exact up to 50 differences, or 13 with ties or zeros.
TestOutcome wilcoxon_test(std::span<const double> differences);
/// Holm's adjusted p-values, in the same order.
std::vector<double> holm_adjusted(std::span<const double> p);

/// Pearson's r and its test. NaN without three points that vary.
TestOutcome correlation_test(std::span<const double> x, std::span<const double> y);

/// -1, 0 or 1, with the tolerance of ranks_of().
int sign_of(double difference);

}  // namespace moot
