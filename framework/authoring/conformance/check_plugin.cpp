// Checking a plugin file, which is only ever loaded in child processes, or a program's own
// component.
#include "authoring/conformance/checks.hpp"
#include "authoring/conformance/declaration.hpp"
#include "authoring/conformance/isolate.hpp"
#include "authoring/conformance/test_components.hpp"
#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "core/config/settings.hpp"
#include "core/loading/library.hpp"
#include "core/loading/registry.hpp"
#include "moot/host/call.hpp"
#include "moot/host/plugin_tools.hpp"
#include "moot/host/read.hpp"
#include "moot/sdk/archive.hpp"

namespace moot::conformance {
namespace {

enum class CheckOutcome : std::uint8_t { pass, fail, crash, skip };
constexpr const char* verdict_names[] = {"pass", "fail", "crash", "skip"};

struct Request : CheckOptions {
  std::string plugin;
};

/// A component of the plugin.
struct Subject {
  std::uint32_t kind = 0;
  std::string name;
  /// The request's settings that are for it.
  std::vector<std::string> parameters;
  /// The checks that apply to the component, in order.
  std::vector<std::string> checks;

  void state(Archive& archive) { archive(kind, name, parameters, checks); }
};

/// It needs no data and no parameters, so it is not among all_checks.
constexpr const char* declaration_check = "declaration";

Registry registry_for(const Request& request) {
  std::vector<std::string> paths = request.plugin_paths;
  paths.insert(paths.begin(), request.plugin);
  Registry registry(paths);
  add_test_components(registry);
  return registry;
}

Settings settings_for(const Component& component, const Settings& settings) {
  Settings own;
  for (const std::string& setting : settings) {
    if (std::ranges::any_of(component.parameters, [&](const Declaration& parameter) {
          return first_key_of(setting) == first_key_of(parameter.name);
        })) {
      own.push_back(setting);
    }
  }
  return own;
}

std::vector<Subject> find_subjects(const Request& request) {
  std::vector<Subject> subjects;
  std::vector<std::string> known;
  Settings unused = request.settings;
  const auto components = load_plugin(request.plugin).components;
  const Registry registry = registry_for(request);
  for (const auto& component : components) {
    const std::vector<std::string> names{component->name, kind_name(component->abi.kind)};
    known.insert(known.end(), names.begin(), names.end());
    if (!request.only.empty() && std::ranges::find_first_of(names, request.only) == names.end()) {
      continue;
    }
    Subject& subject = subjects.emplace_back(Subject{component->abi.kind,
                                                     component->name,
                                                     settings_for(*component, request.settings),
                                                     {declaration_check}});
    for (const Check& check : all_checks) {
      if (check.is_for(*component)) subject.checks.emplace_back(check.name);
    }
    for (const std::string& setting : subject.parameters) std::erase(unused, setting);
    // A mistake in a setting is one error, not a failure of every check.
    const Harness harness{*component, registry, subject.parameters};
    if (!subject.parameters.empty() && missing_parameter(harness).empty()) (void)harness.system();
  }
  for (const std::string& name : request.only) {
    if (std::ranges::count(known, name) > 0) continue;
    fail("{}: has no component or kind '{}'{}", request.plugin, name, suggestion(name, known));
  }
  if (!unused.empty())
    fail("{}: no component being checked has that parameter", option("set", unused[0]));
  if (subjects.empty()) fail("{}: has no component that this host knows", request.plugin);
  if (!request.data.empty()) sample_of(read_dataset(request.data, {.target = request.target}));
  return subjects;
}

/// Empty if the subject can be fitted to the sample.
std::string refusal_of(const Harness& harness) {
  try {
    (void)harness.fit(harness.sample.training);
    return "";
  } catch (const Error& problem) {
    return cause_of(problem);
  }
}

void skip_without_parameters(const Harness& harness) {
  if (const std::string name = missing_parameter(harness); !name.empty())
    throw Skipped(fmt::format("it needs {}", option("set", name + "=VALUE")));
}

/// Runs a check on three classes and on two, and returns a note if only two were possible.
std::string run_on_made_up_data(const Check& check, Harness& harness) {
  skip_without_parameters(harness);
  const bool is_typed = harness.is(MOOT_TRANSFORM) || harness.is(MOOT_RESAMPLER) ||
                        harness.subject.classifier.input == MOOT_TYPED_INPUT;
  const std::uint32_t types = (harness.subject.classifier.flags & MOOT_TAKES_SPARSE) != 0
                                  ? 1U << MOOT_TEXT_COLUMN | 1U << MOOT_SPARSE_COLUMN
                                  : harness.subject.transform.types;
  harness.sample = made_up_sample(3, is_typed, types, check.sample == Check::Sample::easy);
  const std::string refusal = refusal_of(harness);
  if (refusal.empty()) check.run(harness);
  // A model trained elsewhere has the classes that it has.
  const bool foreign = harness.is(MOOT_CLASSIFIER) && !harness.subject.classifier.fit;
  if (refusal.empty() && foreign) return "";

  harness.sample = made_up_sample(2, is_typed, types, check.sample == Check::Sample::easy);
  if (!refusal.empty() && !refusal_of(harness).empty()) {
    if (foreign || harness.subject.classifier.input == MOOT_CLAIMED_INPUT) {
      throw Skipped(fmt::format("it needs {} or {} that suit it ({})", option("set"),
                                option("data"), refusal));
    }
    throw Error(refusal);
  }
  check.run(harness);
  return refusal.empty() ? "" : "on two classes only; it refuses three: " + refusal;
}

std::string run_check(const Request& request, const Subject& subject, const std::string& name) {
  const Registry registry = registry_for(request);
  Harness harness{*registry.state().find(subject.kind, subject.name), registry, subject.parameters,
                  request.seed};
  if (name == declaration_check) {
    check_declaration(harness);
    return "";
  }
  const Check& check = *std::ranges::find(all_checks, name, &Check::name);
  if (request.data.empty()) return run_on_made_up_data(check, harness);
  if (check.sample != Check::Sample::any)
    throw Skipped(fmt::format("it runs on made-up rows, so without {}", option("data")));
  skip_without_parameters(harness);
  harness.sample = sample_of(read_dataset(request.data, {.target = request.target}));
  check.run(harness);
  return "";
}

std::vector<Subject> subjects_of(const Request& request) {
  const Ending ending = isolate(
      [&] {
        std::vector<Subject> found = find_subjects(request);
        std::string bytes;
        const moot_writer writer = Archive::appender(bytes);
        Archive{&writer}(found);
        return bytes;
      },
      request.time_limit);
  if (ending.kind == Ending::Kind::threw) throw BadInput(ending.text);
  if (ending.kind != Ending::Kind::returned)
    fail("plugin {}: loading: {}", request.plugin, ending.text);
  std::vector<Subject> found;
  Archive{moot_bytes{ending.text.data(), ending.text.size()}}(found);
  return found;
}

std::pair<CheckOutcome, std::string> judge(const std::function<std::string()>& check) {
  try {
    return {CheckOutcome::pass, check()};
  } catch (const Skipped& reason) {
    return {CheckOutcome::skip, reason.what()};
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& problem) {
    return {CheckOutcome::fail, cause_of(problem)};
  }
}

std::pair<CheckOutcome, std::string> run_isolated(const Request& request, const Subject& subject,
                                                  const std::string& check) {
  const Ending ending = isolate(
      [&] {
        const auto [verdict, detail] = judge([&] { return run_check(request, subject, check); });
        return static_cast<char>(verdict) + detail;
      },
      request.time_limit);
  if (ending.kind == Ending::Kind::returned)
    return {static_cast<CheckOutcome>(ending.text[0]), ending.text.substr(1)};
  return {ending.kind == Ending::Kind::died ? CheckOutcome::crash : CheckOutcome::fail,
          ending.text};
}

void require_known_checks(const std::vector<std::string>& wanted) {
  std::vector<std::string> known{declaration_check};
  for (const Check& check : all_checks) known.emplace_back(check.name);
  for (const std::string& name : wanted) {
    if (std::ranges::count(known, name) == 0)
      fail<WrongCall>("no check '{}'; there are {}", name, listed(known, SIZE_MAX));
  }
}

}  // namespace
}  // namespace moot::conformance

