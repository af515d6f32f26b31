// A fitted team: a list of learners, and the encoder whose frames they read.
#pragma once

#include "system/team/learner.hpp"

namespace moot {

/// A system needs two classes. After a warm-up with only one, the second has this name, which no
/// label can have, until the first new label takes its place.
inline constexpr std::string_view unnamed_class;

class Team {
 public:
  /// It has no members until set_learners().
  Team(System described, std::uint64_t team_seed, std::vector<std::string> labels, Encoder fitted)
      : system(std::move(described)),
        seed(team_seed),
        classes(std::move(labels)),
        encoder(std::move(fitted)) {}

  /// The system that it was fitted for. Others with the same team key may share it.
  System system;
  std::uint64_t seed;
  std::vector<std::string> classes;
  Encoder encoder;
  /// Each member's weight from boosting, or else 1.
  std::vector<double> member_weights;

  /// Between them they stand for every member, in order.
  [[nodiscard]] const Learners& learners() const { return learners_; }
  void set_learners(Learners learners);
  void replace_learner(std::size_t index, std::shared_ptr<Learner> learner);

  [[nodiscard]] const SystemSpec& spec() const { return system.spec(); }
  [[nodiscard]] LearnerContext context() const { return {spec(), classes, encoder}; }
  [[nodiscard]] std::size_t members() const { return spec().members; }
  [[nodiscard]] DegreeShape degree_shape() const { return {spec(), classes.size()}; }
  /// The width of the default preparation.
  [[nodiscard]] std::size_t features() const { return encoder.columns_of(features_frame).size(); }

  /// Encodes the rows into `buffers`, and has every member answer them. Adds the cells with an
  /// unseen category to `unseen`.
  void answer(const Rows& rows, FrameBuffers& buffers, TeamOutputs& outputs,
              std::size_t& unseen) const {
    const FramedRows input = encoder.encode(rows, classes.size(), buffers, unseen);
    AnswerSink sink = outputs.open(rows.count, members(), stored_members_, degree_shape());
    for (const auto& learner : learners_) learner->answer(input, sink);
  }
  /// About how many numbers a row takes on its way through a model.
  [[nodiscard]] std::size_t cells_per_row() const;
  /// Rows to a block, such that a block's outputs stay in the cache.
  [[nodiscard]] std::size_t block_rows() const;

  /// The learners that go on learning along a stream.
  [[nodiscard]] const std::vector<Learner*>& online_learners() const { return online_learners_; }
  /// True if one of them reads another frame than the features, or members may be refitted.
  [[nodiscard]] bool learns_from_columns() const { return learns_from_columns_; }

  void add_class(const std::string& label);
  [[nodiscard]] bool has_unnamed_class() const { return classes.back() == unnamed_class; }
  [[nodiscard]] std::size_t named_classes() const { return classes.size() - has_unnamed_class(); }
  void name_last_class(const std::string& label);

 private:
  /// Works out the members below from the learners.
  void index_learners();

  Learners learners_;
  std::size_t stored_members_ = 0;
  std::vector<Learner*> online_learners_;
  bool learns_from_columns_ = false;
};

}  // namespace moot
