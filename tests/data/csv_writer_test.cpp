#include "data/text/csv_writer.hpp"

#include "data/reading.hpp"

namespace moot::test {

TEST_CASE("cells are quoted where needed, and none can run as a formula") {
  const std::pair<const char*, const char*> cells[] = {
      {"plain", "plain"},    {"a,b", "\"a,b\""},        {"5\"", "\"5\"\"\""}, {"a\nb", "\"a\nb\""},
      {"=1+1", "'=1+1"},     {"@SUM(A1)", "'@SUM(A1)"}, {"-1+2", "'-1+2"},    {"+cmd", "'+cmd"},
      {"\t=1", "\"'\t=1\""}, {"a;=1", "\"a;=1\""},      {"-inf", "'-inf"},    {"-1", "-1"},
      {"+1.5e3", "+1.5e3"}};
  for (const auto& [cell, written] : cells) {
    std::string out;
    CsvWriter(out).text(cell);
    CHECK(out == written);
  }
}

TEST_CASE("numbers are short, and NaN is an empty cell") {
  std::string out;
  CsvWriter writer(out);
  writer.number(NAN).number(0.1).number(-2).end_row();
  writer.text("a").number(1e-300).end_row();
  CHECK(out == ",0.1,-2\na,1e-300\n");
}

}  // namespace moot::test
