// The checks. Each returns if the component passes, and throws if not.
#pragma once

#include <span>

#include "authoring/conformance/harness.hpp"

namespace moot::conformance {

// prediction_checks.cpp
void check_valid_output(const Harness& harness);
void check_block_size(const Harness& harness);
void check_determinism(const Harness& harness);
void check_concurrency(const Harness& harness);
void check_static(const Harness& harness);
void check_lookup(const Harness& harness);

// state_checks.cpp
void check_save_load(const Harness& harness);
void check_damaged_state(const Harness& harness);

// training_checks.cpp
void check_absent_class(const Harness& harness);
void check_one_row(const Harness& harness);
void check_no_rows(const Harness& harness);
void check_constant_features(const Harness& harness);
void check_row_weights(const Harness& harness);
void check_abstentions(const Harness& harness);

// stream_checks.cpp
void check_stream(const Harness& harness);
void check_new_class(const Harness& harness);
void check_nonnegative(const Harness& harness);
void check_reset_member(const Harness& harness);

// transform_checks.cpp
void check_own_label(const Harness& harness);

// detector_checks.cpp
void check_signals(const Harness& harness);
void check_resumed_signals(const Harness& harness);

// behaviour_checks.cpp
void check_beats_chance(const Harness& harness);
void check_right_member(const Harness& harness);
void check_unanimous_team(const Harness& harness);
void check_near_rows(const Harness& harness);
void check_other_searches(const Harness& harness);
void check_rare_class(const Harness& harness);

struct Check {
  /// A check of behaviour needs made-up rows, of which it knows what can be learnt.
  enum class Sample : std::uint8_t { any, overlapping, easy };

  const char* name;
  void (*run)(const Harness&);
  /// Null if it applies to every component that has a part in the answers.
  bool (*applies)(const Component&) = nullptr;
  Sample sample = Sample::any;

  [[nodiscard]] bool is_for(const Component& c) const {
    return applies != nullptr ? applies(c) : c.detector.size == 0;
  }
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
     [](const Component& c) {
       return (!c.classifier.fit && c.detector.size == 0) || c.online_classifier.size != 0;
     }},
    {"constant-features", check_constant_features},
    {"row-weights", check_row_weights,
     [](const Component& c) { return c.classifier.fit != nullptr || c.transform.fit != nullptr; }},
    {"abstentions", check_abstentions,
     [](const Component& c) {
       return c.classifier.size == 0 && c.transform.size == 0 && c.detector.size == 0;
     }},
    {"stream", check_stream},
    {"new-class", check_new_class,
     [](const Component& c) {
       return c.classes.size != 0 || c.transform.size != 0 ||
              (c.classifier.size == 0 && !c.has_memory());
     }},
    {"nonnegative", check_nonnegative, [](const Component& c) { return c.updater.size != 0; }},
    {"reset-member", check_reset_member,
     [](const Component& c) { return c.members.size != 0 || c.updater.reset_weights != nullptr; }},
    {"own-label", check_own_label,
     [](const Component& c) { return (c.transform.flags & MOOT_USES_LABELS) != 0; }},
    {"beats-chance", check_beats_chance,
     [](const Component& c) { return c.classifier.fit != nullptr; }, Check::Sample::easy},
    {"right-member", check_right_member, [](const Component& c) { return c.confidence.size != 0; },
     Check::Sample::overlapping},
    {"unanimous-team", check_unanimous_team,
     [](const Component& c) { return c.aggregator.size != 0; }, Check::Sample::easy},
    {"near-rows", check_near_rows, [](const Component& c) { return c.neighbourhood.size != 0; },
     Check::Sample::easy},
    {"other-searches", check_other_searches,
     [](const Component& c) { return c.neighbourhood.size != 0; }},
    {"rare-class", check_rare_class, [](const Component& c) { return c.resampler.size != 0; },
     Check::Sample::easy},
    {"signals", check_signals, [](const Component& c) { return c.detector.size != 0; }},
    {"resumed-signals", check_resumed_signals,
     [](const Component& c) { return c.detector.size != 0; }},
};

}  // namespace moot::conformance
