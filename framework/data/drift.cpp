#include "data/drift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/base/text.hpp"
#include "data/dates.hpp"

namespace moot {
namespace {

/// How many of some cells a question holds for.
struct Answers {
  double yes;
  double all;

  /// Anscombe's (1948) form keeps the standard error steady near a share of 0 or 1, too.
  [[nodiscard]] double steady_angle() const { return Answers{yes + 0.375, all + 0.75}.angle(); }
  [[nodiscard]] double angle() const {
    return 2 * std::asin(std::sqrt(std::clamp(yes / all, 0.0, 1.0)));
  }
};

/// Keeps the question whose answers differ most.
class LargestShift {
 public:
  template <class Words>
  void consider(Answers before, Answers now, const Words& words) {
    // At a share of a half, this h is five points.
    constexpr double least_effect = 0.1;
    // With the 40 or so questions of a column, chance gets this far in about 1 column of 1,000.
    constexpr double standard_errors = 4;
    if (!(before.all > 0 && now.all > 0)) return;
    const double h = std::abs(before.angle() - now.angle());
    const double noise = standard_errors * std::sqrt(1 / before.all + 1 / now.all);
    const std::pair found(
        h > least_effect && std::abs(before.steady_angle() - now.steady_angle()) > noise,
        h / std::numbers::pi);
    if (!(found > std::pair(shift.is_shifted, shift.distance))) return;
    shift = {found.second, found.first,
             fmt::format("{:.1f}% {}, against {:.1f}% in training", 100 * now.yes / now.all,
                         words(), 100 * before.yes / before.all)};
  }

  ColumnShift shift;
};

}  // namespace

ColumnShift shift_of(const Schema::Input& input, const ColumnTally& tally) {
  const ColumnProfile& profile = *input.profile;
  const ColumnTally& training = profile.training();
  LargestShift largest;
  largest.consider({training.gaps, training.gaps + training.values},
                   {tally.gaps, tally.gaps + tally.values}, [] { return "missing"; });
  if (tally.values == 0) return largest.shift;
  if (const Levels* levels = profile.levels()) {
    for (std::size_t i = 0; i < tally.bins.size(); ++i) {
      largest.consider({training.bins[i], training.values}, {tally.bins[i], tally.values}, [&] {
        return i < levels->names().size() ? shown(levels->names()[i]) : "of new categories";
      });
    }
  }
  Answers before{training.values, training.values};
  Answers now{tally.values, tally.values};
  if (input.type == ColumnType::text && profile.levels() == nullptr) {
    for (std::size_t i = 1; i < ColumnProfile::length_bins; ++i) {
      before.yes -= training.bins[i - 1];
      now.yes -= tally.bins[i - 1];
      largest.consider(before, now, [&] { return fmt::format("with {} words or more", 1 << i); });
    }
    for (std::size_t i = ColumnProfile::length_bins; i < tally.bins.size(); ++i) {
      largest.consider({training.bins[i], training.values}, {tally.bins[i], tally.values},
                       [] { return "with certain words"; });
    }
  }
  for (std::size_t i = 0; i < profile.cuts().size(); ++i) {
    before.yes -= training.bins[i];
    now.yes -= tally.bins[i];
    largest.consider(before, now, [&] {
      return i == 0 ? shown_value(input, profile.quantile(0)) + " or more"
                    : "above " + shown_value(input, profile.cuts()[i]);
    });
  }
  return largest.shift;
}

void count_rows(const Schema& schema, const Rows& rows, std::vector<ColumnTally>& tallies) {
  const std::size_t width = schema.inputs.size();
  tallies.resize(width);
  for (std::size_t c = 0; c < width; ++c) {
    const ColumnProfile* profile = schema.inputs[c].profile.get();
    for (std::size_t i = c; profile != nullptr && i < rows.count * width; i += width) {
      profile->count(rows.values != nullptr ? rows.values[i] : NAN,
                     rows.texts != nullptr ? rows.texts[i] : nullptr, tallies[c]);
    }
  }
}

std::string shown_value(const Schema::Input& input, double value) {
  if (input.is_date) {
    const std::string text = spell_date(std::round(value));
    const bool is_time_of_day = value >= 0 && value < 86'400;
    return !is_time_of_day ? text.substr(0, 10) : text.size() > 10 ? text.substr(11, 5) : "00:00";
  }
  if (std::abs(value) < 1e-290) value = 0;
  return input.form.notation == Notation::percentage        ? fmt::format("{:.5g}%", 100 * value)
         : std::abs(value) >= 1e5 && std::abs(value) < 1e15 ? fmt::format("{:.0f}", value)
                                                            : fmt::format("{:.5g}", value);
}

}  // namespace moot
