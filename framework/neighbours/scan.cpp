#include "neighbours/scan.hpp"

#include <algorithm>
#include <cmath>

namespace moot {
namespace {

/// Squared lengths up to this cannot overflow float32 in a score.
constexpr double longest_square = 1e30;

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

}  // namespace

Scan::Scan(Matrix<const double> points)
    : columns_(points.columns()),
      centre_(rough_centre(points)),
      rounding_((static_cast<double>(columns_) + 8) * 0x1p-23) {
  double spread = 0;
  for (std::size_t r = 0; r < points.rows(); ++r) {
    for (std::size_t j = 0; j < columns_; ++j) {
      spread = std::max(spread, std::abs(points(r, j) - centre_[j]));
    }
  }
  // Outside this range squares overflow or vanish in double precision, which makes ties of its own.
  usable_ = spread > 1e-120 && spread < 1e140 && rounding_ < 0.05;
  if (usable_) scale_ = std::ldexp(1.0, 20 - std::ilogb(spread));
  lines_.reserve((points.rows() / panel_width + 1) * (columns_ + 1));
  for (std::size_t r = 0; r < points.rows(); ++r) put(r, points.row(r));
}

double Scan::convert(std::span<const double> values, double factor, float* out,
                     std::size_t stride) const {
  double square = 0;
  for (std::size_t j = 0; j < columns_; ++j) {
    const double value = std::clamp((values[j] - centre_[j]) * scale_, -1e16, 1e16);
    out[j * stride] = static_cast<float>(factor * value);
    square += value * value;
  }
  return square;
}

void Scan::put(std::size_t slot, std::span<const double> point) {
  if (!usable_) return;
  const std::size_t line = slot / panel_width * (columns_ + 1);
  if (line == lines_.size()) {
    lines_.resize(line + columns_ + 1);
    std::ranges::fill(lines_[line].lanes, HUGE_VALF);  // an empty lane is infinitely far
  }
  float* lane = reinterpret_cast<float*>(&lines_[line]) + slot % panel_width;
  const double square = convert(point, 1, lane + panel_width, panel_width);
  usable_ = square < longest_square;
  if (usable_) *lane = static_cast<float>((1 - rounding_) * square);
}

void Scan::candidates(Matrix<const double> queries, std::size_t k,
                      std::vector<std::uint32_t>* found) const {
  if (!usable_ || k > most_scanned_neighbours) return;
  const Scratch<float> converted(queries.rows() * columns_);
  const Scratch<double> squares(queries.rows());
  for (std::size_t q = 0; q < queries.rows(); ++q) {
    squares[q] = convert(queries.row(q), -2, &converted[q * columns_], 1);
  }
  scan_panels({reinterpret_cast<const float*>(lines_.data()), lines_.size() / (columns_ + 1),
               columns_, converted.data(), squares.data(), queries.rows(), k, rounding_, found});
  for (std::size_t q = 0; q < queries.rows(); ++q) {
    if (squares[q] >= longest_square) found[q].clear();
  }
}

}  // namespace moot
