#include "team/team_layout.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "data/labels.hpp"
#include "data/schema.hpp"
#include "data/text/read.hpp"
#include "team/draws.hpp"

namespace moot {
namespace {

bool all_among(const std::vector<std::string>& some, const std::vector<std::string>& classes) {
  return std::ranges::all_of(some,
                             [&](const auto& label) { return find_class(classes, label) >= 0; });
}

/// True if the two lists would give the same frame.
bool prepare_alike(const std::vector<TransformStep>& a, const std::vector<TransformStep>& b) {
  return std::ranges::equal(a, b, [](const TransformStep& x, const TransformStep& y) {
    return x.only_gaps == y.only_gaps && x.transform.component == y.transform.component &&
           x.transform.values == y.transform.values && x.transform.children.empty();
  });
}

}  // namespace

TeamLayout::TeamLayout(Team& team, const TeamJob& job)
    : team_(team), spec_(team.spec()), job_(job), entries_(spec_.team.size()) {
  team.seed = job.seed;
  const Claims claims = find_claims(spec_, job.data);
  const std::size_t feature_columns = settle_schema(claims);
  settle_choices(feature_columns);
  settle_classes(claims);
  fit_preparations(bind_sets(feature_columns));
  group_features();
}

/// The feature columns come first, then the claimed ones. Returns the number of the first.
std::size_t TeamLayout::settle_schema(const Claims& claims) {
  const Dataset& data = job_.data;
  Schema& schema = team_.schema = empty_schema_of(data);
  for (std::size_t c = 0; c < data.columns.size(); ++c) {
    const Column& column = data.columns[c];
    if (column.used && !job_.hidden.contains(c) && !claims.columns.contains(c)) {
      schema.inputs.emplace_back(input_of(column)).needs_spellings =
          column.type == ColumnType::number && team_.system.needs_spellings();
    }
  }
  const std::size_t feature_columns = schema.inputs.size();
  std::map<std::size_t, std::uint32_t> input_of_claimed;
  for (const std::size_t c : claims.columns) {
    input_of_claimed[c] = schema.inputs.size();
    schema.inputs.push_back(input_of(data.columns[c]));
  }
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    for (const std::size_t c : claims.by_entry[e])
      entries_[e].claimed.push_back(input_of_claimed[c]);
  }
  return feature_columns;
}

void TeamLayout::settle_choices(std::size_t feature_columns) {
  std::vector<std::string> known;
  for (std::size_t i = 0; i < feature_columns; ++i) known.push_back(team_.schema.inputs[i].name);
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    const TeamEntry& entry = spec_.team[e];
    EntryLayout& layout = entries_[e];
    const auto choose = [&](const std::string& name, const char* key) {
      layout.choices.push_back(std::ranges::find(known, name) - known.begin());
      if (layout.choices.back() < known.size()) return;
      fail("{}: {}.{}: needs the column '{}', but {} has the features {}{}", spec_.source,
           entry.path, key, name, job_.data.source, listed(known), suggestion(name, known));
    };
    if (is_left_out(entry)) continue;
    if (!entry.data.empty())
      layout.own_data = read_dataset_preferring(entry.data, job_.data.target);
    if (entry.input() == MOOT_CLAIMED_INPUT) continue;
    if (entry.features.kind == FeatureRule::Kind::named) {
      for (const std::string& name : entry.features.names) choose(name, "features");
    } else if (layout.own_data) {
      for (const Column& column : layout.own_data->columns) {
        if (column.used) choose(column.name, "data");
      }
    } else {
      layout.choices = first_rows(feature_columns);
    }
  }
}

