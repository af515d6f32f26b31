/* A C program that embeds the host: it adds a classifier of its own, fits, saves and predicts. */
#include <moot/host.h>
#include <stdio.h>
#include <string.h>

/* The first raw column is the probability of the second class. */
static moot_status predict(const void* self, const moot_rows* rows, double* degrees,
                           moot_error* error) {
  (void)self, (void)error;
  for (size_t r = 0; r < rows->count; ++r) {
    degrees[2 * r + 1] = rows->values[r * rows->columns];
    degrees[2 * r] = 1 - degrees[2 * r + 1];
  }
  return MOOT_OK;
}

static moot_status create(const moot_component* component, const moot_setup* setup, void** self,
                          moot_error* error) {
  (void)component, (void)setup, (void)error;
  *self = NULL;
  return MOOT_OK;
}

static void destroy(void* self) { (void)self; }

static const void* table_of(const moot_component* component, const char* id) {
  static const moot_classifier table = {
      .size = sizeof table, .input = MOOT_RAW_INPUT, .predict = predict};
  (void)component;
  return strcmp(id, MOOT_CLASSIFIER_TABLE) == 0 ? &table : NULL;
}

static void report(moot_failure* failure) {
  if (failure != NULL) printf("failure %d: %s\n", failure->kind, failure->message);
  moot_failure_free(failure);
}

int main(void) {
  static const moot_component echo = {.size = sizeof echo,
                                      .kind = MOOT_CLASSIFIER,
                                      .name = "echo",
                                      .help = "repeats a column",
                                      .create = create,
                                      .destroy = destroy,
                                      .table = table_of};
  const moot_texts none = {NULL, 0};
  const double values[] = {0.25, 0.875};
  const char* const classes[] = {"yes", "no"};
  const int32_t labels[] = {1, 0};
  const moot_column column = {.name = "score", .values = values, .stride = 1};
  const moot_table table = {sizeof table, "scores",     2,      1,   &column,
                            "class",      {classes, 2}, labels, NULL};

  moot_registry* registry = NULL;
  moot_system* system = NULL;
  moot_dataset* data = NULL;
  moot_model* fitted = NULL;
  moot_model* loaded = NULL;
  moot_buffer saved = {NULL, 0};
  report(moot_registry_create(none, &registry));
  report(moot_registry_add(registry, &echo));
  report(moot_system_parse(registry,
                           "{\"team\": [{\"classifier\": \"echo\"}], \"aggregator\": \"mean\"}",
                           none, &system));
  report(moot_dataset_create(&table, &data));
  report(moot_model_fit(system, data, 0, none, &fitted));
  report(moot_model_bytes(fitted, &saved));
  report(moot_model_from_bytes(registry, saved.data, saved.count, &loaded));

  double p[4] = {0};
  moot_rows rows = {.size = sizeof rows, .count = 2, .columns = 1, .classes = 2, .values = values};
  report(moot_model_predict(loaded, &rows, p, NULL));
  printf("%g %g %g %g\n", p[0], p[1], p[2], p[3]);
  rows.columns = 2;
  report(moot_model_predict(loaded, &rows, p, NULL));

  moot_buffer_free(&saved);
  moot_model_free(loaded);
  moot_model_free(fitted);
  moot_dataset_free(data);
  moot_system_free(system);
  moot_registry_free(registry);
  return 0;
}
