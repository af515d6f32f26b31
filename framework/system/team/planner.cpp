#include "system/team/planner.hpp"

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"

namespace moot {
namespace {

/// True if the two would make the same frame, but for their seeds.
bool prepare_alike(const SharedPreparation& a, const SharedPreparation& b) {
  const auto is_same_step = [](const TransformStep& x, const TransformStep& y) {
    return x.only_gaps == y.only_gaps && x.transform.component == y.transform.component &&
           x.transform.values == y.transform.values && x.transform.children.empty();
  };
  return a.inputs == b.inputs &&
         std::ranges::equal(a.transforms.steps(), b.transforms.steps(), is_same_step);
}

/// The cells of some rows, with the indices and values of each sparse one in its place.
std::vector<double> spelled_out(std::span<const double> cells,
                                std::span<const ColumnInfo> columns) {
  std::vector<double> numbers;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!columns[i % columns.size()].is_sparse()) {
      numbers.push_back(cells[i]);
      continue;
    }
    const SparseCell features = SparseCell::in(cells[i]);
    numbers.insert(numbers.end(), features.indices.begin(), features.indices.end());
    numbers.insert(numbers.end(), features.values.begin(), features.values.end());
  }
  return numbers;
}

/// Members draw among the table's columns, and get all the features that a column has become. This
/// lists those features for each choice that has any. A feature that is made from several columns
/// is a choice of its own, as is each number that a sparse column has become.
std::vector<std::vector<std::uint32_t>> features_of_choices(
    const Encoder& encoder, std::size_t frame, std::span<const std::uint32_t> choices) {
  const std::size_t inputs = encoder.schema.inputs.size();
  std::vector<std::vector<std::uint32_t>> by_input(inputs);
  for (std::uint32_t c = 0; c < encoder.columns_of(frame).size(); ++c) {
    const std::uint32_t origin =
        frame == columns_frame ? c : encoder.preparations[frame - 1].fitted->origins()[c];
    (origin == Preparation::many_origins ? by_input.emplace_back() : by_input[origin]).push_back(c);
  }
  std::vector<std::vector<std::uint32_t>> groups;
  for (const std::uint32_t choice : choices) {
    if (!encoder.columns.all()[choice].is_sparse()) {
      groups.push_back(by_input[choice]);
      continue;
    }
    for (const std::uint32_t feature : by_input[choice]) groups.push_back({feature});
  }
  groups.insert(groups.end(), by_input.begin() + inputs, by_input.end());
  std::erase(groups, std::vector<std::uint32_t>());
  return groups;
}

}  // namespace

/// Members number their own transforms' seeds from 0, so these count on past them.
std::uint64_t Planner::shared_seed(std::size_t number) const {
  return Random(seed_, Draw::transforms, system_.members + number).next();
}

std::size_t Planner::default_frame() {
  if (!default_frame_) {
    const TransformList& list = *system_.transform_lists.at(default_lists::plain);
    const TypedColumns& columns = data_.encoder.columns;
    RowNumbers inputs = first_rows(columns.feature_columns());
    std::erase_if(inputs, [&](std::uint32_t c) { return columns.all()[c].monotone != 0; });
    default_frame_ = data_.add_frame({{&list, 0, list.steps.size()}, shared_seed(0), inputs});
  }
  return *default_frame_;
}

bool Planner::skips(const TeamEntry& entry) {
  return entry.skip.applies(data_.encoder.shape_for(entry, default_frame(), data_.main_set().rows(),
                                                    data_.classes.size()));
}

/// Only an instance can tell, since it depends on the parameters.
bool Planner::learns_online(const TeamEntry& entry) const {
  if (entry.classifier.component->online_classifier.size == 0) return false;
  const ColumnInfo feature{"feature"};
  return Instance(entry.classifier, {&system_, data_.classes, {&feature}}, 0)
      .is_online_classifier();
}

const TransformList* Planner::list_for(const TeamEntry& entry,
                                       std::span<const std::uint32_t> choices) const {
  if (entry.transforms) return entry.transforms.get();
  const auto has = [&](const auto& test) {
    return std::ranges::any_of(choices,
                               [&](auto c) { return test(data_.encoder.columns.all()[c]); });
  };
  const auto named = [&](const char* name) -> const TransformList* {
    const auto found = system_.transform_lists.find(name);
    return found != system_.transform_lists.end() ? found->second.get() : nullptr;
  };
  const bool has_sparse = has(std::mem_fn(&ColumnInfo::is_sparse));
  if (entry.input() != MOOT_PREPARED_INPUT)
    return has_sparse && !entry.takes_sparse() ? named(entry.reduction()) : nullptr;

  if (entry.takes_sparse() && has(std::mem_fn(&ColumnInfo::becomes_sparse)) &&
      named(default_lists::sparse)) {
    return named(!learns_online(entry) ? default_lists::sparse
                 : entry.adapts        ? default_lists::running_sparse
                                       : default_lists::online_sparse);
  }
  const auto is_wide = [](const ColumnInfo& column) {
    return column.level_count() > wide_column_levels || column.is_sparse();
  };
  return named(entry.adapts && learns_online(entry)      ? default_lists::running
               : entry.is_trained_here() && has(is_wide) ? default_lists::wide
                                                         : default_lists::plain);
}

