#include "study/studies/optimal_weights.hpp"

#include <Eigen/Cholesky>

#include "data/labels.hpp"

namespace moot {

std::optional<std::vector<std::vector<double>>> optimal_weights(
    const Model& model, const Scenario& scenario, const std::vector<Population>& populations) {
  if (model.classes().size() != 2) return std::nullopt;
  const Population start = scenario.at(0);
  const std::size_t members = model.members();
  const std::size_t probes = 4 * members + 16;
  std::vector<double> rows(probes * start.features);
  const auto probe = [&](std::size_t i) {
    return std::span(&rows[i * start.features], start.features);
  };
  Random random(0);
  for (std::size_t i = 0; i < probes; ++i) start.draw(random, probe(i));
  std::vector<double> degrees(probes * members * 2);
  model.predict({probes, rows.data()}, {.degrees = degrees.data()});

  Eigen::MatrixXd odds(members, probes);
  for (std::size_t i = 0; i < probes * members; ++i)
    odds.data()[i] = std::log(degrees[2 * i + 1] / degrees[2 * i]);
  if (!odds.allFinite()) return std::nullopt;
  const Eigen::MatrixXd gram = odds.lazyProduct(odds.transpose());
  const Eigen::LLT<Eigen::MatrixXd> normal(gram);
  if (normal.info() != Eigen::Success ||
      normal.matrixLLT().diagonal().minCoeff() < 1e-6 * odds.norm()) {
    return std::nullopt;
  }

  const std::size_t second = find_class(scenario.labels(), model.classes()[1]);
  std::vector<std::vector<double>> all;
  for (const Population& population : populations) {
    Eigen::VectorXd truth(probes);
    for (std::size_t i = 0; i < probes; ++i) {
      truth[i] =
          population.log_joint(second, probe(i)) - population.log_joint(1 - second, probe(i));
    }
    const Eigen::VectorXd weights = normal.solve(odds * truth);
    if ((odds.transpose() * weights - truth).norm() > 1e-6 * (1 + truth.norm()))
      return std::nullopt;
    all.emplace_back(weights.begin(), weights.end());
  }
  return all;
}

}  // namespace moot
