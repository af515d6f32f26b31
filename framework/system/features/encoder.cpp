#include "system/features/encoder.hpp"

#include <map>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "data/derived_columns.hpp"
#include "data/profile.hpp"
#include "data/schema.hpp"

namespace moot {
namespace {

/// Transfers what format 3 has added to an input.
void transfer_profile(Archive& archive, Schema::Input& input,
                      const std::shared_ptr<const Levels>& levels) {
  ColumnForm& form = input.form;
  bool has_profile = input.profile != nullptr;
  archive(form.notation, form.date_digits, form.order, form.matrix_width, form.has_words,
          has_profile);
  archive.require(form.notation <= Notation::bytes && form.date_digits <= DateDigits::nanoseconds &&
                  input.name.ends_with(derived_suffix(form.notation)));
  if (!has_profile) return;
  ColumnProfile profile = input.profile ? *input.profile : ColumnProfile();
  profile.state(archive, input, levels);
  if (archive.loading()) input.profile = std::make_shared<ColumnProfile>(std::move(profile));
}

}  // namespace

TableShape Encoder::shape_for(const TeamEntry& entry, std::size_t frame, std::size_t rows,
                              std::size_t classes) const {
  const std::span<const ColumnInfo> inputs(columns.all().data(), columns.feature_columns());
  TableShape shape{rows, columns_of(frame).size(), classes};
  for (const ColumnInfo& column : inputs)
    shape.sparse_features += entry.takes_sparse() ? column.width : 0;
  shape.is_dense = std::ranges::none_of(inputs, &ColumnInfo::becomes_sparse);
  shape.is_all_text = !shape.is_dense && std::ranges::all_of(inputs, &ColumnInfo::has_phrases);
  return shape;
}

void Encoder::mark_monotone(const SystemSpec& system) {
  for (std::size_t c = 0; c < columns.feature_columns(); ++c) {
    const Schema::Input& input = schema.inputs[c];
    auto sign = system.monotone.find(input.name);
    if (input.form.notation == Notation::local_time) sign = system.monotone.find(origin_of(input));
    if (sign == system.monotone.end()) continue;
    if (input.type != ColumnType::number)
      fail("{}: monotone: the column {} holds no numbers or dates", system.source,
           shown(input.name));
    columns.set_monotone(c, monotone_class == 1 ? sign->second : -sign->second);
  }
}

Preparation& Encoder::add_preparation(SharedPreparation wanted, const InstanceSetup& setup) {
  wanted.fitted = std::make_shared<Preparation>(wanted.transforms.steps(), setup, wanted.seed,
                                                columns.all(), wanted.inputs);
  return *preparations.emplace_back(std::move(wanted)).fitted;
}

void Encoder::add_late_column(const std::string& name) {
  schema.inputs.push_back({.name = name, .type = ColumnType::text, .is_late = true});
  if (std::ranges::count(schema.header, name) == 0) schema.header.push_back(name);
  columns.add_late(name);
}

void Encoder::each_instance(const std::function<void(Instance&)>& visit) const {
  for (const SharedPreparation& preparation : preparations)
    preparation.fitted->each_instance(visit);
}

FramedRows Encoder::encode(const Rows& rows, std::size_t classes, FrameBuffers& buffers,
                           std::size_t& unseen) const {
  if (buffers.frames.size() != frames()) {
    buffers.features.resize(preparations.size());
    buffers.frames.resize(frames());
  }
  const RowRange all{0, rows.count};
  Frame& source = buffers.frames[columns_frame];
  buffers.sparse.clear();
  columns.encode(rows, schema, source, buffers.codes, buffers.sparse, unseen);
  for (std::size_t p = 0; p < preparations.size(); ++p) {
    if (!preparations[p].is_read) continue;
    const Preparation& preparation = *preparations[p].fitted;
    std::vector<double>& cells = buffers.features[p];
    cells.resize(rows.count * preparation.width());
    preparation.apply(source, all, classes, cells.data(), buffers.sparse);
    buffers.frames[1 + p] = {cells.data(), nullptr, preparation.width()};
  }
  return {buffers.frames.data(), all};
}

void transfer_names_and_types(Archive& archive, Schema& schema) {
  std::vector<std::string> names;
  std::vector<ColumnType> types;
  for (const Schema::Input& input : schema.inputs) {
    names.push_back(input.name);
    types.push_back(input.type);
  }
  archive(names, types, schema.target, schema.header, schema.missing_markers);
  if (!archive.loading()) return;
  archive.require(names.size() == types.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    archive.require(types[i] <= ColumnType::text);
    schema.inputs.push_back({names[i], types[i]});
  }
}

void Encoder::transfer_columns(Archive& archive, const std::vector<std::string>& classes) {
  transfer_names_and_types(archive, schema);
  archive(schema.label_type);
  archive.require(schema.label_type <= LabelType::boolean);
  for (Schema::Input& input : schema.inputs) {
    archive(input.is_date, input.form.date_order, input.form.decimal_comma,
            input.form.words_are_missing, input.like_missing, input.needs_spellings, input.is_late);
    archive.require(input.form.date_order <= DateOrder::ymd);
  }
  if (archive.loading()) schema.labels_like_missing = like_missing(classes);
  columns.state(archive, schema);
  for (std::size_t c = 0; c < schema.inputs.size(); ++c) {
    const std::shared_ptr<const Levels>& levels = columns.all()[c].levels;
    if (archive.version() > 2) {
      transfer_profile(archive, schema.inputs[c], levels);
    } else if (levels) {
      // To format 2, a spreadsheet's error was a category like any other.
      schema.inputs[c].like_missing = like_missing(levels->names());
    }
  }
}

void Encoder::add_profiles(const Dataset& training) {
  std::map<std::string_view, const Column*> column_named;
  for (const Column& column : training.columns) column_named.emplace(column.name, &column);
  constexpr std::size_t cells_per_task = 50'000;
  parallel_chunks(schema.inputs.size(), 1 + cells_per_task / training.rows(),
                  [&](std::size_t first, std::size_t count) {
                    for (std::size_t c = first; c < first + count; ++c) {
                      schema.inputs[c].profile = std::make_shared<ColumnProfile>(
                          *column_named.at(schema.inputs[c].name), columns.all()[c].levels);
                    }
                  });
}

void Encoder::transfer_preparations(Archive& archive, const InstanceSetup& setup) {
  if (!setup.system->monotone.empty()) {
    archive(monotone_class);
    archive.require(monotone_class < 2);
    if (archive.loading()) mark_monotone(*setup.system);
  }
  std::size_t count = preparations.size();
  archive(count);
  for (std::size_t p = 0; p < count; ++p) {
    SharedPreparation stored = archive.loading() ? SharedPreparation() : preparations[p];
    stored.transforms.state(archive, *setup.system);
    archive(stored.seed, stored.inputs);
    archive.loading() ? load_preparation(archive, std::move(stored), setup)
                      : archive(*stored.fitted);
  }
}

void Encoder::load_preparation(Archive& archive, SharedPreparation stored,
                               const InstanceSetup& setup) {
  archive.require(stored.inputs.empty() ||
                  std::ranges::max(stored.inputs) < columns.feature_columns());
  archive(add_preparation(std::move(stored), setup));
}

}  // namespace moot
