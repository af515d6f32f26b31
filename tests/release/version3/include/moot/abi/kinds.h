/* The table that each kind of component must have. Outputs belong to the caller. */
#ifndef MOOT_ABI_KINDS_H
#define MOOT_ABI_KINDS_H

#include "moot/abi/data.h"

#define MOOT_CLASSIFIER_TABLE "moot.classifier"

enum {
  MOOT_PREPARED_INPUT = 0, /* encoded, imputed and scaled features */
  MOOT_RAW_INPUT = 1,      /* the columns as they were read */
  MOOT_CLAIMED_INPUT = 2,  /* the raw columns that it claims, which are then no one's features */
  MOOT_TYPED_INPUT = 3     /* Since 1.1. Numbers with their gaps, category codes and dates. */
};
enum {
  MOOT_TAKES_WEIGHTS = 1,  /* without it, the host resamples the rows instead */
  MOOT_LEARNS_WEIGHTS = 2, /* its online learning honours moot_rows.row_weights */
  /* Only the ratios of its degrees mean anything, so even those "as given" are normalised. */
  MOOT_RELATIVE_DEGREES = 16,
  /* With MOOT_TAKES_WEIGHTS: only the data's own row weights come as weights. A row that bagging or
   * boosting draws several times comes several times, as it does without that flag. */
  MOOT_REPEATS_DRAWN_ROWS = 32,
  /* For raw input: moot_rows.texts also has the cells of number columns as they were written,
   * where that is known. */
  MOOT_NEEDS_SPELLINGS = 64,
  /* Since 1.2. Some of its inputs may be sparse columns. Without it, the host reduces each of those
   * to a few numbers. */
  MOOT_TAKES_SPARSE = 128,
  /* Since 1.2. With typed input: it honours moot_column_info.monotone. For an aggregator: under
   * moot_setup.is_monotone it either refuses to be created, or its answer depends on the members'
   * degrees alone, and a class's probability never falls as a member's degree for it rises. */
  MOOT_KEEPS_MONOTONE = 256
};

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
  /* [shared] Since 1.1; optional. The share of its rows, up to a half, that it wants as
   * moot_training.stopping. With too few rows it gets none. */
  double (*stopping_share)(const void* self);
  /* [shared] Since 1.1; optional, for a model trained elsewhere. It is given a few hundred of the
   * training rows when a system is fitted, and fails if they show that it is set up wrongly. */
  moot_status (*verify)(const void* self, const moot_rows* rows, moot_error* error);
} moot_classifier;

#define MOOT_TRANSFORM_TABLE "moot.transform"

enum {
  /* Without it, moot_training.labels is null. With it, the host fits the transform anew for each
   * member and fold, on the rows that the member trains on. */
  MOOT_USES_LABELS = 1,
  MOOT_TAKES_GAPS = 2,  /* without it, the host first fills the gaps of numbers and dates */
  MOOT_GIVES_SPARSE = 4 /* Since 1.2. Some of its outputs may be sparse columns. */
};

/* Use it only from the thread that received it. `add` copies the column. */
typedef struct moot_column_list {
  void* context;
  moot_status (*add)(void* context, const moot_column_info* column, moot_error* error);
} moot_column_list;

/* Since 1.1. A transform is given the columns of the types that it takes, and its outputs replace
 * them. An output is a finite number, a date, a category code or a sparse cell, or NaN where
 * gaps are allowed. */
typedef struct moot_transform {
  size_t size;
  uint32_t types; /* the bit 1 << type for each type of column that it takes */
  uint32_t flags;
  /* [shared] After fit or load: lists its outputs, which never change from then on. */
  moot_status (*outputs)(const void* self, const moot_column_list* out, moot_error* error);
  /* [shared] Fills count x `outputs` cells, given as zeros. */
  moot_status (*apply)(const void* self, const moot_rows* rows, size_t outputs, double* cells,
                       moot_error* error);
  /* [exclusive] Optional. There may be no rows. The weights may differ, and none is 0. */
  moot_status (*fit)(void* self, const moot_training* training, moot_error* error);
  /* [shared] Optional, with MOOT_USES_LABELS. In place of apply for the rows that fit was given, so
   * that a row's outputs can leave its own label out. */
  moot_status (*apply_training)(const void* self, const moot_training* training, size_t outputs,
                                double* cells, moot_error* error);
  /* [shared] Optional. After fit or load: 1 if that input is not replaced, but goes on as it is,
   * before the outputs that are made from it. */
  int32_t (*keeps_input)(const void* self, size_t input);
} moot_transform;

