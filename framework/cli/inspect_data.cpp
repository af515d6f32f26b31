#include "cli/inspect_data.hpp"

#include "cli/common_flags.hpp"
#include "cli/read_flags.hpp"
#include "cli/terminal.hpp"

namespace moot::cli {

void inspect_data(const std::string& path, const Arguments& arguments) {
  const Dataset data = read_dataset(path, read_options(arguments));
  TextTable table({"column", "read as"}, "ll");
  std::size_t missing = 0;
  for (const Column& column : data.columns) {
    table.add({column.name, column.reason});
    missing += column.missing;
  }
  show_results(arguments,
               {{"rows", data.rows()},
                {"features", data.columns.size()},
                {"classes", data.classes},
                {"missing", missing}},
               table.text());
}

}  // namespace moot::cli
