// A cross is a set of columns whose values repeat, numbers or not. The training rows that share a
// row's values in it give the row their excess share of each class, as in `class_shares`, and their
// count. So a tree can use what is known of one shop on one weekday, or of one accident's other
// rows.
//
// The shares of a training row come from the other parts of the rows, so that it never sees its own
// label. The model keeps the rows' cells in these columns, which is smaller than the tables.
#pragma once

#include <numeric>

#include "features/cross_search.hpp"
#include "moot/transform.hpp"

namespace moot::features {

class Crosses {
 public:
  static constexpr const char* name = "crosses";
  static constexpr const char* help =
      "adds the class shares and counts of the sets of columns that tell most";
  static constexpr InputType takes[] = {InputType::number, InputType::date, InputType::category};
  static constexpr bool takes_gaps = true;
  static constexpr bool uses_labels = true;
  static Parameters parameters() {
    return {Parameter::integer("crosses", 30, "that are kept, at most").between(1, 200),
            Parameter::number("least_gain", 2, "of a cross, in standard deviations above noise"),
            Parameter::number("smoothing", 10, "imagined rows with the overall shares").above(0)};
  }

  explicit Crosses(const Setup& setup)
      : host_(setup.host()),
        seed_(setup.seed()),
        most_crosses_(setup.integer("crosses")),
        least_gain_(setup.number("least_gain")),
        smoothing_(setup.number("smoothing")),
        inputs_(setup.input_columns()),
        names_of_classes_(setup.labels()),
        cells_(inputs_.size()) {}

  void fit(const Training& training) {
    constexpr std::size_t sampled_rows = 12'000;
    // Each cross has an output for each class, and these are bounded together.
    constexpr std::size_t most_outputs = 200;
    classes_ = names_of_classes_.size();
    const Screen screen(host_, training, inputs_, sampled_rows, seed_);
    crosses_ = CrossSearch(host_, screen, Random(seed_, 1))
                   .best(std::min(most_crosses_, most_outputs / width()), least_gain_);
    if (crosses_.empty()) return;
    labels_.assign(training.labels().begin(), training.labels().end());
    weights_.assign(training.weights().begin(), training.weights().end());
    for (const Cross& cross : crosses_) {
      for (const std::uint32_t c : cross) {
        for (std::size_t r = cells_[c].size(); r < training.rows(); ++r)
          cells_[c].push_back(hash_of_cell(training.features()(r, c)));
      }
    }
    make_tables();
  }

  [[nodiscard]] static bool keeps_input(std::size_t /*input*/) { return true; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (const Cross& cross : crosses_) {
      std::string title;
      for (const std::uint32_t c : cross) title += (title.empty() ? "" : " & ") + inputs_[c].name;
      for (std::size_t k = first_class(); k < classes_; ++k)
        columns.push_back({title + ":share=" + names_of_classes_[k]});
      columns.push_back({title + ":count"});
    }
    return columns;
  }

  /// A row whose values training lacked keeps its zeros.
  void apply(const Input& rows, Matrix<double> cells) const {
    // A look-up waits on memory twice. In separate loops, the waits of many overlap.
    const std::size_t count = rows.rows();
    const Scratch<std::uint64_t> keys(crosses_.size() * count, 0);
    for (std::size_t i = 0; i < crosses_.size(); ++i) {
      for (std::size_t r = 0; r < count; ++r) {
        std::uint64_t& key = keys[i * count + r];
        for (const std::uint32_t c : crosses_[i]) key = extended_key(key, hash_of_cell(rows(r, c)));
        tables_[i].groups.prefetch(key);
      }
    }
    const Scratch<const float*> found(keys.size(), nullptr);
    for (std::size_t i = 0; i < crosses_.size(); ++i) {
      for (std::size_t at = i * count; at < (i + 1) * count; ++at) {
        if (const auto group = tables_[i].groups.find(keys[at]))
          __builtin_prefetch(found[at] = &tables_[i].features[*group * width()]);
      }
    }
    for (std::size_t i = 0; i < crosses_.size(); ++i) {
      for (std::size_t r = 0; r < count; ++r) {
        if (const float* features = found[i * count + r])
          std::copy_n(features, width(), &cells(r, i * width()));
      }
    }
  }

