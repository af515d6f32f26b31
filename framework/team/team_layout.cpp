#include "team/team_layout.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "data/labels.hpp"
#include "data/sampling.hpp"
#include "moot/host/read.hpp"

namespace moot {
namespace {

/// An entry's file has the main data's target if it has that column, else its own default.
Dataset read_entry_data(const std::string& path, const std::string& target) {
  try {
    return read_dataset(path, {.target = target});
  } catch (const Error&) {
    return read_dataset(path);
  }
}

bool all_among(const std::vector<std::string>& some, const std::vector<std::string>& classes) {
  return std::ranges::all_of(some,
                             [&](const auto& label) { return find_class(classes, label) >= 0; });
}

std::vector<std::string> feature_columns_of(const Dataset& data) {
  std::vector<std::string> names;
  for (const Column& column : data.columns) {
    if (column.used) names.push_back(column.name);
  }
  return names;
}

}  // namespace

TeamLayout::TeamLayout(const SystemSpec& system, const Dataset& data,
                       const std::set<std::size_t>& hidden)
    : system_(system), data_(data), claims_(find_claims(system, data)) {
  schema_.target = data.target;
  schema_.header = header_of(data);
  schema_.missing_markers = data.missing_markers;
  for (std::size_t c = 0; c < data.columns.size(); ++c) {
    const Column& column = data.columns[c];
    if (column.used && !hidden.contains(c) && !claims_.columns.contains(c)) {
      schema_.inputs.push_back({column.name, column.type});
    }
  }
  feature_columns_ = schema_.inputs.size();
  std::map<std::size_t, std::uint32_t> input_of_claimed;
  for (const std::size_t c : claims_.columns) {
    input_of_claimed[c] = schema_.inputs.size();
    schema_.inputs.push_back({data.columns[c].name, data.columns[c].type});
  }

  for (std::size_t e = 0; e < system.team.size(); ++e) {
    const TeamEntry& entry = system.team[e];
    std::optional<Dataset>& own = own_data_.emplace_back();
    std::vector<std::uint32_t>& choice = choices_.emplace_back();
    if (!entry.data.empty()) own = read_entry_data(entry.data, data.target);
    if (!claims_.by_entry[e].empty()) {
      for (const std::size_t c : claims_.by_entry[e]) choice.push_back(input_of_claimed[c]);
    } else if (entry.features.kind == FeatureRule::Kind::named) {
      choice = find_features(entry.features.names, fmt::format("team.{}.features", e));
    } else if (own) {
      choice = find_features(feature_columns_of(*own), fmt::format("team.{}.data", e));
    } else {
      choice = first_rows(feature_columns_);
    }
  }
}

std::vector<std::uint32_t> TeamLayout::find_features(const std::vector<std::string>& names,
                                                     const std::string& place) const {
  std::vector<std::string> known;
  for (std::size_t i = 0; i < feature_columns_; ++i) known.push_back(schema_.inputs[i].name);
  std::vector<std::uint32_t> found;
  for (const std::string& name : names) {
    found.push_back(std::ranges::find(known, name) - known.begin());
    if (found.back() == known.size()) {
      fail("{}: {}: needs the column '{}', but {} has the features {}{}", system_.source, place,
           name, data_.source, listed(known), suggestion(name, known));
    }
  }
  return found;
}

std::vector<std::string> TeamLayout::classes(std::vector<std::string> expected) const {
  const auto include = [&](const std::vector<std::string>& more) {
    expected.insert(expected.end(), more.begin(), more.end());
  };
  include(data_.classes);
  include(claims_.classes);
  for (std::size_t e = 0; e < own_data_.size(); ++e) {
    if (!own_data_[e]) continue;
    const std::vector<std::string>& own = own_data_[e]->classes;
    if (!all_among(own, data_.classes) && !all_among(data_.classes, own)) {
      fail("{}: team.{}.data: has the classes {}, but {} has {}", system_.source, e, listed(own),
           data_.source, listed(data_.classes));
    }
    include(own);
  }
  std::vector<std::string> classes = sorted_classes(std::move(expected));
  if (classes.size() < 2) {
    fail(
        "{}: a system needs two classes or more, but the training rows have {} class{}; in a "
        "stream, name them as in --classes yes no",
        data_.source, classes.size(), classes.size() == 1 ? "" : "es");
  }
  if (classes.size() > limits::classes) {
    fail("{}: more than the limit of {} classes", data_.source, limits::classes);
  }
  for (std::size_t e = 0; e < system_.team.size(); ++e) {
    if (system_.team[e].swap_labels && classes.size() != 2) {
      fail("{}: team.{}.swap_labels: is for two classes, but {} has {}", system_.source, e,
           data_.source, classes.size());
    }
  }
  return classes;
}

std::vector<std::uint32_t> TeamLayout::inputs(const Team& team, std::size_t entry,
                                              std::size_t number) const {
  const TeamEntry& described = system_.team[entry];
  const std::uint32_t kind = described.classifier.component->classifier.input;
  if (kind == MOOT_CLAIMED_INPUT) return choices_[entry];
  std::vector<std::uint32_t> chosen =
      draw_columns(described.features, choices_[entry], Random(team.seed, Draw::columns, number));
  if (kind == MOOT_PREPARED_INPUT) {
    std::vector<std::uint32_t> features;
    for (const std::uint32_t column : chosen) {
      for (const std::uint32_t feature : team.preparer.features_of(column)) {
        features.push_back(feature);
      }
    }
    chosen = std::move(features);
  }
  if (chosen.empty()) {
    fail("{}: team.{}: {} has no feature for it to read", system_.source, entry, data_.source);
  }
  return chosen;
}

}  // namespace moot
