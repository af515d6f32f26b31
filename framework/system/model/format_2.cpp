// Opening a model of format 2. It saved no plans: a member had only its inputs, and the rest
// followed from its entry and from the frame that the entry read. From COMB on, the sections are
// still today's.
#include "core/base/json.hpp"
#include "system/model/earlier_formats.hpp"
#include "system/model/nested_system.hpp"
#include "system/team/absent.hpp"
#include "system/team/classifier_learner.hpp"
#include "system/team/learner_file.hpp"
#include "system/team/refitted.hpp"

namespace moot {
namespace {

enum class Format2Kind : std::uint8_t {
  single,
  twin,
  boosted_series,
  bag,
  own_data,
  absent,
  refitted
};

/// A team as format 2 had it. A refitted member had a whole one of its own.
class Format2Team {
 public:
  explicit Format2Team(const System& system) : team(system, 0, {}, {}) {}

  Team team;

  void load_columns(Archive& archive) {
    archive(team.seed, team.classes, draws_stream_rows_);
    check_classes(archive, team.classes);
    team.encoder.transfer_columns(archive, team.classes);
  }

  void load_preparations(Archive& archive) {
    const SystemSpec& spec = team.spec();
    std::size_t count = 0;
    archive(count, entry_frames_);
    archive.require(count > 0 && entry_frames_.size() == spec.team.size() &&
                    std::ranges::max(entry_frames_) <= count);
    for (std::size_t p = 0; p < count; ++p) {
      std::size_t entry = 0;
      SharedPreparation stored;
      archive(entry, stored.inputs);
      archive.require(entry < spec.team.size());
      const TransformList& list = p == 0 ? named(default_lists::plain) : list_of(spec.team[entry]);
      stored.transforms = {&list, 0, list.shareable()};
      stored.seed =
          Random(team.seed, Draw::transforms, spec.members + (p == 0 ? 0 : 1 + entry)).next();
      team.encoder.load_preparation(archive, std::move(stored), team.context().instance_setup());
    }
  }

  std::unique_ptr<Learner> load_learner(Archive& archive, std::size_t member, std::size_t copy,
                                        std::optional<Format2Kind> outer) const {
    using enum Format2Kind;
    Format2Kind kind = single;
    archive(kind);
    archive.require(kind <= refitted && (!outer || kind < *outer) && member < team.members());
    if (kind == single) return load_member(archive, member, copy);
    if (kind == own_data) return load_learner(archive, member, copy, kind);
    if (kind == absent) return std::make_unique<AbsentMembers>(archive, team.members() - member);
    if (kind == refitted) return load_refitted(archive, member);
    Learners parts;
    if (kind == bag) {
      std::vector<std::uint32_t> folds;
      archive(folds);
      for (const std::size_t fold : folds)
        parts.push_back(load_learner(archive, member, 1 + fold, kind));
    } else {
      std::size_t count = 1;
      if (kind == boosted_series) archive(count);
      for (; parts.size() < count; member += parts.back()->members())
        parts.push_back(load_learner(archive, member, copy, kind));
    }
    // These three kinds have kept their numbers.
    return wrap_loaded(archive, team.context(), static_cast<LearnerKind>(kind), std::move(parts));
  }

 private:
  [[nodiscard]] const TransformList& named(const char* list) const {
    return *team.spec().transform_lists.at(list);
  }
  /// The list of an entry that reads a frame other than the first two.
  [[nodiscard]] const TransformList& list_of(const TeamEntry& entry) const {
    return entry.transforms ? *entry.transforms : named(default_lists::wide);
  }

  [[nodiscard]] TransformChain own_transforms(const TeamEntry& entry, std::size_t frame) const {
    const TransformList* list = nullptr;
    if (entry.transforms || frame > features_frame) {
      list = &list_of(entry);
    } else if (frame == columns_frame && entry.input() == MOOT_PREPARED_INPUT &&
               team.spec().adapts()) {
      list = &named(default_lists::running);
    }
    return list != nullptr ? TransformChain{list, list->shareable(), list->steps.size()}
                           : TransformChain();
  }

