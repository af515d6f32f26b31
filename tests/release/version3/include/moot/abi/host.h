/* What the host lends. It outlives every instance, and may be called from any thread. */
#ifndef MOOT_ABI_HOST_H
#define MOOT_ABI_HOST_H

#include "moot/abi/base.h"

enum { MOOT_EUCLIDEAN = 0, MOOT_MANHATTAN = 1, MOOT_COSINE = 2, MOOT_MAHALANOBIS = 3 };

/* Exact nearest-neighbour search, ordered by (distance, age), the older point first. */
typedef struct moot_index moot_index;

typedef struct moot_index_shape {
  size_t points;
  size_t columns;
  size_t window; /* 0 for a fixed set; else it keeps the latest `window` points */
} moot_index_shape;

typedef struct moot_host {
  size_t size;
  /* Runs body(context, i) for every i below count, on the host's threads. Plugins start none. */
  moot_status (*parallel_for)(size_t count, moot_status (*body)(void*, size_t, moot_error*),
                              void* context, moot_error* error);
  void (*warn)(const char* message);

  /* Copies the points, which take slots 0, 1, ...; with a window they must fit it. The caller owns
   * the index. */
  moot_status (*index_create)(moot_index_shape shape, uint32_t metric, const double* points,
                              moot_index** out, moot_error* error);
  void (*index_destroy)(moot_index* index);
  moot_index_shape (*index_shape)(const moot_index* index);
  /* [shared] Fills count x k slots and distances. `excluded` is null or one slot per query to leave
   * out; k is at most the number of points that remain. */
  moot_status (*index_search)(const moot_index* index, const double* queries, size_t count,
                              size_t k, const uint32_t* excluded, uint32_t* slots,
                              double* distances, moot_error* error);
  /* [exclusive] For a window: takes the next free slot, or that of the oldest point. */
  moot_status (*index_add)(moot_index* index, const double* point, uint32_t* slot,
                           moot_error* error);
  /* [shared] Every later host loads these bytes. */
  moot_status (*index_save)(const moot_index* index, const moot_writer* out, moot_error* error);
  moot_status (*index_load)(moot_bytes saved, moot_index** out, moot_error* error);

  /* Since 1.1. Not 0 once the caller wants the running call to end. A long fit asks now and then,
   * on the thread of its call or in parallel_for, and returns with what it has. */
  int32_t (*should_stop)(void);
} moot_host;

#endif
