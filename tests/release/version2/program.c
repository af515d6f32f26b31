/* A program written against release 1.1, which calls every function that its host.h added. Never
 * adapt it to a later release. It takes a data file with 400 rows of x1, x2 and class, and ends
 * with status 0 if all is as it should be. */
#include <math.h>
#include <moot/host.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arrow.h"

static void require(int holds, int line) {
  if (holds) return;
  printf("line %d\n", line);
  fflush(stdout);
  _Exit(1);
}
static void require_success(moot_failure* failure, int line) {
  if (failure != NULL) puts(failure->message);
  require(failure == NULL, line);
}
#define REQUIRE(holds) require(holds, __LINE__)
#define CALL(result) require_success(result, __LINE__)

static const moot_texts none = {NULL, 0};
static const char* const inputs[] = {"x1", "x2"};
static const char* const classes[] = {"0", "1"};
static const char* const mine = "mine";
static int warnings = 0;
static int steps_told = 0;
static int figures = 0;

static void count_warning(void* context, const char* message) { ++*(int*)context; }
static void count_step(void* context, size_t done, size_t steps, double share) { ++steps_told; }
static const char* spell(void* context, const char* option, const char* value) { return option; }
static void count_figure(void* context, const char* name, double value, double deviation) {
  ++figures;
}

/* These two free what they are given. */
static int has(moot_buffer* buffer, const char* part) {
  const int found = strstr(buffer->data, part) != NULL;
  moot_buffer_free(buffer);
  return found;
}
static int fails(moot_failure* failure, int32_t kind, int32_t cause) {
  const int as_said = failure != NULL && failure->kind == kind && failure->cause == cause;
  moot_failure_free(failure);
  return as_said;
}

/* A detector that signals at every loss of 1, and notes the call that it works for. */
static void* context_seen = NULL;
static moot_status add(void* self, double loss, int32_t* signal, moot_error* error) {
  context_seen = moot_call_context();
  *signal = loss == 1 ? MOOT_DRIFT : MOOT_STABLE;
  return MOOT_OK;
}
static moot_status create(const moot_component* component, const moot_setup* setup, void** self,
                          moot_error* error) {
  *self = &context_seen;
  return MOOT_HAS(moot_setup, setup, input_columns) ? MOOT_OK : MOOT_FAILED;
}
static void destroy(void* self) {}
static moot_status save(const void* self, const moot_writer* out, moot_error* error) {
  return MOOT_OK;
}
static moot_status load(void* self, uint32_t version, moot_bytes saved, moot_error* error) {
  return MOOT_OK;
}
static const void* table_of(const moot_component* component, const char* id) {
  static const moot_state state = {sizeof state, 1, save, load};
  if (strcmp(id, MOOT_STATE_TABLE) == 0) return &state;
  static const moot_detector detector = {sizeof detector, add};
  return strcmp(id, MOOT_DETECTOR_TABLE) == 0 ? &detector : NULL;
}
static const moot_component jumpy = {
    sizeof jumpy, MOOT_DETECTOR, "jumpy", "signals at each mistake", 0, NULL,
    create,       destroy,       table_of};

static moot_registry* make_registry(void) {
  moot_registry* bundled = NULL;
  moot_registry* registry = NULL;
  moot_buffer out = {NULL, 0};
  CALL(moot_registry_create(none, &bundled));
  CALL(moot_check_component(bundled, &jumpy, none, 1, 1e-9, &out));
  REQUIRE(strcmp(out.data + strlen(out.data) + 1, "pass") == 0);
  moot_buffer_free(&out);
  CALL(moot_registry_copy(bundled, &registry));
  moot_registry_free(bundled);
  CALL(moot_registry_add(registry, &jumpy));
  CALL(moot_registry_schema(registry, &out));
  REQUIRE(has(&out, "jumpy"));

  const double given[] = {0.25, 0.75};
  const double* const pointers[] = {given};
  const moot_block block = {
      .size = sizeof block, .rows = 1, .members = 1, .classes = 2, .degrees = pointers};
  double degrees[2];
  moot_block_degrees(&block, degrees);
  REQUIRE(degrees[1] == 0.75);
  return registry;
}

