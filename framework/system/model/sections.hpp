// A sequence of tagged sections: a tag of four letters, the length of the content, and the content.
//
// A reader passes over a section that it does not know if its tag starts with a small letter, and
// refuses it otherwise, as in PNG. So a later release can add notes that an earlier one ignores.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "moot/sdk/archive.hpp"

namespace moot {

/// Appends sections to `bytes`.
class SectionWriter {
 public:
  SectionWriter(std::string& bytes, std::uint32_t format) : bytes_(bytes), format_(format) {}

  /// `fill` saves the content to the archive that it is given.
  template <class Fill>
  void add(const char (&tag)[5], const Fill& fill) {
    bytes_.append(tag, 4);
    std::uint64_t length = 0;
    const std::size_t start = bytes_.append(sizeof length, '\0').size();
    const moot_writer writer = Archive::appender(bytes_);
    Archive archive(&writer, format_);
    fill(archive);
    length = bytes_.size() - start;
    std::memcpy(&bytes_[start - sizeof length], &length, sizeof length);
  }
  void add_bytes(const char (&tag)[5], std::string_view content) {
    add(tag, [&](Archive& /*archive*/) { bytes_.append(content); });
  }

 private:
  std::string& bytes_;
  std::uint32_t format_;
};

/// Borrows the bytes.
class SectionReader {
 public:
  SectionReader(std::string_view bytes, std::uint32_t format);

  /// `load` must read the whole content. A section that is absent is an error if it is required.
  template <class Load>
  void read(const char (&tag)[5], const Load& load) {
    const auto section = sections_.extract(tag);
    if (section.empty()) return require_optional(tag, "lacks the section");
    Archive archive(moot_bytes{section.mapped().data(), section.mapped().size()}, format_);
    load(archive);
    archive.require(archive.rest().count == 0);
  }
  /// The content as it is; empty if there is no such section.
  std::optional<std::string_view> take(const char (&tag)[5]) {
    const auto section = sections_.extract(tag);
    return section.empty() ? std::nullopt : std::optional(section.mapped());
  }
  /// Throws if a required section has not been read.
  void finish() const;

 private:
  static void require_optional(std::string_view tag, const char* problem);

  std::map<std::string_view, std::string_view> sections_;
  std::uint32_t format_;
};

}  // namespace moot
