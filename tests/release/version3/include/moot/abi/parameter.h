/* A parameter is declared once. Validation, help and the JSON Schema all come from here. */
#ifndef MOOT_ABI_PARAMETER_H
#define MOOT_ABI_PARAMETER_H

#include "moot/abi/base.h"

/* Types, as bits: a parameter may allow several, such as MOOT_NUMBER | MOOT_NAME. */
enum {
  MOOT_NULL = 1 << 0,
  MOOT_BOOLEAN = 1 << 1,
  MOOT_INTEGER = 1 << 2,
  MOOT_NUMBER = 1 << 3,
  MOOT_NAME = 1 << 4, /* one of `names` */
  MOOT_TEXT = 1 << 5,
  MOOT_FILE = 1 << 6, /* a path in the config; the value is the file's bytes, kept in the model */
  MOOT_NUMBER_LIST = 1 << 7,
  MOOT_TEXT_LIST = 1 << 8,
  MOOT_CHILD = 1 << 9 /* another component, of `child_kind` */
};

enum { MOOT_UNBOUNDED = 0, MOOT_INCLUSIVE = 1, MOOT_EXCLUSIVE = 2 };

typedef struct moot_parameter {
  size_t size;
  const char* name;     /* "prior.mean" is the key "mean" in the object "prior" */
  const char* help;     /* one line */
  const char* fallback; /* the default, as JSON; null if the parameter is required */
  uint32_t types;
  uint32_t child_kind;
  const char* names; /* separated by '|' */
  uint32_t low_bound;
  uint32_t high_bound;
  double low; /* for numbers, also those in a list */
  double high;
  /* Since 1.2. For a file: null, or an earlier text parameter that names the folder it is in. */
  const char* folder;
} moot_parameter;

/* A validated value. `type` is exactly one of the types. */
typedef struct moot_value {
  size_t size;
  uint32_t type;
  double number;    /* also an integer, or a boolean as 0 or 1 */
  const char* text; /* terminated; a name, a text or a file's bytes */
  size_t count;     /* bytes of `text`, or items of a list */
  const double* numbers;
  const char* const* texts;
} moot_value;

#endif
