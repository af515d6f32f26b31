// Where every field of ABI version 1 lies, and what every constant is. Plugins that were built
// years ago rely on these numbers: add lines for new fields, and never change one.
#include <cstddef>

#include "moot/abi.h"

#define AT(type, field, offset) (offsetof(type, field) == (offset))

static_assert(AT(moot_error, message, 0) && sizeof(moot_error) == 1024);
static_assert(AT(moot_bytes, data, 0) && AT(moot_bytes, count, 8) && sizeof(moot_bytes) == 16);
static_assert(AT(moot_writer, context, 0) && AT(moot_writer, write, 8) &&
              sizeof(moot_writer) == 16);
static_assert(AT(moot_time, step, 0) && AT(moot_time, now, 8) && sizeof(moot_time) == 16);
static_assert(AT(moot_index_shape, points, 0) && AT(moot_index_shape, columns, 8) &&
              AT(moot_index_shape, window, 16) && sizeof(moot_index_shape) == 24);
static_assert(AT(moot_host, parallel_for, 8) && AT(moot_host, warn, 16) &&
              AT(moot_host, index_create, 24) && AT(moot_host, index_destroy, 32) &&
              AT(moot_host, index_shape, 40) && AT(moot_host, index_search, 48) &&
              AT(moot_host, index_add, 56) && AT(moot_host, index_save, 64) &&
              AT(moot_host, index_load, 72) && sizeof(moot_host) >= 80);
static_assert(AT(moot_parameter, name, 8) && AT(moot_parameter, help, 16) &&
              AT(moot_parameter, fallback, 24) && AT(moot_parameter, types, 32) &&
              AT(moot_parameter, child_kind, 36) && AT(moot_parameter, names, 40) &&
              AT(moot_parameter, low_bound, 48) && AT(moot_parameter, high_bound, 52) &&
              AT(moot_parameter, low, 56) && AT(moot_parameter, high, 64) &&
              sizeof(moot_parameter) >= 72);
static_assert(AT(moot_value, type, 8) && AT(moot_value, number, 16) && AT(moot_value, text, 24) &&
              AT(moot_value, count, 32) && AT(moot_value, numbers, 40) &&
              AT(moot_value, texts, 48) && sizeof(moot_value) >= 56);
static_assert(AT(moot_rows, count, 8) && AT(moot_rows, columns, 16) && AT(moot_rows, classes, 24) &&
              AT(moot_rows, values, 32) && AT(moot_rows, texts, 40) && sizeof(moot_rows) >= 48);
static_assert(AT(moot_shared_work, key, 8) && AT(moot_shared_work, context, 16) &&
              AT(moot_shared_work, make, 24) && AT(moot_shared_work, destroy, 32) &&
              sizeof(moot_shared_work) >= 40);
static_assert(AT(moot_training, rows, 8) && AT(moot_training, labels, 16) &&
              AT(moot_training, weights, 24) && AT(moot_training, context, 32) &&
              AT(moot_training, share, 40) && sizeof(moot_training) >= 48);
static_assert(AT(moot_neighbours, k, 8) && AT(moot_neighbours, stride, 16) &&
              AT(moot_neighbours, rows, 24) && AT(moot_neighbours, distances, 32) &&
              AT(moot_neighbours, labels, 40) && AT(moot_neighbours, votes, 48) &&
              AT(moot_neighbours, hits, 56) && AT(moot_neighbours, complete, 64) &&
              sizeof(moot_neighbours) >= 72);
static_assert(AT(moot_block, rows, 8) && AT(moot_block, features, 16) &&
              AT(moot_block, members, 24) && AT(moot_block, classes, 32) &&
              AT(moot_block, values, 40) && AT(moot_block, votes, 48) &&
              AT(moot_block, degrees, 56) && AT(moot_block, member_weights, 64) &&
              AT(moot_block, labels, 72) && AT(moot_block, numbers, 80) &&
              AT(moot_block, context, 88) && AT(moot_block, neighbours, 96) &&
              AT(moot_block, confidences, 104) && sizeof(moot_block) >= 112);
