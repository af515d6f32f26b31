/* A plugin is a list of components; the host makes instances of them. */
#ifndef MOOT_ABI_COMPONENT_H
#define MOOT_ABI_COMPONENT_H

#include "moot/abi/data.h"
#include "moot/abi/host.h"
#include "moot/abi/parameter.h"

enum {
  MOOT_CLASSIFIER = 1,
  MOOT_CONFIDENCE = 2,
  MOOT_AGGREGATOR = 3,
  MOOT_UPDATER = 4,
  MOOT_TRANSFORM = 5,
  MOOT_DETECTOR = 6,
  MOOT_NEIGHBOURHOOD = 7,
  MOOT_RESAMPLER = 8
};

/* Which validation rows count as near. Components that ask alike share one search. */
typedef struct moot_neighbourhood {
  size_t size;
  size_t k;
  size_t window; /* 0, or the number of latest labelled rows to search in a stream */
  uint32_t metric;
  uint32_t balanced; /* 1 takes the classes in turn, nearest first within each */
} moot_neighbourhood;

/* An instance that a component uses. The host creates, saves, loads and destroys it, tells it of
 * new classes and a measure of new labels, each time before its parent, and keeps it alive as long
 * as the parent. The parent makes every other call. Each fit of a child classifier starts afresh,
 * with the number of inputs and classes that its rows have. */
typedef struct moot_child {
  void* self;
  const void* context;
  /* As moot_component.table. A table that this host knows is never shorter than its version of it;
   * any other is the child's own. */
  const void* (*table)(const void* context, const char* id);
} moot_child;

/* Since 1.1. The host's table for every child. Its functions take the child's `context`. */
#define MOOT_CHILD_TABLE "moot.child"
typedef struct moot_child_control {
  size_t size;
  /* [shared] The `self` for tables that the host does not know. A fit or a reset may change it. */
  void* (*instance)(const void* context);
  /* [exclusive] Makes the child as it was when created, and writes its new handle. */
  moot_status (*reset)(const void* context, moot_child* out, moot_error* error);
  /* [exclusive] Further children from the same parameter, each with a seed of its own. They count
   * from 0 with no gaps: asking for the next one creates it. They are loaded before the parent. */
  moot_status (*sibling)(const void* context, size_t number, moot_child* out, moot_error* error);
} moot_child_control;

/* Everything reached from here, but `host` and children, lasts only until create returns. */
typedef struct moot_setup {
  size_t size;
  const moot_host* host;
  uint64_t seed; /* differs between components, members and folds; the only source of randomness */
  size_t classes;
  const char* const* labels;
  size_t inputs; /* the columns of moot_rows, or the features of moot_block */
  const char* const* input_names;
  const uint8_t* input_is_text;
  size_t members;
  /* For aggregators, the range of each member's confidence; null in a confidence-free system. */
  const double* confidence_low;
  const double* confidence_high;
  void* context;
  /* The value of a declared parameter; null for any other name. */
  const moot_value* (*parameter)(const struct moot_setup* setup, const char* name);
  /* Creates the child named by a parameter. A child classifier will be given `inputs` features. */
  moot_status (*child)(const struct moot_setup* setup, const char* name, size_t inputs,
                       moot_child* out, moot_error* error);
  /* For measures and aggregators: an id for moot_block.neighbours. */
  moot_status (*neighbourhood)(const struct moot_setup* setup, const moot_neighbourhood* wanted,
                               uint32_t* id, moot_error* error);
  /* Since 1.1. The type and the levels of each of the `inputs`. */
  const moot_column_info* const* input_columns;
  /* Since 1.2. 1 if the system's neighbourhood is another than the features' own. A measure that
   * would compute distances for itself should then ask for neighbours instead. */
  uint32_t has_neighbourhood;
  uint32_t is_monotone; /* Since 1.2. 1 if the system has the key "monotone". */
} moot_setup;

/* Belongs to the plugin and never changes. Its functions may run on several threads at once. */
typedef struct moot_component {
  size_t size;
  uint32_t kind;
  const char* name; /* unique within the kind */
  const char* help; /* one line */
  size_t parameter_count;
  const moot_parameter* const* parameters;
  /* The host owns the instance until destroy, which is [exclusive] and may come at any time after a
   * successful create. Before any prediction comes either fit or load, where it has them. */
  moot_status (*create)(const struct moot_component* component, const moot_setup* setup,
                        void** self, moot_error* error);
  void (*destroy)(void* self);
  /* The table of its kind (kinds.h) or of an ability (abilities.h); null if it has none. */
  const void* (*table)(const struct moot_component* component, const char* id);
} moot_component;

typedef struct moot_plugin {
  size_t size;
  uint32_t abi_version; /* MOOT_ABI_VERSION */
  size_t component_count;
  const moot_component* const* components;
  const char* version; /* Since 1.1. Null, or the plugin's own version, for people to read. */
} moot_plugin;

#ifdef __cplusplus
extern "C" {
#endif

/* The one exported symbol. It may be called again, from any thread. The result belongs to the
 * plugin, which is never unloaded; null if the plugin cannot describe itself. */
__attribute__((visibility("default"))) const moot_plugin* moot_plugin_entry(void);

#ifdef __cplusplus
}
#endif

#endif
