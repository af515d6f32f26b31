// One JSON object as the cells of a row, for a line of a file and for a request alike.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace moot {

using OnJsonCell =
    std::function<void(const std::string& key, std::string_view cell, bool is_string)>;

/// Hands on each key with its value as a cell. Throws BadInput with the cause alone.
void read_json_cells(std::string_view line, const OnJsonCell& on_cell);

}  // namespace moot
