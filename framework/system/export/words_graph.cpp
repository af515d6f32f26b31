#include "system/export/words_graph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/text.hpp"
#include "data/cells.hpp"
#include "data/durations.hpp"
#include "system/export/string_parts.hpp"

namespace moot {
namespace {

/// What a graph makes of some cells, and which of them it can read.
struct ReadCells {
  graph::Tensor values;
  graph::Tensor is_read;
};

constexpr const char* unsigned_number = R"(\d{1,30}(?:\.\d+)?)";

/// A number before each unit, as in "1 year, 2 months", and last perhaps a clock, as in "3 days
/// 04:05:06".
ReadCells durations_in(graph::Tensor cells) {
  constexpr int most_terms = 4;
  std::map<std::string, std::int64_t> milliseconds;
  std::vector<std::string> names;
  for (const auto& [name, seconds] : duration_units()) {
    for (const std::string& form : {name, static_cast<char>(name[0] & ~0x20) + name.substr(1)})
      milliseconds[names.emplace_back(form)] = std::llround(1000 * seconds);
  }
  const std::string term =
      fmt::format("{} (?:{})(?:,? |$)", unsigned_number, fmt::join(names, "|"));
  const std::string clock = fmt::format(R"(\d{{1,30}}:\d\d(?::{})?)", unsigned_number);
  const StringParts parts(cells, {" ", ",", ":"}, milliseconds);
  graph::Tensor seconds = cells.constant(0.0);
  graph::Tensor next = cells.constant(1.0);
  for (int terms = 1; terms <= most_terms; ++terms) {
    const graph::Tensor has_term = matches(cells, fmt::format("(?:{}){{{}}}.*", term, terms)).as();
    seconds = seconds + has_term * parts[next] * (parts[next + 1.0] / 1000.0);
    next = next + has_term * 2.0;
  }
  return {seconds + parts[next] * 3600.0 + parts[next + 1.0] * 60.0 + parts[next + 2.0],
          matches(cells, fmt::format("(?:{}){{0,{}}}(?:{})?", term, most_terms, clock))};
}

/// A value beyond a cap lies one step of its last digit away from it, as in read_cell().
ReadCells capped_values_in(graph::Tensor cells) {
  constexpr int most_decimals = 8;
  constexpr int most_groups = 3;
  graph::Tensor step = cells.constant(1.0);
  for (int decimals = 1; decimals <= most_decimals; ++decimals)
    step = where(matches(cells, fmt::format(R"(.*\.\d{{{}}})", decimals)),
                 std::pow(10.0, -decimals), step);
  const graph::Tensor side = matches(cells, ">[^=].*").as() - matches(cells, "<[^=].*").as();
  const StringParts parts(cells, {"<", ">", "=", "≤", "≥", " ", "+", ","},
                          {{"true", 1}, {"True", 1}, {"TRUE", 1}});
  graph::Tensor value = parts[1.0];
  const graph::Tensor sign = where(matches(cells, ".*-.*"), -1.0, 1.0);
  for (int groups = 1; groups <= most_groups; ++groups)
    value = where(matches(cells, fmt::format("(?:.*,){{{}}}.*", groups)),
                  value * 1000.0 + sign * parts[groups + 1.0], value);
  const std::string number =
      fmt::format(R"(-?(?:\d{{1,30}}|[1-9]\d?\d?(?:,\d{{3}}){{1,{}}})(?:\.\d{{1,{}}})?)",
                  most_groups, most_decimals);
  return {value + side * step,
          matches(cells, fmt::format(R"((?:[<>]=?|≤|≥) ?{0}|{0}\+?|[Tt]rue|TRUE|[Ff]alse|FALSE)",
                                     number))};
}

}  // namespace

graph::Tensor numbers_of_words(GraphBuilder& builder, graph::Tensor cells,
                               const Schema::Input& input) {
  const bool is_duration = input.form.notation == Notation::duration;
  const graph::Tensor filled = where(matches(cells, ""), graph::Array::text("?"), cells);
  const auto [values, is_read] = is_duration ? durations_in(filled) : capped_values_in(filled);
  const graph::Tensor is_plain =
      matches(cells, R"([+-]?(?:\d{1,30}\.?\d*|\.\d+)(?:[eE][+-]?\d\d?)?)");
  const graph::Tensor plain = where(is_plain, cells, graph::Array::text("0")).as();
  const graph::Tensor zeros = zeros_or_failure(
      builder, is_plain | is_read | is_gap_among_values(cells, input),
      fmt::format("{} needs {}", shown(input.name),
                  is_duration ? "seconds, or lengths of time such as 5 months or 1 day 02:30:00"
                              : "numbers such as 7.5, >20 or 20+"));
  return where(is_plain, plain, where(is_read, values, std::nan(""))) + zeros;
}

}  // namespace moot
