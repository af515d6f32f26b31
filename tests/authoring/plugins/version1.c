/* A component of each kind in C99, which must keep building against tests/release/version1/ and
 * keep working: never adapt it to a later ABI.
 *
 * With OLDER its structs end before their optional fields, which hold traps. With NEWER they go on
 * past the host's, and it has a component of a kind that does not exist yet. */
#include <math.h>
#include <moot/abi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef STATE_VERSION
#define STATE_VERSION 1
#endif

#define PADDED(type) \
  struct {           \
    type known;      \
    char later[40];  \
  }
#define LATER "fields that a later version has added"
#ifdef NEWER
#define WHOLE(type) (sizeof(type) + 40)
#else
#define WHOLE(type) sizeof(type)
#endif
#ifdef OLDER
#define UP_TO(type, field) offsetof(type, field)
#define TRAP(type) ((type)(uintptr_t)1)
#else
#define UP_TO(type, field) WHOLE(type)
#define TRAP(type) NULL
#endif

typedef moot_status (*fit_on_block)(void*, const moot_block*, moot_error*);
typedef int32_t (*claim_column)(const void*, const char*, const char**);

enum { MOST = 64 };

/* The classifier's class totals or the updater's weights, or else the measure's neighbourhood. */
typedef struct instance {
  double numbers[MOST];
  uint32_t neighbourhood;
} instance;

static moot_status refuse(moot_error* error, const char* message) {
  snprintf(error->message, sizeof error->message, "%s", message);
  return MOOT_FAILED;
}

static moot_status create(const moot_component* component, const moot_setup* setup, void** self,
                          moot_error* error) {
  instance made = {{0}, 0};
  if (component->kind == MOOT_CONFIDENCE) {
    const PADDED(moot_neighbourhood)
        wanted = {{UP_TO(moot_neighbourhood, window), (size_t)setup->parameter(setup, "k")->number,
                   (size_t)TRAP(void*), MOOT_EUCLIDEAN, 0},
                  LATER};
    if (setup->neighbourhood(setup, &wanted.known, &made.neighbourhood, error)) return MOOT_FAILED;
  }
  if (setup->classes >= MOST) return refuse(error, "too many classes");
  *self = malloc(sizeof made);
  if (!*self) return refuse(error, "out of memory");
  memcpy(*self, &made, sizeof made);
  return MOOT_OK;
}

static moot_status save(const void* self, const moot_writer* out, moot_error* error) {
  const instance* it = self;
  return out->write(out->context, it->numbers, sizeof it->numbers) ? refuse(error, "cannot write")
                                                                   : MOOT_OK;
}

static moot_status load(void* self, uint32_t version, moot_bytes saved, moot_error* error) {
  instance* it = self;
  if (version > STATE_VERSION || saved.count != sizeof it->numbers) return refuse(error, "damaged");
  memcpy(it->numbers, saved.data, saved.count);
  return MOOT_OK;
}

/* The classifier: the classes' shares of the training rows. */

static moot_status fit(void* self, const moot_training* training, moot_error* error) {
  for (size_t r = 0; r < training->rows->count; ++r) {
    ((instance*)self)->numbers[training->labels[r]] += training->weights[r];
  }
  return MOOT_OK;
}

static moot_status predict(const void* self, const moot_rows* rows, double* degrees,
                           moot_error* error) {
  for (size_t i = 0; i < rows->count * rows->classes; ++i) {
    degrees[i] = ((const instance*)self)->numbers[i % rows->classes];
  }
  return MOOT_OK;
}

/* The measure: local accuracy. */

static moot_status score(const void* self, const moot_block* block, double* out,
                         moot_error* error) {
  PADDED(moot_neighbours) found = {{UP_TO(moot_neighbours, complete), .complete = 7}, LATER};
  const moot_neighbours* near = &found.known;
  if (block->neighbours(block, ((const instance*)self)->neighbourhood, &found.known, error)) {
    return MOOT_FAILED;
  }
  if (near->size > sizeof *near || (near->size < sizeof *near && near->complete != 7) ||
      strcmp(found.later, LATER) != 0) {
    return refuse(error, "the host wrote past the end of a struct");
  }
  for (size_t i = 0; i < block->rows * block->members && near->k > 0; ++i) {
    const uint32_t* rows = near->rows + i / block->members * near->stride;
    for (size_t j = 0; j < near->k; ++j)
      out[i] += near->hits[rows[j] * block->members + i % block->members];
    out[i] /= (double)near->k;
  }
  return MOOT_OK;
}

/* The aggregator: a mean weighted by confidence. */

static moot_status combine(const void* self, const moot_block* block, double* probabilities,
                           double* weights, moot_error* error) {
  const double* confidences = NULL;
  if (block->confidences(block, &confidences, error)) return MOOT_FAILED;
  for (size_t i = 0; i < block->rows * block->members; ++i) {
    for (size_t k = 0; k < block->classes; ++k) {
      probabilities[i / block->members * block->classes + k] +=
          confidences[i] * block->degrees[i][k];
    }
    if (weights) weights[i] = confidences[i];
  }
  return MOOT_OK;
}

