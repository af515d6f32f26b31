// The start of a stream, before there is a model: the labelled rows that it will be fitted on, and
// the rows that were answered meanwhile and still wait for their labels.
#pragma once

#include <map>

#include "live/stream/named_rows.hpp"

namespace moot {

/// How many rows the warm-up of these systems takes.
std::size_t warm_up_length(std::span<const System> systems, const StreamOptions& options);

class WarmUp {
 public:
  explicit WarmUp(const StreamOptions& options);

  /// The expected ones, then the others in order of appearance.
  [[nodiscard]] const std::vector<std::string>& classes() const { return classes_; }
  [[nodiscard]] bool has_enough(std::size_t length) const {
    return examples_.size() >= length && classes_.size() >= 2;
  }
  /// Each class's share of the labels so far. It lasts until the next call.
  std::span<const double> shares();
  void add(KeptRow row, std::string_view label, double row_weight = 1);
  /// The examples as data to fit on. If there are none, `row` shows which columns there are.
  [[nodiscard]] Dataset dataset(const NamedRow& row, bool adapts) const;
  void drop_examples();

  /// Keeps a row until its label comes, which may be after the warm-up. Returns its ticket.
  std::int64_t issue(KeptRow row);
  /// Null if the ticket is not open.
  [[nodiscard]] const KeptRow* find(std::int64_t ticket) const;
  /// 0 if no row waits under this id.
  [[nodiscard]] std::int64_t ticket_of(std::string_view id) const;
  void await(std::int64_t ticket, std::string_view id);
  void weigh(std::int64_t ticket, double row_weight);
  /// The ticket must be open.
  [[nodiscard]] double weight_of(std::int64_t ticket) const { return waiting_.at(ticket).weight; }
  void close(std::int64_t ticket);
  [[nodiscard]] std::size_t open_tickets() const { return waiting_.size(); }

  void state(Archive& archive);

  void set_label_type(LabelType type) { label_type_ = type; }

 private:
  [[nodiscard]] std::int32_t class_of(std::string_view label) const;

  LabelType label_type_ = LabelType::unknown;
  struct Waiting {
    KeptRow row;
    std::string id;
    double weight = 1;
  };

  std::size_t max_pending_;
  std::vector<std::string> classes_;
  std::vector<KeptRow> examples_;
  std::vector<std::int32_t> labels_;
  std::vector<double> weights_;
  /// The weight of each class's examples together.
  std::vector<double> counts_;
  std::vector<double> shares_;

  std::int64_t last_ticket_ = 0;
  /// Tickets count down, so the oldest comes last.
  std::map<std::int64_t, Waiting> waiting_;
  std::map<std::string, std::int64_t, std::less<>> ticket_of_id_;
};

}  // namespace moot
