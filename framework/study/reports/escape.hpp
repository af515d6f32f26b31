// Keeping users' text as text. Each function also replaces control characters.
#pragma once

#include <string>
#include <string_view>

namespace moot::reports {

/// For the content of an element or a quoted attribute, in HTML and SVG.
std::string as_html(std::string_view text);
std::string as_markdown(std::string_view text);
std::string as_latex(std::string_view text);

}  // namespace moot::reports
