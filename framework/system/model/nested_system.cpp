#include "system/model/nested_system.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "system/model/model_fit.hpp"
#include "system/model/model_format.hpp"

namespace moot {
namespace {

std::vector<std::string> input_names(const MemberPlan& plan, const Schema& schema) {
  std::vector<std::string> names;
  names.reserve(plan.inputs.size());
  for (const std::uint32_t input : plan.inputs) names.push_back(schema.inputs[input].name);
  return names;
}

/// It reads the member's columns as they came, and prepares and validates them for itself, within
/// the rows that the member trains on. The fitted part of a live system is one of these, and
/// answers for each of its own members before it answers as a whole.
class NestedSystem final : public Learner {
 public:
  NestedSystem(MemberPlan plan, const LearnerContext& context, Model model)
      : plan_(std::move(plan)),
        model_(std::move(model)),
        shown_members_(plan_.member == context.system.fitted_members ? plan_.member : 0),
        learns_(model_.learns()) {
    const Schema& outer = context.encoder.schema;
    const Schema& inner = model_.schema();
    const std::string place =
        fmt::format("{}: {}.system", context.system.source, plan_.entry->path);
    if (model_.classes() != context.classes) {
      fail("{}: has the classes {}, but the team has {}", place, listed(model_.classes()),
           listed(context.classes));
    }
    std::vector<std::uint32_t> columns;
    for (const auto& found : match_columns(inner, input_names(plan_, outer), place)) {
      const Schema::Input& input = inner.inputs[columns.size()];
      if (outer.inputs[columns.emplace_back(plan_.inputs[*found])].type != input.type)
        fail("{}: reads '{}' as another type than the team does", place, input.name);
    }
    columns_ = ColumnSelection(std::move(columns), outer.inputs.size());
  }

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::single; }
  [[nodiscard]] std::size_t members() const override { return shown_members_ + 1; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const MemberPlan& plan() const override { return plan_; }
  void mark_frames(std::vector<bool>& is_read) const override { is_read[columns_frame] = true; }

  void answer(const FramedRows& input, AnswerSink& sink) const override {
    const RowsView view(input.frames[columns_frame], columns_, input.rows, sink.shape.classes);
    const Rows rows{view.abi.count, view.abi.values, view.abi.texts};
    if (shown_members_ > 0) return answer_with_members(rows, sink);
    model_.predict(rows, {.probabilities = sink.storage});
    sink.take_storage(rows.count, nullptr);
  }
  [[nodiscard]] std::size_t stored_members() const override { return members(); }

  [[nodiscard]] bool learns() const override { return learns_; }
  /// It takes the row as a step of its own stream when the label comes, so it keeps no tickets.
  void learn(const FramedRows& row, std::int32_t label, moot_time time,
             const double* row_weight) override {
    if (!learns_) return;
    const RowsView view(row.frames[columns_frame], columns_, row.rows, 0);
    for (std::size_t left = plan_.times_drawn(time); left > 0; --left) {
      const Ticket ticket = model_.observe({1, view.abi.values, view.abi.texts}).ticket;
      model_.learn_weighted(ticket, model_.classes()[label],
                            row_weight != nullptr ? *row_weight : 1);
    }
  }
  void require_room_for_class(const std::string& advice) const override {
    ModelAccess::state(model_).require_room_for_class(advice);
  }
  void add_class(const std::string& label) override { model_.add_class(label); }
  void name_last_class(const std::string& label) override { model_.add_class(label); }

  void save(Archive& archive) override {
    std::string bytes;
    SectionWriter sections(bytes, archive.version());
    save_sections(ModelAccess::state(model_), sections);
    archive(plan_, bytes);
  }

 private:
  void answer_with_members(const Rows& rows, AnswerSink& sink) const {
    const std::size_t classes = sink.shape.classes;
    const Scratch<double> degrees(rows.count * shown_members_ * classes);
    model_.predict(rows,
                   {.probabilities = sink.storage + shown_members_ * rows.count * sink.shape.width,
                    .degrees = degrees.data()});
    for (std::size_t m = 0; m < shown_members_; ++m) {
      for (std::size_t r = 0; r < rows.count; ++r)
        std::copy_n(&degrees[(r * shown_members_ + m) * classes], classes,
                    sink.storage + r * classes);
      sink.take_storage(rows.count, nullptr);
    }
    sink.take_storage(rows.count, nullptr);
  }

  MemberPlan plan_;
  Model model_;
  std::size_t shown_members_;
  /// The team's columns, in the order of the system's inputs.
  ColumnSelection columns_;
  bool learns_;
};

std::set<std::size_t> columns_besides(const std::vector<std::string>& names, const Dataset& data) {
  const std::set<std::string_view> own(names.begin(), names.end());
  std::set<std::size_t> others;
  for (std::size_t c = 0; c < data.columns.size(); ++c) {
    if (!own.contains(data.columns[c].name)) others.insert(c);
  }
  return others;
}

}  // namespace

std::unique_ptr<Learner> nested_system(MemberPlan plan, const LearnerContext& context,
                                       Model model) {
  return std::make_unique<NestedSystem>(std::move(plan), context, std::move(model));
}

const Model* nested_model_of(const Learner& learner) {
  const auto* nested = dynamic_cast<const NestedSystem*>(&learner);
  return nested != nullptr ? &nested->model() : nullptr;
}

const Model* fitted_part_of(const Model& model) {
  const Team& team = team_of(model);
  return team.spec().fitted_members == 0 ? nullptr : nested_model_of(*team.learners()[0]);
}

std::unique_ptr<Learner> fit_nested_system(MemberPlan plan, const TrainingSet& set,
                                           std::span<const double> counts, Random random) {
  const LearnerContext& context = set.context();
  const RowNumbers places = repeated_rows(counts, random);
  const WeightedRows rows = set.source().part(places);
  // Alone in its team, it is the very model that fitting it with the team's seed gives.
  const bool is_alone = context.system.members == 1 && plan.copy == 0;
  const FitSettings settings{
      is_alone ? plan.seed : plan.seed_for(Draw::instance), context.classes,
      FitSettings::Classes::complete,
      columns_besides(input_names(plan, context.encoder.schema), *rows.data)};
  Model model = fit_nested_model(*plan.entry->system, rows, settings);
  return nested_system(std::move(plan), context, std::move(model));
}

std::unique_ptr<Learner> load_nested_system(MemberPlan plan, const LearnerContext& context,
                                            Archive& archive) {
  std::string bytes;
  archive(bytes);
  SectionReader sections(bytes, archive.version());
  Model model = load_sections(*plan.entry->system, sections);
  return nested_system(std::move(plan), context, std::move(model));
}

}  // namespace moot
