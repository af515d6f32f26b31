// The Hoeffding tree (Domingos and Hulten, 2000), which grows as rows come and keeps none of them.
// A leaf splits once it has had enough rows that, by Hoeffding's bound, its best column would very
// likely stay the best with any number more.
#include <numeric>

#include "classifiers/hoeffding/split_search.hpp"
#include "moot/classifier.hpp"
#include "moot/sdk/random.hpp"

namespace moot::hoeffding {

class Tree {
 public:
  static constexpr const char* name = "hoeffding_tree";
  static constexpr const char* help = "a decision tree that grows from a stream";
  static constexpr InputKind input = InputKind::typed;
  static constexpr bool relative_degrees = true;
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {
        Parameter::number("grace", 200, "rows between a leaf's attempts to split").at_least(1),
        Parameter::number("delta", 1e-7, "the chance of splitting on the wrong column")
            .above(0)
            .at_most(1),
        Parameter::number("tie", 0.05, "split anyway once the bound is this tight").at_least(0),
        Parameter::number("features", 1, "the share of the columns that each leaf draws")
            .above(0)
            .at_most(1)
            .or_names({"sqrt"}),
        Parameter::choice("answer", {"adaptive", "majority", "naive_bayes"},
                          "of a leaf; adaptive takes whichever has been right more often there"),
        Parameter::integer("leaves", 2000, "at most").between(1, 1'000'000)};
  }

  explicit Tree(const Setup& setup)
      : grace_(setup.number("grace")),
        delta_(setup.number("delta")),
        tie_(setup.number("tie")),
        answer_(setup.is("answer", "adaptive")   ? Answer::adaptive
                : setup.is("answer", "majority") ? Answer::majority
                                                 : Answer::naive_bayes),
        most_leaves_(setup.integer("leaves")),
        seed_(setup.seed()),
        classes_(setup.classes()),
        inputs_(setup.input_columns()),
        drawn_columns_(std::clamp<std::size_t>(
            std::lround(setup.is("features", "sqrt") ? std::sqrt(inputs_.size()) + 1
                                                     : setup.number("features") * inputs_.size()),
            1, inputs_.size())) {}

