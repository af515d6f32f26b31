// XGBoost (Chen and Guestrin, 2016) as a member, so that a known rival can stand in a comparison.
// It gets categories and gaps as they are. Each call runs on one thread, since the host has its
// own.
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "classifiers/xgboost/library.hpp"
#include "moot/classifier.hpp"

namespace moot::xgboost {

class Booster {
 public:
  static constexpr const char* name = "xgboost";
  static constexpr const char* help = "the boosted trees of the XGBoost library";
  static constexpr InputKind input = InputKind::typed;
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {
        Parameter::integer("trees", 100, "rounds at most").between(1, 100'000),
        Parameter::integer("depth", 6, "of a tree, at most").between(1, 30),
        Parameter::number("rate", 0.3, "the share of each tree's step that is taken")
            .above(0)
            .at_most(1),
        Parameter::integer("patience", 0,
                           "rounds without gain before it stops; 0 never stops early")
            .at_least(0),
        Parameter::number("l2", 1, "the penalty on half a leaf's squared value").between(0, 1e9),
        Parameter::number("row_share", 1, "of the rows, drawn for each tree").above(0).at_most(1),
        Parameter::number("column_share", 1, "of the columns, drawn for each tree")
            .above(0)
            .at_most(1)};
  }

  explicit Booster(const Setup& setup)
      : host_(setup.host()),
        rounds_(static_cast<int>(setup.integer("trees"))),
        patience_(setup.integer("patience")),
        classes_(setup.classes()),
        settings_{{"max_depth", std::to_string(setup.integer("depth"))},
                  {"eta", spelled(setup.number("rate"))},
                  {"lambda", spelled(setup.number("l2"))},
                  {"subsample", spelled(setup.number("row_share"))},
                  {"colsample_bytree", spelled(setup.number("column_share"))},
                  {"seed", std::to_string(setup.seed() >> 33)},
                  // Its random numbers belong to the thread, which other fits use too.
                  {"seed_per_iteration", "1"},
                  // From 2.0 on it would estimate this, which fails on rows of one class.
                  {"base_score", "0.5"},
                  {"tree_method", "hist"},
                  {"nthread", "1"}} {
    for (const InputColumn& column : setup.input_columns())
      is_category_.push_back(column.type == InputType::category);
  }

  [[nodiscard]] double stopping_share() const { return patience_ > 0 ? 0.15 : 0; }

  void fit(const Training& training) {
    const Handle rows = matrix_of(training);
    const std::optional<Training> held = training.stopping_rows();
    const Handle stopping = held ? matrix_of(*held) : own_matrix(nullptr);
    DMatrixHandle matrices[] = {rows.get(), stopping.get()};
    BoosterHandle made = nullptr;
    MOOT_XGBOOST(XGBoosterCreate, matrices, held ? 2 : 1, &made);
    booster_ = own_booster(made);
    for (const auto& [key, value] : settings_) set(key, value);
    set("objective", classes_ == 2 ? "binary:logistic" : "multi:softprob");
    if (classes_ > 2) set("num_class", std::to_string(classes_));

    const auto rounds = static_cast<int>(training.steps().value_or(rounds_));
    const double weight =
        held ? std::accumulate(held->weights().begin(), held->weights().end(), 0.0) : 0;
    int best_rounds = 1;
    double least_loss = HUGE_VAL;
    for (int round = 0; round < rounds && (round == 0 || !host_.should_stop()); ++round) {
      MOOT_XGBOOST(XGBoosterUpdateOneIter, made, round, rows.get());
      const double loss = held ? loss_on(stopping.get(), round) : -round;
      // XGBoost has no model without a round, so the first loss also stands for that of none.
      stopping_curve_.resize(round + 2, weight * loss);
      if (loss < least_loss) std::tie(least_loss, best_rounds) = std::pair(loss, round + 1);
      if (held && round + 1 - best_rounds >= patience_) break;
    }
    if (!training.is_cut_later()) cut(best_rounds);
  }

  [[nodiscard]] std::span<const double> stopping_curve() const { return stopping_curve_; }

