#include "live/stream/warm_up.hpp"

#include <numeric>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/config/spec.hpp"
#include "data/column_choices.hpp"
#include "data/labels.hpp"

namespace moot {

std::size_t warm_up_length(std::span<const System> systems, const StreamOptions& options) {
  constexpr std::size_t default_length = 200;
  const bool needs_rows = std::ranges::any_of(
      systems, [](const System& system) { return system.spec().trains_on_main_data(); });
  return options.warmup.value_or(needs_rows ? default_length : 0);
}

WarmUp::WarmUp(const StreamOptions& options)
    : max_pending_(options.max_pending.value_or(limits::open_tickets)) {
  if (share_a_value(options.classes)) label_type_ = LabelType::text;
  for (const std::string& label : options.classes) {
    if (class_of(label) < 0) classes_.push_back(label);
  }
  counts_.resize(classes_.size());
}

std::int32_t WarmUp::class_of(std::string_view label) const {
  const std::int32_t k = find_same_class(classes_, label);
  return k >= 0 && label_type_ == LabelType::text && classes_[k] != label ? -1 : k;
}

std::span<const double> WarmUp::shares() {
  shares_ = counts_;
  const double total = std::accumulate(counts_.begin(), counts_.end(), 0.0);
  for (double& share : shares_) share = total > 0 ? share / total : 1.0 / classes_.size();
  return shares_;
}

void WarmUp::add(KeptRow row, std::string_view label, double row_weight) {
  if (class_of(label) < 0) {
    if (classes_.size() >= limits::classes)
      fail("the class '{}' is past the limit of {} classes", label, limits::classes);
    classes_.emplace_back(label);
    counts_.push_back(0);
  }
  examples_.push_back(std::move(row));
  counts_[labels_.emplace_back(class_of(label))] += weights_.emplace_back(row_weight);
}

Dataset WarmUp::dataset(const NamedRow& row, bool adapts) const {
  Dataset data{
      .source = "the warm-up", .classes = classes_, .labels = labels_, .label_type = label_type_};
  data.columns = examples_.empty() ? columns_of(std::vector{KeptRow(row)}) : columns_of(examples_);
  if (std::ranges::count(weights_, 1.0) < std::ssize(weights_)) data.weights = weights_;
  data.target_position = data.columns.size();
  while (std::ranges::count(data.columns, data.target, &Column::name) > 0) data.target += '_';
  std::vector<std::string> keep;
  for (Column& column : data.columns) {
    if (!examples_.empty()) break;
    column.values.clear();
    keep.push_back(column.name);
  }
  if (adapts && !examples_.empty()) keep = growing_columns(data);
  settle(data, keep);
  return data;
}

void WarmUp::drop_examples() {
  examples_ = {};
  labels_ = {};
  weights_ = {};
}

std::int64_t WarmUp::issue(KeptRow row) {
  waiting_[--last_ticket_] = {std::move(row)};
  if (waiting_.size() > max_pending_) close(waiting_.rbegin()->first);
  return last_ticket_;
}

const KeptRow* WarmUp::find(std::int64_t ticket) const {
  const auto found = waiting_.find(ticket);
  return found != waiting_.end() ? &found->second.row : nullptr;
}

std::int64_t WarmUp::ticket_of(std::string_view id) const {
  const auto found = ticket_of_id_.find(id);
  return found != ticket_of_id_.end() ? found->second : 0;
}

void WarmUp::await(std::int64_t ticket, std::string_view id) {
  if (!waiting_.contains(ticket) || id.empty() || ticket_of(id) == ticket) return;
  close(ticket_of(id));
  ticket_of_id_.erase(std::exchange(waiting_[ticket].id, id));
  ticket_of_id_.emplace(id, ticket);
}

void WarmUp::weigh(std::int64_t ticket, double row_weight) {
  if (waiting_.contains(ticket)) waiting_[ticket].weight = row_weight;
}

void WarmUp::close(std::int64_t ticket) {
  if (const auto closed = waiting_.extract(ticket)) ticket_of_id_.erase(closed.mapped().id);
}

void WarmUp::state(Archive& archive) {
  std::size_t open = waiting_.size();
  archive(classes_, examples_, labels_, last_ticket_, label_type_, open);
  // Version 1 had no weights.
  const bool has_weights = archive.version() > 1;
  has_weights ? archive(weights_) : weights_.assign(labels_.size(), 1);
  if (!archive.loading()) {
    for (auto& [key, waiting] : waiting_) {
      std::int64_t ticket = key;
      archive(ticket, waiting.row, waiting.id, waiting.weight);
    }
    return;
  }
  archive.require(labels_.size() == examples_.size() && weights_.size() == labels_.size() &&
                  last_ticket_ <= 0 && label_type_ <= LabelType::boolean &&
                  last_ticket_ > INT64_MIN / 2);
  counts_.assign(classes_.size(), 0);
  for (std::size_t r = 0; r < labels_.size(); ++r) {
    archive.require(static_cast<std::size_t>(labels_[r]) < classes_.size());
    counts_[labels_[r]] += weights_[r];
  }
  for (std::size_t i = 0; i < open; ++i) {
    std::int64_t ticket = 0;
    std::string id;
    archive(ticket);
    archive(waiting_[ticket].row, id);
    if (has_weights) archive(waiting_[ticket].weight);
    await(ticket, id);
  }
}

}  // namespace moot
