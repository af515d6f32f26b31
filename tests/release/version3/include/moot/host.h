/* The host library for C, and for every language that can call C.
 *
 * Texts are terminated and UTF-8. Arguments are borrowed until the call returns. What a function
 * makes belongs to the caller, who passes it to the matching _free; those accept null. Functions
 * may run on several threads at once, also on one object: a model that learns takes a lock.
 *
 * A struct that starts with `size` only ever grows at its end. Set `size` to its sizeof: the
 * library reads no further, and takes what lies beyond as zero or as its default. */
#ifndef MOOT_HOST_H
#define MOOT_HOST_H

#include "moot/abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Failures. A function that returns one gives null on success. ---- */

enum { MOOT_BAD_INPUT = 1, MOOT_INTERRUPTED = 2, MOOT_OUT_OF_MEMORY = 3 };

/* Who is at fault; moot/host/error.hpp describes these. */
enum { MOOT_CAUSE_INPUT = 1, MOOT_CAUSE_CALL = 2, MOOT_CAUSE_OPERATION = 3 };

typedef struct moot_failure {
  int32_t kind;
  const char* message; /* it names options as flags, unless the moot_call spells them */
  int32_t cause;       /* for the kind MOOT_BAD_INPUT; else 0 */
} moot_failure;
void moot_failure_free(moot_failure* failure);

/* Bytes that the library made. A list holds its texts one after another, each terminated. */
typedef struct moot_buffer {
  char* data;
  size_t count;
} moot_buffer;
void moot_buffer_free(moot_buffer* buffer);

typedef struct moot_texts {
  const char* const* items;
  size_t count;
} moot_texts;

/* ---- The process; moot/host/runtime.hpp describes these. ---- */

const char* moot_version(void);
void moot_set_threads(size_t threads);
void moot_set_warning_handler(void (*handler)(const char* message));
void moot_interrupt(int32_t set);

/* ---- Calls; moot/host/call.hpp describes these. ---- */

/* Each handler may be null. They run one at a time, on any thread. */
typedef struct moot_call_options {
  size_t size;
  void* context;
  void (*on_warning)(void* context, const char* message);
  void (*on_progress)(void* context, size_t done, size_t steps, double share);
  /* The result must last until it is called again. */
  const char* (*spell_option)(void* context, const char* option, const char* value);
  size_t threads; /* the most that it uses, within those of the process; 0 for all of them */
} moot_call_options;

typedef struct moot_call moot_call;
moot_failure* moot_call_create(const moot_call_options* options, moot_call** out);
/* Between these two, what this thread asks of the library belongs to `call`. One thread at a time
 * may be within it. */
void moot_call_enter(moot_call* call);
void moot_call_leave(moot_call* call);
/* From any thread or signal handler. Its long functions then end with MOOT_INTERRUPTED. */
void moot_call_stop(moot_call* call);
void moot_call_free(moot_call* call);
/* Within a component's function, the `context` of the call that its thread is working for. */
void* moot_call_context(void);

/* ---- Components ---- */

typedef struct moot_registry moot_registry;
/* Loads the plugins in `paths`, those in MOOT_PLUGIN_PATH, then the bundled ones. */
moot_failure* moot_registry_create(moot_texts paths, moot_registry** out);
moot_failure* moot_registry_copy(const moot_registry* registry, moot_registry** out);
/* Adds a component of the program's own. No other call may use the registry meanwhile. */
moot_failure* moot_registry_add(moot_registry* registry, const moot_component* component);
/* The JSON Schema of descriptions that use its components. */
moot_failure* moot_registry_schema(const moot_registry* registry, moot_buffer* out);
void moot_registry_free(moot_registry* registry);
/* As check_component in moot/host/plugin_tools.hpp. A list of each check's name, verdict and
 * detail. */
moot_failure* moot_check_component(const moot_registry* registry, const moot_component* component,
                                   moot_texts settings, uint64_t seed, double tolerance,
                                   moot_buffer* out);
/* Copies a block's degrees into one array of rows x members x classes. */
void moot_block_degrees(const moot_block* block, double* degrees);

/* ---- Systems. `settings` are "key.path=VALUE". ---- */

typedef struct moot_system moot_system;
moot_failure* moot_system_load(const moot_registry* registry, const char* name_or_path,
                               moot_texts settings, moot_system** out);
moot_failure* moot_system_parse(const moot_registry* registry, const char* json,
                                moot_texts settings, moot_system** out);
