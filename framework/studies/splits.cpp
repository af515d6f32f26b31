#include "studies/splits.hpp"

#include <set>

#include "base/fail.hpp"
#include "data/copies.hpp"
#include "data/sampling.hpp"

namespace moot {
namespace {

/// How many rows are copies; 0 if they are too few, in every class, to change a score noticeably.
std::size_t telling_copies(const Dataset& data, const std::vector<bool>& is_copy) {
  constexpr std::size_t least_rows = 10;
  constexpr double least_share_of_class = 0.1;
  std::vector<std::size_t> rows(data.classes.size());
  std::vector<std::size_t> copied(rows.size());
  for (std::size_t r = 0; r < data.rows(); ++r) {
    ++rows.at(data.labels[r]);
    copied[data.labels[r]] += is_copy[r] ? 1 : 0;
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (copied[k] >= least_rows && copied[k] >= least_share_of_class * rows[k])
      return std::count(is_copy.begin(), is_copy.end(), true);
  }
  return 0;
}

}  // namespace

std::size_t folds_of(const Dataset& data, const Protocol& protocol) {
  if (!data.splits.empty()) return data.splits.size();
  return protocol.test != nullptr || protocol.holdout > 0 ? 1 : protocol.folds;
}

void Splits::check_given_splits() const {
  for (const GivenSplit& given : data_.splits) {
    const auto check = [&](const RowNumbers& rows, const Dataset* table, const char* part) {
      const std::size_t count = (table != nullptr ? *table : data_).rows();
      if (rows.empty() || std::ranges::max(rows) >= count) {
        fail<WrongCall>("{}: the {} rows of split {} are none, or not among its {} rows",
                        data_.source, part, &given - data_.splits.data() + 1, count);
      }
    };
    check(given.training, given.training_data.get(), "training");
    check(given.test, given.test_data.get(), "test");
  }
}

Splits::Splits(const Dataset& data, const Protocol& protocol)
    : data_(data), protocol_(protocol), folds_(folds_of(data, protocol)) {
  if (protocol.repeats == 0) fail<WrongCall>("repeats must be at least 1");
  if (!(protocol.holdout >= 0 && protocol.holdout < 1))
    fail<WrongCall>("{} is a share of the rows, above 0 and below 1", option("holdout"));
  const bool is_ordered_or_tested = protocol.time_ordered || protocol.test != nullptr;
  if ((protocol.holdout > 0 && is_ordered_or_tested) ||
      (!data.splits.empty() && (is_ordered_or_tested || protocol.holdout > 0))) {
    fail<WrongCall>("{}: given folds, {}, {} and {} exclude each other", data.source,
                    option("holdout"), option("test"), option("time-ordered"));
  }
  if (!data.splits.empty()) {
    check_given_splits();
    return;
  }
  if (protocol.holdout > 0) {
    if (data.rows() == 0 || at(0).test.empty())
      fail("{}: has too few rows to hold out a share of {}", data.source, protocol.holdout);
    return;
  }
  if (protocol.test != nullptr) {
    if (protocol.test->rows() == 0) fail("{}: has no labelled rows", protocol.test->source);
    return;
  }
  if (folds_ < 2) fail<WrongCall>("folds must be at least 2");
  if (data.rows() < folds_ + (protocol.time_ordered ? 1 : 0)) {
    fail("{}: {} rows are too few for {} folds; lower {}", data.source, data.rows(), folds_,
         option("folds"));
  }
  const std::size_t groups = std::set(data.groups.begin(), data.groups.end()).size();
  if (groups > 0 && groups < folds_) {
    fail("{}: {} groups are too few for {} folds; lower {}", data.source, groups, folds_,
         option("folds"));
  }
}

void Splits::warn_of_straddling_copies() const {
  if (const Dataset* test = protocol_.test) {
    if (const std::size_t count = telling_copies(*test, copies_among(*test, data_))) {
      warn(
          fmt::format("{}: {} of {} rows are also in {}, which flatters systems that memorise "
                      "unless new rows will repeat these too",
                      test->source, count, test->rows(), data_.source));
    }
    return;
  }
  if (protocol_.time_ordered || !data_.splits.empty()) return;
  const RowNumbers first = first_copies(data_, first_rows(data_.rows()));
  if (first == first_rows(data_.rows())) return;
  const std::vector<std::uint32_t> folds = parts_of(0);
  std::vector<bool> straddles(first.size());
  for (std::size_t r = 0; r < first.size(); ++r) {
    if (folds[r] != folds[first[r]]) straddles[first[r]] = true;
  }
  for (std::size_t r = 0; r < first.size(); ++r) straddles[r] = straddles[first[r]];
  if (const std::size_t count = telling_copies(data_, straddles)) {
    warn(fmt::format(
        "{}: {} of {} rows have identical copies in other folds, which flatters systems that "
        "memorise unless new rows will repeat these too; {} keeps copies in one fold",
        data_.source, count, data_.rows(), option("group-duplicates")));
  }
}

Split Splits::at(std::size_t index) const {
  const std::size_t repeat = index / folds_;
  const std::size_t fold = index % folds_;
  const std::size_t rows = data_.rows();
  const std::uint64_t seed = Random(protocol_.seed, repeat, fold).next();
  if (protocol_.test != nullptr) {
    // The first repeat gives the model that fitting with this seed would.
    return {first_rows(rows), protocol_.test, first_rows(protocol_.test->rows()),
            repeat == 0 ? protocol_.seed : seed, &data_};
  }
  if (!data_.splits.empty()) {
    const GivenSplit& given = data_.splits[fold];
    return {given.training, given.test_data ? given.test_data.get() : &data_,         given.test,
            seed,           given.training_data ? given.training_data.get() : &data_, given.name};
  }
  if (protocol_.time_ordered) {
    const std::size_t run = rows / (folds_ + 1);
    const std::size_t start = rows - (folds_ - fold) * run;
    const RowNumbers so_far = first_rows(start + run);
    return {first_rows(start), &data_, {so_far.begin() + start, so_far.end()}, seed, &data_};
  }
  const std::vector<std::uint32_t> parts = parts_of(repeat);
  const std::size_t tested = protocol_.holdout > 0 ? 1 : fold;
  return {rows_outside(parts, tested), &data_, rows_in(parts, tested), seed, &data_};
}

std::vector<std::uint32_t> Splits::parts_of(std::size_t repeat) const {
  const Random random(protocol_.seed, repeat);
  return protocol_.holdout > 0
             ? assign_holdout(data_.labels, data_.groups, protocol_.holdout, random)
             : assign_folds(data_.labels, data_.groups, folds_, random);
}

}  // namespace moot