  void apply_training(const Training& training, Matrix<double> cells) const {
    constexpr std::size_t parts = 10;
    const std::span<const std::int32_t> families = training.groups();
    std::vector<std::vector<std::uint32_t>> rows_of_part(parts);
    for (std::uint32_t r = 0; r < labels_.size(); ++r)
      rows_of_part[Random(seed_, 2, families.empty() ? r : families[r]).below(parts)].push_back(r);
    for (std::size_t i = 0; i < crosses_.size(); ++i) {
      Groups groups(labels_.size());
      Counts counts = counts_of(crosses_[i], groups);
      for (const std::vector<std::uint32_t>& part : rows_of_part) {
        // A count tells of no label, so only the row itself need be left out of that.
        for (const std::uint32_t r : part)
          cells(r, (i + 1) * width() - 1) = counts.total_of(counts.group_of[r]) - weights_[r];
        for (const std::uint32_t r : part) counts.add(r, labels_[r], -weights_[r]);
        for (const std::uint32_t r : part) {
          double* out = &cells(r, i * width());
          const double others = out[width() - 1];
          write_features(counts, counts.group_of[r], out);
          if (families.empty()) out[width() - 1] = others;
        }
        for (const std::uint32_t r : part) counts.add(r, labels_[r], weights_[r]);
      }
    }
  }

  /// A class that a stream has added since the fit has no share.
  void state(Archive& archive) {
    archive(classes_, crosses_, cells_, labels_, weights_);
    archive.require(classes_ >= 2 && classes_ <= names_of_classes_.size() &&
                    cells_.size() == inputs_.size() && weights_.size() == labels_.size() &&
                    (labels_.empty() || std::ranges::max(labels_) < classes_));
    for (const Cross& cross : crosses_) {
      for (const std::uint32_t c : cross)
        archive.require(c < cells_.size() && cells_[c].size() == labels_.size());
    }
    if (archive.loading()) make_tables();
  }

 private:
  /// The weight of each class within each group of one cross, and over all of them.
  struct Counts {
    std::size_t classes;
    std::vector<std::uint32_t> group_of{};
    std::vector<double> by_group{};
    std::vector<double> overall{};

    void add(std::size_t row, std::size_t label, double weight) {
      by_group[group_of[row] * classes + label] += weight;
      overall[label] += weight;
    }
    [[nodiscard]] double total_of(std::size_t group) const {
      return std::accumulate(&by_group[group * classes], &by_group[group * classes] + classes, 0.0);
    }
  };
  struct Table {
    Groups groups;
    /// width() for each group.
    std::vector<float> features;
  };

  /// Of two classes, the first one's share adds nothing.
  [[nodiscard]] std::size_t first_class() const { return classes_ == 2 ? 1 : 0; }
  /// The outputs of one cross.
  [[nodiscard]] std::size_t width() const { return classes_ - first_class() + 1; }

  [[nodiscard]] Counts counts_of(const Cross& cross, Groups& groups) const {
    Counts counts{classes_, groups.add_rows(labels_.size(), cross, cells_)};
    counts.by_group.resize(groups.size() * classes_);
    counts.overall.resize(classes_);
    for (std::size_t r = 0; r < labels_.size(); ++r) counts.add(r, labels_[r], weights_[r]);
    return counts;
  }

  /// Taking weights away again leaves rounding, which must not pass for a row.
  template <class Number>
  void write_features(const Counts& counts, std::size_t group, Number* out) const {
    constexpr double rounding = 1e-9;
    const double total = counts.total_of(group);
    const double all = std::accumulate(counts.overall.begin(), counts.overall.end(), 0.0);
    for (std::size_t k = first_class(); k < classes_; ++k) {
      const double excess = counts.by_group[group * classes_ + k] - total * counts.overall[k] / all;
      *out++ = static_cast<Number>(total > rounding ? excess / (total + smoothing_) : 0);
    }
    *out = static_cast<Number>(total > rounding ? total : 0);
  }

  void make_tables() {
    for (const Cross& cross : crosses_) {
      Table& table = tables_.emplace_back(Table{Groups(labels_.size()), {}});
      const Counts counts = counts_of(cross, table.groups);
      table.features.resize(table.groups.size() * width());
      for (std::size_t g = 0; g < table.groups.size(); ++g)
        write_features(counts, g, &table.features[g * width()]);
    }
  }

  Host host_;
  std::uint64_t seed_;
  std::size_t most_crosses_;
  double least_gain_;
  double smoothing_;
  std::vector<InputColumn> inputs_;
  std::vector<std::string> names_of_classes_;

  std::size_t classes_ = 2;
  std::vector<Cross> crosses_;
  /// The training rows: the hashes of their cells, for each input that is in a cross.
  std::vector<std::vector<std::uint32_t>> cells_;
  std::vector<std::uint16_t> labels_;
  std::vector<float> weights_;
  std::vector<Table> tables_;
};

}  // namespace moot::features
