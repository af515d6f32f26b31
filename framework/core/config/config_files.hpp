// Finding descriptions, by path or among the shipped ones.
#pragma once

#include <filesystem>
#include <span>

#include "core/base/json.hpp"

namespace moot {

/// A file in one of `directories`, or else a shipped config. The error starts with `prefix`.
std::filesystem::path find_config(const std::string& name,
                                  std::span<const std::filesystem::path> directories,
                                  const std::string& prefix = "");

Json read_config(const std::filesystem::path& path, const std::string& source);

/// If the description's `team` names another config, it gets that one's entries, and the
/// `directories` gain the one where their files are.
void borrow_team(Json& description, std::vector<std::filesystem::path>& directories,
                 const std::string& source);

}  // namespace moot
