#include "team/training_set.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "data/labels.hpp"
#include "data/sampling.hpp"

namespace moot {
namespace {

void fit_rows(const Member& member, const moot_rows& rows, const std::int32_t* labels,
              const double* weights, SharedWork& shared) {
  const moot_training training{
      sizeof training,
      &rows,
      labels,
      weights,
      &shared,
      [](const moot_training* from, const moot_shared_work* work) noexcept {
        return static_cast<SharedWork*>(from->context)->get(*work);
      }};
  member.instance().call(member.instance().component().classifier.fit, &training);
}

}  // namespace

const void* SharedWork::get(const moot_shared_work& work) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const void>& made = made_[work.key];
  if (!made) {
    if (void* fresh = work.make(work.context)) made.reset(fresh, work.destroy);
  }
  return made.get();
}

TrainingSet::TrainingSet(const Team& team, const Dataset& data, std::span<const std::uint32_t> rows,
                         RowBuffer raw)
    : classes_(team.classes.size()),
      raw_(std::move(raw)),
      features_(rows.size() * team.preparer.features()),
      input_{raw_.rows(),
             team.schema.inputs.size(),
             {features_.data(), rows.size(), team.preparer.features()}} {
  parallel_chunks(rows.size(), 2048, [&](std::size_t first, std::size_t count) {
    team.preparer.apply(input_.slice(first, count).raw,
                        features_.data() + first * team.preparer.features());
  });
  std::vector<std::int32_t> class_of;
  class_of.reserve(data.classes.size());
  for (const std::string& label : data.classes) class_of.push_back(find_class(team.classes, label));
  for (const std::uint32_t row : rows) {
    const auto label = static_cast<std::size_t>(data.labels[row]);
    if (label >= class_of.size()) fail("{}: row {} has no class", data.source, row + 1);
    labels_.push_back(class_of[label]);
  }
}

void TrainingSet::train(Member& member, const std::vector<double>& weights, Random random) const {
  const moot_classifier& table = member.instance().component().classifier;
  const auto used =
      static_cast<std::size_t>(std::ranges::count_if(weights, [](double w) { return w > 0; }));
  const bool weighted = (table.flags & MOOT_TAKES_WEIGHTS) != 0;
  const bool plain = std::ranges::all_of(weights, [](double w) { return w == 1; });
  if (table.fit == nullptr) {
    // Trained elsewhere.
  } else if (used == 0 && !member.learns()) {
    member.instance().refuse("has no rows to train on; in a stream, give it some with --warmup");
  } else if (member.reads_all() && (plain || (weighted && 4 * used >= rows()))) {
    // Members that take the rows as they stand can share their preparations.
    fit_rows(member, Member::View(member, input_, classes_).abi, labels_.data(), weights.data(),
             shared_[table.input == MOOT_PREPARED_INPUT ? 0 : 1]);
  } else if (plain) {
    SharedWork alone;
    fit_rows(member, Member::View(member, input_, classes_).abi, labels_.data(), weights.data(),
             alone);
  } else {
    const bool whole = std::ranges::all_of(weights, [](double w) { return w == std::floor(w); });
    const std::vector<double> counts = weighted || whole ? weights : resample(weights, random);
    RowNumbers chosen;
    for (std::uint32_t r = 0; r < counts.size(); ++r) {
      chosen.insert(chosen.end(), weighted ? counts[r] > 0 : static_cast<std::size_t>(counts[r]),
                    r);
    }
    SharedWork alone;
    fit_rows(member, Member::View(member, input_, classes_, &chosen).abi,
             picked(labels_, chosen).data(),
             (weighted ? picked(counts, chosen) : std::vector(chosen.size(), 1.0)).data(), alone);
  }
  member.ready(classes_);
}

}  // namespace moot
