// ARFF in the forms that Weka takes, and other files that were once misread.
#include <zlib.h>

#include "data/reading.hpp"

namespace moot::test {

TEST_CASE("ARFF values may be parted by blanks, commas or both") {
  const std::string header =
      "@attribute a real\n@attribute b {x y}\n@attribute c {p q, r}\n@data\n";
  CHECK(table_of(header + "1 x p\n2, y q\n3 x,r\n\x1a") == "a|b|c / 1|'x'|p / 2|'y'|q / 3|'x'|r");
  CHECK(
      table_of("@attribute a {dark red, blue}\n@attribute c {p,q}\n@data\ndark red,p\nblue,q\n") ==
      "a|c / 'dark red'|p / 'blue'|q");
  CHECK(said(refusal(header + "1,x,p,q\n")) == has("line 5: 4 cells"));
}

TEST_CASE("ARFF rows may have weights") {
  const std::string header = "@attribute a real\n@attribute c {p,q}\n@data\n";
  const Dataset data = read_text(header + "1,p,{2.5}\n2,q {3}\n{0 3, 1 q}, {0.5}\n4,p\n");
  CHECK(data.weights == std::vector<double>{2.5, 3, 0.5, 1});
  CHECK(spelled(data) == "a|c / 1|p / 2|q / 3|q / 4|p");
  CHECK(said(refusal(header + "1,p,{-1}\n")) == has("line 4: the row's weight is '-1'"));
}

TEST_CASE("ARFF dates may have two-digit years, or be left out of a sparse row") {
  const Dataset data = read_text(
      "@attribute d date dd/MM/yy\n@attribute c {p,q}\n@data\n01/01/55,p\n01/01/30,q\n{1 q}\n");
  CHECK(data.columns[0].values == std::vector<double>{-473385600, 1893456000, 0});
}

TEST_CASE("LIBSVM's index 0 is the first column, however late it comes") {
  const auto row = [](int i) { return fmt::format("{} 1:{} 2:7", i % 2, i % 5); };
  const Dataset data = read_text(lines("", 200'000, row) + "1 0:9 1:1\n");
  CHECK(data.columns[0].name == "x0");
  CHECK(data.columns[0].values.back() == 9);
  CHECK(data.columns[2].values.front() == 7);
}

TEST_CASE("a vast sparse table whose single columns are wanted is refused from its first rows") {
  const auto row = [](int i) { return fmt::format("{} {}:1 100000:1", i % 2, i + 1); };
  CHECK(said(refusal(lines("", 3000, row), {.ignore = {"x1"}})) ==
        has("sparse rows of 100001 columns"));
}

TEST_CASE("zeros after gzip data are padding") {
  const std::string text = "a,class\n1,p\n2,q\n";
  std::string packed(200'000, '\0');
  z_stream stream{reinterpret_cast<Bytef*>(const_cast<char*>(text.data())),
                  static_cast<uInt>(text.size()), 0, reinterpret_cast<Bytef*>(packed.data()),
                  static_cast<uInt>(packed.size())};
  REQUIRE(deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  deflateEnd(&stream);
  CHECK(table_of(packed) == table_of(text));
  CHECK(said(refusal(packed + "more")) == has("gzip data is damaged"));
}

TEST_CASE("a converter gives up its last letter, and an assumed encoding is named") {
  CHECK(read_text("a,class\n1,p\n2,\xeb\xef", {.encoding = "CP1255"}).classes[1] == "כן");
  std::string warnings;
  CHECK(read_text("a,class\n1,p\n2,caf\xe9", {}, &warnings).classes[0] == "café");
  CHECK(said(warnings) == has("Windows-1252; --encoding"));
}

}  // namespace moot::test
