/* Optional tables, asked for by id. Their functions are required, unless marked otherwise. */
#ifndef MOOT_ABI_ABILITIES_H
#define MOOT_ABI_ABILITIES_H

#include "moot/abi/data.h"

/* Saved state. A component with no fit and no online ability needs none to be saved. */
#define MOOT_STATE_TABLE "moot.state"
typedef struct moot_state {
  size_t size;
  uint32_t version; /* of what save writes, from 1. The host never passes load a later one. */
  /* [shared] */
  moot_status (*save)(const void* self, const moot_writer* out, moot_error* error);
  /* [exclusive] The bytes are not aligned, and may be damaged: check them before trusting them. */
  moot_status (*load)(void* self, uint32_t version, moot_bytes saved, moot_error* error);
} moot_state;

/* A classifier that keeps learning. */
#define MOOT_ONLINE_CLASSIFIER_TABLE "moot.online_classifier"
typedef struct moot_online_classifier {
  size_t size;
  /* [shared] 0 if its parameters make this instance frozen; it then gets no learn. */
  int32_t (*learns)(const void* self);
  /* [exclusive] One row, in the form that predict gets. */
  moot_status (*learn)(void* self, const moot_rows* row, int32_t label, moot_time time,
                       moot_error* error);
} moot_online_classifier;

/* Since 1.1. A transform that keeps learning. Each member that learns has one of its own. */
#define MOOT_ONLINE_TRANSFORM_TABLE "moot.online_transform"
typedef struct moot_online_transform {
  size_t size;
  /* [exclusive] One row, which has already been applied. The label is -1 without MOOT_USES_LABELS.
   */
  moot_status (*learn)(void* self, const moot_rows* row, int32_t label, moot_time time,
                       moot_error* error);
} moot_online_transform;

/* A measure that keeps learning. One that only reads a windowed neighbourhood needs no such table.
 */
#define MOOT_ONLINE_CONFIDENCE_TABLE "moot.online_confidence"
typedef struct moot_online_confidence {
  size_t size;
  /* [exclusive] One labelled row, with the outputs that the members gave when it was observed. */
  moot_status (*learn)(void* self, const moot_block* row, moot_time time, moot_error* error);
} moot_online_confidence;

/* An aggregator that keeps learning. */
#define MOOT_ONLINE_AGGREGATOR_TABLE "moot.online_aggregator"
typedef struct moot_online_aggregator {
  size_t size;
  /* [exclusive] As combine, for the one row of `step`. What it writes comes back in learn. */
  moot_status (*observe)(void* self, const moot_block* row, uint64_t step, double* probabilities,
                         const moot_writer* payload, moot_error* error);
  /* [exclusive] Labels may come late, out of order or never. The payload is not aligned, and may
   * date from before the label's class was added. */
  moot_status (*learn)(void* self, const moot_block* row, moot_time time, moot_bytes payload,
                       moot_error* error);
  /* [shared] Since 1.1; optional. 0 if this instance is frozen; it then gets neither call. */
  int32_t (*learns)(const void* self);
} moot_online_aggregator;

/* Appending a class in mid-stream. A measure or aggregator with no fit and no online ability needs
 * no such table. */
#define MOOT_CLASSES_TABLE "moot.classes"
typedef struct moot_classes {
  size_t size;
  /* [shared] 0 if this instance cannot. Asked of all components before any is changed. */
  int32_t (*can_add)(const void* self);
  /* [exclusive] */
  moot_status (*add)(void* self, const char* label, moot_error* error);
} moot_classes;

/* Since 1.1. A measure or aggregator that can forget what it has learnt about one member. */
#define MOOT_MEMBERS_TABLE "moot.members"
typedef struct moot_members {
  size_t size;
  /* [exclusive] Another classifier has taken this member's place. */
  moot_status (*reset)(void* self, size_t member, moot_error* error);
} moot_members;

/* A classifier, such as a tree, whose every answer is a row of a fixed table. The host then
 * normalises the table once and copies no degrees. */
#define MOOT_LOOKUP_TABLE "moot.lookup"
typedef struct moot_lookup {
  size_t size;
  /* [shared] After fit or load: rows x classes degrees, valid until the next exclusive call. */
  const double* (*answers)(const void* self, size_t* rows, size_t* classes);
  /* [shared] The row of the table that predict would give for each input row. */
  moot_status (*locate)(const void* self, const moot_rows* rows, uint32_t* found,
                        moot_error* error);
} moot_lookup;

/* Since 1.2. A classifier that trains in steps, such as rounds or epochs, and stops early. With
 * this table the host can choose one length for all the fold copies of a member, so that no copy is
 * fitted to the fold that scores it. Both are called after a fit with moot_training.is_cut_later.
 */
#define MOOT_STOPPING_CURVE_TABLE "moot.stopping_curve"
typedef struct moot_stopping_curve {
  size_t size;
  /* [shared] The summed, weighted loss on the stopping rows after 0, 1, 2... steps, for as long as
   * it has trained. Valid until the next exclusive call. */
  const double* (*losses)(const void* self, size_t* count);
  /* [exclusive] Goes back to how it was after that many steps, which are fewer than `count`, or 0.
   * This comes once, and before any prediction. */
  moot_status (*cut)(void* self, size_t steps, moot_error* error);
} moot_stopping_curve;

/* Named figures about the present state, such as an aggregator's weights. */
#define MOOT_DIAGNOSTICS_TABLE "moot.diagnostics"
typedef struct moot_figures {
  void* context;
  /* `deviation` is NaN if unknown. Use only from the thread that received it. */
  void (*put)(void* context, const char* name, double value, double deviation);
} moot_figures;
typedef struct moot_diagnostics {
  size_t size;
  /* [shared] */
  moot_status (*report)(const void* self, const moot_figures* out, moot_error* error);
} moot_diagnostics;

#endif
