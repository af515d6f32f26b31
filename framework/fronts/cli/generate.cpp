#include "fronts/cli/commands.hpp"
#include "fronts/cli/showing.hpp"
#include "moot/host/study.hpp"

namespace moot::cli {
namespace {

int run_generate(const Arguments& arguments) {
  generate(arguments.operands[0], arguments.integer("rows", 1000, 1, UINT64_MAX),
           seed_of(arguments), arguments.text("output", "-"));
  return 0;
}

}  // namespace

Command generate_command() {
  return {"generate",
          "NAME --rows N",
          "Write clouds, concentric, gauss3d or waveform data as CSV",
          "moot generate clouds --rows 5000 -o clouds.csv",
          1,
          1,
          {{"rows", "N", "how many rows (1000)"},
           {"output,o", "FILE", "where to write (standard output)"}},
          run_generate};
}

}  // namespace moot::cli
