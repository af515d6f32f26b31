// Predicting, deciding, and learning by ticket.
#include <algorithm>

#include "base/current_call.hpp"
#include "base/fail.hpp"
#include "capi/boundary.hpp"
#include "moot/host/decision.hpp"

namespace moot::capi {
namespace {

Rows rows_for(const Model& model, const moot_rows& rows) {
  const std::size_t inputs = model.schema().inputs.size();
  if (rows.columns != inputs)
    fail<WrongCall>("the rows have {} columns, but the model reads {}", rows.columns, inputs);
  if (rows.classes != model.classes().size()) {
    fail<WrongCall>("the call expects {} classes, but the model has {}", rows.classes,
                    model.classes().size());
  }
  // Release 1.0 never read `size` here, so a program may have left it 0.
  const bool has_texts = rows.size == 0 || MOOT_HAS(moot_rows, &rows, texts);
  return {rows.count, rows.values, has_texts ? rows.texts : nullptr};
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

moot_failure* moot_model_warn_of_inputs(const moot_model* model, const moot_rows* rows,
                                        const char* source, size_t unseen) {
  return reading(model, [&](const moot::Model& held) {
    held.warn_of_inputs(rows_for(held, *rows), source, unseen);
  });
}

moot_failure* moot_model_explain(const moot_model* model, const moot_rows* rows,
                                 double* probabilities, int32_t* votes, double* confidences,
                                 double* weights) {
  return reading(model, [&](const moot::Model& held) {
    held.predict(rows_for(held, *rows), {probabilities, votes, confidences, weights});
  });
}

moot_failure* moot_decide(const double* probabilities, size_t rows, size_t classes,
                          double reject_below, const double* loss, int32_t* answers) {
  return moot::capi::attempt([&] {
    moot::DecisionRule rule{reject_below};
    if (loss != nullptr) rule.loss.assign(loss, loss + classes * classes);
    for (std::size_t r = 0; r < rows; ++r) {
      const auto answer = rule.decide({probabilities + r * classes, classes});
      answers[r] = answer ? static_cast<std::int32_t>(*answer) : -1;
    }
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
    const double* weights = MOOT_HAS(moot_rows, rows, row_weights) ? rows->row_weights : nullptr;
    for (std::size_t r = 0; r < all.count; ++r) {
      moot::check_interrupt();
      const auto label = static_cast<std::size_t>(labels[r]);
      if (label >= classes.count) moot::fail("row {} has no class", r + 1);
      const std::size_t start = r * rows->columns;
      const moot::Rows row{1, all.values ? all.values + start : nullptr,
                           all.texts ? all.texts + start : nullptr};
      held.learn_weighted(held.observe(row).ticket, classes.items[label],
                          weights != nullptr ? weights[r] : 1);
    }
  });
}

int32_t moot_model_learns(const moot_model* model) {
  const std::shared_lock lock(model->mutex);
  return model->model.learns() ? 1 : 0;
}

moot_failure* moot_model_set_ticket_limit(moot_model* model, size_t limit) {
  return changing(model, [&](moot::Model& held) { held.set_ticket_limit(limit); });
}
