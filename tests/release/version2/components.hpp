// Components written against release 1.1, which between them use every public name that its SDK
// added. Never adapt them to a later release.
#pragma once

#define MOOT_PLUGIN_VERSION "2.5"

#include <algorithm>
#include <cmath>
#include <moot/aggregator.hpp>
#include <moot/classifier.hpp>
#include <moot/confidence.hpp>
#include <moot/detector.hpp>
#include <moot/sdk/child.hpp>
#include <moot/sdk/column.hpp>
#include <moot/sdk/rows.hpp>
#include <moot/transform.hpp>
#include <moot/updater.hpp>

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Adds a category that tells on which side of the mean of class 0 the first input lies.
class Side {
 public:
  static constexpr const char* name = "side";
  static constexpr const char* help = "below or above a mean";
  static constexpr moot::InputType takes[] = {moot::InputType::number, moot::InputType::date};
  static constexpr bool takes_gaps = true;
  static constexpr bool uses_labels = true;

  explicit Side(const moot::Setup& setup) {
    const moot::InputColumn first = setup.input_columns().at(0);
    expect(first.name == "x1" && first.type == moot::InputType::number && first.levels.empty(),
           "columns");
  }
  void fit(const moot::Training& training) {
    for (std::size_t r = 0; r < training.rows(); ++r)
      add(training.features()(r, 0), training.labels()[r]);
  }
  [[nodiscard]] static std::vector<moot::InputColumn> outputs() {
    return {{.name = "side",
             .source = 0,
             .type = moot::InputType::category,
             .has_gaps = false,
             .levels = {"below", "above"}}};
  }
  [[nodiscard]] static bool keeps_input(std::size_t /*input*/) { return true; }
  void apply(const moot::Input& rows, moot::Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) cells(r, 0) = rows(r, 0) * count_ > sum_ ? 1 : 0;
  }
  void apply_training(const moot::Training& training, moot::Matrix<double> cells) const {
    apply(training.features(), cells);
  }
  void learn(const moot::Input& row, std::int32_t label, moot::Time /*time*/) {
    add(row(0, 0), label);
  }
  void state(moot::Archive& archive) { archive(sum_, count_); }

 private:
  void add(double cell, std::int32_t label) {
    if (label != 0 || std::isnan(cell)) return;
    sum_ += cell;
    ++count_;
  }

  double sum_ = 0;
  double count_ = 0;
};

/// Signals at every third loss.
class Third {
 public:
  static constexpr const char* name = "third";
  static constexpr const char* help = "counts to three";

  moot::Signal add(double loss) {
    expect(loss == 0 || loss == 1, "loss");
    return ++seen_ % 3 == 0 ? moot::Signal::drift : moot::Signal::stable;
  }
  void state(moot::Archive& archive) { archive(seen_); }

 private:
  std::uint64_t seen_ = 0;
};

/// Answers as the sibling of its child does. It stands behind `side`.
class Relay {
 public:
  static constexpr const char* name = "relay";
  static constexpr const char* help = "a child's sibling";
  static constexpr moot::InputKind input = moot::InputKind::typed;
  static constexpr bool takes_weights = true;
  static constexpr bool repeats_drawn_rows = true;
  static constexpr bool relative_degrees = true;
  static moot::Parameters parameters() {
    return {moot::Parameter::child("child", MOOT_CLASSIFIER, "the child")
                .defaults_to(R"({"type": "knn", "k": 9, "window": 500})")};
  }

  explicit Relay(const moot::Setup& setup)
      : host_(setup.host()),
        classes_(setup.classes()),
        child_(setup, "child", setup.inputs()),
        sibling_(child_.sibling(0)) {
    const std::vector<moot::InputColumn> columns = setup.input_columns();
    expect(std::ranges::count(columns, moot::InputType::category, &moot::InputColumn::type) == 1 &&
               std::ranges::count(columns, moot::InputType::text, &moot::InputColumn::type) == 0,
           "typed input");
  }

