#include "study/studies/row_traits.hpp"

#include "data/labels.hpp"
#include "study/studies/importance.hpp"
#include "system/neighbours/index.hpp"
#include "system/predictions/row_copy.hpp"

namespace moot {
namespace {

constexpr std::size_t hardness_neighbours = 7;
constexpr std::size_t disagreement_tenths = 5;
constexpr std::size_t distance_bins = 5;

char digit_of(std::size_t bin) { return static_cast<char>('0' + bin); }

std::vector<double> prepared(const Team& team, const Rows& rows) {
  FrameBuffers buffers;
  std::size_t unseen = 0;
  team.encoder.encode(rows, team.classes.size(), buffers, unseen);
  return std::move(buffers.features[0]);
}

}  // namespace

void RowOutcomes::add(std::span<const std::int32_t> votes, bool is_right) {
  hits += is_right ? '1' : '0';
  if (votes.size() < 2) return;
  std::map<std::int32_t, std::size_t> counts;
  std::size_t voters = 0;
  std::size_t most = 0;
  for (const std::int32_t vote : votes) {
    if (vote == MOOT_NO_VOTE) continue;
    ++voters;
    most = std::max(most, ++counts[vote]);
  }
  const std::size_t tenths = voters == 0 ? 0 : (10 * (voters - most) + voters - 1) / voters;
  disagreement += digit_of(std::min(tenths, disagreement_tenths));
}

std::vector<double> features_of(const FittedSystem& fitted, const RowNumbers& places) {
  return prepared(team_of(fitted.model),
                  RowCopy(fitted.model.schema(), fitted.test_rows, places).rows());
}

RowTraits traits_of(const FittedSystem& fitted, const Split& split, const RowNumbers& places) {
  constexpr std::size_t most_rows = 10'000;
  constexpr std::size_t most_cells = 20'000'000;
  const Team& team = team_of(fitted.model);
  const std::size_t width = team.features();
  if (width == 0 || places.size() * width > most_cells) return {};
  const Dataset& data = *split.training.data;
  const RowNumbers known =
      picked(split.training.numbers,
             some_rows(split.training.size(), std::min(most_rows, most_cells / width), split.seed));
  const std::size_t k = hardness_neighbours;
  if (known.size() < k) return {};
  const PointIndex index({known.size(), width, 0}, MOOT_EUCLIDEAN,
                         prepared(team, BoundRows(data, team.encoder.schema, known).rows()).data());
  std::vector<std::uint32_t> slots(places.size() * k);
  std::vector<double> distances(slots.size());
  index.search(features_of(fitted, places).data(), places.size(), k, nullptr, slots.data(),
               distances.data());

  std::vector<std::int32_t> model_class;
  model_class.reserve(data.classes.size());
  for (const std::string& label : data.classes)
    model_class.push_back(find_class(team.classes, label));
  std::vector<double> nearest(places.size());
  for (std::size_t r = 0; r < places.size(); ++r) nearest[r] = distances[r * k];
  std::ranges::sort(nearest);
  RowTraits traits;
  for (std::size_t r = 0; r < places.size(); ++r) {
    const auto is_of_other_class = [&](std::uint32_t slot) {
      return model_class[data.labels[known[slot]]] != fitted.test_labels[places[r]];
    };
    traits.hardness +=
        digit_of(std::ranges::count_if(std::span(slots).subspan(r * k, k), is_of_other_class));
    const std::size_t rank = std::ranges::lower_bound(nearest, distances[r * k]) - nearest.begin();
    traits.distance += digit_of(rank * distance_bins / nearest.size());
  }
  return traits;
}

void Contrast::add(const RowTraits& traits, const RowOutcomes& system,
                   const RowOutcomes& baseline) {
  constexpr std::size_t bins[] = {disagreement_tenths + 1, hardness_neighbours + 1, distance_bins};
  // A single classifier has no members to disagree.
  const RowBins* of_trait[] = {
      system.disagreement.empty() ? &baseline.disagreement : &system.disagreement, &traits.hardness,
      &traits.distance};
  for (std::size_t r = 0; r < std::min(system.hits.size(), baseline.hits.size()); ++r) {
    const auto count = [&](Count& sum) {
      ++sum.rows;
      sum.mended += system.hits[r] > baseline.hits[r] ? 1 : 0;
      sum.spoiled += system.hits[r] < baseline.hits[r] ? 1 : 0;
    };
    count(all_);
    for (std::size_t t = 0; t < by_trait_.size(); ++t) {
      if (r >= of_trait[t]->size()) continue;
      by_trait_[t].resize(bins[t]);
      count(by_trait_[t].at((*of_trait[t])[r] - '0'));
    }
  }
}

Json Contrast::json(const std::string& baseline) const {
  constexpr const char* keys[] = {"disagreement", "hardness", "distance"};
  const auto counts = [](const Count& sum) {
    return Json{{"rows", sum.rows}, {"mended", sum.mended}, {"spoiled", sum.spoiled}};
  };
  Json json = {{"against", baseline}};
  json.update(counts(all_));
  for (std::size_t t = 0; t < by_trait_.size(); ++t) {
    for (const Count& bin : by_trait_[t]) json[keys[t]].push_back(counts(bin));
  }
  return json;
}

}  // namespace moot
