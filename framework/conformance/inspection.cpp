#include "conformance/inspection.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "conformance/checks.hpp"
#include "conformance/companions.hpp"
#include "conformance/declaration.hpp"
#include "conformance/isolate.hpp"
#include "loading/library.hpp"
#include "loading/registry.hpp"
#include "moot/host/read.hpp"
#include "moot/host/runtime.hpp"
#include "moot/sdk/archive.hpp"

namespace moot::conformance {
namespace {

/// It needs no data and no parameters, so it is not among all_checks.
constexpr const char* declaration_check = "declaration";

Registry registry_for(const Inspection& request) {
  // The awkward data provokes warnings, which are right.
  set_warning_handler([](const std::string& /*message*/) {});
  std::vector<std::string> paths = request.plugin_paths;
  paths.insert(paths.begin(), request.plugin);
  Registry registry(paths);
  add_companions(registry);
  return registry;
}

/// The settings whose first key starts one of its parameters' names.
Settings settings_for(const Component& component, const Settings& settings) {
  const auto head = [](const std::string& text) {
    return text.substr(0, text.find_first_of(".="));
  };
  Settings own;
  for (const std::string& setting : settings) {
    if (std::ranges::any_of(component.parameters, [&](const Declaration& parameter) {
          return head(parameter.name) == head(setting);
        })) {
      own.push_back(setting);
    }
  }
  return own;
}

std::vector<Subject> find_subjects(const Inspection& request) {
  std::vector<Subject> subjects;
  std::vector<std::string> known;
  Settings unused = request.settings;
  const auto components = load_plugin(request.plugin);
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
      if (!check.applies || check.applies(*component)) subject.checks.emplace_back(check.name);
    }
    for (const std::string& setting : subject.parameters) std::erase(unused, setting);
    // A mistake in a setting is one error, not a failure of every check.
    if (!subject.parameters.empty()) (void)Trial{*component, registry, subject.parameters}.system();
  }
  for (const std::string& name : request.only) {
    if (std::ranges::count(known, name) > 0) continue;
    fail("{}: has no component or kind '{}'{}", request.plugin, name, suggestion(name, known));
  }
  if (!unused.empty()) fail("--set {}: no component being checked has that parameter", unused[0]);
  if (subjects.empty()) fail("{}: has no component that this host knows", request.plugin);
  if (!request.data.empty()) sample_of(read_dataset(request.data, {.target = request.target}));
  return subjects;
}

/// Empty if the subject can be fitted to the sample.
std::string refusal_of(const Trial& trial) {
  try {
    (void)trial.fit(trial.sample.training);
    return "";
  } catch (const Error& problem) {
    return cause_of(problem);
  }
}

/// Runs a check on three classes and on two, and returns a note if only two were possible.
std::string run_on_made_up_data(const Check& check, Trial& trial) {
  if (const std::string name = missing_parameter(trial); !name.empty()) {
    throw Skipped(fmt::format("it needs --set {}=VALUE", name));
  }
  trial.sample = made_up_sample(3);
  const std::string refusal = refusal_of(trial);
  if (refusal.empty()) check.run(trial);
  // A model trained elsewhere has the classes that it has.
  const bool foreign = trial.is(MOOT_CLASSIFIER) && !trial.subject.classifier.fit;
  if (refusal.empty() && foreign) return "";

  trial.sample = made_up_sample(2);
  if (!refusal.empty() && !refusal_of(trial).empty()) {
    if (foreign || trial.subject.classifier.input == MOOT_CLAIMED_INPUT) {
      throw Skipped(fmt::format("it needs --set or --data that suit it ({})", refusal));
    }
    throw Error(refusal);
  }
  check.run(trial);
  return refusal.empty() ? "" : "on two classes only; it refuses three: " + refusal;
}

std::string run_check(const Inspection& request, const Subject& subject, const std::string& name) {
  const Registry registry = registry_for(request);
  Trial trial{*registry.state().find(subject.kind, subject.name), registry, subject.parameters,
              request.seed};
  if (name == declaration_check) {
    check_declaration(trial);
    return "";
  }
  const Check& check = *std::ranges::find(all_checks, name, &Check::name);
  if (request.data.empty()) return run_on_made_up_data(check, trial);
  trial.sample = sample_of(read_dataset(request.data, {.target = request.target}));
  check.run(trial);
  return "";
}

void transfer(Archive& archive, std::vector<Subject>& subjects) {
  std::size_t count = subjects.size();
  archive(count);
  subjects.resize(count);
  for (Subject& subject : subjects) {
    archive(subject.kind, subject.name, subject.parameters, subject.checks);
  }
}

}  // namespace

std::vector<Subject> Inspection::subjects() const {
  const Ending ending = isolate(
      [&] {
        std::vector<Subject> found = find_subjects(*this);
        std::string bytes;
        const moot_writer writer = Archive::appender(bytes);
        Archive archive(&writer);
        transfer(archive, found);
        return bytes;
      },
      limit_seconds);
  if (ending.kind == Ending::Kind::threw) throw Error(ending.text);
  if (ending.kind != Ending::Kind::returned) fail("plugin {}: loading: {}", plugin, ending.text);
  std::vector<Subject> found;
  Archive archive(moot_bytes{ending.text.data(), ending.text.size()});
  transfer(archive, found);
  return found;
}

Outcome Inspection::run(const Subject& subject, const std::string& check) const {
  const Ending ending = isolate(
      [&] {
        try {
          return static_cast<char>(Verdict::pass) + run_check(*this, subject, check);
        } catch (const Skipped& reason) {
          return static_cast<char>(Verdict::skip) + std::string(reason.what());
        } catch (const Error& problem) {
          return static_cast<char>(Verdict::fail) + cause_of(problem);
        }
      },
      limit_seconds);
  if (ending.kind == Ending::Kind::returned) {
    return {static_cast<Verdict>(ending.text[0]), ending.text.substr(1)};
  }
  return {ending.kind == Ending::Kind::died ? Verdict::crash : Verdict::fail, ending.text};
}

std::vector<std::string> check_names() {
  std::vector<std::string> names{declaration_check};
  for (const Check& check : all_checks) names.emplace_back(check.name);
  return names;
}

}  // namespace moot::conformance
