/* Apache Arrow's C interface, as its specification lays it out, and a stream of it that fails. */
#ifndef RELEASE_ARROW_H
#define RELEASE_ARROW_H

#include <errno.h>
#include <string.h>

struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream {
  int (*get_schema)(struct ArrowArrayStream* stream, struct ArrowSchema* out);
  int (*get_next)(struct ArrowArrayStream* stream, struct ArrowArray* out);
  const char* (*get_last_error)(struct ArrowArrayStream* stream);
  void (*release)(struct ArrowArrayStream* stream);
  void* private_data;
};

static int no_schema(struct ArrowArrayStream* stream, struct ArrowSchema* out) {
  (void)stream, (void)out;
  return EIO;
}
static const char* last_error(struct ArrowArrayStream* stream) {
  (void)stream;
  return "out of arrows";
}
static void release_stream(struct ArrowArrayStream* stream) { memset(stream, 0, sizeof *stream); }

static struct ArrowArrayStream failing_stream(void) {
  struct ArrowArrayStream stream;
  release_stream(&stream);
  stream.get_schema = no_schema;
  stream.get_last_error = last_error;
  stream.release = release_stream;
  return stream;
}

#endif
