#include "live/journal/requests.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "live/stream/stream_state.hpp"
#include "moot/host/binding.hpp"

namespace moot {
namespace {

std::string one_line(const Json& record) try {
  return record.dump();
} catch (const Json::type_error&) {
  fail("ids and labels must be UTF-8");
}

/// The cells at those places that have a value, as far as a waiting row has room for them.
StrayCells stray_cells(const NamedRow& row, std::span<const std::size_t> places) {
  constexpr std::size_t most_bytes = 4096;
  StrayCells cells;
  std::size_t bytes = 0;
  for (const std::size_t c : places) {
    if (row.texts[c] == nullptr && std::isnan(row.values[c])) continue;
    StrayCell cell{row.names[c], row.texts[c] ? row.texts[c] : spell_number(row.values[c])};
    const std::size_t more = sizeof cell + cell.key.size() + cell.text.size();
    if (bytes + more > most_bytes) continue;
    bytes += more;
    cells.push_back(std::move(cell));
  }
  return cells;
}

}  // namespace

Requests::Requests(Stream& stream) : stream_(stream) {
  const std::string& saved = stream.state().running->notes().tally;
  try {
    if (!saved.empty()) tally_ = ServiceTally::from(Json::parse(saved));
  } catch (const Json::exception&) {
    fail("{}: the server's counts in it are damaged", stream.model()->system().source());
  }
}

/// Many clients share a server, so a key that one of them sends is no new input by itself.
std::vector<double> Requests::observe(const JsonRows& rows, std::span<const std::string> ids) {
  Stream::State& state = stream_.state();
  std::vector<std::vector<double>> answers;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    at_item("rows", r, [&] {
      const Stream::Answer answer = stream_.observe(state.bind(rows.named(r)));
      answers.emplace_back(answer.probabilities.begin(), answer.probabilities.end());
      stream_.await(answer.ticket, ids[r]);
      state.running->keep_strays(answer.ticket,
                                 stray_cells(rows.named(r), state.binder.new_cells()));
    });
    ++tally_.observed;
  }
  // A row can end the delay of a label that `moot stream` held back, and that can add a class.
  std::vector<double> probabilities;
  for (std::vector<double>& answer : answers) {
    answer.resize(stream_.classes().size());
    probabilities.insert(probabilities.end(), answer.begin(), answer.end());
  }
  return probabilities;
}

std::size_t Requests::learn(std::span<const Service::Label> labels) {
  const std::uint64_t before = tally_.labelled;
  const auto sums = [&] { return stream_.state().running->score().sums(); };
  for (std::size_t i = 0; i < labels.size(); ++i) {
    at_item("labels", i, [&] {
      const StreamScore::Sums earlier = sums();
      if (stream_.deliver(labels[i].id, labels[i].label)) tally_.add_label(earlier, sums());
    });
  }
  return tally_.labelled - before;
}

std::string Requests::record_of(std::span<const std::string> rows,
                                std::span<const std::string> ids) {
  return one_line({{"ids", ids}, {"rows", rows}});
}

std::string Requests::record_of(std::span<const Service::Label> labels) {
  Json record = {{"ids", Json::array()}, {"labels", Json::array()}};
  for (const auto& [id, label] : labels) {
    record["ids"].push_back(id);
    record["labels"].push_back(label);
  }
  return one_line(record);
}

void Requests::replay(std::string_view record) {
  const Json json = Json::parse(record);
  const auto ids = json.at("ids").get<std::vector<std::string>>();
  const bool has_rows = json.contains("rows");
  const auto items = json.at(has_rows ? "rows" : "labels").get<std::vector<std::string>>();
  if (items.size() != ids.size()) fail("it has {} ids for {} items", ids.size(), items.size());
  if (has_rows) {
    JsonRows rows(items);
    rows.bind(*stream_.model(), Absent::missing);
    observe(rows, ids);
    return;
  }
  std::vector<Service::Label> labels(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) labels[i] = {ids[i], items[i]};
  learn(labels);
}

void Requests::annotate_model() { stream_.state().running->notes().tally = tally_.json().dump(); }

}  // namespace moot
