#include "system/team/team_data.hpp"

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "data/derived_columns.hpp"
#include "data/labels.hpp"
#include "data/positive.hpp"
#include "data/schema.hpp"
#include "data/text/read.hpp"
#include "system/team/team.hpp"

namespace moot {
namespace {

bool all_among(const std::vector<std::string>& some, const std::vector<std::string>& classes) {
  return std::ranges::all_of(some,
                             [&](const auto& label) { return find_class(classes, label) >= 0; });
}

}  // namespace

void FitSettings::pool_claims(std::span<const System> systems, const Dataset& data) {
  for (const System& system : systems) {
    const Claims claims = find_claims(system.spec(), data);
    hidden.insert(claims.columns.begin(), claims.columns.end());
    for (const std::string& label : claims.classes) {
      if (find_same_class(data.classes, label) < 0) classes.push_back(label);
    }
  }
}

TeamData::TeamData(const SystemSpec& system, WeightedRows rows, const FitSettings& settings)
    : system_(system), data_(*rows.data), claims_(find_claims(system, data_)) {
  list_inputs(data_, settings);
  list_classes(data_, settings);
  encoder.schema.labels_like_missing = like_missing(classes);

  const auto has_own_data = [](const TeamEntry& entry) { return !entry.data.empty(); };
  const auto stand_in = std::ranges::find_if(system.team, has_own_data);
  const LearnerContext context{system, classes, encoder};
  BoundRows bound(data_, encoder.schema, rows.numbers);
  const bool learns_from_main = rows.size() > 0 || stand_in == system.team.end();
  if (learns_from_main) {
    encoder.columns = TypedColumns(encoder.schema, feature_columns_, bound);
  } else {
    const Dataset& own = own_data_of(*stand_in);
    encoder.columns =
        TypedColumns(encoder.schema, feature_columns_,
                     BoundRows(own, encoder.schema, first_rows(own.rows()), Absent::missing));
    set_of(*stand_in);
  }
  if (!system.monotone.empty()) mark_monotone();
  main_set_ = std::make_unique<TrainingSet>(context, std::move(rows), std::move(bound));
  reference_set_ = learns_from_main ? main_set_.get() : own_sets_[&*stand_in].get();
}

void TeamData::mark_monotone() {
  if (classes.size() != 2) {
    fail("{}: monotone: is for two classes, but {} has {}", system_.source, data_.source,
         classes.size());
  }
  std::vector<std::string> names;
  for (const Column& column : data_.columns) {
    if (!is_derived(column) || column.form.notation == Notation::second_of_pair)
      names.push_back(column.name);
  }
  for (const auto& [name, sign] : system_.monotone) {
    if (std::ranges::count(names, name) > 0) continue;
    fail("{}: monotone: {} has no column {}{}", system_.source, data_.source, shown(name),
         suggestion(name, names));
  }
  const std::string& named = data_.positive.empty() ? system_.decision.positive : data_.positive;
  encoder.monotone_class =
      positive_class(classes, named, rows_by_class(data_, classes), data_.source).value_or(1);
  // Most other libraries take the second class, so the user may have meant that.
  if (named.empty() && encoder.monotone_class == 0) {
    warn(fmt::format("{}: monotone: the signs are for {}, the rarer class; for {}, pass {}",
                     system_.source, shown(classes[0]), shown(classes[1]),
                     option("set", "decision.positive=" + classes[1])));
  }
  encoder.mark_monotone(system_);
}

void TeamData::list_inputs(const Dataset& data, const FitSettings& settings) {
  Schema& schema = encoder.schema = empty_schema_of(data);
  const bool needs_spellings = std::ranges::any_of(system_.team, &TeamEntry::needs_spellings);
  for (std::size_t c = 0; c < data.columns.size(); ++c) {
    const Column& column = data.columns[c];
    if (column.used && !settings.hidden.contains(c) && !claims_.columns.contains(c)) {
      schema.inputs.emplace_back(input_of(column)).needs_spellings = needs_spellings;
    }
  }
  feature_columns_ = schema.inputs.size();
  for (const std::size_t c : claims_.columns) schema.inputs.push_back(input_of(data.columns[c]));
}

void TeamData::list_classes(const Dataset& data, const FitSettings& settings) {
  classes = settings.classes;
  if (settings.classes_are == FitSettings::Classes::complete) return;
  const auto include = [&](const std::vector<std::string>& more) {
    std::ranges::copy_if(more, std::back_inserter(classes), [&](const std::string& label) {
      return find_same_class(data.classes, label) < 0;
    });
  };
  classes.insert(classes.end(), data.classes.begin(), data.classes.end());
  include(claims_.classes);
  for (const TeamEntry& entry : system_.team) {
    if (entry.data.empty()) continue;
    const std::vector<std::string>& own = own_data_of(entry).classes;
    if (!all_among(own, data.classes) && !all_among(data.classes, own)) {
      fail("{}: {}.data: has the classes {}, but {} has {}", system_.source, entry.path,
           listed(own), data.source, listed(data.classes));
    }
    include(own);
  }
  classes = sorted_classes(std::move(classes), data.label_type);
  if (classes.size() == 1 && settings.classes_are == FitSettings::Classes::added_or_unnamed)
    classes.emplace_back(unnamed_class);
  const std::size_t count = classes.size();
  if (count < 2) {
    fail(
        "{}: a system needs two classes or more, but the training rows have {} class{}; in a "
        "stream, name them all with {}",
        data.source, count, count == 1 ? "" : "es", option("classes"));
  }
  if (count > limits::classes)
    fail("{}: more than the limit of {} classes", data.source, limits::classes);
}

const Dataset& TeamData::own_data_of(const TeamEntry& entry) {
  if (!own_data_.contains(&entry))
    own_data_.emplace(&entry, read_dataset_preferring(entry.data, data_.target));
  return own_data_.at(&entry);
}

const TrainingSet& TeamData::set_of(const TeamEntry& entry) {
  if (entry.data.empty()) return *main_set_;
  std::unique_ptr<TrainingSet>& set = own_sets_[&entry];
  if (!set) {
    const Dataset& own = own_data_of(entry);
    if (!all_among(own.classes, classes)) {
      fail("{}: {}.data: has the classes {}, but the team has {}; name them all with {}",
           system_.source, entry.path, listed(own.classes), listed(classes), option("classes"));
    }
    WeightedRows rows = WeightedRows::of(own);
    BoundRows bound(own, encoder.schema, rows.numbers, Absent::missing);
    set = std::make_unique<TrainingSet>(LearnerContext{system_, classes, encoder}, std::move(rows),
                                        std::move(bound));
  }
  set->apply_frames();
  return *set;
}

std::vector<std::uint32_t> TeamData::choices_of(const TeamEntry& entry) {
  if (entry.input() == MOOT_CLAIMED_INPUT) return {};
  const bool is_named = entry.features.kind == FeatureRule::Kind::named;
  // A classifier that reads the user's columns raw gets none that Moot has derived from them.
  const bool takes_derived = entry.system || entry.transforms || entry.input() != MOOT_RAW_INPUT;
  const std::vector<Schema::Input>& inputs = encoder.schema.inputs;
  if (!is_named && entry.data.empty()) {
    RowNumbers all = first_rows(feature_columns_);
    std::erase_if(all, [&](std::uint32_t c) { return !takes_derived && is_derived(inputs[c]); });
    return all;
  }
  std::vector<std::string> known;
  for (std::size_t i = 0; i < feature_columns_; ++i) known.push_back(inputs[i].name);
  std::vector<std::uint32_t> choices;
  const auto choose = [&](const std::string& name) {
    choices.push_back(std::ranges::find(known, name) - known.begin());
    if (choices.back() < known.size()) return;
    fail("{}: {}.{}: needs the column '{}', but {} has the features {}{}", system_.source,
         entry.path, is_named ? "features" : "data", name, data_.source, listed(known),
         suggestion(name, known));
  };
  if (is_named) {
    std::ranges::for_each(entry.features.names, choose);
  } else {
    for (const Column& column : own_data_of(entry).columns) {
      if (column.used && !is_derived(column)) choose(column.name);
    }
  }
  for (std::uint32_t c = 0; c < feature_columns_ && takes_derived && is_named; ++c) {
    if (is_derived(inputs[c]) && std::ranges::count(choices, c) == 0 &&
        std::ranges::count(entry.features.names, origin_of(inputs[c])) > 0)
      choices.push_back(c);
  }
  return choices;
}

std::vector<std::uint32_t> TeamData::claimed_by(const TeamEntry& entry) const {
  std::vector<std::uint32_t> inputs;
  for (const std::size_t c : claims_.by_entry[&entry - system_.team.data()])
    inputs.push_back(feature_columns_ +
                     std::distance(claims_.columns.begin(), claims_.columns.find(c)));
  return inputs;
}

std::size_t TeamData::add_frame(SharedPreparation preparation) {
  reference_set_->fit_frame(encoder.add_preparation(std::move(preparation), {&system_, classes}));
  main_set_->apply_frames();
  return encoder.preparations.size();
}

}  // namespace moot
