#include "cli/read_flags.hpp"

#include <fmt/core.h>

#include <cctype>

namespace moot::cli {
namespace {

char separator_of(const std::string& word) {
  const std::map<std::string, char> named = {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'},
                                             {"\\t", '\t'},  {"pipe", '|'},      {"blank", ' '}};
  if (named.contains(word)) return named.at(word);
  const auto letter = static_cast<unsigned char>(word.size() == 1 ? word[0] : '\0');
  if (letter != '"' && (std::ispunct(letter) || std::isblank(letter))) return word[0];
  throw WrongCall(fmt::format(
      "--separator takes comma, semicolon, tab, pipe, blank or one punctuation mark, not '{}'",
      word));
}

char decimal_of(const std::string& word) {
  if (word == "point" || word == ".") return '.';
  if (word == "comma" || word == ",") return ',';
  throw WrongCall(fmt::format("--decimal takes point or comma, not '{}'", word));
}

bool header_wanted(const std::string& word) {
  if (word == "yes" || word == "no") return word == "yes";
  throw WrongCall(fmt::format("--header takes yes or no, not '{}'", word));
}

}  // namespace

Flags read_flags() {
  return {
      {"target", "COLUMN", "the class column, by name or number from 1 (declared, or the last)"},
      {"ignore", "COLUMN", "columns to leave out", Flag::Takes::list},
      {"text", "COLUMN", "columns to read as categories", Flag::Takes::list},
      {"numbers", "COLUMN", "columns to read as numbers, with words missing", Flag::Takes::list},
      {"missing", "CELL", "one more way to write a missing cell; repeatable",
       Flag::Takes::repeated},
      {"separator", "NAME", "comma, semicolon, tab, pipe, blank or a mark (inferred)"},
      {"decimal", "point|comma", "the decimal mark (inferred)"},
      {"header", "yes|no", "whether the first row names the columns (inferred)"},
      {"skip", "N", "lines above the table (inferred)"},
      {"encoding", "NAME", "such as windows-1250 (UTF-8, UTF-16 or Windows-1252)"}};
}

ReadOptions read_options(const Arguments& arguments) {
  ReadOptions options{.target = arguments.text("target"),
                      .ignore = arguments.list("ignore"),
                      .group = arguments.text("group"),
                      .text = arguments.list("text"),
                      .numbers = arguments.list("numbers"),
                      .missing = arguments.list("missing"),
                      .encoding = arguments.text("encoding")};
  if (arguments.has("separator")) options.separator = separator_of(arguments.text("separator"));
  if (arguments.has("decimal")) options.decimal = decimal_of(arguments.text("decimal"));
  if (arguments.has("header")) options.header = header_wanted(arguments.text("header"));
  if (arguments.has("skip")) options.skip = arguments.integer("skip", 0);
  return options;
}

}  // namespace moot::cli
