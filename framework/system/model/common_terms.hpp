// Systems that are scored side by side must be scored on the same terms.
#pragma once

#include "moot/host/model.hpp"

namespace moot {

/// The positive class that is `given`, or else the one that the systems name; empty if none does.
/// Throws if they name different ones.
std::string common_positive(const std::string& given, const std::vector<std::string>& of_systems);
/// Models that name none go by the rarer class of their training rows.
std::string common_positive(const std::string& given, std::span<const Model* const> models);

/// Throws unless all have one loss matrix, or none. For when they are to be ranked by their cost.
void require_common_loss(std::span<const System> systems);
void require_common_loss(std::span<const Model* const> models);

}  // namespace moot
