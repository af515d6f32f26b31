#include "team/bag.hpp"

#include "base/parallel.hpp"
#include "data/sampling.hpp"
#include "team/team.hpp"

namespace moot {

std::vector<FittedMember> Bag::fit(const FitJob& job) {
  std::vector<std::vector<FittedMember>> by_copy(parts_.size());
  parallel_for(parts_.size(), [&](std::size_t i) {
    const RowNumbers held_out = rows_in(job.folds, folds_[i]);
    by_copy[i] =
        parts_[i]->fit({job.set, rows_outside(job.folds, folds_[i]), 1 + folds_[i], {}, &held_out});
  });
  std::vector<FittedMember> fitted(members());
  for (std::size_t m = 0; m < fitted.size(); ++m) {
    double total = 0;
    for (const std::vector<FittedMember>& copy : by_copy) total += copy[m].weight;
    fitted[m].weight = total / by_copy.size();
  }
  return fitted;
}

void Bag::answer(const TeamInput& input, AnswerSink& sink) const {
  const std::size_t rows = input.rows.count;
  const std::size_t count = members();
  const std::size_t classes = place_.team.classes.size();
  const std::size_t width = place_.team.degree_width();
  const Scratch<TeamOutputs> outputs(1);
  // For each member and row, how many copies have answered.
  const Scratch<double> answering(count * rows, 0.0);
  for (const auto& copy : parts_) {
    AnswerSink own = outputs[0].open(rows, count, copy->stored_members() * width);
    copy->answer(input, own);
    for (std::size_t m = 0; m < count; ++m) {
      for (std::size_t r = 0; r < rows; ++r) {
        const double* degrees = outputs[0].degrees[r * count + m];
        double* sum = sink.storage + (m * rows + r) * width;
        for (std::size_t k = 0; k < width; ++k) sum[k] += degrees[k];
        answering[m * rows + r] += outputs[0].votes[r * count + m] != MOOT_NO_VOTE ? 1 : 0;
      }
    }
  }
  for (std::size_t m = 0; m < count; ++m, sink.next_member()) {
    for (std::size_t r = 0; r < rows; ++r, sink.storage += width) {
      for (std::size_t k = classes; k < width; ++k)
        sink.storage[k] /= std::max(1.0, answering[m * rows + r]);
      sink.votes[r * sink.stride] = normalise({sink.storage, classes}, nullptr);
      sink.degrees[r * sink.stride] = sink.storage;
    }
  }
}

void Bag::state(Archive& archive) {
  archive(folds_);
  archive.require(!folds_.empty());
  parts_.resize(folds_.size());
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    transfer_learner(archive, parts_[i], {place_.team, place_.member, 1 + std::size_t{folds_[i]}},
                     kind());
    archive.require(parts_[i]->members() == members());
  }
}

}  // namespace moot
