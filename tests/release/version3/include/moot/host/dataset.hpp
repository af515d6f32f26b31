// Data in memory: a labelled table for training, and plain rows for prediction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace moot {

enum class ColumnType : std::uint8_t { number, text };

/// The order of day, month and year in a date such as 03/04/2021.
enum class DateOrder : std::uint8_t { unknown, dmy, mdy, ymd };

/// What labels are to the program that gave them. Those of the type `text` stay just as written.
enum class LabelType : std::uint8_t { unknown, text, integer, real, boolean };

/// What the numbers of a column stand for. Those that show a suffix are for a column that Moot
/// derives from another, whose cells hold two things. Its name is the other's, with that suffix.
enum class Notation : std::uint8_t {
  plain,
  /// 45% is held as 0.45.
  percentage,
  /// A length of time is held as seconds.
  duration,
  /// Each cell has two numbers, as coordinates do.
  first_of_pair,
  /// ":second".
  second_of_pair,
  /// ":local", the time on the clock of the cell's own zone.
  local_time,
  /// ":rank", the place of an ordered category, from 0.
  rank,
  // The cells of these have several units, and are held in the one that is named.
  kilograms,
  metres,
  litres,
  bytes
};

/// What a date counts if it is written as a number.
enum class DateDigits : std::uint8_t {
  unknown,
  /// Such as 20210325 or 202103251405.
  calendar,
  spreadsheet_days,
  // These count from the start of 1970.
  seconds,
  milliseconds,
  microseconds,
  nanoseconds
};

/// How the cells of a column were written. A model reads later cells the same way.
struct ColumnForm {
  DateOrder date_order = DateOrder::unknown;
  bool decimal_comma = false;
  /// A cell that is no number, or no date, is a missing one.
  bool words_are_missing = false;
  Notation notation = Notation::plain;
  DateDigits date_digits = DateDigits::unknown;
  /// Of ordered categories, all of them from the lowest, also those that no row has.
  std::vector<std::string> order;
  /// Of a sparse column that was a matrix, the number of its columns; else 0.
  std::size_t matrix_width = 0;
  /// Some of its numbers were written with words or signs, as "5 months" and ">20" are.
  bool has_words = false;
};

struct Column {
  std::string name;
  ColumnType type = ColumnType::number;
  /// One per row: the number, or for text an index into `levels`. NaN is a missing cell.
  std::vector<double> values;
  /// The distinct texts.
  std::vector<std::string> levels;
  /// False for a column that is no feature, such as an identifier. It may then hold no values.
  bool used = true;
  /// Why the column was read this way.
  std::string reason;
  /// Missing cells, counted by the reader even where it keeps no values.
  std::size_t missing = 0;
  /// Its numbers are dates: seconds since 1970 began in UTC.
  bool is_date = false;
  ColumnForm form;
  /// Its texts are cells as a file would hold them, so settle() may find numbers or dates in them.
  bool is_untyped = false;
  /// Its texts are no categories, since nearly all differ, but they hold words or measurements.
  bool is_free_text = false;

  /// Of a number column, the cells as they were written, where that is known and wanted.
  struct Spellings {
    std::vector<std::string> levels;
    /// Empty, or as `values` would be for a text column.
    std::vector<double> cells;
  } spellings;
};

/// Many features, most of them 0, as one column. Its name must end in ":sparse". Row r has the
/// entries from starts[r] up to starts[r + 1].
Column sparse_column(const std::string& name, std::size_t width,
                     std::span<const std::int64_t> starts, const std::uint32_t* indices,
                     const double* values);

struct Dataset;

/// One division into training and test rows, which the user has made.
struct GivenSplit {
  /// Names the fold in the predictions.
  std::string name;
  /// Row numbers from 0.
  std::vector<std::uint32_t> training;
  std::vector<std::uint32_t> test;
  /// Null unless those numbers are of tables of their own, as with KEEL's paired files.
  std::shared_ptr<const Dataset> training_data;
  std::shared_ptr<const Dataset> test_data;
};

