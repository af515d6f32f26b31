#include "features/screen.hpp"

#include <map>

#include "boosting/booster.hpp"

namespace moot::features {
namespace {

/// Rarer classes are screened as one, which bounds the cost.
constexpr std::size_t most_classes = 8;

/// The labels of these rows, numbered from the commonest.
std::vector<std::uint32_t> merged_labels(const Training& training,
                                         std::span<const std::uint32_t> rows) {
  std::map<std::int32_t, std::size_t> counts;
  for (const std::uint32_t r : rows) ++counts[training.labels()[r]];
  std::vector<std::int32_t> order;
  order.reserve(counts.size());
  for (const auto& [label, count] : counts) order.push_back(label);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::int32_t label) { return counts[label]; });
  for (std::size_t k = 0; k < order.size(); ++k) counts[order[k]] = std::min(k, most_classes - 1);
  std::vector<std::uint32_t> labels;
  for (const std::uint32_t r : rows) labels.push_back(counts[training.labels()[r]]);
  return labels;
}

}  // namespace

Screen::Screen(Host host, const Training& training, std::span<const InputColumn> inputs,
               std::size_t most_rows, std::uint64_t seed)
    : width_(inputs.size()) {
  for (std::uint32_t r = 0; r < training.rows(); ++r) {
    if (training.weights()[r] > 0) numbers_.push_back(r);
  }
  Random(seed).shuffle(numbers_);
  numbers_.resize(std::min(numbers_.size(), most_rows));
  std::vector<std::uint32_t> labels = merged_labels(training, numbers_);
  if (labels.empty() || std::ranges::max(labels) == 0) numbers_.clear();
  double mean_weight = 0;
  for (const std::uint32_t r : numbers_) mean_weight += training.weights()[r] / rows();
  std::vector<float> weights;
  for (const std::uint32_t r : numbers_) {
    std::ranges::copy(training.features().row(r), std::back_inserter(cells_));
    weights.push_back(static_cast<float>(std::max(training.weights()[r] / mean_weight, 1e-12)));
  }
  if (rows() > 0) fit_trees(host, inputs, std::move(labels), std::move(weights), seed);
}

void Screen::fit_trees(Host host, std::span<const InputColumn> inputs,
                       std::vector<std::uint32_t> labels, std::vector<float> weights,
                       std::uint64_t seed) {
  constexpr std::size_t rounds_for_residuals = 12;
  constexpr std::size_t rounds_for_ranks = 20;
  const gbdt::TreeShape shape{8, SIZE_MAX, 10, 0.25, 3, 0.7, 128, false};
  std::vector<double> start(1 + std::ranges::max(labels));
  for (std::size_t r = 0; r < rows(); ++r) start[labels[r]] += weights[r];
  const double commonest = start[0];
  for (double& score : start) score = std::log(score / commonest);
  if (start.size() == 2) start.erase(start.begin());
  scores_ = start.size();

  std::vector<std::uint32_t> all(rows());
  std::iota(all.begin(), all.end(), 0);
  gbdt::BoostedTrees trees(width_);
  const gbdt::BinnedRows data = trees.bin_rows(
      host, gbdt::SharedBins({cells_.data(), rows(), width_}), gbdt::levels_of(inputs), all);
  if (data.columns.empty()) return;
  gbdt::Booster booster(host, data, {host, data, std::move(labels), std::move(weights), start},
                        shape, 1, seed, trees);
  for (std::size_t round = 0; round < rounds_for_residuals; ++round) booster.add_round();
  booster.loss().find_gradients();
  residuals_.resize(2 * scores_ * rows());
  for (std::size_t k = 0; k < scores_; ++k) {
    for (std::size_t r = 0; r < rows(); ++r) {
      residuals_[2 * (r * scores_ + k)] = booster.loss().gradients(k)[r];
      residuals_[2 * (r * scores_ + k) + 1] = booster.loss().hessians(k)[r];
    }
  }
  for (std::size_t round = rounds_for_residuals; round < rounds_for_ranks; ++round)
    booster.add_round();
  std::vector<double> gains = booster.gains();
  gains.resize(width_);
  for (const gbdt::BinnedRows::Column& column : data.columns) ranked_.push_back(column.input);
  std::ranges::stable_sort(ranked_, std::greater(), [&](std::uint32_t c) { return gains[c]; });
}

