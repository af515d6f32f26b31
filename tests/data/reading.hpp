// Reading text as a data file, and comparing the tables that come of it.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "moot/host/error.hpp"
#include "moot/host/read.hpp"
#include "moot/host/runtime.hpp"

namespace moot::test {

using Strings = std::vector<std::string>;

/// A file in memory, whose name says nothing of its format.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("data", 0)) {
    REQUIRE(write(descriptor_, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size()));
  }
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] std::string path() const { return fmt::format("/dev/fd/{}", descriptor_); }

 private:
  int descriptor_;
};

/// Collects warnings while it lives.
struct Warnings {
  Warnings() {
    set_warning_handler([this](const std::string& message) { text += message + "\n"; });
  }
  ~Warnings() { set_warning_handler({}); }

  std::string text;
};

inline Dataset read_text(std::string_view bytes, const ReadOptions& options = {},
                         std::string* warnings = nullptr) {
  const Warnings collected;
  Dataset data = read_dataset(MemoryFile(bytes).path(), options);
  if (warnings) *warnings = collected.text;
  return data;
}

/// The message of the Error that `action` throws.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

inline std::string refusal(std::string_view bytes, const ReadOptions& options = {}) {
  return error_of([&] { read_text(bytes, options); });
}

inline doctest::Contains has(const char* part) { return doctest::Contains(part); }
inline doctest::String said(const std::string& message) { return message.c_str(); }

/// The features and labels, as "a|b|class / 1|'red'|yes / ?|'blue'|no".
inline std::string spelled(const Dataset& data) {
  std::string text;
  for (const Column& column : data.columns) text += column.used ? column.name + "|" : "";
  text += data.target;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    text += " / ";
    for (const Column& column : data.columns) {
      if (!column.used) continue;
      const double value = column.values.at(row);
      text += std::isnan(value)                   ? "?|"
              : column.type == ColumnType::number ? fmt::format("{}|", value)
                                                  : "'" + column.levels.at(value) + "'|";
    }
    text += data.classes.at(data.labels[row]);
  }
  return text;
}

inline std::string table_of(std::string_view bytes, const ReadOptions& options = {}) {
  return spelled(read_text(bytes, options));
}

/// A header, and a line from row(i) for each of `count` rows.
template <class Row>
std::string lines(std::string header, int count, const Row& row) {
  for (int i = 0; i < count; ++i) header += row(i) + "\n";
  return header;
}

inline char label_of(int row) { return row % 2 ? 'p' : 'q'; }

}  // namespace moot::test
