// Drives one model along a stream whose labels may be late, and keeps what it is waiting for in the
// model, so that a checkpoint resumes exactly.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "moot/host/model.hpp"

namespace moot {

/// How a prediction fared, once its label is known.
struct Verdict {
  bool right = false;
  /// Whether repeating the latest label known at the time would have been right.
  bool no_change_right = false;
  /// That was given to the label.
  double probability = 0;
};

class StreamRunner {
 public:
  /// `delay` is the number of rows for which a row's own label is held back; if absent, that of the
  /// checkpoint, else 0.
  StreamRunner(Model model, std::optional<std::uint64_t> delay);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] std::uint64_t delay() const { return delay_; }
  /// The name of the column whose cells are ids; empty if there is none. A checkpoint keeps it.
  [[nodiscard]] const std::string& id_column() const { return id_column_; }
  void set_id_column(std::string name) { id_column_ = std::move(name); }
  /// For the no-change baseline, after a warm-up.
  void set_latest_label(std::string label) { latest_ = std::move(label); }

  /// Throws, having changed nothing, if the label is a new class that the model cannot take.
  void check_label(std::string_view label) const;
  /// Predicts a row. The answer lasts until settle(), which must come next.
  std::span<const double> predict(const Rows& row, std::size_t& unseen);
  /// Takes that row's label, or if it has none its id, and learns the labels that are now due.
  std::optional<Verdict> settle(std::string_view label, std::string_view id);
  /// Learns the label of an earlier row; nothing if no row with that id is waiting.
  std::optional<Verdict> deliver(std::string_view id, std::string_view label);

  void save(const std::string& path);

 private:
  struct Waiting {
    std::string id;
    std::string no_change;
  };

  [[nodiscard]] Verdict judge(Ticket ticket, std::string_view label,
                              std::string_view no_change) const;
  void learn(Ticket ticket, std::string_view label);
  void wait_for(Ticket ticket, Waiting waiting);
  void stop_waiting(Ticket ticket);
  void restore();

  Model model_;
  std::uint64_t delay_ = 0;
  std::string id_column_;
  std::string latest_;
  std::deque<std::pair<Ticket, std::string>> held_;
  std::map<Ticket, Waiting> waiting_;
  std::map<std::string, Ticket, std::less<>> ticket_of_id_;
};

}  // namespace moot