/* The description with every default filled in. */
moot_failure* moot_system_json(const moot_system* system, moot_buffer* out);
/* 1 if its data is to be read with moot_read_options.spellings. */
int32_t moot_system_needs_spellings(const moot_system* system);
void moot_system_free(moot_system* system);

/* ---- Training data ---- */

typedef struct moot_column {
  const char* name;
  /* Row r has values[r * stride]: a number, or for text an index into `levels`. NaN is missing. */
  const double* values;
  size_t stride;
  moot_texts levels;
  int32_t is_text;
  int32_t keep; /* 1 keeps it even if it is empty or looks like an identifier */
} moot_column;

/* For moot_table.column_kinds. */
enum {
  MOOT_DATES = 1,        /* its numbers are seconds since 1970 began in UTC */
  MOOT_UNTYPED_TEXT = 2, /* its texts become numbers or dates if they would in a file */
  MOOT_DURATIONS = 3,    /* its numbers are seconds */
  MOOT_ORDERED_TEXT = 4  /* its levels are in order, from the lowest */
};
/* LabelType and DateOrder in moot/host/dataset.hpp describe these. 0 is unknown. */
enum {
  MOOT_TEXT_LABELS = 1,
  MOOT_INTEGER_LABELS = 2,
  MOOT_REAL_LABELS = 3,
  MOOT_BOOLEAN_LABELS = 4
};
enum { MOOT_DMY = 1, MOOT_MDY = 2, MOOT_YMD = 3 };

/* Many features, most of them 0, as compressed rows. They become one column of this `name`, which
 * ends in ":sparse". */
typedef struct moot_sparse_matrix {
  const char* name;
  size_t columns;
  const int64_t* starts; /* row r has the entries from starts[r] up to starts[r + 1] */
  const uint32_t* indices;
  const double* values;
} moot_sparse_matrix;

typedef struct moot_table {
  size_t size;        /* sizeof(moot_table) */
  const char* source; /* names the data in messages */
  size_t rows;
  size_t column_count;
  const moot_column* columns;
  const char* target;
  moot_texts classes;          /* in any order */
  const int32_t* labels;       /* one index into `classes` per row */
  const int32_t* groups;       /* null, or one number per row: a group stays in one fold */
  const uint8_t* column_kinds; /* null, or for each column 0 or one of the kinds above */
  const double* row_weights;   /* null, or how many times each row counts */
  int32_t label_type;
  int32_t date_order;               /* for untyped texts */
  const moot_sparse_matrix* sparse; /* null, or a column that follows the others */
} moot_table;

/* The columns of a stream of Apache Arrow's C interface, which it releases. The table has no target
 * yet: a copy of the struct, with labels, makes a dataset. */
struct ArrowArrayStream;
moot_failure* moot_table_from_arrow(struct ArrowArrayStream* stream, const char* source,
                                    moot_table** out);
void moot_table_free(moot_table* table);
/* As set_arrow_file_reader in moot/host/read.hpp. */
void moot_set_arrow_file_reader(const char* (*reader)(const char* path,
                                                      struct ArrowArrayStream* out));

typedef struct moot_dataset moot_dataset;
/* Copies the table. */
moot_failure* moot_dataset_create(const moot_table* table, moot_dataset** out);
/* The same for the test rows of `training`, whose columns they must have, and whose types they get.
 */
moot_failure* moot_dataset_create_test(const moot_table* table, const moot_dataset* training,
                                       moot_dataset** out);
/* Reads a file as the command line does, and names it `source` in results. `target` and `group` may
 * be empty. With `training`, it is read as the test rows for that data. */
moot_failure* moot_dataset_read(const char* path, const char* source, const char* target,
                                moot_texts ignore, const char* group, const moot_dataset* training,
                                moot_dataset** out);

/* ReadOptions in moot/host/read.hpp describes the fields. Zero or null leaves one to be inferred.
 */
typedef struct moot_read_options {
  size_t size;
  const char* target;
  moot_texts ignore;
  const char* group;
  moot_texts text;
  moot_texts numbers;
  moot_texts missing;
  char separator;
  char decimal;
  const int32_t* header;
  const size_t* skip;
  const char* encoding;
  moot_texts dates;
  const char* sheet;
  moot_texts classes;
  const char* row_weight;
  int32_t date_order;
  int32_t spellings;
  const char* fold_column;
  const char* time;
  moot_texts by;
} moot_read_options;
/* As moot_dataset_read, with every option. */
moot_failure* moot_dataset_read_with(const char* path, const char* source,
                                     const moot_read_options* options, const moot_dataset* training,
                                     moot_dataset** out);
