#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/terminal.hpp"
#include "moot/host/call.hpp"
#include "moot/host/error.hpp"
#include "moot/host/runtime.hpp"

namespace moot::cli {
namespace {

std::string overview() {
  std::string text = "Usage: moot COMMAND [arguments]\n\nCommands:\n";
  for (const Command& command : commands()) {
    text += fmt::format("  {:<14}{}\n", command.name, command.summary);
  }
  return text +
         "\nSYSTEM is a JSON file or the name of a shipped config; `moot plugins` lists those.\n"
         "`moot COMMAND --help` gives the flags and an example.\n";
}

/// Sets `hint` to where help on a wrong call is found.
int dispatch(std::vector<std::string> words, std::string& hint) {
  if (words.empty()) throw WrongCall("no command given\n\n" + overview());
  if (words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "--version") {
    print(words[0] == "--version" ? fmt::format("moot {}\n", version()) : overview());
    return 0;
  }
  const std::vector<Command> all = commands();
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Command::name);
  // Flags may come before the command.
  const auto word =
      words[0].starts_with('-') ? std::ranges::find_first_of(words, names) : words.begin();
  const std::string name = word == words.end() ? words[0] : *word;
  const auto command = std::ranges::find(all, name, &Command::name);
  if (command == all.end()) {
    throw WrongCall(fmt::format("unknown command '{}'{}", name, suggestion(name, names)));
  }
  hint = "moot " + name + " --help";
  words.erase(word);

  const Arguments arguments = command->parse(words);
  if (arguments.has("help")) {
    print(command->help());
    return 0;
  }
  if (arguments.has("threads")) set_threads(arguments.integer("threads", 0, 0, 4096));
  return command->run(arguments);
}

}  // namespace
}  // namespace moot::cli

int main(int argc, char** argv) {
  // A closed pipe or a file size limit then fails a write, and cleans up, instead of killing us.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const moot::CallScope scope({.spell_option = moot::spell_as_flag});
  std::string hint;
  try {
    hint = "moot --help";
    return moot::cli::dispatch({argv + 1, argv + argc}, hint);
  } catch (const moot::WrongCall& problem) {
    std::fprintf(stderr, "moot: %s\nSee `%s`.\n", problem.what(), hint.c_str());
    return 2;
  } catch (const moot::PipeClosed&) {
    return 0;
  } catch (const std::bad_alloc&) {
    std::fputs("moot: error: out of memory\n", stderr);
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "moot: error: %s\n", problem.what());
  }
  return 1;
}
