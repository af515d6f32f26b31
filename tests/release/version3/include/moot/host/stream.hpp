// A system on a stream of rows: the warm-up, labels that come late, and running scores.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "moot/host/model.hpp"
#include "moot/host/read.hpp"

namespace moot {

struct StreamOptions {
  /// Rows to fit on first. If absent, 200, or 0 if no member trains on the stream.
  std::optional<std::size_t> warmup;
  /// learn() holds a label back for this many rows. If it is absent, the checkpoint's delay holds,
  /// or else 0.
  std::optional<std::uint64_t> delay;
  /// Past this many open tickets the oldest expire. If absent, as in the checkpoint, or 100,000.
  std::optional<std::size_t> max_pending;
  /// Classes to expect besides those of the warm-up.
  std::vector<std::string> classes;
  std::uint64_t seed = 0;
};

/// A borrowed row whose cells have names, in any order. An input that it lacks is a missing cell.
struct NamedRow {
  std::span<const char* const> names;
  /// NaN for a text or a missing cell.
  const double* values = nullptr;
  /// May be null, as may each item. Beside a number, a text is its spelling as a category.
  const char* const* texts = nullptr;
};

/// Over the rows after the warm-up whose labels have come. Each figure is NaN where it is
/// undefined.
struct StreamScores {
  std::uint64_t rows = 0;
  double accuracy = 0;
  double log_loss = 0;
  /// Of repeating the latest label that had been learnt when the row came, where there was one.
  double no_change_accuracy = 0;
  double kappa_temporal = 0;
};

/// Only one thread at a time may use a Stream.
class Stream {
 public:
  struct Answer {
    /// Rows of the warm-up count down from -1; later ones have the model's tickets.
    std::int64_t ticket = 0;
    /// One for each of classes(). It lasts until the next call.
    std::span<const double> probabilities;
  };

  /// Starts with the warm-up, which ends once it has enough labelled rows and two classes. Until
  /// then the answer is each class's share of the labels.
  explicit Stream(System system, const StreamOptions& options = {});
  /// Goes on from a model or a checkpoint.
  explicit Stream(Model model, const StreamOptions& options = {});
  /// Streams whose warm-up is this data. Side by side, they get the same features and classes.
  static std::vector<Stream> warmed_up(std::span<const System> systems, const Dataset& data,
                                       const StreamOptions& options = {});

  /// Null during the warm-up.
  [[nodiscard]] const Model* model() const;
  [[nodiscard]] const std::vector<std::string>& classes() const;
  /// The index of the class that any spelling of a label names; -1 if there is none.
  [[nodiscard]] std::int32_t find_class(std::string_view label) const;
  [[nodiscard]] StreamScores scores() const;
  /// Every metric of a comparison over the same rows, by its key; none during the warm-up.
  [[nodiscard]] std::vector<Figure> metrics(const std::string& positive = "") const;
  /// What the model is to remember of its labels. It has an effect only within the warm-up.
  void set_label_type(LabelType type);

  /// Learns nothing and takes no step. The answer lasts until the next call.
  std::span<const double> predict(const NamedRow& row);
  /// Predicts a row, which then waits for its label.
  Answer observe(const NamedRow& row);
  /// The same after the warm-up, for a row in the order of the model's inputs.
  Answer observe(const Rows& row);
  /// Observes a row and learns its label.
  void learn(const NamedRow& row, std::string_view label);
  /// Scores an observed row and learns its label. False if the ticket is not waiting for one.
  bool learn(std::int64_t ticket, std::string_view label);
  /// Makes an observed row count this many times, in the scores and in learning, when its label
  /// comes. Within the warm-up every row counts once.
  void weigh(std::int64_t ticket, double row_weight);
  /// Lets deliver() find the row. An earlier row that waits under the same id is given up.
  void await(std::int64_t ticket, std::string_view id);
  /// Learns the label of the row with this id, with no delay. False if no such row is waiting.
  bool deliver(std::string_view id, std::string_view label);
  /// Closes a ticket whose label will never come.
  void discard(std::int64_t ticket);

  /// Writes a model file that also holds the open tickets, their ids and the labels held back.
  /// There is none during the warm-up.
  void save(const std::string& path);
  /// All but its scores, at any time.
  [[nodiscard]] std::string bytes();
  /// Restores a stream from bytes(), or from the bytes of a model file. `system` is needed only
  /// within the warm-up.
  static Stream from_bytes(std::string_view bytes, const Registry& registry,
                           const std::optional<System>& system = {},
                           const StreamOptions& options = {});

  Stream(Stream&& other) noexcept;
  Stream& operator=(Stream&& other) noexcept;
  ~Stream();

  struct State;
  [[nodiscard]] State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

/// What `moot stream` takes. An empty path means no such file.
struct StreamFileOptions {
  StreamOptions stream;
  ReadOptions read;
  /// "key.path=VALUE", for the systems that are not yet fitted.
  std::vector<std::string> settings;
  /// The column that lets a later row with only this id and a label deliver that label.
  std::string id;
  /// Warns of a row that cannot be read, and goes on.
  bool skip_bad_rows = false;

  // These are for one system. The files are written as the stream goes.
  std::string output;
  std::vector<std::string> keep;
  bool explain = false;
  std::string weights;
  std::string checkpoint;
  std::uint64_t checkpoint_every = 10'000;

  /// Called once there is something to save: after the warm-up, or before it with `resume`.
  std::function<void()> on_start;
  /// Once this is true the stream ends between two rows, as if the file did.
  const std::atomic<bool>* finish = nullptr;
  /// True writes cells just as they are; see PredictOptions.
  bool verbatim = false;
  /// The key of the metric that the results lead with; empty for the accuracy.
  std::string metric;
  /// The file for a single system's drifts, changed columns, new classes and scores, as JSON Lines.
  std::string events;
  /// Goes on from the checkpoint if there is one: its outputs are cut back to where they were then,
  /// and the rows that it had seen are passed over.
  bool resume = false;
  /// If this is set, the warm-up is this share of the rows of a regular file, in place of a count.
  std::optional<double> warmup_share;
  /// A file or a pipe of `id,class` rows, for the rows that `id` names.
  std::string labels;
  /// The sweeps, in the form that load_systems() takes.
  std::vector<std::string> sweeps;
};

/// Runs systems and saved models, each named as for System::load() or Model::load(), side by side
/// over a file. Its warm-up counts rows with and without labels. Returns the results as JSON, which
/// are empty if it is to resume and has yet to finish its warm-up.
std::string stream_file(const std::vector<std::string>& systems, const Registry& registry,
                        const std::string& path, const StreamFileOptions& options = {});

/// Runs them afresh over each of several files, which write no outputs of their own. The results
/// have a comparison's ranks and tests; `control` and `rope` are as in Judging.
std::string compare_streams(const std::vector<std::string>& systems, const Registry& registry,
                            const std::vector<std::string>& paths,
                            const StreamFileOptions& options = {}, const std::string& control = "",
                            double rope = 0.01);

}  // namespace moot
