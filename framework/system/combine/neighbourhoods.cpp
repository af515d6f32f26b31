#include "system/combine/neighbourhoods.hpp"

#include <algorithm>
#include <tuple>

#include "core/base/fail.hpp"

namespace moot {

void Neighbourhoods::Record::mark(std::size_t slot, std::size_t count, std::size_t members) {
  hits.resize(votes.size());
  std::int32_t signs = 0;
  for (std::size_t r = slot; r < slot + count; ++r) {
    const std::int32_t label = labels[r];
    const std::int32_t* __restrict vote = &votes[r * members];
    std::uint8_t* __restrict hit = &hits[r * members];
    for (std::size_t m = 0; m < members; ++m) {
      hit[m] = vote[m] == label ? 1 : 0;
      signs |= vote[m];
    }
  }
  complete = complete && signs >= 0;
}

void Neighbourhoods::Record::put(std::size_t slot, const moot_block& block, std::size_t first,
                                 std::size_t count) {
  labels.resize(std::max(labels.size(), slot + count));
  votes.resize(labels.size() * block.members);
  std::copy_n(block.labels + first, count, labels.data() + slot);
  std::copy_n(block.votes + first * block.members, count * block.members,
              votes.data() + slot * block.members);
  if (block.row_weights != nullptr || !row_weights.empty()) {
    row_weights.resize(labels.size(), 1);
    for (std::size_t i = 0; i < count; ++i)
      row_weights[slot + i] = block.row_weights ? block.row_weights[first + i] : 1;
  }
  mark(slot, count, block.members);
}

void Neighbourhoods::Record::state(Archive& archive, std::size_t members, std::size_t classes) {
  std::vector<std::int16_t> short_votes(votes.begin(), votes.end());
  archive(labels, short_votes);
  if (archive.version() > 1) archive(row_weights);
  if (!archive.loading()) return;
  votes.assign(short_votes.begin(), short_votes.end());
  const auto within = [&](const std::vector<std::int32_t>& values, std::int32_t low) {
    return std::ranges::all_of(values, [&](std::int32_t value) {
      return value >= low && value < static_cast<std::int32_t>(classes);
    });
  };
  archive.require(votes.size() == labels.size() * members && within(labels, 0) &&
                  within(votes, MOOT_NO_VOTE) &&
                  (row_weights.empty() || row_weights.size() == labels.size()));
  mark(0, labels.size(), members);
}

std::uint32_t Neighbourhoods::request(const moot_neighbourhood& wanted) {
  if (wanted.k == 0) fail("a neighbourhood needs k >= 1");
  if (wanted.balanced != 0 && wanted.window != 0) fail("'balanced' does not work with 'window'");
  auto search = std::ranges::find_if(searches_, [&](const Search& known) {
    return known.how.metric == wanted.metric && known.how.window == wanted.window &&
           known.how.balanced == wanted.balanced &&
           (wanted.balanced == 0 || known.how.k == wanted.k);
  });
  if (search == searches_.end()) search = searches_.insert(search, Search{wanted});
  search->how.k = std::max(search->how.k, wanted.k);
  const Request request{static_cast<std::size_t>(search - searches_.begin()), wanted.k};
  const std::size_t id = std::ranges::find(requests_, request) - requests_.begin();
  if (id == requests_.size()) requests_.push_back(request);
  return id;
}

void Neighbourhoods::create_finders(const InstanceSetup& setup, std::uint64_t seed) {
  if (!setup.system->has_own_neighbourhood()) return;
  for (Search& search : searches_) {
    search.finder = std::make_unique<NeighbourFinder>(setup, seed);
    search.finder->require_metric(search.how.metric);
    if (search.how.window != 0) search.finder->require_window();
  }
}

std::vector<Instance*> Neighbourhoods::instances() const {
  std::vector<Instance*> all;
  for (const Search& search : searches_) {
    if (search.finder) all.push_back(&search.finder->instance());
  }
  return all;
}

void Neighbourhoods::build(const moot_block& validation) {
  validation_rows_ = validation.rows;
  for (Search& search : searches_) {
    const std::size_t window = search.how.window;
    const std::size_t count = window != 0 ? std::min(window, validation.rows) : validation.rows;
    const std::size_t first = validation.rows - count;
    const moot_block held = unlabelled_part(validation, first, count);
    if (search.finder) search.finder->fit(validation, first);
    if (search.finder && !search.is_by_plugin()) search.points = search.finder->place(held);
    if (window != 0) {
      if (!search.is_by_plugin()) {
        search.indexes.emplace_back(
            moot_index_shape{count, search.width(validation.features), window}, search.how.metric,
            search.finder ? search.points.data() : held.values);
      }
      search.points = {};
      search.recent.put(0, validation, first, count);
      continue;
    }
    if (validation.rows < search.how.k) {
      warn(
          fmt::format("there are fewer than k = {} validation rows; a neighbourhood is all of them",
                      search.how.k));
    }
    if (!search.finder && features_.empty())
      features_.assign(validation.values, validation.values + count * validation.features);
    if (record_.labels.empty()) record_.put(0, validation, 0, count);
    index_validation(search, validation.features);
  }
}

void Neighbourhoods::index_validation(Search& search, std::size_t features) const {
  if (search.is_by_plugin()) return;
  const std::size_t rows = record_.labels.size();
  const std::size_t width = search.width(features);
  const double* all = search.finder ? search.points.data() : features_.data();
  if (search.how.balanced == 0) {
    search.indexes.emplace_back(moot_index_shape{rows, width, 0}, search.how.metric, all);
    return;
  }
  for (std::uint32_t r = 0; r < rows; ++r) {
    const auto label = static_cast<std::size_t>(record_.labels[r]);
    search.rows_of_class.resize(std::max(search.rows_of_class.size(), label + 1));
    search.rows_of_class[label].push_back(r);
  }
  std::erase(search.rows_of_class, std::vector<std::uint32_t>());
  // One metric for all classes, or their distances could not be compared.
  const DistanceMetric metric(search.how.metric, {all, rows, width});
  for (const auto& members : search.rows_of_class) {
    std::vector<double> points;
    for (const std::uint32_t r : members)
      points.insert(points.end(), all + r * width, all + (r + 1) * width);
    search.indexes.emplace_back(moot_index_shape{members.size(), width, 0}, metric, points.data());
  }
}

void Neighbourhoods::search_balanced(const Search& search, const moot_block& block,
                                     const double* queries, FoundNeighbours& found) const {
  struct Candidate {
    std::size_t turn;
    double distance;
    std::uint32_t row;
  };
  std::vector<std::vector<Candidate>> candidates(block.rows);
  for (std::size_t c = 0; c < search.indexes.size(); ++c) {
    const std::size_t k = std::min(found.k + 1, search.rows_of_class[c].size());
    std::vector<std::uint32_t> slots(block.rows * k);
    std::vector<double> distances(slots.size());
    search.indexes[c].search(queries, block.rows, k, nullptr, slots.data(), distances.data());
    for (std::size_t r = 0; r < block.rows; ++r) {
      for (std::size_t i = r * k, turn = 0; i < (r + 1) * k; ++i) {
        const std::uint32_t row = search.rows_of_class[c][slots[i]];
        if (block.numbers == nullptr || row != block.numbers[r]) {
          candidates[r].push_back({turn++, distances[i], row});
        }
      }
    }
  }
  // A plugin's search knows nothing of classes, so it ranks all the rows.
  const std::size_t points = record_.labels.size();
  for (std::size_t r = 0; r < block.rows && search.is_by_plugin(); ++r) {
    const Scratch<std::uint32_t> slots(block.numbers != nullptr ? points - 1 : points);
    const Scratch<double> distances(slots.size());
    search.finder->search(unlabelled_part(block, r, 1), points, slots.size(),
                          block.numbers != nullptr ? block.numbers + r : nullptr, slots.data(),
                          distances.data());
    std::vector<std::size_t> turns(block.classes);
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const std::size_t turn = turns[record_.labels[slots[i]]]++;
      if (turn < found.k) candidates[r].push_back({turn, distances[i], slots[i]});
    }
  }
  for (std::size_t r = 0; r < block.rows; ++r) {
    std::vector<Candidate>& list = candidates[r];
    std::ranges::sort(list, {},
                      [](const auto& c) { return std::tuple(c.turn, c.distance, c.row); });
    list.resize(found.k);
    std::ranges::sort(list, {}, [](const auto& c) { return std::tuple(c.distance, c.row); });
    for (std::size_t i = 0; i < found.k; ++i) {
      found.rows[r * found.k + i] = list[i].row;
      found.distances[r * found.k + i] = list[i].distance;
    }
  }
}

