// Prints the seconds that the transforms of a system's first entry take to be fitted on a table and
// applied to it, on two threads.
//
// Usage: transforms SYSTEM DATA
#include <fmt/format.h>

#include "core/base/stopwatch.hpp"
#include "moot/host/read.hpp"
#include "moot/host/runtime.hpp"
#include "system/team/planner.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: transforms SYSTEM DATA");
  moot::set_threads(2);
  const moot::System system = moot::System::load(argv[1], moot::Registry());
  const moot::Dataset data = moot::read_dataset(argv[2]);
  const moot::Stopwatch clock;
  moot::TeamData table(system.spec(), moot::WeightedRows::of(data, {}), {});
  moot::Planner(table, 0).plan(system.spec().team[0]);
  fmt::print("{}\n", clock.seconds());
  return 0;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "transforms: %s\n", problem.what());
  return 1;
}
