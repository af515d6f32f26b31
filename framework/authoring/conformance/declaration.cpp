#include "authoring/conformance/declaration.hpp"

#include <cctype>

#include "core/base/fail.hpp"
#include "core/config/settings.hpp"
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

std::string missing_parameter(const Harness& harness) {
  for (const Declaration& parameter : harness.subject.parameters) {
    if (!parameter.fallback &&
        std::ranges::count(harness.parameters, first_key_of(parameter.name), first_key_of) == 0)
      return parameter.name;
  }
  return "";
}

}  // namespace moot::conformance
