// The processor time that a container or a service manager allows this process.
#pragma once

#include <cstddef>
#include <filesystem>

namespace moot {

/// The tightest quota on the process's control group and those above it, in cores and rounded up;
/// 0 if there is none. It reads versions 1 and 2 of control groups, under `root`.
std::size_t cpu_quota(const std::filesystem::path& root = "/");

}  // namespace moot