std::vector<double> Screen::column(std::size_t input) const {
  std::vector<double> values(rows());
  for (std::size_t r = 0; r < rows(); ++r) values[r] = cells_[r * width_ + input];
  return values;
}

double Screen::gain_of_values(std::span<const double> values) const {
  constexpr std::size_t bins = 32;
  constexpr std::size_t rows_for_edges = 3 * bins;
  const std::size_t count = values.size();
  const Scratch<float> memory(count);
  const Scratch<std::int32_t> places(count);
  float* __restrict cells = memory.data();
  std::int32_t* __restrict bin = places.data();
  for (std::size_t r = 0; r < count; ++r) {
    cells[r] = static_cast<float>(std::min(std::max(values[r], -1e38), 1e38));
    bin[r] = std::isnan(cells[r]) ? bins : 0;
  }
  float sample[rows_for_edges];
  std::size_t sampled = 0;
  for (std::size_t r = 0; r < count && sampled < rows_for_edges; ++r) {
    if (bin[r] == 0) sample[sampled++] = cells[r];
  }
  if (sampled == 0) return -HUGE_VAL;
  std::sort(sample, sample + sampled);
  // Counting the edges below a cell has no branch, so the compiler takes several rows at once.
  float edges[bins];
  for (std::size_t i = 0; i < bins; ++i)
    edges[i] = i + 1 < bins ? sample[(i + 1) * sampled / bins] : HUGE_VALF;
  for (std::size_t i = 0; i < bins; i += 4) {
    const float a = edges[i], b = edges[i + 1], c = edges[i + 2], d = edges[i + 3];
    for (std::size_t r = 0; r < count; ++r)
      bin[r] += (cells[r] > a) + (cells[r] > b) + (cells[r] > c) + (cells[r] > d);
  }

  const std::size_t pair_cells = 2 * scores_;
  float sums[(bins + 1) * 2 * most_classes];
  std::fill_n(sums, (bins + 1) * pair_cells, 0.0F);
  for (std::size_t r = 0; r < count; ++r) {
    for (std::size_t i = 0; i < pair_cells; i += 2) {
      sums[bin[r] * pair_cells + i] += residuals_[r * pair_cells + i];
      sums[bin[r] * pair_cells + i + 1] += residuals_[r * pair_cells + i + 1];
    }
  }
  // Under noise, each bin gains about the share that its penalty leaves of a squared normal.
  double gain = 0;
  double expected = 0;
  for (std::size_t i = 0; i < (bins + 1) * pair_cells; i += 2) {
    gain += sums[i] * sums[i] / (sums[i + 1] + 1);
    expected += sums[i + 1] / (sums[i + 1] + 1);
  }
  return (gain - expected) / std::sqrt(2.0 * bins * scores_);
}

double Screen::gain_of_groups(std::span<const std::uint32_t> group_of, std::size_t groups) const {
  // This sums the products of the residuals of any two rows in a group, which has mean 0 by chance.
  // A large group counts about as much as one of that many rows.
  constexpr double rows_that_count = 10;
  struct Sums {
    double residuals = 0;
    double squares = 0;
    double fourth_powers = 0;
    double rows = 0;
  };
  double products = 0;
  double variance = 0;
  std::vector<Sums> of_group;
  for (std::size_t k = 0; k < scores_; ++k) {
    of_group.assign(groups, {});
    for (std::size_t r = 0; r < rows(); ++r) {
      const double residual = residuals_[2 * (r * scores_ + k)];
      Sums& sums = of_group[group_of[r]];
      sums.residuals += residual;
      sums.squares += residual * residual;
      sums.fourth_powers += residual * residual * residual * residual;
      sums.rows += 1;
    }
    for (const auto& [residuals, squares, fourth_powers, count] : of_group) {
      const double weight = 1 / (count + rows_that_count);
      products += weight * (residuals * residuals - squares);
      variance += 2 * weight * weight * (squares * squares - fourth_powers);
    }
  }
  return variance > 1e-12 ? products / std::sqrt(variance) : 0;
}

}  // namespace moot::features
