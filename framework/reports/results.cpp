#include "reports/results.hpp"

#include "base/fail.hpp"
#include "data/text/csv_writer.hpp"

namespace moot::reports {

Study::Study(const Json& results) : json(results) {
  for (const Json& system : json.at("systems")) systems.push_back(system.at("name"));
  for (const Json& set : json.at("data")) data_sets.push_back(set.at("name"));
  const std::string folder = data_sets.at(0).substr(0, data_sets[0].rfind('/') + 1);
  if (std::ranges::all_of(data_sets, [&](const auto& name) { return name.starts_with(folder); })) {
    for (std::string& name : data_sets) name.erase(0, folder.size());
  }
}

std::string Study::data_title(std::size_t d) const {
  return fmt::format("{}: {}, {}, {}", data_sets[d], counted(data(d).at("rows"), "row"),
                     counted(data(d).at("features"), "feature"),
                     counted(data(d).at("classes").size(), "class", "classes"));
}

std::string Study::splitting(std::size_t d) const {
  const std::string kind = data(d).at("splitting");
  const std::size_t folds = data(d).at("folds");
  const std::size_t repeats = data(d).at("repeats");
  const std::string once =
      kind == "test"    ? "the test rows of " + text(data(d), "test")
      : kind == "given" ? counted(folds, "given fold")
      : kind == "holdout"
          ? fmt::format("holding out {:g}% of the rows", 100 * number(data(d), "holdout"))
      : kind == "time_ordered" ? fmt::format("{} folds in the order of time", folds)
                               : fmt::format("{}-fold {} cross-validation", folds, kind);
  return repeats > 1 ? fmt::format("{}, repeated {} times", once, repeats) : once;
}

std::string Study::subject() const {
  return fmt::format("{} on {}", counted(systems.size(), "system"),
                     data_sets.size() == 1 ? data_sets[0] : counted(data_sets.size(), "data set"));
}

std::string names_in_words(const std::vector<std::string>& names, const char* conjunction) {
  if (names.size() > 3) return fmt::format("{} others", names.size());
  std::string words;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) words += i + 1 == names.size() ? fmt::format(" {} ", conjunction) : ", ";
    words += names[i];
  }
  return words;
}

void add_record(Page& page, const Json& json, const std::string& facts) {
  page.heading("How this was run");
  page.note(fmt::format("Moot {}, moot {}, seed {}. {} Each config has its defaults filled in.",
                        text(json, "version"), text(json, "command"), dump_json(json.at("seed")),
                        facts));
  for (const Json& system : json.at("systems")) {
    page.begin_fold(text(system, "name"));
    page.code(dump_json(system.at("config"), 2));
    page.end_fold();
  }
}

std::string results_csv(const Json& json) {
  std::string out;
  CsvWriter csv(out);
  for (const Json& result : json.at(json.contains("results") ? "results" : "importances")) {
    Json row = Json::object();
    // The figures that follow a result's team are the later ones. They come last, so that the
    // columns of release 1.0 keep their places.
    Json later = Json::object();
    Json* figures = &row;
    for (const auto& [key, value] : result.items()) {
      if (key == "team") figures = &later;
      if (value.is_primitive()) (*figures)[key] = value;
    }
    if (result.contains("error_interval")) {
      row["error_low"] = result["error_interval"][0];
      row["error_high"] = result["error_interval"][1];
    }
    const Json team = result.value("team", Json::object());
    for (const auto& [key, value] : team.items()) {
      if (value.is_primitive()) row[key] = value;
    }
    row.update(later);
    if (out.empty()) {
      for (const auto& cell : row.items()) csv.text(cell.key());
      csv.end_row();
    }
    for (const Json& cell : row) {
      cell.is_string() ? csv.text(cell.get<std::string>()) : csv.number(number(cell));
    }
    csv.end_row();
  }
  return out;
}

}  // namespace moot::reports
