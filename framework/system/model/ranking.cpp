#include "system/model/ranking.hpp"

#include "core/base/current_call.hpp"
#include "core/statistics/prediction_tally.hpp"
#include "data/positive.hpp"
#include "system/combine/cross_fitting.hpp"
#include "system/team/absent.hpp"

namespace moot {
namespace {

class MemberRanking {
 public:
  MemberRanking(const System& system, const FittedTeam& fitted, const Dataset& data)
      : system_(system.spec()), fitted_(fitted), metric_(info_of(system_.metric.value())) {
    const std::vector<std::string>& classes = fitted.team->classes;
    positive_ =
        positive_class(classes, data.positive.empty() ? system_.decision.positive : data.positive,
                       rows_by_class(data, classes), data.source);
    const Validation& validation = fitted.validation;
    const RowNumbers rows = first_rows(validation.rows());
    const std::size_t members = fitted.team->members();
    for (std::size_t i = 0, first = 0; i < fitted.team->learners().size(); ++i) {
      const Learner& learner = *fitted.team->learners()[i];
      const auto degrees_of = [&](std::size_t r) {
        return validation.degrees[r * members + first];
      };
      if (learner.absence() == Absence::none)
        ranked_.push_back({loss_of(rows, degrees_of), i, first});
      first += learner.members();
    }
    std::ranges::stable_sort(ranked_, {}, &Ranked::loss);
  }

  [[nodiscard]] std::size_t learners() const { return ranked_.size(); }

  [[nodiscard]] FittedTeam team_of_best(std::size_t count) const {
    FittedTeam smaller = fitted_;
    smaller.team = std::make_shared<Team>(*fitted_.team);
    for (const auto& [loss, learner, first] : std::span(ranked_).subspan(count)) {
      const std::size_t members = smaller.team->learners()[learner]->members();
      smaller.team->replace_learner(learner,
                                    std::make_shared<AbsentMembers>(members, Absence::dropped));
      smaller.validation.silence(first, members);
    }
    return smaller;
  }

  [[nodiscard]] double loss_of_team(const FittedTeam& team) const {
    Combiner combiner(system_, *team.team);
    combiner.fit(team.validation);
    const CrossFittedAnswers answers = cross_fitted_answers(combiner, team.validation);
    return loss_of(answers.rows, [&](std::size_t i) {
      return &answers.probabilities[i * team.team->classes.size()];
    });
  }

 private:
  struct Ranked {
    double loss;
    std::size_t learner;
    std::size_t first_member;
  };

  /// How far the metric is from perfect; infinite where it is undefined.
  template <class DegreesOf>
  [[nodiscard]] double loss_of(const RowNumbers& rows, const DegreesOf& degrees_of) const {
    const Validation& validation = fitted_.validation;
    Scorecard card;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::span<const double> degrees(degrees_of(i), fitted_.team->classes.size());
      card.add({degrees, static_cast<std::size_t>(validation.labels[rows[i]]),
                std::ranges::max_element(degrees) - degrees.begin(), 0,
                validation.score_weights.empty() ? 1 : validation.score_weights[rows[i]]});
    }
    const double score = card.score(metric_.metric, positive_);
    return std::isnan(score) ? HUGE_VAL : metric_.higher_is_better ? 1 - score : score;
  }

  const SystemSpec& system_;
  const FittedTeam& fitted_;
  const MetricInfo& metric_;
  Positive positive_;
  std::vector<Ranked> ranked_;
};

}  // namespace

FittedTeam best_by_metric(const System& system, FittedTeam fitted, const Dataset& data) {
  // The best of several teams is partly lucky, so a smaller one must win by this factor.
  constexpr double clear_win = 0.99;
  if (!system.spec().metric || !fitted.validation.has_folds()) return fitted;
  const CallScope quiet = without_warnings();
  const MemberRanking ranking(system, fitted, data);
  std::size_t best = ranking.learners();
  double least_loss = best > 1 ? clear_win * ranking.loss_of_team(fitted) : 0;
  for (std::size_t count = 1; count < ranking.learners(); count *= 2) {
    const double loss = ranking.loss_of_team(ranking.team_of_best(count));
    if (loss >= least_loss) continue;
    least_loss = loss;
    best = count;
  }
  return ranking.team_of_best(best);
}

}  // namespace moot