void moot::check_plugin(const std::string& plugin, const CheckOptions& options,
                        const std::function<void(const CheckResult&)>& report) {
  using namespace conformance;
  if (options.data == "-")
    fail<WrongCall>("{} is read many times, so it needs a file", option("data"));
  require_known_checks(options.checks);
  // The awkward data provokes warnings, which are right.
  const CallScope quiet = without_warnings();
  const Request request{options, plugin};
  for (const Subject& subject : subjects_of(request)) {
    for (const std::string& check : subject.checks) {
      if (!options.checks.empty() && std::ranges::count(options.checks, check) == 0) continue;
      const auto [verdict, detail] = run_isolated(request, subject, check);
      report({kind_name(subject.kind), subject.name, check,
              verdict_names[static_cast<std::size_t>(verdict)], detail});
    }
  }
}

void moot::check_component(const moot_component* component, const Registry& registry,
                           const std::vector<std::string>& settings, std::uint64_t seed,
                           double tolerance,
                           const std::function<void(const CheckResult&)>& report) {
  using namespace conformance;
  const CallScope quiet = without_warnings();
  const Component subject(component, "");
  Harness harness{subject, registry, settings, seed, {}, tolerance};
  add_test_components(harness.registry);
  harness.registry.add(component);
  if (!settings.empty()) (void)harness.system();
  const auto run = [&](const char* name, const std::function<std::string()>& check) {
    const auto [verdict, detail] = judge(check);
    check_interrupt();
    report({kind_name(subject.abi.kind), subject.name, name,
            verdict_names[static_cast<std::size_t>(verdict)], detail});
  };
  run(declaration_check, [&] {
    check_declaration(harness);
    return "";
  });
  for (const Check& check : all_checks) {
    if (check.is_for(subject) && check.run != check_damaged_state)
      run(check.name, [&] { return run_on_made_up_data(check, harness); });
  }
}
