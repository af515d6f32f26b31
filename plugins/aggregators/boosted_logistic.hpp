// The logistic combiner, corrected row by row. Small boosted trees start from its scores, and read
// those, the members' answers and confidences, and the row's features. So they can learn where the
// weights are wrong.
//
// Three copies each stop on a third of the validation rows, at one common length, and are averaged.
// Unless they gain clearly on those rows no tree is kept, and the answers are those of `logistic`.
// A monotone system gets no trees either, since they could reverse a member's answer.
#pragma once

#include <deque>

#include "aggregators/logistic.hpp"
#include "boosting/booster.hpp"
#include "common/graph_parts.hpp"

namespace moot {

class BoostedLogistic {
 public:
  static constexpr const char* name = "boosted_logistic";
  static constexpr const char* help = "logistic weights, corrected for each row by small trees";
  static constexpr bool takes_weights = true;
  static constexpr bool keeps_monotone = true;
  static Parameters parameters() {
    return ConstantLogistic::parameters() +
           Parameters{Parameter::integer("trees", 400, "rounds of correction, at most")
                          .between(0, 10'000)};
  }

  explicit BoostedLogistic(const Setup& setup)
      : host_(setup.host()),
        seed_(setup.seed()),
        most_rounds_(setup.is_monotone() ? 0 : setup.integer("trees")),
        members_(setup.members()),
        features_(setup.inputs()),
        has_confidence_(setup.has_confidence()),
        logistic_(setup) {}

  void fit(const Block& validation) {
    constexpr std::size_t least_rows_per_class = 100;
    // A round takes a tree for each class, and each member gives a column for each.
    constexpr std::size_t most_classes = 12;
    logistic_.fit(validation);
    if (validation.rows() < least_rows_per_class * validation.classes() ||
        validation.classes() > most_classes || most_rounds_ == 0)
      return;
    classes_ = validation.classes();
    std::vector<double> pooled(validation.rows() * classes_);
    std::vector<double> shown(validation.rows() * members_);
    logistic_.combine(validation, {pooled.data(), validation.rows(), classes_},
                      {shown.data(), validation.rows(), members_});
    list_members_read({shown.data(), validation.rows(), members_});
    std::vector<double> cells(validation.rows() * width());
    describe(validation, {pooled.data(), validation.rows(), classes_},
             {cells.data(), validation.rows(), width()});
    boost(validation, {cells.data(), validation.rows(), width()});
  }

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    logistic_.combine(block, probabilities, shown);
    if (copies_.empty()) return;
    const Scratch<double> memory(block.rows() * width());
    const Matrix<double> cells(memory.data(), block.rows(), width());
    describe(block, probabilities, cells);
    const std::size_t stride = gbdt::BoostedTrees::stride_for(block.rows());
    const Scratch<double> corrections(scores() * stride, 0.0);
    for (const gbdt::BoostedTrees& copy : copies_)
      copy.add_scores(cells, scores(), corrections.data());
    for (double& correction : corrections)
      correction = std::clamp(correction / copies_.size(), -100.0, 100.0);
    simd::exp(corrections);
    for (std::size_t k = 0; k < scores(); ++k) {
      for (std::size_t r = 0; r < block.rows(); ++r)
        probabilities(r, classes_ - scores() + k) *= corrections[k * stride + r];
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    const graph::Tensor pooled = logistic_.to_onnx(source);
    if (copies_.empty()) return pooled;
    const graph::Tensor cells = describe(source, pooled);
    graph::Tensor corrections = where(cells.columns(0, scores()).is_nan(), 0.0, 0.0);
    for (const gbdt::BoostedTrees& copy : copies_)
      corrections = copy.add_scores(cells, scores(), corrections);
    std::vector<std::size_t> corrected(scores());
    std::iota(corrected.begin(), corrected.end(), classes_ - scores());
    corrections = clamp(corrections / static_cast<double>(copies_.size()), -100, 100);
    return pooled * for_all_classes(corrections, corrected, source.classes()).apply("Exp");
  }

  void report(const Figures& figures) const {
    logistic_.report(figures);
    figures.put("trees", copies_.empty() ? 0 : static_cast<double>(copies_[0].size()));
  }
  /// A class that comes later is not corrected.
  void add_class(const std::string& label) { logistic_.add_class(label); }

  void state(Archive& archive) {
    logistic_.state(archive);
    std::size_t count = copies_.size();
    archive(count, classes_, members_read_);
    archive.require(count <= parts && classes_ >= 2 && classes_ <= logistic_.classes() &&
                    (members_read_.empty() || std::ranges::max(members_read_) < members_));
    copies_.resize(count, gbdt::BoostedTrees(width()));
    for (gbdt::BoostedTrees& copy : copies_) archive(copy);
  }

 private:
  static constexpr std::size_t parts = 3;
  /// A smaller probability counts as this one.
  static constexpr double least = 1e-300;

  [[nodiscard]] std::size_t scores() const { return gbdt::scores_for(classes_); }
  /// Of many features, some are taken at even steps.
  [[nodiscard]] std::size_t features_read() const { return std::min<std::size_t>(features_, 100); }
  [[nodiscard]] std::size_t width() const {
    return scores() + members_read_.size() * scores() + (has_confidence_ ? 1 : 0) + features_read();
  }

  /// The trees read only members that have weight, so that the others can still be dropped.
  void list_members_read(Matrix<const double> weights) {
    constexpr std::size_t most_members = 16;
    std::vector<double> totals(members_);
    for (std::size_t r = 0; r < weights.rows(); ++r) {
      for (std::size_t m = 0; m < members_; ++m) totals[m] += std::abs(weights(r, m));
    }
    for (std::uint32_t m = 0; m < members_; ++m) {
      if (totals[m] > 0) members_read_.push_back(m);
    }
    std::ranges::stable_sort(members_read_, std::greater(),
                             [&](std::uint32_t m) { return totals[m]; });
    members_read_.resize(std::min(members_read_.size(), most_members));
  }

  /// The columns of the trees. The first are the scores that they start from.
  void describe(const Block& block, Matrix<const double> pooled, Matrix<double> cells) const {
    const Matrix<const double> confidences =
        has_confidence_ ? block.confidences() : Matrix<const double>();
    const std::size_t first = classes_ - scores();
    for (std::size_t r = 0; r < block.rows(); ++r) {
      double* out = cells.row(r).data();
      const double total = first == 1 ? pooled(r, 0) : sum(pooled.row(r));
      for (std::size_t k = first; k < classes_; ++k)
        *out++ = std::max(pooled(r, k), least) / std::max(total, least);
      simd::log(cells.row(r).first(scores()));
      double confidence = 0;
      for (const std::uint32_t m : members_read_) {
        for (std::size_t k = first; k < classes_; ++k)
          *out++ = block.answered(r, m) ? block.degrees(r, m)[k] : NAN;
        if (has_confidence_) confidence += confidences(r, m);
      }
      if (has_confidence_) *out++ = confidence;
      for (std::size_t f = 0; f < features_read(); ++f)
        *out++ = block.features()(r, f * features_ / features_read());
    }
  }

  [[nodiscard]] graph::Tensor describe(const graph::Source& source, graph::Tensor pooled) const {
    const std::size_t first = classes_ - scores();
    const graph::Tensor total = first == 1 ? pooled.column(0) : pooled.sums();
    std::vector cells{
        (clamp(pooled.columns(first, scores()), least, 1) / clamp(total, least, HUGE_VAL))
            .apply("Log")};
    const graph::Tensor answers =
        where(source.degrees().sums() > 0.0, source.degrees(), std::nan(""));
    double confidence = 0;
    for (const std::uint32_t m : members_read_) {
      cells.push_back(answers.column(m).apply("Flatten").columns(first, scores()));
      if (has_confidence_) confidence += source.any_row().confidences()(0, m);
    }
    if (has_confidence_) cells.push_back(where(total.is_nan(), confidence, confidence));
    for (std::size_t f = 0; f < features_read(); ++f)
      cells.push_back(source.values().column(f * features_ / features_read()));
    return side_by_side(cells);
  }

  /// One copy while it is fitted.
  struct Fit {
    gbdt::BinnedRows data;
    std::optional<gbdt::Booster> booster{};
  };

  /// The parts follow the folds of the validation, which keep the rows of a group together.
  bool start(Fit& fit, std::size_t part, const Block& validation, Matrix<const double> cells,
             const gbdt::SharedBins& bins) {
    const gbdt::TreeShape shape{8, SIZE_MAX, 30, 0.04, 20, 0.3, 128, true};
    std::vector<std::uint32_t> rows;
    std::vector<std::uint32_t> stopping;
    for (std::uint32_t r = 0; r < validation.rows(); ++r) {
      const std::size_t fold =
          validation.folds().empty() ? Random(seed_, r).below(parts) : validation.folds()[r];
      if (validation.row_weight(r) > 0) (fold % parts == part ? stopping : rows).push_back(r);
    }
    if (rows.empty() || stopping.empty()) return false;
    gbdt::BoostedTrees& trees = copies_.emplace_back(width());
    fit.data = trees.bin_rows(host_, bins, gbdt::InputLevels(width()), rows, cells, stopping);
    if (fit.data.columns.empty()) return copies_.pop_back(), false;
    rows.insert(rows.end(), stopping.begin(), stopping.end());
    std::vector<std::uint32_t> labels;
    std::vector<float> weights;
    for (const std::uint32_t r : rows) {
      labels.push_back(validation.label(r));
      weights.push_back(static_cast<float>(std::clamp(validation.row_weight(r), 1e-12, 1e12)));
    }
    gbdt::LogLoss loss(host_, fit.data, std::move(labels), std::move(weights),
                       std::vector<double>(scores()));
    for (std::size_t k = 0; k < scores(); ++k) {
      for (std::size_t i = 0; i < rows.size(); ++i) loss.score(k)[i] = cells(rows[i], k);
    }
    fit.booster.emplace(host_, fit.data, std::move(loss), shape, 1, Random(seed_, part, 1).next(),
                        trees);
    return true;
  }

  void boost(const Block& validation, Matrix<const double> cells) {
    constexpr std::size_t patience = 20;
    // The best of many rounds gains about this much on noise, and less than this share is not worth
    // trees.
    constexpr double chance_gain = 3;
    constexpr double least_share = 0.001;
    const gbdt::SharedBins bins(cells);
    copies_.reserve(parts);
    std::deque<Fit> fits;
    for (std::size_t part = 0; part < parts; ++part) {
      if (!start(fits.emplace_back(), part, validation, cells, bins)) fits.pop_back();
    }
    const auto loss_now = [&] {
      double loss = 0;
      for (Fit& fit : fits) loss += fit.booster->loss().on_stopping_rows();
      return loss;
    };
    const double first_loss = loss_now();
    double least_loss = first_loss;
    std::size_t best = 0;
    for (std::size_t round = 1;
         round <= std::min(most_rounds_, best + patience) && !host_.should_stop(); ++round) {
      for (Fit& fit : fits) fit.booster->add_round();
      if (const double loss = loss_now(); loss < least_loss - 1e-5 * first_loss) {
        least_loss = loss;
        best = round;
      }
    }
    if (first_loss - least_loss < std::max(chance_gain, least_share * first_loss)) copies_.clear();
    for (gbdt::BoostedTrees& copy : copies_) copy.cut(best * scores());
  }

  Host host_;
  std::uint64_t seed_;
  std::size_t most_rounds_;
  std::size_t members_;
  std::size_t features_;
  bool has_confidence_;
  ConstantLogistic logistic_;

  /// The classes of the fit.
  std::size_t classes_ = 2;
  std::vector<std::uint32_t> members_read_;
  /// Empty if there was nothing to correct.
  std::vector<gbdt::BoostedTrees> copies_;
};

}  // namespace moot
