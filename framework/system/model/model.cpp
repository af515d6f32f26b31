// Prediction.
#include "moot/host/model.hpp"

#include <atomic>

#include "core/base/parallel.hpp"
#include "data/input_watch.hpp"
#include "system/model/model_state.hpp"

namespace moot {

Model::Model(std::unique_ptr<State> state) : state_(std::move(state)) {}
Model::Model(Model&& other) noexcept = default;
Model& Model::operator=(Model&& other) noexcept = default;
Model::~Model() = default;

const System& Model::system() const { return state_->described; }
const Schema& Model::schema() const { return state_->team->encoder.schema; }
const std::vector<std::string>& Model::classes() const { return state_->team->classes; }
std::size_t Model::members() const { return state_->team->members(); }

void Model::predict(const Rows& rows, const Outputs& outputs) const {
  const std::size_t width = schema().inputs.size();
  std::atomic<std::size_t> unseen{0};
  parallel_chunks(rows.count, state_->team->block_rows(),
                  [&](std::size_t first, std::size_t count) {
                    const Scratch<Workspace> work(1);
                    unseen += work[0].answer(*state_->team, slice(rows, width, first, count));
                    work[0].open(state_->combiner);
                    combine_block(state_->combiner, work[0].block, outputs, first);
                  });
  if (state_->awaits_first_label && outputs.probabilities != nullptr)
    fitted_part_of(*this)->predict(rows, {.probabilities = outputs.probabilities});
  if (outputs.unseen != nullptr) *outputs.unseen += unseen;
}

std::vector<double> Model::predict(const Rows& rows) const {
  std::vector<double> probabilities(rows.count * classes().size());
  predict(rows, {.probabilities = probabilities.data()});
  return probabilities;
}

void Model::warn_of_inputs(const Rows& rows, const std::string& source, std::size_t unseen) const {
  InputWatch watch(schema(), state_->team->encoder.columns);
  watch.add(rows, unseen > 0);
  watch.warn_of_findings(source);
}

std::vector<double> Model::predict(const Dataset& data) const {
  return predict(BoundRows(data, schema()).rows());
}

}  // namespace moot
