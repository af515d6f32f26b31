// Predicting, and learning from a stream.
#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "capi/boundary.hpp"
#include "data/row_buffer.hpp"
#include "model/model_state.hpp"

namespace moot::capi {
namespace {

Rows rows_for(const Model& model, const moot_rows& rows) {
  const std::size_t inputs = model.schema().inputs.size();
  if (rows.columns != inputs) {
    fail("the rows have {} columns, but the model reads {}", rows.columns, inputs);
  }
  if (rows.classes != model.classes().size()) {
    fail("the call expects {} classes, but the model has {}", rows.classes, model.classes().size());
  }
  return {rows.count, rows.values, rows.texts};
}

}  // namespace
}  // namespace moot::capi

using moot::capi::changing;
using moot::capi::reading;
using moot::capi::rows_for;

moot_failure* moot_model_predict(const moot_model* model, const moot_rows* rows,
                                 double* probabilities, size_t* unseen) {
  return reading(model, [&](const moot::Model& held) {
    held.predict(rows_for(held, *rows), {.probabilities = probabilities, .unseen = unseen});
  });
}

moot_failure* moot_model_explain(const moot_model* model, const moot_rows* rows,
                                 double* probabilities, int32_t* votes, double* confidences,
                                 double* weights) {
  return reading(model, [&](const moot::Model& held) {
    held.predict(rows_for(held, *rows), {probabilities, votes, confidences, weights});
  });
}

moot_failure* moot_model_observe(moot_model* model, const moot_rows* row, double* probabilities,
                                 uint64_t* ticket) {
  return changing(model, [&](moot::Model& held) {
    const moot::Observation seen = held.observe(rows_for(held, *row));
    std::ranges::copy(seen.probabilities, probabilities);
    *ticket = seen.ticket;
  });
}

moot_failure* moot_model_learn(moot_model* model, uint64_t ticket, const char* label,
                               int32_t* learnt) {
  return changing(model, [&](moot::Model& held) { *learnt = held.learn(ticket, label) ? 1 : 0; });
}

moot_failure* moot_model_update(moot_model* model, const moot_rows* rows, moot_texts classes,
                                const int32_t* labels) {
  return changing(model, [&](moot::Model& held) {
    const moot::Rows all = rows_for(held, *rows);
    for (std::size_t r = 0; r < all.count; ++r) {
      moot::check_interrupt();
      const auto label = static_cast<std::size_t>(labels[r]);
      if (label >= classes.count) moot::fail("row {} has no class", r + 1);
      held.learn(held.observe(moot::slice(all, rows->columns, r, 1)).ticket, classes.items[label]);
    }
  });
}

int32_t moot_model_learns(const moot_model* model) {
  const std::shared_lock lock(model->mutex);
  const moot::Model::State& state = model->model.state();
  return state.combiner.learns() || std::ranges::any_of(state.team->members, &moot::Member::learns);
}

moot_failure* moot_model_set_ticket_limit(moot_model* model, size_t limit) {
  return changing(model, [&](moot::Model& held) { held.set_ticket_limit(limit); });
}
