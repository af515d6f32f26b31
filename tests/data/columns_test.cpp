#include "data/column_choices.hpp"
#include "data/reading.hpp"

namespace moot::test {
namespace {

/// Forty rows of a column named `name`, a plain feature and a class.
template <class Cell>
std::string with_column(const std::string& name, const Cell& cell) {
  return lines(name + ",b,class\n", 40,
               [&](int i) { return fmt::format("{},{},{}", cell(i), i % 7, label_of(i)); });
}

std::string with_word(const char* word, int every) {
  return with_column("a", [=](int i) { return i % every == 3 ? word : fmt::format("{}.5", i); });
}

}  // namespace

TEST_CASE("a stray word among numbers is reported with its line and its fixes") {
  const std::string text = with_word("oops", 100);
  CHECK(said(refusal(text)) == has("line 5: 'oops' in column 'a' is not a number"));
  CHECK(said(refusal(text)) == has("--missing=oops"));
  CHECK(std::isnan(read_text(text, {.missing = {"oops"}}).columns[0].values[3]));
  CHECK(read_text(text, {.numbers = {"a"}}).columns[0].missing == 1);
  CHECK(read_text(text, {.text = {"a"}}).columns[0].levels.size() == 40);
  CHECK(read_text(text, {.ignore = {"a"}}).columns[0].used == false);
  CHECK(said(refusal(with_word("faint", 4))) == has("line 5: 'faint'"));
  CHECK(said(refusal("oops,2,p\n1,3,q\n2,4,p\n3,5,q\n")) == has("line 1: 'oops'"));
}

TEST_CASE("what comes after a million rows is judged like the start") {
  const std::string start =
      lines("a,b,class\n", 1'000'000, [](int i) { return fmt::format("1,,{}", label_of(i)); });
  CHECK(said(refusal(start + "x,,p\n")) == has("line 1000002: 'x'"));
  CHECK(read_text(start + "1,2.5,p\n").columns[1].values.back() == 2.5);
  CHECK(read_text(start + "1,red,p\n").columns[1].levels == Strings{"red"});
}

TEST_CASE("placeholders and a spreadsheet's errors are gaps among numbers") {
  for (const char* cell : {"unknown", "-", "#NAME?", "#VALUE!", "#REF!"}) {
    const Column column = read_text(with_word(cell, 4)).columns[0];
    CHECK(column.type == ColumnType::number);
    CHECK(column.missing == 10);
  }
}

TEST_CASE("infinite values become the column's extremes, and finite ones are kept") {
  for (const char* cell : {"inf", "1e999"})
    CHECK(read_text(with_word(cell, 100)).columns[0].values[3] == 39.5);
  CHECK(read_text(with_word("-Infinity", 100)).columns[0].values[3] == 0.5);
  CHECK(table_of("a,class\n1e150,p\n-1e-150,q\n") == "a|class / 1e+150|p / -1e-150|q");
}

TEST_CASE("a number can be declared missing") {
  CHECK(table_of("a,class\n-999,p\n2,q\n", {.missing = {"-999"}}) == "a|class / ?|p / 2|q");
}

TEST_CASE("codes that mix numbers and words are categories, with a warning") {
  const Strings doors = {"2", "3", "04", "5more"};
  std::string warnings;
  const Dataset data =
      read_text(with_column("a", [&](int i) { return doors[i % 4]; }), {}, &warnings);
  CHECK(data.columns[0].levels == Strings{"04", "2", "3", "5more"});
  CHECK(said(warnings) == has("mixes 30 numbers with 10 words"));
}

TEST_CASE("numbers with a unit are not taken for identifiers") {
  const Dataset data = read_text(with_column("a", [](int i) { return fmt::format("{}.5 cm", i); }));
  CHECK(data.columns[0].used);
  CHECK(data.columns[0].is_free_text);
}

TEST_CASE("categories that look like one another are pointed out") {
  std::string warnings;
  const auto colour = [](int i) { return i == 9 ? "Red" : i % 3 ? "red" : "blue"; };
  CHECK(read_text(with_column("a", colour), {}, &warnings).columns[0].levels.size() == 3);
  CHECK(said(warnings) == has("both 'Red' and 'red'"));
}

TEST_CASE("identifiers and empty columns are left out with a warning") {
  for (const std::string& text : {with_column("name", [](int i) { return fmt::format("n{}", i); }),
                                  with_column("PatientId", [](int i) { return 900 - 3 * i; }),
                                  with_column("notes", [](int) { return ""; })}) {
    std::string warnings;
    const Dataset data = read_text(text, {}, &warnings);
    CHECK(!data.columns[0].used);
    CHECK(data.columns[1].used);
    CHECK(said(warnings) == has("is left out"));
  }
  std::string warnings;
  const std::string counted = with_column("n", [](int i) { return i; });
  CHECK(!read_text(counted, {}, &warnings).columns[0].used);
  CHECK(said(warnings) == has("counts the rows"));
  CHECK(read_text(counted, {.numbers = {"n"}}).columns[0].used);
  CHECK(read_text(with_column("day", [](int i) { return i; })).columns[0].used);
}

TEST_CASE("the serial numbers of a shuffled sample stay, unless its rows were sorted by class") {
  const auto sample = [](const auto& label) {
    return lines("serial,b,class\n", 200, [&](int i) {
      const int serial = i * 113 % 293;
      return fmt::format("{},{},{}", serial, i % 7, label_of(label(serial)));
    });
  };
  std::string warnings;
  CHECK(read_text(sample([](int serial) { return serial; }), {}, &warnings).columns[0].used);
  CHECK(said(warnings) == has("'serial' holds the serial numbers"));
  CHECK(!read_text(sample([](int serial) { return serial / 60; })).columns[0].used);
}

TEST_CASE("a table built in memory gets the same decisions") {
  Dataset data{.source = "frame", .classes = {"p", "q"}};
  data.columns = {{.name = "who", .type = ColumnType::text},
                  {.name = "colour", .type = ColumnType::text, .levels = {"red", "blue"}}};
  for (int i = 0; i < 30; ++i) {
    data.columns[0].levels.push_back(fmt::format("n{}", i));
    data.columns[0].values.push_back(i);
    data.columns[1].values.push_back(i == 2 ? NAN : i % 2);
    data.labels.push_back(i % 2);
  }
  const Warnings warnings;
  choose_columns(data);
  CHECK(said(spelled(data)) == has("colour|class / 'red'|p / 'blue'|q / ?|p"));
  CHECK(data.columns[1].levels == Strings{"blue", "red"});
  CHECK(said(warnings.text) == has("'who' is left out"));
  data.columns.push_back({.name = "x", .values = std::vector<double>(30, INFINITY)});
  choose_columns(data);
  CHECK(!data.columns.back().used);
}

TEST_CASE("a continuous target is refused with a hint") {
  const std::string text = with_column("price", [](int i) { return i * 1.25; });
  CHECK(said(refusal(text, {.target = "price"})) == has("looks continuous"));
  CHECK(said(refusal(text, {.target = "price"})) == has("perhaps 'b', 'class'"));
  CHECK(read_text(text, {.target = "price", .text = {"price"}}).classes.size() == 40);
  CHECK(
      read_text(with_column("stars", [](int i) { return i % 5 * 0.5; }), {.target = "1"}).classes ==
      Strings{"0", "0.5", "1", "1.5", "2"});
  CHECK(said(refusal("a,class\n1,p\n2,p\n")) == has("only the class 'p'"));
}

TEST_CASE("unlabelled rows are skipped and counted") {
  std::string warnings;
  const Dataset data = read_text("a,class\n1,p\n2,\n3,?\n4,q\n", {}, &warnings);
  CHECK(spelled(data) == "a|class / 1|p / 4|q");
  CHECK(data.unlabelled == 2);
  CHECK(said(warnings) == has("skipped 2 rows"));
}

TEST_CASE("a label cut short on the last line is pointed out") {
  std::string warnings;
  read_text(with_word("1", 100) + "1,2,pp", {}, &warnings);
  CHECK(said(warnings) == has("only the last row has the class 'pp'"));
}

TEST_CASE("columns are chosen by name or number") {
  const std::string text = "site,kind,a,b\nn,p,1,2\ns,q,3,4\nn,q,5,6\n";
  const Dataset data = read_text(text, {.target = "2", .ignore = {"b"}, .group = "site"});
  CHECK(spelled(data) == "a|kind / 1|p / 3|q / 5|q");
  CHECK(data.groups == std::vector<std::int32_t>{0, 1, 0});
  CHECK(said(refusal(text, {.target = "kynd"})) == has("did you mean 'kind'"));
  CHECK(said(refusal(text, {.target = "5"})) == has("from 1 to 4"));
  CHECK(said(refusal(text, {.ignore = {"b"}})) == has("is the target"));
  CHECK(said(refusal(text + ",p,7,8\n", {.target = "kind", .group = "site"})) == has("line 5"));
}

}  // namespace moot::test
