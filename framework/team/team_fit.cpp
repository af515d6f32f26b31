#include "team/team_fit.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "data/sampling.hpp"
#include "team/boosting.hpp"
#include "team/team_layout.hpp"
#include "team/training_set.hpp"

namespace moot {
namespace {

/// Members that train one after another: a boosted entry, or a single member.
struct Series {
  std::size_t entry;
  /// Its first member's place in the team.
  std::size_t first;
  std::size_t count;
};

struct Trained {
  Member member;
  double weight = 1;
  /// For out-of-bag validation, the rows that it trained on.
  std::vector<bool> bag;
};

class TeamTrainer {
 public:
  TeamTrainer(const System& system, const TeamJob& job)
      : spec_(system.spec()),
        job_(job),
        team_(std::make_shared<Team>(system)),
        layout_(spec_, job.data, job.hidden) {
    team_->seed = job.seed;
    team_->classes = layout_.classes(job.classes);
    team_->schema = layout_.schema();
    RowBuffer raw(job.data, team_->schema, job.rows);
    team_->preparer = fit_preparer(raw.rows());
    main_ = std::make_unique<TrainingSet>(*team_, job.data, job.rows, std::move(raw));
    plan_series();
    split_rows();
  }

  FittedTeam fit() && {
    const bool refits = kind() == Kind::folds && job_.validate;
    const std::size_t rounds = 1 + (refits ? static_cast<std::size_t>(spec_.validation.amount) : 0);
    if (job_.validate) start_validation();
    std::vector<std::vector<Trained>> kept(series_.size());
    parallel_for(rounds * series_.size(), [&](std::size_t task) {
      const Series& series = series_[task / rounds];
      if (task % rounds == 0) {
        kept[task / rounds] = train(series, final_rows_, 0);
      } else if (trains_on_main(series)) {
        validate_fold(series, task % rounds - 1);
      }
    });

    for (std::vector<Trained>& series : kept) {
      for (const Trained& trained : series) {
        team_->members.push_back(trained.member);
        team_->weights.push_back(trained.weight);
      }
    }
    if (job_.validate) validate_with(kept);
    return {std::move(team_), std::move(validation_)};
  }

 private:
  using Kind = ValidationRule::Kind;
  [[nodiscard]] Kind kind() const { return spec_.validation.kind; }

  [[nodiscard]] bool trains_on_main(const Series& series) const {
    return !own_[series.entry] && spec_.team[series.entry].classifier.component->classifier.fit;
  }

  /// With no rows of its own, as in a stream with no warm-up, it learns from an entry's file.
  [[nodiscard]] Preparer fit_preparer(const Rows& training) const {
    std::optional<RowBuffer> instead;
    for (std::size_t e = 0; e < spec_.team.size() && training.count == 0 && !instead; ++e) {
      if (const auto& data = layout_.own_data(e)) {
        instead.emplace(*data, team_->schema, first_rows(data->rows()), RowBuffer::Absent::missing);
      }
    }
    return {team_->schema, layout_.feature_columns(), instead ? instead->rows() : training,
            spec_.standardise};
  }

  void plan_series() {
    for (std::size_t e = 0; e < spec_.team.size(); ++e) {
      const TeamEntry& entry = spec_.team[e];
      const std::size_t count = entry.boost ? entry.count : 1;
      for (std::size_t i = 0; i < entry.count; i += count) {
        series_.push_back({e, members_, count});
        members_ += entry.swap_labels ? 2 * count : count;
      }
      own_.emplace_back();
      if (const auto& data = layout_.own_data(e)) {
        const RowNumbers rows = first_rows(data->rows());
        own_.back() = std::make_unique<TrainingSet>(
            *team_, *data, rows, RowBuffer(*data, team_->schema, rows, RowBuffer::Absent::missing));
      }
    }
  }