/// A transform does not say whether it uses its seed. So it is fitted on a few rows under two.
bool Planner::is_random(const SharedPreparation& preparation) const {
  constexpr std::size_t enough_rows = 200;
  const TrainingSet& set = data_.reference_set();
  RowNumbers rows = first_rows(std::min(enough_rows, set.rows()));
  for (std::uint32_t& row : rows) row = row * set.rows() / rows.size();
  const auto outputs_under = [&](std::uint64_t seed) {
    Preparation trial(preparation.transforms.steps(), set.context().instance_setup(), seed,
                      data_.encoder.columns.all(), preparation.inputs);
    SparseStore store;
    const std::vector<double> cells =
        trial.fit(set.frame(columns_frame), RowRange::of(rows), picked(set.labels(), rows), {},
                  std::vector(rows.size(), 1.0), store);
    return spelled_out(cells, trial.columns());
  };
  const auto is_same_cell = [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  const CallScope quiet = without_warnings();
  try {
    return !std::ranges::equal(outputs_under(seed_), outputs_under(seed_ + 1), is_same_cell);
  } catch (const Interrupted&) {
    throw;
  } catch (const Error&) {
    // It may need more rows. If the fault is another, each member's own fit will report it.
    return true;
  }
}

void Planner::share_transforms(MemberPlan& plan, const std::vector<std::uint32_t>& choices) {
  const TeamEntry& entry = *plan.entry;
  const TransformList* list = list_for(entry, choices);
  if (list == nullptr) return;
  if (list->name == default_lists::plain) {
    plan.frame = default_frame();
    return;
  }
  plan.transforms = {list, 0, list->steps.size()};
  const SharedPreparation wanted{
      {list, 0, list->shareable()}, shared_seed(1 + (&entry - system_.team.data())), choices};
  // A frame has no texts, which the member's own transforms may need. So none is made for nothing.
  if (!Preparation::takes_any(wanted.transforms.steps(), data_.encoder.columns.all(), choices)) {
    plan.transforms.first = wanted.transforms.end < list->steps.size() ? wanted.transforms.end : 0;
    return;
  }
  const std::vector<SharedPreparation>& known = data_.encoder.preparations;
  const auto alike = std::ranges::find_if(
      known, [&](const SharedPreparation& earlier) { return prepare_alike(earlier, wanted); });
  const bool serves_several = entry.count > 1 || alike != known.end();
  if (entry.transforms && serves_several && is_random(wanted)) return;
  plan.frame = alike != known.end() ? 1 + (alike - known.begin()) : data_.add_frame(wanted);
  plan.transforms.first = wanted.transforms.end;
}

std::vector<LearnerPlan> Planner::plan(const TeamEntry& entry) {
  const std::string& table = data_.main_set().source().data->source;
  if (entry.swap_labels && data_.classes.size() != 2) {
    fail("{}: {}.swap_labels: is for two classes, but {} has {}", system_.source, entry.path, table,
         data_.classes.size());
  }
  const std::vector<std::uint32_t> choices = data_.choices_of(entry);
  const std::vector<std::uint32_t> claimed = data_.claimed_by(entry);
  MemberPlan common(system_, entry.first_member);
  common.seed = seed_;
  share_transforms(common, choices);
  const auto groups = features_of_choices(data_.encoder, common.frame, choices);

  std::vector<LearnerPlan> learners;
  for (std::size_t i = 0; i < entry.count; ++i) {
    if (i == 0 || !entry.boost) learners.emplace_back();
    MemberPlan& plan = learners.back().emplace_back(common);
    plan.member += i * entry.members() / entry.count;
    const Random random(seed_, Draw::columns, plan.member);
    for (const std::uint32_t g : draw_columns(entry.features, first_rows(groups.size()), random))
      plan.inputs.insert(plan.inputs.end(), groups[g].begin(), groups[g].end());
    plan.inputs.insert(plan.inputs.end(), claimed.begin(), claimed.end());
    if (plan.inputs.empty())
      fail("{}: {}: {} has no feature for it to read", system_.source, entry.path, table);
  }
  return learners;
}

}  // namespace moot
