// The evidence is that of the nearest neighbour. Each of some rows is given the label of the
// nearest row of its own entity, and that of the nearest row of any other. If the first is right
// far more often, the rows of an entity give each other away.
#include "data/splitting/entities.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "core/base/parallel.hpp"
#include "data/cells.hpp"
#include "data/derived_columns.hpp"
#include "data/numbers.hpp"
#include "data/sparse_text.hpp"
#include "data/units.hpp"
#include "moot/sdk/random.hpp"

namespace moot {
namespace {

/// The rows of each value. Empty unless the column has many values, and most rows share theirs.
std::vector<RowNumbers> rows_by_entity(const Column& column, std::size_t least_entities) {
  std::map<double, RowNumbers> by_value;
  std::vector<RowNumbers> entities;
  for (std::uint32_t r = 0; r < column.values.size(); ++r) {
    const double value = column.values[r];
    if (std::isnan(value)) {
      entities.push_back({r});
    } else {
      by_value[value].push_back(r);
    }
  }
  std::size_t alone = entities.size();
  for (auto& [value, rows] : by_value) {
    alone += rows.size() == 1 ? 1 : 0;
    entities.push_back(std::move(rows));
  }
  if (by_value.size() < least_entities || 4 * alone > 3 * column.values.size()) return {};
  return entities;
}

/// Some whole entities, and the nearest neighbours of some of their rows.
class EntitySample {
 public:
  EntitySample(const Dataset& data, const Column& naming, std::vector<RowNumbers> entities) {
    constexpr std::size_t enough_rows = 4000;
    constexpr std::size_t enough_of_one_entity = 100;
    constexpr std::size_t enough_columns = 200;
    constexpr std::size_t enough_trials = 1000;
    Random random(0);
    random.shuffle(entities);
    RowNumbers rows;
    for (std::size_t e = 0; e < entities.size() && rows.size() < enough_rows; ++e) {
      random.shuffle(entities[e]);
      entities[e].resize(std::min(entities[e].size(), enough_of_one_entity));
      rows.insert(rows.end(), entities[e].begin(), entities[e].end());
      entity_.resize(rows.size(), e);
    }
    labels_ = picked(data.labels, rows);
    for (const Column& column : data.columns) {
      if (!column.used || &column == &naming || columns_.size() == enough_columns) continue;
      columns_.push_back({&column, {}});
    }
    parallel_for(columns_.size(), [&](std::size_t c) {
      Cells& cells = columns_[c];
      cells.values = scaled(picked(cells.column->values, rows), cells.is_category());
    });
    const std::size_t step = 1 + rows.size() / enough_trials;
    trials_.resize((rows.size() + step - 1) / step);
    parallel_for(trials_.size(), [&](std::size_t t) { trials_[t] = trial_of(t * step); });
  }

  /// The share of the errors by other entities' rows that a row's own entity avoids; 0 unless that
  /// is more than chance.
  [[nodiscard]] double errors_avoided() const {
    constexpr double standard_errors = 4;
    double mended = 0;
    double spoilt = 0;
    double errors = 0;
    for (const auto& [label, own, other, is_own_nearer] : trials_) {
      if (own < 0 || other < 0) continue;
      errors += other != label ? 1 : 0;
      mended += other != label && own == label ? 1 : 0;
      spoilt += other == label && own != label ? 1 : 0;
    }
    const bool is_clear = mended - spoilt > standard_errors * std::sqrt(mended + spoilt);
    return is_clear ? (mended - spoilt) / errors : 0;
  }

  /// True if the other columns give a row's entity away: its nearest row is mostly of the same one.
  [[nodiscard]] bool are_recognisable() const {
    return 2 * std::ranges::count_if(trials_, &Trial::is_own_nearer) > std::ssize(trials_);
  }

 private:
  /// A row's label, and those of the nearest among the other rows of its entity and among the rows
  /// of other entities; -1 if there is none.
  struct Trial {
    std::int32_t label;
    std::int32_t own;
    std::int32_t other;
    bool is_own_nearer;
  };

  /// The sample's cells of one column, in a form that distances can be measured in.
  struct Cells {
    const Column* column;
    std::vector<float> values;

    [[nodiscard]] bool is_category() const { return column->type == ColumnType::text; }
  };

  /// A number becomes its rank, as a share of the rows. A missing cell is a value of its own.
  static std::vector<float> scaled(const std::vector<double>& values, bool is_category) {
    std::vector<std::pair<double, std::size_t>> sorted(values.size());
    for (std::size_t r = 0; r < values.size(); ++r)
      sorted[r] = {std::isnan(values[r]) ? -HUGE_VAL : values[r], r};
    std::ranges::sort(sorted, [](const auto& a, const auto& b) { return a.first < b.first; });
    const double unit = is_category ? 1 : 1.0 / values.size();
    std::vector<float> ranks(values.size());
    for (std::size_t i = 0, rank = 0; i < sorted.size(); ++i) {
      if (sorted[i].first != sorted[rank].first) rank = i;
      ranks[sorted[i].second] = unit * rank;
    }
    return ranks;
  }

  [[nodiscard]] Trial trial_of(std::size_t row) const {
    // Two categories that differ are as far apart as two numbers are on average.
    constexpr float between_categories = 1.0F / 3;
    std::vector<float> distances(labels_.size());
    for (const Cells& cells : columns_) {
      const std::vector<float>& values = cells.values;
      const float most = cells.is_category() ? between_categories : 1;
      for (std::size_t r = 0; r < values.size(); ++r)
        distances[r] += std::min(most, std::abs(values[r] - values[row]));
    }
    std::pair<float, std::int32_t> own{HUGE_VALF, -1};
    std::pair<float, std::int32_t> other = own;
    for (std::size_t r = 0; r < distances.size(); ++r) {
      auto& nearest = entity_[r] == entity_[row] ? own : other;
      if (r != row && distances[r] < nearest.first) nearest = {distances[r], labels_[r]};
    }
    return {labels_[row], own.second, other.second, own.first < other.first};
  }

