// A cell can hold two things: a moment and its zone's clock, two coordinates, or a category and its
// rank. The second becomes a column of its own, which is derived from the first wherever rows come
// in. Notation in moot/host/dataset.hpp lists them.
#pragma once

#include <string_view>

#include "moot/host/dataset.hpp"

namespace moot {

/// What a derived column's name adds to that of its origin; empty for any other notation.
inline std::string_view derived_suffix(Notation notation) {
  return notation == Notation::second_of_pair ? ":second"
         : notation == Notation::local_time   ? ":local"
         : notation == Notation::rank         ? ":rank"
                                              : "";
}

/// For a Column or a Schema::Input.
template <class Named>
bool is_derived(const Named& column) {
  return !derived_suffix(column.form.notation).empty();
}

/// The name of the user's column that it is read from, which is its own unless it is derived.
template <class Named>
std::string origin_of(const Named& column) {
  return column.name.substr(0, column.name.size() - derived_suffix(column.form.notation).size());
}

/// Appends them after the user's columns. One whose name the table has already is left out.
inline void add_derived(Dataset& data, std::vector<Column> derived) {
  for (Column& column : derived) {
    column.name += derived_suffix(column.form.notation);
    bool is_taken = column.name == data.target;
    for (const Column& other : data.columns) is_taken = is_taken || other.name == column.name;
    if (!is_taken) data.columns.push_back(std::move(column));
  }
}

}  // namespace moot