void TeamLayout::settle_classes(const Claims& claims) {
  const Dataset& data = job_.data;
  if (job_.keeps_classes) {
    team_.classes = job_.classes;
    return;
  }
  std::vector<std::string> labels = job_.classes;
  const auto include = [&](const std::vector<std::string>& more) {
    std::ranges::copy_if(more, std::back_inserter(labels), [&](const std::string& label) {
      return find_same_class(data.classes, label) < 0;
    });
  };
  labels.insert(labels.end(), data.classes.begin(), data.classes.end());
  include(claims.classes);
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    if (!entries_[e].own_data) continue;
    const std::vector<std::string>& own = entries_[e].own_data->classes;
    if (!all_among(own, data.classes) && !all_among(data.classes, own)) {
      fail("{}: {}.data: has the classes {}, but {} has {}", spec_.source, spec_.team[e].path,
           listed(own), data.source, listed(data.classes));
    }
    include(own);
  }
  team_.classes = sorted_classes(std::move(labels), data.label_type);
  if (team_.classes.size() == 1 && job_.awaits_class) team_.classes.emplace_back(class_to_come);
  const std::size_t count = team_.classes.size();
  team_.schema.labels_like_missing = like_missing(team_.classes);
  if (count < 2) {
    fail(
        "{}: a system needs two classes or more, but the training rows have {} class{}; in a "
        "stream, name them all with {}",
        data.source, count, count == 1 ? "" : "es", option("classes"));
  }
  if (count > limits::classes)
    fail("{}: more than the limit of {} classes", data.source, limits::classes);
  for (const TeamEntry& entry : spec_.team) {
    if (entry.swap_labels && count != 2) {
      fail("{}: {}.swap_labels: is for two classes, but {} has {}", spec_.source, entry.path,
           data.source, count);
    }
  }
}

/// Returns the set that the levels and the preparations are learnt from. That is the main one; but
/// if it has no rows, as in a stream with no warm-up, it is the first file of an entry's own.
TrainingSet& TeamLayout::bind_sets(std::size_t feature_columns) {
  BoundRows main(job_.data, team_.schema, job_.rows);
  std::vector<std::optional<BoundRows>> own(entries_.size());
  std::optional<std::size_t> teacher;
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    const std::optional<Dataset>& data = entries_[e].own_data;
    if (!data) continue;
    own[e].emplace(*data, team_.schema, first_rows(data->rows()), Absent::missing);
    if (job_.rows.empty() && !teacher) teacher = e;
  }
  team_.columns = TypedColumns(team_.schema, feature_columns, teacher ? *own[*teacher] : main);
  main_set_ = std::make_unique<TrainingSet>(team_, job_.data, job_.rows, std::move(main),
                                            job_.groups, job_.weight_factors);
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    if (!own[e]) continue;
    const Dataset& data = *entries_[e].own_data;
    entries_[e].own_set =
        std::make_unique<TrainingSet>(team_, data, first_rows(data.rows()), std::move(*own[e]));
  }
  return teacher ? *entries_[*teacher].own_set : *main_set_;
}

void TeamLayout::settle_skips() {
  const std::size_t features = team_.features();
  const std::size_t classes = team_.classes.size();
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    const SkipRule& rule = spec_.team[e].skip;
    entries_[e].is_skipped = rule.always || job_.rows.size() > rule.rows ||
                             features > rule.features || classes > rule.classes ||
                             job_.rows.size() * features > rule.cells ||
                             features * classes > rule.features_by_classes;
    if (job_.only_member) entries_[e].is_skipped = is_left_out(spec_.team[e]);
  }
  if (std::ranges::all_of(entries_, &EntryLayout::is_skipped)) {
    fail("{}: team: every entry is skipped on {}, which has {} rows, {} features and {} classes",
         spec_.source, job_.data.source, job_.rows.size(), features, classes);
  }
}

/// Only an instance can tell, since it depends on the parameters.
bool TeamLayout::learns_online(const TeamEntry& entry) const {
  if (entry.classifier.component->online_classifier.size == 0) return false;
  const ColumnInfo feature{"feature"};
  InstanceSetup setup = team_.instance_setup();
  setup.inputs.push_back(&feature);
  return Instance(entry.classifier, setup, 0).is_online_classifier();
}