static_assert(AT(moot_neighbourhood, k, 8) && AT(moot_neighbourhood, window, 16) &&
              AT(moot_neighbourhood, metric, 24) && AT(moot_neighbourhood, balanced, 28) &&
              sizeof(moot_neighbourhood) >= 32);
static_assert(AT(moot_child, self, 0) && AT(moot_child, context, 8) && AT(moot_child, table, 16) &&
              sizeof(moot_child) == 24);
static_assert(AT(moot_setup, host, 8) && AT(moot_setup, seed, 16) && AT(moot_setup, classes, 24) &&
              AT(moot_setup, labels, 32) && AT(moot_setup, inputs, 40) &&
              AT(moot_setup, input_names, 48) && AT(moot_setup, input_is_text, 56) &&
              AT(moot_setup, members, 64) && AT(moot_setup, confidence_low, 72) &&
              AT(moot_setup, confidence_high, 80) && AT(moot_setup, context, 88) &&
              AT(moot_setup, parameter, 96) && AT(moot_setup, child, 104) &&
              AT(moot_setup, neighbourhood, 112) && sizeof(moot_setup) >= 120);
static_assert(AT(moot_component, kind, 8) && AT(moot_component, name, 16) &&
              AT(moot_component, help, 24) && AT(moot_component, parameter_count, 32) &&
              AT(moot_component, parameters, 40) && AT(moot_component, create, 48) &&
              AT(moot_component, destroy, 56) && AT(moot_component, table, 64) &&
              sizeof(moot_component) >= 72);
static_assert(AT(moot_plugin, abi_version, 8) && AT(moot_plugin, component_count, 16) &&
              AT(moot_plugin, components, 24) && sizeof(moot_plugin) >= 32);
static_assert(AT(moot_classifier, input, 8) && AT(moot_classifier, flags, 12) &&
              AT(moot_classifier, predict, 16) && AT(moot_classifier, fit, 24) &&
              AT(moot_classifier, claim, 32) && sizeof(moot_classifier) >= 40);
static_assert(AT(moot_confidence, flags, 8) && AT(moot_confidence, low, 16) &&
              AT(moot_confidence, high, 24) && AT(moot_confidence, score, 32) &&
              AT(moot_confidence, fit, 40) && sizeof(moot_confidence) >= 48);
static_assert(AT(moot_aggregator, flags, 8) && AT(moot_aggregator, combine, 16) &&
              AT(moot_aggregator, fit, 24) && sizeof(moot_aggregator) >= 32);
static_assert(AT(moot_terms, classes, 8) && AT(moot_terms, weights, 16) &&
              AT(moot_terms, eta, 24) && sizeof(moot_terms) >= 32);
static_assert(AT(moot_prior, weights, 8) && AT(moot_prior, mean, 16) &&
              AT(moot_prior, variance, 24) && AT(moot_prior, nonnegative, 32) &&
              sizeof(moot_prior) >= 40);
static_assert(AT(moot_updater, add_weights, 8) && AT(moot_updater, predict, 16) &&
              AT(moot_updater, observe, 24) && AT(moot_updater, learn, 32) &&
              AT(moot_updater, belief, 40) && sizeof(moot_updater) >= 48);
static_assert(AT(moot_state, version, 8) && AT(moot_state, save, 16) && AT(moot_state, load, 24) &&
              sizeof(moot_state) >= 32);
static_assert(AT(moot_online_classifier, learns, 8) && AT(moot_online_classifier, learn, 16) &&
              sizeof(moot_online_classifier) >= 24);
static_assert(AT(moot_online_confidence, learn, 8) && sizeof(moot_online_confidence) >= 16);
static_assert(AT(moot_online_aggregator, observe, 8) && AT(moot_online_aggregator, learn, 16) &&
              sizeof(moot_online_aggregator) >= 24);
