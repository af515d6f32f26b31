#include "model/nested_system.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/model_format.hpp"
#include "team/single_learner.hpp"

namespace moot {
namespace {

/// It reads the member's columns as they came, and prepares and validates them for itself, within
/// the rows that the member trains on.
class NestedSystem final : public SingleLearner {
 public:
  NestedSystem(const LearnerPlace& place, std::vector<std::uint32_t> inputs)
      : SingleLearner(place, std::move(inputs)) {}

  void answer(const TeamInput& input, AnswerSink& sink) const override {
    const std::size_t classes = place_.team.classes.size();
    const RowsView view(input.frames[frame_], columns_, input.rows, classes);
    model_->predict({view.abi.count, view.abi.values, view.abi.texts},
                    {.probabilities = sink.storage});
    sink.take_storage(input.rows.count, classes, place_.team.degree_width(), nullptr);
  }
  [[nodiscard]] std::size_t stored_members() const override { return 1; }

  [[nodiscard]] bool learns() const override { return learns_; }
  /// It takes the row as a step of its own stream when the label comes, so it keeps no tickets.
  void learn(const TeamInput& row, std::int32_t label, moot_time time,
             const double* row_weight) override {
    if (!learns_) return;
    const RowsView view(row.frames[frame_], columns_, row.rows, 0);
    for (std::size_t left = times_drawn(time); left > 0; --left) {
      const Ticket ticket = model_->observe({1, view.abi.values, view.abi.texts}).ticket;
      model_->learn_weighted(ticket, model_->classes()[label],
                             row_weight != nullptr ? *row_weight : 1);
    }
  }
  void require_room_for_class(const std::string& advice) const override {
    model_->state().require_room_for_class(advice);
  }
  void add_class(const std::string& label) override { model_->add_class(label); }
  void name_last_class(const std::string& label) override { model_->add_class(label); }

  void state(Archive& archive) override {
    transfer_inputs(archive);
    std::string bytes;
    if (!archive.loading()) {
      SectionWriter sections(bytes, archive.version());
      save_sections(model_->state(), sections);
      return archive(bytes);
    }
    archive(bytes);
    SectionReader sections(bytes, archive.version());
    model_ = load_sections(*entry_.system, sections);
    archive.require(model_->classes() == place_.team.classes);
    take_model();
  }

 private:
  void train(const FitJob& job, std::vector<double> counts) override {
    const TrainingSet& set = job.set;
    const RowNumbers rows = repeated_rows(counts, resampling(job));
    // The copies of a row that was drawn twice stay in one of the system's own folds.
    std::vector<std::int32_t> groups = picked(set.groups(), rows);
    if (groups.empty() && std::ranges::adjacent_find(rows) != rows.end())
      groups.assign(rows.begin(), rows.end());

    const RowNumbers data_rows = picked(set.data_rows(), rows);
    // Alone in its team, it is the very model that fitting it with the team's seed gives.
    const bool is_alone = place_.team.members() == 1 && place_.copy == 0;
    TeamJob own{set.data(),
                data_rows,
                is_alone ? place_.team.seed : seed(Draw::instance),
                place_.team.classes,
                other_columns(set.data()),
                entry_.system->spec().needs_validation(),
                groups};
    own.keeps_classes = place_.team.awaits_class() || place_.team.only_member;
    model_ = fit_model(*entry_.system, own);
    if (model_->classes() != place_.team.classes) {
      fail("{}: {}.system: has the classes {}, but the team has {}; name them all with {}",
           place_.team.spec().source, entry_.path, listed(model_->classes()),
           listed(place_.team.classes), option("classes"));
    }
    take_model();
  }

  [[nodiscard]] std::vector<std::string> input_names() const {
    std::vector<std::string> names;
    names.reserve(inputs_.size());
    for (const std::uint32_t input : inputs_)
      names.push_back(place_.team.schema.inputs[input].name);
    return names;
  }

  [[nodiscard]] std::set<std::size_t> other_columns(const Dataset& data) const {
    const std::vector<std::string> names = input_names();
    const std::set<std::string_view> own(names.begin(), names.end());
    std::set<std::size_t> others;
    for (std::size_t c = 0; c < data.columns.size(); ++c) {
      if (!own.contains(data.columns[c].name)) others.insert(c);
    }
    return others;
  }

  void take_model() {
    const Schema& outer = place_.team.schema;
    const Schema& inner = model_->schema();
    const std::string place = fmt::format("{}: {}.system", place_.team.spec().source, entry_.path);
    std::vector<std::uint32_t> columns;
    for (const auto& found : match_columns(inner, input_names(), place)) {
      const Schema::Input& input = inner.inputs[columns.size()];
      if (outer.inputs[columns.emplace_back(inputs_[*found])].type != input.type) {
        fail("{}: reads '{}' as another type than the team does", place, input.name);
      }
    }
    columns_ = ColumnSelection(std::move(columns), outer.inputs.size());
    learns_ = model_->learns();
  }

  std::optional<Model> model_;
  /// The team's columns, in the order of the system's inputs.
  ColumnSelection columns_;
  bool learns_ = false;
};

}  // namespace

std::unique_ptr<Learner> make_nested_system(const LearnerPlace& place,
                                            std::vector<std::uint32_t> inputs) {
  return std::make_unique<NestedSystem>(place, std::move(inputs));
}

}  // namespace moot