  void split_rows() {
    final_rows_ = validation_rows_ = first_rows(main_->rows());
    const std::vector<std::int32_t> groups = picked(job_.data.groups, job_.rows);
    const Random random(job_.seed, Draw::split);
    if (kind() == Kind::holdout) {
      parts_ = assign_holdout(main_->labels(), groups, spec_.validation.amount, random);
      final_rows_ = rows_in(parts_, 0);
      validation_rows_ = rows_in(parts_, 1);
    } else if (kind() == Kind::folds) {
      parts_ = assign_folds(main_->labels(), groups,
                            static_cast<std::size_t>(spec_.validation.amount), random);
    }
  }

  /// The series' members, each followed by its twin if it has one.
  [[nodiscard]] std::vector<Trained> train(const Series& series, const RowNumbers& main_rows,
                                           std::size_t round) const {
    const TeamEntry& entry = spec_.team[series.entry];
    const TrainingSet& set = own_[series.entry] ? *own_[series.entry] : *main_;
    const RowNumbers rows = own_[series.entry] ? first_rows(set.rows()) : main_rows;
    std::optional<Boosting> boosting;
    if (entry.boost && !rows.empty()) boosting.emplace(rows, set.labels(), team_->classes.size());

    std::vector<Trained> made;
    for (std::size_t i = 0; i < series.count; ++i) {
      check_interrupt();
      const std::size_t number = series.first + made.size();
      Trained trained{
          team_->make_member(entry, number, layout_.inputs(*team_, series.entry, number))};
      std::vector<double> counts =
          draw_rows(entry.rows, rows, set.labels(), Random(job_.seed, Draw::rows, number, round));
      if (kind() == Kind::out_of_bag && trains_on_main(series)) {
        trained.bag.assign(counts.begin(), counts.end());
        if (std::ranges::count(counts, 0.0) == 0) {
          warn(fmt::format("{}: team.{}: a member trains on every row, so none is out of its bag",
                           spec_.source, series.entry));
        }
      }
      if (boosting) boosting->weigh(counts);
      set.train(trained.member, counts, Random(job_.seed, Draw::resample, number, round));
      if (boosting) trained.weight = boosting->learn(answers(trained.member, set, rows).votes);
      made.push_back(trained);
      if (entry.swap_labels) made.push_back({trained.member.twin(), trained.weight, trained.bag});
    }
    // Boosted members weigh 1 on average, as the members of other entries do.
    double total = 0;
    for (const Trained& trained : made) total += trained.weight;
    for (Trained& trained : made) {
      trained.weight = total > 0 ? trained.weight * made.size() / total : 1;
    }
    return made;
  }

  [[nodiscard]] TeamOutputs answers(const Member& member, const TrainingSet& set,
                                    const RowNumbers& rows) const {
    const std::size_t width = member.needs_storage() ? team_->classes.size() : 0;
    TeamOutputs out{std::vector<std::int32_t>(rows.size()), std::vector<const double*>(rows.size()),
                    std::vector<double>(rows.size() * width)};
    parallel_chunks(rows.size(), 384, [&](std::size_t first, std::size_t count) {
      const RowNumbers some(rows.begin() + first, rows.begin() + first + count);
      member.answer(set.input(),
                    {&out.votes[first], &out.degrees[first], 1, out.storage.data() + first * width},
                    &some);
    });
    return out;
  }

  void start_validation() {
    const Matrix<const double> features = main_->input().prepared;
    validation_.features.reserve(validation_rows_.size() * features.columns());
    for (const std::uint32_t r : validation_rows_) {
      validation_.features.insert(validation_.features.end(), features.row(r).begin(),
                                  features.row(r).end());
    }
    validation_.labels = picked(main_->labels(), validation_rows_);
    validation_.votes.assign(validation_rows_.size() * members_, MOOT_NO_VOTE);
    validation_.degrees.assign(validation_.votes.size(), zero_degrees());
  }

