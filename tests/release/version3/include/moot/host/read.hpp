// Reading data files: delimited text, ARFF, KEEL, LIBSVM, JSON, .xlsx, Parquet and Feather.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "moot/host/dataset.hpp"

struct ArrowArrayStream;

namespace moot {

struct ReadOptions {
  /// A name or a number from 1. If empty, docs/data.md says which column is taken.
  std::string target;
  /// Columns to leave out, by name or number.
  std::vector<std::string> ignore;
  /// The column that fills Dataset::groups; it is no feature. "none" turns off
  /// Dataset::finds_groups, unless a column has that name.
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
  /// Columns to read as dates, even from digits alone.
  std::vector<std::string> dates;
  DateOrder date_order = DateOrder::unknown;
  /// The sheet of a workbook, by its name or its number from 1. If empty, the table is looked for.
  std::string sheet;
  /// Labels that are classes just as written, even NA, or 4.10 beside 4.1.
  std::vector<std::string> classes;

  /// The column that fills Dataset::weights; it is no feature.
  std::string row_weight;
  /// The class weights, in the form that weigh_classes() takes.
  std::vector<std::string> class_weight;
  /// Fills in Column::spellings, at some cost. Set it if System::needs_spellings().
  bool spellings = false;
  /// Fills Dataset::positive.
  std::string positive;
  /// The column that names each row's fold. It fills Dataset::splits, and is no feature.
  std::string fold_column;
  /// True if labels come from elsewhere, so that the file may lack the target.
  bool has_separate_labels = false;
  /// The column that fills Dataset::times. It stays a feature, unless it is ignored too.
  std::string time;
  /// Columns whose cells are kept for Judging::by, even if they are no features.
  std::vector<std::string> by;
};

/// Reads a whole file; "-" is standard input.
Dataset read_dataset(const std::string& path, const ReadOptions& options = {});

/// Reads the columns that `training` uses, with the types they have there, as a model would. Rows
/// without a label are skipped.
Dataset read_test_set(const std::string& path, ReadOptions options, const Dataset& training);

/// Reads test rows into the columns of a model. The labels keep the spellings of its `classes`.
/// Under ReadOptions::has_separate_labels it reads every row, and no labels.
Dataset read_test_set(const std::string& path, ReadOptions options, const Schema& schema,
                      const std::vector<std::string>& classes);

/// The files of one data set of a study, and of its test rows if it has any.
struct DataFiles {
  std::string path;
  std::string test;
};

/// Gathers KEEL's paired files, such as iris-5-1tra.dat and iris-5-1tst.dat, into one list for each
/// data set of which there are several folds. A test file is as given, or else the one beside its
/// training file. Any other file is a list of its own.
std::vector<std::vector<DataFiles>> gather_folds(const std::vector<DataFiles>& files);

/// One data set with a split for each pair of files.
Dataset read_folds(const std::vector<DataFiles>& folds, const ReadOptions& options = {});

/// The columns of a stream of Apache Arrow's C interface, which it releases. With labels and
/// settle() they make a Dataset.
std::vector<Column> read_arrow(ArrowArrayStream& stream, const std::string& source);

/// Fills `out` with the batches of a Parquet or Feather file. Returns null, or the cause of a
/// failure, which must last until it is called again.
using ArrowFileReader = const char* (*)(const char* path, ArrowArrayStream* out);
/// Lets a process that has Apache Arrow's library already read such files with its own copy. Null
/// goes back to Moot's optional module.
void set_arrow_file_reader(ArrowFileReader reader);

}  // namespace moot
