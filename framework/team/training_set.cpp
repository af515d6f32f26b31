#include "team/training_set.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "data/copies.hpp"
#include "data/labels.hpp"
#include "data/row_weights.hpp"
#include "data/sampling.hpp"

namespace moot {

TrainingSet::TrainingSet(const Team& team, const Dataset& data, std::span<const std::uint32_t> rows,
                         BoundRows bound, std::span<const std::int32_t> groups,
                         std::span<const double> weight_factors)
    : team_(team),
      data_(data),
      data_rows_(rows.begin(), rows.end()),
      bound_(std::move(bound)),
      shared_work_(1) {
  for (const std::size_t count : {data.groups.size(), data.weights.size()}) {
    if (count == 0 || count == data.rows()) continue;
    fail<WrongCall>("{}: has {} groups or weights, for {} rows", data.source, count, data.rows());
  }
  groups_ = groups.empty() ? picked(data.groups, rows) : std::vector(groups.begin(), groups.end());
  row_weights_ = multiplied(picked(data.weights, rows), weight_factors);
  settle_row_weights(row_weights_, rows, data.source);
  if (std::ranges::all_of(row_weights_, [](double weight) { return weight == 1; }))
    row_weights_.clear();

  std::vector<std::int32_t> class_of;
  class_of.reserve(data.classes.size());
  for (const std::string& label : data.classes) class_of.push_back(find_class(team.classes, label));
  labels_.reserve(rows.size());
  for (const std::uint32_t row : rows) {
    const auto label = static_cast<std::size_t>(data.labels[row]);
    if (label >= class_of.size()) fail("{}: row {} has no class", data.source, row + 1);
    labels_.push_back(class_of[label]);
  }
  if (team.spec().validation.group_copies) {
    const RowNumbers first = oversampled_copies(first_copies(data, rows), labels_);
    if (first != first_rows(rows.size())) groups_ = groups_with_copies(first, groups_);
  }
  frames_.push_back(team.columns.encode(bound_));
}

void TrainingSet::add_frame(std::vector<double> cells, std::size_t width) {
  frames_.push_back({features_.emplace_back(std::move(cells)).data(), nullptr, width});
  shared_work_.emplace_back();
}

void TrainingSet::fit_frame(Preparation& preparation) {
  const Frame source = frames_[Team::columns_frame];
  const std::vector<double> weights = weighed(std::vector(rows(), 1.0));
  if (std::ranges::count(weights, 0.0) == 0) {
    std::vector<double> cells = preparation.fit(source, {0, rows()}, labels_, groups_, weights);
    return add_frame(std::move(cells), preparation.width());
  }
  const RowNumbers used = rows_with_weight(weights);
  preparation.fit(source, RowRange::of(used), picked(labels_, used), picked(groups_, used),
                  picked(weights, used));
  apply_frame(preparation);
}

void TrainingSet::apply_frame(const Preparation& preparation) {
  constexpr std::size_t rows_per_task = 512;
  const std::size_t width = preparation.width();
  std::vector<double> cells(rows() * width);
  parallel_chunks(rows(), rows_per_task, [&](std::size_t first, std::size_t count) {
    preparation.apply(frames_[Team::columns_frame], {first, count}, team_.classes.size(),
                      cells.data() + first * width);
  });
  add_frame(std::move(cells), width);
}

std::vector<double> TrainingSet::weights_of(const RowNumbers& rows) const {
  return row_weights_.empty() ? std::vector(rows.size(), 1.0) : picked(row_weights_, rows);
}

std::vector<double> TrainingSet::weighed(std::vector<double> counts) const {
  for (std::size_t r = 0; r < row_weights_.size(); ++r) counts[r] *= row_weights_[r];
  return counts;
}

}  // namespace moot