  [[nodiscard]] static double stopping_share() { return 0.1; }
  void fit(const moot::Training& training) {
    if (host_.should_stop()) return;
    const std::optional<moot::Training> aside = training.stopping_rows();
    expect(!aside || aside->rows() > 0, "stopping rows");
    expect(training.groups().empty() || training.groups().size() == training.rows(), "groups");
    sibling_.reset();
    sibling_.fit(training.features(), training.labels(), classes_, training.weights());
  }
  void predict(const moot::Input& rows, moot::Matrix<double> degrees) const {
    sibling_.predict(rows, degrees);
  }
  void learn(const moot::Input& row, std::int32_t label, moot::Time time) {
    expect(sibling_.learns() && (row.weighted() || row.row_weight(0) == 1), "row weight");
    sibling_.learn(row.row(0), label, classes_, time);
  }
  void state(moot::Archive& /*archive*/) {}

 private:
  moot::Host host_;
  std::size_t classes_;
  moot::ChildClassifier child_;
  moot::ChildClassifier sibling_;
};

/// A model from elsewhere, which always gives each class a quarter.
class Quarters {
 public:
  static constexpr const char* name = "quarters";
  static constexpr const char* help = "needs no training";
  static constexpr moot::InputKind input = moot::InputKind::raw;
  static constexpr bool needs_spellings = true;

  static void verify(const moot::Input& sample) { expect(sample.columns() == 2, "sample"); }
  static void predict(const moot::Input& rows, moot::Matrix<double> degrees) {
    std::fill_n(degrees.data(), rows.rows() * degrees.columns(), 0.25);
  }
};

/// The confidence of its child's sibling, for a team whose second member is `quarters`.
class Weighed {
 public:
  static constexpr const char* name = "weighed";
  static constexpr const char* help = "a child's sibling";
  static constexpr bool takes_weights = true;
  static constexpr bool needs_given_degrees = true;
  static moot::Parameters parameters() {
    return moot::Neighbourhood::parameters(3) +
           moot::Parameters{moot::Parameter::child("child", MOOT_CONFIDENCE, "the child")
                                .defaults_to(R"("ga")")};
  }
  explicit Weighed(const moot::Setup& setup)
      : neighbourhood_(setup), child_(setup, "child"), sibling_(child_.sibling(0)) {}

  void fit(const moot::Block& block) {
    expect(block.folds().size() == block.rows() && block.row_weight(0) > 0, "validation rows");
    expect(block.given_degrees(0, 1)[0] == 0.25 && block.degrees(0, 1)[0] == 0.5, "given degrees");
    child_.fit(block);
    sibling_.fit(block);
  }
  void score(const moot::Block& block, moot::Matrix<double> confidences) const {
    sibling_.score(block, {confidences.data(), block.rows() * block.members()});
    const moot::Neighbours near = neighbourhood_.of(block);
    expect(near.weighted() || near.row_weight(near.rows(0)[0]) == 1, "neighbours");
  }
  static void reset_member(std::size_t member) { expect(member == 0, "member"); }
  void state(moot::Archive& /*archive*/) {}

 private:
  moot::Neighbourhood neighbourhood_;
  moot::ChildConfidence child_;
  moot::ChildConfidence sibling_;
};

/// Keeps its one weight, and gives the weight of the rows that it has learnt as its deviation.
class Tally {
 public:
  static constexpr const char* name = "tally";
  static constexpr const char* help = "adds up row weights";

  void add_weights(const moot::Prior& prior) { weight_ = prior.mean[0]; }
  void reset_weights(std::size_t first, const moot::Prior& prior) { weight_ = prior.mean[first]; }
  void predict(moot::Terms eta, std::span<double> p) const {
    p[1] = 1 / (1 + std::exp(-weight_ * eta(1, 0)));
    p[0] = 1 - p[1];
  }
  void observe(moot::Terms eta, std::span<double> p, moot::Archive& /*payload*/) const {
    predict(eta, p);
  }
  void learn(moot::Terms /*eta*/, std::int32_t /*label*/, moot::Time /*time*/,
             moot::Archive& /*payload*/, double row_weight) {
    learnt_ += row_weight;
  }
  void belief(std::span<double> mean, std::span<double> deviation) const {
    mean[0] = weight_;
    deviation[0] = learnt_;
  }
  void state(moot::Archive& archive) { archive(weight_, learnt_); }

 private:
  double weight_ = 0;
  double learnt_ = 0;
};

