// A Stream adds a warm-up, names, ids and scores to what a Model does by ticket.
#include <doctest/doctest.h>

#include <cmath>
#include <utility>

#include "moot/host/stream.hpp"
#include "moot/sdk/matrix.hpp"
#include "system/fixture.hpp"

namespace {

constexpr const char* feature_names[] = {"x1", "x2", "x3"};
constexpr std::size_t warmup_rows = 40;

moot::NamedRow named_row(const fixture::Sample& sample, std::size_t r) {
  return {feature_names, sample.row(r).values};
}

moot::System stream_system() { return moot::System::load("stream-auto", fixture::registry()); }

moot::Stream warm_stream(const fixture::Sample& warmup) {
  moot::Stream stream(stream_system(), {.warmup = warmup_rows});
  for (std::size_t r = 0; r < warmup_rows; ++r) {
    REQUIRE(stream.model() == nullptr);
    stream.learn(named_row(warmup, r), warmup.label(r));
  }
  REQUIRE(stream.model() != nullptr);
  return stream;
}

std::vector<double> copy_of(std::span<const double> values) {
  return {values.begin(), values.end()};
}

}  // namespace

TEST_CASE("after its warm-up a stream answers and scores as a model fitted on those rows") {
  const fixture::Sample warmup(warmup_rows, 2, 1);
  const fixture::Sample rows(80, 2, 2);
  moot::Stream stream = warm_stream(warmup);
  moot::Model model = fixture::fitted("stream-auto", warmup);
  double hits = 0;
  double loss = 0;
  for (std::size_t r = 0; r < 80; ++r) {
    // The cells come in another order, beside an empty one that the model does not have.
    const double* x = rows.row(r).values;
    const char* const names[] = {"x3", "other", "x1", "x2"};
    const double values[] = {x[2], std::nan(""), x[0], x[1]};
    const moot::Stream::Answer answer = stream.observe(moot::NamedRow{names, values});
    const moot::Observation expected = model.observe(rows.row(r));
    REQUIRE(copy_of(answer.probabilities) == copy_of(expected.probabilities));
    hits += std::cmp_equal(moot::argmax(expected.probabilities), rows.data.labels[r]) ? 1 : 0;
    loss -= std::log(expected.probabilities[rows.data.labels[r]]);
    REQUIRE(stream.learn(answer.ticket, rows.label(r)));
    model.learn(expected.ticket, rows.label(r));
  }
  CHECK(stream.scores().rows == 80);
  CHECK(stream.scores().accuracy == doctest::Approx(hits / 80));
  CHECK(stream.scores().log_loss == doctest::Approx(loss / 80));
}

TEST_CASE("labels delivered by id, out of order and after a checkpoint, are those of tickets") {
  const fixture::Sample warmup(warmup_rows, 2, 1);
  const fixture::Sample rows(20, 2, 2);
  moot::Stream stream = warm_stream(warmup);
  moot::Model model = fixture::fitted("stream-auto", warmup);
  for (std::size_t r = 0; r < 20; ++r) {
    stream.await(stream.observe(named_row(rows, r)).ticket, "row " + std::to_string(r));
    model.observe(rows.row(r));
  }
  stream = moot::Stream::from_bytes(stream.bytes(), fixture::registry());
  for (std::size_t r = 20; r-- > 0;) {
    REQUIRE(stream.deliver("row " + std::to_string(r), rows.label(r)));
    model.learn(r + 1, rows.label(r));
  }
  CHECK(!stream.deliver("row 0", rows.label(0)));
  CHECK(copy_of(stream.predict(named_row(rows, 0))) == model.predict(rows.row(0)));
}

TEST_CASE("within the warm-up a stream answers with the labels' shares, and can be stored") {
  const fixture::Sample rows(4, 2, 1);
  moot::Stream stream(stream_system(), {.warmup = warmup_rows});
  for (std::size_t r = 0; r < 4; ++r) stream.learn(named_row(rows, r), r == 0 ? "rare" : "common");
  CHECK_THROWS_AS(stream.save("never written"), moot::WrongCall);
  stream = moot::Stream::from_bytes(stream.bytes(), fixture::registry(), stream_system());
  CHECK(stream.predict(named_row(rows, 0))[stream.find_class("common")] == 0.75);
}
