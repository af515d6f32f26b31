// `moot completion`: shell completion, from the commands' own declarations.
//
// The script calls `moot completion bash -- WORD...` with the words typed so far, so it is never
// out of date. Where there is no candidate, the shell offers file names.
#include <fmt/format.h>

#include <algorithm>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/terminal.hpp"
#include "moot/host/plugin_tools.hpp"
#include "moot/host/system.hpp"

namespace moot::cli {
namespace {

using Words = std::vector<std::string>;

/// A candidate that stands for the names of files.
constexpr const char* files_too = "/";

constexpr const char* bash_script = R"(_moot() {
  local word current=${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  while IFS= read -r word; do
    if [[ $word == / ]]; then
      compopt -o filenames 2>/dev/null
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
    else
      COMPREPLY+=("$word")
    fi
  done < <("${1/#\~/$HOME}" completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _moot moot
)";

constexpr const char* zsh_script = R"zsh(#compdef moot
_moot() {
  local -a found
  found=(${(f)"$(${~words[1]} completion zsh -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -- ${found:#/}
  if (( ! $#found || ${found[(Ie)/]} )); then _files; fi
}
if [[ $funcstack[1] == _moot ]]; then _moot "$@"; else compdef _moot moot; fi
)zsh";

/// True if a value of one of its flags comes after these words.
bool expects_value(const Command& command, const Words& before) {
  const auto last = std::find_if(before.rbegin(), before.rend(), [](const std::string& word) {
    return word.size() > 1 && word.starts_with('-');
  });
  if (last == before.rend()) return false;
  return std::ranges::any_of(command.all_flags(), [&](const Flag& flag) {
    const bool named =
        *last == "--" + flag.long_name() || flag.name.ends_with(',' + last->substr(1));
    return named && !flag.value.empty() &&
           (last == before.rbegin() || flag.takes == Flag::Takes::list);
  });
}

/// What may follow `before`, of which `current` has been typed.
Words candidates(const Words& before, const std::string& current) {
  const std::vector<Command> all = commands();
  Words found;
  if (before.empty() || before == Words{"help"}) {
    for (const Command& command : all) found.push_back(command.name);
    return current.starts_with('-') ? Words{"--help", "--version"} : found;
  }
  const auto command = std::ranges::find(all, before[0], &Command::name);
  if (command == all.end()) return {};
  if (current.starts_with('-')) {
    for (const Flag& flag : command->all_flags()) found.push_back("--" + flag.long_name());
    return found;
  }
  if (expects_value(*command, before)) return {};

  // Operands go by their names in the usage line.
  const std::string operand = command->usage.substr(0, command->usage.find(' '));
  if (before.size() > 1 && operand.find("...") == std::string::npos) return {};
  if (operand.find("SYSTEM") != std::string::npos) {
    found = System::shipped();
    found.emplace_back(files_too);
  } else if (operand.find("KIND") != std::string::npos) {
    found = kind_names();
  } else if (operand == "SHELL") {
    found = {"bash", "zsh"};
  }
  return found;
}

int run_completion(const Arguments& arguments) {
  const Words& words = arguments.operands;
  if (words[0] != "bash" && words[0] != "zsh") {
    throw WrongCall(fmt::format("no completion for '{}'; there are bash and zsh", words[0]));
  }
  if (words.size() == 1) {
    print(words[0] == "bash" ? bash_script : zsh_script);
    return 0;
  }
  for (const std::string& word : candidates({words.begin() + 1, words.end() - 1}, words.back())) {
    if (word.starts_with(words.back()) || word == files_too) print(word + '\n');
  }
  return 0;
}

}  // namespace

Command completion_command() {
  return {"completion",
          "SHELL",
          "Write the completion script for bash or zsh",
          "source <(moot completion bash)",
          1,
          Command::any,
          {},
          run_completion};
}

}  // namespace moot::cli
