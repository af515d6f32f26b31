// Multinomial logistic regression on sparse rows. A pass over the rows costs as much as their
// stored values. The penalty is chosen on rows that are set aside, along a path from strong to weak
// on which each fit starts from the last.
#pragma once

#include "classifiers/sparse/dual_step.hpp"
#include "classifiers/sparse/feature_scales.hpp"
#include "moot/sdk/random.hpp"

namespace moot::sparse {

class SparseLogistic {
 public:
  SparseLogistic(const Setup& setup, Parts parts)
      : host_(setup.host()),
        seed_(setup.seed()),
        most_passes_(setup.integer("iterations")),
        chooses_penalty_(setup.is("penalty", "auto")),
        penalty_(chooses_penalty_ ? 0.1 : std::max(setup.number("penalty"), 1e-6)),
        rate_(setup.number("rate")),
        by_ratios_(setup.boolean("ratios")),
        parts_(std::move(parts)),
        present_(setup.classes()),
        tables_(parts_.size(), ClassTable(setup.classes())),
        scales_(parts_.size()) {}

  [[nodiscard]] double stopping_share() const { return chooses_penalty_ ? 0.15 : 0; }

  void fit(const Training& training) {
    parts_.fit(training);
    const Parts::Rows rows(parts_, training.features());
    std::vector<Example> examples = examples_of(training, rows);
    for (std::size_t p = 0; p + 1 < parts_.size(); ++p)
      scales_[p] = FeatureScales::of(examples, p, present_.size(), by_ratios_);
    Duals duals;
    add_rows(examples, duals);
    if (const std::optional<Training> stopping = training.stopping_rows()) {
      const Parts::Rows held_rows(parts_, stopping->features());
      const std::vector<Example> held = examples_of(*stopping, held_rows);
      choose_penalty(held, duals);
      add_rows(held, duals);
      ascend(duals, fine);
    } else {
      ascend(duals, exact);
    }
    round_weights();
    if (rate_ == 0) scales_.assign(scales_.size(), {});
  }

  void predict(const Input& given, Matrix<double> degrees) const {
    if (std::ranges::count(present_, 1) == 0) return;
    const Parts::Rows rows(parts_, given);
    for (std::size_t r = 0; r < given.rows(); ++r) score(rows[r], degrees.row(r));
    exponentiate_rows(degrees);
  }

  /// A dual step for a row that has had none, at a stiffness that does not depend on its length.
  void learn(std::span<const double> given, std::size_t label) {
    constexpr double stiffness_per_rate = 10;
    const Parts::Rows rows(parts_, {given.data(), 1, given.size()});
    const Example row{rows[0], label, 1};
    const Scratch<double> q(present_.size(), 0.0);
    q[label] = 1;
    const double length = admit(row);
    step(row, length, stiffness_per_rate * rate_ / length, q);
  }

  void add_class() {
    present_.push_back(0);
    for (ClassTable& table : tables_) table.make_room_for(present_.size());
  }

  void state(Archive& archive) {
    const std::size_t classes = present_.size();
    archive(parts_, present_);
    archive.require(present_.size() == classes);
    for (std::size_t p = 0; p < tables_.size(); ++p) archive(tables_[p], scales_[p]);
  }

 private:
  /// A fit ends once a pass changes the dual variables by less than such a share of their size.
  static constexpr double rough = 0.08;
  static constexpr double fine = 0.01;
  static constexpr double exact = 0.001;

  struct Duals {
    std::vector<Example> rows;
    std::vector<double> squared_lengths;
    /// Rows x classes.
    std::vector<double> q;
  };

  double admit(const Example& row) {
    present_[row.label] = 1;
    double length = 0;
    for (std::size_t p = 0; p < tables_.size(); ++p) {
      tables_[p].admit(row.parts[p]);
      length += scales_[p].admit(row.parts[p]);
    }
    return length;
  }

  void add_rows(std::span<const Example> rows, Duals& duals) {
    for (std::size_t p = 0; p < tables_.size(); ++p) tables_[p].admit(rows, p);
    for (const Example& row : rows) {
      duals.rows.push_back(row);
      duals.squared_lengths.push_back(admit(row));
      for (std::size_t k = 0; k < present_.size(); ++k) duals.q.push_back(k == row.label ? 1 : 0);
    }
  }

