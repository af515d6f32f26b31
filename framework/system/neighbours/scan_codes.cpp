#include "system/neighbours/scan_codes.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace moot {
namespace {

/// Squared lengths up to this cannot overflow float32 in a score.
constexpr double longest_float_square = 1e30;
/// The farthest point lies this many steps from the centre, which leaves room for farther queries.
constexpr double grid_radius = 8192;
/// Squared lengths of queries up to this keep every score under `highest_grid_score`.
constexpr double longest_grid_square = 1e10;
constexpr double highest_grid_score = 2e9;

/// The median of a few points: unlike the mean, it stays among them when one is far away.
std::vector<double> rough_centre(Matrix<const double> points) {
  const std::size_t samples = std::min<std::size_t>(points.rows(), 31);
  std::vector<double> centre(points.columns());
  std::vector<double> values(samples);
  for (std::size_t j = 0; j < centre.size() && samples > 0; ++j) {
    for (std::size_t s = 0; s < samples; ++s) values[s] = points(s * points.rows() / samples, j);
    std::nth_element(values.begin(), values.begin() + samples / 2, values.end());
    centre[j] = values[samples / 2];
  }
  return centre;
}

/// The distance of the farthest point from the centre; or 0 outside the range in which squares
/// neither overflow nor vanish in double precision, which makes ties of its own.
double radius(Matrix<const double> points, const std::vector<double>& centre) {
  double longest = 0;
  for (std::size_t r = 0; r < points.rows(); ++r) {
    double square = 0;
    for (std::size_t j = 0; j < centre.size(); ++j) {
      square += (points(r, j) - centre[j]) * (points(r, j) - centre[j]);
    }
    longest = std::max(longest, square);
  }
  return longest > 1e-240 && longest < 1e280 ? std::sqrt(longest) : 0;
}

/// The cast rounds towards 0, so it is made on a positive number.
std::int16_t nearest_step(double value) {
  return static_cast<std::int16_t>(static_cast<std::int32_t>(value + 32768.5) - 32768);
}

}  // namespace

Extent::Extent(Matrix<const double> points)
    : centre(rough_centre(points)), reach(radius(points, centre)) {}

FloatCode::FloatCode(const Extent& extent)
    : centre_(extent.centre), rounding_((static_cast<double>(centre_.size()) + 8) * 0x1p-23) {
  if (extent.reach > 0 && rounding_ < 0.05) scale_ = std::ldexp(1.0, 20 - std::ilogb(extent.reach));
}

double FloatCode::write(std::span<const double> values, double factor, std::uint32_t* out) const {
  double square = 0;
  for (std::size_t j = 0; j < centre_.size(); ++j) {
    const double value = std::clamp((values[j] - centre_[j]) * scale_, -1e16, 1e16);
    out[j] = std::bit_cast<std::uint32_t>(static_cast<float>(factor * value));
    square += value * value;
  }
  return square;
}

std::uint32_t FloatCode::write_point(std::span<const double> point, std::uint32_t* out) {
  const double square = write(point, 1, out);
  if (square < longest_float_square) {
    longest_ = std::max(longest_, std::sqrt(square));
    return std::bit_cast<std::uint32_t>(static_cast<float>((1 - rounding_) * square));
  }
  scale_ = 0;
  return empty_start;
}

CodedQuery FloatCode::write_query(std::span<const double> query, std::uint32_t* out) const {
  const double square = write(query, -2, out);
  return {square, 0, square < longest_float_square};
}

/// The k points lie within `reach`, since |x|^2 <= 2|q|^2 + 2|x - q|^2 bounds their rounding. For a
/// query far from all points the other bound is tighter, once widened by the rounding of double
/// precision.
float FloatCode::limit(const CodedQuery& query, float kth) const {
  const double e = rounding_;
  const double reach = (kth + (1 + 5 * e) * query.size) / (1 - 4 * e);
  const double highest = reach * (1 + e) - (1 - 2 * e) * query.size + 1e-20;
  const double farthest = std::sqrt(query.size) + longest_;
  const double for_far_query = kth + e * farthest * (4 * longest_ + 0x1p-27 * farthest) + 1e-20;
  return static_cast<float>(std::min<double>({highest, for_far_query, FLT_MAX}));
}

std::uint32_t ManhattanCode::write_point(std::span<const double> point, std::uint32_t* out) {
  FloatCode::write_point(point, out);
  return 0;
}

CodedQuery ManhattanCode::write_query(std::span<const double> query, std::uint32_t* out) const {
  const double square = write(query, 1, out);
  return {std::sqrt(square * words()), 0, square < longest_float_square};
}

/// The k points lie within `reach`, since |x| <= |q| + |x - q| bounds their rounding.
float ManhattanCode::limit(const CodedQuery& query, float kth) const {
  const double e = rounding_;
  const double reach = (kth + 2 * e * query.size) / (1 - e);
  const double highest = reach * (1 + 2 * e) + 2 * e * query.size + 1e-20;
  return static_cast<float>(std::min<double>(highest, FLT_MAX));
}

GridCode::GridCode(const Extent& extent) : centre_(extent.centre) {
  if (extent.reach > 0) scale_ = grid_radius / extent.reach;
}

std::uint32_t GridCode::write_point(std::span<const double> point, std::uint32_t* out) const {
  const Scratch<std::int16_t> memory(2 * words());
  std::int16_t* __restrict steps = memory.data();
  steps[memory.size() - 1] = 0;
  std::int32_t square = 0;
  for (std::size_t j = 0; j < point.size(); ++j) {
    steps[j] = nearest_step((point[j] - centre_[j]) * scale_);
    square += steps[j] * steps[j];
  }
  std::memcpy(out, steps, words() * sizeof *out);
  return square / 2;
}

CodedQuery GridCode::write_query(std::span<const double> query, std::uint32_t* out) const {
  constexpr double edge = 32767;
  const Scratch<std::int16_t> steps(2 * words(), 0);
  double square = 0;
  double moved = 0;
  for (std::size_t j = 0; j < query.size(); ++j) {
    const double negated = (centre_[j] - query[j]) * scale_;
    steps[j] = nearest_step(std::clamp(negated, -edge, edge));
    square += steps[j] * steps[j];
    moved += (negated - steps[j]) * (negated - steps[j]);
  }
  const bool held = square < longest_grid_square && moved <= query.size();
  if (!held) std::ranges::fill(steps, 0);
  std::memcpy(out, steps.data(), words() * sizeof *out);
  return {square, std::sqrt(moved), held};
}

/// Rounding changes a distance by at most the query's shift and half a step in each column: once
/// for the k points, and once for the neighbour. The kernel hands over a score as a float32, which
/// moves it by under `lost`.
float GridCode::limit(const CodedQuery& query, float kth) const {
  const double lost = 1 + 0x1p-23 * std::abs(kth);
  const double slack = query.shift + 0.501 * std::sqrt(centre_.size());
  const double reach = std::sqrt(std::max(0.0, 2 * (kth + lost) + query.size)) + 2 * slack;
  // Rounding is monotone, so the cast cannot put the limit under a score that it admitted.
  return static_cast<float>(std::min((reach * reach - query.size) / 2, highest_grid_score));
}

}  // namespace moot
