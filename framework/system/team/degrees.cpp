#include "system/team/degrees.hpp"

#include <cfloat>
#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {
namespace {

[[noreturn, gnu::noinline]] void refuse_degrees(std::span<const double> degrees,
                                                const Instance* author) {
  const auto bad =
      std::ranges::find_if(degrees, [](double d) { return !(d >= 0 && d <= DBL_MAX); });
  const std::string problem =
      fmt::format("returned {}; probabilities must be finite and not negative",
                  bad == degrees.end() ? "values too large to sum"
                  : std::isnan(*bad)   ? "NaN"
                                       : fmt::format("{}", *bad));
  if (author != nullptr) author->blame(problem);
  fail<Failure>("a member {}", problem);
}

}  // namespace

const double* zero_degrees() {
  static constexpr double zeros[2 * limits::classes] = {};
  return zeros;
}

std::int32_t normalise_any(std::span<double> degrees, const Instance* author) {
  double sum = 0;
  double least = 0;
  for (const double degree : degrees) {
    sum += degree;
    least = std::min(least, degree);
  }
  if (!(sum <= DBL_MAX) || least < 0) refuse_degrees(degrees, author);
  if (sum == 0) return MOOT_NO_VOTE;
  for (double& degree : degrees) degree /= sum;
  return static_cast<std::int32_t>(argmax(degrees));
}

void double_rows(double* degrees, std::size_t rows, std::size_t classes) {
  // From the last row back, so that none is overwritten before it has been moved.
  for (std::size_t r = rows; r-- > 0;) {
    std::copy_n(degrees + r * classes, classes, degrees + (2 * r + 1) * classes);
    std::copy_n(degrees + (2 * r + 1) * classes, classes, degrees + 2 * r * classes);
  }
}

}  // namespace moot
