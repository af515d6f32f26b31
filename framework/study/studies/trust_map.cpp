#include "study/studies/trust_map.hpp"

#include <cmath>

#include "study/studies/importance.hpp"
#include "study/studies/row_traits.hpp"
#include "system/predictions/row_copy.hpp"

namespace moot {
namespace {

double squared_length(std::span<const double> values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

/// Returns the rows' first principal component, found by power iteration, and takes it out of them.
/// The rows must be centred.
std::vector<double> take_component(Matrix<double> rows, Random random) {
  constexpr int rounds = 60;
  std::vector<double> scores(rows.rows());
  std::vector<double> direction(rows.columns());
  for (double& score : scores) score = random.normal();
  for (int round = 0; round < rounds; ++round) {
    std::ranges::fill(direction, 0.0);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t j = 0; j < rows.columns(); ++j) direction[j] += scores[r] * rows(r, j);
    }
    const double length = std::sqrt(squared_length(direction));
    for (double& part : direction) part = std::isnormal(length) ? part / length : 0;
    for (std::size_t r = 0; r < rows.rows(); ++r)
      scores[r] = std::inner_product(direction.begin(), direction.end(), &rows(r, 0), 0.0);
  }
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    for (std::size_t j = 0; j < rows.columns(); ++j) rows(r, j) -= scores[r] * direction[j];
  }
  return scores;
}

/// Of members that tie on a row, it takes the one that has the most say over all the rows.
std::vector<double> most_trusted(Matrix<const double> say) {
  std::vector<double> totals(say.columns());
  for (std::size_t i = 0; i < say.rows() * say.columns(); ++i)
    totals[i % say.columns()] += say.data()[i];
  const RowNumbers members = first_rows(say.columns());
  std::vector<double> leaders;
  for (std::size_t r = 0; r < say.rows(); ++r) {
    const std::uint32_t leader = std::ranges::max(
        members, {}, [&](std::uint32_t m) { return std::pair(say(r, m), totals[m]); });
    const std::size_t tied = std::ranges::count(say.row(r), say(r, leader));
    leaders.push_back(10 * tied >= 9 * members.size() ? -1.0 : leader);
  }
  return leaders;
}

}  // namespace

TrustMap map_trust(const FittedSystem& fitted, std::uint64_t seed) {
  constexpr std::size_t most_rows = 600;
  constexpr std::size_t most_features = 5000;
  const Model& model = fitted.model;
  const std::size_t width = team_of(model).features();
  const auto is_static = [](const ComponentSpec& measure) {
    return (measure.component->confidence.flags & MOOT_STATIC) != 0;
  };
  if (model.members() < 2 || width == 0 || width > most_features ||
      std::ranges::all_of(combiner_of(model).system().measures, is_static))
    return {};
  const RowNumbers places = some_rows(fitted.test_rows.count, most_rows, seed);
  std::vector<double> weights(places.size() * model.members());
  std::vector<double> confidences(weights.size());
  model.predict(RowCopy(model.schema(), fitted.test_rows, places).rows(),
                {.confidences = confidences.data(), .weights = weights.data()});
  // Some aggregators show no weights.
  const std::vector<double>& say = squared_length(weights) > 0 ? weights : confidences;
  const std::vector<double> leaders = most_trusted({say.data(), places.size(), model.members()});
  if (std::ranges::count(leaders, leaders[0]) == std::ssize(leaders)) return {};

  std::vector<double> features = features_of(fitted, places);
  std::vector<double> means(width);
  for (std::size_t i = 0; i < features.size(); ++i) means[i % width] += features[i] / places.size();
  for (std::size_t i = 0; i < features.size(); ++i) features[i] -= means[i % width];
  const double variance = squared_length(features);
  if (!std::isnormal(variance)) return {};
  const Matrix<double> rows(features.data(), places.size(), width);
  const std::vector<double> first = take_component(rows, Random(seed, 1));
  const std::vector<double> second = take_component(rows, Random(seed, 2));
  TrustMap map{{}, {squared_length(first) / variance, squared_length(second) / variance}};
  const auto rounded = [](double value) { return std::round(1e4 * value) / 1e4; };
  for (std::size_t r = 0; r < places.size(); ++r)
    map.points.push_back({rounded(first[r]), rounded(second[r]), leaders[r]});
  return map;
}

}  // namespace moot
