// A fitted list of transforms, which turns typed columns into what a classifier reads.
//
// Each step takes the columns of the types that its transform asks for, and its outputs replace
// them or are added to them. The other columns are not copied from step to step: a column stays
// where it was made, in the source frame or in one step's output, until a later step or the result
// gathers it.
#pragma once

#include "data/sparse_store.hpp"
#include "system/features/frame_graph.hpp"
#include "system/features/gather.hpp"
#include "system/runtime/training.hpp"

namespace moot {

/// Some consecutive steps of one of a system's lists of transforms. The system must outlive it.
struct TransformChain {
  /// Null if there are no steps.
  const TransformList* list = nullptr;
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] std::span<const TransformStep> steps() const {
    if (list == nullptr) return {};
    return std::span(list->steps).subspan(first, end - first);
  }
  void state(Archive& archive, const SystemSpec& system);
};

class Preparation {
 public:
  /// The origin of a column that is made from several.
  static constexpr std::uint32_t many_origins = UINT32_MAX;

  /// It reads the `chosen` ones of the frame's columns. The steps must outlive it. Then either
  /// fit() or load, while what `setup` points to lasts.
  Preparation(std::span<const TransformStep> steps, InstanceSetup setup, std::uint64_t seed,
              std::span<const ColumnInfo> frame_columns, std::span<const std::uint32_t> chosen);

  /// False if no step would take any of the chosen columns.
  static bool takes_any(std::span<const TransformStep> steps,
                        std::span<const ColumnInfo> frame_columns,
                        std::span<const std::uint32_t> chosen);
  /// True also if there is free text among them, which a preparation drops.
  static bool would_change(std::span<const TransformStep> steps,
                           std::span<const ColumnInfo> frame_columns,
                           std::span<const std::uint32_t> chosen);

  /// The labels, the groups and the weights are one for each of `rows`; only the groups may be
  /// absent. Returns the result for those rows, cross-fitted where a transform does that. Here
  /// and in apply(), `store` gets the memory behind the sparse cells of the result.
  std::vector<double> fit(const Frame& frame, RowRange rows, std::span<const std::int32_t> labels,
                          std::span<const std::int32_t> groups, std::span<const double> weights,
                          SparseStore& store);

  [[nodiscard]] const std::vector<ColumnInfo>& columns() const { return columns_; }
  /// For each column of the result, the frame's column that it is made from.
  [[nodiscard]] const std::vector<std::uint32_t>& origins() const { return origins_; }
  [[nodiscard]] std::size_t width() const { return columns_.size(); }

  /// Writes rows x width() cells.
  void apply(const Frame& frame, const RowRange& rows, std::size_t classes, double* out,
             SparseStore& store) const {
    if (width() > 0) run(frame, rows, classes, {}, out, store);
  }
  [[nodiscard]] FrameGraph to_onnx(const FrameGraph& frame, std::size_t classes) const;
  [[nodiscard]] bool learns() const;
  /// Teaches the online transforms the frame's first row.
  void learn(const Frame& frame, std::size_t classes, std::int32_t label, moot_time time,
             const double* row_weight);

  void each_instance(const std::function<void(Instance&)>& visit) const;
  void state(Archive& archive);

 private:
  struct Stage {
    std::unique_ptr<Instance> transform;
    Gather inputs;
    std::vector<ColumnInfo> outputs;
    /// The column at which this stage's outputs start, among those of all stages.
    std::size_t offset;
    /// True if every output must simply be finite.
    bool is_plain;
    /// False if later stages replace all its outputs.
    bool is_in_result;
  };

  /// Creates a stage for each step that has columns to take, and has `learn` fit or load it.
  /// `listed` is called once its outputs are known.
  void build(const std::function<void(Stage&)>& learn,
             const std::function<void(const Stage&)>& listed = {});
  void list_outputs(Stage& stage, const std::vector<std::size_t>& taken);
  /// 0 if no stage learns.
  [[nodiscard]] std::size_t stages_to_last_learner() const;
  void apply_stage(const Stage& stage, const Buffers& buffers, std::size_t classes, double* out,
                   SparseStore& store) const;
  /// `own` has all that the stage has stored while it wrote the cells.
  static void check_outputs(const Stage& stage, std::span<const double> cells,
                            const SparseStore& own);
  static moot_sparse_store writer_to(SparseStore& store);
  /// `known` is empty, or has for each stage null or its outputs on these rows.
  void run(const Frame& frame, const RowRange& rows, std::size_t classes,
           std::span<const double* const> known, double* out, SparseStore& store) const;

  std::span<const TransformStep> steps_;
  InstanceSetup setup_;
  std::uint64_t seed_;
  std::size_t frame_width_;

  // The columns as the stages so far have left them.
  std::vector<ColumnInfo> columns_;
  std::vector<std::uint32_t> origins_;
  std::vector<ColumnPlace> places_;

  std::vector<Stage> stages_;
  std::size_t stage_columns_ = 0;
  Gather result_;
  /// Set if one stage makes the whole result, and no other has outputs.
  std::optional<std::size_t> only_stage_;
};

}  // namespace moot