  void cut(std::size_t rounds) {
    BoosterHandle made = nullptr;
    MOOT_XGBOOST(XGBoosterSlice, booster_.get(), 0, std::max(1, static_cast<int>(rounds)), 1,
                 &made);
    booster_ = own_booster(made);
    // Loading it afresh frees what training cached.
    load(saved());
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    if (rows.rows() == 0) return;
    const std::vector<float> cells = cells_of(rows);
    const std::string array = R"({"typestr": "<f4", "version": 3, "data": [)" +
                              std::to_string(reinterpret_cast<std::uintptr_t>(cells.data())) +
                              R"(, true], "shape": [)" + std::to_string(rows.rows()) + ", " +
                              std::to_string(rows.columns()) + "]}";
    const char* const how = R"({"type": 0, "training": false, "iteration_begin": 0,
        "iteration_end": 0, "strict_shape": true, "cache_id": 0, "missing": NaN})";
    const bst_ulong* shape = nullptr;
    bst_ulong dimensions = 0;
    const float* answers = nullptr;
    MOOT_XGBOOST(XGBoosterPredictFromDense, booster_.get(), array.c_str(), how, nullptr, &shape,
                 &dimensions, &answers);
    const std::size_t width = shape[1];
    if (width > classes_) throw std::runtime_error("its trees have more classes than the system");
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      if (width == 1) degrees(r, 0) = 1 - double{answers[r]};
      std::copy_n(answers + r * width, width, &degrees(r, width == 1 ? 1 : 0));
    }
  }

  /// A class that comes later has no trees.
  void add_class(const std::string& /*label*/) { ++classes_; }

  void state(Archive& archive) {
    std::string bytes = archive.loading() ? "" : saved();
    // XGBoost trusts what it loads, and crashes on damage.
    std::uint32_t checksum = checksum_of(bytes);
    archive(bytes, checksum);
    if (!archive.loading()) return;
    archive.require(!bytes.empty() && checksum == checksum_of(bytes));
    load(bytes);
    bst_ulong columns = 0;
    MOOT_XGBOOST(XGBoosterGetNumFeature, booster_.get(), &columns);
    archive.require(columns == is_category_.size());
  }

 private:
  static std::uint32_t checksum_of(const std::string& bytes) {
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  }

  static std::string spelled(double number) {
    char digits[32];
    return {digits, std::to_chars(digits, std::end(digits), number).ptr};
  }

  void set(const char* key, const std::string& value) const {
    MOOT_XGBOOST(XGBoosterSetParam, booster_.get(), key, value.c_str());
  }

  /// In single precision, within its range. An unseen category is a missing cell.
  [[nodiscard]] std::vector<float> cells_of(const Input& rows) const {
    constexpr double largest = 1e37;
    std::vector<float> cells;
    cells.reserve(rows.rows() * rows.columns());
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t c = 0; c < rows.columns(); ++c) {
        const bool is_unseen = is_category_[c] && rows(r, c) < 0;
        cells.push_back(is_unseen ? NAN
                                  : static_cast<float>(std::clamp(rows(r, c), -largest, largest)));
      }
    }
    return cells;
  }

  [[nodiscard]] Handle matrix_of(const Training& training) const {
    DMatrixHandle made = nullptr;
    MOOT_XGBOOST(XGDMatrixCreateFromMat_omp, cells_of(training.features()).data(), training.rows(),
                 is_category_.size(), NAN, &made, 1);
    Handle matrix = own_matrix(made);
    const std::vector<float> labels(training.labels().begin(), training.labels().end());
    const std::vector<float> weights(training.weights().begin(), training.weights().end());
    MOOT_XGBOOST(XGDMatrixSetFloatInfo, made, "label", labels.data(), labels.size());
    MOOT_XGBOOST(XGDMatrixSetFloatInfo, made, "weight", weights.data(), weights.size());
    std::vector<const char*> types;
    types.reserve(is_category_.size());
    for (const bool is_category : is_category_) types.push_back(is_category ? "c" : "q");
    MOOT_XGBOOST(XGDMatrixSetStrFeatureInfo, made, "feature_type", types.data(), types.size());
    return matrix;
  }

  /// It reports a line such as "[3] held-logloss:0.41".
  [[nodiscard]] double loss_on(DMatrixHandle rows, int round) const {
    const char* title = "held";
    const char* report = nullptr;
    MOOT_XGBOOST(XGBoosterEvalOneIter, booster_.get(), round, &rows, &title, 1, &report);
    const std::string_view line = report;
    double loss = HUGE_VAL;
    std::from_chars(line.data() + (line.rfind(':') + 1), line.data() + line.size(), loss);
    return loss;
  }

  [[nodiscard]] std::string saved() const {
    bst_ulong size = 0;
    const char* bytes = nullptr;
    MOOT_XGBOOST(XGBoosterSaveModelToBuffer, booster_.get(), R"({"format": "ubj"})", &size, &bytes);
    return {bytes, size};
  }

  void load(const std::string& bytes) {
    BoosterHandle made = nullptr;
    MOOT_XGBOOST(XGBoosterCreate, nullptr, 0, &made);
    booster_ = own_booster(made);
    MOOT_XGBOOST(XGBoosterLoadModelFromBuffer, made, bytes.data(), bytes.size());
    set("nthread", "1");
  }

  Host host_;
  int rounds_;
  std::int64_t patience_;
  std::size_t classes_;
  std::vector<std::pair<const char*, std::string>> settings_;
  std::vector<bool> is_category_;
  Handle booster_{nullptr, nullptr};
  std::vector<double> stopping_curve_;
};

}  // namespace moot::xgboost

MOOT_PLUGIN(moot::classifier<moot::xgboost::Booster>())
