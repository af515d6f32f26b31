// Finding a column that names an entity with several rows, such as a patient, a speaker or a
// customer. A fit that has seen some rows of a patient may recognise the others, and its score then
// says nothing of new patients.
#pragma once

#include <optional>

#include "data/rows.hpp"

namespace moot {

/// How clearly a column's name says that it holds entities. "patient", "speaker_no" and
/// "CustomerID" are plain. "record", and any other name with the word "id", is vague.
enum class EntityName : std::uint8_t { none, vague, plain };
EntityName entity_name_of(std::string_view column_name);
inline bool could_name_entities(std::string_view column_name) {
  return entity_name_of(column_name) != EntityName::none;
}

struct Entities {
  std::string column;
  /// A number for each row. A row whose cell is missing is an entity of its own.
  std::vector<std::int32_t> of_row;
};

/// Of the columns with such a name, the one whose entities' rows give each other away the most.
/// Empty if none do so clearly.
std::optional<Entities> find_entities(const Dataset& data);

/// A column of any name whose values behave like entities, or null. Without a telling name, that is
/// too little to change the folds for, since new rows may well have the same values.
const Column* likely_entity_column(const Dataset& data);

}  // namespace moot
