// Labels that have come before their rows, in bounded memory.
#pragma once

#include <map>
#include <set>

#include "core/base/limits.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

/// Labels are numbered as they come. None is wanted more than `reach` past the last that was used,
/// and none is held that lies as far before it.
class HeldLabels {
 public:
  std::uint64_t reach = limits::open_tickets;

  [[nodiscard]] bool has_room() const { return count_ < used_ + reach; }
  /// Makes room for `reach` more, when no more rows will come to use any.
  void move_on() { used_ = count_; }
  /// A label has come and found its row.
  void count_used();
  void hold(std::string_view id, std::string_view label);
  [[nodiscard]] bool has(std::string_view id) const { return number_of(id) != 0; }
  /// Removes the oldest label of this id; empty if there is none.
  std::string take(std::string_view id);
  /// Another file of labels begins. Its label for an id displaces any that is held from before.
  void start_source() { source_start_ = count_; }
  void give_up_all();

  [[nodiscard]] std::size_t size() const { return held_.size(); }
  /// The id of a label that it holds; empty if there is none.
  [[nodiscard]] std::string oldest_id() const {
    return held_.empty() ? "" : held_.begin()->second.id;
  }
  /// The labels that were given up since it was made or loaded, and the id of the first.
  [[nodiscard]] std::uint64_t given_up() const { return given_up_; }
  [[nodiscard]] const std::string& first_given_up() const { return first_given_up_; }

  void state(Archive& archive);

 private:
  struct Held {
    std::string id;
    std::string label;
  };

  /// The number of the oldest label of this id; 0 if there is none.
  [[nodiscard]] std::uint64_t number_of(std::string_view id) const;
  Held remove(std::uint64_t number);
  void give_up(std::uint64_t number);
  void give_up_stale();

  std::uint64_t count_ = 0;
  std::uint64_t used_ = 0;
  std::uint64_t source_start_ = 0;
  std::map<std::uint64_t, Held> held_;
  /// The ids point into `held_`.
  std::set<std::pair<std::string_view, std::uint64_t>> by_id_;
  std::uint64_t given_up_ = 0;
  std::string first_given_up_;
};

}  // namespace moot