static_assert(AT(moot_classes, can_add, 8) && AT(moot_classes, add, 16) &&
              sizeof(moot_classes) >= 24);
static_assert(AT(moot_lookup, answers, 8) && AT(moot_lookup, locate, 16) &&
              sizeof(moot_lookup) >= 24);
static_assert(AT(moot_figures, context, 0) && AT(moot_figures, put, 8) &&
              sizeof(moot_figures) == 16);
static_assert(AT(moot_diagnostics, report, 8) && sizeof(moot_diagnostics) >= 16);

// Added in release 1.1.
static_assert(AT(moot_column_info, name, 8) && AT(moot_column_info, type, 16) &&
              AT(moot_column_info, has_gaps, 20) && AT(moot_column_info, level_count, 24) &&
              AT(moot_column_info, levels, 32) && AT(moot_column_info, source, 40) &&
              sizeof(moot_column_info) >= 48);
static_assert(AT(moot_rows, row_weights, 48) && AT(moot_training, groups, 48) &&
              AT(moot_training, stopping, 56) && AT(moot_neighbours, row_weights, 72) &&
              AT(moot_block, row_weights, 112) && AT(moot_block, given_degrees, 120) &&
              AT(moot_block, folds, 128));
static_assert(AT(moot_host, should_stop, 80) && AT(moot_setup, input_columns, 120) &&
              AT(moot_plugin, version, 32) && AT(moot_classifier, stopping_share, 40) &&
              AT(moot_classifier, verify, 48));
static_assert(AT(moot_terms, row_weight, 32) && AT(moot_updater, flags, 48) &&
              AT(moot_updater, reset_weights, 56));
static_assert(AT(moot_column_list, context, 0) && AT(moot_column_list, add, 8) &&
              sizeof(moot_column_list) == 16);
static_assert(AT(moot_transform, types, 8) && AT(moot_transform, flags, 12) &&
              AT(moot_transform, outputs, 16) && AT(moot_transform, apply, 24) &&
              AT(moot_transform, fit, 32) && AT(moot_transform, apply_training, 40) &&
              AT(moot_transform, keeps_input, 48) && sizeof(moot_transform) >= 56);
static_assert(AT(moot_child_control, instance, 8) && AT(moot_child_control, reset, 16) &&
              AT(moot_child_control, sibling, 24) && sizeof(moot_child_control) >= 32);
static_assert(AT(moot_online_transform, learn, 8) && AT(moot_online_aggregator, learns, 24) &&
              AT(moot_members, reset, 8) && AT(moot_detector, add, 8));

// Added in release 1.2.
static_assert(AT(moot_training, steps, 64) && AT(moot_training, is_cut_later, 72) &&
              AT(moot_stopping_curve, losses, 8) && AT(moot_stopping_curve, cut, 16) &&
              MOOT_IGNORES_LABELS == 2);
static_assert(AT(moot_parameter, folder, 72) && AT(moot_column_info, width, 48) &&
              AT(moot_rows, store, 56) && AT(moot_sparse_cell, count, 0) &&
              AT(moot_sparse_cell, indices, 8) && AT(moot_sparse_cell, values, 16) &&
              sizeof(moot_sparse_cell) == 24 && AT(moot_sparse_store, context, 0) &&
              AT(moot_sparse_store, add, 8) && sizeof(moot_sparse_store) == 16 &&
              MOOT_SPARSE_COLUMN == 4 && MOOT_TAKES_SPARSE == 128 && MOOT_GIVES_SPARSE == 4);
static_assert(AT(moot_column_info, category, 56) && AT(moot_setup, has_neighbourhood, 128) &&
              AT(moot_neighbour_finder, flags, 8) && AT(moot_neighbour_finder, fit, 16) &&
              AT(moot_neighbour_finder, coordinates, 24) && AT(moot_neighbour_finder, place, 32) &&
              AT(moot_neighbour_finder, search, 40) && AT(moot_neighbour_finder, put, 48) &&
              AT(moot_row_list, context, 0) && AT(moot_row_list, add, 8) &&
              sizeof(moot_row_list) == 16 && AT(moot_resampler, resample, 8) &&
              MOOT_NEIGHBOURHOOD == 7 && MOOT_RESAMPLER == 8);
