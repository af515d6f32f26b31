/* The table that each kind of component must have. Outputs belong to the caller. */
#ifndef MOOT_ABI_KINDS_H
#define MOOT_ABI_KINDS_H

#include "moot/abi/data.h"

#define MOOT_CLASSIFIER_TABLE "moot.classifier"

enum {
  MOOT_PREPARED_INPUT = 0, /* encoded, imputed and scaled features */
  MOOT_RAW_INPUT = 1,      /* the columns as they were read */
  MOOT_CLAIMED_INPUT = 2   /* the raw columns that it claims, which are then no one's features */
};
enum { MOOT_TAKES_WEIGHTS = 1 }; /* without it, the host resamples the rows instead */

typedef struct moot_classifier {
  size_t size;
  uint32_t input;
  uint32_t flags;
  /* [shared] Fills count x classes degrees, given as zeros, with finite values >= 0. The host
   * normalises them; a row left at zero is an abstention. */
  moot_status (*predict)(const void* self, const moot_rows* rows, double* degrees,
                         moot_error* error);
  /* [exclusive] Null for a model trained elsewhere. Some classes may have no row. There is at least
   * one row, unless the instance learns online. */
  moot_status (*fit)(void* self, const moot_training* training, moot_error* error);
  /* [shared] For claimed input, asked of an instance with no inputs and no classes: 1 if the column
   * is its own. If the name also names a class, points *label at that class, inside `column`. */
  int32_t (*claim)(const void* self, const char* column, const char** label);
} moot_classifier;

#define MOOT_CONFIDENCE_TABLE "moot.confidence"

enum { MOOT_STATIC = 1 }; /* the confidence does not depend on the row */

typedef struct moot_confidence {
  size_t size;
  uint32_t flags;
  double low; /* its range, finite */
  double high;
  /* [shared] Fills rows x members confidences, given as zeros. */
  moot_status (*score)(const void* self, const moot_block* block, double* confidences,
                       moot_error* error);
  /* [exclusive] Optional. The block holds all validation rows, possibly none. */
  moot_status (*fit)(void* self, const moot_block* validation, moot_error* error);
} moot_confidence;

#define MOOT_AGGREGATOR_TABLE "moot.aggregator"

enum { MOOT_NEEDS_CONFIDENCE = 1, MOOT_NEEDS_STATIC_CONFIDENCE = 2 };

typedef struct moot_aggregator {
  size_t size;
  uint32_t flags;
  /* [shared] Fills rows x classes, given as zeros, with finite values >= 0, which the host
   * normalises; zeros mean no preference. `weights` is null, or rows x members zeros for each
   * member's say in the answer. */
  moot_status (*combine)(const void* self, const moot_block* block, double* probabilities,
                         double* weights, moot_error* error);
  /* [exclusive] Optional. The block holds all validation rows, possibly none. */
  moot_status (*fit)(void* self, const moot_block* validation, moot_error* error);
} moot_aggregator;

#define MOOT_UPDATER_TABLE "moot.updater"

/* An updater holds a belief about weights b in p(k) = softmax_k(b . eta_k). */
typedef struct moot_terms {
  size_t size;
  size_t classes;
  size_t weights;
  const double* eta; /* classes x weights; the row of class 0 is zero */
} moot_terms;

typedef struct moot_prior {
  size_t size;
  size_t weights;
  const double* mean;
  double variance;    /* of each weight, independently */
  size_t nonnegative; /* this many leading weights must stay >= 0; fail if that cannot be done */
} moot_prior;

typedef struct moot_updater {
  size_t size;
  /* [exclusive] Appends weights to the belief, which starts empty. */
  moot_status (*add_weights)(void* self, const moot_prior* prior, moot_error* error);
  /* [shared] Writes one probability per class: those that observe would give for the next step. */
  moot_status (*predict)(const void* self, const moot_terms* terms, double* probabilities,
                         moot_error* error);
  /* [exclusive] Takes one step of the walk and predicts. What it writes comes back in learn. */
  moot_status (*observe)(void* self, const moot_terms* terms, double* probabilities,
                         const moot_writer* payload, moot_error* error);
  /* [exclusive] Labels may come late, out of order or never. The payload is not aligned, and may
   * date from before the label's class was added. */
  moot_status (*learn)(void* self, const moot_terms* terms, int32_t label, moot_time time,
                       moot_bytes payload, moot_error* error);
  /* [shared] The mean and standard deviation of each of the `weights` weights. */
  moot_status (*belief)(const void* self, size_t weights, double* mean, double* deviation,
                        moot_error* error);
} moot_updater;

#endif
