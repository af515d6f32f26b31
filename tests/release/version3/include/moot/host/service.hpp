// A model that many threads share, and that loses nothing it has acknowledged: `moot serve`.
#pragma once

#include <optional>

#include "moot/host/binding.hpp"
#include "moot/host/model.hpp"

namespace moot {

struct ServiceOptions {
  /// With one the service learns, and goes on from it if it exists. The journal is beside it.
  std::string checkpoint;
  /// Observed rows and learnt labels between checkpoints.
  std::uint64_t checkpoint_every = 10'000;
  /// The most rows that may await a label, as in StreamOptions.
  std::optional<std::size_t> max_pending;
  std::vector<std::string> classes;
};

/// The service cannot do this now, through no fault of the call: its disk is full, for instance.
class Unavailable : public Failure {
 public:
  using Failure::Failure;
};

/// Any thread may call it at any time. Predictions run side by side; what changes the model takes
/// its turn, and meanwhile they go on from the last whole state. A call that throws BadInput has
/// changed nothing.
///
/// A row is a JSON object, and means what it would as a line of a JSON Lines file.
class Service {
 public:
  struct Answers {
    std::vector<std::string> classes;
    /// rows x classes.
    std::vector<double> probabilities;
    /// The model's saved decision, which turns those into answers and sets.
    DecisionRule decision;
    /// Of inputs that rows lack while they have keys that the model does not know.
    std::vector<std::string> warnings;
  };

  struct Label {
    std::string id;
    std::string label;
  };

  /// The model as it is now. Learning can add to both lists.
  struct Signature {
    std::vector<Schema::Input> inputs;
    std::vector<std::string> classes;
    bool gives_sets = false;
    /// False if no label can change its answers, so that labels are only scored.
    bool learns = false;
  };

  /// One column of the latest rows against the model's profile, as in `moot drift`.
  struct ColumnDrift {
    std::string column;
    double distance = 0;
    bool is_shifted = false;
    double missing_share = 0;
  };

  /// With a checkpoint, the counts and scores go on across restarts.
  struct Status {
    std::uint64_t observed = 0;
    std::uint64_t learnt = 0;
    std::uint64_t pending = 0;
    std::uint64_t expired = 0;
    std::uint64_t drifts = 0;
    /// These scores are of the answers that observe() gave, over the latest 1,000 labels. NaN
    /// without any.
    std::uint64_t scored = 0;
    double accuracy = 0;
    double log_loss = 0;
    /// Cells whose category the model did not know, since this object was made.
    std::uint64_t unseen_categories = 0;
    /// Over the latest 1,000 to 2,000 rows that it has answered. Empty before the first, and for a
    /// model that has no profile.
    std::vector<ColumnDrift> columns;
    /// The labels that have found their rows. They are also `learnt` if the model learns.
    std::uint64_t labelled = 0;
  };

  /// `model` is the path of a model file.
  Service(const std::string& model, const Registry& registry, const ServiceOptions& options = {});
  ~Service();

  /// `absent` says what becomes of an input for which a row has no key.
  [[nodiscard]] Answers predict(std::span<const std::string> rows,
                                Absent absent = Absent::missing) const;
  /// Predicts the rows, which then wait for their labels. They are on the disk when it returns.
  Answers observe(std::span<const std::string> rows, std::span<const std::string> ids);
  /// Returns how many of the labels found a row waiting. They are on the disk by then. Those that
  /// this call has made classes are written to `new_classes`, if it is given.
  std::size_t learn(std::span<const Label> labels, std::vector<std::string>* new_classes = nullptr);

  /// Writes the checkpoint, and empties the journal.
  void save();
  /// Reads the model file again, in a service that does not learn. If that throws, the old model
  /// stays.
  void reload();

  [[nodiscard]] bool learns() const;
  /// False once the disk has failed in a way that only a restart can mend.
  [[nodiscard]] bool is_ready() const;
  [[nodiscard]] Signature signature() const;
  [[nodiscard]] Status status() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Python's json module writes a missing number as NaN, which JSON lacks. This makes each a null.
std::string with_nan_as_null(std::string_view json);

}  // namespace moot
