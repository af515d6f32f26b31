#include "data/dates.hpp"
#include "data/reading.hpp"

namespace moot::test {
namespace {

const std::string arff_header =
    "% a comment\n@RELATION 'a test'\n@attribute 'top speed' REAL\n"
    "@ATTRIBUTE\tcolour { red, 'dark, \\'green\\'', NA}\n@attribute class{p,q}\n@data\n";

}  // namespace

TEST_CASE("dense and sparse ARFF give the same table") {
  const std::string table = "top speed|colour|class / 0|'red'|p / 2.5|'dark, 'green''|q / ?|'NA'|q";
  CHECK(table_of(arff_header +
                 "0,red,p\n% no row\n2.5, \"dark, 'green'\", q % a remark\n?,NA,'q'\n") == table);
  CHECK(table_of(arff_header + "{}\n{0 2.5,1 'dark, \\'green\\'', 2 q}\n{0 ?, 1 NA, 2 q}\n") ==
        table);
  CHECK(table_of(arff_header + "0 red p\n2.5\t'dark, \\'green\\'' q\n? NA q\n") == table);
}

TEST_CASE("ARFF strings are text, dates are seconds, and declared codes are categories") {
  CHECK(table_of("@relation r\n@attribute s string\n@attribute d date\n"
                 "@attribute e date \"dd/MM/yyyy\"\n@attribute n {1,2}\n@attribute class {p,q}\n"
                 "@data\n'1',1970-01-02T00:00:01,'01/01/2000',1,p\n2,?,02/01/2000,2.0,q\n") ==
        "s|d|e|n|class / '1'|86401|946684800|'1'|p / '2'|?|946771200|'2'|q");
}

TEST_CASE("dates agree with known instants") {
  CHECK(read_java_date("2001-09-09 01:46:40", "yyyy-MM-dd HH:mm:ss") == 1e9);
  CHECK(read_java_date("20010909T071640+05:30", "yyyyMMdd'T'HHmmssXXX") == 1e9);
  CHECK(read_java_date("Sat, 8 Sep 01 9:46:40.500 PM -0400", "EEE, d MMM yy h:mm:ss.SSS a Z") ==
        1e9 + 0.5);
  CHECK(!read_java_date("2001-02-29", "yyyy-MM-dd"));
  CHECK(!read_java_date("2001-02-28 extra", "yyyy-MM-dd"));
  CHECK(!known_date_pattern("yyyy-ww"));
}

TEST_CASE("ARFF that breaks its own header is refused") {
  CHECK(said(refusal(arff_header + "1,red,p\n2,blue,q\n")) == has("line 8: 'blue' is not among"));
  CHECK(said(refusal(arff_header + "1,red\n")) == has("line 7: 2 cells"));
  CHECK(said(refusal(arff_header + "fast,red,p\n")) == has("line 7: 'fast'"));
  CHECK(said(refusal(arff_header + "{3 1}\n")) == has("index '3'"));
  CHECK(said(refusal(arff_header + "{0 1, 0 2}\n")) == has("must rise"));
  CHECK(said(refusal(arff_header + "{0 1\n")) == has("closing brace"));
  CHECK(said(refusal("@relation r\n@attribute bag relational\n")) == has("line 2"));
  CHECK(said(refusal("@relation r\n@attribute a real\n")) == has("no @data"));
}

TEST_CASE("KEEL names its inputs and its target") {
  const Dataset data = read_text(
      "@relation r\n@attribute kind {p, q}\n@attribute a real[0.0, 9.0]\n"
      "@attribute b integer [1, 5]\n@attribute c real\n@inputs a, b\n@outputs kind\n@data\n"
      "p, 1.5, <null>, 1\nq, 2.5, 3, 2\n");
  CHECK(spelled(data) == "a|b|kind / 1.5|?|p / 2.5|3|q");
  CHECK(data.target_position == 0);
}

TEST_CASE("LIBSVM leaves out zeros") {
  CHECK(table_of("# notes\n-1\n+1 1:0.5 3:-2 # more\n1.0 qid:4 2:1e3 \n") ==
        "x1|x2|x3|class / 0|0|0|-1 / 0.5|0|-2|1 / 0|1000|0|1");
  CHECK(table_of("a 0:7\nb 1:8\n") == "x0|x1|class / 7|0|a / 0|8|b");
  CHECK(said(refusal("1 1:1\n2 1:1 1:2\n")) == has("line 2: the index 1 comes twice"));
  CHECK(said(refusal("1 1:1\n2 1:1 oops\n")) == has("line 2: expected index:value"));
  CHECK(said(refusal("1,2 1:1\n2 1:1\n")) == has("several labels"));
}

TEST_CASE("a LIBSVM index may first occur far into the file") {
  const int rows = 300'000;
  const Dataset data =
      read_text(lines("", rows, [](int i) { return fmt::format("{} 1:2.5", i % 2); }) + "1 3:4\n");
  REQUIRE(data.columns.size() == 3);
  std::vector<double> last(rows + 1);
  last.back() = 4;
  CHECK(data.columns[2].values == last);
}

TEST_CASE("times of day are not taken for LIBSVM") {
  CHECK(table_of("1, 12:30, p\n2, 12:30, q\n") == "x1|x2|class / 1|45000|p / 2|45000|q");
}

}  // namespace moot::test
