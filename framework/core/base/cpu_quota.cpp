#include "core/base/cpu_quota.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "core/base/text.hpp"

namespace moot {
namespace {

/// A group may run for `quota` microseconds in each `period`. With no limit, version 2 writes the
/// quota as "max" and version 1 as -1.
double cores_of_group(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

}  // namespace

std::size_t cpu_quota(const std::filesystem::path& root) {
  double cores = HUGE_VAL;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "number:controllers:path", and version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && std::ranges::count(split(controllers, ','), "cpu") == 0) continue;
    // A container often sees its own group at the top, and none of the folders of `path`.
    std::filesystem::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    cores = std::min(cores, cores_of_group(group));
    for (const auto& part : std::filesystem::path(path).relative_path())
      cores = std::min(cores, cores_of_group(group /= part));
  }
  return cores < HUGE_VAL ? static_cast<std::size_t>(std::ceil(cores)) : 0;
}

}  // namespace moot