/* As the functions of these names in moot/host/dataset.hpp. No other call may use the data
 * meanwhile. */
moot_failure* moot_dataset_weigh_classes(moot_dataset* data, moot_texts weights,
                                         const moot_dataset* training);
moot_failure* moot_dataset_group_duplicates(moot_dataset* data);
/* Fills Dataset::times, with one number per row, or if `times` is null from that column. */
moot_failure* moot_dataset_set_times(moot_dataset* data, const char* column, const double* times);
/* Turns Dataset::finds_groups off. */
moot_failure* moot_dataset_find_no_groups(moot_dataset* data);
/* These two fill in Dataset::positive and Dataset::splits, on the same terms. */
moot_failure* moot_dataset_set_positive(moot_dataset* data, const char* label);
moot_failure* moot_dataset_add_split(moot_dataset* data, const char* name, const uint32_t* training,
                                     size_t training_count, const uint32_t* test,
                                     size_t test_count);
void moot_dataset_free(moot_dataset* data);

/* Writes the place of each `wanted` column among `names`, or fails naming `source` and all that it
 * lacks. `trained` has all the names of the training data; see moot/host/binding.hpp. */
moot_failure* moot_match_columns(moot_texts wanted, moot_texts trained, moot_texts names,
                                 const char* source, size_t* places);

/* ---- Models ---- */

typedef struct moot_model moot_model;
/* `classes` are those to expect besides the data's. */
moot_failure* moot_model_fit(const moot_system* system, const moot_dataset* data, uint64_t seed,
                             moot_texts classes, moot_model** out);
/* The same within a time limit, as FitOptions::time_limit in moot/host/model.hpp; 0 is none. */
moot_failure* moot_model_fit_within(const moot_system* system, const moot_dataset* data,
                                    uint64_t seed, moot_texts classes, double seconds,
                                    moot_model** out);
/* The members' fits fall into parts, which other processes of the same release can make. With all
 * of them, in order, moot_model_fit_with gives the model that moot_model_fit would. */
moot_failure* moot_model_count_parts(const moot_system* system, const moot_dataset* data,
                                     uint64_t seed, moot_texts classes, size_t* out);
moot_failure* moot_model_fit_part(const moot_system* system, const moot_dataset* data,
                                  uint64_t seed, moot_texts classes, size_t part, moot_buffer* out);

/* FitOptions in moot/host/model.hpp describes the fields. Zero or null is the default. */
typedef struct moot_fit_options {
  size_t size;
  uint64_t seed;
  moot_texts classes;
  const char* time_limit; /* as --time-limit takes it: "90", "90s", "10m" or "1h" */
  int32_t score;
  const moot_bytes* parts;
  size_t part_count;
} moot_fit_options;
/* As moot_model_fit, with every option. */
moot_failure* moot_model_fit_with(const moot_system* system, const moot_dataset* data,
                                  const moot_fit_options* options, moot_model** out);
/* What `moot inspect --json` writes. */
moot_failure* moot_model_json(const moot_model* model, moot_buffer* out);
moot_failure* moot_model_load(const moot_registry* registry, const char* path, moot_model** out);
moot_failure* moot_model_from_bytes(const moot_registry* registry, const void* bytes, size_t count,
                                    moot_model** out);
moot_failure* moot_model_save(const moot_model* model, const char* path);
moot_failure* moot_model_bytes(const moot_model* model, moot_buffer* out);
/* As `moot distil`, which makes `made_rows` rows near the given ones, or for 0 chooses how many. */
moot_failure* moot_model_distil(const moot_model* teacher, const moot_rows* rows,
                                const moot_system* student, const moot_registry* registry,
                                size_t made_rows, uint64_t seed, moot_model** out);
/* As `moot export`. */
moot_failure* moot_model_export(const moot_model* model, const moot_registry* registry,
                                const char* path);
void moot_model_free(moot_model* model);

