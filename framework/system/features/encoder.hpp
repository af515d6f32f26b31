// All that turns a row of a table into the forms that members read, which are called frames.
//
// Frame 0 holds the typed columns as they were read. Each later frame is what one preparation makes
// of them, for all the members that share it. In a whole team, frame 1 holds the features of the
// default preparation, which measures and aggregators see too.
#pragma once

#include "data/typed_columns.hpp"
#include "system/features/preparation.hpp"

namespace moot {

inline constexpr std::size_t columns_frame = 0;
inline constexpr std::size_t features_frame = 1;

/// Some rows in every frame, by the frames' numbers.
struct FramedRows {
  const Frame* frames;
  RowRange rows;

  [[nodiscard]] FramedRows part(std::size_t first, std::size_t count) const {
    return {frames, rows.part(first, count)};
  }
};

/// The memory behind the frames of some rows.
struct FrameBuffers {
  std::vector<double> codes;
  /// The cells of frame 1 + p are at place p.
  std::vector<std::vector<double>> features;
  SparseStore sparse;
  std::vector<Frame> frames;
};

/// A preparation that is fitted once for all who read its frame, and what it was made from.
struct SharedPreparation {
  TransformChain transforms;
  std::uint64_t seed = 0;
  /// The typed columns that the preparation reads.
  std::vector<std::uint32_t> inputs;
  std::shared_ptr<Preparation> fitted;
  /// False if no member that the model has reads its frame, which is then not made.
  bool is_read = true;
};

struct Encoder {
  Schema schema;
  TypedColumns columns;
  /// Preparation p makes frame 1 + p.
  std::vector<SharedPreparation> preparations;
  /// The class whose probability the system's `monotone` speaks of.
  std::size_t monotone_class = 1;

  [[nodiscard]] std::size_t frames() const { return 1 + preparations.size(); }
  [[nodiscard]] const std::vector<ColumnInfo>& columns_of(std::size_t frame) const {
    return frame == columns_frame ? columns.all() : preparations[frame - 1].fitted->columns();
  }

  /// The features are counted in that frame.
  [[nodiscard]] TableShape shape_for(const TeamEntry& entry, std::size_t frame, std::size_t rows,
                                     std::size_t classes) const;

  /// Marks the columns that the system's `monotone` names, and those derived from them.
  void mark_monotone(const SystemSpec& system);
  /// Adds the preparation of the next frame, which is then to be fitted or loaded.
  Preparation& add_preparation(SharedPreparation wanted, const InstanceSetup& setup);
  /// Appends an input that no preparation reads.
  void add_late_column(const std::string& name);
  void each_instance(const std::function<void(Instance&)>& visit) const;

  /// Makes every frame that is read. Adds the cells with an unseen category to `unseen`.
  FramedRows encode(const Rows& rows, std::size_t classes, FrameBuffers& buffers,
                    std::size_t& unseen) const;

  /// Gives each input its profile. The data must have rows.
  void add_profiles(const Dataset& training);

  // Saving and loading. `setup` has the system and its classes.
  void transfer_columns(Archive& archive, const std::vector<std::string>& classes);
  void transfer_preparations(Archive& archive, const InstanceSetup& setup);
  /// Loads the state of the next frame's preparation.
  void load_preparation(Archive& archive, SharedPreparation stored, const InstanceSetup& setup);
};

/// The part of a schema that every model format has.
void transfer_names_and_types(Archive& archive, Schema& schema);

}  // namespace moot