void Neighbourhoods::run_search(std::size_t number, const moot_block& block,
                                FoundNeighbours& found) const {
  const Search& search = searches_[number];
  const std::size_t points = (search.how.window != 0 ? search.recent : record_).labels.size();
  std::vector<std::uint32_t> own_slots;
  if (block.numbers != nullptr) {
    // While fitting, a window holds the last validation rows; earlier rows get no valid slot.
    const std::size_t skipped = search.how.window != 0 ? validation_rows_ - points : 0;
    for (std::size_t r = 0; r < block.rows; ++r) own_slots.push_back(block.numbers[r] - skipped);
  }
  found.k = std::min(search.how.k, points - (points > 0 && block.numbers != nullptr ? 1 : 0));
  found.rows.resize(block.rows * found.k);
  found.distances.resize(found.rows.size());
  const std::uint32_t* excluded = block.numbers != nullptr ? own_slots.data() : nullptr;
  const bool is_placed = search.finder && !search.is_by_plugin();
  const std::vector<double> placed =
      is_placed ? search.finder->place(block) : std::vector<double>();
  const double* queries = is_placed ? placed.data() : block.values;
  if (search.how.balanced != 0) {
    search_balanced(search, block, queries, found);
  } else if (search.is_by_plugin()) {
    search.finder->search(block, points, found.k, excluded, found.rows.data(),
                          found.distances.data());
  } else {
    search.indexes[0].search(queries, block.rows, found.k, excluded, found.rows.data(),
                             found.distances.data());
  }
  found.searched = true;
}

