#include "team/team.hpp"

#include "base/limits.hpp"
#include "moot/sdk/random.hpp"

namespace moot {
namespace {

std::size_t inputs_on_offer(const Team& team, const TeamEntry& entry) {
  const bool prepared = entry.classifier.component->classifier.input == MOOT_PREPARED_INPUT;
  return prepared ? team.preparer.features() : team.schema.inputs.size();
}

void schema_state(Archive& archive, Schema& schema) {
  std::vector<std::string> names;
  std::vector<ColumnType> types;
  for (const Schema::Input& input : schema.inputs) {
    names.push_back(input.name);
    types.push_back(input.type);
  }
  archive(names, types, schema.target, schema.header, schema.missing_markers);
  if (!archive.loading()) return;
  archive.require(names.size() == types.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    archive.require(types[i] <= ColumnType::text);
    schema.inputs.push_back({names[i], types[i]});
  }
}

}  // namespace

Member Team::make_member(const TeamEntry& entry, std::size_t number,
                         std::vector<std::uint32_t> inputs) const {
  const bool prepared = entry.classifier.component->classifier.input == MOOT_PREPARED_INPUT;
  Surroundings around{&system.spec(), classes};
  for (const std::uint32_t input : inputs) {
    around.input_names.push_back(
        (prepared ? preparer.feature_names()[input] : schema.inputs[input].name).c_str());
    around.input_is_text.push_back(!prepared && schema.inputs[input].type == ColumnType::text);
  }
  for (const TeamEntry& other : system.spec().team) around.members += other.members();
  return {std::make_shared<Instance>(entry.classifier, around,
                                     Random(seed, Draw::instance, number).next()),
          std::move(inputs), inputs_on_offer(*this, entry)};
}

TeamInput Team::prepare(const Rows& rows, std::vector<double>& features,
                        std::size_t& unseen) const {
  features.resize(rows.count * preparer.features());
  unseen += preparer.apply(rows, features.data());
  return {rows, schema.inputs.size(), {features.data(), rows.count, preparer.features()}};
}

void Team::answer(const TeamInput& input, TeamOutputs& outputs) const {
  const std::size_t per_member = input.count() * classes.size();
  outputs.votes.resize(input.count() * members.size());
  outputs.degrees.resize(outputs.votes.size());
  outputs.storage.resize(per_member * std::ranges::count_if(members, &Member::needs_storage));
  AnswerSink sink{outputs.votes.data(), outputs.degrees.data(), members.size(),
                  outputs.storage.data()};
  if (input.count() == 1) {
    std::ranges::fill(outputs.storage, 0.0);
    return Member::answer_one(members, input, sink);
  }
  for (const Member& member : members) {
    member.answer(input, sink);
    ++sink.votes;
    ++sink.degrees;
    if (member.needs_storage()) sink.storage += per_member;
  }
}

std::size_t Team::cells_per_row() const {
  return preparer.features() + 3 * members.size() +
         classes.size() * std::ranges::count_if(members, &Member::needs_storage);
}

std::size_t Team::block_rows() const {
  constexpr std::size_t budget = 1 << 17;
  return 48 * std::clamp<std::size_t>(budget / cells_per_row() / 48, 1, 8);
}

void Team::state(Archive& archive) {
  archive(seed, classes, weights);
  archive.require(classes.size() >= 2 && classes.size() <= limits::classes);
  schema_state(archive, schema);
  preparer.state(archive, schema);
  std::size_t number = 0;
  for (const TeamEntry& entry : system.spec().team) {
    archive.require(!entry.swap_labels || classes.size() == 2);
    for (std::size_t i = 0; i < entry.count; ++i, number += entry.swap_labels ? 2 : 1) {
      std::vector<std::uint32_t> inputs;
      if (!archive.loading()) inputs = members[number].inputs();
      archive(inputs);
      if (archive.loading()) {
        archive.require(!inputs.empty() &&
                        std::ranges::max(inputs) < inputs_on_offer(*this, entry));
        members.push_back(make_member(entry, number, std::move(inputs)));
      }
      archive(members[number].instance());
      if (!archive.loading()) continue;
      members.back().ready(classes.size());
      if (entry.swap_labels) members.push_back(members.back().twin());
    }
  }
  archive.require(weights.size() == members.size());
}

}  // namespace moot
