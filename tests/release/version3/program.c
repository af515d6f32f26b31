/* A program written against release 1.2, which calls every function that its host.h added. Never
 * adapt it to a later release. It takes a data file with 400 rows of x1, x2 and class, and ends
 * with status 0 if all is as it should be. */
#include <math.h>
#include <moot/host.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
static const char* const classes[] = {"0", "1"};
static const char* const mine = "mine";

static void ignore(const char* warning) {}
static const char* no_arrows(const char* path, struct ArrowArrayStream* out) {
  return "out of arrows";
}

/* It frees what it is given. */
static int has(moot_buffer* buffer, const char* part) {
  const int found = strstr(buffer->data, part) != NULL;
  moot_buffer_free(buffer);
  return found;
}
static const char* next(const char* item) { return item + strlen(item) + 1; }

/* A resampler that keeps every row. */
static int has_resampled = 0;
static moot_status resample(void* self, const moot_training* training, const moot_row_list* out,
                            moot_error* error) {
  moot_status status = MOOT_OK;
  for (size_t r = 0; r < training->rows->count && status == MOOT_OK; ++r)
    status = out->add(out->context, r, NULL, error);
  has_resampled = 1;
  return status;
}
static moot_status create(const moot_component* component, const moot_setup* setup, void** self,
                          moot_error* error) {
  *self = &has_resampled;
  return MOOT_HAS(moot_setup, setup, is_monotone) ? MOOT_OK : MOOT_FAILED;
}
static void destroy(void* self) {}
static const void* table_of(const moot_component* component, const char* id) {
  static const moot_resampler resampler = {sizeof resampler, resample};
  return strcmp(id, MOOT_RESAMPLER_TABLE) == 0 ? &resampler : NULL;
}
static const moot_component all_rows = {
    sizeof all_rows, MOOT_RESAMPLER, "all_rows", "keeps every row", 0, NULL,
    create,          destroy,        table_of};

/* The table has a duration, ordered categories and a sparse column. Only the last tells the class.
 */
static void use_a_table(const moot_registry* registry) {
  enum { ROWS = 24 };
  const char* const levels[] = {"low", "middle", "high"};
  double waits[ROWS], grades[ROWS], ones[ROWS], times[ROWS];
  int32_t labels[ROWS];
  uint32_t indices[ROWS];
  int64_t starts[ROWS + 1] = {0};
  for (int r = 0; r < ROWS; ++r) {
    const int pair = r / 2;
    waits[r] = 3600 * (pair % 5);
    grades[r] = pair % 3;
    ones[r] = 1;
    times[r] = r;
    labels[r] = r % 2;
    indices[r] = r % 2 ? 4321 : 7;
    starts[r + 1] = r + 1;
  }
  const moot_column columns[] = {{"wait", waits, 1, {NULL, 0}, 0, 1},
                                 {"grade", grades, 1, {levels, 3}, 1, 1}};
  const uint8_t kinds[] = {MOOT_DURATIONS, MOOT_ORDERED_TEXT};
  const moot_sparse_matrix matrix = {"x0:sparse", 5000, starts, indices, ones};
  const moot_table table = {sizeof table, "table", ROWS,  2,    columns, "y", {classes, 2},
                            labels,       NULL,    kinds, NULL, 0,       0,   &matrix};
  moot_dataset* data = NULL;
  moot_system* system = NULL;
  moot_model* model = NULL;
  const moot_fit_options options = {sizeof options, 1, {NULL, 0}, "10m", 1, NULL, 0};
  CALL(moot_dataset_create(&table, &data));
  CALL(moot_dataset_find_no_groups(data));
  CALL(moot_dataset_set_times(data, NULL, times));
  CALL(moot_system_parse(registry,
                         "{\"team\": [{\"classifier\": \"logistic\", \"resample\": \"all_rows\"}],"
                         " \"validation\": {\"folds\": 2}, \"aggregator\": \"mean\"}",
                         none, &system));
  CALL(moot_model_fit_with(system, data, &options, &model));

  moot_buffer out = {NULL, 0};
  CALL(moot_model_json(model, &out));
  REQUIRE(has_resampled && strstr(out.data, "grade:rank") && has(&out, "\"splitting\""));
  CALL(moot_model_list(model, MOOT_LIST_TARGET, &out));
  REQUIRE(has(&out, "y"));
  CALL(moot_model_list(model, MOOT_LIST_READ_INPUTS, &out));
  REQUIRE(has(&out, "wait"));

  moot_rows* rows = NULL;
  size_t inputs[ROWS];
  double effects[ROWS];
  CALL(moot_model_bind(model, &table, &rows));
  REQUIRE(rows->count == ROWS && rows->columns == 4);
  CALL(moot_model_reasons_with_words(model, rows, 1, inputs, effects, &out));
  REQUIRE(effects[1] > 0 && strcmp(next(out.data), "4321") == 0 && has(&out, "7"));
  moot_rows_free(rows);
  moot_model_free(model);
  moot_system_free(system);
  moot_dataset_free(data);

  FILE* file = fopen("rows.parquet", "w");
  REQUIRE(file != NULL && fputs("PAR1\x15 no more", file) >= 0 && fclose(file) == 0);
  moot_set_arrow_file_reader(no_arrows);
  moot_failure* failure = moot_dataset_read("rows.parquet", "rows", "", none, "", NULL, &data);
  REQUIRE(failure != NULL && strstr(failure->message, "out of arrows"));
  moot_failure_free(failure);
  moot_set_arrow_file_reader(NULL);
}