  std::vector<std::size_t> entity_;
  std::vector<std::int32_t> labels_;
  std::vector<Cells> columns_;
  std::vector<Trial> trials_;
};

/// How often the class changes from one row of an entity to its next, as a share of how often it
/// would by chance.
double changes_within(const std::vector<RowNumbers>& entities, const Dataset& data) {
  std::vector<double> shares(data.classes.size());
  for (const std::int32_t label : data.labels) shares[label] += 1.0 / data.rows();
  double changes = 0;
  double by_chance = 0;
  for (const RowNumbers& rows : entities) {
    for (std::size_t i = 1; i < rows.size(); ++i) {
      changes += data.labels[rows[i]] != data.labels[rows[i - 1]] ? 1 : 0;
      by_chance += 1 - shares[data.labels[rows[i]]];
    }
  }
  return by_chance > 0 ? changes / by_chance : 1;
}

/// "12.3kg" and "12 kg" are quantities, but "101M" may well be a code.
bool is_plainly_a_quantity(std::string_view cell) {
  const std::optional<Quantity> quantity = quantity_in(cell);
  return quantity && looks_like_number(quantity->count) && cell.find_first_of("., ") != cell.npos;
}

}  // namespace

EntityName entity_name_of(std::string_view column_name) {
  static constexpr std::string_view entities[] = {
      "account",    "animal",      "author",  "client",    "customer",   "device",  "donor",
      "driver",     "employee",    "family",  "household", "individual", "machine", "member",
      "mrn",        "participant", "pat",     "patient",   "person",     "player",  "recording",
      "respondent", "session",     "speaker", "student",   "subj",       "subject", "user",
      "usubj",      "vehicle",     "visitor", "writer"};
  static constexpr std::string_view vague[] = {"case", "name", "pid", "record", "uid"};
  static constexpr std::string_view identifiers[] = {"",    "code", "id", "key", "name",
                                                     "nbr", "no",   "nr", "num", "number"};
  const std::vector<std::string> words = words_of_name(column_name);
  if (words.empty()) return EntityName::none;
  std::string joined;
  for (const std::string& word : words) joined += word;
  const auto is_named = [&](std::string_view entity) {
    return joined.starts_with(entity) &&
           std::ranges::count(identifiers, std::string_view(joined).substr(entity.size())) > 0;
  };
  if (std::ranges::any_of(entities, is_named)) return EntityName::plain;
  const bool has_id = words.back() == "id" || words.back() == "uuid" || words.front() == "id";
  return has_id || std::ranges::any_of(vague, is_named) ? EntityName::vague : EntityName::none;
}

std::optional<Entities> find_entities(const Dataset& data) {
  double most_avoided = 0;
  std::optional<Entities> found;
  for (const Column& column : data.columns) {
    const EntityName name = entity_name_of(column.name);
    if (column.values.size() != data.rows() || name == EntityName::none) continue;
    // An ordinary category, such as a shop, also tells something of the class. So a vague name
    // needs more evidence.
    const bool is_plain = name == EntityName::plain;
    const std::vector<RowNumbers> entities = rows_by_entity(column, is_plain ? 5 : 10);
    if (entities.empty()) continue;
    const double avoided = EntitySample(data, column, entities).errors_avoided();
    if (avoided <= std::max(most_avoided, is_plain ? 0.15 : 0.5)) continue;
    most_avoided = avoided;
    found = {column.name, std::vector<std::int32_t>(data.rows())};
    for (std::size_t e = 0; e < entities.size(); ++e) {
      for (const std::uint32_t r : entities[e]) found->of_row[r] = static_cast<std::int32_t>(e);
    }
  }
  return found;
}

const Column* likely_entity_column(const Dataset& data) {
  // The search for neighbours is slow, so only the columns that part the classes best get one.
  constexpr std::size_t most_searches = 2;
  constexpr std::size_t least_entities = 10;
  const auto is_code = [](double value) { return std::isnan(value) || value == std::floor(value); };
  std::multimap<double, const Column*> by_changes;
  for (const Column& column : data.columns) {
    if (!column.used || column.is_date || column.is_free_text || is_derived(column) ||
        is_sparse_name(column.name) || column.values.size() != data.rows() ||
        !std::ranges::all_of(column.values, is_code) ||
        2 * std::ranges::count_if(column.levels, is_plainly_a_quantity) > std::ssize(column.levels))
      continue;
    const double changes = changes_within(rows_by_entity(column, least_entities), data);
    if (changes < 0.5) by_changes.emplace(changes, &column);
    if (by_changes.size() > most_searches) by_changes.erase(std::prev(by_changes.end()));
  }
  for (const auto& [changes, column] : by_changes) {
    const EntitySample sample(data, *column, rows_by_entity(*column, least_entities));
    // A category that bears on the class passes the first test too. But it has few values, and the
    // other columns do not give it away.
    const bool has_many_names = column->levels.size() * column->levels.size() > data.rows();
    if (sample.errors_avoided() > 0.5 && (has_many_names || sample.are_recognisable()))
      return column;
  }
  return nullptr;
}

}  // namespace moot
