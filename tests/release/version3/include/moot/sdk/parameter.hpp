// Declaring parameters, as in Parameter::integer("k", 20, "neighbours to ask").at_least(1).
#pragma once

#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "moot/abi/parameter.h"

namespace moot {

/// Names and help texts must be string literals.
class Parameter {
 public:
  using Names = std::initializer_list<const char*>;

  static Parameter boolean(const char* name, bool fallback, const char* help) {
    return {name, MOOT_BOOLEAN, fallback ? "true" : "false", help};
  }
  static Parameter integer(const char* name, std::int64_t fallback, const char* help) {
    return {name, MOOT_INTEGER, std::to_string(fallback), help};
  }
  static Parameter number(const char* name, double fallback, const char* help) {
    return {name, MOOT_NUMBER, json(fallback), help};
  }
  /// The first name is the default.
  static Parameter choice(const char* name, Names names, const char* help) {
    return Parameter(name, 0, '"' + std::string(*names.begin()) + '"', help).or_names(names);
  }
  static Parameter numbers(const char* name, const std::vector<double>& fallback,
                           const char* help) {
    std::string list;
    for (const double item : fallback) list += (list.empty() ? "" : ",") + json(item);
    return {name, MOOT_NUMBER_LIST, '[' + list + ']', help};
  }
  // These four are required unless given a default.
  static Parameter text(const char* name, const char* help) { return {name, MOOT_TEXT, "", help}; }
  static Parameter texts(const char* name, const char* help) {
    return {name, MOOT_TEXT_LIST, "", help};
  }
  static Parameter file(const char* name, const char* help) { return {name, MOOT_FILE, "", help}; }
  static Parameter child(const char* name, std::uint32_t kind, const char* help) {
    Parameter parameter(name, MOOT_CHILD, "", help);
    parameter.declared_.child_kind = kind;
    return parameter;
  }

  Parameter& at_least(double low) { return bound_below(MOOT_INCLUSIVE, low); }
  Parameter& above(double low) { return bound_below(MOOT_EXCLUSIVE, low); }
  Parameter& at_most(double high) {
    declared_.high_bound = MOOT_INCLUSIVE;
    declared_.high = high;
    return *this;
  }
  Parameter& between(double low, double high) { return at_least(low).at_most(high); }
  /// Also allows these names: a number-or-name.
  Parameter& or_names(Names names) {
    for (const std::string name : names) names_ += (names_.empty() ? "" : "|") + name;
    return or_types(MOOT_NAME);
  }
  Parameter& or_types(std::uint32_t types) {
    declared_.types |= types;
    return *this;
  }
  Parameter& defaults_to(std::string json_text) {
    fallback_ = std::move(json_text);
    return *this;
  }
  /// For a file: it lies in the folder that this earlier text parameter names.
  Parameter& within(const char* folder) {
    declared_.folder = folder;
    return *this;
  }
  /// Absent by default; ask Setup::has().
  Parameter& optional() { return or_types(MOOT_NULL).defaults_to("null"); }

  /// Points into this object.
  const moot_parameter* declaration() {
    declared_.fallback = fallback_.empty() ? nullptr : fallback_.c_str();
    declared_.names = names_.c_str();
    return &declared_;
  }

 private:
  Parameter(const char* name, std::uint32_t types, std::string fallback, const char* help)
      : fallback_(std::move(fallback)) {
    declared_.size = sizeof declared_;
    declared_.name = name;
    declared_.help = help;
    declared_.types = types;
  }
  Parameter& bound_below(std::uint32_t bound, double low) {
    declared_.low_bound = bound;
    declared_.low = low;
    return *this;
  }
  static std::string json(double value) {
    char digits[32];
    return {digits, std::to_chars(digits, digits + sizeof digits, value).ptr};
  }

  moot_parameter declared_{};
  std::string fallback_;
  std::string names_;
};

using Parameters = std::vector<Parameter>;

/// Joins two lists, for a component that shares some of its parameters with others.
inline Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace moot