moot_neighbours Neighbourhoods::find(const moot_block& block, std::uint32_t id,
                                     std::vector<FoundNeighbours>& cache,
                                     std::span<const FoundNeighbours* const> searched) const {
  if (id >= requests_.size()) fail("no neighbourhood has the id {}", id);
  if (cache.size() < searches_.size()) cache.resize(searches_.size());
  const Search& search = searches_[requests_[id].search];
  const Record& record = search.how.window != 0 ? search.recent : record_;
  const std::size_t number = requests_[id].search;
  if (searched.empty() && !cache[number].searched) run_search(number, block, cache[number]);
  const FoundNeighbours& found = searched.empty() ? cache[number] : *searched[number];
  return {sizeof(moot_neighbours),
          std::min(requests_[id].k, found.k),
          found.k,
          found.rows.data(),
          found.distances.data(),
          record.labels.data(),
          record.votes.data(),
          record.hits.data(),
          record.complete ? 1U : 0U,
          record.row_weights.empty() ? nullptr : record.row_weights.data()};
}

void Neighbourhoods::learn(const moot_block& row) {
  for (Search& search : searches_) {
    if (search.how.window == 0) continue;
    std::size_t slot = search.recent.labels.size();
    if (search.is_by_plugin()) {
      if (slot == search.how.window)
        slot = std::exchange(search.oldest, (search.oldest + 1) % slot);
      search.finder->put(row, slot);
    } else {
      slot = search.indexes[0].add(search.finder ? search.finder->place(row).data() : row.values);
    }
    search.recent.put(slot, row, 0, 1);
  }
}

void Neighbourhoods::forget_member(std::size_t member, std::size_t members) {
  for (Search& search : searches_) {
    Record& recent = search.recent;
    for (std::size_t i = member; i < recent.votes.size(); i += members)
      recent.votes[i] = MOOT_NO_VOTE;
    recent.mark(0, recent.labels.size(), members);
  }
}

void Neighbourhoods::state(Archive& archive, std::size_t features, std::size_t members,
                           std::size_t classes) {
  archive(features_);
  record_.state(archive, members, classes);
  for (Search& search : searches_) {
    if (search.finder) archive(search.finder->instance(), search.points, search.oldest);
    const std::size_t width = search.is_by_plugin() ? 0 : search.width(features);
    if (search.how.window == 0) {
      const std::vector<double>& points = search.finder ? search.points : features_;
      archive.require(points.size() == record_.labels.size() * width);
      if (archive.loading()) index_validation(search, features);
      continue;
    }
    archive(search.indexes);
    search.recent.state(archive, members, classes);
    const std::size_t held = search.recent.labels.size();
    archive.require(search.indexes.size() == (search.is_by_plugin() ? 0 : 1) &&
                    held <= search.how.window && search.oldest < search.how.window);
    for (const PointIndex& index : search.indexes) {
      const moot_index_shape shape = index.shape();
      archive.require(shape.columns == width && shape.window == search.how.window &&
                      shape.points == held);
    }
  }
}

}  // namespace moot
