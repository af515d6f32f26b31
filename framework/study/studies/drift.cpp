// The results of `moot drift`. data/drift.hpp has the measure.
#include "moot/host/drift.hpp"

#include <algorithm>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/config/run_record.hpp"
#include "data/drift.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {
namespace {

void require_profile(const Model& model, const std::string& name) {
  const auto has_profile = [](const Schema::Input& input) { return input.profile != nullptr; };
  if (std::ranges::any_of(model.schema().inputs, has_profile)) return;
  fail(
      "{}: has no profile of its columns, since it was fitted before release 1.2 or on no rows; "
      "fit it again",
      name);
}

/// At each cut, the shares of training's numbers and of the new ones that lie below it.
Json curve_json(const ColumnProfile& profile, const ColumnTally& tally) {
  const ColumnTally& training = profile.training();
  Json points = Json::array();
  if (tally.least < profile.cuts().front()) points.push_back({tally.least, 0, 0});
  double before = 0;
  double now = 0;
  for (std::size_t i = 0; i < profile.cuts().size(); ++i) {
    points.push_back({profile.cuts()[i], (before += training.bins[i]) / training.values,
                      (now += tally.bins[i]) / tally.values});
  }
  if (now == 0 && tally.least > profile.cuts().back()) points.push_back({tally.least, 1, 0});
  if (tally.greatest > profile.cuts().back()) points.push_back({tally.greatest, 1, 1});
  return points;
}

/// The categories whose shares have changed most, each with its share in training and now.
Json shares_json(const ColumnProfile& profile, const ColumnTally& tally) {
  constexpr std::size_t most = 6;
  const std::vector<std::string>& names = profile.levels()->names();
  std::vector<std::tuple<std::string, double, double>> shares;
  for (std::size_t i = 0; i < tally.bins.size(); ++i) {
    if (i == names.size() && tally.bins[i] == 0) continue;
    shares.emplace_back(i < names.size() ? names[i] : "(new categories)",
                        profile.training().bins[i] / profile.training().values,
                        tally.bins[i] / tally.values);
  }
  std::ranges::stable_sort(shares, std::greater(), [](const auto& share) {
    return std::abs(std::get<1>(share) - std::get<2>(share));
  });
  shares.resize(std::min(shares.size(), most));
  return shares;
}

Json column_drift_json(const Schema::Input& input, const ColumnTally& tally) {
  const ColumnProfile& profile = *input.profile;
  const ColumnShift shift = shift_of(input, tally);
  const auto range_of = [&](const ColumnTally& cells) {
    return cells.least > cells.greatest
               ? ""
               : shown_value(input, cells.least) + " to " + shown_value(input, cells.greatest);
  };
  Json json = {{"column", input.name},
               {"distance", shift.distance},
               {"shifted", shift.is_shifted},
               {"change", shift.change},
               {"type", input.type == ColumnType::text ? "text"
                        : input.is_date                ? "date"
                                                       : "number"},
               {"training_missing", profile.training().gap_share()},
               {"missing", tally.gap_share()},
               {"training_range", range_of(profile.training())},
               {"range", range_of(tally)}};
  if (tally.values == 0 || profile.training().values == 0) return json;
  if (profile.has_numbers()) json["curve"] = curve_json(profile, tally);
  if (profile.levels() != nullptr) json["shares"] = shares_json(profile, tally);
  return json;
}

std::string drift_json(const Model& model, const std::string& name, const std::string& source,
                       std::size_t rows, std::span<const ColumnTally> tallies) {
  if (rows == 0) fail("{}: there are no rows", source);
  std::vector<Json> columns;
  for (std::size_t c = 0; c < tallies.size(); ++c) {
    const Schema::Input& input = model.schema().inputs[c];
    if (input.profile) columns.push_back(column_drift_json(input, tallies[c]));
  }
  std::ranges::stable_sort(columns, std::greater(),
                           [](const Json& column) { return column["distance"].get<double>(); });
  Json json = run_record("drift", 0, {{model.system()}, {name}});
  json.update({{"data", source}, {"rows", rows}, {"columns", columns}});
  return dump_json(json);
}

}  // namespace

std::string measure_drift(const ModelOnRows& model, const std::string& source) {
  require_profile(*model.model, model.name);
  std::vector<ColumnTally> tallies;
  count_rows(model.model->schema(), model.rows, tallies);
  return drift_json(*model.model, model.name, source, model.rows.count, tallies);
}

std::string measure_drift(const Model& model, const std::string& name, const std::string& path,
                          const ReadOptions& options) {
  require_profile(model, name);
  RowReader reader(path, options, &model.schema());
  reader.select(model.schema());
  std::vector<ColumnTally> tallies;
  std::size_t rows = 0;
  for (; reader.next(); ++rows) {
    check_interrupt();
    count_rows(model.schema(), reader.row(), tallies);
  }
  return drift_json(model, name, path, rows, tallies);
}

}  // namespace moot
