#include "system/neighbours/scan.hpp"

#include <algorithm>

namespace moot {
namespace {

template <class Code>
void put_point(Code& code, std::vector<PanelLine>& lines, std::size_t slot,
               std::span<const double> point) {
  if (!code.usable()) return;
  const std::size_t line = slot / panel_width * (code.words() + 1);
  if (line == lines.size()) {
    lines.resize(line + code.words() + 1);
    std::ranges::fill(lines[line].lanes, Code::empty_start);
  }
  const Scratch<std::uint32_t> words(code.words() + 1);
  words[0] = code.write_point(point, &words[1]);
  for (std::size_t j = 0; j < words.size(); ++j) {
    lines[line + j].lanes[slot % panel_width] = words[j];
  }
}

template <class Code>
void find_candidates(const Code& code, const std::vector<PanelLine>& lines,
                     Matrix<const double> queries, std::size_t k,
                     std::vector<std::uint32_t>* found) {
  if (!code.usable() || k > most_scanned_neighbours) return;
  const Scratch<std::uint32_t> words(queries.rows() * code.words());
  const Scratch<CodedQuery> coded(queries.rows());
  for (std::size_t q = 0; q < queries.rows(); ++q) {
    coded[q] = code.write_query(queries.row(q), &words[q * code.words()]);
  }
  if (std::ranges::none_of(coded, &CodedQuery::held)) return;
  scan_panels({Code::term, lines.data(), lines.size() / (code.words() + 1), code.words(),
               words.data(), queries.rows(), k,
               [&](std::size_t q, float kth) { return code.limit(coded[q], kth); }, found});
  for (std::size_t q = 0; q < queries.rows(); ++q) {
    if (!coded[q].held) found[q].clear();
  }
}

}  // namespace

Scan::Scan(Matrix<const double> points, const DistanceMetric& metric, Points how) {
  const Extent extent(points);
  if (!metric.is_euclidean()) {
    fill<ManhattanCode>(points, extent);
    return;
  }
  // With few points or columns, the products are not what takes the time.
  if (how == Points::fixed && points.rows() >= 1000 && points.columns() >= 4) {
    fill<GridCode>(points, extent);
    if (is_selective(points)) {
      beyond_grid_ = std::make_shared<BeyondGrid>();
      return;
    }
  }
  fill<FloatCode>(points, extent);
}

template <class Code>
void Scan::fill(Matrix<const double> points, const Extent& extent) {
  Code& code = code_.emplace<Code>(extent);
  lines_.clear();
  lines_.reserve((points.rows() / panel_width + 1) * (code.words() + 1));
  for (std::size_t r = 0; r < points.rows(); ++r) put_point(code, lines_, r, points.row(r));
}

bool Scan::is_selective(Matrix<const double> points) const {
  constexpr std::size_t probes = 24;
  constexpr std::size_t k = 10;
  std::vector<double> queries;
  for (std::size_t p = 0; p < probes; ++p) {
    const std::span<const double> point = points.row(p * points.rows() / probes);
    queries.insert(queries.end(), point.begin(), point.end());
  }
  std::vector<std::uint32_t> found[probes];
  candidates(points, {queries.data(), probes, points.columns()}, k, found);
  std::size_t total = 0;
  for (const auto& list : found) total += list.empty() ? points.rows() : list.size();
  // Ranking one candidate costs about as much as the grid saves on 200 points.
  return total / probes <= 2 * k + points.rows() / 200;
}

void Scan::put(std::size_t slot, std::span<const double> point) {
  std::visit([&](auto& code) { put_point(code, lines_, slot, point); }, code_);
}

void Scan::candidates(Matrix<const double> points, Matrix<const double> queries, std::size_t k,
                      std::vector<std::uint32_t>* found) const {
  std::visit([&](const auto& code) { find_candidates(code, lines_, queries, k, found); }, code_);
  if (!beyond_grid_ || k > most_scanned_neighbours) return;
  std::vector<std::size_t> unanswered;
  std::vector<double> cells;
  for (std::size_t q = 0; q < queries.rows(); ++q) {
    if (!found[q].empty()) continue;
    unanswered.push_back(q);
    cells.insert(cells.end(), queries.row(q).begin(), queries.row(q).end());
  }
  if (unanswered.empty()) return;
  BeyondGrid& beyond = *beyond_grid_;
  std::call_once(beyond.is_made, [&] {
    beyond.code = FloatCode(Extent(points));
    for (std::size_t r = 0; r < points.rows(); ++r)
      put_point(beyond.code, beyond.lines, r, points.row(r));
  });
  std::vector<std::vector<std::uint32_t>> lists(unanswered.size());
  find_candidates(beyond.code, beyond.lines, {cells.data(), unanswered.size(), queries.columns()},
                  k, lists.data());
  for (std::size_t i = 0; i < unanswered.size(); ++i) found[unanswered[i]] = std::move(lists[i]);
}

}  // namespace moot
