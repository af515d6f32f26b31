/* The rows that calls carry. Every matrix is row-major. Classes count from 0. */
#ifndef MOOT_ABI_DATA_H
#define MOOT_ABI_DATA_H

#include "moot/abi/base.h"

/* What a column holds. In moot_rows.values, NaN is a missing cell of any type. */
enum {
  MOOT_NUMBER_COLUMN = 0,
  MOOT_CATEGORY_COLUMN = 1, /* a code: an index into the column's levels, or MOOT_UNSEEN */
  MOOT_DATE_COLUMN = 2,     /* seconds since 1970 began in UTC */
  MOOT_TEXT_COLUMN = 3,     /* always NaN; the cell is in moot_rows.texts */
  /* Since 1.2. Many features, most of them 0. The cell's eight bytes are not a number but a
   * `const moot_sparse_cell*`, which is null if all are 0. Only components that ask for such
   * columns get them. */
  MOOT_SPARSE_COLUMN = 4
};
enum { MOOT_UNSEEN = -1 }; /* a category that training did not have */

/* Since 1.1. One column that a component reads, or that a transform gives. */
typedef struct moot_column_info {
  size_t size;
  const char* name;
  uint32_t type;
  uint32_t has_gaps; /* 0 promises that a number or date is never missing */
  size_t level_count;
  const char* const* levels;
  /* Of a transform's output: the input that it is made from, counted from 1; 0 for several. */
  size_t source;
  size_t width; /* Since 1.2. Of a sparse column: every index is below it. */
  /* Since 1.2; for a resampler. Inputs that share a number other than 0 are all made from one
   * column of categories, as its indicators are. A new row should take them all from one real row.
   */
  size_t category;
  /* Since 1.2; see MOOT_KEEPS_MONOTONE. 1 if the degree of the second of two classes must never
   * fall as this number rises, and -1 if it must never rise. */
  int32_t monotone;
} moot_column_info;

/* Since 1.2. The features of one sparse cell that are not 0. They come in no order, and the values
 * of an index that comes twice add up. It lasts as long as the rows that hold it. */
typedef struct moot_sparse_cell {
  size_t count;
  const uint32_t* indices;
  const float* values; /* finite */
} moot_sparse_cell;

/* Since 1.2. Where a transform puts its sparse outputs. Use it only from the thread that received
 * it. `add` copies the features, and writes what stands for them to one of the output cells. */
typedef struct moot_sparse_store {
  void* context;
  moot_status (*add)(void* context, const moot_sparse_cell* features, double* cell,
                     moot_error* error);
} moot_sparse_store;

/* The input of a classifier or a transform. */
typedef struct moot_rows {
  size_t size;
  size_t count;
  size_t columns;
  size_t classes; /* of the system, now */
  /* count x columns. Prepared features are finite. In raw columns NaN is a missing or text cell. */
  const double* values;
  /* count x columns, or null if no column is text. Null for a number or a missing cell. */
  const char* const* texts;
  /* Since 1.1. How many times the data says that each row counts; null if once. In a fit, these are
   * already part of moot_training.weights. */
  const double* row_weights;
  /* Since 1.2. Null, but in apply and apply_training of a transform. */
  const moot_sparse_store* store;
} moot_rows;

/* Work that the members of a team can share, such as sorting the features. */
typedef struct moot_shared_work {
  size_t size;
  const char* key; /* prefix it with the plugin's name, and change it when the layout changes */
  void* context;
  void* (*make)(void* context); /* null on failure; must not call parallel_for */
  void (*destroy)(void* made);
} moot_shared_work;

typedef struct moot_training {
  size_t size;
  const moot_rows* rows;
  const int32_t* labels;
  /* How many times each row counts, possibly a fraction or 0. All 1 unless MOOT_TAKES_WEIGHTS. */
  const double* weights;
  void* context;
  /* Makes `work` once for all members that are given these same rows; they may differ in weights.
   * The result belongs to the host and lasts until fit returns. Null if making it failed. */
  const void* (*share)(const struct moot_training* training, const moot_shared_work* work);
  /* Since 1.1. Null, or a number for each row. Whatever splits the rows keeps a group together. */
  const int32_t* groups;
  /* Since 1.1. Null, or other rows, set aside for early stopping; see stopping_share. */
  const struct moot_training* stopping;
  /* Since 1.2. Both are 0 unless the classifier has the table moot_stopping_curve. */
  size_t steps;          /* if not 0, train for just this many steps; there are no stopping rows */
  uint32_t is_cut_later; /* 1: keep every step, since the host will call cut */
} moot_training;

/* The nearest validation rows of every row of a block, and the team's record on them. */
typedef struct moot_neighbours {
  size_t size;
  size_t k;      /* as asked for, or fewer if there are fewer rows; may be 0 */
  size_t stride; /* block row r has entries r * stride to r * stride + k - 1, nearest first */
  const uint32_t* rows;
  const double* distances;
  /* Indexed by the entries of `rows`: */
  const int32_t* labels;
  const int32_t* votes; /* x members; MOOT_NO_VOTE where the member did not answer */
  const uint8_t* hits;  /* x members; 1 where the vote is the label, else 0 */
  uint32_t complete;    /* 1 if no vote is MOOT_NO_VOTE */
  /* Since 1.1. Indexed as `labels` is; null if all are 1. */
  const double* row_weights;
} moot_neighbours;

enum { MOOT_NO_VOTE = -1 };

/* Rows together with all members' outputs: what measures and aggregators see. */
typedef struct moot_block {
  size_t size;
  size_t rows;
  size_t features;
  size_t members;
  size_t classes;
  const double* values; /* rows x features, prepared */
  /* rows x members. Also the mask: MOOT_NO_VOTE is an abstention or a row that was in the bag. */
  const int32_t* votes;
  /* rows x members pointers, each to `classes` degrees that sum to 1, or to zeros without a vote.
   * Equal outputs may share their memory, which keeps a forest's block small. Under "normalise":
   * false, an aggregator finds `given_degrees` here. */
  const double* const* degrees;
  const double* member_weights; /* from boosting, else 1 */
  const int32_t* labels;        /* for fit and learn only; may be null elsewhere */
  const uint32_t* numbers;      /* for validation rows their numbers, else null */
  void* context;
  /* These two compute on first use. Call them only from the thread that received the block; the
   * results belong to the host and last as long as the block. */
  /* `id` is from moot_setup.neighbourhood, and the caller sets out->size. A validation row is never
   * its own neighbour. */
  moot_status (*neighbours)(const struct moot_block* block, uint32_t id, moot_neighbours* out,
                            moot_error* error);
  /* For aggregators: rows x members, or null in a confidence-free system. */
  moot_status (*confidences)(const struct moot_block* block, const double** out, moot_error* error);
  /* Since 1.1. With labels: how many times each row counts; null if once. */
  const double* row_weights;
  /* Since 1.1. As `degrees`, but as the members gave them, before they were brought to sum 1. Null
   * unless a component of the system has the flag MOOT_NEEDS_GIVEN_DEGREES. */
  const double* const* given_degrees;
  /* Since 1.1. In fit, if the validation has folds, each row's fold: the members that answered a
   * row were trained outside its fold. Else null. */
  const uint32_t* folds;
} moot_block;

#endif
