#include "system/model/tickets.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"

namespace moot {

Pending& Tickets::draft() {
  if (spare_.empty()) spare_.push_back(std::make_unique<Pending>());
  return *spare_.back();
}

Ticket Tickets::issue() {
  entries_.push_back({++steps_, std::move(spare_.back())});
  spare_.pop_back();
  ++open_;
  expire();
  return steps_;
}

std::size_t Tickets::position(Ticket ticket) const {
  return std::ranges::lower_bound(entries_, ticket, {}, &Entry::ticket) - entries_.begin();
}

Pending* Tickets::find(Ticket ticket) const {
  const std::size_t at = position(ticket);
  return at < entries_.size() && entries_[at].ticket == ticket ? entries_[at].pending.get()
                                                               : nullptr;
}

void Tickets::close(Ticket ticket) { close_at(position(ticket)); }

void Tickets::close_at(std::size_t position) {
  spare_.push_back(std::move(entries_[position].pending));
  --open_;
  if (entries_.size() > 2 * open_) {
    std::erase_if(entries_, [](const Entry& entry) { return !entry.pending; });
    oldest_ = 0;
  }
}

void Tickets::expire() {
  for (; open_ > limit_; ++expired_) {
    while (!entries_[oldest_].pending) ++oldest_;
    close_at(oldest_);
  }
}

void Tickets::set_limit(std::size_t limit) {
  if (limit == 0) fail<WrongCall>("the limit on open tickets must be at least 1");
  limit_ = limit;
  expire();
}

void Tickets::state(Archive& archive, const Team& team) {
  std::uint64_t count = open_;
  archive(limit_, steps_, expired_, count);
  if (!archive.loading()) {
    for (Entry& entry : entries_) {
      if (entry.pending) archive(entry.ticket, *entry.pending);
    }
    return;
  }
  archive.require(limit_ > 0 && steps_ < std::uint64_t{1} << 62);
  const std::size_t members = team.members();
  const std::size_t classes = team.classes.size();
  const std::size_t columns = team.learns_from_columns() ? team.encoder.schema.inputs.size() : 0;
  for (Ticket previous = 0; open_ < count; ++open_) {
    Entry& entry = entries_.emplace_back(Entry{0, std::make_unique<Pending>()});
    Pending& row = *entry.pending;
    archive(entry.ticket, row);
    const std::size_t known = row.probabilities.size();
    row.widen(columns);
    archive.require(
        entry.ticket > previous && entry.ticket <= steps_ &&
        row.features.size() == team.features() && row.values.size() == columns &&
        row.texts.size() == columns && row.votes.size() == members && known >= 2 &&
        known <= classes &&
        std::ranges::all_of(row.features, [](double value) { return std::isfinite(value); }) &&
        std::ranges::all_of(row.votes, [&](std::int32_t vote) {
          return vote >= -1 && vote < static_cast<std::int32_t>(known);
        }));
    row.degrees.settle(archive, row.votes, known * team.degree_shape().width / classes);
    previous = entry.ticket;
  }
}

}  // namespace moot