static void use_a_table(const moot_registry* registry) {
  const double days[] = {0, 86400, 172800, 259200, 864000, 950400, 1036800, 1123200};
  const double weights[] = {1, 2, 1, 2, 1, 2, 1, 2};
  const int32_t labels[] = {0, 0, 0, 0, 1, 1, 1, 1};
  const uint8_t kind = MOOT_DATES;
  const moot_column column = {"day", days, 1, {NULL, 0}, 0, 1};
  const moot_table table = {sizeof table, "table", 8,    1,     &column, "y",
                            {classes, 2}, labels,  NULL, &kind, weights, MOOT_INTEGER_LABELS,
                            MOOT_DMY};
  const char* const balanced = "balanced";
  const uint32_t even[] = {0, 2, 4, 6};
  const uint32_t odd[] = {1, 3, 5, 7};
  const moot_protocol protocol = {sizeof protocol, 2, 1};
  size_t splits = 0;
  moot_dataset* data = NULL;
  moot_dataset* test = NULL;
  CALL(moot_dataset_create(&table, &data));
  CALL(moot_dataset_create_test(&table, data, &test));
  CALL(moot_dataset_weigh_classes(test, (moot_texts){&balanced, 1}, data));
  CALL(moot_dataset_group_duplicates(test));
  CALL(moot_dataset_set_positive(data, "1"));
  CALL(moot_dataset_add_split(data, "odd", even, 4, odd, 4));
  CALL(moot_count_splits(data, &protocol, &splits));
  REQUIRE(splits == 1);

  moot_system* system = NULL;
  moot_model* model = NULL;
  moot_buffer out = {NULL, 0};
  const char* const cell = "1970-01-02";
  double seconds = 0;
  CALL(moot_system_load(registry, "qda-mean", none, &system));
  CALL(moot_model_fit(system, data, 0, none, &model));
  CALL(moot_model_list(model, MOOT_LIST_DATE_INPUTS, &out));
  CALL(moot_model_read_cells(model, 0, (moot_texts){&cell, 1}, &seconds));
  REQUIRE(has(&out, "day") && seconds == 86400);
  REQUIRE(moot_model_label_type(model) == MOOT_INTEGER_LABELS);
  moot_model_free(model);
  moot_system_free(system);
  moot_dataset_free(test);
  moot_dataset_free(data);

  size_t place = 0;
  const moot_texts both = {inputs, 2};
  CALL(moot_match_columns((moot_texts){&inputs[1], 1}, both, both, "rows", &place));
  REQUIRE(place == 1);
  struct ArrowArrayStream arrows = failing_stream();
  moot_table* from_arrow = NULL;
  REQUIRE(fails(moot_table_from_arrow(&arrows, "table", &from_arrow), MOOT_BAD_INPUT,
                MOOT_CAUSE_INPUT));
  REQUIRE(arrows.release == NULL);
  moot_table_free(from_arrow);
}

static void use_a_model(const moot_model* model) {
  const double x[] = {0.5, -1, -2, 2};
  const moot_rows rows = {sizeof rows, 2, 2, 2, x, NULL, NULL};
  double degrees[4];
  size_t columns[2];
  double effects[2];
  CALL(moot_model_degrees(model, &rows, degrees));
  CALL(moot_model_reasons(model, &rows, 1, columns, effects));
  CALL(moot_model_warn_of_inputs(model, &rows, "rows", 0));
  REQUIRE(fabs(degrees[2] + degrees[3] - 1) < 1e-9 && columns[1] < 2 && effects[1] != 0);

  const double p[] = {0.5, 0.5, 0.9, 0.1, 1, 0};
  const double reject_below = 0.6;
  const double loss[] = {0, 1, 20, 0};
  const double coverage = 0.9;
  const moot_decision changes = {sizeof changes, &reject_below, loss, &coverage, 1, NULL};
  int32_t answers[3];
  uint8_t sets[6];
  CALL(moot_model_decide(model, &changes, p, 3, 2, answers, sets));
  REQUIRE(answers[0] == -1 && answers[1] == 1 && sets[4] && !sets[5] && !moot_model_decides(model));

  const int32_t labels[] = {0, 1};
  const moot_truth truth = {sizeof truth, "rows", {classes, 2}, labels, NULL, "1"};
  const moot_judging judging = {sizeof judging, "brier", NULL, NULL, 0.02, 0, 0};
  const moot_rows* const given = &rows;
  moot_buffer json = {NULL, 0};
  moot_buffer latex = {NULL, 0};
  CALL(moot_importance_json(model, &rows, &truth, &judging, 2, 100, 1, &json));
  REQUIRE(has(&json, "\"x2\""));
  CALL(moot_evaluation_json(&model, (moot_texts){&mine, 1}, &given, &truth, &judging, &json));
  CALL(moot_report_latex(json.data, &latex));
  CALL(moot_report_figures(json.data, "figures"));
  REQUIRE(has(&json, "\"brier\"") && has(&latex, "tabular"));
}

