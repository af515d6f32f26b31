// The log loss of the rows of a fit, and its derivatives by their scores.
//
// Two classes have one score, the log-odds of the second. More have a score each, under a softmax.
#pragma once

#include "boosting/binned_rows.hpp"
#include "boosting/kernels.hpp"
#include "common/probability.hpp"

namespace moot::gbdt {

constexpr std::size_t scores_for(std::size_t classes) {
  return classes > 2 ? classes : classes - 1;
}

/// Turns the scores of some rows, where score k of row r is at k * stride + r, into the
/// probabilities of those same classes, at k * rows + r.
inline void to_probabilities(const double* scores, std::size_t stride, std::size_t count,
                             std::size_t rows, double* __restrict out) {
  if (count == 1) {
    for (std::size_t r = 0; r < rows; ++r) out[r] = std::min(-scores[r], 700.0);
    simd::exp({out, rows});
    for (std::size_t r = 0; r < rows; ++r) out[r] = 1 / (1 + out[r]);
    return;
  }
  const Scratch<double> memory(rows, -HUGE_VAL);
  double* __restrict by_row = memory.data();
  const auto each_cell = [&](const auto& use) {
    for (std::size_t k = 0; k < count; ++k) {
      for (std::size_t r = 0; r < rows; ++r)
        use(by_row[r], scores[k * stride + r], out[k * rows + r]);
    }
  };
  each_cell([](double& top, double score, double& /*p*/) { top = score > top ? score : top; });
  each_cell([](double top, double score, double& p) { p = score - top; });
  simd::exp({out, count * rows});
  std::ranges::fill(memory, 0.0);
  each_cell([](double& total, double /*score*/, double p) { total += p; });
  each_cell([](double total, double /*score*/, double& p) { p /= total; });
}

class LogLoss {
 public:
  /// `labels` and `weights` are for all rows of the data, and `start` has the first of each score.
  LogLoss(Host host, const BinnedRows& data, std::vector<std::uint32_t> labels,
          std::vector<float> weights, std::span<const double> start)
      : host_(host),
        data_(data),
        count_(start.size()),
        labels_(std::move(labels)),
        weights_(std::move(weights)),
        runs_(data.training, rows_per_task),
        gradients_(count_ * data.training),
        hessians_(gradients_.size()),
        totals_(runs_.count * count_) {
    for (const double score : start) scores_.insert(scores_.end(), data.stride(), score);
  }

  [[nodiscard]] std::size_t scores() const { return count_; }
  /// One score of all the rows, with room after it to a whole tile. Setting it before the first
  /// round gives each row its own start.
  std::span<double> score(std::size_t k) { return {&scores_[k * data_.stride()], labels_.size()}; }
  /// These two are for the training rows, as find_gradients() has left them.
  [[nodiscard]] std::span<const float> gradients(std::size_t k) const {
    return {&gradients_[k * data_.training], data_.training};
  }
  [[nodiscard]] std::span<const float> hessians(std::size_t k) const {
    return {&hessians_[k * data_.training], data_.training};
  }

  void find_gradients() {
    std::ranges::fill(totals_, Totals{});
    runs_.each(host_, [&](std::size_t run, std::size_t first, std::size_t rows) {
      each_block(
          first, rows, [&](std::size_t from, std::size_t count, const double* probabilities) {
            for (std::size_t k = 0; k < count_; ++k)
              find_gradients(k, from, count, probabilities + k * count, totals_[run * count_ + k]);
          });
    });
  }

  /// Writes the Sums of the training rows for one score, and returns their two units. Those are as
  /// fine as they can be without any sum overflowing.
  std::pair<float, float> sums_for(std::size_t k, Sums* out) const {
    constexpr double room = 1e9;
    constexpr double least_total = 1e-12;
    Totals all{least_total, least_total};
    for (std::size_t run = 0; run < runs_.count; ++run) {
      all.gradients += totals_[run * count_ + k].gradients;
      all.hessians += totals_[run * count_ + k].hessians;
    }
    runs_.each(host_, [&](std::size_t /*run*/, std::size_t first, std::size_t rows) {
      const std::size_t at = k * data_.training + first;
      to_sums(gradients_.data() + at, hessians_.data() + at, rows, room / all.gradients,
              room / all.hessians, out + first);
    });
    return {all.gradients / room, all.hessians / room};
  }

  [[nodiscard]] double on_stopping_rows() const {
    double loss = 0;
    each_block(
        data_.training, data_.stopping, [&](std::size_t from, std::size_t rows, const double* p) {
          double own[block];
          for (std::size_t r = 0; r < rows; ++r) {
            const std::size_t label = labels_[from + r];
            own[r] = 1e-9 + (count_ > 1 ? p[label * rows + r] : label == 1 ? p[r] : 1 - p[r]);
          }
          simd::log({own, rows});
          for (std::size_t r = 0; r < rows; ++r) loss -= weights_[from + r] * own[r];
        });
    return loss;
  }

 private:
  static constexpr std::size_t rows_per_task = 8192;
  static constexpr std::size_t block = 256;

  /// Of the absolute values.
  struct Totals {
    double gradients = 0;
    double hessians = 0;
  };

  template <class Use>
  void each_block(std::size_t first, std::size_t rows, const Use& use) const {
    const Scratch<double> probabilities(count_ * block);
    for (std::size_t from = first; from < first + rows; from += block) {
      const std::size_t count = std::min(block, first + rows - from);
      to_probabilities(&scores_[from], data_.stride(), count_, count, probabilities.data());
      use(from, count, probabilities.data());
    }
  }

  void find_gradients(std::size_t k, std::size_t from, std::size_t rows, const double* p,
                      Totals& totals) {
    // All scores step at once, though one of them is redundant; Friedman (2001) shortens the step
    // so.
    const float factor = count_ > 1 ? count_ / (count_ - 1.0F) : 1;
    const std::uint32_t own_label = count_ > 1 ? k : 1;
    float* gradients = &gradients_[k * data_.training + from];
    float* hessians = &hessians_[k * data_.training + from];
    derivatives(p, &labels_[from], own_label, &weights_[from], factor, rows, gradients, hessians);
    totals.gradients += fold(
        rows, 0, [&](std::size_t r) { return std::abs(gradients[r]); }, std::plus());
    totals.hessians += fold(
        rows, 0, [&](std::size_t r) { return hessians[r]; }, std::plus());
  }

  Host host_;
  const BinnedRows& data_;
  /// Of scores.
  std::size_t count_;
  std::vector<std::uint32_t> labels_;
  std::vector<float> weights_;
  Runs runs_;
  /// These three are by score, and then by row.
  std::vector<double> scores_;
  std::vector<float> gradients_;
  std::vector<float> hessians_;
  /// By run, and then by score.
  std::vector<Totals> totals_;
};

}  // namespace moot::gbdt
