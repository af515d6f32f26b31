// Texts as Unicode code points, by utf8proc.
#pragma once

#include <utf8proc.h>

#include <algorithm>
#include <string_view>
#include <vector>

namespace moot::text {

using Letter = utf8proc_int32_t;
using Letters = std::vector<Letter>;

/// Calls use(letter) for each. Bytes that are no UTF-8, as a program may pass, are left out.
template <class Use>
void each_letter(std::string_view text, const Use& use) {
  while (!text.empty()) {
    Letter letter = static_cast<unsigned char>(text[0]);
    const auto bytes =
        letter < 0x80 ? 1
                      : utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         std::ssize(text), &letter);
    if (bytes > 0) use(letter);
    text.remove_prefix(bytes > 0 ? bytes : 1);
  }
}

/// Appends the parts of a letter under these options of utf8proc.
inline void add_decomposed(Letter letter, int options, Letters& out) {
  Letter parts[32];
  const auto count = utf8proc_decompose_char(
      letter, parts, std::ssize(parts),
      static_cast<utf8proc_option_t>(options | UTF8PROC_DECOMPOSE), nullptr);
  if (count > 0 && count <= std::ssize(parts)) out.insert(out.end(), parts, parts + count);
}

/// Unicode's NFKC with case folding, under which "Straße", "STRASSE" and "ｓｔｒａｓｓｅ" are one
/// word.
inline void fold(std::string_view text, Letters& out) {
  out.clear();
  bool may_compose = false;
  each_letter(text, [&](Letter letter) {
    if (letter < 0x80) return out.push_back(utf8proc_tolower(letter));
    add_decomposed(letter, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, out);
    may_compose = true;
  });
  if (may_compose)
    out.resize(utf8proc_normalize_utf32(out.data(), std::ssize(out), UTF8PROC_COMPOSE));
}

inline bool is_between(Letter letter, utf8proc_category_t first, utf8proc_category_t last) {
  const utf8proc_category_t kind = utf8proc_category(letter);
  return kind >= first && kind <= last;
}
/// Separators, and controls such as tabs and line ends.
inline bool is_blank(Letter letter) {
  return is_between(letter, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_CC);
}

}  // namespace moot::text
