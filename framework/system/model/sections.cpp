#include "system/model/sections.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"

namespace moot {

SectionReader::SectionReader(std::string_view bytes, std::uint32_t format) : format_(format) {
  constexpr std::size_t tag_bytes = 4;
  while (!bytes.empty()) {
    Archive head(moot_bytes{bytes.data(), bytes.size()});
    std::uint32_t tag = 0;
    std::uint64_t length = 0;
    head(tag, length);
    const std::size_t start = bytes.size() - head.rest().count;
    head.require(length <= head.rest().count &&
                 sections_.emplace(bytes.substr(0, tag_bytes), bytes.substr(start, length)).second);
    bytes.remove_prefix(start + length);
  }
}

void SectionReader::require_optional(std::string_view tag, const char* problem) {
  if (tag[0] >= 'a' && tag[0] <= 'z') return;
  fail("the model {} {}; it is damaged or needs a newer Moot", problem, shown(tag));
}

void SectionReader::finish() const {
  for (const auto& [tag, content] : sections_) require_optional(tag, "has the unknown section");
}

}  // namespace moot
