#include "data/profile.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "data/cells.hpp"
#include "data/column_typing.hpp"
#include "moot/sdk/random.hpp"

namespace moot {
namespace {

/// Visits about `enough` of the values, one from each run of rows. The place within a run is
/// random, so that no period of the table can hide from it.
template <class Visit>
void each_sampled(const std::vector<double>& values, std::size_t enough, const Visit& visit) {
  const std::size_t run = 1 + values.size() / enough;
  Random random(0);
  for (std::size_t first = 0; first + run <= values.size(); first += run)
    visit(values[first + (run > 1 ? random.below(run) : 0)]);
}

/// The word with the least hash is a fair draw from a text, and the same for like texts (Broder,
/// 1997). What follows a colon is left out, so that of a sparse cell only the indices count.
void count_words(std::string_view text, ColumnTally& tally) {
  std::size_t words = 0;
  std::uint64_t least = UINT64_MAX;
  for (std::string_view word; !(word = take_word(text)).empty(); ++words) {
    word = word.substr(0, word.find(':'));
    least = std::min<std::uint64_t>(least, XXH3_64bits(word.data(), word.size()));
  }
  ++tally.bins[std::min<std::size_t>(std::bit_width(words / 2), ColumnProfile::length_bins - 1)];
  ++tally.bins[ColumnProfile::length_bins + least % ColumnProfile::word_bins];
}

}  // namespace

ColumnTally& ColumnTally::operator+=(const ColumnTally& other) {
  gaps += other.gaps;
  values += other.values;
  bins.resize(std::max(bins.size(), other.bins.size()));
  std::ranges::transform(other.bins, bins, bins.begin(), std::plus());
  least = std::min(least, other.least);
  greatest = std::max(greatest, other.greatest);
  return *this;
}

ColumnProfile::ColumnProfile(const Column& column, std::shared_ptr<const Levels> levels)
    : is_text_(column.type == ColumnType::text),
      is_date_(column.is_date),
      levels_(std::move(levels)) {
  if (!is_text_) {
    describe_numbers(column.values);
    return;
  }
  training_.bins.resize(bin_count());
  if (!levels_) {
    constexpr std::size_t counted_texts = 5000;
    each_sampled(column.values, counted_texts, [&](double level) {
      count(NAN,
            std::isnan(level) ? nullptr : column.levels[static_cast<std::size_t>(level)].c_str(),
            training_);
    });
    return;
  }
  const std::vector<std::size_t> counts = level_counts(column);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double code = levels_->code_of(column.levels[i]);
    if (!(code >= 0)) continue;
    training_.bins[static_cast<std::size_t>(code)] += counts[i];
    training_.values += counts[i];
  }
  training_.gaps = column.values.size() - training_.values;
  training_.bins.back() = std::ranges::count(training_.bins, 1);
}

void ColumnProfile::describe_numbers(const std::vector<double>& values) {
  constexpr std::size_t sorted_cells = 500;
  constexpr std::size_t counted_cells = 20'000;
  constexpr std::size_t parts = 40;
  least_size_ = HUGE_VAL;
  for (const double value : values) {
    // NaN loses each of these comparisons.
    training_.least = value < training_.least ? value : training_.least;
    training_.greatest = value > training_.greatest ? value : training_.greatest;
    least_size_ = value != 0 && std::abs(value) < least_size_ ? std::abs(value) : least_size_;
  }
  if (std::isinf(least_size_)) least_size_ = 0;
  if (std::isfinite(training_.least) && std::isfinite(training_.greatest)) {
    std::vector<double> sample = {training_.least, training_.greatest};
    each_sampled(values, sorted_cells, [&](double value) {
      if (!std::isnan(value)) sample.push_back(value);
    });
    std::ranges::sort(sample);
    for (std::size_t q = 0; q <= parts; ++q)
      quantiles_.push_back(sample[q * (sample.size() - 1) / parts]);
    std::erase(sample, 0);
    const auto middle = sample.begin() + sample.size() / 2;
    std::ranges::nth_element(sample, middle, {}, [](double value) { return std::abs(value); });
    typical_size_ = sample.empty() ? 0 : std::abs(*middle);
    make_cuts();
  }
  training_.bins.resize(bin_count());
  each_sampled(values, counted_cells, [&](double value) { count(value, nullptr, training_); });
}

