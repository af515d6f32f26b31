/* A plugin from a later release. Of its three components, this host can use only the last. */
#include <moot/abi.h>
#include <string.h>

static moot_status create(const moot_component* component, const moot_setup* setup, void** self,
                          moot_error* error) {
  *self = NULL;
  return MOOT_OK;
}

static void destroy(void* self) {}

static moot_status abstain(const void* self, const moot_rows* rows, double* degrees,
                           moot_error* error) {
  memset(degrees, 0, rows->count * rows->classes * sizeof *degrees);
  return MOOT_OK;
}

static const void* table_of(const moot_component* component, const char* id) {
  static const moot_classifier known = {.size = sizeof known, .predict = abstain};
  static const moot_classifier later = {.size = sizeof later, .input = 1000, .predict = abstain};
  if (strcmp(id, MOOT_CLASSIFIER_TABLE) != 0) return NULL;
  return strcmp(component->name, "c_known") == 0 ? &known : &later;
}

#define COMPONENT(kind, name) \
  { sizeof(moot_component), kind, name, "abstains", 0, NULL, create, destroy, table_of }

const moot_plugin* moot_plugin_entry(void) {
  static const moot_component all[] = {COMPONENT(1000, "c_later_kind"),
                                       COMPONENT(MOOT_CLASSIFIER, "c_later_input"),
                                       COMPONENT(MOOT_CLASSIFIER, "c_known")};
  static const moot_component* const components[] = {&all[0], &all[1], &all[2]};
  static const moot_plugin plugin = {sizeof plugin, MOOT_ABI_VERSION, 3, components};
  return &plugin;
}
