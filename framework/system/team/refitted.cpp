#include "system/team/refitted.hpp"

#include <cmath>
#include <map>

#include "data/cells.hpp"
#include "system/team/learner_file.hpp"

namespace moot {

Refitted::Refitted(Encoder own, std::shared_ptr<Learner> learner, std::size_t classes)
    : Learner(std::move(learner)), own_(std::move(own)), classes_(classes) {
  std::vector<bool> is_read(own_.frames());
  Learner::mark_frames(is_read);
  for (std::size_t p = 0; p < own_.preparations.size(); ++p)
    own_.preparations[p].is_read = is_read[1 + p];
}

std::unique_ptr<Learner> Refitted::make(const LearnerContext& team, Encoder own,
                                        std::shared_ptr<Learner> learner) {
  std::unique_ptr<Refitted> made(
      new Refitted(std::move(own), std::move(learner), team.classes.size()));
  return made->find_columns(team.encoder.schema.inputs) ? std::move(made) : nullptr;
}

bool Refitted::find_columns(const std::vector<Schema::Input>& offered) {
  std::map<std::string_view, std::uint32_t> place_of;
  for (std::uint32_t c = 0; c < offered.size(); ++c) place_of.emplace(offered[c].name, c);
  std::vector<std::uint32_t> columns;
  for (const Schema::Input& input : own_.schema.inputs) {
    const auto found = place_of.find(input.name);
    if (found == place_of.end()) return false;
    if (input.type != offered[found->second].type) {
      if (input.type == ColumnType::text) return false;
      spelled_.push_back({columns.size(), CellForm::of(input)});
    }
    columns.push_back(found->second);
  }
  columns_ = ColumnSelection(columns, offered.size());
  return !columns.empty();
}

template <class Use>
void Refitted::with_input(const FramedRows& outer, const Use& use) const {
  const RowsView view(outer.frames[columns_frame], columns_, outer.rows, 0);
  Rows rows{view.abi.count, view.abi.values, view.abi.texts};
  std::optional<Scratch<double>> numbers;
  if (!spelled_.empty() && rows.texts != nullptr) {
    const std::size_t cells = rows.count * view.abi.columns;
    std::copy_n(rows.values, cells, numbers.emplace(cells).data());
    for (const auto& [input, form] : spelled_) {
      for (std::size_t i = input; i < cells; i += view.abi.columns) {
        double value = 0;
        const bool is_number = rows.texts[i] != nullptr &&
                               read_cell(trimmed(rows.texts[i]), form, value) == Reading::number &&
                               !std::isinf(value);
        (*numbers)[i] = is_number ? value : std::nan("");
      }
    }
    rows.values = numbers->data();
  }
  const Scratch<FrameBuffers> buffers(1);
  std::size_t unseen = 0;
  use(own_.encode(rows, classes_, buffers[0], unseen));
}

void Refitted::answer(const FramedRows& input, AnswerSink& sink) const {
  with_input(input, [&](const FramedRows& own) { parts_[0]->answer(own, sink); });
}

void Refitted::learn(const FramedRows& row, std::int32_t label, moot_time time,
                     const double* row_weight) {
  with_input(row, [&](const FramedRows& own) { parts_[0]->learn(own, label, time, row_weight); });
}

void Refitted::add_class(const std::string& label) {
  own_.each_instance([&](Instance& transform) { transform.add_class(label); });
  Learner::add_class(label);
  ++classes_;
}

void Refitted::save(Archive& archive) {
  own_.transfer_columns(archive, {});
  own_.transfer_preparations(archive, {plan().system});
  Learner::save(archive);
}

std::unique_ptr<Learner> Refitted::load(Archive& archive, const LearnerContext& team,
                                        std::size_t member) {
  Encoder own;
  own.transfer_columns(archive, team.classes);
  own.transfer_preparations(archive, team.instance_setup());
  Learners parts =
      load_learners(archive, {team.system, team.classes, own}, member, LearnerKind::absent);
  archive.require(parts.size() == 1 && team.system.may_refit());
  std::unique_ptr<Learner> made = make(team, std::move(own), std::move(parts[0]));
  archive.require(made != nullptr);
  return made;
}

}  // namespace moot
