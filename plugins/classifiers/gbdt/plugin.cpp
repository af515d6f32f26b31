// Gradient-boosted decision trees (Friedman, 2001) with second-order steps, on binned columns. Each
// round adds a tree for each score, fitted to the derivatives of the log loss.
#include "classifiers/gbdt/grower.hpp"
#include "classifiers/gbdt/log_loss.hpp"

namespace moot::gbdt {

class Boosting {
 public:
  static constexpr const char* name = "gbdt";
  static constexpr const char* help =
      "gradient-boosted trees, with categories and gaps as they are";
  static constexpr InputKind input = InputKind::typed;
  static constexpr bool takes_weights = true;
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
        binnings_(setup.inputs()) {
    for (const InputColumn& column : setup.input_columns())
      levels_.push_back(column.type == InputType::category ? std::optional(column.levels.size())
                                                           : std::nullopt);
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
        bin_rows(training, rows, stopping ? usable_rows(*stopping) : std::vector<std::uint32_t>());
    if (data.columns.empty()) return cut(0);
    const std::size_t best_rounds =
        boost(data, LogLoss(host_, data, std::move(labels), std::move(weights), start_),
              training.steps().value_or(rounds_));
    if (!training.is_cut_later()) cut(best_rounds);
  }

  [[nodiscard]] std::span<const double> stopping_curve() const { return stopping_curve_; }

  /// Keeps the first rounds, and the bins of the columns that their trees read.
  void cut(std::size_t rounds) {
    trees_.cut_to(rounds * start_.size());
    trees_.link();
    const std::vector<bool> read = trees_.columns_read(binnings_.size());
    for (std::size_t c = 0; c < read.size(); ++c) {
      if (!read[c]) binnings_[c] = {};
    }
    list_inputs_read();
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    // Below this many rows, walking each is quicker than splitting a whole tile.
    constexpr std::size_t least_for_tiles = 8;
    const std::size_t count = start_.size();
    const std::size_t stride = rows.rows() < least_for_tiles ? rows.rows() : in_tiles(rows.rows());
    const Scratch<double> scores(count * stride);
    for (std::size_t k = 0; k < count; ++k) std::fill_n(&scores[k * stride], stride, start_[k]);
    rows.rows() < least_for_tiles ? add_by_walks(rows, scores.data())
                                  : add_by_tiles(rows, scores.data());
    const Scratch<double> p(count * rows.rows());
    if (count > 0) to_probabilities(scores.data(), stride, count, rows.rows(), p.data());
    for (std::size_t r = 0; r < rows.rows() && !present_.empty(); ++r) {
      if (count < 2) degrees(r, present_[0]) = count == 0 ? 1 : 1 - p[r];
      for (std::size_t k = 0; k < count; ++k)
        degrees(r, present_[count == 1 ? 1 : k]) = p[k * rows.rows() + r];
    }
  }

  /// A class that comes later has no score.
  void add_class(const std::string& /*label*/) { ++classes_; }

