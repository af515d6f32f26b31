#include <zlib.h>

#include "core/base/decoder.hpp"
#include "data/limits.hpp"
#include "data/reading.hpp"

namespace moot::test {
namespace {

std::string gzipped(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

}  // namespace

TEST_CASE("the encodings of Windows and Excel are recognised, however the bytes are cut") {
  const std::string text = "a,class\r\n1,é€\r\n2,ü\r\n";
  const std::u16string wide = u"\ufeffa,class\r\n1,é€\r\n2,ü\r\n";
  for (const std::string& bytes :
       {text, "\xef\xbb\xbf" + text, utf16(wide, false), utf16(wide, true),
        std::string("a,class\r\n1,\xe9\x80\r\n2,\xfc\r\n")}) {
    CHECK(read_text(bytes).classes == Strings{"é€", "ü"});
    Decoder decoder("test", "");
    std::string decoded;
    for (const char& byte : bytes) CHECK(decoder.decode({&byte, 1}, decoded));
    CHECK(decoder.decode({}, decoded));
    CHECK(decoded == text);
  }
}

TEST_CASE("bytes that are no text of one encoding are refused, and never repaired") {
  CHECK(said(refusal("a,class\n1,é\n2,\xe9\n")) == has("line 3"));
  const std::string unmarked = utf16(u"a,class\n1,p\n2,😀\n", false);
  CHECK(said(refusal(unmarked)) == has("--encoding"));
  CHECK(read_text(unmarked, {.encoding = "utf-16le"}).classes == Strings{"p", "😀"});
}

TEST_CASE("any other encoding can be named") {
  const std::string text = "a,class\n1,\xe8\n2,\xf8\n";
  CHECK(read_text(text, {.encoding = "windows-1250"}).classes == Strings{"č", "ř"});
  CHECK(said(refusal(text, {.encoding = "utf-8"})) == has("not valid utf-8"));
  CHECK(said(refusal(text, {.encoding = "runes"})) == has("'runes' is unknown"));
}

TEST_CASE("files of other kinds are named") {
  CHECK(said(refusal("PK\3\4 and so on")) == has("cut short"));
  CHECK(said(refusal("[\n  [1, 2]]")) == has("JSON list of lists"));
  CHECK(said(refusal(std::string(500, '\0'))) == has("not text"));
}

TEST_CASE("gzip is unpacked, in one piece or several") {
  const std::string text =
      lines("a,class\n", 60'000, [](int i) { return fmt::format("{}.5,{}", i, label_of(i)); });
  const std::string table = table_of(text);
  CHECK(table_of(gzipped(text)) == table);
  CHECK(table_of(gzipped(text.substr(0, 1 << 17)) + gzipped(text.substr(1 << 17))) == table);
}

TEST_CASE("damaged gzip is never taken for a shorter file") {
  const std::string packed = gzipped("a,class\n1,p\n2,q\n3,p\n");
  for (std::size_t length = 2; length < packed.size(); ++length) {
    CHECK(said(refusal(packed.substr(0, length))) == has("cut short"));
  }
  std::string changed = packed;
  changed[changed.size() - 6] ^= 1;
  CHECK(said(refusal(changed)) == has("damaged"));
}

TEST_CASE("each limit is a refusal") {
  CHECK(said(refusal("a,class\n1," + std::string(limits::line_bytes, 'p'))) ==
        has("line 2: the line is longer than the limit"));
  std::string wide;
  for (std::size_t i = 0; i < limits::columns; ++i) wide += "1,";
  CHECK(said(refusal(wide + "p\n" + wide + "q\n")) == has("limit of 200000 columns"));
  CHECK(said(refusal("1 1:1\n2 99999999999999999999999:1\n")) == has("limit of 4294967295"));
  const ReadOptions as_columns{.ignore = {"x1"}};
  CHECK(said(refusal("1 1:1\n2 200001:1\n", as_columns)) == has("limit of 200000"));
  CHECK(said(refusal(lines("1 200000:1\n", 3000, [](int) { return std::string("2 1:1"); }),
                     as_columns)) == has("limit of 20000 such columns"));
  CHECK(said(refusal(lines("a,class\n", 4000, [](int i) {
          return fmt::format("1,c{}", i / 3);
        }))) == has("limit of 1000 classes"));

  std::string bomb = gzipped("a,class\n1,p\n2,q\n");
  const std::string mebibyte = gzipped("#" + std::string(1 << 20, 'x') + "\n");
  for (int i = 0; i < 80; ++i) bomb += mebibyte;
  CHECK(said(refusal(bomb)) == has("unpacks to over 64 MiB"));
}

}  // namespace moot::test
