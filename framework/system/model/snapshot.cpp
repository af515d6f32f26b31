// A copy of a model that goes on answering while the model itself learns.
#include "system/model/model_format.hpp"
#include "system/team/learner_file.hpp"

namespace moot {
namespace {

/// Has `load` read what `save` has written.
template <class Save, class Load>
void copy_by_archive(const Save& save, const Load& load) {
  std::string bytes;
  const moot_writer writer = Archive::appender(bytes);
  Archive written(&writer, model_format);
  save(written);
  Archive read(moot_bytes{bytes.data(), bytes.size()}, model_format);
  load(read);
}

}  // namespace

Model snapshot_of(const Model& model, bool may_gain_class) {
  // Saving changes nothing, but takes the same code as loading.
  auto& source = const_cast<ModelState&>(ModelAccess::state(model));
  const auto team = std::make_shared<Team>(*source.team);
  const auto copy_preparations = [&](Archive& archive) {
    team->encoder.preparations.clear();
    team->encoder.transfer_preparations(archive, team->context().instance_setup());
  };
  if (may_gain_class) {
    copy_by_archive(
        [&](Archive& archive) {
          team->encoder.transfer_preparations(archive, team->context().instance_setup());
        },
        copy_preparations);
  }
  Learners learners = team->learners();
  std::size_t member = 0;
  for (std::shared_ptr<Learner>& learner : learners) {
    const std::size_t first = std::exchange(member, member + learner->members());
    if (!may_gain_class && !learner->learns()) continue;
    copy_by_archive(
        [&](Archive& archive) { save_learners(archive, {learner}); },
        [&](Archive& archive) { learner = load_learners(archive, team->context(), first)[0]; });
  }
  team->set_learners(std::move(learners));

  auto copy = std::make_unique<ModelState>(source.system, team);
  copy_by_archive([&](Archive& archive) { archive(source.combiner); },
                  [&](Archive& archive) { archive(copy->combiner); });
  copy->described = source.described;
  copy->awaits_first_label = source.awaits_first_label;
  copy->decision.rule = source.decision.rule;
  return ModelAccess::make(std::move(copy));
}

}  // namespace moot
