// Pruning a pool: a few members are chosen once, on the validation rows. Their confidence is 1, and
// that of the others 0.
//   accuracy   those with the most right votes
//   diversity  kappa pruning (Margineantu and Dietterich, 1997): the pairs that agree least
//   ordered    ordered aggregation by reduced error (Martínez-Muñoz, Hernández-Lobato and Suárez,
//              2009): each is the one that most improves the vote of those chosen before it
// A tie goes to the lowest index.
#pragma once

#include <numeric>

#include "common/probability.hpp"
#include "moot/confidence.hpp"

namespace moot {

class PoolPruning {
 public:
  static constexpr const char* name = "pruning";
  static constexpr const char* help = "1 for the members that pruning the pool keeps, else 0";
  static constexpr bool is_static = true;
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {Parameter::choice("by", {"ordered", "accuracy", "diversity"}, "how members are chosen"),
            Parameter::number("share", 0.2, "of the team that is kept, rounded up")
                .above(0)
                .at_most(1)};
  }

  explicit PoolPruning(const Setup& setup)
      : order_(setup.is("by", "accuracy")    ? by_accuracy
               : setup.is("by", "diversity") ? by_diversity
                                             : by_reduced_error),
        count_(std::max(1.0, std::ceil(setup.number("share") * setup.members() - 1e-9))),
        kept_(setup.members(), 1.0) {}

  void fit(const Block& validation) {
    std::ranges::fill(kept_, 1.0);
    if (validation.rows() == 0 || count_ == kept_.size()) return;
    std::ranges::fill(kept_, 0.0);
    const Members order = order_(validation, count_);
    for (std::size_t i = 0; i < count_; ++i) kept_[order[i]] = 1;
  }

  void score(const Block& block, Matrix<double> confidences) const {
    for (std::size_t r = 0; r < block.rows(); ++r)
      std::ranges::copy(kept_, confidences.row(r).begin());
  }

  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) { archive.fixed(kept_); }

 private:
  /// At least the wanted count, the first to be kept first.
  using Members = std::vector<std::size_t>;

  static Members by_accuracy(const Block& block, std::size_t /*count*/) {
    std::vector<double> hits(block.members());
    std::vector<double> answers(block.members());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        hits[m] += block.hit(r, m) ? block.row_weight(r) : 0;
        answers[m] += block.answered(r, m) ? block.row_weight(r) : 0;
      }
    }
    Members order(block.members());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t m) { return -ratio(hits[m], answers[m]); });
    return order;
  }

  /// Cohen's, over the rows that both answered; 1 where it is undefined.
  static double kappa(const Block& block, std::size_t a, std::size_t b) {
    std::vector<double> of_a(block.classes());
    std::vector<double> of_b(block.classes());
    double alike = 0;
    for (std::size_t r = 0; r < block.rows(); ++r) {
      if (!block.answered(r, a) || !block.answered(r, b)) continue;
      of_a[block.vote(r, a)] += block.row_weight(r);
      of_b[block.vote(r, b)] += block.row_weight(r);
      alike += block.vote(r, a) == block.vote(r, b) ? block.row_weight(r) : 0;
    }
    const double total = sum(of_a);
    const double by_chance = dot(of_a, of_b);
    return total * total > by_chance ? (alike * total - by_chance) / (total * total - by_chance)
                                     : 1;
  }

  static Members by_diversity(const Block& block, std::size_t /*count*/) {
    std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
    for (std::size_t a = 0; a < block.members(); ++a) {
      for (std::size_t b = a + 1; b < block.members(); ++b)
        pairs.emplace_back(kappa(block, a, b), a, b);
    }
    std::ranges::sort(pairs);
    Members order;
    std::vector<bool> taken(block.members());
    for (const auto& [agreement, a, b] : pairs) {
      for (const std::size_t m : {a, b}) {
        if (!taken[m]) order.push_back(m);
        taken[m] = true;
      }
    }
    return order;
  }

  /// The share of a right answer that a row's votes are worth with one more: a tie divides it.
  static double credit(std::span<const double> votes, std::size_t label, std::size_t vote) {
    const auto count = [&](std::size_t k) { return votes[k] + (k == vote ? 1 : 0); };
    double leaders = 0;
    for (std::size_t k = 0; k < votes.size(); ++k) {
      if (count(k) > count(label)) return 0;
      leaders += count(k) == count(label) ? 1 : 0;
    }
    return 1 / leaders;
  }

  static Members by_reduced_error(const Block& block, std::size_t count) {
    std::vector<double> memory(block.rows() * block.classes());
    const Matrix<double> votes(memory.data(), block.rows(), block.classes());
    Members order;
    while (order.size() < count) {
      std::vector<double> credits(block.members());
      for (std::size_t r = 0; r < block.rows(); ++r) {
        for (std::size_t m = 0; m < block.members(); ++m)
          credits[m] +=
              block.row_weight(r) * credit(votes.row(r), block.label(r), block.vote(r, m));
      }
      for (const std::size_t m : order) credits[m] = -1;
      const double best = std::ranges::max(credits);
      const std::size_t next = order.emplace_back(
          std::ranges::find_if(credits, [&](double own) { return own >= best - 1e-9; }) -
          credits.begin());
      for (std::size_t r = 0; r < block.rows(); ++r) {
        if (block.answered(r, next)) ++votes(r, block.vote(r, next));
      }
    }
    return order;
  }

  Members (*order_)(const Block&, std::size_t count);
  std::size_t count_;
  std::vector<double> kept_;
};

}  // namespace moot
