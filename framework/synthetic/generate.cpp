#include "base/files.hpp"
#include "data/text/csv_writer.hpp"
#include "moot/host/study.hpp"
#include "synthetic/generators.hpp"

namespace moot {

void generate(const std::string& name, std::uint64_t rows, std::uint64_t seed,
              const std::string& path) {
  const Generator& generator = find_generator(name);
  OutputFile out(path);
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
}

}  // namespace moot
