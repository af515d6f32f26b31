// A starter project, filled in from share/moot/templates.
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/loading/library.hpp"
#include "core/loading/registry.hpp"
#include "moot/host/plugin_tools.hpp"

namespace moot {
namespace {

namespace fs = std::filesystem;

using Placeholders = std::map<std::string, std::string>;

std::uint32_t kind_named(const std::string& word) {
  for (const ComponentKind& kind : component_kinds) {
    if (kind.name == word) return kind.number;
  }
  fail<WrongCall>("no kind '{}'; there are {}", word, listed(kind_names()));
}

/// It becomes a folder, a CMake target, a file and a text in C, so it must be plain in all.
void check_plugin_name(const std::string& name) {
  const bool plain = std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
  if (name.empty() || name.size() > 64 || !plain || std::isalpha(name[0]) == 0) {
    throw WrongCall(fmt::format(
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

}  // namespace

std::vector<std::string> kind_names() {
  std::vector<std::string> names;
  for (const ComponentKind& kind : component_kinds) names.emplace_back(kind.name);
  return names;
}

std::string write_starter(const std::string& kind_word, const std::string& name,
                          const Registry& registry, bool plain_c) {
  const std::uint32_t kind = kind_named(kind_word);
  check_plugin_name(name);
  if (plain_c && kind != MOOT_CONFIDENCE)
    throw WrongCall("the starter in C is a confidence measure");
  if (const auto taken = registry.state().find(kind, name)) {
    fail("the {} exists already, in {}; choose another name", taken->title(), taken->plugin);
  }

  const fs::path templates = shared_files_directory() / "templates";
  if (!fs::is_directory(templates)) {
    fail("{}: is missing; this installation has no SDK", templates.string());
  }
  const Placeholders values{{"@NAME@", name},
                            {"@KIND@", kind_name(kind)},
                            {"@LANGUAGE@", plain_c ? "C" : "CXX"},
                            {"@SOURCE@", plain_c ? "plugin.c" : "plugin.cpp"}};
  // The second folder's files replace the first's.
  std::map<std::string, std::string> files;
  for (const std::string folder : {"common", plain_c ? "plain-c" : kind_name(kind)}) {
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
  return fmt::format(
      "Wrote ./{0}; the component is in {1}. Next:\n\n"
      "  cd {0}\n"
      "  cmake -B build -DCMAKE_PREFIX_PATH={2}\n"
      "  cmake --build build\n"
      "  ctest --test-dir build --output-on-failure\n"
      "  moot compare system.json qda-elm --plugin-path build --data build/waveform.csv\n",
      name, values.at("@SOURCE@"),
      shell_word(shared_files_directory().parent_path().parent_path()));
}

}  // namespace moot