enum {
  MOOT_LIST_CLASSES = 1,        /* in the order of the probabilities */
  MOOT_LIST_INPUTS = 2,         /* the columns that it reads, in the order of moot_rows */
  MOOT_LIST_TEXT_INPUTS = 3,    /* those of them that hold text */
  MOOT_LIST_HEADER = 4,         /* all columns of the training data, the target too */
  MOOT_LIST_MEMBERS = 5,        /* each member's name, or the type of its classifier */
  MOOT_LIST_SYSTEM = 6,         /* one item: the description, as JSON */
  MOOT_LIST_SPELLED_INPUTS = 7, /* those whose numbers may come with their texts, as written */
  MOOT_LIST_DATE_INPUTS = 8,    /* those that hold dates, as seconds since 1970 */
  MOOT_LIST_READ_INPUTS = 9,    /* those that are neither plain numbers nor texts: bind these */
  MOOT_LIST_TARGET = 10         /* one item: the name of the column of classes */
};
moot_failure* moot_model_list(const moot_model* model, int32_t list, moot_buffer* out);
/* The index of the class that any spelling of a label names; -1 if there is none. */
moot_failure* moot_model_find_class(const moot_model* model, const char* label, int32_t* out);
int32_t moot_model_label_type(const moot_model* model);
/* Writes the number, or NaN, that each of `cells` is for that input; see moot/host/binding.hpp. */
moot_failure* moot_model_read_cells(const moot_model* model, size_t input, moot_texts cells,
                                    double* numbers);
/* Lays a table's rows out as the model reads them, finding its columns by name and reading their
 * cells as a file's. The table needs no target or labels, and is copied. */
moot_failure* moot_model_bind(const moot_model* model, const moot_table* table, moot_rows** out);
void moot_rows_free(moot_rows* rows);
/* The aggregator's figures, such as its weights. `out` must not call the model. */
moot_failure* moot_model_figures(const moot_model* model, const moot_figures* out);

/* In the calls below, rows->columns must be the number of inputs, and rows->classes that of the
 * classes: the output is then known to fit, also if another thread has just added a class. */

/* Fills rows x classes. `unseen` is null, or raised by the count of categories new to the model. */
moot_failure* moot_model_predict(const moot_model* model, const moot_rows* rows,
                                 double* probabilities, size_t* unseen);
/* Warns of unseen categories, far numbers and new gaps, by column. `unseen` is as counted above. */
moot_failure* moot_model_warn_of_inputs(const moot_model* model, const moot_rows* rows,
                                        const char* source, size_t unseen);
/* Also fills three matrices of rows x members; Outputs in moot/host/model.hpp describes them. */
moot_failure* moot_model_explain(const moot_model* model, const moot_rows* rows,
                                 double* probabilities, int32_t* votes, double* confidences,
                                 double* weights);

/* Fills rows x members x classes. */
moot_failure* moot_model_degrees(const moot_model* model, const moot_rows* rows, double* degrees);
/* Fills two matrices of rows x `count`, which is at most the number of inputs; see
 * moot/host/reasons.hpp. */
moot_failure* moot_model_reasons(const moot_model* model, const moot_rows* rows, size_t count,
                                 size_t* inputs, double* effects);
/* The same, with the lesser of `count` and the number of inputs as the matrices' width. `words`
 * gets a list with an item for each reason, or none if the model has no free text or sparse column.
 */
moot_failure* moot_model_reasons_with_words(const moot_model* model, const moot_rows* rows,
                                            size_t count, size_t* inputs, double* effects,
                                            moot_buffer* words);

/* DecisionOptions in moot/host/decision.hpp describes the fields. Null leaves one as it is saved.
 */
typedef struct moot_decision {
  size_t size;
  const double* reject_below;
  const double* loss;
  const double* coverage;
  int32_t by_class;
  const char* loss_file; /* in place of `loss` */
} moot_decision;
/* For each row of the model's probabilities, the answer, or -1 for "don't know". `sets` is null, or
 * rows x classes that become 1 for the classes in a row's set. `changes` may be null. */
moot_failure* moot_model_decide(const moot_model* model, const moot_decision* changes,
                                const double* probabilities, size_t rows, size_t classes,
                                int32_t* answers, uint8_t* sets);
/* 0 if its answer is always the likeliest class. */
int32_t moot_model_decides(const moot_model* model);

/* Predicts one row and takes one step of the stream. */
moot_failure* moot_model_observe(moot_model* model, const moot_rows* row, double* probabilities,
                                 uint64_t* ticket);
/* Learns the label of an observed row; *learnt is 0 if the ticket is not open. */
moot_failure* moot_model_learn(moot_model* model, uint64_t ticket, const char* label,
                               int32_t* learnt);
