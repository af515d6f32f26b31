// The rows of one request: JSON objects, made into named rows for a model.
#pragma once

#include <deque>

#include "moot/host/binding.hpp"
#include "moot/host/stream.hpp"

namespace moot {

/// Errors name a row as "rows[0]".
class JsonRows {
 public:
  /// The constructor only parses, so it needs no model and no lock.
  explicit JsonRows(std::span<const std::string> objects);

  [[nodiscard]] std::size_t size() const { return rows_.size(); }

  /// Lays all the rows out for a model. The result lasts until the next call.
  Rows bind(const Model& model, Absent absent);
  /// Returns a bound row with all its keys, since a stream may take up a column that is new.
  [[nodiscard]] NamedRow named(std::size_t row) const;
  /// Returns the warnings that bind() has given.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Row {
    std::vector<std::string> keys;
    std::vector<std::string> cells;
    /// NaN unless the cell was a JSON number.
    std::vector<double> numbers;
    // As a NamedRow has them.
    std::vector<const char*> names;
    std::vector<double> values;
    std::vector<const char*> texts;
  };
  using Places = std::vector<std::optional<std::size_t>>;

  static Row parse(const std::string& object);
  static void name_cells(Row& row, const Schema& schema, const Places& places);
  void warn_of_stray_keys(std::size_t row, const Schema& schema, const Places& places);

  std::vector<Row> rows_;
  std::vector<double> values_;
  std::vector<const char*> texts_;
  std::deque<std::string> owned_;
  std::vector<std::string> warnings_;
};

/// Runs `step`, and puts "list[index]: " before the message of any BadInput.
template <class Step>
void at_item(const char* list, std::size_t index, const Step& step) try {
  step();
} catch (const BadInput& problem) {
  throw BadInput(list + ('[' + std::to_string(index)) + "]: " + problem.what());
}

}  // namespace moot
