// One binary support vector machine with a Gaussian kernel, trained by LIBSVM (Chang and Lin,
// 2011).
#pragma once

#include <svm.h>

#include <memory>
#include <mutex>
#include <vector>

#include "classifiers/svm/rows.hpp"
#include "common/lbfgs.hpp"
#include "moot/sdk/archive.hpp"
#include "moot/sdk/random.hpp"

namespace moot {

struct SvmSettings {
  double c;
  double gamma;
  std::size_t calibration_folds;
};

/// The log-odds of its first class are offset + the sum of coefficient x kernel over its vectors.
struct Machine {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  double offset = 0;
  std::vector<std::uint32_t> vectors;
  std::vector<double> coefficients;

  void state(Archive& archive) { archive(first, second, offset, vectors, coefficients); }
};

/// Trains a machine on the rows of two classes. LIBSVM's own probabilities draw on the C library's
/// global generator, which neither seeds nor threads can control, so they are calibrated here.
class MachineTrainer {
 public:
  MachineTrainer(const SvmRows& rows, const SvmSettings& settings,
                 const std::vector<std::uint32_t>& first, const std::vector<std::uint32_t>& second)
      : rows_(rows), settings_(settings), sides_{first, second} {}

  /// `vectors` are then numbers of training rows.
  void train(Machine& machine, Random random) {
    const auto [slope, bias] = calibrate(random);
    Problem all = problem([](std::size_t /*place*/) { return true; });
    const auto model = solve(all);
    const double factor = slope * model->label[0];
    machine.offset = bias - factor * model->rho[0];
    for (int i = 0; i < model->l; ++i) {
      machine.vectors.push_back(all.numbers[model->sv_indices[i] - 1]);
      machine.coefficients.push_back(factor * model->sv_coef[0][i]);
    }
  }

 private:
  struct Problem {
    std::vector<std::uint32_t> numbers;
    std::vector<svm_node*> rows;
    std::vector<double> signs;
  };
  struct Release {
    void operator()(svm_model* model) const { svm_free_and_destroy_model(&model); }
  };

  /// Of the rows whose place within their class passes the test.
  template <class Test>
  [[nodiscard]] Problem problem(const Test& test) const {
    Problem made;
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t place = 0; place < sides_[side].size(); ++place) {
        if (!test(place)) continue;
        made.numbers.push_back(sides_[side][place]);
        made.rows.push_back(rows_.row(made.numbers.back()));
        made.signs.push_back(side == 0 ? 1 : -1);
      }
    }
    return made;
  }

  [[nodiscard]] std::unique_ptr<svm_model, Release> solve(Problem& given) const {
    static std::once_flag silenced;
    std::call_once(silenced, [] { svm_set_print_string_function([](const char* /*text*/) {}); });
    svm_parameter how{};
    how.svm_type = C_SVC;
    how.kernel_type = RBF;
    how.gamma = settings_.gamma;
    how.C = settings_.c;
    how.cache_size = 200;
    how.eps = 1e-2;
    how.shrinking = 1;
    const svm_problem rows{static_cast<int>(given.rows.size()), given.signs.data(),
                           given.rows.data()};
    return std::unique_ptr<svm_model, Release>(svm_train(&rows, &how));
  }

  /// Platt's sigmoid (2000) on out-of-fold decision values. Without folds, or rows for them, the
  /// margin stands for odds of about 12 to 1.
  std::pair<double, double> calibrate(Random random) {
    const std::size_t folds = settings_.calibration_folds;
    std::vector<double> line = {2.5, 0};
    if (folds < 2 || std::min(sides_[0].size(), sides_[1].size()) < folds)
      return {line[0], line[1]};
    for (auto& side : sides_) random.shuffle(side);
    const double targets[2] = {1 - 1 / (sides_[0].size() + 2.0), 1 / (sides_[1].size() + 2.0)};
    std::vector<std::pair<double, double>> outcomes;
    for (std::size_t fold = 0; fold < folds; ++fold) {
      Problem training = problem([&](std::size_t place) { return place % folds != fold; });
      const Problem held = problem([&](std::size_t place) { return place % folds == fold; });
      const auto model = solve(training);
      for (std::size_t i = 0; i < held.rows.size(); ++i) {
        double decision = 0;
        svm_predict_values(model.get(), held.rows[i], &decision);
        outcomes.emplace_back(decision * model->label[0], targets[held.signs[i] > 0 ? 0 : 1]);
      }
    }
    const auto loss = [&](const std::vector<double>& at, std::vector<double>& gradient) {
      double total = 0;
      gradient = {0, 0};
      for (const auto& [decision, target] : outcomes) {
        const double odds = at[0] * decision + at[1];
        total += std::max(odds, 0.0) + std::log1p(std::exp(-std::abs(odds))) - target * odds;
        gradient[0] += (sigmoid(odds) - target) * decision / outcomes.size();
        gradient[1] += (sigmoid(odds) - target) / outcomes.size();
      }
      return total / outcomes.size();
    };
    minimise(line, loss, 50, 1e-5);
    return {line[0], line[1]};
  }

  const SvmRows& rows_;
  SvmSettings settings_;
  std::vector<std::uint32_t> sides_[2];
};

}  // namespace moot
