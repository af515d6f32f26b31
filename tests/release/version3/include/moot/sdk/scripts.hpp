// What the host and the transforms of text must agree on about the world's scripts.
#pragma once

namespace moot {

/// True within the scripts that put no blanks between words: Thai, Lao, Tibetan, Burmese, Khmer,
/// Chinese and Japanese. Each of their letters counts as a word.
constexpr bool is_unspaced(char32_t letter) {
  return (letter >= 0x0E00 && letter <= 0x109F) || (letter >= 0x1780 && letter <= 0x17FF) ||
         (letter >= 0x2E80 && letter <= 0x9FFF) || (letter >= 0xF900 && letter <= 0xFAFF) ||
         (letter >= 0xFF66 && letter <= 0xFF9F) || (letter >= 0x20000 && letter <= 0x3FFFF);
}

}  // namespace moot