/* Observes each row and learns its label, an index into `classes`. Rows before a failure stay
 * learnt. */
moot_failure* moot_model_update(moot_model* model, const moot_rows* rows, moot_texts classes,
                                const int32_t* labels);
/* 0 if no label can change its answers. */
int32_t moot_model_learns(const moot_model* model);
/* Past this many open tickets the oldest expire. */
moot_failure* moot_model_set_ticket_limit(moot_model* model, size_t limit);

/* ---- Streams with a warm-up, ids and scores; moot/host/stream.hpp describes these. ---- */

typedef struct moot_stream_options {
  size_t size;
  const size_t* warmup; /* these two are null for their defaults */
  const uint64_t* delay;
  size_t max_pending; /* 0 for its default */
  moot_texts classes;
  uint64_t seed;
} moot_stream_options;

typedef struct moot_named_row {
  size_t size;
  moot_texts names;
  const double* values;
  const char* const* texts;
} moot_named_row;

typedef struct moot_stream moot_stream;
moot_failure* moot_stream_create(const moot_system* system, const moot_stream_options* options,
                                 moot_stream** out);
/* From the bytes of a stream or of a model. `system` may be null after the warm-up. */
moot_failure* moot_stream_from_bytes(const moot_registry* registry, const void* bytes, size_t count,
                                     const moot_system* system, const moot_stream_options* options,
                                     moot_stream** out);
moot_failure* moot_stream_bytes(moot_stream* stream, moot_buffer* out);
moot_failure* moot_stream_save(moot_stream* stream, const char* path);
void moot_stream_free(moot_stream* stream);

/* Has an effect only within the warm-up. */
moot_failure* moot_stream_set_label_type(moot_stream* stream, int32_t label_type);
/* 0 during the warm-up. */
int32_t moot_stream_has_model(moot_stream* stream);
/* A list. The order changes when the warm-up ends. */
moot_failure* moot_stream_classes(moot_stream* stream, moot_buffer* out);
moot_failure* moot_stream_find_class(moot_stream* stream, const char* label, int32_t* out);
/* The aggregator's figures, and the fields of StreamScores with every metric. `out` must not call
 * the stream. */
moot_failure* moot_stream_figures(moot_stream* stream, const moot_figures* out);
moot_failure* moot_stream_scores(moot_stream* stream, const moot_figures* out);

/* A stream can gain classes, so `probabilities` has room for this many, and *classes tells how many
 * were written. */
enum { MOOT_MOST_CLASSES = 1000 };
moot_failure* moot_stream_predict(moot_stream* stream, const moot_named_row* row,
                                  double* probabilities, size_t* classes);
/* The answer for probabilities that it has given, or -1 for "don't know". */
moot_failure* moot_stream_decide(moot_stream* stream, const double* probabilities, size_t classes,
                                 int32_t* answer);
/* `id` is null, or lets moot_stream_deliver find the row. */
moot_failure* moot_stream_observe(moot_stream* stream, const moot_named_row* row, const char* id,
                                  double* probabilities, size_t* classes, int64_t* ticket);
moot_failure* moot_stream_learn_row(moot_stream* stream, const moot_named_row* row,
                                    const char* label);
moot_failure* moot_stream_weigh(moot_stream* stream, int64_t ticket, double row_weight);
/* *learnt is 0 if no such row is waiting. */
moot_failure* moot_stream_learn(moot_stream* stream, int64_t ticket, const char* label,
                                int32_t* learnt);
moot_failure* moot_stream_deliver(moot_stream* stream, const char* id, const char* label,
                                  int32_t* learnt);

/* ---- Comparisons, assessments and simulations ---- */

/* Judging and Protocol in moot/host/compare.hpp describe the fields. Zero or null is the default.
 */
typedef struct moot_judging {
  size_t size;
  const char* metric;
  const char* loss;
  const char* control;
  double rope;
  int32_t predictions;
  int32_t importances; /* also sets Judging::explains */
  moot_texts by;
  /* Null, or for each of `by` its cell in every tested row, as a file would hold it. */
  const moot_texts* by_cells;
} moot_judging;

typedef struct moot_protocol {
  size_t size; /* sizeof(moot_protocol) */
  size_t folds;
  size_t repeats;
  uint64_t seed;
  int32_t time_ordered;
  const moot_dataset* test;
  double holdout;
  const moot_judging* judging;
} moot_protocol;

