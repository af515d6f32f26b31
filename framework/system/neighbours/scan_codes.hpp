// The ways in which a scan writes points and queries as words, each with the bound on what its
// rounding can do to a score.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "moot/sdk/matrix.hpp"
#include "system/neighbours/scan_kernel.hpp"

namespace moot {

/// The ball that holds the points. A code centres and scales them by it.
struct Extent {
  explicit Extent(Matrix<const double> points);

  std::vector<double> centre;
  /// 0 if no code can hold the points.
  double reach;
};

struct CodedQuery {
  /// The query's squared length, or a bound on its Manhattan length.
  double size;
  /// How far rounding to the grid moved it.
  double shift;
  /// False if the code cannot hold it, and its scores mean nothing.
  bool held;
};

/// float32, for points of any spread. With e = `rounding_`, the score of point x for query q is
/// (1 - e)|x|^2 - 2 q.x, to within e (|x|^2 + |q|^2), and also to within e (|x|^2 + 2 |q| |x|).
class FloatCode {
 public:
  static constexpr ScanTerm term = ScanTerm::float_product;
  static constexpr auto empty_start =
      std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity());

  FloatCode() = default;
  explicit FloatCode(const Extent& extent);

  [[nodiscard]] bool usable() const { return scale_ > 0; }
  [[nodiscard]] std::size_t words() const { return centre_.size(); }
  /// Returns its start. A point that the code cannot hold makes it unusable.
  std::uint32_t write_point(std::span<const double> point, std::uint32_t* out);
  CodedQuery write_query(std::span<const double> query, std::uint32_t* out) const;
  /// Computes ScanJob::limit for these codes.
  [[nodiscard]] float limit(const CodedQuery& query, float kth) const;

 protected:
  /// Writes the centred, scaled values times `factor`, and returns their squared length.
  double write(std::span<const double> values, double factor, std::uint32_t* out) const;

  std::vector<double> centre_;
  double scale_ = 0;
  double rounding_ = 0;
  /// The length of the longest point that it has written.
  double longest_ = 0;
};

/// The same words for the Manhattan distance, which is then the score, to within e (|x| + |q|).
class ManhattanCode : public FloatCode {
 public:
  static constexpr ScanTerm term = ScanTerm::float_gap;
  using FloatCode::FloatCode;

  std::uint32_t write_point(std::span<const double> point, std::uint32_t* out);
  CodedQuery write_query(std::span<const double> query, std::uint32_t* out) const;
  [[nodiscard]] float limit(const CodedQuery& query, float kth) const;
};

/// 16-bit integers, which multiply twice as fast, for points whose neighbours are many steps of the
/// grid apart. The score of the rounded x for the rounded q is floor(|x|^2 / 2) - q.x, exactly.
class GridCode {
 public:
  static constexpr ScanTerm term = ScanTerm::short_products;
  static constexpr std::uint32_t empty_start = std::numeric_limits<std::int32_t>::max();

  explicit GridCode(const Extent& extent);

  [[nodiscard]] bool usable() const { return scale_ > 0; }
  [[nodiscard]] std::size_t words() const { return (centre_.size() + 1) / 2; }
  /// Returns its start. Only for the points that the code was made for.
  std::uint32_t write_point(std::span<const double> point, std::uint32_t* out) const;
  CodedQuery write_query(std::span<const double> query, std::uint32_t* out) const;
  /// Computes ScanJob::limit for these codes.
  [[nodiscard]] float limit(const CodedQuery& query, float kth) const;

 private:
  std::vector<double> centre_;
  double scale_ = 0;
};

}  // namespace moot
