// Boosted trees as a classifier, which stops once rows that it does not train on have ceased to
// gain.
#include "boosting/booster.hpp"
#include "common/graph_parts.hpp"

namespace moot::gbdt {

class Boosting {
 public:
  static constexpr const char* name = "gbdt";
  static constexpr const char* help =
      "gradient-boosted trees, with categories and gaps as they are";
  static constexpr InputKind input = InputKind::typed;
  static constexpr bool takes_weights = true;
  static constexpr bool keeps_monotone = true;
  static Parameters parameters() {
    return {
        Parameter::integer("trees", 1000, "rounds at most; with over two classes, a tree for each")
            .between(1, 100'000),
        Parameter::integer("leaves", 31, "of a tree, at most").between(2, TreeList::most_leaves),
        Parameter::integer("depth", 0, "of a tree, at most").at_least(1).optional(),
        Parameter::number("rate", 0.06, "the share of each tree's step that is taken")
            .above(0)
            .at_most(1),
        Parameter::integer("patience", 40,
                           "rounds without gain before it stops; 0 never stops early")
            .at_least(0),
        Parameter::number("stopping_share", 0.15, "of the rows, set aside to stop on")
            .above(0)
            .at_most(0.5),
        Parameter::integer("min_leaf", 10, "rows of a leaf, at least and about").at_least(1),
        Parameter::number("l2", 1, "the penalty on half a leaf's squared value").between(0, 1e9),
        Parameter::number("row_share", 1, "of the rows, drawn for each round").above(0).at_most(1),
        Parameter::number("column_share", 1, "of the columns, drawn for each tree")
            .above(0)
            .at_most(1),
        Parameter::integer("max_columns", 128, "of those, a tree keeps the best at its root")
            .between(1, 1'000'000),
        Parameter::choice("thresholds", {"best", "random"}, "of each column, at a split")};
  }

  explicit Boosting(const Setup& setup)
      : host_(setup.host()),
        seed_(setup.seed()),
        shape_{static_cast<std::size_t>(setup.integer("leaves")),
               setup.has("depth") ? static_cast<std::size_t>(setup.integer("depth")) : SIZE_MAX,
               static_cast<std::size_t>(setup.integer("min_leaf")),
               setup.number("rate"),
               setup.number("l2"),
               setup.number("column_share"),
               static_cast<std::size_t>(setup.integer("max_columns")),
               setup.is("thresholds", "random")},
        rounds_(setup.integer("trees")),
        patience_(setup.integer("patience")),
        stopping_share_(setup.number("stopping_share")),
        row_share_(setup.number("row_share")),
        classes_(setup.classes()),
        levels_(levels_of(setup.input_columns())),
        trees_(setup.inputs()) {
    for (const InputColumn& column : setup.input_columns())
      shape_.monotone.push_back(column.monotone);
  }

  [[nodiscard]] double stopping_share() const { return patience_ > 0 ? stopping_share_ : 0; }

  void fit(const Training& training) {
    const std::vector<std::uint32_t> place_of_class = start_from_shares(training);
    if (start_.empty()) return;
    std::vector<std::uint32_t> labels;
    std::vector<float> weights;
    const auto usable_rows = [&](const Training& rows) {
      std::vector<std::uint32_t> usable;
      for (std::uint32_t r = 0; r < rows.rows(); ++r) {
        if (rows.weights()[r] == 0 || place_of_class[rows.labels()[r]] == absent) continue;
        usable.push_back(r);
        labels.push_back(place_of_class[rows.labels()[r]]);
        weights.push_back(static_cast<float>(std::clamp(rows.weights()[r], 1e-12, 1e12)));
      }
      return usable;
    };
    const std::vector<std::uint32_t> rows = usable_rows(training);
    const std::optional<Training> stopping = training.stopping_rows();
    const BinnedRows data =
        trees_.bin_rows(host_, training.shared<SharedBins>(SharedBins::key), levels_, rows,
                        stopping.value_or(training).features(),
                        stopping ? usable_rows(*stopping) : std::vector<std::uint32_t>());
    if (data.columns.empty()) return cut(0);
    const std::size_t best_rounds =
        boost(data, LogLoss(host_, data, std::move(labels), std::move(weights), start_),
              training.steps().value_or(rounds_));
    if (!training.is_cut_later()) cut(best_rounds);
  }

  [[nodiscard]] std::span<const double> stopping_curve() const { return stopping_curve_; }

  void cut(std::size_t rounds) { trees_.cut(rounds * start_.size()); }

  void predict(const Input& rows, Matrix<double> degrees) const {
    const std::size_t count = start_.size();
    const std::size_t stride = BoostedTrees::stride_for(rows.rows());
    const Scratch<double> scores(count * stride);
    for (std::size_t k = 0; k < count; ++k) std::fill_n(&scores[k * stride], stride, start_[k]);
    trees_.add_scores(rows, count, scores.data());
    const Scratch<double> p(count * rows.rows());
    if (count > 0) to_probabilities(scores.data(), stride, count, rows.rows(), p.data());
    for (std::size_t r = 0; r < rows.rows() && !present_.empty(); ++r) {
      if (count < 2) degrees(r, present_[0]) = count == 0 ? 1 : 1 - p[r];
      for (std::size_t k = 0; k < count; ++k)
        degrees(r, present_[count == 1 ? 1 : k]) = p[k * rows.rows() + r];
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    if (present_.empty()) return source.abstention();
    std::vector parts{source.on_each_row({0})};
    if (!start_.empty())
      parts.push_back(
          trees_.add_scores(source.values(), start_.size(), source.on_each_row(start_)));
    // Of two classes, the first has the score 0.
    const graph::Tensor scores = start_.size() > 1 ? parts[1] : side_by_side(parts);
    return for_all_classes(scores.apply("Softmax"), present_, classes_);
  }

  /// A class that comes later has no score.
  void add_class(const std::string& /*label*/) { ++classes_; }

  void state(Archive& archive) {
    archive(present_, start_, trees_);
    archive.require(all_finite(start_) &&
                    (present_.empty() ? start_.empty()
                                      : start_.size() == scores_for(present_.size()) &&
                                            std::ranges::max(present_) < classes_));
    archive.require(!start_.empty() || trees_.size() == 0);
  }

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  /// Returns each class's place among those that have rows.
  std::vector<std::uint32_t> start_from_shares(const Training& training) {
    std::vector<double> totals(classes_);
    for (std::size_t r = 0; r < training.rows(); ++r)
      totals[training.labels()[r]] += training.weights()[r];
    std::vector<std::uint32_t> places(classes_, absent);
    for (std::uint32_t k = 0; k < classes_; ++k) {
      if (totals[k] == 0) continue;
      places[k] = present_.size();
      present_.push_back(k);
      start_.push_back(std::log(totals[k]) - std::log(totals[present_[0]]));
    }
    if (!start_.empty() && start_.size() <= 2) start_.erase(start_.begin());
    return places;
  }

  /// Returns the number of rounds that did best on the stopping rows.
  std::size_t boost(const BinnedRows& data, LogLoss loss, std::size_t rounds) {
    Booster booster(host_, data, std::move(loss), shape_, row_share_, seed_, trees_);
    double least_loss = stopping_curve_.emplace_back(booster.loss().on_stopping_rows());
    // A gain below this share of the first loss is not worth its trees.
    const double least_gain = 1e-5 * least_loss;
    std::size_t best_rounds = 0;
    for (std::size_t round = 1; round <= rounds && !host_.should_stop(); ++round) {
      booster.add_round();
      const double now = stopping_curve_.emplace_back(booster.loss().on_stopping_rows());
      if (data.stopping == 0 || now < least_loss - least_gain) {
        least_loss = now;
        best_rounds = round;
      } else if (round - best_rounds >= patience_) {
        break;
      }
    }
    return best_rounds;
  }

  Host host_;
  std::uint64_t seed_;
  TreeShape shape_;
  std::size_t rounds_;
  std::size_t patience_;
  double stopping_share_;
  double row_share_;
  std::size_t classes_;
  InputLevels levels_;

  /// The classes that had rows, and the scores before any tree.
  std::vector<std::uint32_t> present_;
  std::vector<double> start_;
  BoostedTrees trees_;
  std::vector<double> stopping_curve_;
};

}  // namespace moot::gbdt

MOOT_PLUGIN(moot::classifier<moot::gbdt::Boosting>())
