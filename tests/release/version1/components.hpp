// Components written against release 1.0, which between them use every public name of its SDK.
// Never adapt them to a later release.
#pragma once

#include <moot/aggregator.hpp>
#include <moot/classifier.hpp>
#include <moot/confidence.hpp>
#include <moot/sdk/child.hpp>
#include <moot/sdk/eigen.hpp>
#include <moot/sdk/index.hpp>
#include <moot/sdk/random.hpp>
#include <moot/updater.hpp>

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Mixes the label of the nearest training row with the answer of a child.
class Nearest {
 public:
  static constexpr const char* name = "nearest";
  static constexpr const char* help = "the nearest row, and a child";
  static constexpr moot::InputKind input = moot::InputKind::prepared;
  static moot::Parameters parameters() {
    using moot::Parameter;
    const Parameter::Names colours = {"red", "blue"};
    return moot::Parameters{moot::metric_parameter(), Parameter::boolean("flag", true, "unused"),
                            Parameter::integer("count", 2, "unused").between(1, 3),
                            Parameter::number("share", 0.5, "unused").above(0).at_most(1),
                            Parameter::choice("colour", colours, "unused")} +
           moot::Parameters{
               Parameter::number("size", 1, "unused").at_least(0).or_names({"auto"}),
               Parameter::numbers("list", {1, 2}, "unused").or_types(MOOT_NULL),
               Parameter::text("word", "unused").defaults_to(R"("hello")"),
               Parameter::texts("words", "unused").optional(),
               Parameter::file("file", "unused").optional(),
               Parameter::child("child", MOOT_CLASSIFIER, "the child").defaults_to(R"("qda")")};
  }

  explicit Nearest(const moot::Setup& setup)
      : host_(setup.host()),
        metric_(moot::metric_of(setup)),
        index_(host_),
        child_(setup, "child", setup.inputs()) {
    expect(setup.boolean("flag") && setup.integer("count") == 2 && setup.number("share") == 0.5 &&
               setup.is("colour", "red") && setup.numbers("list").size() == 2 &&
               setup.text("word") == "hello" && setup.texts("words").empty() && !setup.has("file"),
           "parameters");
    expect(setup.labels().size() == setup.classes() && setup.input_names()[0] == "x1" &&
               !setup.input_is_text(0) && setup.abi().seed == setup.seed(),
           "setup");
    expect(std::string(parameters()[0].declaration()->name) == "metric", "declaration");
  }

  void fit(const moot::Training& training) {
    struct Total {
      explicit Total(const moot::Input& rows)
          : sum(moot::as_eigen(moot::Matrix<const double>(rows)).sum()) {}
      double sum;
    };
    const moot::Input rows = training.features();
    expect(std::abs(training.shared<Total>("release.total").sum) < 1e-6, "scaled features");
    expect(training.weights().size() == training.rows() && rows.text(0, 0) == nullptr, "rows");
    labels_.assign(training.labels().begin(), training.labels().end());
    index_.build(rows.slice(0, rows.rows() - 1), metric_, rows.rows());
    index_.add(rows.row(rows.rows() - 1));
    expect(index_.size() == rows.rows() && index_.shape().points == index_.size(), "index");
    child_.fit(rows, labels_, 2);
    host_.warn("a word from the classifier");
  }

  void predict(const moot::Input& rows, moot::Matrix<double> degrees) const {
    if (rows.empty()) return;
    child_.predict(rows, degrees);
    const moot::Scratch<std::uint32_t> slots(rows.rows());
    const moot::Scratch<> distances(slots.size(), 0.0);
    index_.search(rows, index_.available(1), slots.data(), distances.begin());
    expect(distances.end()[-1] >= 0 && rows.columns() == 2, "search");
    host_.parallel_for(rows.rows(), [&](std::size_t r) { degrees(r, labels_[slots[r]]) += 0.1; });
  }

  void state(moot::Archive& archive) {
    archive(labels_, index_);
    archive.require(archive.version() == 1 && archive.loading() == (archive.writer() == nullptr));
  }

 private:
  moot::Host host_;
  std::uint32_t metric_;
  moot::Index index_;
  moot::ChildClassifier child_;
  std::vector<std::int32_t> labels_;
};

/// A child's confidence, plus a little for each neighbour on which the member was right.
class Local {
 public:
  static constexpr const char* name = "local";
  static constexpr const char* help = "hits nearby";
  static constexpr double high = 2;
  static moot::Parameters parameters() {
    expect(moot::Neighbourhood::parameters(3).size() > 1, "neighbourhood");
    return moot::Neighbourhood::windowed_parameters(3) +
           moot::Parameters{moot::Parameter::child("child", MOOT_CONFIDENCE, "the child")
                                .defaults_to(R"("ga")")};
  }
  explicit Local(const moot::Setup& setup) : neighbourhood_(setup), child_(setup, "child") {}

