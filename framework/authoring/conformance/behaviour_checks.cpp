// A component does the job of its kind, on rows where that is plain to see. These catch a sign or
// an index that is wrong, which breaks no rule of the ABI.
#include "authoring/conformance/answers.hpp"
#include "authoring/conformance/checks.hpp"
#include "core/base/fail.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot::conformance {
namespace {

/// The likeliest class of each row.
std::vector<std::int32_t> likeliest_classes(std::span<const double> degrees, std::size_t rows,
                                            std::size_t classes) {
  std::vector<std::int32_t> answers(rows);
  for (std::size_t r = 0; r < rows; ++r)
    answers[r] =
        static_cast<std::int32_t>(argmax(degrees.subspan(r * (degrees.size() / rows), classes)));
  return answers;
}

double share_alike(std::span<const std::int32_t> first, std::span<const std::int32_t> second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0, std::plus(),
                            std::equal_to()) /
         first.size();
}

double accuracy_on(const Model& model, const Dataset& data) {
  return share_alike(data.labels,
                     likeliest_classes(model.predict(data), data.rows(), data.classes.size()));
}

/// A third of the way from guessing to no error at all.
double least_accuracy(const Dataset& data) { return (1 + 2.0 / data.classes.size()) / 3; }

}  // namespace

/// One that learns online may need more rows, or go by their order. So it also gets a stream in
/// which the classes come in runs.
void check_beats_chance(const Harness& harness) {
  constexpr std::size_t passes = 10;
  const Dataset& query = harness.sample.query;
  Model model = harness.fit(harness.sample.training);
  double accuracy = accuracy_on(model, query);
  RowNumbers runs = first_rows(query.rows());
  std::ranges::stable_sort(runs, {}, [&](std::uint32_t r) { return query.labels[r]; });
  const BoundRows rows(query, model.schema(), runs);
  for (std::size_t pass = 0; pass < passes && model.learns() && accuracy < least_accuracy(query);
       ++pass) {
    accuracy = 0;
    for (std::size_t r = 0; r < runs.size(); ++r) {
      const auto [ticket, probabilities] = model.observe(rows.rows(r, 1));
      if (std::cmp_equal(argmax(probabilities), query.labels[runs[r]]))
        accuracy += 1.0 / runs.size();
      model.learn(ticket, query.classes[query.labels[runs[r]]]);
    }
  }
  if (accuracy < least_accuracy(query)) {
    fail(
        "gets {:.0f}% of the rows right where {} classes lie far apart, which is hardly above "
        "chance",
        100 * accuracy, query.classes.size());
  }
}

void check_right_member(const Harness& harness) {
  const Model model = harness.fit(harness.sample.training, {R"(team=[
      {"classifier": {"type": "check.member", "contrary": true}}, {"classifier": "check.member"},
      {"classifier": "check.member"}, {"classifier": {"type": "check.member", "contrary": true}}])"});
  const std::vector<double> all = answers_of(model, harness.sample.query).confidences;
  double of_right = 0;
  double of_wrong = 0;
  for (std::size_t i = 0; i < all.size(); i += 4) {
    of_right += 2 * (all[i + 1] + all[i + 2]) / all.size();
    of_wrong += 2 * (all[i] + all[i + 3]) / all.size();
  }
  if (of_right == of_wrong && (harness.subject.confidence.flags & MOOT_IGNORES_LABELS) != 0)
    throw Skipped("it ignores the labels, and gives all members the same confidence");
  if (of_right <= of_wrong) {
    fail(
        "members that are mostly right get a mean confidence of {:.3g}, and those that are mostly "
        "wrong get {:.3g}",
        of_right, of_wrong);
  }
}

void check_unanimous_team(const Harness& harness) {
  constexpr double least_share = 0.9;
  const Dataset& query = harness.sample.query;
  const Answers answers =
      answers_of(harness.fit(harness.sample.training, {"team.0.features=all"}), query);
  const double followed =
      share_alike(likeliest_classes(answers.degrees, query.rows(), query.classes.size()),
                  likeliest_classes(answers.probabilities, query.rows(), query.classes.size()));
  if (followed < least_share)
    fail("where all members vote alike, and mostly rightly, it follows them on {:.0f}% of the rows",
         100 * followed);
}

void check_near_rows(const Harness& harness) {
  const Dataset& query = harness.sample.query;
  const Model model = harness.fit(harness.sample.training);
  const std::vector<double> shares = answers_of(model, query).confidences;
  double alike = 0;
  for (std::size_t r = 0; r < query.rows(); ++r)
    alike += shares[r * model.members() + query.labels[r]] / query.rows();
  if (alike < least_accuracy(query)) {
    fail("where {} classes lie far apart, only {:.0f}% of a row's neighbours are of its class",
         query.classes.size(), 100 * alike);
  }
}

/// A measure may take its neighbours from the classes in turn, or from a window.
void check_other_searches(const Harness& harness) {
  Model balanced = harness.fit(harness.sample.training, {"confidence.balanced=true"});
  exercise(balanced, harness.sample.query);
  if (harness.subject.neighbourhood.search != nullptr &&
      harness.subject.neighbourhood.put == nullptr)
    throw Skipped("it has no put(), so it cannot serve a measure that has a window");
  Model windowed = harness.fit(harness.sample.training, {"confidence.window=20"});
  play(windowed, harness.sample.query, 60);
  require_same(answers_of(windowed, harness.sample.query),
               answers_of(reloaded(windowed, harness.registry), harness.sample.query),
               "after a checkpoint in a window");
}

void check_rare_class(const Harness& harness) {
  constexpr std::size_t rare_rows = 8;
  const Dataset& training = harness.sample.training;
  RowNumbers rows = first_rows(training.rows());
  std::size_t met = 0;
  std::erase_if(rows,
                [&](std::uint32_t r) { return training.labels[r] == 0 && ++met > rare_rows; });
  const double accuracy = accuracy_on(harness.fit(subset(training, rows)), harness.sample.query);
  if (accuracy < 0.8) {
    fail(
        "with one class rare and all far apart, a classifier that trains on its rows gets only "
        "{:.0f}% right",
        100 * accuracy);
  }
}

}  // namespace moot::conformance
