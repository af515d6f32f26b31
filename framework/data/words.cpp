#include "data/words.hpp"

#include <utf8proc.h>

#include "moot/sdk/scripts.hpp"

namespace moot {

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  bool goes_on = false;
  while (!text.empty()) {
    utf8proc_int32_t letter = 0;
    const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                        std::ssize(text), &letter);
    const std::string_view own = text.substr(0, bytes > 0 ? bytes : 1);
    text.remove_prefix(own.size());
    const utf8proc_category_t kind = bytes > 0 ? utf8proc_category(letter) : UTF8PROC_CATEGORY_CN;
    const bool is_mark = kind >= UTF8PROC_CATEGORY_MN && kind <= UTF8PROC_CATEGORY_ME;
    const bool is_letter = kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_NO;
    const bool is_alone = is_letter
                              ? is_unspaced(letter)
                              : letter == '!' || letter == '?' ||
                                    (kind >= UTF8PROC_CATEGORY_SC && kind <= UTF8PROC_CATEGORY_SO);
    const bool touches = !words.empty() && words.back().end() == own.begin();
    if (touches && (is_mark || (goes_on && is_letter && !is_alone))) {
      words.back() = {words.back().begin(), own.end()};
    } else if (is_letter || is_alone) {
      words.push_back(own);
      goes_on = !is_alone;
    }
  }
  return words;
}

}  // namespace moot
