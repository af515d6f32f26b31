#include "authoring/conformance/declaration.hpp"

#include <cctype>

#include "core/base/fail.hpp"
#include "core/loading/library.hpp"

namespace moot::conformance {
namespace {

void require_described(const std::string& name, const std::string& help) {
  if (!std::ranges::all_of(name, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
      })) {
    fail("the name '{}' may hold only letters, digits, '_', '-' and '.'", name);
  }
  if (help.empty() || help.find('\n') != std::string::npos) {
    fail("'{}' needs one line of help", name);
  }
}

}  // namespace

void check_declaration(const Harness& harness) {
  const Component& subject = harness.subject;
  require_described(subject.name, subject.help);
  for (const Declaration& parameter : subject.parameters) {
    require_described(parameter.name, parameter.help);
  }
  if (!subject.plugin.empty()) {
    const auto namesakes =
        std::ranges::count_if(load_plugin(subject.plugin).components,
                              [&](const auto& other) { return other->title() == subject.title(); });
    if (namesakes > 1) fail("the plugin has {} components of this kind and name", namesakes);
  }
  // Resolving a system validates every default.
  if (missing_parameter(harness).empty()) (void)harness.system();
}

bool sets_parameter(const std::string& setting, const std::string& name) {
  const auto first_key = [](const std::string& text) {
    return text.substr(0, text.find_first_of(".="));
  };
  return first_key(setting) == first_key(name);
}

std::string missing_parameter(const Harness& harness) {
  for (const Declaration& parameter : harness.subject.parameters) {
    const auto sets_it = [&](const std::string& one) {
      return sets_parameter(one, parameter.name);
    };
    if (!parameter.fallback && std::ranges::none_of(harness.parameters, sets_it))
      return parameter.name;
  }
  return "";
}

}  // namespace moot::conformance
