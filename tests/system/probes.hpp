// Components that show a test what the host hands them.
#pragma once

#include <cmath>
#include <mutex>

#include "moot/aggregator.hpp"
#include "moot/classifier.hpp"
#include "moot/transform.hpp"
#include "system/fixture.hpp"

namespace probes {

/// What the probes have seen, from any thread. Reading it empties it.
template <class Record>
class Log {
 public:
  static void add(Record record) {
    const std::scoped_lock lock(mutex_);
    records_.push_back(std::move(record));
  }
  static std::vector<Record> take() { return std::exchange(records_, {}); }

 private:
  inline static std::mutex mutex_;
  inline static std::vector<Record> records_;
};

inline std::vector<double> cells_of(const moot::Input& rows) {
  return {rows.data(), rows.data() + rows.rows() * rows.columns()};
}

struct Fit {
  std::uint64_t seed;
  std::vector<moot::InputColumn> columns;
  std::vector<double> cells;
  std::vector<double> weights;
  std::vector<std::int32_t> groups;
  std::vector<std::int32_t> stopping_groups;
};
struct Query {
  std::vector<double> cells;
};
struct Lesson {
  std::vector<double> cells;
  double row_weight;
};

/// Logs its input, and always answers 0.375 for the first class and 0.125 for the second.
template <moot::InputKind Kind>
class Watcher {
 public:
  static constexpr const char* name = Kind == moot::InputKind::typed ? "typed_watcher" : "watcher";
  static constexpr const char* help = "logs its input";
  static constexpr moot::InputKind input = Kind;
  static constexpr bool takes_weights = true;
  static moot::Parameters parameters() { return {moot::Parameter::number("stop", 0, "share")}; }

  explicit Watcher(const moot::Setup& setup)
      : seed_(setup.seed()), stop_(setup.number("stop")), columns_(setup.input_columns()) {}

  [[nodiscard]] double stopping_share() const { return stop_; }
  void fit(const moot::Training& training) {
    const auto copy = [](auto span) { return std::vector(span.begin(), span.end()); };
    const std::optional<moot::Training> stopping = training.stopping_rows();
    Log<Fit>::add({seed_, columns_, cells_of(training.features()), copy(training.weights()),
                   copy(training.groups()),
                   stopping ? copy(stopping->groups()) : std::vector<std::int32_t>()});
  }
  void predict(const moot::Input& rows, moot::Matrix<double> degrees) const {
    Log<Query>::add({cells_of(rows)});
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      degrees(r, 0) = 0.375;
      degrees(r, 1) = 0.125;
    }
  }
  void learn(const moot::Input& row, std::int32_t /*label*/, moot::Time /*time*/) {
    Log<Lesson>::add({cells_of(row), row.row_weight(0)});
  }
  void state(moot::Archive& /*archive*/) {}

 private:
  std::uint64_t seed_;
  double stop_;
  std::vector<moot::InputColumn> columns_;
};

/// The worst use of labels: a category of one column becomes the label that it was last seen with.
template <bool Declares>
class Memorise {
 public:
  static constexpr const char* name = Declares ? "memorise" : "memorise_in_secret";
  static constexpr const char* help = "a category's latest label";
  static constexpr moot::InputType takes[] = {moot::InputType::category};
  static constexpr bool uses_labels = Declares;

  explicit Memorise(const moot::Setup& setup)
      : labels_(setup.input_columns().at(0).levels.size(), 0.5) {}

  void fit(const moot::Training& training) {
    for (std::size_t r = 0; r < training.rows(); ++r) {
      remember(training.features()(r, 0), training.labels()[r]);
    }
  }
  [[nodiscard]] static std::vector<moot::InputColumn> outputs() { return {{"label", 0}}; }
  void apply(const moot::Input& rows, moot::Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      cells(r, 0) = rows(r, 0) >= 0 ? labels_[static_cast<std::size_t>(rows(r, 0))] : 0.5;
    }
  }
  void learn(const moot::Input& row, std::int32_t label, moot::Time /*time*/) {
    remember(row(0, 0), label);
  }
  void state(moot::Archive& archive) { archive.fixed(labels_); }

 private:
  void remember(double code, std::int32_t label) {
    if (code >= 0) labels_[static_cast<std::size_t>(code)] = label;
  }

  std::vector<double> labels_;
};

struct Validation {
  std::vector<double> row_weights;
  std::vector<double> degrees;
  std::vector<double> given_degrees;
};

/// Logs the validation rows' weights and the first member's degrees on the first of them.
struct BlockWatcher {
  static constexpr const char* name = "block_watcher";
  static constexpr const char* help = "logs its validation rows";
  static constexpr bool takes_weights = true;
  static constexpr bool needs_given_degrees = true;

  static void fit(const moot::Block& block) {
    Validation seen;
    for (std::size_t r = 0; r < block.rows(); ++r) seen.row_weights.push_back(block.row_weight(r));
    for (const double degree : block.degrees(0, 0)) seen.degrees.push_back(degree);
    for (const double degree : block.given_degrees(0, 0)) seen.given_degrees.push_back(degree);
    Log<Validation>::add(seen);
  }
  static void combine(const moot::Block& block, moot::Matrix<double> probabilities,
                      moot::Matrix<double> /*weights*/) {
    for (std::size_t r = 0; r < block.rows(); ++r) probabilities(r, 0) = 1;
  }
};

/// A system whose components may be probes. The logs start empty.
inline moot::System system(const std::string& json) {
  moot::Registry registry = fixture::registry();
  for (const moot_component* probe :
       {moot::classifier<Watcher<moot::InputKind::prepared>>(),
        moot::classifier<Watcher<moot::InputKind::typed>>(), moot::transform<Memorise<true>>(),
        moot::transform<Memorise<false>>(), moot::aggregator<BlockWatcher>()}) {
    registry.add(probe);
  }
  Log<Fit>::take();
  Log<Query>::take();
  Log<Lesson>::take();
  Log<Validation>::take();
  return moot::System::parse(json, registry);
}

/// A system of this one entry under the mean. `keys` are further keys, each after a comma.
inline moot::System alone(const std::string& entry, const std::string& keys = "") {
  return system(R"({"aggregator": "mean", "team": [)" + entry + "]" + keys + "}");
}

}  // namespace probes
