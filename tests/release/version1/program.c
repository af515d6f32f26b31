/* A program written against release 1.0, which calls every function of its host.h. Never adapt it
 * to a later release. It takes a data file with the columns x1, x2 and class, and ends with status
 * 0 if all is as it should be. */
#include <moot/host.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int holds, int line) {
  if (holds) return;
  printf("line %d\n", line);
  _Exit(1);
}
static void require_success(moot_failure* failure, int line) {
  if (failure != NULL) puts(failure->message);
  fflush(stdout);
  require(failure == NULL, line);
}
#define REQUIRE(holds) require(holds, __LINE__)
#define CALL(result) require_success(result, __LINE__)

static const moot_texts none = {NULL, 0};
static int figures = 0;
static int warnings = 0;

static void count_figure(void* context, const char* name, double value, double deviation) {
  ++figures;
}
static void count_warning(const char* message) { ++warnings; }

static int32_t kind_of(moot_failure* failure) {
  const int32_t kind = failure != NULL ? failure->kind : 0;
  moot_failure_free(failure);
  return kind;
}

static void use_a_table(const moot_system* system) {
  const double values[] = {0, 1, 0.5, 2, 7, 8, 7.5, 9};
  const char* const classes[] = {"low", "high"};
  const int32_t labels[] = {0, 0, 0, 0, 1, 1, 1, 1};
  const moot_column column = {"x", values, 1, {NULL, 0}, 0, 1};
  const moot_table table = {sizeof table, "table", 8, 1, &column, "y", {classes, 2}, labels, NULL};
  moot_dataset* data = NULL;
  moot_model* model = NULL;
  CALL(moot_dataset_create(&table, &data));
  CALL(moot_model_fit(system, data, 0, none, &model));
  REQUIRE(warnings > 0); /* it has fewer rows than neighbours */

  int32_t high = -1;
  double p[2];
  const moot_rows row = {sizeof row, 1, 1, 2, &values[7], NULL};
  CALL(moot_model_find_class(model, "high", &high));
  CALL(moot_model_predict(model, &row, p, NULL));
  REQUIRE(p[high] > 0.9);
  moot_model_free(model);

  moot_interrupt(1);
  REQUIRE(kind_of(moot_model_fit(system, data, 0, none, &model)) == MOOT_INTERRUPTED);
  moot_interrupt(0);
  moot_dataset_free(data);
}

static void use_a_stream(const moot_registry* registry, const moot_dataset* data) {
  moot_system* system = NULL;
  moot_model* model = NULL;
  moot_model* loaded = NULL;
  moot_model* copy = NULL;
  moot_buffer buffer = {NULL, 0};
  CALL(moot_system_parse(registry,
                         "{\"team\": [{\"classifier\": \"qda\"}], \"confidence\": \"ga\","
                         " \"aggregator\": \"dynamic_logistic\"}",
                         none, &system));
  CALL(moot_model_fit(system, data, 0, none, &model));
  CALL(moot_model_save(model, "model.moot"));
  CALL(moot_model_load(registry, "model.moot", &loaded));
  CALL(moot_model_bytes(loaded, &buffer));
  CALL(moot_model_from_bytes(registry, buffer.data, buffer.count, &copy));
  moot_buffer_free(&buffer);
  CALL(moot_model_list(copy, MOOT_LIST_MEMBERS, &buffer));
  REQUIRE(strcmp(buffer.data, "qda") == 0);
  moot_buffer_free(&buffer);

  const double x[] = {0.5, -1};
  const moot_rows row = {sizeof row, 1, 2, 2, x, NULL};
  double before[2];
  double after[2];
  double confidence = 0;
  double weight = 0;
  int32_t vote = -1;
  int32_t learnt = 0;
  uint64_t ticket = 0;
  CALL(moot_model_explain(model, &row, before, &vote, &confidence, &weight));
  REQUIRE(vote >= 0 && confidence > 0.5 && moot_model_learns(copy));
  CALL(moot_model_set_ticket_limit(copy, 10));
  CALL(moot_model_observe(copy, &row, after, &ticket));
  REQUIRE(ticket == 1 && after[0] == before[0]);
  CALL(moot_model_learn(copy, ticket, "0", &learnt));
  const char* const classes[] = {"0"};
  const moot_texts named = {classes, 1};
  const int32_t label = 0;
  CALL(moot_model_update(copy, &row, named, &label));
  CALL(moot_model_predict(copy, &row, after, NULL));
  REQUIRE(learnt == 1 && after[0] > before[0]);
  const moot_figures counter = {NULL, count_figure};
  CALL(moot_model_figures(copy, &counter));
  REQUIRE(figures > 0);

  moot_model_free(copy);
  moot_model_free(loaded);
  moot_model_free(model);
  moot_system_free(system);
}

static void use_studies(const moot_system* system, const moot_dataset* data) {
  const moot_protocol protocol = {sizeof protocol, 2, 1, 0, 0, NULL};
  const char* const name = "mine";
  const moot_texts names = {&name, 1};
  size_t splits = 0;
  moot_buffer scores = {NULL, 0};
  moot_buffer json = {NULL, 0};
  moot_buffer page = {NULL, 0};
  CALL(moot_count_splits(data, &protocol, &splits));
  REQUIRE(splits == 2);
  CALL(moot_score_splits(&system, 1, data, &protocol, 0, splits, &scores));
  const char* const items[] = {scores.data, scores.data + strlen(scores.data) + 1};
  const moot_texts list = {items, 2};
  CALL(moot_comparison_json(&system, names, &list, 1, &json));
  CALL(moot_report_html(json.data, &page));
  REQUIRE(strstr(json.data, "\"log_loss\"") != NULL && strstr(page.data, "<svg") != NULL);
  moot_buffer_free(&json);
  CALL(moot_assessment_json(&system, names, &data, &protocol, 1, &json));
  REQUIRE(strstr(json.data, "\"mine\"") != NULL);
  moot_buffer_free(&json);
  moot_buffer_free(&page);
  moot_buffer_free(&scores);
}

int main(int argc, char** argv) {
  REQUIRE(argc == 2 && moot_version()[0] == '1');
  moot_set_threads(2);
  moot_set_warning_handler(count_warning);
  moot_registry* registry = NULL;
  moot_system* system = NULL;
  moot_dataset* data = NULL;
  moot_buffer json = {NULL, 0};
  const moot_component hollow = {.size = sizeof hollow, .kind = MOOT_CLASSIFIER, .name = "hollow"};
  CALL(moot_registry_create(none, &registry));
  REQUIRE(kind_of(moot_registry_add(registry, &hollow)) == MOOT_BAD_INPUT);
  REQUIRE(kind_of(moot_system_load(registry, "no-such-system", none, &system)) == MOOT_BAD_INPUT);
  CALL(moot_system_load(registry, "qda-elm", none, &system));
  CALL(moot_system_json(system, &json));
  REQUIRE(strstr(json.data, "\"elm\"") != NULL);
  CALL(moot_dataset_read(argv[1], "data", "class", none, "", NULL, &data));

  use_a_table(system);
  use_a_stream(registry, data);
  use_studies(system, data);

  moot_buffer_free(&json);
  moot_dataset_free(data);
  moot_system_free(system);
  moot_registry_free(registry);
  return 0;
}
