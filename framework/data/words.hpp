// The words of a text, in any script.
#pragma once

#include <string_view>
#include <vector>

namespace moot {

/// Gives each run of letters and digits, each symbol such as € or an emoji, and ! and ?, as
/// the transform `ngrams` does. In a script without
/// blanks, each letter is a word.
std::vector<std::string_view> words_of(std::string_view text);

}  // namespace moot
