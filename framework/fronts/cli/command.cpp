#include "fronts/cli/command.hpp"

#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <charconv>

#include "moot/host/text.hpp"

namespace moot::cli {
namespace {

namespace po = boost::program_options;

/// A word such as -1 is a value, not a short flag.
std::vector<po::option> negative_number(std::vector<std::string>& words) {
  double number = 0;
  const char* end = words[0].data() + words[0].size();
  const auto [read_to, code] = std::from_chars(words[0].data(), end, number);
  if (!words[0].starts_with('-') || code != std::errc() || read_to != end) return {};
  po::option value;
  value.value = value.original_tokens = {words[0]};
  words.erase(words.begin());
  return {value};
}

std::vector<po::option> parse_words(const Flags& flags, const std::vector<std::string>& words) {
  po::options_description known;
  std::vector<std::string> names;
  for (const Flag& flag : flags) {
    names.push_back("--" + flag.long_name());
    auto* value = po::value<std::vector<std::string>>();
    if (flag.value.empty()) value->zero_tokens();
    if (flag.takes == Flag::Takes::list) value->multitoken();
    known.add_options()(flag.name.c_str(), value);
  }
  try {
    // An abbreviation that works today could become ambiguous in a later release.
    return po::command_line_parser(words)
        .options(known)
        .style(po::command_line_style::unix_style ^ po::command_line_style::allow_guessing)
        .extra_style_parser(negative_number)
        .run()
        .options;
  } catch (const po::unknown_option& problem) {
    throw WrongCall(problem.what() + suggestion(problem.get_option_name(), names));
  } catch (const po::error& problem) {
    throw WrongCall(problem.what());
  }
}

}  // namespace

Flags Command::all_flags() const {
  return flags + Flags{{"seed", "N", "the source of all randomness (0)"},
                       {"threads", "N", "at most this many threads (one per core)"},
                       {"plugin-path", "PATH", "a plugin, or a directory of them; repeatable",
                        Flag::Takes::repeated},
                       {"help,h", "", "show this help"}};
}

std::string Command::help() const {
  std::string text = fmt::format("Usage: moot {}{}{} [flags]\n\n{}.\n\nFlags:\n", name,
                                 usage.empty() ? "" : " ", usage, summary);
  for (const Flag& flag : all_flags()) {
    const bool has_short_form = flag.name != flag.long_name();
    const std::string form =
        fmt::format("{}--{} {}{}", has_short_form ? fmt::format("-{}, ", flag.name.back()) : "",
                    flag.long_name(), flag.value, flag.takes == Flag::Takes::list ? "..." : "");
    text += fmt::format("  {:<26} {}\n", form, flag.help);
  }
  return text + fmt::format("\nExample:\n  {}\n", example);
}

Arguments Command::parse(const std::vector<std::string>& words) const {
  const Flags known = all_flags();
  Arguments arguments;
  std::string greedy;
  for (const po::option& option : parse_words(known, words)) {
    const auto flag = std::ranges::find(known, option.string_key, &Flag::long_name);
    if (flag != known.end() && flag->takes == Flag::Takes::one &&
        arguments.has(option.string_key)) {
      throw WrongCall(fmt::format("--{} is given twice", option.string_key));
    }
    // The parser gives a flag the next word whatever it is, unless they were joined by "=".
    if (option.original_tokens.size() > 1 && flag != known.end() &&
        option.original_tokens[1].starts_with("--") && option.original_tokens[1].size() > 2) {
      throw WrongCall(fmt::format(
          "--{} needs {} before {}; write --{}=VALUE for a value that starts with --",
          option.string_key, flag->value, option.original_tokens[1], option.string_key));
    }
    if (option.value.size() > 1) greedy = option.string_key;
    auto& values = flag == known.end() ? arguments.operands : arguments.flags[option.string_key];
    values.insert(values.end(), option.value.begin(), option.value.end());
  }
  if (arguments.has("help")) return arguments;
  if (arguments.operands.size() > most_operands) {
    throw WrongCall(fmt::format("unexpected argument '{}'", arguments.operands[most_operands]));
  }
  if (arguments.operands.size() < least_operands) {
    throw WrongCall(fmt::format(
        "expected: moot {} {}{}", name, usage,
        greedy.empty() ? "" : "; --" + greedy + " takes every word after it, so put it last"));
  }
  return arguments;
}

}  // namespace moot::cli