/* Since 1.1. Flags of measures and aggregators alike; the first is for updaters too. */
enum { MOOT_USES_ROW_WEIGHTS = 4, MOOT_NEEDS_GIVEN_DEGREES = 8 };

#define MOOT_CONFIDENCE_TABLE "moot.confidence"

enum {
  MOOT_STATIC = 1, /* the confidence does not depend on the row */
  /* Since 1.2. It learns nothing from the labels, so the host need not cross-fit it. */
  MOOT_IGNORES_LABELS = 2
};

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
  double row_weight; /* Since 1.1. In learn, how many times the row counts; 0 means once. */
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
  uint32_t flags; /* Since 1.1. */
  /* [exclusive] Since 1.1; optional. Starts afresh with prior->weights weights from `first` on. */
  moot_status (*reset_weights)(void* self, size_t first, const moot_prior* prior,
                               moot_error* error);
} moot_updater;

#define MOOT_DETECTOR_TABLE "moot.detector"

enum { MOOT_STABLE = 0, MOOT_DRIFT = 1 };

/* Since 1.1. A detector follows a series of losses, and signals when they have risen. */
typedef struct moot_detector {
  size_t size;
  /* [exclusive] Takes the next loss, from 0 to 1. After a drift, the new level is the usual one. */
  moot_status (*add)(void* self, double loss, int32_t* signal, moot_error* error);
} moot_detector;

#define MOOT_NEIGHBOURHOOD_TABLE "moot.neighbourhood"

/* Since 1.2. It decides which rows are near, in one of two ways: it gives each row coordinates,
 * among which the host searches, or it searches for itself. With neither, the features serve. The
 * blocks that it gets have no neighbours and no confidences. */
typedef struct moot_neighbour_finder {
  size_t size;
  uint32_t flags; /* MOOT_IGNORES_LABELS and MOOT_USES_ROW_WEIGHTS, as for a measure */
  /* [exclusive] Optional with place. The block holds the rows to search among, possibly none. They
   * take the slots 0, 1, ... */
  moot_status (*fit)(void* self, const moot_block* validation, moot_error* error);
  /* [shared] With place. After fit or load: how many a row has, at least 1. It never changes. */
  size_t (*coordinates)(const void* self);
  /* [shared] Fills rows x coordinates, given as zeros, with finite numbers. */
  moot_status (*place)(const void* self, const moot_block* block, double* points,
                       moot_error* error);
  /* [shared] In place of those two. Fills rows x k slots and their finite distances, nearest first.
   * k is from 1 to the number of slots. The host itself leaves out a row's own slot. */
  moot_status (*search)(const void* self, const moot_block* block, size_t k, uint32_t* slots,
                        double* distances, moot_error* error);
  /* [exclusive] Optional with search, for measures that have a window. The block's one labelled row
   * takes that slot, which is the next free one or that of the oldest row. */
  moot_status (*put)(void* self, const moot_block* row, size_t slot, moot_error* error);
} moot_neighbour_finder;

#define MOOT_RESAMPLER_TABLE "moot.resampler"

/* Use it only from the thread that received it. `add` appends a row with the label and the weight
 * of the training row `origin`. It copies `values`, one for each input; null stands for those of
 * that row. Texts and sparse cells are always that row's. */
typedef struct moot_row_list {
  void* context;
  moot_status (*add)(void* context, size_t origin, const double* values, moot_error* error);
} moot_row_list;

/* Since 1.2. It makes the rows that a classifier trains on, from that member's own training rows as
 * the classifier would read them. An instance serves one member's fit, and is never saved. */
typedef struct moot_resampler {
  size_t size;
  /* [exclusive] There is at least one row, and no weight is 0. It must add at least one. */
  moot_status (*resample)(void* self, const moot_training* training, const moot_row_list* out,
                          moot_error* error);
} moot_resampler;

#endif
