/* A confidence measure in C99: the share of a row's neighbours that are in the class a member votes
 * for. moot/abi.h and the headers that it includes describe every field. */
#include <moot/abi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct measure {
  uint32_t neighbourhood;
} measure;

static moot_status create(const moot_component* component, const moot_setup* setup, void** self,
                          moot_error* error) {
  const moot_neighbourhood wanted = {.size = sizeof wanted,
                                     .k = (size_t)setup->parameter(setup, "k")->number,
                                     .metric = MOOT_EUCLIDEAN};
  measure made;
  (void)component;
  if (setup->neighbourhood(setup, &wanted, &made.neighbourhood, error) != MOOT_OK) {
    return MOOT_FAILED;
  }
  *self = malloc(sizeof made);
  if (*self == NULL) {
    snprintf(error->message, sizeof error->message, "out of memory");
    return MOOT_FAILED;
  }
  memcpy(*self, &made, sizeof made);
  return MOOT_OK;
}

static moot_status score(const void* self, const moot_block* block, double* confidences,
                         moot_error* error) {
  moot_neighbours near = {.size = sizeof near};
  if (block->neighbours(block, ((const measure*)self)->neighbourhood, &near, error) != MOOT_OK) {
    return MOOT_FAILED;
  }
  for (size_t r = 0; r < block->rows && near.k > 0; ++r) {
    for (size_t m = 0; m < block->members; ++m) {
      const size_t cell = r * block->members + m;
      size_t matches = 0;
      for (size_t i = 0; i < near.k; ++i) {
        matches += near.labels[near.rows[r * near.stride + i]] == block->votes[cell];
      }
      confidences[cell] = (double)matches / (double)near.k;
    }
  }
  return MOOT_OK;
}

static const void* table(const moot_component* component, const char* id) {
  static const moot_confidence confidence = {
      .size = sizeof confidence, .low = 0, .high = 1, .score = score};
  (void)component;
  return strcmp(id, MOOT_CONFIDENCE_TABLE) == 0 ? &confidence : NULL;
}

const moot_plugin* moot_plugin_entry(void) {
  static const moot_parameter k = {.size = sizeof k,
                                   .name = "k",
                                   .help = "validation rows in a neighbourhood",
                                   .fallback = "20",
                                   .types = MOOT_INTEGER,
                                   .low_bound = MOOT_INCLUSIVE,
                                   .low = 1};
  static const moot_parameter* const parameters[] = {&k};
  static const moot_component component = {.size = sizeof component,
                                           .kind = MOOT_CONFIDENCE,
                                           .name = "@NAME@",
                                           .help = "local match, written in C",
                                           .parameter_count = 1,
                                           .parameters = parameters,
                                           .create = create,
                                           .destroy = free,
                                           .table = table};
  static const moot_component* const components[] = {&component};
  static const moot_plugin plugin = {sizeof plugin, MOOT_ABI_VERSION, 1, components};
  return &plugin;
}
