// Components written against release 1.2, which between them use the public names that its SDK
// added. Never adapt them to a later release.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <moot/aggregator.hpp>
#include <moot/classifier.hpp>
#include <moot/confidence.hpp>
#include <moot/graph.hpp>
#include <moot/neighbourhood.hpp>
#include <moot/resampler.hpp>
#include <moot/sdk/child.hpp>
#include <moot/sdk/neighbourhood.hpp>
#include <moot/sdk/scripts.hpp>
#include <moot/sdk/sparse.hpp>
#include <moot/transform.hpp>

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// How often the host has made the calls that leave no other trace.
inline struct {
  std::atomic<int> cuts, given_lengths, searches, puts, places, monotone_teams;
} calls;

/// Turns two numbers into one sparse cell, which names their square of a grid.
struct Grid {
  static constexpr const char* name = "grid";
  static constexpr const char* help = "a square of a grid";
  static constexpr bool gives_sparse = true;

  [[nodiscard]] static std::vector<moot::InputColumn> outputs() {
    return {{.name = "square", .type = moot::InputType::sparse, .width = 36}};
  }
  static void apply(const moot::Input& rows, moot::Matrix<double> cells) {
    const auto band = [](double x) { return std::uint32_t(std::clamp(x + 3, 0.0, 5.0)); };
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      const std::uint32_t indices[] = {6 * band(rows(r, 0)) + band(rows(r, 1))};
      const float values[] = {2};
      cells(r, 0) = rows.store({indices, values});
    }
  }
};

/// Counts the classes in each square of `grid`.
class Tallies {
 public:
  static constexpr const char* name = "tallies";
  static constexpr const char* help = "counts by sparse feature";
  static constexpr bool takes_sparse = true;

  explicit Tallies(const moot::Setup& setup) : counts_(2 * setup.input_columns().at(0).width, 1) {
    expect(setup.input_columns()[0].type == moot::InputType::sparse, "sparse input");
  }
  void fit(const moot::Training& training) {
    for (std::size_t r = 0; r < training.rows(); ++r) {
      const moot::SparseCell cell = training.features().sparse(r, 0);
      expect(cell.size() == 1 && cell.values[0] == 2, "sparse cell");
      ++counts_.at(2 * cell.indices[0] + training.labels()[r]);
    }
  }
  void predict(const moot::Input& rows, moot::Matrix<double> degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r)
      std::copy_n(&counts_[2 * moot::SparseCell::in(rows(r, 0)).indices[0]], 2, &degrees(r, 0));
  }
  void state(moot::Archive& archive) { archive.fixed(counts_); }

 private:
  std::vector<double> counts_;
};

/// The second class's degree follows the first input, by a hundredth for each step of training. It
/// claims to do best after three steps.
class Ramp {
 public:
  static constexpr const char* name = "ramp";
  static constexpr const char* help = "a slope that grows in steps";
  static constexpr moot::InputKind input = moot::InputKind::typed;
  static constexpr bool keeps_monotone = true;

  explicit Ramp(const moot::Setup& setup)
      : sign_(setup.input_columns().at(0).monotone < 0 ? -1 : 1) {}

  [[nodiscard]] static double stopping_share() { return 0.2; }
  void fit(const moot::Training& training) {
    calls.given_lengths += training.steps().has_value();
    steps_ = training.steps().value_or(training.is_cut_later() ? 5 : 3);
  }
  [[nodiscard]] static std::span<const double> stopping_curve() {
    static constexpr double losses[] = {90, 70, 50, 10, 60, 80};
    return losses;
  }
  void cut(std::size_t steps) {
    steps_ = steps;
    ++calls.cuts;
  }
  void predict(const moot::Input& rows, moot::Matrix<double> degrees) const {
    expect(steps_ == 3, "length");
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      const double x = std::isnan(rows(r, 0)) ? 0 : rows(r, 0);
      degrees(r, 1) = std::clamp(x * slope() + 0.5, 0.0, 1.0);
      degrees(r, 0) = 1 - degrees(r, 1);
    }
  }
  [[nodiscard]] moot::graph::Tensor to_onnx(const moot::graph::Source& source) const {
    using namespace moot::graph;
    const Tensor x = source.values().column(0);
    const Tensor second = clamp(where(x.is_nan(), 0.0, x) * slope() + 0.5, 0, 1);
    return side_by_side({source.on_each_row({1}) - second, second}) + source.abstention();
  }
  void state(moot::Archive& archive) { archive(steps_); }

 private:
  [[nodiscard]] double slope() const { return 0.01 * sign_ * steps_; }

  double sign_;
  std::size_t steps_ = 0;
};

