#include "team/refitted.hpp"

#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "data/cells.hpp"
#include "team/team_state.hpp"

namespace moot {

Refitted::Refitted(const LearnerPlace& place, std::shared_ptr<Team> own)
    : place_(place), own_(std::move(own)) {
  if (own_ && !find_columns()) fail<Failure>("a refitted member has lost its columns");
}

std::vector<FittedMember> Refitted::fit(const FitJob& /*job*/) {
  fail<Failure>("a refitted member is fitted before it joins its team");
}

bool Refitted::find_columns() {
  const std::vector<Schema::Input>& offered = place_.team.schema.inputs;
  std::map<std::string_view, std::uint32_t> place_of;
  for (std::uint32_t c = 0; c < offered.size(); ++c) place_of.emplace(offered[c].name, c);
  std::vector<std::uint32_t> columns;
  for (const Schema::Input& input : own_->schema.inputs) {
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
void Refitted::with_input(const TeamInput& outer, const Use& use) const {
  const RowsView view(outer.frames[Team::columns_frame], columns_, outer.rows, 0);
  Rows rows{view.abi.count, view.abi.values, view.abi.texts};
  std::optional<Scratch<double>> numbers;
  if (!spelled_.empty() && rows.texts != nullptr) {
    const std::size_t cells = rows.count * view.abi.columns;
    std::copy_n(rows.values, cells, numbers.emplace(cells).data());
    for (const auto& [input, form] : spelled_) {
      for (std::size_t i = input; i < cells; i += view.abi.columns) {
        double value = 0;
        const bool is_number = rows.texts[i] != nullptr &&
                               read_cell(trimmed(rows.texts[i]), form, value) == Reading::number;
        (*numbers)[i] = is_number ? value : std::nan("");
      }
    }
    rows.values = numbers->data();
  }
  const Scratch<PreparedRows> prepared(1);
  std::size_t unseen = 0;
  use(own_->prepare(rows, prepared[0], unseen));
}

void Refitted::answer(const TeamInput& input, AnswerSink& sink) const {
  with_input(input, [&](const TeamInput& own) { inner().answer(own, sink); });
}

void Refitted::learn(const TeamInput& row, std::int32_t label, moot_time time,
                     const double* row_weight) {
  with_input(row, [&](const TeamInput& own) { inner().learn(own, label, time, row_weight); });
}

void Refitted::state(Archive& archive) {
  if (archive.loading()) {
    own_ = std::make_shared<Team>(place_.team.system, place_.team.make_nested);
    own_->only_member = place_.member;
    own_->learners.emplace_back();
  }
  transfer_columns(archive, *own_);
  archive.require(own_->classes == place_.team.classes);
  transfer_preparations(archive, *own_);
  transfer_learner(archive, own_->learners[0], {*own_, place_.member}, LearnerKind::bag);
  if (!archive.loading()) return;
  archive.require(place_.team.spec().may_refit() && find_columns());
  own_->take_stock();
}

}  // namespace moot