struct Dataset {
  /// Names the data in messages.
  std::string source;
  /// Every column but the target.
  std::vector<Column> columns;
  std::string target = "class";
  /// The target's place among the columns of the file.
  std::size_t target_position = 0;
  /// Distinct labels, in byte order, or by value if all are numbers.
  std::vector<std::string> classes;
  /// One index into `classes` per row.
  std::vector<std::int32_t> labels;
  /// Empty, or one number per row: rows of one group stay in one fold.
  std::vector<std::int32_t> groups;
  /// Rows of the file that had no label and were skipped.
  std::size_t unlabelled = 0;
  /// How the file was read: its format, layout and encoding.
  std::string format;
  /// The cells that the user declared to mean "missing".
  std::vector<std::string> missing_markers;
  /// Empty, or one number >= 0 per row: how many times the row counts, in training and in scores.
  std::vector<double> weights;
  LabelType label_type = LabelType::unknown;
  /// The class that is looked for. Empty stands for the rarer of two.
  std::string positive;
  /// If there are any, studies use these in place of folds of their own.
  std::vector<GivenSplit> splits;
  /// For each unlabelled row of the file, how many labelled ones came before it.
  std::vector<std::uint32_t> unlabelled_after;
  /// Empty, or one number >= 0 per class: a factor on its rows' weights in training, never in
  /// scores.
  std::vector<double> class_weights;
  /// Empty, or one number per row: folds then train on earlier rows and test on later ones.
  std::vector<double> times;
  /// Without `groups` or `times`, Moot looks for rows that give each other away, such as those of
  /// one patient, and keeps them in one fold. False turns that off.
  bool finds_groups = true;

  [[nodiscard]] std::size_t rows() const { return labels.size(); }
};

/// Gives data from memory what reading gives a file: checks it, puts its classes and levels in
/// order, and leaves out empty columns and identifiers with a warning, but for those in `keep`.
void settle(Dataset& data, const std::vector<std::string>& keep = {});

/// Prepares test rows as settle() does, but gives each column the type that it has in `training`.
void settle_test_set(Dataset& test, const Dataset& training);

/// Fills Dataset::class_weights from {"balanced"}, which gives every class the same total, or from
/// items such as "fraud=10". Test rows come with their `training` data, and may lack a class that
/// is named.
void weigh_classes(Dataset& data, const std::vector<std::string>& weights,
                   const Dataset* training = nullptr);

/// Puts rows with the same features and label in one group, with any groups that they have.
void group_duplicates(Dataset& data);

/// Fills Dataset::times from a column of dates or numbers, given by its name or its number from 1.
void order_by_time(Dataset& data, const std::string& column);

class ColumnProfile;

/// What a model remembers of its training table, to find its columns in another.
struct Schema {
  struct Input {
    std::string name;
    ColumnType type = ColumnType::number;
    bool is_date = false;
    ColumnForm form;
    /// Its categories that a file would take for a missing cell, such as NA.
    std::vector<std::string> like_missing;
    /// True if a member wants its cells just as they are written, in Rows::texts.
    bool needs_spellings = false;
    /// A stream has added it, so other data may lack it. Its cells are texts, whatever they spell.
    bool is_late = false;
    /// How its training cells were distributed. Null if the model was saved before release 1.2.
    std::shared_ptr<const ColumnProfile> profile;
  };
  /// The columns that the model reads, in the order of Rows.
  std::vector<Input> inputs;
  std::string target;
  /// All names of the training file in order, the target too, for files without a header.
  std::vector<std::string> header;
  /// The training Dataset's markers are kept, since one such as -999 must not later pass for a
  /// number.
  std::vector<std::string> missing_markers;
  LabelType label_type = LabelType::unknown;
  /// The classes that are spelled like a missing cell; see Input::like_missing.
  std::vector<std::string> labels_like_missing;
};

/// Borrowed rows, row-major, with one cell per Schema::inputs.
struct Rows {
  std::size_t count = 0;
  /// The cells of number columns; NaN is a missing cell. Cells of text columns are ignored.
  const double* values = nullptr;
  /// The cells of text columns; null is a missing cell. May itself be null without text columns.
  const char* const* texts = nullptr;
};

}  // namespace moot