/// Answers as its child does, which it teaches each row of a stream twice.
class Relay {
 public:
  static constexpr const char* name = "relay";
  static constexpr const char* help = "a child's answers";
  static moot::Parameters parameters() {
    return {moot::Parameter::child("child", MOOT_CLASSIFIER, "the child")};
  }
  explicit Relay(const moot::Setup& setup) : child_(setup, "child", setup.inputs()) {}

  void fit(const moot::Training& training) {
    child_.fit(training.features(), training.labels(), 2);
  }
  void predict(const moot::Input& rows, moot::Matrix<double> degrees) const {
    child_.predict(rows, degrees);
  }
  void learn(std::span<const double> row, std::int32_t label, moot::Time time) {
    child_.learn(row, label, 2, time, 2.0);
  }
  [[nodiscard]] moot::graph::Tensor to_onnx(const moot::graph::Source& source) const {
    expect(source.classes() == 2 && source.abi().graph != nullptr, "source");
    return child_.to_onnx(source, source.values());
  }
  void state(moot::Archive& /*archive*/) {}

 private:
  moot::ChildClassifier child_;
};

/// Formulas of a number and a category, each of them in C++ and as a graph.
class Formulas {
 public:
  static constexpr const char* name = "formulas";
  static constexpr const char* help = "some functions of two columns";
  static constexpr moot::InputType takes[] = {moot::InputType::number, moot::InputType::category};
  static moot::Parameters parameters() {
    return {moot::Parameter::text("folder", "where the file is"),
            moot::Parameter::file("factor", "holds a number").within("folder")};
  }
  explicit Formulas(const moot::Setup& setup)
      : factor_(std::stod(setup.text("factor"))), levels_(setup.input_columns().at(1).levels) {}

  [[nodiscard]] static std::vector<moot::InputColumn> outputs() {
    return {{.name = "scaled"}, {.name = "band"}, {.name = "day"}, {.name = "red"}};
  }
  void apply(const moot::Input& rows, moot::Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      const double x = rows(r, 0);
      cells(r, 0) = factor_ * x / (std::abs(x) + 1);
      cells(r, 1) = (x >= 10 && x <= 20) || x < 2 || x > 50 ? 7 : 3;
      cells(r, 2) = 59 + std::floor(std::clamp(x, 1.0, 28.0)) - 1;
      cells(r, 3) = rows(r, 1) >= 0 && levels_[std::size_t(rows(r, 1))] == "red";
    }
  }
  [[nodiscard]] moot::graph::Tensor to_onnx(const moot::graph::Source& source) const {
    using namespace moot::graph;
    const Tensor x = source.values().columns(Integers{0});
    const Tensor factor = x.constant(Array(std::vector{factor_}).shaped({1, 1}));
    const Tensor size = x.apply("Abs").with_axis(2).reduced("ReduceMax", 2, false).sums();
    const Tensor in_band = ((x >= 10.0) & (x <= 20.0)) | (x < 2.0) | (x > 50.0);
    const Tensor day = day_number(x.constant(1970.0), x.constant(3.0), floor(clamp(x, 1, 28)));
    const std::vector<Tensor> rest{look_up(std::vector{3.0, 7.0}, in_band.as()), day,
                                   matches(source.text(1), "red").as(MOOT_ONNX_DOUBLE)};
    return (factor * x / size.with("Add", 1.0))
        .apply("Concat", rest, {{"axis", Array::integer(1)}});
  }

 private:
  double factor_;
  std::vector<std::string> levels_;
};

/// Keeps every row, and adds a copy of each as a new row.
struct Twice {
  static constexpr const char* name = "twice";
  static constexpr const char* help = "each row twice";

  explicit Twice(const moot::Setup& setup) {
    expect(setup.input_columns().at(0).category == 0, "no category");
  }
  static void resample(const moot::Training& training, const moot::RowList& out) {
    for (std::size_t r = 0; r < training.rows(); ++r) {
      out.keep(r);
      out.add(r, training.features().row(r));
    }
  }
};

/// Rows are near if their first features are.
struct Line {
  static constexpr const char* name = "line";
  static constexpr const char* help = "one coordinate";
  static constexpr bool ignores_labels = true;
  static constexpr bool takes_weights = true;

  [[nodiscard]] static std::size_t coordinates() { return 1; }
  static void place(const moot::Block& block, moot::Matrix<double> points) {
    for (std::size_t r = 0; r < block.rows(); ++r) points(r, 0) = block.features()(r, 0);
    ++calls.places;
  }
};

