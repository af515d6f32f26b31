#include "system/team/validation.hpp"

#include "core/base/parallel.hpp"
#include "data/row_weights.hpp"
#include "data/sampling.hpp"

namespace moot {

bool Validation::has_folds() const {
  return std::ranges::adjacent_find(folds, std::not_equal_to()) != folds.end();
}

Validation Validation::part(const RowNumbers& rows) const {
  const std::size_t all = std::max<std::size_t>(labels.size(), 1);
  const std::size_t members = votes.size() / all;
  return {picked_rows(features, features.size() / all, rows),
          picked(labels, rows),
          picked_rows(votes, members, rows),
          picked_rows(degrees, members, rows),
          picked(row_weights, rows),
          picked(folds, rows),
          picked(score_weights, rows),
          rule.part(rows),
          picked(is_known, rows),
          memory};
}

void Validation::silence(std::size_t first, std::size_t count) {
  for (std::size_t r = 0; r < labels.size(); ++r) {
    const std::size_t cell = r * (votes.size() / labels.size()) + first;
    std::fill_n(&votes[cell], count, MOOT_NO_VOTE);
    std::fill_n(&degrees[cell], count, zero_degrees());
  }
}

ValidationRecorder::ValidationRecorder(const TrainingSet& set, const RowSample& sample,
                                       std::span<const std::uint32_t> folds,
                                       const std::vector<bool>& is_known)
    : set_(set), rows_(sample.rows), members_(set.context().system.members) {
  const RowNumbers& rows = sample.rows;
  const Frame& features = set.frame(features_frame);
  validation_.features =
      picked_rows(std::span(features.values, set.rows() * features.width), features.width, rows);
  validation_.folds = picked(folds, rows);
  validation_.labels = picked(set.labels(), rows);
  validation_.row_weights = multiplied(picked(set.row_weights(), rows), sample.factors);
  validation_.score_weights = multiplied(picked(set.source().weights, rows), sample.factors);
  validation_.rule = set.source().rule.part(rows);
  validation_.is_known = picked(is_known, rows);
  validation_.votes.assign(rows.size() * members_, MOOT_NO_VOTE);
  validation_.degrees.assign(validation_.votes.size(), zero_degrees());
}

void ValidationRecorder::keep(const Learner& learner, std::vector<double> storage) {
  const std::scoped_lock lock(memory_mutex_);
  learner.share_tables(validation_.memory);
  validation_.memory.push_back(std::make_shared<std::vector<double>>(std::move(storage)));
}

void ValidationRecorder::record_copy(const Learner& copy, std::size_t first_member,
                                     const RowNumbers& test, std::size_t earlier) {
  RowNumbers rows;
  auto next = test.begin();
  for (std::uint32_t i = 0; i < rows_.size(); ++i) {
    while (next != test.end() && *next < rows_[i]) ++next;
    if (next != test.end() && *next == rows_[i]) rows.push_back(i);
  }
  TeamOutputs out = set_.answers_of(copy, picked(rows_, rows));
  const std::size_t count = copy.members();
  if (earlier > 0) {
    const DegreeShape shape = set_.context().degree_shape();
    std::vector<double> means(out.votes.size() * shape.width);
    for (std::size_t i = 0; i < out.votes.size(); ++i) {
      const double* before =
          validation_.degrees[rows[i / count] * members_ + first_member + i % count];
      double* mean = &means[i * shape.width];
      for (std::size_t k = 0; k < shape.width; ++k)
        mean[k] = (earlier * before[k] + out.degrees[i][k]) / (earlier + 1);
      out.votes[i] = normalise({mean, shape.classes}, nullptr);
      out.degrees[i] = mean;
    }
    out.storage = std::move(means);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t cell = rows[i] * members_ + first_member;
    std::copy_n(&out.votes[i * count], count, &validation_.votes[cell]);
    std::copy_n(&out.degrees[i * count], count, &validation_.degrees[cell]);
  }
  keep(copy, std::move(out.storage));
}

void ValidationRecorder::record_all_rows(const std::vector<Answering>& learners) {
  const DegreeShape shape = set_.context().degree_shape();
  const std::size_t width = shape.width;
  std::vector<double*> storages;
  for (const Answering& answering : learners) {
    std::vector<double> storage(rows_.size() * answering.learner.stored_members() * width);
    storages.push_back(storage.data());
    keep(answering.learner, std::move(storage));
  }
  const FramedRows input =
      set_.input(rows_.size() == set_.rows() ? RowRange{0, rows_.size()} : RowRange::of(rows_));
  // Members such as trees grow with the rows, and each is fetched from memory once per task. So
  // tasks grow too, between these bounds.
  const std::size_t rows_per_task = std::clamp<std::size_t>(rows_.size() / 32, 768, 8192);
  parallel_chunks(rows_.size(), rows_per_task, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < learners.size(); ++i) {
      const auto& [learner, first_member, fitted] = learners[i];
      std::int32_t* const votes = &validation_.votes[first * members_ + first_member];
      const double** const degrees = &validation_.degrees[first * members_ + first_member];
      AnswerSink sink{votes, degrees, members_,
                      storages[i] + first * learner.stored_members() * width, shape};
      learner.answer(input.part(first, count), sink);
      for (std::size_t m = 0; m < fitted.size(); ++m) {
        for (std::size_t r = 0; r < count && !fitted[m].drawn.empty(); ++r) {
          const bool drawn = fitted[m].drawn[rows_[first + r]];
          const std::size_t cell = r * members_ + m;
          votes[cell] = drawn ? MOOT_NO_VOTE : votes[cell];
          degrees[cell] = drawn ? zero_degrees() : degrees[cell];
        }
      }
    }
  });
}

}  // namespace moot
