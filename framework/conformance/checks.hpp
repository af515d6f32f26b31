// The checks. Each returns if the component passes, and throws if not.
#pragma once

#include <span>

#include "conformance/trial.hpp"

namespace moot::conformance {

// prediction_checks.cpp
void check_valid_output(const Trial& trial);
void check_block_size(const Trial& trial);
void check_determinism(const Trial& trial);
void check_concurrency(const Trial& trial);
void check_static(const Trial& trial);
void check_lookup(const Trial& trial);

// state_checks.cpp
void check_save_load(const Trial& trial);
void check_damaged_state(const Trial& trial);

// training_checks.cpp
void check_absent_class(const Trial& trial);
void check_one_row(const Trial& trial);
void check_no_rows(const Trial& trial);
void check_constant_features(const Trial& trial);
void check_row_weights(const Trial& trial);
void check_abstentions(const Trial& trial);

// stream_checks.cpp
void check_stream(const Trial& trial);
void check_new_class(const Trial& trial);
void check_nonnegative(const Trial& trial);

struct Check {
  const char* name;
  void (*run)(const Trial&);
  /// Null if it applies to every component.
  bool (*applies)(const Component&) = nullptr;
};

inline constexpr Check all_checks[] = {
    {"valid-output", check_valid_output},
    {"block-size", check_block_size},
    {"determinism", check_determinism},
    {"concurrency", check_concurrency},
    {"static", check_static,
     [](const Component& c) { return (c.confidence.flags & MOOT_STATIC) != 0; }},
    {"lookup", check_lookup, [](const Component& c) { return c.lookup.size != 0; }},
    {"save-load", check_save_load},
    {"damaged-state", check_damaged_state, [](const Component& c) { return c.state.size != 0; }},
    {"absent-class", check_absent_class},
    {"one-row", check_one_row},
    {"no-rows", check_no_rows,
     [](const Component& c) { return !c.classifier.fit || c.online_classifier.size != 0; }},
    {"constant-features", check_constant_features},
    {"row-weights", check_row_weights,
     [](const Component& c) { return c.classifier.fit != nullptr; }},
    {"abstentions", check_abstentions, [](const Component& c) { return c.classifier.size == 0; }},
    {"stream", check_stream},
    {"new-class", check_new_class,
     [](const Component& c) {
       return c.classes.size != 0 || (c.classifier.size == 0 && !c.has_memory());
     }},
    {"nonnegative", check_nonnegative, [](const Component& c) { return c.updater.size != 0; }},
};

}  // namespace moot::conformance
