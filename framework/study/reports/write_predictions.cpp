// The answers that a comparison has kept, as one table.
#include <map>

#include "core/base/fail.hpp"
#include "core/base/json.hpp"
#include "data/text/table_output.hpp"
#include "moot/host/report.hpp"

namespace moot {
namespace {

/// The answers of one system on one split. `classes` are those of the table's columns.
std::string fold_rows(const Json& fold, const TableOutput& table,
                      const std::vector<std::string>& classes, bool has_sets) {
  const std::vector<std::string> own = fold.at("classes");
  const std::vector<double> probabilities = fold.at("probabilities");
  const std::size_t rows = fold.at("rows").size();
  const std::size_t width = rows > 0 ? probabilities.size() / rows : 0;
  std::vector<std::size_t> places;
  places.reserve(classes.size());
  for (const std::string& label : classes)
    places.push_back(std::ranges::find(own, label) - own.begin());
  const auto text = [&](const char* key) { return fold.at(key).get<std::string>(); };
  std::string bytes;
  TableOutput::RowWriter cells(table, bytes);
  for (std::size_t r = 0; r < rows; ++r) {
    const int answer = fold.at("answers").at(r);
    cells.text(text("data")).text(text("system")).text(fold.at("repeat").dump()).text(text("fold"));
    cells.text(fold["rows"][r].dump()).text(own.at(fold.at("labels").at(r)));
    cells.text(answer < 0 ? "" : own.at(answer));
    for (const std::size_t k : places)
      cells.number(k < width ? probabilities[r * width + k] : std::nan(""));
    if (has_sets) cells.text(fold["sets"].empty() ? "" : fold["sets"].at(r).get<std::string>());
    cells.end_row();
  }
  return bytes;
}

}  // namespace

void write_predictions(const std::string& results, const std::string& path) try {
  using enum OutputColumn::Type;
  const Json json = Json::parse(results);
  if (!json.contains("predictions"))
    fail<WrongCall>("the results hold no answers; ask for them with {}", option("predictions"));
  std::vector<OutputColumn> columns = {{"data", text},      {"system", text}, {"repeat", integer},
                                       {"fold", text},      {"row", integer}, {"class", text},
                                       {"prediction", text}};
  std::vector<std::string> classes;
  bool has_sets = false;
  for (const Json& fold : json["predictions"]) {
    has_sets = has_sets || !fold.at("sets").empty();
    for (const Json& label : fold.at("classes")) {
      if (std::ranges::count(classes, label.get<std::string>()) == 0)
        columns.push_back({"p_" + classes.emplace_back(label), real});
    }
  }
  if (has_sets) columns.push_back({"set", text});
  TableOutput table(path, OutputFile::Mode::atomic);
  table.start(std::move(columns));
  for (const Json& fold : json["predictions"])
    table.write(fold_rows(fold, table, classes, has_sets));
  table.commit();
} catch (const Json::exception& problem) {
  fail("the results are incomplete: {}", problem.what());
}

}  // namespace moot
