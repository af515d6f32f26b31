// The page of `moot fit --report`.
#include <fmt/format.h>

#include "moot/host/text.hpp"
#include "study/reports/class_charts.hpp"
#include "study/reports/dependence_chart.hpp"
#include "study/reports/importance.hpp"
#include "study/reports/model_charts.hpp"

namespace moot::reports {
namespace {

/// NaN if the object lacks the key.
double number_if_any(const Json& object, const char* key) {
  return number(object.value(key, Json()));
}

/// The system's scores: those of the report, or else those that the model holds, or else null.
Json scores_in(const Json& json) {
  if (!json.at("results").empty()) return json["results"][0];
  const Json& model = json.at("model");
  Json scores = model.value("out_of_fold", Json());
  if (model.contains("error_interval")) scores["error_interval"] = model["error_interval"];
  return scores;
}

std::string refits_in_words(const Json& json) {
  return json.at("refits") == 1
             ? "a refit of the system without a part of the rows, judged on that part"
             : fmt::format("{} refits of the system, each judged on the rows that it went without",
                           json["refits"].dump());
}

std::string origin_of_scores(const Json& json, const Json& scores) {
  const Json& model = json.at("model");
  const bool is_own = scores.value("source", "folds") == "folds";
  std::string words =
      is_own ? "The scores are out of fold: each row was answered by members that had not seen it."
             : fmt::format("The fit left no out-of-fold answers, so the scores are those of {}.",
                           refits_in_words(json));
  if (scores.contains("rows"))
    words += fmt::format(" They rest on {}.", counted(scores["rows"], "row"));
  if (model.contains("splitting")) words += ' ' + text(model, "splitting");
  if (!is_own && model.contains("tuned"))
    words += " Its tuned settings were chosen with the help of those rows, which flatters it.";
  if (model.contains("reject_below"))
    words += " They count every row, also those that the model would reject.";
  if (model.contains("threshold") && scores.contains("rows")) {
    words += fmt::format(
        " Its threshold of {:.3g} was tuned on the same rows. The error allows for that, but the "
        "other counts of right answers are flattered by it.",
        number(model, "threshold"));
  }
  return words;
}

Verdict model_verdict(const Json& json) {
  const std::string system = text(json.at("model"), "system");
  const Json scores = scores_in(json);
  if (scores.is_null()) {
    return {fmt::format("Nothing here tells how well {} does on new rows.", system),
            fmt::format("It has no out-of-fold scores, and {}.", text(json, "left_out"))};
  }
  const std::string error = percent(number(scores, "error"), 1);
  std::string sentence =
      fmt::format("{} {} wrong on about {}% of new rows.", system,
                  json["model"].at("steps") > 0 ? "was, when it was fitted," : "is", error);
  std::string detail;
  if (json.at("data").at(0).value("has_rare_class", false) && scores.contains("sought") &&
      json["model"].contains("positive") && !scores.at("average_precision").is_null()) {
    const Json& sought = scores["sought"];
    detail = fmt::format("It is wrong on about {}% of new rows. ", error);
    sentence = fmt::format(
        "{} finds the rare class '{}' with an average precision of {:.2f}, where guessing has "
        "{:.2g}.",
        system, text(sought, "class"), number(scores, "average_precision"),
        number(sought, "rows") / (number(sought, "rows") + number(sought, "other_rows")));
  }
  if (scores.contains("error_interval")) {
    detail += fmt::format("The error's 95% interval is {}% to {}%. ",
                          percent(number(scores["error_interval"].at(0)), 1),
                          percent(number(scores["error_interval"].at(1)), 1));
  }
  if (scores.contains("majority_error")) {
    detail += fmt::format("Always answering the commonest class is wrong on {}%. ",
                          percent(number(scores, "majority_error"), 1));
  }
  return {sentence, detail + origin_of_scores(json, scores)};
}

/// Says why a section has nothing to show.
void add_left_out(Page& page, const Json& json, bool is_about_columns) {
  const char* key =
      is_about_columns && json.contains("columns_left_out") ? "columns_left_out" : "left_out";
  page.note(fmt::format("This is left out, since {}.", text(json, key)));
}

void add_model_scores(Page& page, const Json& json) {
  using enum Metric;
  const Json scores = scores_in(json);
  if (scores.is_null()) return;
  const Json& model = json.at("model");
  Table table{"", {""}};
  const auto add_row = [&](const std::string& name, const Json& figures) {
    table.header.resize(1);
    std::vector<std::string>& row = table.rows.emplace_back(1, name);
    for (const Metric metric : {error, log_loss, balanced_accuracy, auc, average_precision}) {
      const ShownMetric shown{info_of(metric)};
      if (!scores.contains(shown.info.key)) continue;
      table.header.push_back(shown.heading());
      row.push_back(shown.cell(shown.of(figures)));
    }
  };
  add_row(text(model, "system"), scores);
  if (model.contains("known_groups"))
    add_row("the same, on rows of groups that it knows", model["known_groups"]);
  if (scores.contains("majority_error")) {
    add_row("knowing only the shares of the classes",
            {{"error", scores["majority_error"]}, {"log_loss", scores.at("majority_log_loss")}});
  }
  page.table(table, false);
}

void add_members(Page& page, const Json& json) {
  constexpr std::size_t most_in_open_table = 20;
  const Json& model = json.at("model");
  Table table{"", {"member", "state", "log loss", "error %", "weight"}, 2};
  std::size_t place = 0;
  std::size_t skipped = 0;
  for (const Json& member : model.at("team")) {
    ++place;
    if (member.at("state") == "skipped") {
      ++skipped;
      continue;
    }
    table.rows.push_back({fmt::format("{}. {}", place, text(member, "name")), text(member, "state"),
                          fixed(number_if_any(member, "log_loss"), 4),
                          percent(number_if_any(member, "error")),
                          fixed(number_if_any(member, "weight"), 3)});
  }
  page.heading("The members");
  std::string note =
      "A member's log loss and error are its own, on rows that it had not seen. Its weight is its "
      "mean say in the answers, or under a logistic aggregator its coefficient. A weak member can "
      "earn weight by being wrong on other rows than the rest.";
  if (model.contains("members_rows")) {
    note += fmt::format(" These figures are from {} ({}).", refits_in_words(json),
                        counted(model["members_rows"], "row"));
  } else if (!model.contains("out_of_fold")) {
    note = fmt::format("The members have no scores, since {}.", text(json, "left_out"));
  }
  if (skipped > 0)
    note +=
        fmt::format(" The fit skipped {}, not listed here.", counted(skipped, "further member"));
  page.note(note);
  const bool is_long = table.rows.size() > most_in_open_table;
  if (is_long) page.begin_fold(counted(table.rows.size(), "member"));
  page.table(table, false);
  if (is_long) page.end_fold();
}

void add_calibration(Page& page, const Json& json) {
  page.heading("How far its probabilities can be trusted");
  if (json.at("results").empty()) return add_left_out(page, json, false);
  const Study study(json);
  page.chart(reliability_chart(study, 0),
             "Above the diagonal the model is too modest; below, too sure. Bins of under 10 rows "
             "are left out.");
  page.chart(confusion_chart(study.result(0, 0)));
  add_class_charts(page, study, 0, 0);
}

void add_note_on_units(Page& page, const Json& model) {
  for (const auto& [notation, words] : {std::pair("duration", "Durations are shown in seconds"),
                                        {"percentage", "Percentages are shown as shares of 1"}}) {
    std::vector<std::string> names;
    for (const Json& column : model.at("columns")) {
      if (column.contains("profile") && column["profile"].at("notation") == notation)
        names.push_back(text(column, "name"));
    }
    if (!names.empty()) page.note(fmt::format("{} from here on: {}.", words, listed(names)));
  }
}

void add_columns(Page& page, const Json& json) {
  page.heading("What it relies on");
  if (!json.contains("importances")) return add_left_out(page, json, true);
  const Json& model = json.at("model");
  const std::size_t tried = json["importances"].size();
  const std::size_t columns = model.at("columns").size();
  page.note(fmt::format(
      "The model has seen every row, and on those it would seem to rely on whatever it learnt by "
      "heart. So these charts are of {}. Columns that stand in for one another each seem to matter "
      "less than they do together.{}",
      refits_in_words(json),
      tried < columns ? fmt::format(" Of the {} columns, only the {} that go most with the label "
                                    "by themselves were tried.",
                                    columns, tried)
                      : ""));
  add_note_on_units(page, model);
  add_importance_chart(page, text(model, "system"), json["importances"],
                       {info_of(Metric::log_loss)});
  page.subheading("How the answers follow the main columns");
  page.note(json.at("dependence").empty()
                ? "No column of numbers, dates or categories clearly matters, so none is drawn."
                : "Each chart shows partial dependence: the mean probability when every row is "
                  "given the same value, and keeps its other cells. It shows what the model does, "
                  "and not what causes what.");
  for (const Json& curve : json["dependence"])
    page.chart(dependence_chart(curve, model.at("classes"), model.value("positive", "")));
}

void add_weak_segments(Page& page, const Json& json) {
  page.heading("Where it is weakest");
  if (!json.contains("segments")) return add_left_out(page, json, true);
  const Json& found = json["segments"];
  if (found.at("searched") == 0)
    return page.note("No value or range of a column has enough rows to be judged.");
  const std::string method = fmt::format(
      "One half of the held-out rows chose the weakest of {}, each a value or a range of one "
      "column. The other half then tested those, with Holm's correction.",
      counted(found["searched"], "segment"));
  if (found.at("confirmed").empty())
    return page.note(method + " None was worse than the other rows by more than chance.");
  page.note(method +
            " The figures are of that second half. A segment may be weak only because its classes "
            "are more evenly mixed.");
  Table table{"", {"segment", "rows", "log loss", "error %", "p"}};
  const auto add_row = [&](const std::string& name, const Json& rows) {
    table.rows.push_back({name, rows.at("rows").dump(), fixed(number(rows, "log_loss"), 3),
                          percent(number(rows, "error"), 1),
                          rows.contains("p") ? p_value(number(rows, "p")) : ""});
  };
  for (const Json& segment : found["confirmed"])
    add_row(text(segment, "column") + ": " + text(segment, "value"), segment);
  add_row("all rows", found);
  page.table(table, false);
}

void add_suspect_labels(Page& page, const Json& json) {
  page.heading("Labels that look wrong");
  if (!json.contains("suspects")) return add_left_out(page, json, false);
  const Json& found = json["suspects"];
  const std::string counts = fmt::format(
      "Of the {} rows, {} were answered by a fit that had not seen them. In {} of those, another "
      "class has over half the probability, and the label has under a tenth of its class's share "
      "of the rows.",
      json.at("data").at(0).at("rows").dump(), found.at("checked").dump(),
      found.at("found") == 0 ? "none" : found["found"].dump());
  if (found["found"] == 0) return page.note(counts);
  page.note(counts +
            " The most surprising come first. Unlikely things do happen, so check a label before "
            "you change it. Rows are counted from 1, without the header.");
  Table table{"", {"row"}};
  for (const Json& column : found.at("columns")) table.header.push_back(column);
  table.header.insert(table.header.end(), {"label", "likeliest class"});
  table.name_columns = table.header.size();
  for (const Json& row : found.at("rows")) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, row.at("row").dump());
    for (const Json& cell : row.at("cells")) cells.push_back(cell);
    cells.push_back(
        fmt::format("{} ({}%)", text(row, "label"), percent(number(row, "probability"))));
    cells.push_back(fmt::format("{} ({}%)", text(row, "likeliest"),
                                percent(number(row, "likeliest_probability"))));
  }
  page.table(table, false);
}

}  // namespace

Page model_page(const Json& json) {
  const Json& model = json.at("model");
  const Json& data = json.at("data").at(0);
  Page page(fmt::format("A model of '{}': {}{}, {}", text(model, "target"),
                        data.contains("rows") ? counted(data["rows"], "row") + ", " : "",
                        counted(model.at("columns").size(), "column"),
                        counted(model.at("classes").size(), "class", "classes")),
            model_verdict(json));
  add_model_scores(page, json);
  add_members(page, json);
  add_calibration(page, json);
  add_columns(page, json);
  add_weak_segments(page, json);
  add_suspect_labels(page, json);
  add_record(page, json, "New rows are taken to be like the training rows.");
  return page;
}

}  // namespace moot::reports