  void state(Archive& archive) {
    archive(present_, start_, binnings_);
    archive.require(binnings_.size() == levels_.size() && all_finite(start_) &&
                    (present_.empty() ? start_.empty()
                                      : start_.size() == scores_for(present_.size()) &&
                                            std::ranges::max(present_) < classes_));
    trees_.state(archive, binnings_.size());
    archive.require(!start_.empty() || trees_.size() == 0);
    if (archive.loading()) list_inputs_read();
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

  BinnedRows bin_rows(const Training& training, std::span<const std::uint32_t> rows,
                      std::span<const std::uint32_t> stopping) {
    const SharedBins& shared = training.shared<SharedBins>(SharedBins::key);
    const Input others = training.stopping_rows().value_or(training).features();
    BinnedRows data{.training = rows.size(), .stopping = stopping.size()};
    data.by_input.resize(levels_.size() * data.stride());
    host_.parallel_for(levels_.size(), [&](std::size_t c) {
      const BinnedColumn& column = shared.column(c, levels_[c]);
      binnings_[c] = column.binning;
      std::uint8_t* out = &data.by_input[c * data.stride()];
      for (const std::uint32_t r : rows) *out++ = column.cells[r];
      for (const std::uint32_t r : stopping) *out++ = column.binning.bin_of(others(r, c));
    });
    for (std::uint32_t c = 0; c < levels_.size(); ++c) {
      const std::span<const std::uint8_t> bins(&data.by_input[c * data.stride()], rows.size());
      if (std::ranges::adjacent_find(bins, std::not_equal_to()) != bins.end())
        data.columns.push_back({c, binnings_[c].bins(), binnings_[c].is_category});
    }
    const std::size_t width = data.columns.size();
    data.by_row.resize(rows.size() * width + sizeof(std::uint64_t));
    Runs(rows.size(), 50'000)
        .each(host_, [&](std::size_t /*run*/, std::size_t first, std::size_t count) {
          for (std::size_t from = first; from < first + count; from += tile_rows) {
            const std::size_t end = std::min(from + tile_rows, first + count);
            for (std::size_t c = 0; c < width; ++c) {
              const std::uint8_t* bins = &data.by_input[data.columns[c].input * data.stride()];
              std::uint8_t* out = &data.by_row[c];
              for (std::size_t r = from; r < end; ++r) out[r * width] = bins[r];
            }
          }
        });
    return data;
  }

  /// Each row is drawn on its own, by 16 random bits.
  void draw_rows(std::size_t all, Random random, std::vector<std::uint32_t>& rows) const {
    if (row_share_ == 1 && !rows.empty()) return;
    const auto bound = static_cast<std::uint64_t>(row_share_ * 0x10000);
    rows.resize(all);
    std::size_t count = 0;
    std::uint64_t bits = 0;
    for (std::uint32_t r = 0; r < all; ++r, bits >>= 16) {
      if (r % 4 == 0) bits = random.next();
      rows[count] = r;
      count += (bits & 0xFFFF) < bound ? 1 : 0;
    }
    rows.resize(std::max<std::size_t>(count, 1));
  }

  /// Returns the number of rounds that did best on the stopping rows.
  std::size_t boost(const BinnedRows& data, LogLoss loss, std::size_t rounds) {
    // A handful of rows must still be allowed a few leaves.
    constexpr std::size_t least_leaves = 4;
    TreeShape shape = shape_;
    shape.min_leaf = std::clamp<std::size_t>(data.training / least_leaves, 1, shape_.min_leaf);
    Grower grower(host_, data, shape);
    std::vector<Sums> sums(data.training);
    std::vector<std::uint32_t> rows;
    double least_loss = stopping_curve_.emplace_back(loss.on_stopping_rows());
    // A gain below this share of the first loss is not worth its trees.
    const double least_gain = 1e-5 * least_loss;
    std::size_t best_rounds = 0;
    for (std::size_t round = 1; round <= rounds && !host_.should_stop(); ++round) {
      loss.find_gradients();
      draw_rows(data.training, Random(seed_, round), rows);
      for (std::size_t k = 0; k < start_.size(); ++k) {
        const auto [gradient_unit, hessian_unit] = loss.sums_for(k, sums.data());
        grower.grow(rows, sums.data(), gradient_unit, hessian_unit, Random(seed_, round, k),
                    trees_);
      }
      loss.add_round(trees_);
      const double now = stopping_curve_.emplace_back(loss.on_stopping_rows());
      if (data.stopping == 0 || now < least_loss - least_gain) {
        least_loss = now;
        best_rounds = round;
      } else if (round - best_rounds >= patience_) {
        break;
      }
    }
    return best_rounds;
  }

  void list_inputs_read() {
    const std::vector<bool> read = trees_.columns_read(binnings_.size());
    for (std::uint32_t c = 0; c < read.size(); ++c) {
      if (read[c]) inputs_read_.push_back(c);
    }
  }

  void add_by_walks(const Input& rows, double* scores) const {
    const Scratch<std::uint8_t> bins(rows.columns());
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (const std::uint32_t c : inputs_read_) bins[c] = binnings_[c].bin_of(rows(r, c));
      for (std::size_t k = 0; k < start_.size(); ++k) {
        double score = scores[k * rows.rows() + r];
        for (std::size_t t = k; t < trees_.size(); t += start_.size())
          score += trees_.value(t, bins.data());
        scores[k * rows.rows() + r] = score;
      }
    }
  }

  void add_by_tiles(const Input& rows, double* scores) const {
    constexpr std::size_t cached_rows = 4 * tile_rows;
    const std::size_t stride = in_tiles(rows.rows());
    const std::size_t block = std::min(stride, cached_rows);
    const Scratch<std::uint8_t> bins(rows.columns() * block);
    for (std::size_t first = 0; first < rows.rows(); first += block) {
      const Matrix<const double> some = rows.slice(first, std::min(block, rows.rows() - first));
      for (const std::uint32_t c : inputs_read_) binnings_[c].bin_column(some, c, &bins[c * block]);
      for (std::size_t t = 0; t < trees_.size(); ++t)
        trees_.add_values(t, {bins.data(), block}, in_tiles(some.rows()),
                          scores + t % start_.size() * stride + first);
    }
  }

  Host host_;
  std::uint64_t seed_;
  TreeShape shape_;
  std::size_t rounds_;
  std::size_t patience_;
  double stopping_share_;
  double row_share_;
  std::size_t classes_;
  /// For each input, its number of levels if it is a category.
  std::vector<std::optional<std::size_t>> levels_;

  /// The classes that had rows, and the scores before any tree.
  std::vector<std::uint32_t> present_;
  std::vector<double> start_;
  std::vector<Binning> binnings_;
  /// Round by round, a tree for each score.
  TreeList trees_;
  std::vector<std::uint32_t> inputs_read_;
  std::vector<double> stopping_curve_;
};

}  // namespace moot::gbdt

MOOT_PLUGIN(moot::classifier<moot::gbdt::Boosting>())
