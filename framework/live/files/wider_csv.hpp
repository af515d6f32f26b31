// Adding the columns of a new class to the predictions that a stream has already written.
#pragma once

#include <cstdint>
#include <string>

namespace moot {

/// Replaces the file atomically by one with this header, which has the old columns in their order
/// and further ones among them. A row gets 0 in those if its probabilities add up to 1, and else
/// empty cells. The first `kept` columns are the user's own. Returns the new size.
std::uint64_t widen_csv(const std::string& path, const std::string& header, char separator,
                        std::size_t kept);

}  // namespace moot