  std::unique_ptr<Learner> load_member(Archive& archive, std::size_t member,
                                       std::size_t copy) const {
    MemberPlan plan(team.spec(), member);
    archive(plan.inputs);
    plan.frame = entry_frames_[plan.entry - team.spec().team.data()];
    plan.transforms = own_transforms(*plan.entry, plan.frame);
    plan.seed = team.seed;
    plan.copy = copy;
    if (!draws_stream_rows_ && plan.rows.kind == RowRule::Kind::bootstrap) plan.rows = {};
    plan.check(archive, team.encoder);
    if (!plan.entry->system)
      return std::make_unique<ClassifierLearner>(std::move(plan), team.context(), archive);
    std::string bytes;
    archive(bytes);
    SectionReader sections(bytes, archive.version());
    Model model = load_format_2(*plan.entry->system, sections);
    return nested_system(std::move(plan), team.context(), std::move(model));
  }

  std::unique_ptr<Learner> load_refitted(Archive& archive, std::size_t member) const {
    Format2Team own(team.system);
    own.load_columns(archive);
    archive.require(own.team.classes == team.classes && team.spec().may_refit());
    own.load_preparations(archive);
    std::unique_ptr<Learner> learner = own.load_learner(archive, member, 0, Format2Kind::bag);
    learner = Refitted::make(team.context(), std::move(own.team.encoder), std::move(learner));
    archive.require(learner != nullptr);
    return learner;
  }

  /// False in a model that began as one of format 1, whose bagged members learn each row once.
  bool draws_stream_rows_ = true;
  std::vector<std::size_t> entry_frames_;
};

}  // namespace

std::string default_transforms_of_format_2() {
  const auto step = [](const char* transform, bool only_gaps = false) {
    return Json{{"transform", Json::parse(transform)}, {"only_gaps", only_gaps}};
  };
  const Json impute = step(R"("impute")", true);
  const Json standardise = step(R"("standardise")", true);
  const Json running_scale =
      step(R"({"type": "running_scale", "window": 2000, "tolerance": 30})", true);
  const Json one_hot = step(R"({"type": "one_hot", "most": 100, "keep_above": null})");
  const auto list = [&](const std::vector<Json>& rest) {
    Json steps = {step(R"({"type": "date_parts", "minute": false})"), step(R"("first_number")"),
                  step(R"({"type": "words", "most": 40, "above": 30})"), step(R"("gap_flags")")};
    for (const Json& next : rest) steps.push_back(next);
    return steps;
  };
  const auto lists = [&](const Json& scaling, const Json& running_scaling) {
    return Json{{default_lists::plain, list({scaling, one_hot})},
                {default_lists::wide,
                 list({scaling, step(R"({"type": "one_hot", "most": 100, "keep_above": 100})"),
                       step(R"({"type": "class_shares", "smoothing": 10, "parts": 5, "above": 0,
                        "keep": false})")})},
                {default_lists::running,
                 list({running_scaling,
                       step(R"({"type": "running_shares", "smoothing": 5, "forgetting": 0.98,
                        "most": 10000, "classes": 16, "keep": true})"),
                       step(R"({"type": "one_hot", "most": 16, "keep_above": null})")})},
                {"gaps", Json::array({impute})},
                {"finish", Json::array({impute, one_hot})}};
  };
  return dump_json(
      {{"standard", lists(standardise, running_scale)}, {"none", lists(impute, impute)}});
}

Model load_format_2(const System& system, SectionReader& sections) {
  Format2Team stored(system);
  sections.read("COLS", [&](Archive& archive) { stored.load_columns(archive); });
  sections.read("PREP", [&](Archive& archive) { stored.load_preparations(archive); });
  std::shared_ptr<Team> team;
  sections.read("MEMB", [&](Archive& archive) {
    std::size_t count = 0;
    archive(stored.team.member_weights, count);
    Learners learners;
    for (std::size_t member = 0; learners.size() < count; member += learners.back()->members())
      learners.push_back(stored.load_learner(archive, member, 0, {}));
    team = assemble_team(archive, std::move(stored.team), std::move(learners));
  });
  return load_model_around(team, sections);
}

}  // namespace moot