static moot_model* fit_in_parts(const moot_system* system, const moot_dataset* data) {
  enum { MOST = 200 };
  moot_buffer made[MOST];
  moot_bytes parts[MOST];
  size_t count = 0;
  CALL(moot_model_count_parts(system, data, 1, none, &count));
  REQUIRE(count > 1 && count <= MOST);
  for (size_t i = 0; i < count; ++i) {
    CALL(moot_model_fit_part(system, data, 1, none, i, &made[i]));
    parts[i] = (moot_bytes){made[i].data, made[i].count};
  }
  const moot_fit_options options = {sizeof options, 1, {NULL, 0}, NULL, 0, parts, count};
  moot_model* models[2];
  moot_buffer bytes[2];
  CALL(moot_model_fit_with(system, data, &options, &models[0]));
  CALL(moot_model_fit(system, data, 1, none, &models[1]));
  for (int i = 0; i < 2; ++i) CALL(moot_model_bytes(models[i], &bytes[i]));
  REQUIRE(bytes[0].count == bytes[1].count &&
          !memcmp(bytes[0].data, bytes[1].data, bytes[0].count));
  for (int i = 0; i < 2; ++i) moot_buffer_free(&bytes[i]);
  for (size_t i = 0; i < count; ++i) moot_buffer_free(&made[i]);
  moot_model_free(models[1]);
  return models[0];
}

static void use_a_model(const moot_registry* registry, const moot_model* model,
                        const moot_dataset* data) {
  double x[200];
  for (int i = 0; i < 200; ++i) x[i] = 0.1 * (i % 37);
  const moot_rows rows = {sizeof rows, 100, 2, 2, x, NULL, NULL, NULL};
  moot_buffer json = {NULL, 0};
  moot_buffer page = {NULL, 0};
  CALL(moot_drift_json(model, &rows, "rows", &json));
  REQUIRE(has(&json, "\"shifted\":true"));
  CALL(moot_model_report_json(model, data, 1, &json));
  CALL(moot_report_html(json.data, &page));
  REQUIRE(has(&json, "\"x2\"") && has(&page, "<html"));

  moot_system* small = NULL;
  moot_model* student = NULL;
  double taught[200], learnt[200], gap = 0;
  CALL(moot_system_load(registry, "gbdt", none, &small));
  CALL(moot_model_distil(model, &rows, small, registry, 1000, 1, &student));
  CALL(moot_model_predict(model, &rows, taught, NULL));
  CALL(moot_model_predict(student, &rows, learnt, NULL));
  for (int i = 0; i < 200; ++i) gap += fabs(taught[i] - learnt[i]) / 200;
  CALL(moot_model_export(student, registry, "student.onnx"));
  FILE* graph = fopen("student.onnx", "rb");
  REQUIRE(gap < 0.05 && graph != NULL && fgetc(graph) != EOF && fclose(graph) == 0);
  moot_model_free(student);
  moot_system_free(small);
}

