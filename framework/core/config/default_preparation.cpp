#include "core/config/default_preparation.hpp"

#include "core/config/spec.hpp"

namespace moot {

Json default_transforms() {
  // In a stream, class shares serve the categories that are too rare or too late for an indicator.
  constexpr std::size_t running_indicators = 16;
  const auto step = [](const Json& transform, bool only_gaps = false) {
    return Json{{"transform", transform}, {"only_gaps", only_gaps}};
  };
  // Only columns that may have gaps are scaled, which leaves out the flags of words and gaps. A
  // rare flag would otherwise outweigh every other feature in a distance.
  const auto list = [&](const char* scaling, const std::vector<Json>& for_categories) {
    Json steps = Json::array();
    for (const char* name : {"epochs", "date_parts", "first_number", "words", "gap_flags"})
      steps.push_back(step(name));
    steps.push_back(step(scaling, true));
    for (const Json& transform : for_categories) steps.push_back(step(transform));
    return steps;
  };
  const auto lists = [&](const char* scaling, const char* running_scaling) {
    const Json wide_one_hot = {
        {"type", "one_hot"}, {"most", wide_column_levels}, {"keep_above", wide_column_levels}};
    const Json running_shares = {{"type", "running_shares"}, {"keep", true}};
    const Json running_one_hot = {{"type", "one_hot"}, {"most", running_indicators}};
    return Json{{default_lists::plain, list(scaling, {"one_hot"})},
                {default_lists::wide, list(scaling, {wide_one_hot, "class_shares"})},
                {default_lists::running, list(running_scaling, {running_shares, running_one_hot})},
                {"gaps", Json::array({step("impute", true)})},
                {"finish", Json::array({step("impute", true), step("one_hot")})}};
  };
  return {{"standard", lists("standardise", "running_scale")}, {"none", lists("impute", "impute")}};
}

}  // namespace moot
