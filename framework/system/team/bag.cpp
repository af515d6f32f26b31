#include "system/team/bag.hpp"

namespace moot {

void cut_at_common_length(const Learners& copies) {
  std::vector<std::span<const double>> curves;
  for (const auto& copy : copies) curves.push_back(copy->stopping_curve());
  const std::size_t steps = common_length(curves);
  for (std::size_t i = 0; i < copies.size(); ++i) copies[i]->cut(curves[i].empty() ? 0 : steps);
}

void Bag::answer(const FramedRows& input, AnswerSink& sink) const {
  const std::size_t rows = input.rows.count;
  const std::size_t count = members();
  const auto [classes, width] = sink.shape;
  const Scratch<TeamOutputs> outputs(1);
  // This counts the copies that have answered, for each member and row.
  const Scratch<double> answering(count * rows, 0.0);
  for (const auto& copy : parts_) {
    AnswerSink own = outputs[0].open(rows, count, copy->stored_members(), sink.shape);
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

}  // namespace moot