static_assert(AT(moot_column_info, monotone, 64) && AT(moot_setup, is_monotone, 132) &&
              MOOT_KEEPS_MONOTONE == 256);
static_assert(AT(moot_array, rank, 8) && AT(moot_array, shape, 16) && AT(moot_array, cells, 24) &&
              sizeof(moot_array) == 32 && AT(moot_attribute, value, 8) &&
              sizeof(moot_attribute) == 40 && AT(moot_operator, input_count, 8) &&
              AT(moot_operator, inputs, 16) && AT(moot_operator, attribute_count, 24) &&
              AT(moot_operator, attributes, 32) && AT(moot_operator, output_count, 40) &&
              sizeof(moot_operator) == 48 && AT(moot_graph, context, 8) &&
              AT(moot_graph, constant, 16) && AT(moot_graph, apply, 24) &&
              AT(moot_graph_input, graph, 8) && AT(moot_graph_input, classes, 16) &&
              AT(moot_graph_input, values, 24) && AT(moot_graph_input, texts, 32) &&
              AT(moot_graph_input, degrees, 40) && AT(moot_graph_input, any_row, 48) &&
              AT(moot_graph_part, write, 8) && MOOT_ONNX_OPSET == 20 && MOOT_ONNX_ML_OPSET == 3);

#undef AT

static_assert(MOOT_ABI_VERSION == 1 && MOOT_OK == 0 && MOOT_FAILED == 1 && MOOT_NO_VOTE + 1 == 0);
static_assert(MOOT_CLASSIFIER == 1 && MOOT_CONFIDENCE == 2 && MOOT_AGGREGATOR == 3 &&
              MOOT_UPDATER == 4);
static_assert(MOOT_EUCLIDEAN == 0 && MOOT_MANHATTAN == 1 && MOOT_COSINE == 2 &&
              MOOT_MAHALANOBIS == 3);
static_assert(MOOT_NULL == 1 && MOOT_BOOLEAN == 2 && MOOT_INTEGER == 4 && MOOT_NUMBER == 8 &&
              MOOT_NAME == 16 && MOOT_TEXT == 32 && MOOT_FILE == 64 && MOOT_NUMBER_LIST == 128 &&
              MOOT_TEXT_LIST == 256 && MOOT_CHILD == 512);
static_assert(MOOT_UNBOUNDED == 0 && MOOT_INCLUSIVE == 1 && MOOT_EXCLUSIVE == 2);
static_assert(MOOT_PREPARED_INPUT == 0 && MOOT_RAW_INPUT == 1 && MOOT_CLAIMED_INPUT == 2);
static_assert(MOOT_TAKES_WEIGHTS == 1 && MOOT_STATIC == 1 && MOOT_NEEDS_CONFIDENCE == 1 &&
              MOOT_NEEDS_STATIC_CONFIDENCE == 2);

// Added in release 1.1.
static_assert(MOOT_DETECTOR == 6 && MOOT_STABLE == 0 && MOOT_DRIFT == 1);
static_assert(MOOT_TRANSFORM == 5 && MOOT_TYPED_INPUT == 3 && MOOT_UNSEEN + 1 == 0);
static_assert(MOOT_NUMBER_COLUMN == 0 && MOOT_CATEGORY_COLUMN == 1 && MOOT_DATE_COLUMN == 2 &&
              MOOT_TEXT_COLUMN == 3);
static_assert(MOOT_LEARNS_WEIGHTS == 2 && MOOT_RELATIVE_DEGREES == 16 &&
              MOOT_USES_ROW_WEIGHTS == 4 && MOOT_NEEDS_GIVEN_DEGREES == 8 &&
              MOOT_USES_LABELS == 1 && MOOT_TAKES_GAPS == 2);
