#include "system/model/labelled_window.hpp"

#include <cmath>

namespace moot {

void LabelledWindow::append(const BlockRows& rows, std::size_t r) {
  const std::size_t members = team_.members();
  const std::size_t features = team_.features();
  const std::size_t width = team_.degree_shape().width;
  Row row;
  // The oldest row's memory serves the newest.
  if (rows_.size() >= combiner_.system().window) {
    row = std::move(rows_.front());
    rows_.pop_front();
  }
  row.features.assign(rows.features + r * features, rows.features + (r + 1) * features);
  row.votes.assign(rows.votes + r * members, rows.votes + (r + 1) * members);
  row.degrees.resize(members * width);
  for (std::size_t m = 0; m < members; ++m)
    std::copy_n(rows.degrees[r * members + m], width, &row.degrees[m * width]);
  row.label = rows.labels[r];
  row.weight = rows.row_weights != nullptr ? rows.row_weights[r] : 1;
  rows_.push_back(std::move(row));
}

void LabelledWindow::start_from(const Validation& validation) {
  RowNumbers order = first_rows(validation.rows());
  if (const std::vector<double>& times = validation.rule.times; !times.empty())
    std::ranges::stable_sort(order, {}, [&](std::uint32_t r) { return times[r]; });
  const BlockRows rows = rows_of(validation, nullptr);
  for (const std::uint32_t r :
       std::span(order).last(std::min(order.size(), combiner_.system().window)))
    append(rows, r);
  is_whole_ = true;
}

void LabelledWindow::add(const BlockRows& row) {
  append(row, 0);
  stream_rows_ = std::min(stream_rows_ + 1, rows_.size());
  ++rows_since_refit_;
  is_whole_ = is_whole_ || rows_.size() == combiner_.system().window;
}

void LabelledWindow::forget_newest(std::size_t first, std::size_t count) {
  const std::size_t width = team_.degree_shape().width;
  std::fill_n(&rows_.back().votes[first], count, MOOT_NO_VOTE);
  std::fill_n(&rows_.back().degrees[first * width], count * width, 0.0F);
}

void LabelledWindow::widen(Row& row) const {
  const auto [classes, width] = team_.degree_shape();
  const std::size_t runs = team_.members() * width / classes;
  const std::size_t known = row.degrees.size() / runs;
  if (known == classes) return;
  std::vector<float> wider(runs * classes);
  for (std::size_t i = 0; i < runs; ++i)
    std::copy_n(&row.degrees[i * known], known, &wider[i * classes]);
  row.degrees = std::move(wider);
}

void LabelledWindow::replace_members(std::size_t first, std::size_t count,
                                     const Validation& answers) {
  const std::size_t width = team_.degree_shape().width;
  const std::size_t unanswered = rows_.size() - answers.votes.size() / count;
  for (std::size_t r = 0; r < rows_.size(); ++r) {
    Row& row = rows_[r];
    widen(row);
    for (std::size_t m = 0; m < count; ++m) {
      const bool is_answered = r >= unanswered;
      const std::size_t cell = is_answered ? (r - unanswered) * count + m : 0;
      row.votes[first + m] = is_answered ? answers.votes[cell] : MOOT_NO_VOTE;
      std::copy_n(is_answered ? answers.degrees[cell] : zero_degrees(), width,
                  &row.degrees[(first + m) * width]);
    }
  }
  has_new_members_ = true;
}

Validation LabelledWindow::as_validation() {
  const auto degrees = std::make_shared<std::vector<double>>();
  Validation all{.memory = {degrees}};
  for (Row& row : rows_) {
    widen(row);
    all.features.insert(all.features.end(), row.features.begin(), row.features.end());
    all.votes.insert(all.votes.end(), row.votes.begin(), row.votes.end());
    degrees->insert(degrees->end(), row.degrees.begin(), row.degrees.end());
    all.labels.push_back(row.label);
    all.row_weights.push_back(row.weight);
  }
  for (std::size_t i = 0; i < all.votes.size(); ++i)
    all.degrees.push_back(&(*degrees)[i * team_.degree_shape().width]);
  if (std::ranges::count(all.row_weights, 1.0) == std::ssize(rows_)) all.row_weights.clear();
  return all;
}

void LabelledWindow::refit_if_due() {
  // A young window is refitted as often, for its size, as a full one.
  const SystemSpec& system = combiner_.system();
  const bool has_moved = system.window_step > 0 &&
                         rows_since_refit_ * system.window >= system.window_step * rows_.size();
  if (!is_whole_ || (!has_new_members_ && !has_moved)) return;
  combiner_.refit(as_validation());
  rows_since_refit_ = 0;
  has_new_members_ = false;
}

void LabelledWindow::state(Archive& archive) {
  std::size_t count = rows_.size();
  archive(count, stream_rows_, rows_since_refit_, has_new_members_, is_whole_);
  archive.require(count <= combiner_.system().window && stream_rows_ <= count);
  const auto [classes, width] = team_.degree_shape();
  const std::size_t runs = team_.members() * width / classes;
  const auto is_class = [count = std::ssize(team_.classes)](std::int32_t k) {
    return k >= MOOT_NO_VOTE && k < count;
  };
  for (std::size_t r = 0; r < count; ++r) {
    Row& row = archive.loading() ? rows_.emplace_back() : rows_[r];
    archive(row);
    archive.require(row.features.size() == team_.features() && are_finite(row.features) &&
                    row.votes.size() == team_.members() &&
                    std::ranges::all_of(row.votes, is_class) && row.label >= 0 &&
                    is_class(row.label) && row.weight >= 0 && std::isfinite(row.weight) &&
                    !row.degrees.empty() && row.degrees.size() % runs == 0 &&
                    row.degrees.size() <= runs * classes &&
                    std::ranges::all_of(row.degrees, [](float degree) { return degree >= 0; }));
  }
}

}  // namespace moot
