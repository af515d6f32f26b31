// A fitted team, with all that turns a row into its members' outputs.
//
// A row reaches the members in several forms, called frames. Frame 0 holds the typed columns as
// they were read. Frame 1 holds the features of the default preparation, which measures and
// aggregators see too. Each later frame is what one list of `transforms` makes, for the entries
// that share that list.
#pragma once

#include "data/typed_columns.hpp"
#include "features/preparation.hpp"
#include "team/learner.hpp"

namespace moot {

/// The frames of some rows, and the memory behind them.
struct PreparedRows {
  std::vector<double> codes;
  /// For each preparation.
  std::vector<std::vector<double>> features;
  std::vector<Frame> frames;
};

/// A system needs two classes. After a warm-up with only one, the second has this name, which no
/// label can have, until the first new label takes its place.
inline constexpr std::string_view class_to_come;

/// Makes the learner for a `system` entry, which only the layer that knows whole models can do.
using NestedSystemMaker = std::unique_ptr<Learner> (*)(const LearnerPlace&,
                                                       std::vector<std::uint32_t> inputs);

/// How many times larger than usual its blocks are. A classifier that is registered in process, as
/// Python's are, may cost far more for each call than the cache could save.
std::size_t block_factor(const SystemSpec& system);

struct Team {
  static constexpr std::size_t columns_frame = 0;
  static constexpr std::size_t features_frame = 1;

  /// A preparation that is fitted once for the whole team, and what it was made from.
  struct SharedPreparation {
    /// The first entry that asked for it; unused for the default one.
    std::size_t entry = 0;
    std::vector<std::uint32_t> inputs;
    std::shared_ptr<Preparation> fitted;
  };

  Team(System described, NestedSystemMaker maker)
      : system(std::move(described)), make_nested(maker) {}

  /// The system that it was fitted for. Others with the same team key may share it.
  System system;
  NestedSystemMaker make_nested;
  std::uint64_t seed = 0;
  std::vector<std::string> classes;
  Schema schema;
  TypedColumns columns;
  /// Preparation p makes frame 1 + p.
  std::vector<SharedPreparation> preparations;
  /// For each entry, the frame that its members read.
  std::vector<std::size_t> entry_frames;
  /// Between them they stand for every member, in order.
  std::vector<std::unique_ptr<Learner>> learners;
  /// For each member: from boosting, else 1.
  std::vector<double> member_weights;
  /// False for a team from release 1.0, whose bagged members learn every row of a stream once.
  bool bags_online = true;
  /// Set if it serves only the refitted learner that starts with this member.
  std::optional<std::size_t> only_member;

  [[nodiscard]] const SystemSpec& spec() const { return system.spec(); }
  [[nodiscard]] std::size_t members() const { return spec().members; }
  /// The numbers that one member's degrees for one row take; see degrees.hpp.
  [[nodiscard]] std::size_t degree_width() const {
    return classes.size() * (spec().keeps_given_degrees ? 2 : 1);
  }
  [[nodiscard]] std::size_t frame_of(const TeamEntry& entry) const {
    return entry_frames[&entry - spec().team.data()];
  }
  [[nodiscard]] const std::vector<ColumnInfo>& columns_of(std::size_t frame) const {
    return frame == columns_frame ? columns.all() : preparations[frame - 1].fitted->columns();
  }
  /// For an entry whose frame is neither of the first two: what makes that frame.
  [[nodiscard]] const std::vector<TransformStep>& shared_transforms_of(
      const TeamEntry& entry) const {
    return entry.has_transforms ? entry.shared_transforms : spec().wide_preparation;
  }
  /// What each of its members fits for itself, behind that frame.
  [[nodiscard]] const std::vector<TransformStep>& own_transforms_of(const TeamEntry& entry) const {
    if (entry.has_transforms) return entry.own_transforms;
    if (frame_of(entry) == columns_frame && entry.input() == MOOT_PREPARED_INPUT)
      return spec().running_preparation;
    return frame_of(entry) > features_frame ? spec().wide_own_transforms : entry.own_transforms;
  }
  [[nodiscard]] std::size_t features() const { return preparations[0].fitted->width(); }
  [[nodiscard]] InstanceSetup instance_setup() const { return {&spec(), classes}; }

  /// Adds a preparation to be fitted or loaded: the default one first, then those of entries.
  Preparation& add_preparation(std::size_t entry, std::vector<std::uint32_t> inputs);
  /// The unfitted learner of one member, which reads these columns of its entry's frame.
  [[nodiscard]] std::unique_ptr<Learner> make_single(const LearnerPlace& place,
                                                     std::vector<std::uint32_t> inputs) const;
  /// Call once the learners are fitted or loaded.
  void take_stock();

  /// Makes every frame that is read. Adds the cells with an unseen category to `unseen`.
  TeamInput prepare(const Rows& rows, PreparedRows& prepared, std::size_t& unseen) const;
  void answer(const TeamInput& input, TeamOutputs& outputs) const {
    AnswerSink sink = outputs.open(input.rows.count, member_weights.size(), stored_cells_);
    for (const auto& learner : learners) learner->answer(input, sink);
  }
  /// About how many numbers a row takes on its way through a model.
  [[nodiscard]] std::size_t cells_per_row() const { return cells_per_row_; }
  /// Rows to a block, such that a block's outputs stay in the cache.
  [[nodiscard]] std::size_t block_rows() const;

  /// Those that learn online.
  [[nodiscard]] const std::vector<Learner*>& online_learners() const { return online_learners_; }
  /// True if one of them reads another frame than the features, or members may be refitted.
  [[nodiscard]] bool learns_from_columns() const { return learns_from_columns_; }
  void add_class(const std::string& label);
  [[nodiscard]] bool awaits_class() const { return classes.back() == class_to_come; }
  [[nodiscard]] std::size_t named_classes() const { return classes.size() - awaits_class(); }
  void name_last_class(const std::string& label);
  /// Appends an input, which only members that are refitted from now on will read.
  void add_late_column(const std::string& name);

 private:
  std::size_t stored_cells_ = 0;
  std::size_t cells_per_row_ = 0;
  std::vector<Learner*> online_learners_;
  bool learns_from_columns_ = false;
  /// For each frame; false if only absent members would read it.
  std::vector<bool> is_read_;
};

}  // namespace moot
