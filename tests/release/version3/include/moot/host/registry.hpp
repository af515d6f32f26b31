// The components that a program can use.
#pragma once

#include <memory>
#include <string>
#include <vector>

struct moot_component;

namespace moot {

class Registry {
 public:
  /// Loads the plugins in `paths` (files or directories), then those in MOOT_PLUGIN_PATH, then the
  /// bundled ones. The first to claim a name keeps it. A broken file or a second claim is a
  /// warning.
  explicit Registry(const std::vector<std::string>& paths = {});
  Registry(const Registry& other);
  Registry& operator=(const Registry& other);
  ~Registry();

  /// Adds a component of the program's own, in place of any of that name. It must outlive every
  /// system and model that uses it.
  void add(const moot_component* component);

  struct State;
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace moot
