// Reading data files: delimited text, ARFF, KEEL and LIBSVM, plain or gzipped.
#pragma once

#include <cstddef>
#include <optional>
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

  // What follows is inferred from the file, and needed only where that is ambiguous.

  /// Columns to read as categories, or for the target as classes, whatever they look like.
  std::vector<std::string> text;
  /// Columns to read as numbers, where every word is a missing cell.
  std::vector<std::string> numbers;
  /// Cells that mean "missing", besides the empty one, "?", "NA" and their like.
  std::vector<std::string> missing;
  /// A space stands for runs of blanks.
  char separator = 0;
  /// '.' or ','.
  char decimal = 0;
  std::optional<bool> header;
  /// Lines above the table.
  std::optional<std::size_t> skip;
  /// A name that iconv knows.
  std::string encoding;
};

/// Reads a whole file; "-" is standard input.
Dataset read_dataset(const std::string& path, const ReadOptions& options = {});

/// Reads the columns that `training` uses, with the types they have there, as a model would. Rows
/// without a label are skipped.
Dataset read_test_set(const std::string& path, ReadOptions options, const Dataset& training);

}  // namespace moot
