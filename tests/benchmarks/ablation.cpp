// What each part of a system adds. The team trains once, and each variant refits only the measure
// and the aggregator.
//
// Usage: ablation SYSTEM [VARIANT...] --data DATA...
// A file NAME-train.csv is judged on NAME-test.csv, and any other on the five folds of `moot
// compare`. A variant is words in one argument: a number leaves out that team entry, and
// key.path=VALUE is a setting. The system itself, and it without each entry, always run. Prints
// CSV.
#include <fmt/format.h>

#include <set>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/statistics/losses.hpp"
#include "data/sampling.hpp"
#include "moot/host/read.hpp"
#include "study/studies/splits.hpp"
#include "system/model/model_fit.hpp"
#include "system/team/absent.hpp"

namespace {
using namespace moot;

struct Variant {
  std::string name;
  System system;
  std::set<std::size_t> left_out;
};

Variant variant_of(const System& whole, const std::string& words, const Registry& registry) {
  std::set<std::size_t> left_out;
  std::vector<std::string> settings;
  for (const std::string& word : split(words, ' ')) {
    if (word.find('=') != std::string::npos) {
      settings.push_back(word);
    } else if (!word.empty()) {
      left_out.insert(std::stoul(word));
    }
  }
  return {words, System::parse(whole.json(), registry, settings), left_out};
}

/// Answers as a learner of another team does.
class BorrowedLearner final : public Learner {
 public:
  explicit BorrowedLearner(const Learner& lender) : lender_(lender) {}
  [[nodiscard]] LearnerKind kind() const override { return lender_.kind(); }
  [[nodiscard]] std::size_t members() const override { return lender_.members(); }
  [[nodiscard]] std::size_t stored_members() const override { return lender_.stored_members(); }
  void answer(const FramedRows& input, AnswerSink& sink) const override {
    lender_.answer(input, sink);
  }
  void mark_frames(std::vector<bool>& is_read) const override { lender_.mark_frames(is_read); }

 private:
  const Learner& lender_;
};

FittedTeam part_of(const FittedTeam& whole, const Variant& variant) {
  const Team& team = *whole.team;
  FittedTeam part{std::make_shared<Team>(variant.system, team.seed, team.classes, team.encoder),
                  whole.validation};
  part.team->member_weights = team.member_weights;
  Learners learners;
  std::size_t first = 0;
  for (const auto& learner : team.learners()) {
    const std::size_t count = learner->members();
    const std::size_t entry = &team.spec().entry_of(first) - team.spec().team.data();
    if (variant.left_out.contains(entry)) {
      part.validation.silence(first, count);
      learners.push_back(std::make_unique<AbsentMembers>(count, Absence::skipped));
    } else {
      learners.push_back(std::make_unique<BorrowedLearner>(*learner));
    }
    first += count;
  }
  part.team->set_learners(std::move(learners));
  return part;
}

void report(const System& system, const std::vector<Variant>& variants, const std::string& path) {
  constexpr std::string_view ending = "-train.csv";
  const Dataset data = read_dataset(path);
  std::optional<Dataset> test_set;
  if (path.ends_with(ending))
    test_set = read_test_set(path.substr(0, path.size() - ending.size()) + "-test.csv", {}, data);
  const Splits splits(data, {.folds = 5, .test = test_set ? &*test_set : nullptr});
  std::vector<std::pair<double, double>> scores(variants.size() * splits.count());
  parallel_for(splits.count(), [&](std::size_t fold) {
    const Split split = splits.at(fold);
    const FittedTeam fitted = fit_team(system, split.training, {split.seed}, true);
    const Dataset& asked = *split.test_data;
    const BoundRows test(asked, fitted.team->encoder.schema, split.test);
    for (std::size_t v = 0; v < variants.size(); ++v) {
      const Model model = fit_combiner(variants[v].system, part_of(fitted, variants[v]));
      const std::vector<double> answers = model.predict(test.rows());
      const Matrix<const double> p(answers.data(), split.test.size(), data.classes.size());
      auto& [error, log_loss] = scores[v * splits.count() + fold];
      for (std::size_t r = 0; r < p.rows(); ++r) {
        const std::size_t label = model.find_class(asked.classes[asked.labels[split.test[r]]]);
        error += (argmax(p.row(r)) != label ? 1.0 : 0.0) / p.rows();
        log_loss += log_loss_of(label < p.columns() ? p(r, label) : 0) / p.rows();
      }
    }
  });
  for (std::size_t v = 0; v < variants.size(); ++v) {
    double error = 0;
    double log_loss = 0;
    for (std::size_t fold = 0; fold < splits.count(); ++fold) {
      error += scores[v * splits.count() + fold].first / splits.count();
      log_loss += scores[v * splits.count() + fold].second / splits.count();
    }
    fmt::print("{},{},{},{}\n", data.source, variants[v].name, error, log_loss);
  }
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto data_flag = std::ranges::find(words, "--data");
  if (data_flag == words.begin() || data_flag == words.end()) {
    throw Error("usage: ablation SYSTEM [VARIANT...] --data DATA...");
  }
  const Registry registry;
  const System system = System::load(words[0], registry);
  std::vector<Variant> variants = {variant_of(system, "", registry)};
  for (std::size_t e = 0; e < system.spec().team.size(); ++e) {
    variants.push_back(variant_of(system, std::to_string(e), registry));
  }
  for (auto word = words.begin() + 1; word != data_flag; ++word)
    variants.push_back(variant_of(system, *word, registry));
  fmt::print("data,variant,error,log_loss\n");
  for (auto path = data_flag + 1; path != words.end(); ++path) report(system, variants, *path);
  return 0;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "ablation: %s\n", problem.what());
  return 1;
}
