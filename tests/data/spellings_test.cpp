// Which texts are one value, and which stay apart.
#include "data/levels.hpp"
#include "data/reading.hpp"
#include "moot/abi/data.h"

namespace moot::test {

TEST_CASE("a spelling finds the only category that it fits") {
  const Levels levels({"003", "1234567890123456789", "Café", "FALSE", "Straße", "4.1", "4.10"});
  for (const char* three : {"3", "3.0", "+3", " 003 ", "3e0"}) CHECK(levels.code_of(three) == 0);
  CHECK(levels.code_of("1234567890123456789.0") == 1);
  for (const char* cafe : {"Cafe\u0301", "CAFÉ", "ｃａｆé"}) CHECK(levels.code_of(cafe) == 2);
  for (const char* no : {"False", "false", "0", "0.0"}) CHECK(levels.code_of(no) == 3);
  CHECK(levels.code_of("STRASSE") == 4);
  CHECK(levels.code_of("4.10") == 6);
  for (const char* other : {"4.100", "1234567890123456788", "Cafe", "true"})
    CHECK(levels.code_of(other) == double{MOOT_UNSEEN});
}

TEST_CASE("a marker is a missing cell unless training had it as a category") {
  CHECK(std::isnan(Levels({"EU", "na"}).code_of("NA")));
  CHECK(Levels({"EU", "NA"}).code_of("NA") == 1);
}

TEST_CASE("training merges only what nobody tells apart on purpose") {
  const Dataset data =
      read_text("a,b,class\nTRUE,é,True\nTrue,e\u0301,TRUE\n0,É,false\nfalse,é,False\n1,é,True\n");
  CHECK(data.columns[0].values == std::vector<double>{0, 0, 1, 1, 0});
  CHECK(data.columns[1].levels == Strings{"É", "é"});
  CHECK(data.labels[0] == data.labels[1]);
  CHECK(data.classes.size() == 2);
}

TEST_CASE("declared classes stay apart, and as written") {
  const std::string rows = "1,4.1\n2,4.10\n3,4.2\n";
  CHECK(read_text("a,y\n" + rows).classes == Strings{"4.1", "4.2"});
  const Strings three{"4.1", "4.10", "4.2"};
  CHECK(read_text("a,y\n" + rows, {.text = {"y"}}).classes == three);
  CHECK(read_text("a,y\n" + rows, {.classes = {"4.1", "4.10"}}).classes == three);
  CHECK(read_text("@attribute a real\n@attribute y {4.1,4.10,4.2}\n@data\n" + rows).classes ==
        three);
  CHECK(read_text("a,y\n1,01\n2,02\n", {.text = {"y"}}).classes == Strings{"01", "02"});

  std::string warnings;
  const std::string regions = "a,y\n1,EU\n2,NA\n3,AS\n4,?\n";
  CHECK(read_text(regions, {}, &warnings).rows() == 2);
  CHECK(said(warnings) == has("if 'NA' is a class, pass --classes NA"));
  CHECK(read_text(regions, {.classes = {"NA"}}).classes == Strings{"AS", "EU", "NA"});
}

TEST_CASE("long codes that a double would merge are categories") {
  const auto code = [](int i) {
    return fmt::format("123456789012345678{},{}", i % 4, label_of(i));
  };
  CHECK(read_text(lines("a,y\n", 20, code)).columns[0].levels.size() == 4);
}

TEST_CASE("capped values and truth values are numbers among numbers") {
  const auto first = [](const char* cell) {
    const auto row = [&](int i) {
      return fmt::format("{},{}", i == 0 ? cell : std::to_string(i % 7), label_of(i));
    };
    return read_text(lines("a,y\n", 30, row)).columns[0].values[0];
  };
  CHECK(first(">20") == 21);
  CHECK(first("<1") == 0);
  CHECK(first("< 0.50") == doctest::Approx(0.49));
  CHECK(first(">=20") == 20);
  CHECK(first("20+") == 20);
  CHECK(first("TRUE") == 1);
}

}  // namespace moot::test