void TeamLayout::fit_preparations(TrainingSet& teacher) {
  const auto add = [&](std::size_t entry, std::vector<std::uint32_t> inputs) {
    Preparation& preparation = team_.add_preparation(entry, std::move(inputs));
    teacher.fit_frame(preparation);
    if (&teacher != main_set_.get()) main_set_->apply_frame(preparation);
    for (const EntryLayout& layout : entries_) {
      if (layout.own_set && layout.own_set.get() != &teacher)
        layout.own_set->apply_frame(preparation);
    }
  };
  add(0, first_rows(team_.columns.feature_columns()));
  settle_skips();
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    const TeamEntry& entry = spec_.team[e];
    if (entries_[e].is_skipped) {
      team_.entry_frames.push_back(entry.reads_raw_columns() ? Team::columns_frame
                                                             : Team::features_frame);
      continue;
    }
    const bool by_default = entry.input() == MOOT_PREPARED_INPUT && !entry.has_transforms;
    if (by_default && entry.adapts && learns_online(entry)) {
      team_.entry_frames.push_back(Team::columns_frame);
      continue;
    }
    const auto is_wide = [&](std::uint32_t c) {
      return team_.columns.all()[c].level_count() > wide_column_levels;
    };
    const bool takes_shares =
        by_default && entry.is_trained_here() && std::ranges::any_of(entries_[e].choices, is_wide);
    if (entry.shared_transforms.empty() && !takes_shares) {
      team_.entry_frames.push_back(by_default ? Team::features_frame : Team::columns_frame);
      continue;
    }
    const auto serves = [&](const Team::SharedPreparation& earlier) {
      return earlier.inputs == entries_[e].choices &&
             prepare_alike(team_.shared_transforms_of(spec_.team[earlier.entry]),
                           team_.shared_transforms_of(entry));
    };
    const std::size_t p =
        std::find_if(team_.preparations.begin() + 1, team_.preparations.end(), serves) -
        team_.preparations.begin();
    if (p == team_.preparations.size()) add(e, entries_[e].choices);
    team_.entry_frames.push_back(1 + p);
  }
}

void TeamLayout::group_features() {
  const std::size_t inputs = team_.schema.inputs.size();
  derived_.resize(1 + team_.preparations.size(), std::vector<std::vector<std::uint32_t>>(inputs));
  for (std::uint32_t c = 0; c < inputs; ++c) derived_[Team::columns_frame][c] = {c};
  for (std::size_t p = 0; p < team_.preparations.size(); ++p) {
    const std::vector<std::uint32_t>& origins = team_.preparations[p].fitted->origins();
    for (std::uint32_t c = 0; c < origins.size(); ++c) {
      auto& groups = derived_[1 + p];
      (origins[c] == Preparation::many_origins ? groups.emplace_back() : groups[origins[c]])
          .push_back(c);
    }
  }
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    if (team_.entry_frames[e] == Team::columns_frame) continue;
    const auto& groups = derived_[team_.entry_frames[e]];
    std::vector<std::uint32_t>& choices = entries_[e].choices;
    std::erase_if(choices, [&](std::uint32_t input) { return groups[input].empty(); });
    for (std::size_t input = inputs; input < groups.size(); ++input) choices.push_back(input);
  }
}

std::vector<std::uint32_t> TeamLayout::inputs(std::size_t member) const {
  const TeamEntry& entry = spec_.entry_of(member);
  const EntryLayout& layout = layout_of(entry);
  std::vector<std::uint32_t> chosen;
  for (const std::uint32_t input :
       draw_columns(entry.features, layout.choices, Random(team_.seed, Draw::columns, member))) {
    const std::vector<std::uint32_t>& columns = derived_[team_.frame_of(entry)][input];
    chosen.insert(chosen.end(), columns.begin(), columns.end());
  }
  chosen.insert(chosen.end(), layout.claimed.begin(), layout.claimed.end());
  if (chosen.empty())
    fail("{}: {}: {} has no feature for it to read", spec_.source, entry.path, job_.data.source);
  return chosen;
}

}  // namespace moot
