#include "system/team/member_plan.hpp"

namespace moot {

std::uint64_t MemberPlan::seed_for(Draw purpose) const {
  return copy == 0 ? Random(seed, purpose, member).next()
                   : Random(seed, purpose, member, copy).next();
}

std::size_t MemberPlan::times_drawn(moot_time time) const {
  if (rows.kind != RowRule::Kind::poisson && rows.kind != RowRule::Kind::bootstrap) return 1;
  return draw_stream_row(rows, Random(seed, Draw::stream_rows, member, copy, time.step));
}

bool MemberPlan::has_online_label_transform() const {
  return std::ranges::any_of(transforms.steps(), [](const TransformStep& step) {
    const Component& transform = *step.transform.component;
    return transform.online_transform.size != 0 &&
           (transform.transform.flags & MOOT_USES_LABELS) != 0;
  });
}

void MemberPlan::state(Archive& archive) {
  bool draws_rows = rows.kind != RowRule::Kind::all;
  archive(frame, inputs, draws_rows, seed, copy);
  if (!draws_rows) rows = {};
  transforms.state(archive, *system);
}

void MemberPlan::check(const Archive& archive, const Encoder& encoder) const {
  archive.require(frame < encoder.frames() && !inputs.empty() &&
                  std::ranges::max(inputs) < encoder.columns_of(frame).size());
  const bool is_reduced = entry->input() == MOOT_RAW_INPUT && !entry->system &&
                          transforms.list != nullptr && transforms.list->name == entry->reduction();
  archive.require(!entry->reads_raw_columns() || is_reduced ||
                  (frame == columns_frame && transforms.steps().empty()));
}

}  // namespace moot
