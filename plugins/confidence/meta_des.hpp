// META-DES (Cruz, Sabourin, Cavalcanti and Ren, 2015): a multinomial naive Bayes model of whether a
// member's vote is right, from its record around the row.
#pragma once

#include "common/probability.hpp"
#include "confidence/profile_neighbours.hpp"
#include "confidence/true_class_support.hpp"

namespace moot {

class MetaDes {
 public:
  static constexpr const char* name = "meta_des";
  static constexpr const char* help = "a learnt probability that the member's vote is right";
  static constexpr bool takes_weights = true;
  static constexpr std::uint32_t state_version = 2;
  static Parameters parameters() {
    return Neighbourhood::parameters(7) +
           Parameters{Parameter::integer("profiles", 5, "nearest output profiles to use")
                          .between(1, 1000)};
  }

  explicit MetaDes(const Setup& setup)
      : k_(setup.integer("k")),
        neighbourhood_(setup),
        support_(setup),
        profiles_(setup, setup.integer("profiles"), MOOT_EUCLIDEAN) {
    if (k_ > 100'000) throw std::runtime_error("k is past its limit of 100,000");
    log_odds_.resize(2 * k_ + 2 + setup.integer("profiles"));
  }

  void fit(const Block& validation) {
    support_.fit(validation);
    profiles_.fit(validation);
    // For misses and for hits, with add-one smoothing.
    std::vector<double> counts[2] = {std::vector(log_odds_.size(), 1.0),
                                     std::vector(log_odds_.size(), 1.0)};
    each_pair(validation, [&](std::size_t r, std::size_t m, std::span<const double> features) {
      pairs_[validation.hit(r, m)] += validation.row_weight(r);
      for (std::size_t i = 0; i < features.size(); ++i)
        counts[validation.hit(r, m)][i] += validation.row_weight(r) * features[i];
    });
    for (auto& outcome : counts) normalise(outcome);
    for (std::size_t i = 0; i < log_odds_.size(); ++i)
      log_odds_[i] = std::log(counts[1][i] / counts[0][i]);
  }

  void score(const Block& block, Matrix<double> confidences) const {
    // A team that was always right has infinite prior odds, and so a confidence of 1.
    const double prior = pairs_[1] > 0 ? std::log(pairs_[1]) - std::log(pairs_[0]) : -HUGE_VAL;
    each_pair(block, [&](std::size_t r, std::size_t m, std::span<const double> features) {
      confidences(r, m) = sigmoid(prior + dot(features, log_odds_));
    });
  }

  void state(Archive& archive) {
    archive(support_, profiles_);
    archive.fixed(pairs_);
    archive.fixed(log_odds_);
  }

 private:
  /// How many of the edges 0.1, 0.2, ..., 1 do not exceed the value.
  static double binned(double value) {
    int edges = value >= 1 ? 1 : 0;
    for (int i = 0; i < 9; ++i) edges += 0.1 + 0.1 * i <= value ? 1 : 0;
    return edges;
  }

  /// The features are: its hits and its support on N(x), their mean hit, its largest probability at
  /// x, and its hits on the nearest profiles. A neighbour that it did not answer counts for
  /// nothing.
  template <class Visit>
  void each_pair(const Block& block, const Visit& visit) const {
    const Neighbours near = neighbourhood_.of(block);
    const std::size_t alike = profiles_.count(block);
    const Scratch<std::uint32_t> profiles(block.rows() * alike);
    profiles_.find(block, profiles.data());
    const Scratch<double> features(log_odds_.size(), 0.0);
    const double full = binned(1);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        if (!block.answered(r, m)) continue;
        double hits = 0;
        double answers = 0;
        for (std::size_t i = 0; i < near.count(); ++i) {
          const std::uint32_t j = near.rows(r)[i];
          hits += near.row_weight(j) * near.hits(j)[m];
          answers += near.row_weight(j) * near.answered(j, m);
          features[i] = full * near.hits(j)[m];
          features[k_ + i] = binned(support_(j, m));
        }
        features[2 * k_] = binned(ratio(hits, answers));
        features[2 * k_ + 1] = binned(block.degrees(r, m)[block.vote(r, m)]);
        for (std::size_t i = 0; i < alike; ++i) {
          features[2 * k_ + 2 + i] = full * profiles_.hit(profiles[r * alike + i], m);
        }
        visit(r, m, features);
      }
    }
  }

  std::size_t k_;
  Neighbourhood neighbourhood_;
  TrueClassSupport support_;
  ProfileNeighbours profiles_;
  /// The counts of misses and of hits.
  double pairs_[2] = {};
  std::vector<double> log_odds_;
};

}  // namespace moot
