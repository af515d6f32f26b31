/* Status, bytes and time. */
#ifndef MOOT_ABI_BASE_H
#define MOOT_ABI_BASE_H

#include <stddef.h>
#include <stdint.h>

#define MOOT_ABI_VERSION 1

/* Structs grow at their ends, and zero always means "as before". So source that lists a struct's
 * fields in order stays right, and must not fail under -Wextra -Werror for the fields that it
 * lacks. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* True if the writer of a sized struct knew this field. Ask it before reading any field that is
 * marked "Since 1.1": an older host, or an older parent of a child, writes a shorter struct. */
#define MOOT_HAS(type, pointer, field) ((pointer)->size > offsetof(type, field))

typedef int32_t moot_status;
enum { MOOT_OK = 0, MOOT_FAILED = 1 };

/* Belongs to the caller. A function that fails puts a terminated UTF-8 message here. */
typedef struct moot_error {
  char message[1024];
} moot_error;

typedef struct moot_bytes {
  const void* data;
  size_t count;
} moot_bytes;

/* Appends bytes to a buffer of its maker's. Use it only from the thread that received it. */
typedef struct moot_writer {
  void* context;
  moot_status (*write)(void* context, const void* data, size_t count);
} moot_writer;

/* When a label arrives. Rows of a stream count from 1; `now - step` is the label's age. */
typedef struct moot_time {
  uint64_t step; /* the row that the label belongs to */
  uint64_t now;  /* the latest row observed */
} moot_time;

#endif