static void compare(const moot_registry* registry, const moot_system* system, const char* path) {
  const char* const by[] = {"x1", "half"};
  const char* halves[400];
  const char* firsts[400];
  for (int r = 0; r < 400; ++r) {
    firsts[r] = classes[r % 2];
    halves[r] = r < 200 ? "early" : "late";
  }
  const moot_texts cells[] = {{firsts, 400}, {halves, 400}};
  const moot_read_options options = {.size = sizeof options, .time = "x2", .by = {by, 1}};
  const moot_judging judging = {.size = sizeof judging, .by = {by, 2}, .by_cells = cells};
  const moot_protocol protocol = {sizeof protocol, 2, 1, 0, 0, NULL, 0, &judging};
  moot_dataset* data = NULL;
  moot_buffer scores = {NULL, 0};
  moot_buffer json = {NULL, 0};
  CALL(moot_dataset_read_with(path, "data", &options, NULL, &data));
  CALL(moot_score_splits(&system, 1, data, &protocol, 0, 2, &scores));
  const char* const both[] = {scores.data, next(scores.data)};
  CALL(moot_comparison_json(&system, (moot_texts){&mine, 1}, &(moot_texts){both, 2}, 1, &json));
  REQUIRE(strstr(json.data, "\"segments\"") && has(&json, "\"late\""));
  moot_buffer_free(&scores);
  moot_dataset_free(data);

  const char* const name = "qda-elm";
  const char* const sweep = "confidence.k=3,17";
  CALL(moot_sweep_json(registry, (moot_texts){&name, 1}, &none, (moot_texts){&mine, 1},
                       (moot_texts){&sweep, 1}, &json));
  REQUIRE(strstr(json.data, "\"source\"") && has(&json, "confidence.k=17"));
}

static void run_a_study(const moot_registry* registry) {
  const char* const plan =
      "{\"systems\": [\"qda-mean\"], \"data\": \"data.csv\", \"folds\": 2,"
      " \"parts\": [{\"name\": \"errors\"}]}";
  moot_study* study = NULL;
  moot_buffer out = {NULL, 0};
  CALL(moot_study_open(registry, "study.json", "paper", ".", plan, "first", &study));
  CALL(moot_study_pending(study, &out));
  const size_t task = strtoul(out.data, NULL, 10);
  moot_buffer_free(&out);
  CALL(moot_study_run_task(study, task, &out));
  CALL(moot_study_keep(study, task, out.data));
  moot_buffer_free(&out);
  moot_study_free(study);
  CALL(moot_study_open(registry, "study.json", "paper", ".", plan, "first", &study));
  CALL(moot_study_pending(study, &out));
  REQUIRE(next(out.data) == out.data + out.count && strtoul(out.data, NULL, 10) != task);
  moot_buffer_free(&out);
  CALL(moot_study_finish(study, &out));
  REQUIRE(strstr(next(out.data), "qda-mean") && has(&out, "errors"));
  moot_study_free(study);
}

int main(int argc, char** argv) {
  REQUIRE(argc == 2);
  moot_registry* registry = NULL;
  moot_system* system = NULL;
  moot_dataset* data = NULL;
  moot_set_warning_handler(ignore);
  moot_set_threads(1);
  CALL(moot_registry_create(none, &registry));
  CALL(moot_registry_add(registry, &all_rows));
  use_a_table(registry);

  CALL(moot_system_load(registry, "qda-ga", none, &system));
  CALL(moot_dataset_read(argv[1], "data", "", none, "", NULL, &data));
  moot_model* model = fit_in_parts(system, data);
  use_a_model(registry, model, data);
  compare(registry, system, argv[1]);
  run_a_study(registry);
  moot_model_free(model);
  moot_dataset_free(data);
  moot_system_free(system);
  moot_registry_free(registry);
  return 0;
}
