#include "moot/host/row_reader.hpp"

#include <deque>
#include <utility>

#include "data/reading.hpp"

namespace moot::test {
namespace {

const Schema trained = {.inputs = {{"size", ColumnType::number}, {"colour", ColumnType::text}},
                        .target = "kind",
                        .header = {"kind", "size", "colour"}};

/// The rows that are left, as "1.5|red|p / ?|?|".
std::string remaining(RowReader& reader, const Schema& schema) {
  reader.select(schema);
  std::string text;
  while (reader.next()) {
    text += text.empty() ? "" : " / ";
    const Rows row = reader.row();
    for (std::size_t i = 0; i < schema.inputs.size(); ++i) {
      if (schema.inputs[i].type == ColumnType::text) {
        text += fmt::format("{}|", row.texts[i] ? row.texts[i] : "?");
      } else {
        text += std::isnan(row.values[i]) ? "?|" : fmt::format("{}|", row.values[i]);
      }
    }
    text += reader.label();
  }
  return text;
}

std::string rows_of(std::string_view text, const Schema& schema = trained) {
  const MemoryFile file(text);
  RowReader reader(file.path(), {}, &schema);
  return remaining(reader, schema);
}

/// A pipe that gets its next piece only when the reader says that it is waiting.
class SlowPipe {
 public:
  explicit SlowPipe(std::deque<std::string> pieces) : pieces_(std::move(pieces)) {
    REQUIRE(pipe(ends_) == 0);
  }
  ~SlowPipe() {
    close(ends_[0]);
    if (ends_[1] >= 0) close(ends_[1]);
  }

  [[nodiscard]] std::string path() const { return fmt::format("/dev/fd/{}", ends_[0]); }
  [[nodiscard]] std::size_t unsent() const { return pieces_.size(); }

  std::function<void()> feeder() {
    return [this] {
      if (pieces_.empty()) {
        close(std::exchange(ends_[1], -1));
        return;
      }
      REQUIRE(write(ends_[1], pieces_[0].data(), pieces_[0].size()) > 0);
      pieces_.pop_front();
    };
  }

 private:
  std::deque<std::string> pieces_;
  int ends_[2] = {};
};

}  // namespace

TEST_CASE("inputs are found by name, or without a header by position") {
  CHECK(rows_of("colour,extra,kind,size\nred,x,p,1.5\nNA,y,,\n") == "1.5|red|p / ?|?|");
  CHECK(rows_of("Size;Colour\n1,5;007\n") == "1.5|007|");
  CHECK(rows_of("p,1.5,red\n") == "1.5|red|p");
  CHECK(rows_of("1.5,red\n") == "1.5|red|");
  CHECK(rows_of("p,1.5,\n") == "1.5|?|p");
  CHECK(rows_of("size,colour\n").empty());
  CHECK(said(error_of([] { rows_of("kind,weight\np,1\n"); })) ==
        has("lacks the columns size, colour"));
  CHECK(said(error_of([] { rows_of("1,2,3,4\n"); })) == has("the model expects 2, or 3"));
}

TEST_CASE("a model with one input reads a file of one column") {
  const Schema one = {.inputs = {{"size"}}, .target = "kind", .header = {"size", "kind"}};
  CHECK(rows_of("size\n1.5\n2\n", one) == "1.5| / 2|");
  CHECK(rows_of("size\n1,5\n2,5\n", one) == "1.5| / 2.5|");
  CHECK(rows_of("1.5\n", one) == "1.5|");
}

TEST_CASE("a row of words alone is data if it names no input") {
  const Schema words = {.inputs = {{"x1", ColumnType::text}, {"x2", ColumnType::text}},
                        .target = "class",
                        .header = {"x1", "x2", "class"}};
  CHECK(rows_of("red,big\nblue,small\n", words) == "red|big| / blue|small|");
}

TEST_CASE("LIBSVM rows may have fewer or more indices than the model") {
  const Schema sparse = {
      .inputs = {{"x1"}, {"x2"}}, .target = "class", .header = {"class", "x1", "x2"}};
  CHECK(rows_of("1 1:5\n", sparse) == "5|0|1");
  CHECK(rows_of("2:6 9:1\n", sparse) == "0|6|");
  CHECK(said(error_of([&] { rows_of("1 0:5\n", sparse); })) == has("index 0"));
}

TEST_CASE("reading goes on after a bad row") {
  const MemoryFile file("id,size,colour,kind\na,big,red,\nb,1\nc,2,\"red,\nd,3,red,\nd,,,p\n");
  RowReader reader(file.path(), {}, &trained);
  reader.select(trained);
  for (const char* line : {"line 2", "line 3", "line 4"}) {
    CHECK_THROWS_WITH_AS(reader.next(), has(line), RowError);
  }
  REQUIRE(reader.next());
  CHECK(!reader.no_inputs());
  REQUIRE(reader.next());
  CHECK(reader.no_inputs());
  CHECK(reader.cell(reader.find("id")) == "d");
  CHECK(reader.label() == "p");
  CHECK(reader.place() == file.path() + ", line 6");
  CHECK(!reader.next());
}

TEST_CASE("take() and next() share one position") {
  const MemoryFile file("kind,size,colour\np,1,red\n,2,red\np,3\np,4,blue\nq,5,red\n");
  RowReader reader(file.path(), {.target = "kind"});
  const Dataset columns = reader.take(0);
  CHECK(columns.rows() == 0);
  CHECK(columns.columns[0].type == ColumnType::number);
  CHECK(columns.columns[1].type == ColumnType::text);
  int bad = 0;
  const Dataset start = reader.take(3, [&](const RowError&) { ++bad; });
  CHECK(spelled(start) == "size|colour|kind / 1|'red'|p / 4|'blue'|p");
  CHECK(start.unlabelled == 1);
  CHECK(bad == 1);
  CHECK(remaining(reader, trained) == "5|red|q");
}

TEST_CASE("each row of a pipe is answered before the next is sent") {
  const std::deque<std::string> streams[] = {
      {"kind,size,colour\n", "p,1,red\n", "q,2,red\n", "p,3,red\n"},
      {"A title\n", "kind;size;", "colour\r", "\np;1;\"r\n", "ed\"\r", "\nq;2;red\r", "p;3;red\r"},
      {"p 1 red\n", "q 2 red\n", "p 3 red\n"},
      {"1\n", "q 1:2\n", "p 1:3\n"},
      {"% a note\n", "@relation r\n", "@attribute size real\n@attribute colour string\n@data\n",
       "1,red\n", "2,red\n", "3,red\n"}};
  for (const auto& pieces : streams) {
    CAPTURE(pieces[0]);
    SlowPipe pipe(pieces);
    RowReader reader(pipe.path(), {}, &trained, pipe.feeder());
    reader.select(trained);
    // A bare label fits any format, so LIBSVM shows itself only on the second line.
    const bool late = pieces[0] == "1\n";
    for (const std::size_t unsent : {late ? 1 : 2, 1, 0}) {
      REQUIRE(reader.next());
      CHECK(pipe.unsent() == unsent);
    }
    CHECK(reader.row().values[0] == 3);
    CHECK(!reader.next());
  }
}

TEST_CASE("a warm-up waits for its own rows and no more") {
  SlowPipe pipe({"a,b,class\n", "1,,p\n", "2,red,q\n", "3,red,p\n"});
  RowReader reader(pipe.path(), {}, nullptr, pipe.feeder());
  CHECK(spelled(reader.take(2)) == "a|b|class / 1|?|p / 2|'red'|q");
  CHECK(pipe.unsent() == 1);
}

}  // namespace moot::test
