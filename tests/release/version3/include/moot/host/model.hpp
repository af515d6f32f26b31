// A fitted system: prediction, learning from a stream, and the model file.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "moot/host/dataset.hpp"
#include "moot/host/decision.hpp"
#include "moot/host/error.hpp"
#include "moot/host/system.hpp"

namespace moot {

struct FitOptions {
  std::uint64_t seed = 0;
  /// Classes to expect besides those of the data.
  std::vector<std::string> classes;
  /// Seconds; 0 for the system's own `time_limit`, if it has one. Rows and members that do not fit
  /// in it are left out, as the `sample` and `skip` keys of the model's system() then say. Fitting
  /// that system gives the same model.
  double time_limit = 0;
  /// True keeps the out-of-fold scores in the model, for describe(), if its validation has folds.
  bool score = false;
  /// Under a time limit, once this is true the fit ends as if its time were up.
  const std::atomic<bool>* finish = nullptr;
  /// Empty, or the result of Model::fit_part() for every part, which then need not be fitted.
  std::vector<std::string> parts{};
};

/// The caller's row-major buffers for a prediction. Any may be null.
struct Outputs {
  /// rows x classes. Model::decision() turns a row of them into an answer.
  double* probabilities = nullptr;
  /// rows x members; -1 where the member abstained.
  std::int32_t* votes = nullptr;
  /// rows x members; NaN in a confidence-free system.
  double* confidences = nullptr;
  /// rows x members: each member's say in the answer.
  double* weights = nullptr;
  /// rows x members x classes.
  double* degrees = nullptr;
  /// One number, raised by the count of text cells whose category was never seen in training.
  std::size_t* unseen = nullptr;
};

/// The number of an observed row, from 1.
using Ticket = std::uint64_t;

struct Observation {
  Ticket ticket = 0;
  /// Lasts until the model next changes.
  std::span<const double> probabilities;
};

/// A named figure that the aggregator reports, such as a weight. `deviation` is NaN if unknown.
struct Figure {
  std::string name;
  double value = 0;
  double deviation = 0;
};

/// Const calls change nothing and may run on several threads at once; the others need it alone.
class Model {
 public:
  /// The data may have no rows if every member is trained elsewhere or learns online.
  static Model fit(const System& system, const Dataset& data, const FitOptions& options = {});
  /// The members' fits fall into parts, which other processes of the same release can make.
  static std::size_t count_parts(const System& system, const Dataset& data,
                                 const FitOptions& options);
  static std::string fit_part(const System& system, const Dataset& data, const FitOptions& options,
                              std::size_t part);
  /// A checkpoint comes with the rows and labels in its journal, if it has one. Nothing is written.
  static Model load(const std::string& path, const Registry& registry);
  static Model from_bytes(std::string_view bytes, const Registry& registry);

  /// Replaces the file atomically. It holds the open tickets too, so it is also a checkpoint.
  void save(const std::string& path) const;
  [[nodiscard]] std::string bytes() const;

  [[nodiscard]] const System& system() const;
  [[nodiscard]] const Schema& schema() const;
  [[nodiscard]] const std::vector<std::string>& classes() const;
  [[nodiscard]] std::size_t members() const;
  /// The `name` of its entry, or else the type of its classifier, such as "qda".
  [[nodiscard]] std::string member_name(std::size_t member) const;
  /// The `name` of its entry, or else its number from 1.
  [[nodiscard]] std::string member_label(std::size_t member) const;
  /// The index of the class that any spelling of a label names; -1 if there is none.
  [[nodiscard]] std::int32_t find_class(std::string_view label) const;
  /// False if no label can change its answers.
  [[nodiscard]] bool learns() const;
  [[nodiscard]] std::vector<Figure> figures() const;

  void predict(const Rows& rows, const Outputs& outputs) const;
  /// rows x classes probabilities. A Dataset's columns are matched by name.
  [[nodiscard]] std::vector<double> predict(const Rows& rows) const;
  [[nodiscard]] std::vector<double> predict(const Dataset& data) const;

  /// How it turns probabilities into answers and sets, as its system's `decision` asks.
  [[nodiscard]] const DecisionRule& decision() const;
  /// Returns the model's rule with these changes. A coverage needs a model that was fitted with
  /// `decision.coverage`.
  [[nodiscard]] DecisionRule decision(const DecisionOptions& options) const;

  /// Warns of categories that training lacked, and of columns that are far out of range or newly
  /// full of gaps. `source` names the rows. With `unseen` 0, as predict() counts it, it is quick.
  void warn_of_inputs(const Rows& rows, const std::string& source, std::size_t unseen = 1) const;

  /// Predicts one row and takes one step of the stream. `unseen` is as in Outputs. A system with
  /// the key `live` gains its further members at the first step.
  Observation observe(const Rows& row, std::size_t* unseen = nullptr);
  /// Learns the label of an observed row, at any later time. False if the ticket is not open. A new
  /// class is appended; if a component cannot do that, it throws and nothing has changed.
  bool learn(Ticket ticket, std::string_view label);
  /// Learns the label of a row that counts `row_weight` times.
  bool learn_weighted(Ticket ticket, std::string_view label, double row_weight);
  /// Closes a ticket whose label will never come.
  void discard(Ticket ticket);
  /// Appends a class unless it is known, as learn() would, and returns its index.
  std::size_t add_class(std::string_view label);
  /// What observe() answered; empty if the ticket is not open.
  [[nodiscard]] std::span<const double> issued(Ticket ticket) const;
  /// Past this many open tickets (100,000 unless set) the oldest expire.
  void set_ticket_limit(std::size_t limit);
  [[nodiscard]] std::uint64_t steps() const;
  /// How often its `drift` detector has signalled that the error has risen.
  [[nodiscard]] std::uint64_t drifts() const;
  [[nodiscard]] std::size_t open_tickets() const;
  [[nodiscard]] std::uint64_t expired_tickets() const;

  Model(Model&& other) noexcept;
  Model& operator=(Model&& other) noexcept;
  ~Model();

 private:
  struct State;
  friend struct ModelAccess;
  explicit Model(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// True if the file starts as a model does.
bool is_model_file(const std::string& path);

}  // namespace moot