  /// A class that has had no row is ruled out.
  void score(std::span<const SparseCell> row, std::span<double> scores) const {
    const Scratch<float> sums(ClassTable::stride_for(present_.size()), 0);
    for (std::size_t p = 0; p < tables_.size(); ++p) tables_[p].add_scores(row[p], sums.data());
    for (std::size_t k = 0; k < scores.size(); ++k)
      scores[k] = present_[k] != 0 ? std::fmax(-1e30F, std::fmin(sums[k], 1e30F)) : -1e31;
  }

  /// `pull` is the row's weight over the penalty. Returns how far `q` has moved.
  double step(const Example& row, double squared_length, double pull, std::span<double> q) {
    const Scratch<double> scores(q.size());
    const Scratch<double> before(q.size());
    score(row.parts, scores);
    std::ranges::copy(q, before.begin());
    take_dual_step(scores, pull * squared_length, q);
    const Scratch<float> change(ClassTable::stride_for(q.size()), 0);
    double moved = 0;
    for (std::size_t k = 0; k < q.size(); ++k) {
      moved += std::abs(before[k] - q[k]);
      // So small a change does nothing but to make numbers denormal, and slow.
      if (std::abs(before[k] - q[k]) > 1e-10)
        change[k] = static_cast<float>(pull * (before[k] - q[k]));
    }
    for (std::size_t p = 0; p < tables_.size(); ++p)
      tables_[p].add_step(row.parts[p], scales_[p].squares.data(), change.data());
    return moved;
  }

  void ascend(Duals& duals, double tolerance) {
    const std::size_t classes = present_.size();
    std::vector<std::uint32_t> order(duals.rows.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t pass = 0; pass < most_passes_ && !host_.should_stop(); ++pass) {
      Random(seed_, pass).shuffle(order);
      double moved = 0;
      double size = 0;
      for (const std::uint32_t i : order) {
        const Example& row = duals.rows[i];
        const std::span<double> q(&duals.q[i * classes], classes);
        moved += row.weight * step(row, duals.squared_lengths[i], row.weight / penalty_, q);
        size += row.weight * 2 * (1 - q[row.label]);
      }
      if (moved <= tolerance * size) break;
    }
  }

  /// The weights stay as they are, since the dual variables shrink with the penalty.
  void weaken_penalty(double factor, Duals& duals) {
    penalty_ *= factor;
    for (double& share : duals.q) share *= factor;
    for (std::size_t i = 0; i < duals.rows.size(); ++i)
      duals.q[i * present_.size() + duals.rows[i].label] += 1 - factor;
  }

  [[nodiscard]] double loss_on(std::span<const Example> rows) const {
    std::vector<double> p(present_.size());
    double loss = 0;
    for (const Example& row : rows) {
      score(row.parts, p);
      softmax(p);
      loss -= row.weight * std::log(p[row.label] + 1e-6);
    }
    return loss;
  }

  /// It ends with the penalty that did best.
  void choose_penalty(std::span<const Example> held, Duals& duals) {
    constexpr double strongest = 9;
    constexpr double weakest = 1e-3;
    constexpr double least_gain = 0.002;
    penalty_ = strongest;
    ascend(duals, rough);
    for (double best = loss_on(held); penalty_ > weakest;) {
      weaken_penalty(1.0 / 3, duals);
      ascend(duals, rough);
      const double loss = loss_on(held);
      if (loss > best) {
        // With the dual variables as they are, the weights shrink as the penalty grows.
        penalty_ *= 3;
        for (ClassTable& table : tables_) table.scale_by(1.0F / 3);
      }
      if (loss >= (1 - least_gain) * best) break;
      best = loss;
    }
  }

  /// The last digits of the weights move no answer, but would make the model file several times as
  /// large.
  void round_weights() {
    constexpr int kept_bits = 8;
    for (std::size_t p = 0; p + 1 < tables_.size(); ++p) {
      for (std::size_t j = 0; j < tables_[p].features(); ++j) {
        const float square = std::max(scales_[p].squares[j], 1e-36F);
        const float grid = std::ldexp(1.0F, std::ilogb(square) / 2 - kept_bits);
        for (float& weight : tables_[p][j]) weight = std::rint(weight / grid) * grid + 0.0F;
      }
    }
  }

  Host host_;
  std::uint64_t seed_;
  std::size_t most_passes_;
  bool chooses_penalty_;
  double penalty_;
  double rate_;
  bool by_ratios_;

  Parts parts_;
  /// 1 for each class that has had a row.
  std::vector<std::uint8_t> present_;
  /// These two have an item for each part. The scales are kept only to go on learning.
  std::vector<ClassTable> tables_;
  std::vector<FeatureScales> scales_;
};

}  // namespace moot::sparse
