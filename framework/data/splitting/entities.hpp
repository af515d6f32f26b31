// Finding a column that names an entity with several rows, such as a patient, a speaker or a
// customer. A fit that has seen some rows of a patient may recognise the others, and its score then
// says nothing of new patients.
#pragma once

#include <optional>

#include "data/rows.hpp"

namespace moot {

/// True for a name such as "patient", "speaker_no", "CustomerID" or any other that ends in "id".
bool could_name_entities(std::string_view column_name);

struct Entities {
  std::string column;
  /// A number for each row. A row whose cell is missing is an entity of its own.
  std::vector<std::int32_t> of_row;
};

/// Of the columns with such a name, the one whose entities' rows give each other away the most.
/// Empty if none do so clearly.
std::optional<Entities> find_entities(const Dataset& data);

}  // namespace moot
