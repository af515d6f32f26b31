/* Since 1.2. A component's part of the ONNX graph that `moot export` writes. */
#ifndef MOOT_ABI_GRAPH_H
#define MOOT_ABI_GRAPH_H

#include "moot/abi/data.h"

/* The operators are those of these two sets: ONNX's own, and ai.onnx.ml. */
enum { MOOT_ONNX_OPSET = 20, MOOT_ONNX_ML_OPSET = 3 };

/* The types of cells, numbered as ONNX numbers them. A string is a `const char*`. */
enum { MOOT_ONNX_FLOAT = 1, MOOT_ONNX_INT64 = 7, MOOT_ONNX_STRING = 8, MOOT_ONNX_DOUBLE = 11 };

/* Stands for one value of the graph. 0 is none, as for an operator's optional input. */
typedef uint32_t moot_tensor;

typedef struct moot_array {
  uint32_t type;
  size_t rank;
  const int64_t* shape;
  const void* cells;
} moot_array;

/* Doubles become a tensor. Any other array becomes one value if its rank is 0, and else a list. */
typedef struct moot_attribute {
  const char* name;
  moot_array value;
} moot_attribute;

typedef struct moot_operator {
  const char* type; /* such as "Add", or "ai.onnx.ml.LabelEncoder" */
  size_t input_count;
  const moot_tensor* inputs;
  size_t attribute_count;
  const moot_attribute* attributes;
  size_t output_count;
} moot_operator;

/* The graph so far. It copies what it is given. Use it only from the thread that received it. */
typedef struct moot_graph {
  size_t size;
  void* context;
  moot_status (*constant)(void* context, const moot_array* value, moot_tensor* out,
                          moot_error* error);
  /* Appends a node, and writes its outputs. */
  moot_status (*apply)(void* context, const moot_operator* node, moot_tensor* outputs,
                       moot_error* error);
} moot_graph;

/* What a component reads, for any number of rows. All numbers are doubles. */
typedef struct moot_graph_input {
  size_t size;
  const moot_graph* graph;
  size_t classes;
  /* rows x inputs, as in moot_rows.values or moot_block.values. For an aggregator it is 0 if the
   * features have no graph. */
  moot_tensor values;
  /* For a transform or a classifier, one for each input: rows x 1 strings if it is a column of
   * categories or text as it was read, and else 0. A missing cell is the empty string. */
  const moot_tensor* texts;
  /* For an aggregator: rows x members x classes, as in moot_block.degrees. */
  moot_tensor degrees;
  /* For an aggregator: one row on which every member that the model has answers. It gives what is
   * the same on all rows. Asking it for neighbours or for a dynamic confidence fails. */
  const moot_block* any_row;
} moot_graph_input;

/* A transform, a classifier or an aggregator that can be exported. */
#define MOOT_GRAPH_TABLE "moot.graph"
typedef struct moot_graph_part {
  size_t size;
  /* [shared] After fit or load. The result is what apply, predict or combine would fill, as
   * doubles. It fails if this instance has no graph. */
  moot_status (*write)(const void* self, const moot_graph_input* input, moot_tensor* result,
                       moot_error* error);
} moot_graph_part;

#endif
