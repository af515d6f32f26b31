#include "cli/read_flags.hpp"

namespace moot::cli {

Flags read_flags() {
  return {{"target", "COLUMN", "the class column, by name or number from 1 (the last)"},
          {"ignore", "COLUMN", "columns to leave out", Flag::Takes::list}};
}

ReadOptions read_options(const Arguments& arguments) {
  return {arguments.text("target"), arguments.list("ignore"), arguments.text("group")};
}

}  // namespace moot::cli