static void use_a_stream(const moot_registry* registry, const moot_system* system) {
  const size_t warmup = 20;
  const uint64_t delay = 0;
  const moot_stream_options options = {sizeof options, &warmup, &delay, 10, {classes, 2}, 1};
  double x[2];
  const moot_named_row row = {sizeof row, {inputs, 2}, x, NULL};
  moot_stream* first = NULL;
  moot_stream* stream = NULL;
  moot_buffer out = {NULL, 0};
  CALL(moot_stream_create(system, &options, &first));
  CALL(moot_stream_set_label_type(first, MOOT_TEXT_LABELS));
  for (int r = 0; r < 20; ++r) {
    REQUIRE(!moot_stream_has_model(first));
    x[0] = r % 2 + 0.01 * r;
    x[1] = r % 3;
    CALL(moot_stream_learn_row(first, &row, classes[r % 2]));
  }
  CALL(moot_stream_bytes(first, &out));
  CALL(moot_stream_from_bytes(registry, out.data, out.count, system, &options, &stream));
  moot_buffer_free(&out);
  moot_stream_free(first);

  double before[MOOT_MOST_CLASSES];
  double p[MOOT_MOST_CLASSES];
  size_t count = 0;
  int64_t ticket = 0;
  int32_t one = -1;
  int32_t answer = -1;
  int32_t learnt = 0;
  CALL(moot_stream_classes(stream, &out));
  CALL(moot_stream_find_class(stream, "1", &one));
  CALL(moot_stream_predict(stream, &row, before, &count));
  CALL(moot_stream_decide(stream, before, count, &answer));
  REQUIRE(has(&out, "0") && count == 2 && one == 1 && answer == one);
  CALL(moot_stream_observe(stream, &row, "r1", p, &count, &ticket));
  CALL(moot_stream_weigh(stream, ticket, 2));
  CALL(moot_stream_deliver(stream, "r1", "1", &learnt));
  REQUIRE(p[0] == before[0] && learnt && context_seen == &warnings);
  CALL(moot_stream_learn(stream, ticket, "1", &learnt));
  REQUIRE(!learnt);

  const moot_figures counter = {NULL, count_figure};
  CALL(moot_stream_figures(stream, &counter));
  const int of_the_aggregator = figures;
  CALL(moot_stream_scores(stream, &counter));
  REQUIRE(of_the_aggregator > 0 && figures > of_the_aggregator + 4);
  CALL(moot_stream_save(stream, "stream.moot"));
  moot_stream_free(stream);
}

int main(int argc, char** argv) {
  REQUIRE(argc == 2);
  const moot_call_options handlers = {sizeof handlers, &warnings, count_warning,
                                      count_step,      spell,     2};
  moot_call* call = NULL;
  CALL(moot_call_create(&handlers, &call));
  moot_call_enter(call);
  moot_registry* registry = make_registry();
  moot_system* system = NULL;
  CALL(moot_system_parse(
      registry,
      "{\"team\": [{\"classifier\": \"qda\"}], \"drift\": \"jumpy\","
      " \"aggregator\": \"dynamic_logistic\", \"decision\": {\"coverage\": true}}",
      none, &system));

  const int32_t header = 1;
  const size_t skip = 0;
  const moot_read_options options = {.size = sizeof options,
                                     .target = "class",
                                     .numbers = {inputs, 2},
                                     .separator = ',',
                                     .decimal = '.',
                                     .header = &header,
                                     .skip = &skip,
                                     .encoding = "utf-8",
                                     .classes = {classes, 2},
                                     .spellings = moot_system_needs_spellings(system)};
  moot_dataset* data = NULL;
  moot_model* model = NULL;
  CALL(moot_dataset_read_with(argv[1], "data", &options, NULL, &data));
  CALL(moot_model_fit_within(system, data, 1, none, 600, &model));
  REQUIRE(steps_told > 0 && !options.spellings);

  use_a_table(registry);
  use_a_model(model);
  use_a_stream(registry, system);
  moot_model_free(model);

  const moot_judging judging = {sizeof judging, "auc"};
  const moot_protocol protocol = {sizeof protocol, 0, 3, 1, 0, NULL, 0.25, &judging};
  const moot_simulation plan = {sizeof plan, "slow", 20, 2, 40, 1};
  const moot_system* const systems[] = {system};
  size_t splits = 0;
  moot_buffer json = {NULL, 0};
  CALL(moot_count_splits(data, &protocol, &splits));
  CALL(moot_simulation_json(systems, (moot_texts){&mine, 1}, &plan, &json));
  REQUIRE(splits == 3 && has(&json, "\"mine\""));

  moot_call_stop(call);
  REQUIRE(fails(moot_model_fit(system, data, 0, none, &model), MOOT_INTERRUPTED, 0));
  moot_call_leave(call);
  moot_call_free(call);
  moot_dataset_free(data);
  moot_system_free(system);
  moot_registry_free(registry);
  return 0;
}