/// The same, by a search of its own.
class Scan {
 public:
  static constexpr const char* name = "scan";
  static constexpr const char* help = "sorts by one feature";

  void fit(const moot::Block& validation) {
    points_.clear();
    for (std::size_t r = 0; r < validation.rows(); ++r)
      points_.push_back(validation.features()(r, 0));
  }
  void put(const moot::Block& row, std::size_t slot) {
    points_.resize(std::max(points_.size(), slot + 1));
    points_[slot] = row.features()(0, 0);
    ++calls.puts;
  }
  void search(const moot::Block& block, moot::Matrix<std::uint32_t> slots,
              moot::Matrix<double> distances) const {
    std::vector<std::pair<double, std::uint32_t>> all(points_.size());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::uint32_t s = 0; s < all.size(); ++s)
        all[s] = {std::abs(points_[s] - block.features()(r, 0)), s};
      std::ranges::sort(all);
      for (std::size_t i = 0; i < slots.columns(); ++i)
        std::tie(distances(r, i), slots(r, i)) = all[i];
    }
    ++calls.searches;
  }
  void state(moot::Archive& archive) { archive(points_); }

 private:
  std::vector<double> points_;
};

struct Plain {
  static constexpr const char* name = "plain";
  static constexpr const char* help = "the features as they are";
  static constexpr bool keeps_features = true;
};

/// Trusts every member more, the nearer the nearest row is.
class Closeness {
 public:
  static constexpr const char* name = "closeness";
  static constexpr const char* help = "falls with the distance";
  static constexpr bool ignores_labels = true;
  static moot::Parameters parameters() { return moot::Neighbourhood::parameters(1); }

  explicit Closeness(const moot::Setup& setup) : neighbourhood_(setup) {
    expect(setup.has_neighbourhood(), "neighbourhood");
  }
  void score(const moot::Block& block, moot::Matrix<double> confidences) const {
    const moot::Neighbours near = neighbourhood_.of(block);
    for (std::size_t r = 0; r < block.rows(); ++r)
      std::ranges::fill(confidences.row(r), 1 / (1 + near.distances(r)[0]));
  }

 private:
  moot::Neighbourhood neighbourhood_;
};

struct Average {
  static constexpr const char* name = "average";
  static constexpr const char* help = "the sum of the degrees";
  static constexpr bool keeps_monotone = true;

  explicit Average(const moot::Setup& setup) { calls.monotone_teams += setup.is_monotone(); }
  static void combine(const moot::Block& block, moot::Matrix<double> p,
                      moot::Matrix<double> /*say*/) {
    const moot::Matrix<const double> trust = block.confidences();
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        for (std::size_t k = 0; k < block.classes(); ++k)
          p(r, k) += block.degrees(r, m)[k] * (trust.rows() > 0 ? trust(r, m) : 1);
      }
    }
  }
  [[nodiscard]] static moot::graph::Tensor to_onnx(const moot::graph::Source& source) {
    expect(source.any_row().rows() == 1 && source.any_row().member_weight(0) == 1, "any row");
    return source.degrees().reduced("ReduceSum", 1, false);
  }
};

static_assert(moot::Resampler<Twice> && moot::NeighbourFinder<Line> &&
              moot::NeighbourFinder<Scan> && moot::NeighbourFinder<Plain>);
static_assert(moot::is_unspaced(U'\u4E2D') && !moot::is_unspaced(U'a'));

MOOT_PLUGIN(moot::confidence<Closeness>(), moot::neighbourhood<Line>(), moot::neighbourhood<Scan>(),
            moot::neighbourhood<Plain>(), moot::transform<Grid>(), moot::transform<Formulas>(),
            moot::classifier<Tallies>(), moot::classifier<Ramp>(), moot::classifier<Relay>(),
            moot::resampler<Twice>(), moot::aggregator<Average>())

/// The SDK passes over an optional member whose name it does not know, so this looks in its tables
/// for the flags that change no answer.
inline std::span<const moot_component* const> components() {
  const std::span all(moot_plugin_entry()->components, moot_plugin_entry()->component_count);
  const auto* measure =
      static_cast<const moot_confidence*>(all[0]->table(all[0], MOOT_CONFIDENCE_TABLE));
  const auto* line =
      static_cast<const moot_neighbour_finder*>(all[1]->table(all[1], MOOT_NEIGHBOURHOOD_TABLE));
  expect(measure->flags == MOOT_IGNORES_LABELS, "measure");
  expect(line->flags == (int{MOOT_IGNORES_LABELS} | MOOT_USES_ROW_WEIGHTS), "neighbourhood");
  return all;
}
