#include "study/reports/results.hpp"

#include <map>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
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

std::string Study::found_groups_in_words() const {
  std::map<std::string, std::vector<std::string>> sets_by_rule;
  for (std::size_t d = 0; d < data_sets.size(); ++d) {
    if (data(d).contains("found_groups") && data(d).at("splitting") != "test" &&
        data(d).at("splitting") != "given")
      sets_by_rule[text(data(d), "split_rule")].push_back(data_sets[d]);
  }
  std::string words;
  for (const auto& [rule, sets] : sets_by_rule)
    words += ' ' + (data_sets.size() > 1 ? listed(sets, 30) + ": " : "") + rule;
  return words;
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
  Table hashes{"", {"plugin or data", "version", "hash"}, 3};
  for (const char* key : {"plugins", "data"}) {
    for (const Json& item : json.value(key, Json::array())) {
      if (item.contains("hash"))
        hashes.rows.push_back({text(item, "name"), item.value("version", ""), text(item, "hash")});
    }
  }
  page.begin_fold("Versions and hashes");
  page.table(hashes, false);
  page.end_fold();
  for (const Json& system : json.at("systems")) {
    page.begin_fold(text(system, "name"));
    page.code(dump_json(system.at("config"), 2));
    page.end_fold();
  }
}

std::string results_csv(const Json& json) {
  std::string out;
  CsvWriter csv(out);
  for (const Json& result : json.at(json.contains("results")   ? "results"
                                    : json.contains("columns") ? "columns"
                                                               : "importances")) {
    Json row = Json::object();
    for (const auto& [key, value] : result.items()) {
      if (value.is_primitive()) row[key] = value;
    }
    for (const std::string figure : {"error", "focus_auc", "improvement"}) {
      if (!result.contains(figure + "_interval")) continue;
      Json interval = result[figure + "_interval"];
      row.erase(figure + "_interval");
      row[figure + "_low"] = interval[0];
      row[figure + "_high"] = interval[1];
    }
    const Json team = result.value("team", Json::object());
    for (const auto& [key, value] : team.items()) {
      if (value.is_primitive()) row[key] = value;
    }
    if (out.empty()) {
      for (const auto& cell : row.items()) csv.text(cell.key());
      csv.end_row();
    }
    for (const Json& cell : row) {
      if (cell.is_boolean()) {
        csv.text(cell.dump());
        continue;
      }
      cell.is_string() ? csv.text(cell.get<std::string>()) : csv.number(number(cell));
    }
    csv.end_row();
  }
  return out;
}

}  // namespace moot::reports
