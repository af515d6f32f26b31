// The program's commands; each is defined in the file of its name.
#pragma once

#include "fronts/cli/command.hpp"

namespace moot::cli {

Command compare_command();
Command study_command();
Command assess_command();
Command fit_command();
Command predict_command();
Command evaluate_command();
Command importance_command();
Command drift_command();
Command distil_command();
Command export_command();
Command stream_command();
Command serve_command();
Command simulate_command();

Command generate_command();
Command inspect_command();
Command plugins_command();
Command schema_command();
Command new_plugin_command();
Command check_plugin_command();
Command completion_command();

/// Lists the commands in the order that help shows them.
inline std::vector<Command> commands() {
  return {
      compare_command(),    study_command(),        assess_command(),     fit_command(),
      predict_command(),    evaluate_command(),     importance_command(), drift_command(),
      distil_command(),     export_command(),       stream_command(),     serve_command(),
      simulate_command(),

      generate_command(),   inspect_command(),      plugins_command(),    schema_command(),

      new_plugin_command(), check_plugin_command(), completion_command(),
  };
}

}  // namespace moot::cli
