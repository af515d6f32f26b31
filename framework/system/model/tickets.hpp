// The rows of a stream that wait for their labels, in bounded memory.
#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "core/base/limits.hpp"
#include "moot/host/model.hpp"
#include "system/model/kept_degrees.hpp"
#include "system/team/team.hpp"

namespace moot {

/// What is kept of an observed row.
struct Pending {
  std::vector<double> features;
  std::vector<std::int32_t> votes;
  /// None are kept if nothing learns from them.
  KeptDegrees degrees;
  std::vector<double> probabilities;
  std::string payload;
  /// The row as it came, if a member learns from more than the features. An empty text is missing.
  std::vector<double> values;
  std::vector<std::string> texts;

  /// The columns that have come since are missing cells.
  void widen(std::size_t columns) {
    values.resize(std::max(values.size(), columns), std::nan(""));
    texts.resize(std::max(texts.size(), columns));
  }

  void state(Archive& archive) {
    archive(features, votes, degrees, probabilities, payload);
    if (archive.version() > 1) archive(values, texts);
  }
};

class Tickets {
 public:
  /// Memory for the next row, reused from closed tickets. It becomes a ticket through issue().
  Pending& draft();
  Ticket issue();
  /// Null if it is not open.
  [[nodiscard]] Pending* find(Ticket ticket) const;
  void close(Ticket ticket);

  void set_limit(std::size_t limit);
  [[nodiscard]] std::uint64_t limit() const { return limit_; }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  [[nodiscard]] std::size_t open() const { return open_; }
  [[nodiscard]] std::uint64_t expired() const { return expired_; }

  void state(Archive& archive, const Team& team);

 private:
  struct Entry {
    Ticket ticket;
    /// Null once closed.
    std::unique_ptr<Pending> pending;
  };

  [[nodiscard]] std::size_t position(Ticket ticket) const;
  void close_at(std::size_t position);
  void expire();

  /// The entries are in order of ticket. Closed ones are dropped when they come to outnumber the
  /// open ones.
  std::vector<Entry> entries_;
  /// No entry before this one is open.
  std::size_t oldest_ = 0;
  std::vector<std::unique_ptr<Pending>> spare_;
  std::size_t open_ = 0;
  std::uint64_t limit_ = limits::open_tickets;
  std::uint64_t steps_ = 0;
  std::uint64_t expired_ = 0;
};

}  // namespace moot
