#include "system/team/fitted_bytes.hpp"

#include "core/base/fail.hpp"
#include "system/team/learner_file.hpp"

namespace moot {
namespace {

void transfer_members(Archive& archive, std::vector<FittedMember>& members) {
  for (FittedMember& member : members) {
    std::vector<std::uint8_t> drawn(member.drawn.begin(), member.drawn.end());
    archive(member.weight, drawn);
    member.drawn.assign(drawn.begin(), drawn.end());
  }
}

}  // namespace

std::string bytes_of(std::span<const FittedLearner> fitted) {
  std::string bytes;
  const moot_writer writer = Archive::appender(bytes);
  Archive archive(&writer, model_format);
  for (FittedLearner one : fitted) {
    save_learners(archive, {one.learner});
    transfer_members(archive, one.members);
  }
  return bytes;
}

std::vector<FittedLearner> fitted_from(std::string_view bytes, const LearnerContext& context,
                                       std::size_t first_member) try {
  std::vector<FittedLearner> fitted;
  for (Archive archive(moot_bytes{bytes.data(), bytes.size()}, model_format);
       archive.rest().count > 0;) {
    const Learners one = load_learners(archive, context, first_member);
    archive.require(one.size() == 1);
    fitted.push_back({one[0], std::vector<FittedMember>(one[0]->members())});
    transfer_members(archive, fitted.back().members);
  }
  return fitted;
} catch (const std::runtime_error& problem) {
  fail("a part of the fit does not belong to it: {}", problem.what());
}

}  // namespace moot
