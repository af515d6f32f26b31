#include "live/journal/held_labels.hpp"

namespace moot {

std::uint64_t HeldLabels::number_of(std::string_view id) const {
  const auto found = by_id_.lower_bound({id, 0});
  return found != by_id_.end() && found->first == id ? found->second : 0;
}

HeldLabels::Held HeldLabels::remove(std::uint64_t number) {
  by_id_.erase({held_.at(number).id, number});
  return std::move(held_.extract(number).mapped());
}

void HeldLabels::give_up(std::uint64_t number) {
  const Held held = remove(number);
  if (given_up_++ == 0) first_given_up_ = held.id;
}

void HeldLabels::give_up_stale() {
  while (!held_.empty() && held_.begin()->first + reach < used_) give_up(held_.begin()->first);
}

void HeldLabels::give_up_all() {
  while (!held_.empty()) give_up(held_.begin()->first);
}

void HeldLabels::count_used() {
  used_ = ++count_;
  give_up_stale();
}

void HeldLabels::hold(std::string_view id, std::string_view label) {
  for (std::uint64_t old = number_of(id); old != 0 && old <= source_start_; old = number_of(id))
    give_up(old);
  const Held& held = held_[++count_] = {std::string(id), std::string(label)};
  by_id_.emplace(held.id, count_);
  give_up_stale();
}

std::string HeldLabels::take(std::string_view id) {
  const std::uint64_t number = number_of(id);
  if (number == 0) return {};
  used_ = std::max(used_, number);
  return remove(number).label;
}

void HeldLabels::state(Archive& archive) {
  std::size_t count = held_.size();
  archive(reach, count_, used_, source_start_, count);
  for (auto& [key, held] : held_) {
    std::uint64_t number = key;
    archive(number, held.id, held.label);
  }
  while (held_.size() < count) {
    std::uint64_t number = 0;
    archive(number);
    archive.require(number > 0 && number <= count_ && !held_.contains(number));
    archive(held_[number].id, held_[number].label);
    by_id_.emplace(held_[number].id, number);
  }
}

}  // namespace moot
