// The space that the graph is built in: points in single precision, and a distance between them.
//
// hnswlib's own spaces add in an order that depends on the processor's vector width. This one
// always adds in four lanes, so every processor walks the graph by the same path.
#pragma once

// hnswlib 0.6.2 reads up to three bytes past a full list of links, to choose an address to
// prefetch. Those bytes are malloc's padding and change no result, but AddressSanitizer stops at
// them. This macro turns the prefetching off, which makes a search about 1.7 times as slow.
#if defined(__SANITIZE_ADDRESS__)
#define NO_MANUAL_VECTORIZATION
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define NO_MANUAL_VECTORIZATION
#endif
#endif
#include <hnswlib/hnswlib.h>

#include "neighbourhoods/approximate/points.hpp"

namespace moot::approximate {

class Space : public hnswlib::SpaceInterface<float> {
 public:
  /// There must be at least one point. Moving and scaling all points alike keeps their order by
  /// distance, so the space takes the origin and the unit that lose least in single precision.
  explicit Space(const Points& points)
      : width_((points.all().columns() + lanes - 1) / lanes * lanes),
        is_manhattan_(points.is_manhattan()) {
    const Matrix<const double> all = points.all();
    const std::size_t step = 1 + all.rows() / most_sampled;
    std::vector<double> sample;
    for (std::size_t j = 0; j < all.columns(); ++j) {
      sample.clear();
      for (std::size_t r = 0; r < all.rows(); r += step) sample.push_back(all(r, j));
      origin_.push_back(median(sample));
    }
    sample.clear();
    for (std::size_t r = 0; r < all.rows(); r += step) {
      double farthest = 0;
      for (std::size_t j = 0; j < all.columns(); ++j)
        farthest = std::max(farthest, std::abs(all(r, j) - origin_[j]));
      if (farthest > 0 && std::isfinite(farthest)) sample.push_back(farthest);
    }
    if (!sample.empty()) unit_ = median(sample);
  }

  /// The number of coordinates, which is that of the features, rounded up to whole lanes.
  [[nodiscard]] std::size_t width() const { return width_; }

  /// Fills width() coordinates.
  void shorten(std::span<const double> point, float* out) const {
    for (std::size_t j = 0; j < point.size(); ++j)
      out[j] = static_cast<float>(std::clamp((point[j] - origin_[j]) / unit_, -limit, limit));
    std::fill(out + point.size(), out + width_, 0.0F);
  }

  std::size_t get_data_size() override { return width_ * sizeof(float); }
  void* get_dist_func_param() override { return &width_; }
  hnswlib::DISTFUNC<float> get_dist_func() override {
    return is_manhattan_ ? sum_of_gaps<true> : sum_of_gaps<false>;
  }

 private:
  static constexpr std::size_t lanes = 4;
  static constexpr std::size_t most_sampled = 1000;
  /// No coordinate is larger than this, so that no sum of squares overflows.
  static constexpr double limit = 1e15;
  using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;

  static double median(std::vector<double>& values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  }

  template <bool IsManhattan>
  static float sum_of_gaps(const void* first, const void* second, const void* width) {
    Lanes sums{};
    for (std::size_t j = 0; j < *static_cast<const std::size_t*>(width); j += lanes) {
      Lanes a, b;
      std::memcpy(&a, static_cast<const float*>(first) + j, sizeof a);
      std::memcpy(&b, static_cast<const float*>(second) + j, sizeof b);
      const Lanes gaps = a - b;
      sums += IsManhattan ? (gaps < 0 ? -gaps : gaps) : gaps * gaps;
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
  }

  std::size_t width_;
  bool is_manhattan_;
  std::vector<double> origin_;
  double unit_ = 1;
};

}  // namespace moot::approximate
