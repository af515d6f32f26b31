#include "data/text/table_output.hpp"
#include "moot/host/study.hpp"
#include "study/synthetic/generators.hpp"

namespace moot {

void generate(const std::string& name, std::uint64_t rows, std::uint64_t seed,
              const std::string& path) {
  const Generator& generator = find_generator(name);
  TableOutput out(path, OutputFile::Mode::atomic);
  std::vector<OutputColumn> columns;
  for (std::size_t j = 1; j <= generator.features; ++j)
    columns.push_back({'x' + std::to_string(j), OutputColumn::Type::real});
  columns.push_back({"class", OutputColumn::Type::integer});
  out.start(std::move(columns));
  std::string line;
  TableOutput::RowWriter cells(out, line);
  std::vector<double> row(generator.features);
  for (std::uint64_t r = 0; r < rows; ++r) {
    Random random(seed, r);
    const std::size_t label = generator.draw(random, row);
    for (const double value : row) cells.number(value);
    cells.number(label).end_row();
    out.write(line);
    line.clear();
  }
  out.commit();
}

}  // namespace moot
