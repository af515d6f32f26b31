#include <rapidcheck.h>

#include <bit>
#include <cstdlib>

#include "data/numbers.hpp"
#include "data/reading.hpp"
#include "data/text/csv_writer.hpp"

namespace moot::test {
namespace {

int below(int bound) { return *rc::gen::resize(100, rc::gen::inRange(0, bound)); }

double any_double() {
  const auto bits = *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>());
  const auto value = std::bit_cast<double>(bits);
  return std::isfinite(value) ? value : 0;
}

std::string awkward_text() {
  const Strings pieces = {"x", ",", ";", "\t", "|", " ", "\"", "\n", "é", "#", "'"};
  std::string text = "t";
  for (int i = below(5); i > 0; --i) text += *rc::gen::elementOf(pieces);
  return text + "t";
}

/// One way of saving a table.
struct Dialect {
  char separator = *rc::gen::element(',', ';', '\t', '|', ' ');
  bool decimal_comma = below(2) == 1;
  bool quote_all = below(3) == 0;
  std::string line_end = *rc::gen::element<std::string>("\n", "\r\n", "\r", "\n\n");
  std::string missing = *rc::gen::element<std::string>("", "?", "NA", "null");
  std::string above = *rc::gen::element<std::string>("", "\xef\xbb\xbf", "Title\n", "# a note\n");

  [[nodiscard]] std::string number(double value) const {
    std::string text = fmt::format("{:.2f}", value);
    if (decimal_comma) text[text.size() - 3] = ',';
    return text;
  }

  [[nodiscard]] std::string line(const Strings& cells) const {
    std::string text;
    for (const std::string& cell : cells) {
      if (&cell != cells.data()) text += separator;
      const std::string special = std::string("\"\n") + separator + (separator == ' ' ? "\t" : "");
      const bool quoted = quote_all || cell.find_first_of(special) != cell.npos ||
                          (cell.empty() && separator == ' ');
      if (quoted) text += '"';
      for (const char letter : cell) text.append(letter == '"' ? 2 : 1, letter);
      if (quoted) text += '"';
    }
    return text + line_end;
  }
};

}  // namespace

TEST_CASE("a random table in a random dialect reads back as itself") {
  CHECK(rc::check([] {
    const Dialect dialect;
    const Strings texts = {awkward_text(), awkward_text()};
    const bool header = below(2) == 1;
    std::string file = dialect.above + (header ? dialect.line({"x1", "x2", "x3", "class"}) : "");
    std::string table = "x1|x2|x3|class";
    for (int row = 0, rows = 4 + below(30); row < rows; ++row) {
      const double a = (below(2'000'000) - 1'000'000) / 100.0;
      const int b = below(1000);
      const bool gap = row > 1 && below(5) == 0;
      const std::string& text = texts[row % 2];
      file += dialect.line(
          {dialect.number(a), text, gap ? dialect.missing : std::to_string(b), {label_of(row)}});
      table +=
          fmt::format(" / {}|'{}'|{}|{}", a, text, gap ? "?" : std::to_string(b), label_of(row));
    }
    RC_LOG() << file;
    RC_ASSERT(table_of(file) == table);
  }));
}

TEST_CASE("what the writer writes reads back exactly") {
  CHECK(rc::check([] {
    std::string file = "value,text,class\n";
    const std::vector<double> values = {any_double(), any_double(), any_double()};
    const std::string text = awkward_text();
    for (int row = 0; row < 3; ++row) {
      CsvWriter(file).number(values[row]).text(text).number(row).end_row();
    }
    const Dataset data = read_text(file);
    RC_ASSERT(data.columns[0].values == values);
    RC_ASSERT(data.columns[1].levels == Strings{text});
  }));
}

TEST_CASE("numbers agree with strtod to the last bit") {
  CHECK(rc::check([] {
    const std::string cell = fmt::format("{:+.{}e}", any_double() / 2, below(30));
    double value = 0;
    RC_ASSERT(read_number(cell, Decimal::point, value) == Reading::number);
    RC_ASSERT(value == std::strtod(cell.c_str(), nullptr));
  }));
}

TEST_CASE("cells that only resemble numbers are words") {
  for (const char* cell : {"", "-", "+-1", "--1", "1e", "0x10", "1.2.3", "12,34", "0,123", "1,2345",
                           "1 2", "2-", "1-2", "nan", "$", "(-1)", "1.5,000", "2024-01-02"}) {
    CAPTURE(std::string(cell));
    double value = 0;
    CHECK(read_number(cell, Decimal::point, value) == Reading::word);
  }
}

TEST_CASE("a damaged file is read or refused with its name") {
  const Strings files = {"a;b;class\n1,5;\"x\ny\";p\n2;z;q\n3;z;p\n", "1 1:2 3:4\n2 2:1\n",
                         "@relation r\n@attribute a date\n@attribute c {p,q}\n@data\n?,p\n{1 q}\n"};
  CHECK(rc::check([&] {
    std::string file = *rc::gen::elementOf(files);
    for (int i = below(4); i >= 0; --i) file[below(file.size())] = static_cast<char>(below(256));
    const std::string message = refusal(file);
    RC_ASSERT(message == "nothing was thrown" || message.starts_with("/dev/fd/"));
  }));
}

TEST_CASE("a file of many batches gives one table and one first error on any threads") {
  const int rows = 400'000;
  const std::string text = lines("a,b,class\n", rows, [](int i) {
    return fmt::format("{}.25,\"line\n{}\",{}", i, i % 3, label_of(i));
  });
  for (const std::size_t threads : {1, 2}) {
    set_threads(threads);
    const Dataset data = read_text(text);
    REQUIRE(data.rows() == rows);
    int wrong = 0;
    for (int i = 0; i < rows; ++i) {
      wrong += data.columns[0].values[i] != i + 0.25 || data.columns[1].values[i] != i % 3 ||
               data.labels[i] == i % 2;
    }
    CHECK(wrong == 0);
    CHECK(said(refusal(std::string(text).append("1\n").append(text))) ==
          has("line 800002: 1 cell"));
  }
  set_threads(0);
}

}  // namespace moot::test
