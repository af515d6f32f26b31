// Building a preparation's stages, as it is fitted or loaded.
#include <numeric>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "moot/sdk/status.hpp"
#include "system/features/preparation.hpp"

namespace moot {
namespace {

/// Few enough rows that a stage's outputs are still in the cache when they are gathered.
constexpr std::size_t rows_per_block = 512;

bool takes(const TransformStep& step, const ColumnInfo& column) {
  return (step.transform.component->transform.types >> column.type & 1) != 0 &&
         (column.has_gaps || !step.only_gaps) && column.monotone == 0;
}

struct ListedOutputs {
  std::size_t inputs;
  bool may_be_sparse;
  std::vector<ColumnInfo> columns;
  /// Each column's source, as in moot_column_info.source.
  std::vector<std::size_t> sources;

  void add(const moot_column_info& given) {
    const bool is_sparse = given.type == MOOT_SPARSE_COLUMN;
    if (given.name == nullptr || (given.type > MOOT_DATE_COLUMN && !is_sparse) ||
        given.source > inputs) {
      fail("an output needs a name, a type other than text, and a source among the inputs");
    }
    if (is_sparse && (!may_be_sparse || given.width > limits::sparse_features))
      fail("a sparse output needs gives_sparse, and a width of at most {}",
           limits::sparse_features);
    if (columns.size() == limits::features)
      fail("gives more than the limit of {} features", limits::features);
    ColumnInfo& column =
        columns.emplace_back(ColumnInfo{given.name, given.type, given.has_gaps != 0});
    if (is_sparse) column.width = given.width;
    if (given.type == MOOT_CATEGORY_COLUMN) {
      column.levels = std::make_shared<Levels>(
          std::vector<std::string>(given.levels, given.levels + given.level_count));
    }
    sources.push_back(given.source);
  }
};

}  // namespace

void TransformChain::state(Archive& archive, const SystemSpec& system) {
  std::string name = list != nullptr ? list->name : "";
  archive(name);
  if (name.empty()) return;
  archive(first, end);
  archive.require(system.transform_lists.contains(name));
  list = system.transform_lists.at(name).get();
  archive.require(first <= end && end <= list->steps.size());
}

Preparation::Preparation(std::span<const TransformStep> steps, InstanceSetup setup,
                         std::uint64_t seed, std::span<const ColumnInfo> frame_columns,
                         std::span<const std::uint32_t> chosen)
    : steps_(steps),
      setup_(std::move(setup)),
      seed_(seed),
      frame_width_(frame_columns.size()),
      columns_(picked(frame_columns, chosen)),
      origins_(chosen.begin(), chosen.end()) {
  for (const std::uint32_t column : chosen) places_.push_back({0, column});
}

bool Preparation::takes_any(std::span<const TransformStep> steps,
                            std::span<const ColumnInfo> frame_columns,
                            std::span<const std::uint32_t> chosen) {
  return std::ranges::any_of(chosen, [&](std::uint32_t c) {
    return std::ranges::any_of(steps, [&](auto& step) { return takes(step, frame_columns[c]); });
  });
}

bool Preparation::would_change(std::span<const TransformStep> steps,
                               std::span<const ColumnInfo> frame_columns,
                               std::span<const std::uint32_t> chosen) {
  const auto is_text = [&](std::uint32_t c) { return frame_columns[c].type == MOOT_TEXT_COLUMN; };
  return std::ranges::any_of(chosen, is_text) || takes_any(steps, frame_columns, chosen);
}

void Preparation::build(const std::function<void(Stage&)>& learn,
                        const std::function<void(const Stage&)>& listed) {
  std::vector<std::size_t> widths{frame_width_};
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    InstanceSetup setup = setup_;
    std::vector<std::size_t> taken;
    std::vector<ColumnPlace> places;
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      if (!takes(steps_[step], columns_[c])) continue;
      taken.push_back(c);
      places.push_back(places_[c]);
      setup.inputs.push_back(&columns_[c]);
    }
    if (taken.empty()) continue;
    const bool with_texts = std::ranges::any_of(setup.inputs, &ColumnInfo::holds_text);
    Stage stage{
        std::make_unique<Instance>(steps_[step].transform, setup, Random(seed_, step).next()),
        Gather(places, widths, with_texts)};
    learn(stage);
    list_outputs(stage, taken);
    if (listed) listed(stage);
    stage.offset = stage_columns_;
    stage_columns_ += widths.emplace_back(stage.outputs.size());
    stages_.push_back(std::move(stage));
  }
  // Free text serves only to make features of.
  RowNumbers rest = first_rows(width());
  std::erase_if(rest, [&](std::uint32_t c) { return columns_[c].type == MOOT_TEXT_COLUMN; });
  if (rest.size() < width()) {
    columns_ = picked(columns_, rest);
    origins_ = picked(origins_, rest);
    places_ = picked(places_, rest);
  }
  if (width() > limits::features)
    fail("the columns give more than the limit of {} features", limits::features);
  result_ = Gather(places_, widths, false);
  for (std::size_t s = 0; s < stages_.size(); ++s) {
    if (stages_[s].outputs.size() == stage_columns_ && result_.is_whole(1 + s)) only_stage_ = s;
    stages_[s].is_in_result = result_.reads(1 + s);
  }
}

