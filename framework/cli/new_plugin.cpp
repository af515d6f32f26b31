// `moot new-plugin`: a starter project, filled in from share/moot/templates.
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "loading/library.hpp"
#include "loading/registry.hpp"

namespace moot::cli {
namespace {

namespace fs = std::filesystem;

using Placeholders = std::map<std::string, std::string>;

std::uint32_t kind_named(const std::string& word) {
  std::vector<std::string> kinds;
  for (std::uint32_t kind = MOOT_CLASSIFIER; kind <= MOOT_UPDATER; ++kind) {
    if (kinds.emplace_back(kind_name(kind)) == word) return kind;
  }
  throw UsageError(fmt::format("no kind '{}'; there are {}", word, listed(kinds)));
}

/// It becomes a folder, a CMake target, a file and a text in C, so it must be plain in all.
void check_plugin_name(const std::string& name) {
  const bool plain = std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
  if (name.empty() || name.size() > 64 || !plain || std::isalpha(name[0]) == 0) {
    throw UsageError(fmt::format(
        "the name '{}' must start with a letter, and hold up to 64 letters, digits, '_' and '-'",
        name));
  }
}

std::string filled_in(std::string text, const Placeholders& values) {
  for (const auto& [key, value] : values) {
    for (std::size_t at = 0; (at = text.find(key, at)) != std::string::npos; at += value.size()) {
      text.replace(at, key.size(), value);
    }
  }
  return text;
}

std::string shell_word(const std::string& text) {
  const bool plain = std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._-+").find(letter) != std::string::npos;
  });
  return plain ? text : '\'' + filled_in(text, {{"'", "'\\''"}}) + '\'';
}

int run_new_plugin(const Arguments& arguments) {
  const std::uint32_t kind = kind_named(arguments.operands[0]);
  const std::string& name = arguments.operands[1];
  check_plugin_name(name);
  const bool in_c = arguments.has("plain-c");
  if (in_c && kind != MOOT_CONFIDENCE) throw UsageError("the starter in C is a confidence measure");
  if (const auto taken = registry_of(arguments).state().find(kind, name)) {
    fail("the {} exists already, in {}; choose another name", taken->title(), taken->plugin);
  }

  const fs::path templates = shared_files_directory() / "templates";
  if (!fs::is_directory(templates)) {
    fail("{}: is missing; this installation has no SDK", templates.string());
  }
  const Placeholders values{{"@NAME@", name},
                            {"@KIND@", kind_name(kind)},
                            {"@LANGUAGE@", in_c ? "C" : "CXX"},
                            {"@SOURCE@", in_c ? "plugin.c" : "plugin.cpp"}};
  // The second folder's files replace the first's.
  std::map<std::string, std::string> files;
  for (const std::string folder : {"common", in_c ? "plain-c" : kind_name(kind)}) {
    for (const auto& entry : fs::directory_iterator(templates / folder)) {
      files[entry.path().filename()] = filled_in(read_file(entry.path()), values);
    }
  }
  files[".gitignore"] = "/build/\n";

  std::error_code failure;
  if (!fs::create_directory(name, failure)) {
    fail("{}: {}", name, failure ? failure.message() : "exists already; nothing was written");
  }
  for (const auto& [file, text] : files) write_file(fs::path(name) / file, text);
  print(fmt::format(
      "Wrote ./{0}; the component is in {1}. Next:\n\n"
      "  cd {0}\n"
      "  cmake -B build -DCMAKE_PREFIX_PATH={2}\n"
      "  cmake --build build\n"
      "  ctest --test-dir build --output-on-failure\n"
      "  moot compare system.json qda-elm --plugin-path build --data build/waveform.csv\n",
      name, values.at("@SOURCE@"),
      shell_word(shared_files_directory().parent_path().parent_path())));
  return 0;
}

}  // namespace

Command new_plugin_command() {
  return {"new-plugin",
          "KIND NAME",
          "Start a classifier, confidence, aggregator or updater plugin in ./NAME",
          "moot new-plugin confidence my_measure",
          2,
          2,
          {{"plain-c", "", "write the measure in C99, straight on the ABI"}},
          run_new_plugin};
}

}  // namespace moot::cli
