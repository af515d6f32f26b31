#include "data/text/decoder.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "core/base/fail.hpp"
#include "core/base/file_kind.hpp"

namespace moot {
namespace {

using namespace std::string_view_literals;
using Signature = std::pair<std::string_view, const char*>;

constexpr Signature byte_order_marks[] = {{"\xff\xfe\0\0"sv, "UTF-32LE"},
                                          {"\0\0\xfe\xff"sv, "UTF-32BE"},
                                          {"\xff\xfe", "UTF-16LE"},
                                          {"\xfe\xff", "UTF-16BE"}};

constexpr Signature other_files[] = {
    {"\xd0\xcf\x11\xe0", "an old or encrypted Excel workbook; save it as .xlsx or CSV"},
    {"ARROW1", "an Arrow or Feather file; save it as Parquet or CSV"},
    {"\x93NUMPY", "a NumPy array; save it as CSV"},
    {"BZh91AY", "packed with bzip2; unpack it first"},
    {"\xfd\x37zXZ", "packed with xz; unpack it first"},
    {"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"}};

bool all_ascii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const char byte : bytes) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

}  // namespace

class Decoder::Converter {
 public:
  explicit Converter(const std::string& from) : handle_(iconv_open("UTF-8", from.c_str())) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
      fail("the encoding '{}' is unknown; 'iconv --list' shows the known ones", from);
    }
  }
  ~Converter() { iconv_close(handle_); }

  /// Consumes whole characters from `bytes`; false if it stops at an invalid one.
  bool append(std::string_view& bytes, std::string& text) {
    char* in = const_cast<char*>(bytes.data());
    std::size_t in_left = bytes.size();
    int problem = E2BIG;
    while (problem == E2BIG) {
      char block[4096];
      char* out = block;
      std::size_t out_left = sizeof block;
      problem = iconv(handle_, &in, &in_left, &out, &out_left) == SIZE_MAX ? errno : 0;
      text.append(block, out);
    }
    bytes = {in, in_left};
    return problem != EILSEQ;
  }

  /// Some converters hold a letter back, in case an accent follows.
  void flush(std::string& text) {
    char block[64];
    char* out = block;
    std::size_t out_left = sizeof block;
    iconv(handle_, nullptr, nullptr, &out, &out_left);
    text.append(block, out);
  }

 private:
  iconv_t handle_;
};

Decoder::Decoder(std::string source, const std::string& encoding) : source_(std::move(source)) {
  if (encoding.empty()) return;
  encoding_ = encoding;
  converter_ = std::make_unique<Converter>(encoding);
  recognised_ = true;
}

Decoder::~Decoder() = default;

void Decoder::recognise(std::string_view start) {
  recognised_ = true;
  for (const auto& [signature, what] : other_files) {
    if (start.starts_with(signature)) fail("{}: this is {}", source_, what);
  }
  const auto* mark = std::ranges::find_if(
      byte_order_marks, [&](const Signature& known) { return start.starts_with(known.first); });
  if (mark != std::end(byte_order_marks)) {
    encoding_ = mark->second;
  } else if (start.size() >= 4 && !start[0] == !start[2] && !start[1] == !start[3] &&
             !start[0] != !start[1]) {
    encoding_ = start[0] ? "UTF-16LE" : "UTF-16BE";
  } else {
    return;
  }
  converter_ = std::make_unique<Converter>(encoding_);
}

/// JSON Lines has an object on every line, and may well have the keys of a description.
void Decoder::refuse_other_kind(std::string_view start) const {
  const std::string_view kind = kind_of_file(start.substr(0, 1 << 16));
  if (start.starts_with(model_magic) ||
      (kind.ends_with("system") && start.find("\n{") == start.npos))
    fail("{}: is {}, where a data file belongs", source_, kind);
}

void Decoder::refuse_binary(std::string_view start) const {
  start = start.substr(0, 1024);
  const std::size_t controls = std::ranges::count_if(
      start, [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < '\x1a'); });
  if (controls > 2 && controls > start.size() / 20) {
    fail("{}: this is not text, an .xlsx workbook or Parquet", source_);
  }
}

void Decoder::expect_utf8() {
  converter_.reset();
  recognised_ = true;
}

std::size_t Decoder::convert(std::string_view bytes, bool last, std::string& text) {
  std::string_view rest = bytes;
  if (!converter_->append(rest, text)) {
    fail("{}: the text is not valid {}; name its encoding with {}", source_, encoding_,
         option("encoding"));
  }
  if (last) converter_->flush(text);
  return bytes.size() - rest.size();
}

std::size_t Decoder::repair(std::string_view bytes, bool last, std::string& text) {
  std::size_t copied = 0;
  std::size_t at = all_ascii(bytes) ? bytes.size() : 0;
  while (at < bytes.size()) {
    const std::string_view rest = bytes.substr(at);
    utf8proc_int32_t letter = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                         rest.size(), &letter);
    if (length > 0) {
      at += length;
      continue;
    }
    // The rest of a character may be yet to come.
    if (!last && rest.size() < 4 && !rest.ends_with('\n')) break;
    if (!fallback_) {
      fallback_ = std::make_unique<Converter>(encoding_ = "Windows-1252");
      warn(fmt::format("{}: is not UTF-8, so it is read as Windows-1252; {} names another encoding",
                       source_, option("encoding")));
    }
    text.append(bytes.substr(copied, at - copied));
    std::string_view byte = bytes.substr(at, 1);
    // The five bytes that Windows-1252 leaves undefined keep their values, and so stay distinct.
    if (!fallback_->append(byte, text)) text += {'\xc2', bytes[at]};
    copied = ++at;
  }
  text.append(bytes.substr(copied, at - copied));
  return at;
}

void Decoder::unify_line_ends(std::string& text, std::size_t from) {
  const auto lacks = [&](char letter) { return text.find(letter, from) == text.npos; };
  if (!after_return_ && lacks('\r') && lacks('\0') && lacks('\x1a')) return;
  char* out = text.data() + from;
  bool after_return = after_return_;
  for (const char letter : std::string_view(text).substr(from)) {
    // Fixed-width exports pad their cells with zero bytes, and DOS ends a file with Ctrl-Z.
    *out = letter == '\r' ? '\n' : letter == '\0' || letter == '\x1a' ? ' ' : letter;
    out += letter == '\n' && after_return ? 0 : 1;
    after_return = letter == '\r';
  }
  after_return_ = after_return;
  text.resize(out - text.data());
}

void Decoder::decode(std::string_view bytes, std::string& text) {
  const bool last = bytes.empty();
  if (!held_.empty()) bytes = held_.append(bytes);
  if (!recognised_ && !last && bytes.size() < 4 && !(bytes.ends_with('\n') && all_ascii(bytes))) {
    held_ = std::string(bytes);
    return;
  }
  if (at_start_) refuse_other_kind(bytes);
  if (!recognised_) recognise(bytes);

  const std::size_t from = text.size();
  const std::size_t used = converter_ ? convert(bytes, last, text) : repair(bytes, last, text);
  held_ = std::string(bytes.substr(used));
  if (last && !held_.empty()) fail("{}: the {} text ends inside a character", source_, encoding_);

  if (text.size() > from && std::exchange(at_start_, false)) {
    while (text.compare(from, 3, "\xef\xbb\xbf") == 0) text.erase(from, 3);
    refuse_binary(std::string_view(text).substr(from));
  }
  unify_line_ends(text, from);
  if (text.size() > from) line_open_ = text.back() != '\n';
  if (last && std::exchange(line_open_, false)) text += '\n';
}

}  // namespace moot
