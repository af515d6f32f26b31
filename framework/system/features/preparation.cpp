// Applying a preparation. preparation_fit.cpp builds and fits one.
#include "system/features/preparation.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "moot/sdk/status.hpp"

namespace moot {
namespace {

bool is_valid_cell(double cell, const ColumnInfo& column) {
  if (column.type != MOOT_CATEGORY_COLUMN)
    return std::isfinite(cell) || (std::isnan(cell) && column.has_gaps);
  return std::isnan(cell) ||
         (cell >= double{MOOT_UNSEEN} && cell < column.level_count() && cell == std::floor(cell));
}

/// `stored` has the addresses of the cells that there are, in order.
bool is_valid_sparse_cell(double cell, const ColumnInfo& column,
                          std::span<const std::uintptr_t> stored) {
  const auto address = std::bit_cast<std::uintptr_t>(cell);
  if (address != 0 && !std::ranges::binary_search(stored, address)) return false;
  const SparseCell features = SparseCell::in(cell);
  return std::ranges::all_of(features.indices, [&](std::size_t i) { return i < column.width; }) &&
         std::ranges::all_of(features.values, [](float value) { return std::isfinite(value); });
}

}  // namespace

moot_sparse_store Preparation::writer_to(SparseStore& store) {
  return {&store,
          [](void* context, const moot_sparse_cell* given, double* cell, moot_error* error) {
            return detail::guarded(error, [&] {
              *cell = static_cast<SparseStore*>(context)->add(
                  {{given->indices, given->count}, {given->values, given->count}});
            });
          }};
}

void Preparation::check_outputs(const Stage& stage, std::span<const double> cells,
                                const SparseStore& own) {
  if (stage.is_plain && are_finite(cells)) return;
  std::vector<std::uintptr_t> stored = own.addresses();
  std::ranges::sort(stored);
  for (std::size_t i = 0; i < cells.size();) {
    for (const ColumnInfo& column : stage.outputs) {
      const double cell = cells[i++];
      if (column.is_sparse() ? is_valid_sparse_cell(cell, column, stored)
                             : is_valid_cell(cell, column))
        continue;
      if (column.is_sparse()) {
        stage.transform->blame(fmt::format(
            "its sparse output '{}' needs stored cells, with finite values and indices below {}",
            column.name, column.width));
      }
      stage.transform->blame(fmt::format("gave {} for its output '{}', which must be {}",
                                         std::isnan(cell) ? "NaN" : fmt::format("{}", cell),
                                         column.name,
                                         column.levels ? "the code of a level" : "finite"));
    }
  }
}

void Preparation::apply_stage(const Stage& stage, const Buffers& buffers, std::size_t classes,
                              double* out, SparseStore& store) const {
  const std::span<double> cells(out, buffers.rows.count * stage.outputs.size());
  if (cells.empty()) return;
  std::ranges::fill(cells, 0.0);
  Gather::View inputs(stage.inputs, buffers, classes);
  SparseStore own;
  const moot_sparse_store writer = writer_to(own);
  inputs.abi.store = &writer;
  stage.transform->call(stage.transform->component().transform.apply, &inputs.abi,
                        stage.outputs.size(), out);
  check_outputs(stage, cells, own);
  store.take(own);
}

void Preparation::run(const Frame& frame, const RowRange& rows, std::size_t classes,
                      std::span<const double* const> known, double* out, SparseStore& store) const {
  // On a table of numbers, the default preparation is one stage that writes the result itself.
  if (only_stage_ && (known.empty() || known[*only_stage_] == nullptr)) {
    return apply_stage(stages_[*only_stage_], {frame, rows, nullptr}, classes, out, store);
  }
  const Scratch<const double*> outputs(stages_.size());
  const Scratch<double> memory(rows.count * stage_columns_);
  const Buffers buffers{frame, rows, outputs.data()};
  SparseStore passing;
  for (std::size_t s = 0; s < stages_.size(); ++s) {
    double* own = memory.data() + rows.count * stages_[s].offset;
    outputs[s] = !known.empty() && known[s] != nullptr ? known[s] : own;
    if (outputs[s] == own)
      apply_stage(stages_[s], buffers, classes, own, stages_[s].is_in_result ? store : passing);
  }
  result_.copy(buffers, out);
}

std::size_t Preparation::stages_to_last_learner() const {
  std::size_t count = stages_.size();
  while (count > 0 && stages_[count - 1].transform->component().online_transform.size == 0) --count;
  return count;
}

bool Preparation::learns() const { return stages_to_last_learner() > 0; }

void Preparation::learn(const Frame& frame, std::size_t classes, std::int32_t label, moot_time time,
                        const double* row_weight) {
  const Scratch<const double*> outputs(stages_.size());
  const Scratch<double> memory(stage_columns_);
  const Buffers buffers{frame, {0, 1}, outputs.data()};
  const std::size_t count = stages_to_last_learner();
  SparseStore store;
  for (std::size_t s = 0; s < count; ++s) {
    const Stage& stage = stages_[s];
    const Component& component = stage.transform->component();
    outputs[s] = memory.data() + stage.offset;
    // Only a later stage can need the outputs.
    if (s + 1 < count) apply_stage(stage, buffers, classes, memory.data() + stage.offset, store);
    if (component.online_transform.size == 0) continue;
    Gather::View row(stage.inputs, buffers, classes);
    row.abi.row_weights = row_weight;
    const bool uses_labels = (component.transform.flags & MOOT_USES_LABELS) != 0;
    stage.transform->call(component.online_transform.learn, &row.abi, uses_labels ? label : -1,
                          time);
  }
}

void Preparation::each_instance(const std::function<void(Instance&)>& visit) const {
  for (const Stage& stage : stages_) visit(*stage.transform);
}

}  // namespace moot