moot_failure* moot_count_splits(const moot_dataset* data, const moot_protocol* protocol,
                                size_t* out);
/* A list with the score of each of `count` splits from `first` on. Splits may be scored in any
 * order and in any process of the same release. */
moot_failure* moot_score_splits(const moot_system* const* systems, size_t system_count,
                                const moot_dataset* data, const moot_protocol* protocol,
                                size_t first, size_t count, moot_buffer* out);
/* What `moot compare --json` writes. There is a name for each system, and for each data set a list
 * of all its scores. */
moot_failure* moot_comparison_json(const moot_system* const* systems, moot_texts names,
                                   const moot_texts* scores, size_t data_count, moot_buffer* out);
/* What `moot assess --json` writes. There is a protocol for each data set. */
moot_failure* moot_assessment_json(const moot_system* const* systems, moot_texts names,
                                   const moot_dataset* const* data, const moot_protocol* protocols,
                                   size_t data_count, moot_buffer* out);

/* Plans a sweep, as load_systems() does. Each system is a name, a path or JSON that starts with
 * "{", and has its own `settings` and one of the `names`. It gives a JSON list with an object for
 * each resulting system: the place of its `source`, its `name`, and its further `settings`. */
moot_failure* moot_sweep_json(const moot_registry* registry, moot_texts systems,
                              const moot_texts* settings, moot_texts names, moot_texts sweeps,
                              moot_buffer* out);

/* A whole study; StudyRun and StudyOptions in moot/host/study_run.hpp describe these. Any text but
 * the path may be empty. Only moot_study_run_task may run on several threads at once. */
typedef struct moot_study moot_study;
moot_failure* moot_study_open(const moot_registry* registry, const char* path, const char* output,
                              const char* data_dir, const char* json,
                              const char* components_version, moot_study** out);
/* A list of numbers. */
moot_failure* moot_study_pending(moot_study* study, moot_buffer* out);
moot_failure* moot_study_run_task(const moot_study* study, size_t task, moot_buffer* out);
moot_failure* moot_study_keep(moot_study* study, size_t task, const char* result);
/* A list: each part's name, and then its results. */
moot_failure* moot_study_finish(moot_study* study, moot_buffer* out);
void moot_study_free(moot_study* study);

/* The labels of some rows, as in moot_table. */
typedef struct moot_truth {
  size_t size;
  const char* source;
  moot_texts classes;
  const int32_t* labels;
  const double* row_weights;
  const char* positive; /* may be null */
} moot_truth;
/* What `moot evaluate --json` writes. Each model has a name, and the same rows as it reads them. */
moot_failure* moot_evaluation_json(const moot_model* const* models, moot_texts names,
                                   const moot_rows* const* rows, const moot_truth* truth,
                                   const moot_judging* judging, moot_buffer* out);
/* What `moot importance --json` writes; ImportanceOptions in moot/host/evaluate.hpp describes the
 * arguments. Of `judging`, the metric and the loss count. */
moot_failure* moot_importance_json(const moot_model* model, const moot_rows* rows,
                                   const moot_truth* truth, const moot_judging* judging,
                                   size_t repeats, size_t most_rows, uint64_t seed,
                                   moot_buffer* out);

/* The JSON from which moot_report_html makes the page of `moot fit --report`. ModelReportOptions in
 * moot/host/evaluate.hpp describes the arguments; `training` may be null. */
moot_failure* moot_model_report_json(const moot_model* model, const moot_dataset* training,
                                     int32_t has_plain_columns, moot_buffer* out);

/* What `moot drift --json` writes. */
moot_failure* moot_drift_json(const moot_model* model, const moot_rows* rows, const char* source,
                              moot_buffer* out);

/* SimulationPlan in moot/host/study.hpp describes the fields. */
typedef struct moot_simulation {
  size_t size;
  const char* scenario;
  size_t steps;
  size_t runs;
  size_t training_rows;
  uint64_t seed;
} moot_simulation;
/* What `moot simulate --json` writes. */
moot_failure* moot_simulation_json(const moot_system* const* systems, moot_texts names,
                                   const moot_simulation* plan, moot_buffer* out);
/* What --report writes for that JSON. */
moot_failure* moot_report_html(const char* json, moot_buffer* out);
/* The same for --latex and --figures. */
moot_failure* moot_report_latex(const char* json, moot_buffer* out);
moot_failure* moot_report_figures(const char* json, const char* directory);

#ifdef __cplusplus
}
#endif

#endif