  void fit(const moot::Block& block) {
    expect(block.hit(0, 0) == (block.vote(0, 0) == block.label(0)) && block.numbers() != nullptr &&
               block.labels().size() == block.rows() && block.features().columns() == 2,
           "validation rows");
    child_.fit(block);
  }
  void score(const moot::Block& block, moot::Matrix<double> confidences) const {
    child_.score(block, {confidences.data(), block.rows() * block.members()});
    const moot::Neighbours near = neighbourhood_.of(block);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      expect(near.complete() && near.distances(r).size() == near.count(), "neighbours");
      for (const std::uint32_t j : near.rows(r)) {
        expect(near.answered(j, 0) && (near.hits(j)[0] != 0) == (near.votes(j)[0] == near.label(j)),
               "hits");
        confidences(r, 0) += 0.1 * near.hits(j)[0];
      }
    }
  }
  void state(moot::Archive& /*archive*/) {}

 private:
  moot::Neighbourhood neighbourhood_;
  moot::ChildConfidence child_;
};

/// One weight that never moves.
class Steady {
 public:
  static constexpr const char* name = "steady";
  static constexpr const char* help = "keeps its prior";

  void add_weights(const moot::Prior& prior) {
    expect(prior.nonnegative == 0, "prior");
    belief_ = {prior.mean[0], prior.variance};
  }
  void predict(moot::Terms eta, std::span<double> p) const {
    p[1] = 1 / (1 + std::exp(-belief_[0] * eta(1, 0)));
    p[0] = 1 - p[1];
  }
  void observe(moot::Terms eta, std::span<double> p, moot::Archive& /*payload*/) const {
    predict(eta, p);
  }
  static void learn(moot::Terms /*eta*/, std::int32_t /*label*/, moot::Time /*time*/,
                    moot::Archive& payload) {
    expect(payload.rest().count == 0, "payload");
  }
  void belief(std::span<double> mean, std::span<double> deviation) const {
    mean[0] = belief_[0];
    deviation[0] = std::sqrt(belief_[1]);
  }
  void state(moot::Archive& archive) { archive.fixed(belief_); }

 private:
  std::vector<double> belief_{0, 0};
};

/// Hands the first member's margin to an updater.
class Filtered {
 public:
  static constexpr const char* name = "filtered";
  static constexpr const char* help = "a logistic function of one member";
  static constexpr moot::Needs needs = moot::Needs::confidence;
  static moot::Parameters parameters() {
    return {moot::Parameter::child("updater", MOOT_UPDATER, "the child")};
  }
  explicit Filtered(const moot::Setup& setup) : updater_(setup, "updater") {
    expect(setup.members() == 1 && setup.has_confidence() && setup.confidence_low(0) == 0 &&
               setup.confidence_high(0) == 2,
           "confidence range");
  }

  void fit(const moot::Block& /*validation*/) {
    moot::Random random(1, 2);
    std::vector<double> mean{1 + random.uniform() + std::abs(random.normal())};
    random.shuffle(mean);
    expect(random.below(3) < 3 && random.next() != random.next(), "random");
    updater_.add_weights({mean});
  }
  void combine(const moot::Block& block, moot::Matrix<double> p,
               moot::Matrix<double> /*say*/) const {
    for (std::size_t r = 0; r < block.rows(); ++r)
      updater_.predict({terms(block, r).data(), 2, 1}, p.row(r));
  }
  void observe(const moot::Block& row, std::uint64_t /*step*/, std::span<double> p,
               moot::Archive& payload) {
    updater_.observe({terms(row, 0).data(), 2, 1}, p, payload);
  }
  void learn(const moot::Block& row, moot::Time time, moot::Archive& payload) {
    updater_.learn({terms(row, 0).data(), 2, 1}, row.label(0), time, payload);
  }
  void report(const moot::Figures& figures) const {
    double mean = 0;
    double deviation = 0;
    updater_.belief({&mean, 1}, {&deviation, 1});
    figures.put("weight", mean, deviation);
    updater_.report(moot::Figures(figures.abi()));
  }
  void state(moot::Archive& /*archive*/) {}

 private:
  static std::vector<double> terms(const moot::Block& block, std::size_t r) {
    const std::span<const double> degrees = block.degrees(r, 0);
    expect(block.answered(r, 0) && block.votes()(r, 0) != moot::no_vote && block.classes() == 2 &&
               std::cmp_equal(moot::argmax(degrees), block.vote(r, 0)),
           "votes");
    return {0, block.member_weight(0) * block.confidences()(r, 0) * (degrees[1] - degrees[0])};
  }

  moot::ChildUpdater updater_;
};

static_assert(moot::Classifier<Nearest> && moot::Confidence<Local> && moot::Aggregator<Filtered> &&
              moot::Updater<Steady> && moot::stored_as_bytes<double>);

MOOT_PLUGIN(moot::classifier<Nearest>(), moot::confidence<Local>(), moot::aggregator<Filtered>(),
            moot::updater<Steady>())

inline std::span<const moot_component* const> components() {
  std::string bytes;
  const moot_writer writer = moot::Archive::appender(bytes);
  double number = 1;
  moot::Archive(&writer, 1)(number);
  expect(bytes.size() == sizeof number, "archive");
  return {moot_plugin_entry()->components, 4};
}
