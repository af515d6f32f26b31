// The XML parts inside a zip archive, read by Minizip and Expat.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace moot {

/// The start of an element. Names come without their namespace.
struct XmlElement {
  std::string_view name;
  const char** attributes;

  /// Empty if it has no such attribute.
  std::string_view operator[](std::string_view attribute) const;
};

struct XmlHandlers {
  std::function<void(const XmlElement&)> on_start;
  /// With the text since the last start or end of an element.
  std::function<void(std::string_view name, std::string_view text)> on_end;
};

class XmlArchive {
 public:
  /// Borrows the bytes.
  XmlArchive(std::string_view bytes, std::string source);

  /// False if the archive has no such part.
  bool read(const std::string& part, const XmlHandlers& handlers);
  /// Counts bytes that are made from the archive, and refuses more than a real file would give.
  void count_unpacked(std::size_t bytes);

 private:
  std::string source_;
  std::unique_ptr<void, int (*)(void*)> archive_;
  std::size_t bytes_left_;
};

}  // namespace moot