/// An output takes the place of the input that it is made from. Those made from several come last.
void Preparation::list_outputs(Stage& stage, const std::vector<std::size_t>& taken) {
  ListedOutputs outputs{taken.size(),
                        (stage.transform->component().transform.flags & MOOT_GIVES_SPARSE) != 0};
  const moot_column_list list{
      &outputs, [](void* context, const moot_column_info* column, moot_error* error) {
        return detail::guarded(error, [&] {
          static_cast<ListedOutputs*>(context)->add(copy_sized<moot_column_info>(column));
        });
      }};
  stage.transform->call(stage.transform->component().transform.outputs, &list);
  stage.outputs = std::move(outputs.columns);
  stage.is_plain = std::ranges::none_of(stage.outputs, &ColumnInfo::holds_text);

  struct Placed {
    std::size_t position;
    ColumnInfo column;
    std::uint32_t origin;
    ColumnPlace place;
  };
  std::vector<Placed> all;
  const auto keeps = stage.transform->component().transform.keeps_input;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    const auto input = std::ranges::lower_bound(taken, c);
    if (input == taken.end() || *input != c ||
        (keeps != nullptr && keeps(stage.transform->self(), input - taken.begin()) != 0))
      all.push_back({c, std::move(columns_[c]), origins_[c], places_[c]});
  }
  const auto buffer = static_cast<std::uint32_t>(stages_.size() + 1);
  for (std::uint32_t i = 0; i < stage.outputs.size(); ++i) {
    const std::size_t source = outputs.sources[i];
    const std::size_t position = source > 0 ? taken[source - 1] : columns_.size();
    all.push_back(
        {position, stage.outputs[i], source > 0 ? origins_[position] : many_origins, {buffer, i}});
  }
  std::ranges::stable_sort(all, {}, &Placed::position);
  columns_.clear();
  origins_.clear();
  places_.clear();
  for (Placed& placed : all) {
    columns_.push_back(std::move(placed.column));
    origins_.push_back(placed.origin);
    places_.push_back(placed.place);
  }
}

/// A stage's outputs for all rows are kept only if a later stage is fitted on them, or if they are
/// cross-fitted. The rest are made a few rows at a time, as the result is gathered.
std::vector<double> Preparation::fit(const Frame& frame, RowRange rows,
                                     std::span<const std::int32_t> labels,
                                     std::span<const std::int32_t> groups,
                                     std::span<const double> weights, SparseStore& store) {
  const std::size_t classes = setup_.classes.size();
  std::vector<std::vector<double>> kept(steps_.size());
  std::vector<SparseStore> kept_stores(steps_.size());
  const auto kept_from = [&](std::size_t first) {
    std::vector<const double*> known(stages_.size());
    for (std::size_t s = 0; s < known.size(); ++s) {
      if (!kept[s].empty()) known[s] = &kept[s][first * stages_[s].outputs.size()];
    }
    return known;
  };
  const auto keep = [&](std::size_t s) {
    kept[s].resize(rows.count * stages_[s].outputs.size());
    parallel_chunks(rows.count, rows_per_block, [&](std::size_t first, std::size_t count) {
      apply_stage(stages_[s], {frame, rows.part(first, count), kept_from(first).data()}, classes,
                  kept[s].data() + first * stages_[s].outputs.size(), kept_stores[s]);
    });
  };
  const auto with_training = [&](const Stage& stage, const auto& use) {
    const std::vector<const double*> known = kept_from(0);
    const Gather::View inputs(stage.inputs, {frame, rows, known.data()}, classes);
    const ColumnSelection all(first_rows(stage.inputs.width()), stage.inputs.width());
    TrainingView training(
        {{inputs.abi.values, inputs.abi.texts, inputs.abi.columns}, all, classes, labels, groups},
        weights);
    if ((stage.transform->component().transform.flags & MOOT_USES_LABELS) == 0)
      training.abi.labels = nullptr;
    use(&training.abi);
  };

  const auto fit_stage = [&](const Stage& stage) {
    for (std::size_t s = 0; s < stages_.size(); ++s) {
      if (kept[s].empty() && stage.inputs.reads(1 + s)) keep(s);
    }
    if (const auto fit_rows = stage.transform->component().transform.fit) {
      with_training(
          stage, [&](const moot_training* training) { stage.transform->fit(fit_rows, training); });
    }
  };
  const auto cross_fit = [&](const Stage& stage) {
    const moot_transform& table = stage.transform->component().transform;
    if ((table.flags & MOOT_USES_LABELS) == 0 || table.apply_training == nullptr) return;
    std::vector<double>& cells = kept[stages_.size()];
    cells.resize(rows.count * stage.outputs.size());
    const moot_sparse_store writer = writer_to(kept_stores[stages_.size()]);
    with_training(stage, [&](const moot_training* given) {
      moot_rows storing = *given->rows;
      storing.store = &writer;
      moot_training training = *given;
      training.rows = &storing;
      stage.transform->call(table.apply_training, &training, stage.outputs.size(), cells.data());
    });
    check_outputs(stage, cells, kept_stores[stages_.size()]);
  };
  build(fit_stage, cross_fit);

  std::vector<double> result(rows.count * width());
  parallel_chunks(result.empty() ? 0 : rows.count, rows_per_block,
                  [&](std::size_t first, std::size_t count) {
                    run(frame, rows.part(first, count), classes, kept_from(first),
                        result.data() + first * width(), store);
                  });
  for (std::size_t s = 0; s < stages_.size(); ++s) {
    if (stages_[s].is_in_result) store.take(kept_stores[s]);
  }
  return result;
}

void Preparation::state(Archive& archive) {
  if (archive.loading()) return build([&](Stage& stage) { archive(*stage.transform); });
  for (const Stage& stage : stages_) archive(*stage.transform);
}

}  // namespace moot