  void keep(const Member& member, std::vector<double> storage) {
    const std::scoped_lock lock(memory_mutex_);
    validation_.memory.push_back(member.needs_storage()
                                     ? std::make_shared<std::vector<double>>(std::move(storage))
                                     : member.table());
  }

  void validate_fold(const Series& series, std::uint32_t fold) {
    const RowNumbers rows = rows_in(parts_, fold);
    const RowNumbers others = rows_outside(parts_, fold);
    if (rows.empty() || others.empty()) return;
    std::size_t number = series.first;
    for (const Trained& trained : train(series, others, 1 + fold)) {
      TeamOutputs out = answers(trained.member, *main_, rows);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        validation_.votes[rows[i] * members_ + number] = out.votes[i];
        validation_.degrees[rows[i] * members_ + number] = out.degrees[i];
      }
      keep(trained.member, std::move(out.storage));
      ++number;
    }
  }

  /// Records the final members, but those that validate_fold has stood in for.
  void validate_with(const std::vector<std::vector<Trained>>& kept) {
    const std::size_t classes = team_->classes.size();
    struct Source {
      const Trained* trained;
      std::size_t number;
      double* storage;
    };
    std::vector<Source> sources;
    for (std::size_t s = 0; s < kept.size(); ++s) {
      if (kind() == Kind::folds && trains_on_main(series_[s])) continue;
      for (std::size_t i = 0; i < kept[s].size(); ++i) {
        const Member& member = kept[s][i].member;
        std::vector<double> storage(member.needs_storage() ? validation_rows_.size() * classes : 0);
        sources.push_back({&kept[s][i], series_[s].first + i, storage.data()});
        keep(member, std::move(storage));
      }
    }
    // Members grow with the rows, and each is fetched from memory once per chunk.
    const std::size_t chunk = std::clamp<std::size_t>(validation_rows_.size() / 32, 768, 8192);
    parallel_chunks(validation_rows_.size(), chunk, [&](std::size_t first, std::size_t count) {
      const RowNumbers some(&validation_rows_[first], &validation_rows_[first] + count);
      const bool consecutive = kind() != Kind::holdout;
      for (const auto& [trained, number, storage] : sources) {
        const AnswerSink sink{&validation_.votes[first * members_ + number],
                              &validation_.degrees[first * members_ + number], members_,
                              storage != nullptr ? storage + first * classes : nullptr};
        trained->member.answer(consecutive ? main_->input().slice(first, count) : main_->input(),
                               sink, consecutive ? nullptr : &some);
        for (std::size_t i = 0; i < count && !trained->bag.empty(); ++i) {
          const bool bagged = trained->bag[some[i]];
          sink.votes[i * members_] = bagged ? MOOT_NO_VOTE : sink.votes[i * members_];
          sink.degrees[i * members_] = bagged ? zero_degrees() : sink.degrees[i * members_];
        }
      }
    });
  }

  const SystemSpec& spec_;
  const TeamJob& job_;
  std::shared_ptr<Team> team_;
  TeamLayout layout_;
  std::unique_ptr<TrainingSet> main_;
  /// For each entry, its own training rows; null if it has none.
  std::vector<std::unique_ptr<TrainingSet>> own_;
  std::vector<Series> series_;
  std::size_t members_ = 0;
  /// The fold of each row, or whether it is held out.
  std::vector<std::uint32_t> parts_;
  RowNumbers final_rows_;
  RowNumbers validation_rows_;
  Validation validation_;
  std::mutex memory_mutex_;
};

}  // namespace

void TeamJob::pool_claims(std::span<const System> systems) {
  for (const System& system : systems) {
    const Claims claims = find_claims(system.spec(), data);
    hidden.insert(claims.columns.begin(), claims.columns.end());
    classes.insert(classes.end(), claims.classes.begin(), claims.classes.end());
  }
}

FittedTeam fit_team(const System& system, const TeamJob& job) {
  return TeamTrainer(system, job).fit();
}

}  // namespace moot
