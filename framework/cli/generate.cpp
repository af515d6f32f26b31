#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "data/text/csv_writer.hpp"
#include "synthetic/generators.hpp"

namespace moot::cli {
namespace {

int run_generate(const Arguments& arguments) {
  const std::uint64_t rows = arguments.integer("rows", 1000, 1, UINT64_MAX);
  const std::uint64_t seed = seed_of(arguments);
  const Generator& generator = find_generator(arguments.operands[0]);
  OutputFile out(arguments.text("output", "-"));
  std::string line;
  CsvWriter csv(line);
  for (std::size_t j = 1; j <= generator.features; ++j) csv.text('x' + std::to_string(j));
  csv.text("class").end_row();
  std::vector<double> row(generator.features);
  for (std::uint64_t r = 0; r < rows; ++r) {
    Random random(seed, r);
    const std::size_t label = generator.draw(random, row);
    for (const double value : row) csv.number(value);
    csv.number(label).end_row();
    out.write(line);
    line.clear();
  }
  out.commit();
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
