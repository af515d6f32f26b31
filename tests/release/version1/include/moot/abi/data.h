/* The rows that calls carry. Every matrix is row-major and dense. Classes count from 0. */
#ifndef MOOT_ABI_DATA_H
#define MOOT_ABI_DATA_H

#include "moot/abi/base.h"

/* A classifier's input. */
typedef struct moot_rows {
  size_t size;
  size_t count;
  size_t columns;
  size_t classes; /* of the system, now */
  /* count x columns. Prepared features are finite. In raw columns NaN is a missing or text cell. */
  const double* values;
  /* count x columns, or null if no column is text. Null for a number or a missing cell. */
  const char* const* texts;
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
   * Equal outputs may share their memory, which keeps a forest's block small. */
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
} moot_block;

#endif
