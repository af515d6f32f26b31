#include "core/config/system_keys.hpp"

#include <algorithm>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/config/spec.hpp"
#include "core/statistics/metrics.hpp"

namespace moot {
namespace {

// A "title" is what a message says was expected.
constexpr const char* declared_keys = R"json({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "Moot system",
  "type": "object",
  "required": ["team", "aggregator"],
  "additionalProperties": false,
  "properties": {
    "name": {"type": "string"},
    "team": {"title": "a list of at least one entry", "type": "array", "minItems": 1, "items": {
      "type": "object",
      "oneOf": [{"required": ["classifier"]}, {"required": ["system"]}],
      "additionalProperties": false,
      "properties": {
        "classifier": {"$ref": "#/definitions/classifier"},
        "system": {"description": "a whole system as one member: a shipped name, a file or a description",
                   "title": "a shipped name, a file name or a description",
                   "anyOf": [{"type": "string"}, {"$ref": "#"}]},
        "name": {"description": "names the entry in settings, and its members in results",
                 "title": "a text", "anyOf": [{"type": "string"}, {"type": "null"}]},
        "count": {"description": "members made from this entry",
                  "type": "integer", "minimum": 1, "default": 1},
        "rows": {"description": "each member's training rows", "default": "all",
                 "title": "\"all\", \"bootstrap\", \"balanced\", a count, {\"fraction\": f}, {\"per_class\": n} or {\"poisson\": mean}",
                 "anyOf": [
          {"enum": ["all", "bootstrap", "balanced"]},
          {"type": "integer", "minimum": 1, "maximum": 4294967295},
          {"type": "object", "additionalProperties": false, "required": ["fraction"], "properties": {
            "fraction": {"title": "a number > 0 and <= 1",
                         "type": "number", "exclusiveMinimum": 0, "maximum": 1}}},
          {"type": "object", "additionalProperties": false, "required": ["per_class"], "properties": {
            "per_class": {"type": "integer", "minimum": 1, "maximum": 4294967295}}},
          {"type": "object", "additionalProperties": false, "required": ["poisson"], "properties": {
            "poisson": {"title": "a number > 0 and <= 100",
                        "type": "number", "exclusiveMinimum": 0, "maximum": 100}}}]},
        "features": {"description": "each member's columns", "default": "all",
                     "title": "\"all\", \"sqrt\", a count, {\"fraction\": f} or a list of names", "anyOf": [
          {"enum": ["all", "sqrt"]},
          {"type": "object", "additionalProperties": false, "required": ["fraction"], "properties": {
            "fraction": {"title": "a number > 0 and <= 1",
                         "type": "number", "exclusiveMinimum": 0, "maximum": 1}}},
          {"type": "integer", "minimum": 1, "maximum": 4294967295},
          {"title": "a list of at least one name",
           "type": "array", "minItems": 1, "items": {"type": "string"}}]},
        "transforms": {"description": "in place of the default preparation",
                       "title": "a list of transforms", "anyOf": [
          {"type": "array", "items": {"$ref": "#/definitions/transform"}}, {"type": "null"}]},
        "resample": {"anyOf": [{"type": "null"}, {"$ref": "#/definitions/resampler"}]},
        "boost": {"description": "build the members in sequence by AdaBoost",
                  "type": "boolean", "default": false},
        "data": {"description": "a training file for this entry alone",
                 "title": "a text", "anyOf": [{"type": "string"}, {"type": "null"}]},
        "swap_labels": {"description": "add each member's label-swapped twin",
                        "type": "boolean", "default": false},
        "keep": {"description": "keep the fold copies as a bag, whatever the validation says",
                 "title": "true or false", "anyOf": [{"type": "boolean"}, {"type": "null"}]},
        "repeats": {"description": "with keep, how many draws of the folds get copies",
                    "title": "a whole number from 1 to 100", "anyOf": [
          {"type": "integer", "minimum": 1, "maximum": 100}, {"type": "null"}]},
        "skip": {"description": "leave the entry out: always, or on a table that exceeds a limit",
                 "title": "true, false, or limits such as {\"classes\": 30}", "anyOf": [
          {"type": "boolean"}, {"type": "null"},
          {"type": "object", "additionalProperties": false, "properties": {
            "table": {"description": "one with no free text or sparse column, or with free text alone",
                      "title": "\"dense\" or \"text\"", "enum": ["dense", "text"]},
            "rows": {"type": "integer", "minimum": 1, "maximum": 4294967295},
            "features": {"type": "integer", "minimum": 1, "maximum": 4294967295},
            "classes": {"type": "integer", "minimum": 1, "maximum": 4294967295},
            "cells": {"type": "integer", "minimum": 1, "maximum": 4294967295},
            "features_by_classes": {"type": "integer", "minimum": 1, "maximum": 4294967295}}}]},
        "renew": {"description": "in a stream, refit its members on the latest labelled rows",
                  "title": "an object such as {\"every\": 500} or {\"on\": \"adwin\"}", "anyOf": [{"type": "null"},
          {"type": "object", "additionalProperties": false, "properties": {
            "every": {"description": "labelled rows between two turns", "title": "a count of rows", "anyOf": [
              {"type": "integer", "minimum": 1, "maximum": 4294967295}, {"type": "null"}]},
            "on": {"anyOf": [{"type": "null"}, {"$ref": "#/definitions/detector"}]},
            "window": {"description": "the most rows to refit on",
                       "type": "integer", "minimum": 1, "maximum": 10000000},
            "replace": {"description": "the member whose turn it is",
                        "title": "\"oldest\" or \"worst\"", "enum": ["oldest", "worst"], "default": "oldest"},
            "if_wrong": {"description": "take a turn only if the system was wrong on its row",
                         "type": "boolean", "default": false},
            "afresh": {"description": "false lets the new member inherit the old one's weight",
                       "type": "boolean", "default": true}}}]},
        "adapt": {"description": "for this entry, whatever the system says",
                  "title": "true or false", "anyOf": [{"type": "boolean"}, {"type": "null"}]},
        "priority": {"description": "under a time limit, higher ones are fitted first",
                     "title": "a whole number, 0 or more", "anyOf": [
          {"type": "integer", "minimum": 0, "maximum": 4294967295}, {"type": "null"}]},
        "confidence": {"anyOf": [{"type": "null"}, {"$ref": "#/definitions/confidence"}]}}}},
    "sample": {"description": "fit on at most this many rows, drawn at random",
               "title": "a count of rows", "anyOf": [
      {"type": "integer", "minimum": 1, "maximum": 4294967295}, {"type": "null"}]},
    "time_limit": {"description": "the time for a fit that is given no limit of its own",
                   "title": "a number of seconds, or a time such as 90s, 10m or 1h", "anyOf": [
      {"type": "string"},
      {"title": "a number of seconds above 0", "type": "number", "exclusiveMinimum": 0}, {"type": "null"}]},
    "metric": {"description": "rank the members by this out of fold, and keep as many as do best together",
               "title": "a metric", "anyOf": [{"type": "null"}, {"enum": []}]},
    "validation": {"description": "the rows that measures and aggregators learn from",
                   "default": {"folds": 5},
                   "title": "\"training\", \"out_of_bag\", {\"holdout\": f}, {\"folds\": n} or {\"folds\": n, \"keep\": true}",
                   "anyOf": [
      {"enum": ["training", "out_of_bag"]},
      {"type": "object", "additionalProperties": false, "required": ["holdout"], "properties": {
        "holdout": {"title": "a number > 0 and < 1",
                    "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
        "group_copies": {"description": "false lets the copies of a row fall on both sides",
                         "type": "boolean"}}},
      {"type": "object", "additionalProperties": false, "required": ["folds"], "properties": {
        "folds": {"type": "integer", "minimum": 2, "maximum": 1000},
        "rows": {"description": "the most rows that measures and aggregators learn from",
                 "type": "integer", "minimum": 1, "maximum": 4294967295},
        "known_groups": {"description": "the share of the groups that Moot finds whose rows stand for known ones",
                         "title": "a number from 0 to 0.5", "type": "number", "minimum": 0, "maximum": 0.5},
        "keep": {"description": "keep the fold copies as a bag, in place of a refit",
                 "type": "boolean"},
        "group_copies": {"description": "false lets the copies of a row fall on both sides",
                         "type": "boolean"}}}]},
    "scale": {"title": "\"standard\" or \"none\"", "enum": ["standard", "none"], "default": "standard"},
    "normalise": {"description": "false hands the aggregator the members' degrees as given",
                  "type": "boolean", "default": true},
    "drop_unweighted": {"description": "leave out of the model the members that get no weight",
                        "title": "true or false", "anyOf": [{"type": "boolean"}, {"type": "null"}]},
    "confidence": {"anyOf": [{"type": "null"}, {"$ref": "#/definitions/confidence"}]},
    "neighbourhood": {"anyOf": [{"type": "null"}, {"$ref": "#/definitions/neighbourhood"}]},
    "aggregator": {"$ref": "#/definitions/aggregator"},
    "tune": {"description": "settings, each with a list of values, of which inner folds choose the best",
             "title": "an object such as {\"confidence.k\": [5, 20, 80]}", "anyOf": [{"type": "null"},
      {"type": "object", "additionalProperties": {}}]},
    "monotone": {"description": "for some columns, the sign that the positive class's probability never moves against",
                 "title": "an object such as {\"income\": 1, \"debt\": -1}", "anyOf": [{"type": "null"},
      {"type": "object", "additionalProperties": {"title": "1, -1 or 0", "enum": [1, -1, 0]}}]},
    "window": {"description": "in a stream, refit the measures on this many latest labelled rows",
               "title": "a count of rows", "anyOf": [
      {"type": "integer", "minimum": 1, "maximum": 1000000}, {"type": "null"}]},
    "adapt": {"description": "members that learn or are renewed take a stream's new categories, columns and scales",
              "title": "true or false", "anyOf": [{"type": "boolean"}, {"type": "null"}]},
    "drift": {"anyOf": [{"type": "null"}, {"$ref": "#/definitions/detector"}]},
    "live": {"description": "what the fitted system takes on when labels start to arrive",
             "title": "an object with an \"aggregator\"", "anyOf": [{"type": "null"},
      {"type": "object", "additionalProperties": false, "required": ["aggregator"], "properties": {
        "aggregator": {"$ref": "#/definitions/aggregator"},
        "team": {"description": "further members, which are fitted on the stream's labelled rows",
                 "title": "a list of entries", "type": "array"}}}]},
    "decision": {"description": "how probabilities become an answer",
                 "title": "an object", "anyOf": [{"type": "null"},
      {"type": "object", "additionalProperties": false, "properties": {
        "loss": {"description": "answer with the least expected loss",
                 "title": "a file name, losses by true class and answer, or rows of losses", "anyOf": [
          {"type": "null"}, {"type": "string"},
          {"type": "object", "additionalProperties": {"type": "object", "additionalProperties": {
            "title": "a number", "type": "number"}}},
          {"title": "a list of rows", "type": "array", "minItems": 1, "items": {
            "title": "a list of numbers", "type": "array", "items": {"title": "a number", "type": "number"}}}]},
        "reject_below": {"description": "give no answer where no class reaches this probability",
                         "title": "a number from 0 to 1", "anyOf": [{"type": "null"},
          {"title": "a number from 0 to 1", "type": "number", "minimum": 0, "maximum": 1}]},
        "maximise": {"description": "choose the positive class's threshold for this metric, out of fold",
                     "title": "a metric that a threshold changes", "anyOf": [{"type": "null"}, {"enum": []}]},
        "positive": {"description": "the class that is looked for",
                     "title": "a label", "anyOf": [
          {"type": "null"}, {"type": "string"}, {"type": "boolean"}, {"title": "a label", "type": "number"}]},
        "coverage": {"description": "add prediction sets of this coverage; true only prepares for them",
                     "title": "true, false, or a number > 0 and < 1", "anyOf": [
          {"type": "null"}, {"type": "boolean"},
          {"title": "a number > 0 and < 1", "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}]},
        "by_class": {"description": "the coverage holds within each class",
                     "title": "true or false", "anyOf": [{"type": "null"}, {"type": "boolean"}]}}}]},
    "$schema": {}
  }
})json";

std::vector<std::string> keys_of(const Json& declaration) {
  std::vector<std::string> keys;
  for (const auto& item : declaration["properties"].items()) keys.push_back(item.key());
  return keys;
}

/// Whether the value was meant as this form, rightly or not.
bool is_meant_as(const JsonPlace& place, const Json& form) {
  const Json& value = place.value;
  if (form.contains("enum")) return std::ranges::count(form["enum"], value) > 0;
  if (!form.contains("type")) return true;
  if (form["type"] == "integer") return place.is_integer();
  if (form["type"] != value.type_name()) return false;
  return !form.contains("required") || value.contains(form["required"][0]);
}

void check_forms(const JsonPlace& place, const Json& declaration) {
  std::vector<std::string> names;
  std::vector<std::string> keys;
  for (const Json& form : declaration["anyOf"]) {
    if (is_meant_as(place, form)) return check_keys(place, form);
    if (form.contains("enum")) form["enum"].get_to(names);
    if (form.contains("properties")) std::ranges::copy(keys_of(form), std::back_inserter(keys));
  }
  if (place.value.is_object() && !keys.empty()) place.allow_keys(keys);
  place.expected(declaration["title"], names);
}

void check_object(const JsonPlace& place, const Json& declaration) {
  if (!declaration.contains("properties")) {
    if (!place.value.is_object()) place.expected("an object");
    for (const auto& item : place.value.items())
      check_keys(place.at(item.key()), declaration["additionalProperties"]);
    return;
  }
  place.allow_keys(keys_of(declaration));
  for (const auto& item : declaration["properties"].items()) {
    if (place.value.contains(item.key())) check_keys(place.at(item.key()), item.value());
  }
}

bool in_bounds(double number, const Json& declaration) {
  return number > declaration.value("exclusiveMinimum", -HUGE_VAL) &&
         number < declaration.value("exclusiveMaximum", HUGE_VAL) &&
         number >= declaration.value("minimum", -HUGE_VAL) &&
         number <= declaration.value("maximum", HUGE_VAL);
}

}  // namespace

const Json& system_keys() {
  static const Json keys = [] {
    Json parsed = Json::parse(declared_keys);
    Json& entry = parsed["properties"]["team"]["items"]["properties"];
    entry["count"]["maximum"] = limits::members;
    entry["renew"]["anyOf"][1]["properties"]["window"]["default"] = default_window;
    Json& live_entry = parsed["properties"]["live"]["anyOf"][1]["properties"]["team"]["items"];
    live_entry = parsed["properties"]["team"]["items"];
    for (const char* key : {"data", "keep", "repeats", "priority", "confidence"})
      live_entry["properties"].erase(key);
    Json& decision = parsed["properties"]["decision"]["anyOf"][1]["properties"];
    for (const MetricInfo& info : all_metrics()) {
      if (info.metric != Metric::cost)
        parsed["properties"]["metric"]["anyOf"][1]["enum"].push_back(info.key);
      if (info.judges == MetricInfo::Judges::answers)
        decision["maximise"]["anyOf"][1]["enum"].push_back(info.key);
    }
    return parsed;
  }();
  return keys;
}

void check_keys(const JsonPlace& place, const Json& declaration) {
  if (declaration.contains("anyOf")) return check_forms(place, declaration);
  if (declaration.contains("enum") && !is_meant_as(place, declaration)) {
    place.expected(declaration["title"],
                   declaration["enum"][0].is_string() ? declaration["enum"] : Json::array());
  }
  const std::string type = declaration.value("type", "");
  if (type == "object") check_object(place, declaration);
  if (type == "string") (void)place.text();
  if (type == "boolean") (void)place.boolean();
  if (type == "integer") (void)place.integer(declaration["minimum"], declaration["maximum"]);
  if (type == "number" && !(place.value.is_number() && in_bounds(place.value, declaration))) {
    place.expected(declaration["title"]);
  }
  if (type != "array") return;
  if (!place.value.is_array() || place.value.size() < declaration.value("minItems", 0U)) {
    place.expected(declaration["title"]);
  }
  for (std::size_t i = 0; i < place.value.size(); ++i)
    check_keys(place.at(i), declaration["items"]);
}

}  // namespace moot
