#include "study/reports/escape.hpp"

#include <map>

namespace moot::reports {
namespace {

/// Characters in `backslashed` get a backslash before them.
std::string escaped(std::string_view text, const std::map<char, const char*>& replacements,
                    std::string_view backslashed = "") {
  std::string out;
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F) {
      out += ' ';
    } else if (const auto found = replacements.find(letter); found != replacements.end()) {
      out += found->second;
    } else {
      if (backslashed.find(letter) != backslashed.npos) out += '\\';
      out += letter;
    }
  }
  return out;
}

}  // namespace

std::string as_html(std::string_view text) {
  static const std::map<char, const char*> entities = {
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}};
  return escaped(text, entities);
}

std::string as_markdown(std::string_view text) {
  // Not every dialect honours a backslash before these.
  static const std::map<char, const char*> entities = {
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}};
  return escaped(text, entities, "\\`*_[]|~$#");
}

std::string as_latex(std::string_view text) {
  // The braces keep a row's first character from being read as part of the \\ before it.
  static const std::map<char, const char*> commands = {{'\\', "\\textbackslash{}"},
                                                       {'~', "\\textasciitilde{}"},
                                                       {'^', "\\textasciicircum{}"},
                                                       {'<', "\\textless{}"},
                                                       {'>', "\\textgreater{}"},
                                                       {'|', "\\textbar{}"},
                                                       {'"', "\\texttt{\\char34}"},
                                                       {'\'', "\\textquotesingle{}"},
                                                       {'`', "\\textasciigrave{}"},
                                                       {'[', "{[}"},
                                                       {'*', "{*}"}};
  return escaped(text, commands, "&%$#_{}");
}

}  // namespace moot::reports