/// Hands the first member's margin to an updater. Its weight is 2, and 3 once that member is new.
class Margin {
 public:
  static constexpr const char* name = "margin";
  static constexpr const char* help = "a logistic function of one member";
  static constexpr bool takes_weights = true;
  static constexpr bool needs_given_degrees = true;
  static moot::Parameters parameters() {
    return {moot::Parameter::child("updater", MOOT_UPDATER, "the child")};
  }
  explicit Margin(const moot::Setup& setup)
      : child_(setup, "updater"), updater_(child_.sibling(0)) {}

  void fit(const moot::Block& /*validation*/) { updater_.add_weights({std::vector{2.0}}); }
  void reset_member(std::size_t member) {
    expect(updater_.reset_weights(member, {std::vector{3.0}}), "reset");
  }
  void combine(const moot::Block& block, moot::Matrix<double> p,
               moot::Matrix<double> /*say*/) const {
    for (std::size_t r = 0; r < block.rows(); ++r)
      updater_.predict({terms(block, r).data(), 2, 1}, p.row(r));
  }
  [[nodiscard]] static bool learns_online() { return true; }
  void observe(const moot::Block& row, std::uint64_t /*step*/, std::span<double> p,
               moot::Archive& payload) {
    updater_.observe({terms(row, 0).data(), 2, 1}, p, payload);
  }
  void learn(const moot::Block& row, moot::Time time, moot::Archive& payload) {
    updater_.learn({terms(row, 0).data(), 2, 1}, row.label(0), time, payload, row.row_weight(0));
  }
  void report(const moot::Figures& figures) const {
    double mean = 0;
    double deviation = 0;
    updater_.belief({&mean, 1}, {&deviation, 1});
    figures.put("weight", mean, deviation);
  }
  void state(moot::Archive& /*archive*/) {}

 private:
  static std::vector<double> terms(const moot::Block& block, std::size_t r) {
    return {0, block.degrees(r, 0)[1] - block.degrees(r, 0)[0]};
  }

  moot::ChildUpdater child_;
  moot::ChildUpdater updater_;
};

static_assert(moot::Transform<Side> && moot::Detector<Third> && moot::Updater<Tally> &&
              moot::unseen_code == -1);

MOOT_PLUGIN(moot::transform<Side>(), moot::detector<Third>(), moot::classifier<Relay>(),
            moot::classifier<Quarters>(), moot::confidence<Weighed>(), moot::updater<Tally>(),
            moot::aggregator<Margin>())

template <class Table>
const Table& table_of(const moot_component* component, const char* id) {
  const void* table = component->table(component, id);
  expect(table != nullptr, id);
  return *static_cast<const Table*>(table);
}

/// The SDK passes over an optional member whose name it does not know, so this looks for each one
/// in the tables that the SDK has made.
inline std::span<const moot_component* const> components() {
  const moot_plugin& plugin = *moot_plugin_entry();
  expect(std::string(plugin.version) == "2.5", "version");
  const std::span all(plugin.components, plugin.component_count);

  const auto& side = table_of<moot_transform>(all[0], MOOT_TRANSFORM_TABLE);
  expect(side.flags == (MOOT_USES_LABELS | MOOT_TAKES_GAPS) && side.fit && side.apply_training &&
             side.keeps_input &&
             table_of<moot_online_transform>(all[0], MOOT_ONLINE_TRANSFORM_TABLE).learn,
         "transform");
  const auto& relay = table_of<moot_classifier>(all[2], MOOT_CLASSIFIER_TABLE);
  expect(relay.flags == (MOOT_TAKES_WEIGHTS | MOOT_LEARNS_WEIGHTS | MOOT_RELATIVE_DEGREES |
                         MOOT_REPEATS_DRAWN_ROWS) &&
             relay.stopping_share,
         "typed classifier");
  const auto& quarters = table_of<moot_classifier>(all[3], MOOT_CLASSIFIER_TABLE);
  expect(quarters.flags == MOOT_NEEDS_SPELLINGS && quarters.verify, "raw classifier");
  const std::uint32_t both = MOOT_USES_ROW_WEIGHTS | MOOT_NEEDS_GIVEN_DEGREES;
  expect(table_of<moot_confidence>(all[4], MOOT_CONFIDENCE_TABLE).flags == both &&
             table_of<moot_members>(all[4], MOOT_MEMBERS_TABLE).reset,
         "measure");
  expect(table_of<moot_aggregator>(all[6], MOOT_AGGREGATOR_TABLE).flags == both, "aggregator");
  return all;
}
