#include "system/combine/combiner.hpp"

#include <cmath>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "system/combine/cross_fitting.hpp"
#include "system/team/draws.hpp"

namespace moot {
namespace {

void check_confidences(std::span<const double> confidences, const Instance& measure) {
  const moot_confidence& table = measure.component().confidence;
  const double slack = 1e-9 * (table.high - table.low);
  const double low = table.low - slack;
  const double high = table.high + slack;
  for (const double value : confidences) {
    if (value >= low && value <= high) continue;
    measure.blame(fmt::format("returned the confidence {}, outside its range of {} to {}",
                              std::isnan(value) ? "NaN" : fmt::format("{}", value), table.low,
                              table.high));
  }
}

}  // namespace

BlockRows rows_of(const Validation& validation, const std::uint32_t* numbers) {
  return {validation.labels.size(),
          validation.features.data(),
          validation.votes.data(),
          validation.degrees.data(),
          validation.labels.data(),
          numbers,
          validation.row_weights.empty() ? nullptr : validation.row_weights.data(),
          validation.folds.empty() ? nullptr : validation.folds.data()};
}

Combiner::Combiner(const SystemSpec& system, const Team& team, Parts parts)
    : system_(system), team_(team), features_(team.features()) {
  InstanceSetup setup{&system, team.classes};
  for (const ColumnInfo& feature : team.encoder.columns_of(features_frame))
    setup.inputs.push_back(&feature);
  const InstanceSetup without_neighbours = setup;
  const auto reads_validation = std::make_shared<bool>();
  setup.request_neighbourhood = [all = neighbourhoods_,
                                 reads_validation](const moot_neighbourhood& wanted) {
    *reads_validation = *reads_validation || wanted.window == 0;
    return all->request(wanted);
  };
  for (const ComponentSpec& measure : system.measures) {
    if (parts == Parts::aggregator_alone) break;
    measures_.push_back(std::make_unique<Instance>(
        measure, setup, Random(team.seed, Draw::measure, measures_.size()).next()));
  }
  for (const TeamEntry& entry : system.team) {
    for (std::size_t i = 0; i < entry.members() && has_confidence(); ++i) {
      measure_of_member_.push_back(entry.measure);
      const moot_confidence& measure = system.measures[entry.measure].component->confidence;
      setup.confidence_low.push_back(measure.low);
      setup.confidence_high.push_back(measure.high);
    }
  }
  *reads_validation = false;
  if (parts != Parts::measures_alone) {
    aggregator_ = std::make_unique<Instance>(system.aggregator, setup,
                                             Random(team.seed, Draw::aggregator).next());
  }
  aggregator_reads_validation_ = *reads_validation;
  neighbourhoods_->create_finders(without_neighbours,
                                  Random(team.seed, Draw::neighbourhood).next());
  if (aggregator_) find_online_parts();
}

void Combiner::find_online_parts() {
  const moot_online_aggregator& online = aggregator_->component().online_aggregator;
  has_online_aggregator_ =
      online.size != 0 && (online.learns == nullptr || online.learns(aggregator_->self()) != 0);
  has_online_measure_ = std::ranges::any_of(instances(), &Instance::has_online_measure);
  // An aggregator that is not refitted would keep what it knew of rows that have since left.
  const bool is_tied_to_validation = !refits_aggregator() && aggregator_reads_validation_;
  if (is_tied_to_validation && system_.window_step > 0)
    aggregator_->refuse("learns online and reads neighbours, so the system cannot have a 'window'");
  follows_window_ = system_.window > 0 && !is_tied_to_validation;
  learns_from_degrees_ = has_online_measure_ || has_online_aggregator_ || follows_window_ ||
                         (system_.has_own_neighbourhood() && neighbourhoods_->has_window());
}

/// Nothing is replaced until all is fitted, so that a failure leaves it whole.
void Combiner::refit(const Validation& window) {
  const CallScope quiet = without_warnings();
  Combiner fresh(system_, team_);
  if (!refits_aggregator()) fresh.aggregator_.reset();
  fresh.fit(window);
  neighbourhoods_ = fresh.neighbourhoods_;
  measures_ = std::move(fresh.measures_);
  if (fresh.aggregator_) aggregator_ = std::move(fresh.aggregator_);
}

void Combiner::fit(const Validation& validation, std::vector<double> confidences) {
  if (validation.row_weights.empty() || takes_weights())
    return fit_on(validation, std::move(confidences));
  // The rows are repeated in place of their weights, and the repeats of a row form a group.
  const RowNumbers rows = repeated_rows(validation.row_weights, Random(team_.seed, Draw::repeats));
  Validation repeated = validation.part(rows);
  repeated.row_weights.clear();
  if (repeated.rule.groups.empty()) repeated.rule.groups.assign(rows.begin(), rows.end());
  fit_on(repeated, picked_rows(confidences, team_.members(), rows));
}

void Combiner::fit_on(const Validation& validation, std::vector<double> confidences) {
  const RowNumbers numbers = first_rows(validation.rows());
  LiveBlock live;
  const moot_block& block = live.open(*this, rows_of(validation, numbers.data()));
  live.take_confidences(std::move(confidences));
  neighbourhoods_->build(block);
  for (const auto& measure : measures_) {
    if (const auto fit = measure->component().confidence.fit) measure->fit(fit, &block);
  }
  if (!aggregator_ || aggregator_->component().aggregator.fit == nullptr) return;
  if (!measures_.empty() && needs_cross_fitting(system_, validation))
    live.score_by([&] { return cross_fitted_confidences(*this, validation); });
  aggregator_->fit(aggregator_->component().aggregator.fit, &live.for_aggregator());
}

bool Combiner::takes_weights() const {
  return std::ranges::all_of(instances(), [](const Instance* instance) {
    const Component& component = instance->component();
    const bool counts_rows = component.has_memory() || component.abi.kind == MOOT_CONFIDENCE;
    return !counts_rows || ((component.confidence.flags | component.aggregator.flags |
                             component.neighbourhood.flags) &
                            MOOT_USES_ROW_WEIGHTS) != 0;
  });
}

void Combiner::score(const moot_block& block, double* confidences) const {
  const std::size_t cells = block.rows * block.members;
  const auto score_all = [&](const Instance& measure, double* out) {
    measure.call(measure.component().confidence.score, &block, out);
    check_confidences({out, cells}, measure);
  };
  score_all(*measures_[0], confidences);
  for (std::size_t other = 1; other < measures_.size(); ++other) {
    const Scratch<double> scores(cells, 0.0);
    score_all(*measures_[other], scores.data());
    for (std::size_t m = 0; m < block.members; ++m) {
      if (measure_of_member_[m] != other) continue;
      for (std::size_t i = m; i < cells; i += block.members) confidences[i] = scores[i];
    }
  }
}

void Combiner::normalise_rows(std::size_t rows, double* probabilities) const {
  const Matrix<double> out(probabilities, rows, team_.classes.size());
  for (std::size_t r = 0; r < rows; ++r) {
    if (normalise(out.row(r), aggregator_.get()) == MOOT_NO_VOTE) {
      std::ranges::fill(out.row(r), 1.0 / out.columns());
    }
  }
}

void Combiner::combine(const LiveBlock& live, double* probabilities, double* weights) const {
  const moot_block& block = live.for_aggregator();
  std::fill_n(probabilities, block.rows * block.classes, 0.0);
  if (weights != nullptr) std::fill_n(weights, block.rows * block.members, 0.0);
  aggregator_->call(aggregator_->component().aggregator.combine, &block, probabilities, weights);
  normalise_rows(block.rows, probabilities);
}

void Combiner::observe(const LiveBlock& row, std::uint64_t step, double* probabilities,
                       std::string& payload) {
  payload.clear();
  const moot_online_aggregator& online = aggregator_->component().online_aggregator;
  if (!has_online_aggregator_) return combine(row, probabilities, nullptr);
  std::fill_n(probabilities, row.abi().classes, 0.0);
  const moot_writer writer = Archive::appender(payload);
  aggregator_->call(online.observe, &row.for_aggregator(), step, probabilities, &writer);
  normalise_rows(1, probabilities);
}

void Combiner::learn(LiveBlock& live, BlockRows row, moot_time time, const std::string& payload) {
  std::size_t repeats = 1;
  if (row.row_weights != nullptr && !takes_weights()) {
    repeats = Random(team_.seed, Draw::repeats, time.step).repeats_for(*row.row_weights);
    row.row_weights = nullptr;
  }
  for (; repeats > 0; --repeats) {
    live.open(*this, row);
    learn_once(live, time, payload);
  }
}

void Combiner::learn_once(const LiveBlock& live, moot_time time, const std::string& payload) {
  const moot_block& row = live.abi();
  if (has_online_measure_) {
    for (const auto& measure : measures_) measure->teach_measures(row, time);
    aggregator_->teach_measures(row, time);
  }
  const moot_online_aggregator& online = aggregator_->component().online_aggregator;
  if (has_online_aggregator_) {
    aggregator_->call(online.learn, &live.for_aggregator(), time,
                      moot_bytes{payload.data(), payload.size()});
  }
  neighbourhoods_->learn(row);
}

void Combiner::reset_member(std::size_t member) {
  for (Instance* instance : instances()) instance->reset_member(member);
  neighbourhoods_->forget_member(member, team_.members());
}

std::vector<Instance*> Combiner::instances() const {
  std::vector<Instance*> all = neighbourhoods_->instances();
  for (const auto& measure : measures_) all.push_back(measure.get());
  if (aggregator_) all.push_back(aggregator_.get());
  return all;
}

std::vector<Figure> Combiner::figures() const {
  std::vector<Figure> figures;
  const moot_figures sink{
      &figures, [](void* context, const char* name, double value, double deviation) noexcept {
        static_cast<std::vector<Figure>*>(context)->push_back({name, value, deviation});
      }};
  const moot_diagnostics& table = aggregator_->component().diagnostics;
  if (table.size != 0) aggregator_->call(table.report, &sink);
  return figures;
}

void Combiner::state(Archive& archive) {
  neighbourhoods_->state(archive, features_, team_.members(), team_.classes.size());
  for (const auto& measure : measures_) archive(*measure);
  archive(*aggregator_);
  if (archive.loading()) find_online_parts();
}

}  // namespace moot
