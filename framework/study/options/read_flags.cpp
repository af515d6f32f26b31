#include "study/options/read_flags.hpp"

#include <fmt/format.h>

#include <cctype>

namespace moot {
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

DateOrder date_order_of(const std::string& word) {
  if (word == "dmy") return DateOrder::dmy;
  if (word == "mdy") return DateOrder::mdy;
  if (word == "ymd") return DateOrder::ymd;
  throw WrongCall(fmt::format("--date-order takes dmy, mdy or ymd, not '{}'", word));
}

}  // namespace

Flags training_flags() {
  return Flags{{"classes", "LABEL", "classes to expect besides those of the data, even NA",
                Flag::Takes::list}} +
         scoring_flags();
}

Flags split_rule_flags() {
  return {{"group", "COLUMN",
           "keep each group's rows in one fold; 'none' also stops Moot finding groups"},
          {"time", "COLUMN", "train on earlier rows and test on later ones, in every fold"}};
}

Flags scoring_flags() {
  return {{"positive", "LABEL", "the class that is looked for (of two classes, the rarer)"},
          {"row-weight", "COLUMN", "how much each row counts"},
          {"class-weight", "LABEL=W", "how much a class's rows count in training, or 'balanced'",
           Flag::Takes::list}};
}

Flags read_flags() {
  return {
      {"target", "COLUMN",
       "the class column, by name or number from 1 (declared, named so, or the last)"},
      {"ignore", "COLUMN", "columns to leave out", Flag::Takes::list},
      {"text", "COLUMN", "columns to read as categories", Flag::Takes::list},
      {"numbers", "COLUMN", "columns to read as numbers, with words missing", Flag::Takes::list},
      {"dates", "COLUMN", "columns to read as dates, even from digits", Flag::Takes::list},
      {"date-order", "dmy|mdy|ymd", "in dates such as 03/04/21 (inferred, or as in training)"},
      {"missing", "CELL", "one more way to write a missing cell; repeatable",
       Flag::Takes::repeated},
      {"separator", "NAME", "comma, semicolon, tab, pipe, blank or a mark (inferred)"},
      {"decimal", "point|comma", "the decimal mark (inferred)"},
      {"header", "yes|no", "whether the first row names the columns (inferred)"},
      {"skip", "N", "lines above the table (inferred)"},
      {"sheet", "NAME", "of a workbook, by name or number from 1 (the one with the table)"},
      {"encoding", "NAME", "such as windows-1250 (UTF-8, UTF-16 or Windows-1252)"}};
}

ReadOptions read_options(const Arguments& arguments) {
  ReadOptions options{.target = arguments.text("target"),
                      .ignore = arguments.list("ignore"),
                      .group = arguments.text("group"),
                      .text = arguments.list("text"),
                      .numbers = arguments.list("numbers"),
                      .missing = arguments.list("missing"),
                      .encoding = arguments.text("encoding"),
                      .dates = arguments.list("dates"),
                      .sheet = arguments.text("sheet"),
                      .classes = arguments.list("classes"),
                      .row_weight = arguments.text("row-weight"),
                      .class_weight = arguments.list("class-weight"),
                      .positive = arguments.text("positive"),
                      .fold_column = arguments.text("fold-column"),
                      .time = arguments.text("time"),
                      .by = arguments.list("by")};
  if (arguments.has("date-order")) options.date_order = date_order_of(arguments.text("date-order"));
  if (arguments.has("separator")) options.separator = separator_of(arguments.text("separator"));
  if (arguments.has("decimal")) options.decimal = decimal_of(arguments.text("decimal"));
  if (arguments.has("header")) options.header = header_wanted(arguments.text("header"));
  if (arguments.has("skip")) options.skip = arguments.integer("skip", 0);
  return options;
}

}  // namespace moot
