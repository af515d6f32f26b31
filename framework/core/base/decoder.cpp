#include "core/base/decoder.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "core/base/fail.hpp"

namespace moot {
namespace {

std::size_t ascii_length(std::string_view bytes) {
  // Most blocks are all ASCII, and a loop with no branch is vectorised.
  unsigned char bits = 0;
  for (const char byte : bytes) bits |= static_cast<unsigned char>(byte);
  if (bits < 0x80) return bytes.size();
  return std::ranges::find_if(bytes, [](unsigned char byte) { return byte >= 0x80; }) -
         bytes.begin();
}

}  // namespace

Decoder::Decoder(std::string source, const std::string& encoding)
    : source_(std::move(source)), converter_(nullptr, iconv_close) {
  if (!encoding.empty()) open(encoding);
}

void Decoder::open(const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    fail("the encoding '{}' is unknown; 'iconv --list' shows the known ones", encoding);
  converter_.reset(opened);
  encoding_ = encoding;
}

void Decoder::open_for(std::string_view beyond_ascii) {
  if (is_at_start_ && starts_as_utf16(beyond_ascii)) return open("UTF-16");
  utf8proc_int32_t letter = 0;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(beyond_ascii.data());
  if (utf8proc_iterate(bytes, std::ssize(beyond_ascii), &letter) > 0) return open("UTF-8");
  open("Windows-1252");
  warn(fmt::format("{}: is not UTF-8, so it is read as Windows-1252; {} names another encoding",
                   source_, option("encoding")));
}

bool Decoder::convert(std::string_view& bytes, std::string& text) {
  // With no input, iconv gives up a letter that it has held back in case an accent follows.
  char* in = bytes.empty() ? nullptr : const_cast<char*>(bytes.data());
  std::size_t in_left = bytes.size();
  int problem = E2BIG;
  while (problem == E2BIG) {
    char block[1 << 15];
    char* out = block;
    std::size_t out_left = sizeof block;
    problem = iconv(converter_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX ? errno : 0;
    text.append(block, out);
  }
  bytes.remove_prefix(bytes.size() - in_left);
  return problem != EILSEQ;
}

bool Decoder::decode(std::string_view bytes, std::string& text) {
  const bool is_last = bytes.empty();
  if (!held_.empty()) bytes = held_.append(bytes);
  if (!converter_) {
    const std::size_t ascii = ascii_length(bytes);
    text.append(bytes.substr(0, ascii));
    bytes.remove_prefix(ascii);
    is_at_start_ = is_at_start_ && ascii == 0;
    constexpr std::size_t longest_character = 4;
    if (bytes.size() >= longest_character || bytes.ends_with('\n') || (is_last && !bytes.empty()))
      open_for(bytes);
  }
  const std::size_t from = text.size();
  const bool is_valid = !converter_ || convert(bytes, text);
  held_ = std::string(bytes);
  if (text.size() > from && std::exchange(is_at_start_, false)) {
    while (text.compare(from, 3, "\xef\xbb\xbf") == 0) text.erase(from, 3);
  }
  return is_valid && !(is_last && !held_.empty());
}

}  // namespace moot