  void fit(const Training& training) {
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      uses_.push_back(inputs_[c].type == InputType::category ? category_use(training, c)
                                                             : number_use(training, c));
    }
    nodes_.push_back({});
    leaves_.push_back(new_leaf({}));
    const Input rows = training.features();
    for (std::size_t r = 0; r < rows.rows(); ++r)
      learn_row(rows.row(r), training.labels()[r], training.weights()[r]);
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      const Leaf& leaf = leaves_[nodes_[node_of(rows.row(r))].place];
      const bool by_bayes =
          answer_ == Answer::naive_bayes || (answer_ == Answer::adaptive && leaf.bayes_lead >= 0);
      if (by_bayes && sum(leaf.seen) > 0) {
        leaf.bayes_scores(rows.row(r), uses_, degrees.row(r));
        exponentiate_rows(degrees.slice(r, 1));
      } else {
        std::ranges::copy(leaf.counts, degrees.row(r).begin());
      }
    }
  }

  void learn(const Input& row, std::int32_t label, Time /*time*/) {
    learn_row(row.row(0), label, row.row_weight(0));
  }

  void add_class(const std::string& /*label*/) {
    ++classes_;
    for (Leaf& leaf : leaves_) leaf.resize(classes_, uses_);
  }
  void report(const Figures& figures) const { figures.put("leaves", leaves_.size()); }

  void state(Archive& archive) {
    archive(uses_, nodes_, leaves_);
    if (!archive.loading()) return;
    archive.require(uses_.size() == inputs_.size() && !nodes_.empty());
    for (std::size_t n = 0; n < nodes_.size(); ++n) {
      const Node& node = nodes_[n];
      archive.require(node.is_leaf ? node.place < leaves_.size()
                                   : node.place > n && node.place < nodes_.size() - 1 &&
                                         node.column < uses_.size());
    }
    for (const Leaf& leaf : leaves_) {
      for (const std::uint32_t c : leaf.numbers) archive.require(c < uses_.size());
      for (const std::uint32_t c : leaf.categories)
        archive.require(c < uses_.size() && uses_[c].bins > 0);
      archive.require(leaf.counts.size() == classes_ && leaf.seen.size() == classes_ &&
                      leaf.moments.size() == classes_ * leaf.numbers.size() &&
                      leaf.bin_counts.size() == classes_ * leaf.bins(uses_));
    }
  }

 private:
  enum class Answer : std::uint8_t { adaptive, majority, naive_bayes };

  struct Node {
    bool is_leaf = true;
    /// A missing number goes with the larger side.
    bool gaps_go_left = false;
    /// Its leaf, or its left child, which the right one follows.
    std::uint32_t place = 0;
    std::uint32_t column = 0;
    double cut = 0;

    void state(Archive& archive) { archive(is_leaf, gaps_go_left, place, column, cut); }
  };

  /// The commonest categories get bins of their own, which bounds a leaf's size.
  [[nodiscard]] ColumnUse category_use(const Training& training, std::size_t c) const {
    constexpr std::size_t most_bins = 255;
    std::vector<double> counts(inputs_[c].levels.size());
    for (std::size_t r = 0; r < training.rows(); ++r) {
      const double code = training.features()(r, c);
      if (code >= 0) counts[static_cast<std::size_t>(code)] += training.weights()[r];
    }
    std::vector<std::uint32_t> order(counts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return counts[i]; });
    ColumnUse use{0, std::vector<std::uint8_t>(counts.size()), 1};
    for (std::size_t i = 0; i < std::min(order.size(), most_bins); ++i)
      use.bin_of_level[order[i]] = use.bins++;
    return use;
  }

  /// The floor under a column's variances goes by the median distance between successive values
  /// that differ, which no wild cell can move.
  static ColumnUse number_use(const Training& training, std::size_t c) {
    constexpr double share = 0.01;
    std::vector<double> steps;
    double previous = std::nan("");
    for (std::size_t r = 0; r < training.rows(); ++r) {
      const double value = training.features()(r, c);
      if (training.weights()[r] == 0 || std::isnan(value)) continue;
      if (std::abs(value - previous) > 0) steps.push_back(std::abs(value - previous));
      previous = value;
    }
    if (steps.empty()) return {share * share};
    const auto middle = steps.begin() + steps.size() / 2;
    std::ranges::nth_element(steps, middle);
    const double step = std::clamp(*middle, 1e-300, 1e300);
    const double scale = std::ldexp(1.0, -std::ilogb(step));
    return {.least_squares = share * std::pow(step * scale, 2), .scale = scale};
  }

  [[nodiscard]] Leaf new_leaf(std::vector<double> counts) const {
    std::vector<std::uint32_t> columns(uses_.size());
    std::iota(columns.begin(), columns.end(), 0);
    Random(seed_, leaves_.size(), nodes_.size()).shuffle(columns);
    columns.resize(drawn_columns_);
    std::ranges::sort(columns);
    Leaf leaf{.counts = std::move(counts)};
    for (const std::uint32_t c : columns)
      (uses_[c].bins > 0 ? leaf.categories : leaf.numbers).push_back(c);
    leaf.resize(classes_, uses_);
    return leaf;
  }

  [[nodiscard]] std::size_t node_of(std::span<const double> row) const {
    std::size_t n = 0;
    while (!nodes_[n].is_leaf) {
      const Node& node = nodes_[n];
      const ColumnUse& use = uses_[node.column];
      const double value = row[node.column];
      // Without a branch on the value, which could not be predicted.
      const bool goes_left = use.bins > 0
                                 ? use.bin_of(value) == node.cut
                                 : (value <= node.cut) | (std::isnan(value) & node.gaps_go_left);
      n = node.place + static_cast<std::size_t>(!goes_left);
    }
    return n;
  }

  void learn_row(std::span<const double> row, std::size_t label, double weight) {
    if (weight == 0) return;
    const std::size_t n = node_of(row);
    Leaf& leaf = leaves_[nodes_[n].place];
    if (answer_ == Answer::adaptive && sum(leaf.seen) > 0) {
      const Scratch<double> scores(classes_);
      leaf.bayes_scores(row, uses_, scores);
      leaf.bayes_lead += argmax(scores) == label ? weight : 0;
      leaf.bayes_lead -= argmax(leaf.counts) == label ? weight : 0;
    }
    leaf.learn(row, label, weight, uses_);
    if (leaf.untried >= grace_ && leaves_.size() < most_leaves_) try_to_split(n);
  }

  void try_to_split(std::size_t n) {
    const std::uint32_t place = nodes_[n].place;
    Leaf& leaf = leaves_[place];
    leaf.untried = 0;
    const auto classes = std::ranges::count_if(leaf.seen, [](double weight) { return weight > 0; });
    if (classes < 2) return;
    // A gain lies between 0 and the entropy of that many equal classes.
    const double bound = std::log2(classes) * std::sqrt(-std::log(delta_) / (2 * sum(leaf.counts)));
    const SplitSearch search(leaf, uses_);
    const Split& split = search.best();
    constexpr double least_gain = 1e-9;
    if (split.gain < least_gain || (split.gain - search.second_gain() <= bound && bound >= tie_))
      return;
    nodes_[n] = {false, sum(split.left) > sum(split.right),
                 static_cast<std::uint32_t>(nodes_.size()), split.column,
                 split.cut / uses_[split.column].scale};
    nodes_.push_back({.place = place});
    leaves_[place] = new_leaf(split.left);
    nodes_.push_back({.place = static_cast<std::uint32_t>(leaves_.size())});
    leaves_.push_back(new_leaf(split.right));
  }

  double grace_;
  double delta_;
  double tie_;
  Answer answer_;
  std::size_t most_leaves_;
  std::uint64_t seed_;
  std::size_t classes_;
  std::vector<InputColumn> inputs_;
  std::size_t drawn_columns_;

  std::vector<ColumnUse> uses_;
  std::vector<Node> nodes_;
  std::vector<Leaf> leaves_;
};

}  // namespace moot::hoeffding

MOOT_PLUGIN(moot::classifier<moot::hoeffding::Tree>())