/* The updater: gradient ascent from zero, in steps of 0.1. */

static moot_status add_weights(void* self, const moot_prior* prior, moot_error* error) {
  return prior->nonnegative || prior->weights > MOST ? refuse(error, "cannot take this prior")
                                                     : MOOT_OK;
}

static moot_status forecast(const void* self, const moot_terms* terms, double* p,
                            moot_error* error) {
  double sum = 0;
  for (size_t k = 0; k < terms->classes; ++k) {
    double odds = 0;
    for (size_t i = 0; i < terms->weights; ++i) {
      odds += ((const instance*)self)->numbers[i] * terms->eta[k * terms->weights + i];
    }
    sum += p[k] = exp(odds);
  }
  for (size_t k = 0; k < terms->classes; ++k) p[k] /= sum;
  return MOOT_OK;
}

static moot_status observe(void* self, const moot_terms* terms, double* p,
                           const moot_writer* payload, moot_error* error) {
  forecast(self, terms, p, error);
  return payload->write(payload->context, p, terms->classes * sizeof *p);
}

static moot_status learn(void* self, const moot_terms* terms, int32_t label, moot_time time,
                         moot_bytes payload, moot_error* error) {
  double p[MOST];
  if (payload.count != terms->classes * sizeof *p) return refuse(error, "a wrong payload");
  memcpy(p, payload.data, payload.count);
  for (size_t i = 0; i < terms->classes * terms->weights; ++i) {
    const size_t k = i / terms->weights;
    ((instance*)self)->numbers[i % terms->weights] +=
        0.1 * ((k == (size_t)label) - p[k]) * terms->eta[i];
  }
  return MOOT_OK;
}

static moot_status belief(const void* self, size_t weights, double* mean, double* deviation,
                          moot_error* error) {
  memcpy(mean, ((const instance*)self)->numbers, weights * sizeof *mean);
  memset(deviation, 0, weights * sizeof *deviation);
  return MOOT_OK;
}

static const void* table(const moot_component* component, const char* id) {
  static const PADDED(moot_classifier)
      classifier = {{UP_TO(moot_classifier, claim), MOOT_PREPARED_INPUT, MOOT_TAKES_WEIGHTS,
                     predict, fit, TRAP(claim_column)},
                    LATER};
  static const PADDED(moot_confidence)
      confidence = {{UP_TO(moot_confidence, fit), 0, 0, 1, score, TRAP(fit_on_block)}, LATER};
  static const PADDED(moot_aggregator) aggregator = {
      {UP_TO(moot_aggregator, fit), MOOT_NEEDS_CONFIDENCE, combine, TRAP(fit_on_block)}, LATER};
  static const PADDED(moot_updater)
      updater = {{WHOLE(moot_updater), add_weights, forecast, observe, learn, belief}, LATER};
  static const PADDED(moot_state) state = {{WHOLE(moot_state), STATE_VERSION, save, load}, LATER};
  const uint32_t kind = component->kind;
  if (kind == MOOT_CLASSIFIER && !strcmp(id, MOOT_CLASSIFIER_TABLE)) return &classifier;
  if (kind == MOOT_CONFIDENCE && !strcmp(id, MOOT_CONFIDENCE_TABLE)) return &confidence;
  if (kind == MOOT_AGGREGATOR && !strcmp(id, MOOT_AGGREGATOR_TABLE)) return &aggregator;
  if (kind == MOOT_UPDATER && !strcmp(id, MOOT_UPDATER_TABLE)) return &updater;
  const int remembers = kind == MOOT_CLASSIFIER || kind == MOOT_UPDATER;
  return remembers && !strcmp(id, MOOT_STATE_TABLE) ? &state : NULL;
}

const moot_plugin* moot_plugin_entry(void) {
  static const PADDED(moot_parameter)
      k = {{UP_TO(moot_parameter, names), "k", "neighbours", "5", MOOT_INTEGER, 0,
            TRAP(const char*), MOOT_INCLUSIVE, 0, 1, 0},
           LATER};
  static const moot_parameter* const parameters[] = {&k.known};
#define COMPONENT(kind, name, count)                                                          \
  {                                                                                           \
    {WHOLE(moot_component), kind, name, "for tests", count, parameters, create, free, table}, \
        LATER                                                                                 \
  }
  static const PADDED(moot_component) all[] = {
      COMPONENT(MOOT_CLASSIFIER, "c_shares", 0), COMPONENT(MOOT_CONFIDENCE, "c_accuracy", 1),
      COMPONENT(MOOT_AGGREGATOR, "c_weighted", 0), COMPONENT(MOOT_UPDATER, "c_gradient", 0),
      COMPONENT(1000, "c_future", 0)};
  static const moot_component* const components[] = {
#ifdef NEWER
      &all[4].known,
#endif
      &all[0].known, &all[1].known, &all[2].known, &all[3].known};
  static const PADDED(moot_plugin) plugin = {
      {WHOLE(moot_plugin), MOOT_ABI_VERSION, sizeof components / sizeof *components, components},
      LATER};
  return &plugin.known;
}
