#include "data/workbook/archive.hpp"

#include <expat.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <cstdio>
#include <exception>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/limits.hpp"

namespace moot {
namespace {

std::string_view without_namespace(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

/// Expat is C, so a handler's exception waits here until the parser has returned.
struct XmlReading {
  XML_Parser parser;
  const XmlHandlers& handlers;
  std::string text;
  std::exception_ptr problem;

  template <class Step>
  static void guarded(void* context, const Step& step) noexcept {
    auto& reading = *static_cast<XmlReading*>(context);
    try {
      if (!reading.problem) step(reading);
    } catch (...) {
      reading.problem = std::current_exception();
      XML_StopParser(reading.parser, XML_FALSE);
    }
  }
  static void start(void* context, const char* name, const char** attributes) {
    guarded(context, [&](XmlReading& self) {
      self.text.clear();
      if (self.handlers.on_start) self.handlers.on_start({without_namespace(name), attributes});
    });
  }
  static void end(void* context, const char* name) {
    guarded(context, [&](XmlReading& self) {
      if (self.handlers.on_end) self.handlers.on_end(without_namespace(name), self.text);
      self.text.clear();
    });
  }
  static void letters(void* context, const char* text, int length) {
    guarded(context, [&](XmlReading& self) { self.text.append(text, length); });
  }
};

}  // namespace

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (without_namespace(pair[0]) == attribute) return pair[1];
  }
  return {};
}

XmlArchive::XmlArchive(std::string_view bytes, std::string source)
    : source_(std::move(source)),
      archive_(nullptr, unzClose),
      bytes_left_(std::max(limits::unpacked_bytes, bytes.size() * limits::unpacked_ratio)) {
  // Minizip reads through the C library's streams, one of which can lie in memory.
  zlib_filefunc64_def files{};
  fill_fopen64_filefunc(&files);
  files.zopen64_file = [](void* /*context*/, const void* name, int /*mode*/) -> void* {
    const auto& whole = *static_cast<const std::string_view*>(name);
    return fmemopen(const_cast<char*>(whole.data()), whole.size(), "rb");
  };
  archive_.reset(unzOpen2_64(&bytes, &files));
  if (archive_) return;
  fail("{}: this starts as a workbook or a zip archive, but is damaged or cut short", source_);
}

void XmlArchive::count_unpacked(std::size_t bytes) {
  if (bytes > bytes_left_) {
    fail("{}: unpacks to over {} MiB and {} times its size, which is the limit; save it as CSV",
         source_, limits::unpacked_bytes >> 20, limits::unpacked_ratio);
  }
  bytes_left_ -= bytes;
}

bool XmlArchive::read(const std::string& part, const XmlHandlers& handlers) {
  constexpr int any_letter_case = 2;
  if (unzLocateFile(archive_.get(), part.c_str(), any_letter_case) != UNZ_OK) return false;
  const auto require = [&](bool holds) {
    if (!holds)
      fail("{}: the workbook is damaged: {} cannot be unpacked", source_, printable(part));
  };
  require(unzOpenCurrentFile(archive_.get()) == UNZ_OK);
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  XmlReading reading{parser.get(), handlers};
  XML_SetUserData(parser.get(), &reading);
  XML_SetElementHandler(parser.get(), XmlReading::start, XmlReading::end);
  XML_SetCharacterDataHandler(parser.get(), XmlReading::letters);
  std::string block(std::size_t{1} << 16, '\0');
  for (int count = 1; count > 0;) {
    check_interrupt();
    count = unzReadCurrentFile(archive_.get(), block.data(), block.size());
    require(count >= 0);
    count_unpacked(count);
    const auto status = XML_Parse(parser.get(), block.data(), count, count == 0);
    if (reading.problem) std::rethrow_exception(reading.problem);
    if (status != XML_STATUS_OK) {
      fail("{}: the workbook is damaged: {}: {}", source_, printable(part),
           XML_ErrorString(XML_GetErrorCode(parser.get())));
    }
  }
  // This compares the checksum.
  require(unzCloseCurrentFile(archive_.get()) == UNZ_OK);
  return true;
}

}  // namespace moot
