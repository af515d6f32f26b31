// What members and their figures are called.
#include <charconv>

#include "core/base/fail.hpp"
#include "system/model/model_state.hpp"

namespace moot {
namespace {

const TeamEntry& entry_of_member(const Model& model, std::size_t member) {
  if (member >= model.members())
    fail<WrongCall>("the model has {} members, and none has the index {}", model.members(), member);
  return team_of(model).spec().entry_of(member);
}

bool is_swapped(const TeamEntry& entry, std::size_t member) {
  return entry.swap_labels && (member - entry.first_member) % 2 == 1;
}

}  // namespace

std::string Model::member_name(std::size_t member) const {
  const TeamEntry& entry = entry_of_member(*this, member);
  if (!entry.name.empty()) return member_label(member);
  return (entry.system ? entry.system->name() : entry.classifier.component->name) +
         (is_swapped(entry, member) ? " (swapped)" : "");
}

std::string Model::member_label(std::size_t member) const {
  const TeamEntry& entry = entry_of_member(*this, member);
  if (entry.name.empty()) return std::to_string(member + 1);
  const std::size_t within = (member - entry.first_member) / (entry.swap_labels ? 2 : 1);
  return entry.name + (entry.count > 1 ? fmt::format(" {}", within + 1) : "") +
         (is_swapped(entry, member) ? " (swapped)" : "");
}

/// An aggregator calls a member's figure "member_<number>", perhaps with more after it.
std::vector<Figure> Model::figures() const {
  constexpr std::string_view prefix = "member_";
  std::vector<Figure> figures = state_->combiner.figures();
  for (Figure& figure : figures) {
    if (!figure.name.starts_with(prefix)) continue;
    std::size_t number = 0;
    const char* end = figure.name.data() + figure.name.size();
    const char* rest = std::from_chars(figure.name.data() + prefix.size(), end, number).ptr;
    if (number == 0 || number > members() || entry_of_member(*this, number - 1).name.empty())
      continue;
    figure.name = member_label(number - 1).append(rest, end);
  }
  return figures;
}

}  // namespace moot
