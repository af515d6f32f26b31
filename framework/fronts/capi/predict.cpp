// Predicting, deciding, and learning by ticket.
#include <algorithm>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "fronts/capi/boundary.hpp"
#include "moot/host/reasons.hpp"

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

moot_failure* moot_model_degrees(const moot_model* model, const moot_rows* rows, double* degrees) {
  return reading(model, [&](const moot::Model& held) {
    held.predict(rows_for(held, *rows), {.degrees = degrees});
  });
}

moot_failure* moot_model_reasons_with_words(const moot_model* model, const moot_rows* rows,
                                            size_t count, size_t* inputs, double* effects,
                                            moot_buffer* words) {
  return reading(model, [&](const moot::Model& held) {
    const bool has_words = words != nullptr && moot::has_words_as_reasons(held);
    std::vector<std::string> all;
    for (moot::Reason& reason :
         moot::find_reasons(held, rows_for(held, *rows), count, held.decision())) {
      *inputs++ = reason.input;
      *effects++ = reason.effect;
      if (has_words) all.push_back(std::move(reason.words));
    }
    if (words != nullptr) *words = moot::capi::list_buffer(all);
  });
}

moot_failure* moot_model_reasons(const moot_model* model, const moot_rows* rows, size_t count,
                                 size_t* inputs, double* effects) {
  if (count <= rows->columns)
    return moot_model_reasons_with_words(model, rows, count, inputs, effects, nullptr);
  return moot::capi::attempt([&] {
    moot::fail<moot::WrongCall>("the model has only {} columns to give as reasons", rows->columns);
  });
}

moot_failure* moot_model_decide(const moot_model* model, const moot_decision* changes,
                                const double* probabilities, size_t rows, size_t classes,
                                int32_t* answers, uint8_t* sets) {
  return reading(model, [&](const moot::Model& held) {
    if (classes != held.classes().size())
      moot::fail<moot::WrongCall>("the model has {} classes, not {}", held.classes().size(),
                                  classes);
    const auto given =
        changes != nullptr ? moot::copy_sized<moot_decision>(changes) : moot_decision{};
    moot::DecisionOptions options{.by_class = given.by_class != 0};
    if (given.reject_below != nullptr) options.reject_below = *given.reject_below;
    if (given.loss != nullptr) options.loss.assign(given.loss, given.loss + classes * classes);
    if (given.loss_file != nullptr)
      options.loss = moot::read_loss_matrix(given.loss_file, held.classes());
    if (given.coverage != nullptr) options.coverage = *given.coverage;
    const moot::DecisionRule rule = held.decision(options);
    if (sets != nullptr && !rule.gives_sets())
      moot::fail<moot::WrongCall>("the model gives sets only for a {}", moot::option("coverage"));
    for (std::size_t r = 0; r < rows; ++r) {
      const auto answer = rule.decide({probabilities + r * classes, classes});
      answers[r] = answer ? static_cast<std::int32_t>(*answer) : -1;
    }
    for (std::size_t i = 0; sets != nullptr && i < rows * classes; ++i)
      sets[i] = rule.in_set(i % classes, probabilities[i]) ? 1 : 0;
  });
}

int32_t moot_model_decides(const moot_model* model) {
  return model->model.decision().changes_answers() ? 1 : 0;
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
  bool learns = false;
  moot_failure_free(reading(model, [&](const moot::Model& held) { learns = held.learns(); }));
  return learns ? 1 : 0;
}

moot_failure* moot_model_set_ticket_limit(moot_model* model, size_t limit) {
  return changing(model, [&](moot::Model& held) { held.set_ticket_limit(limit); });
}
