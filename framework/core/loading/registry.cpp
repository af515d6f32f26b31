#include "core/loading/registry.hpp"

#include <cstdlib>
#include <set>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "core/loading/library.hpp"

namespace moot {
namespace {

/// The file itself, or the libraries in a directory by name.
std::vector<std::filesystem::path> plugin_files(const std::filesystem::path& path) {
  std::error_code failure;
  if (!std::filesystem::is_directory(path, failure)) return {path};
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(path, failure)) {
    if (entry.path().extension() == ".so") files.push_back(entry.path());
  }
  if (failure) warn(fmt::format("plugin directory {}: {}", path.string(), failure.message()));
  std::ranges::sort(files);
  return files;
}

void add_plugin(Registry::State& registry, const std::string& path) {
  try {
    Plugin plugin = load_plugin(path);
    std::ranges::move(plugin.passed_over, std::back_inserter(registry.passed_over));
    for (auto& component : plugin.components) {
      if (const auto first = registry.find(component->abi.kind, component->name)) {
        warn(fmt::format("{} is claimed by both {} and {}; using the first", component->title(),
                         first->plugin, path));
      } else {
        registry.components.push_back(std::move(component));
      }
    }
  } catch (const Error& problem) {
    warn(fmt::format("skipping {}", problem.what()));
    registry.broken.emplace_back(problem.what());
  }
}

}  // namespace

Registry::Registry(const std::vector<std::string>& paths) : state_(std::make_unique<State>()) {
  std::error_code failure;
  for (const std::string& path : paths) {
    if (!std::filesystem::exists(path, failure)) fail("plugin path {}: no such file", path);
  }
  std::vector<std::string> search = paths;
  if (const char* variable = std::getenv("MOOT_PLUGIN_PATH")) {
    for (std::string& path : split(variable, ':')) {
      // An empty entry does not mean the working directory.
      if (!path.empty()) search.push_back(std::move(path));
    }
  }
  search.push_back(bundled_plugins_directory());

  std::set<std::filesystem::path> seen;
  for (std::size_t i = 0; i < search.size(); ++i) {
    const std::vector<std::filesystem::path> files = plugin_files(search[i]);
    if (files.empty() && i < paths.size()) {
      warn(fmt::format("plugin path {}: holds no .so file", search[i]));
    }
    for (const auto& file : files) {
      if (seen.insert(std::filesystem::weakly_canonical(file, failure)).second) {
        add_plugin(*state_, file);
      }
    }
  }
}

Registry::Registry(const Registry& other) : state_(std::make_unique<State>(*other.state_)) {}
Registry& Registry::operator=(const Registry& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}
Registry::~Registry() = default;

void Registry::add(const moot_component* component) {
  auto added = std::make_shared<const Component>(component, "");
  std::erase(state_->components, state_->find(added->abi.kind, added->name));
  state_->components.push_back(std::move(added));
}

std::shared_ptr<const Component> Registry::State::find(std::uint32_t kind,
                                                       std::string_view name) const {
  for (const auto& component : components) {
    if (component->abi.kind == kind && component->name == name) return component;
  }
  return nullptr;
}

std::vector<std::string> Registry::State::names(std::uint32_t kind) const {
  std::vector<std::string> found;
  for (const auto& component : components) {
    if (component->abi.kind == kind) found.push_back(component->name);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace moot
