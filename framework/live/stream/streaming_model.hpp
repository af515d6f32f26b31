// Drives a model along a stream whose labels may be late: it holds labels back for the delay, finds
// rows by their ids, and scores each answer when its label comes. What it is waiting for goes into
// the model's file, so that a checkpoint resumes exactly.
#pragma once

#include <deque>
#include <map>

#include "data/row_weights.hpp"
#include "live/stream/stream_score.hpp"
#include "moot/host/stream.hpp"
#include "system/model/model_parts.hpp"

namespace moot {

struct StrayCell {
  std::string key;
  std::string text;
  void state(Archive& archive) { archive(key, text); }
};
using StrayCells = std::vector<StrayCell>;

class StreamingModel {
 public:
  StreamingModel(Model model, const StreamOptions& options);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const StreamScore& score() const { return score_; }
  [[nodiscard]] std::uint64_t delay() const { return delay_; }
  [[nodiscard]] bool holds_labels() const { return !held_.empty(); }
  /// The cells so far whose category training did not have.
  [[nodiscard]] std::size_t unseen() const { return unseen_; }
  /// The rows that were given up for a later one with the same id.
  [[nodiscard]] std::uint64_t repeated_ids() const { return repeated_ids_; }
  /// The name of a file's column of ids; empty if there is none. A checkpoint keeps it.
  [[nodiscard]] const std::string& id_column() const { return id_column_; }
  void set_id_column(std::string name) { id_column_ = std::move(name); }
  /// The name of a file's column of row weights, which a checkpoint keeps too.
  [[nodiscard]] const std::string& weight_column() const { return weight_column_; }
  void set_weight_column(std::string name) { weight_column_ = std::move(name); }
  /// Gives the no-change baseline the last label of the warm-up.
  void set_latest_label(std::string label) { latest_ = std::move(label); }

  /// False if the model does not take it.
  bool add_late_column(const std::string& name);
  void weigh_classes(ClassWeights weights) { class_weights_ = std::move(weights); }

  /// Throws, having changed nothing, if the label is a new class that the model cannot take.
  void check_label(std::string_view label) const;

  // These do what the methods of Stream with the same names do.
  Observation observe(const Rows& row);
  bool learn(Ticket ticket, std::string_view label);
  void weigh(Ticket ticket, double row_weight);
  void await(Ticket ticket, std::string_view id);
  bool deliver(std::string_view id, std::string_view label);
  void discard(Ticket ticket);
  /// Learns a row that was answered before the model existed, so it is not scored.
  void learn_unscored(const Rows& row, std::string_view label, double row_weight);

  /// Keeps cells of a waiting row that the model has no input for. Once 20 labelled rows have had
  /// such a key, a model that adapts takes it as a new input.
  void keep_strays(Ticket ticket, StrayCells cells);

  /// What others save with the model.
  StreamNotes& notes() { return notes_of(model_); }
  /// The model, with notes of what it is waiting for.
  Model& annotated_model();

 private:
  struct Waiting {
    /// Empty if it has none.
    std::string id;
    /// The baseline's guess.
    std::string no_change;
  };

  [[nodiscard]] bool awaits_label(Ticket ticket) const;
  /// The result lasts until the next call.
  ScoredAnswer judge(Ticket ticket, std::string_view label);
  /// The row's own weight, by which it is scored. Its class's weight counts only in learning.
  [[nodiscard]] double weight_of(Ticket ticket) const;
  void teach(Ticket ticket, std::string_view label);
  void adopt_strays(Ticket ticket);
  void teach_what_is_due();
  void file_newest();
  void wait_for(Ticket ticket, Waiting waiting);
  void stop_waiting(Ticket ticket);
  void restore();

  Model model_;
  StreamScore score_;
  std::vector<double> judged_;
  std::vector<std::int32_t> judged_votes_;
  std::uint64_t repeated_ids_ = 0;
  std::size_t unseen_ = 0;
  std::uint64_t delay_ = 0;
  std::string id_column_;
  std::string weight_column_;
  std::string latest_;
  /// The labels that the delay holds back, in order of ticket.
  std::deque<std::pair<Ticket, std::string>> held_;
  std::map<Ticket, Waiting> waiting_;
  std::map<std::string, Ticket, std::less<>> ticket_of_id_;
  /// The weights of the open tickets whose rows do not count once.
  std::map<Ticket, double> row_weights_;
  ClassWeights class_weights_;
  std::map<Ticket, StrayCells> strays_;
  /// How many labelled rows have had each key that is no input.
  std::map<std::string, std::uint64_t> stray_counts_;
  /// The latest row, or 0. Most labels come before anything else happens, so it enters `waiting_`
  /// only when one does not.
  Ticket newest_ = 0;
};

}  // namespace moot
