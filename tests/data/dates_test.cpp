// Dates in their many spellings. The expected seconds come from the C library's timegm().
#include "data/dates.hpp"

#include <ctime>

#include "data/reading.hpp"

namespace moot::test {
namespace {

double utc(int year, int month, int day, int hour = 0, int minute = 0, int second = 0) {
  std::tm fields{second, minute, hour, day, month - 1, year - 1900};
  return static_cast<double>(timegm(&fields));
}

std::string column_of_dates(const Strings& cells) {
  return lines("when;class\n", static_cast<int>(cells.size()),
               [&](int i) { return fmt::format("{};{}", cells[i], label_of(i)); });
}

}  // namespace

TEST_CASE("every spelling of a day is the same day") {
  for (const char* cell :
       {"2021-03-25", "2021/3/25", "2021.03.25", "25/03/2021", "25.3.2021", "25. 3. 2021",
        "3/25/2021", "25 March 2021", "25-Mar-21", "25MAR2021", "March 25th, 2021",
        "Thu, 25 Mar 2021", "Thursday, mar. 25, 2021", "2021-Mar-25", "2021-03-25T00:00:00Z"}) {
    CAPTURE(cell);
    CHECK(DateReadings(cell).in(DateOrder::unknown) == utc(2021, 3, 25));
  }
  CHECK(DateReadings("Sept 2021").in(DateOrder::unknown) == utc(2021, 9, 1));
  CHECK(DateReadings("2021-09").in(DateOrder::unknown) == utc(2021, 9, 1));
}

TEST_CASE("every spelling of a moment is the same moment") {
  for (const char* cell :
       {"2021-03-25 14:05:09", "2021-03-25T15:05:09+01:00", "2021-03-25 09:05:09 -0500",
        "3/25/2021 2:05:09 PM", "25 Mar 2021 10:05:09 EDT", "Thu Mar 25 14:05:09 +0000 2021",
        "25/Mar/2021:19:35:09 +0530", "2021-03-25 14:05:09.000 UTC",
        "Thu Mar 25 2021 15:05:09 GMT+0100 (Central European Standard Time)"}) {
    CAPTURE(cell);
    CHECK(DateReadings(cell).in(DateOrder::unknown) == utc(2021, 3, 25, 14, 5, 9));
  }
  CHECK(DateReadings("1969-12-31 23:59:59,25").in(DateOrder::unknown) == -0.75);
  CHECK(DateReadings("12:30 am").in(DateOrder::unknown) == 1800);
}

TEST_CASE("codes, versions and ratios are no dates") {
  for (const char* cell : {"1.2.3", "16:9", "2021-02-30", "555-12-3456", "1234-05", "May", "3-5",
                           "10.0.0.1", "A-12-2021", "25:10", "5 May", "12:30 apples"}) {
    CAPTURE(cell);
    CHECK(!DateReadings(cell).any());
  }
}

TEST_CASE("a date reads back from its spelling") {
  for (double seconds = -3e9; seconds < 5e9; seconds += 12'345'678.25)
    CHECK(DateReadings(spell_date(seconds)).in(DateOrder::unknown) == seconds);
}

TEST_CASE("one cell settles the order of day and month for its column") {
  const Column days = read_text(column_of_dates({"03/04/2021", "13/04/2021"})).columns[0];
  CHECK(days.values[0] == utc(2021, 4, 3));
  CHECK(days.form.date_order == DateOrder::dmy);
  CHECK(read_text(column_of_dates({"03/04/21", "04/13/21"})).columns[0].values[0] ==
        utc(2021, 3, 4));
}

TEST_CASE("a column that leaves the order open stays text, and the advice works") {
  // The last has its year first, though it could have its day first.
  for (const Strings& cells :
       {Strings{"03/04/2021", "05/06/2021"}, Strings{"13/04/2021", "04/13/2021"},
        Strings{"23-01-05", "23-02-17", "23-03-29"}}) {
    std::string warnings;
    CHECK(read_text(column_of_dates(cells), {}, &warnings).columns[0].type == ColumnType::text);
    CHECK(said(warnings) == has("column 'when' has dates such as"));
    CHECK(said(warnings) == has("--date-order dmy"));
  }
  const std::string open = column_of_dates({"03/04/2021", "05/06/2021"});
  CHECK(read_text(open, {.date_order = DateOrder::mdy}).columns[0].values[0] == utc(2021, 3, 4));
  CHECK(said(refusal(open, {.dates = {"when"}})) == has("line 2: '03/04/2021'"));
}

TEST_CASE("digits are dates only on request, and a stray word among dates is missing") {
  const std::string digits = column_of_dates({"20210325", "1616630400"});
  CHECK(!read_text(digits).columns[0].is_date);
  CHECK(read_text(digits, {.dates = {"when"}}).columns[0].values ==
        std::vector(2, utc(2021, 3, 25)));
  Strings cells(20, "2021-03-25");
  cells[3] = "0000-00-00";
  std::string warnings;
  CHECK(std::isnan(read_text(column_of_dates(cells), {}, &warnings).columns[0].values[3]));
  CHECK(said(warnings) == has("1 of its cells, such as '0000-00-00'"));
}

}  // namespace moot::test