void ColumnProfile::make_cuts() {
  if (quantiles_.empty()) return;
  // A number that has been stored in single precision must stay in its bin.
  const double half_width = quantiles_.back() / 2 - quantiles_.front() / 2;
  const auto slack = [&](double cut) {
    const double rounding = std::max(1e-6 * std::abs(cut), 1e-300);
    return half_width > 0 ? std::min(rounding, 1e-4 * half_width) : rounding;
  };
  cuts_ = {std::nextafter(quantiles_[0] - slack(quantiles_[0]), -HUGE_VAL)};
  for (const double value : quantiles_) {
    if (value > cuts_.back()) cuts_.push_back(value + slack(value));
  }
}

std::size_t ColumnProfile::bin_count() const {
  if (is_text_ && !levels_) return length_bins + word_bins;
  return 1 + (levels_ ? levels_->names().size() : cuts_.size());
}

void ColumnProfile::count(double value, const char* text, ColumnTally& tally) const {
  if (is_text_)
    value = text == nullptr || *text == '\0' ? NAN : levels_ ? levels_->code_of(text) : 0;
  if (std::isnan(value)) {
    ++tally.gaps;
    return;
  }
  ++tally.values;
  if (tally.bins.empty()) tally.bins.resize(bin_count());
  if (is_text_ && !levels_) return count_words(text, tally);
  if (is_text_) {
    ++(value >= 0 ? tally.bins[static_cast<std::size_t>(value)] : tally.bins.back());
    return;
  }
  // This is a binary search with no branch, which the processor could not predict.
  std::size_t bin = 0;
  for (std::size_t left = cuts_.size() + 1; left > 1; left -= left / 2)
    bin += (left / 2) & -static_cast<std::size_t>(cuts_[bin + left / 2 - 1] < value);
  ++tally.bins[bin];
  if (std::isinf(value)) return;
  tally.least = std::min(tally.least, value);
  tally.greatest = std::max(tally.greatest, value);
}

double ColumnProfile::quantile(double share) const {
  return quantiles_[std::lround(share * (quantiles_.size() - 1))];
}

std::pair<double, double> ColumnProfile::reach() const {
  // New dates are later than those of training as a matter of course.
  constexpr double ten_years = 3652.5 * 86'400;
  const double margin =
      std::max(quantiles_.back() / 2 - quantiles_.front() / 2, is_date_ ? ten_years : 0);
  // Amounts in a larger unit stay above 0, so they can only be far by their ratio.
  const double tenth = is_date_ || quantiles_.front() <= 0 ? -HUGE_VAL : quantiles_.front() / 10;
  return {std::max(cuts_.front() - margin, tenth), cuts_.back() + margin};
}

void ColumnProfile::state(Archive& archive, const Schema::Input& input,
                          std::shared_ptr<const Levels> levels) {
  archive(quantiles_, least_size_, typical_size_, training_.gaps, training_.values, training_.bins);
  if (!archive.loading()) return;
  is_text_ = input.type == ColumnType::text;
  is_date_ = input.is_date;
  levels_ = std::move(levels);
  archive.require(
      std::ranges::all_of(quantiles_, [](double value) { return std::isfinite(value); }) &&
      std::ranges::is_sorted(quantiles_) && (quantiles_.empty() || !is_text_));
  make_cuts();
  archive.require(training_.bins.size() == bin_count());
  if (!has_numbers()) return;
  training_.least = quantiles_.front();
  training_.greatest = quantiles_.back();
}

double bounded(double value, const ColumnProfile* profile) {
  if (!std::isinf(value)) return value;
  return profile != nullptr && profile->has_numbers() ? profile->quantile(value > 0 ? 1 : 0) : NAN;
}

}  // namespace moot
