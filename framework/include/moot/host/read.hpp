// Reading data files: delimited text, ARFF, KEEL and LIBSVM, plain or gzipped.
#pragma once

#include <string>
#include <vector>

#include "moot/host/dataset.hpp"

namespace moot {

struct ReadOptions {
  /// A name or a number from 1. Empty: the column that the file declares, else the last.
  std::string target;
  /// Columns to leave out, by name or number.
  std::vector<std::string> ignore;
  /// The column that fills Dataset::groups; it is no feature.
  std::string group;
};

/// Reads a whole file; "-" is standard input.
Dataset read_dataset(const std::string& path, const ReadOptions& options = {});

}  // namespace moot
