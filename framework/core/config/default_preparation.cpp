#include "core/config/default_preparation.hpp"

#include "core/config/spec.hpp"

namespace moot {

Json default_transforms() {
  // In a stream, class shares serve the categories that are too rare or too late for an indicator.
  constexpr std::size_t running_indicators = 16;
  const auto step = [](const Json& transform, bool only_gaps = false) {
    return Json{{"transform", transform}, {"only_gaps", only_gaps}};
  };
  // Sentences become flags for their commonest words, and their main topics. Euclidean distances
  // between those follow the cosine, and at this length one text weighs as much as several scaled
  // numbers.
  const auto svd = [](bool keep) { return Json{{"type", "svd"}, {"length", 4}, {"keep", keep}}; };
  const auto topics = [&](bool keep) {
    const Json ngrams = {{"type", "ngrams"}, {"letters", 0}, {"least_words", 5}};
    return std::vector<Json>{"words", ngrams, svd(keep)};
  };
  // Only columns that may have gaps are scaled, which leaves out the flags of words and gaps. A
  // rare flag would otherwise outweigh every other feature in a distance.
  const auto list = [&](const std::vector<Json>& for_text, const char* scaling,
                        const std::vector<Json>& for_categories) {
    Json steps = Json::array();
    for (const char* name : {"epochs", "date_parts", "first_number"}) steps.push_back(step(name));
    for (const Json& transform : for_text) steps.push_back(step(transform));
    steps.push_back(step("gap_flags"));
    steps.push_back(step(scaling, true));
    for (const Json& transform : for_categories) steps.push_back(step(transform));
    return steps;
  };
  const auto lists = [&](const char* scaling, const char* running_scaling) {
    const Json wide_one_hot = {
        {"type", "one_hot"}, {"most", wide_column_levels}, {"keep_above", wide_column_levels}};
    const std::vector<Json> running_categories = {
        {{"type", "running_shares"}, {"keep", true}},
        {{"type", "one_hot"}, {"most", running_indicators}}};
    return Json{
        {default_lists::plain, list(topics(false), scaling, {"one_hot"})},
        {default_lists::wide,
         list(topics(true), scaling, {wide_one_hot, "class_shares", "class_evidence"})},
        {default_lists::running, list(topics(false), running_scaling, running_categories)},
        {default_lists::sparse, list({"ngrams", "words"}, scaling, {"one_hot"})},
        {default_lists::online_sparse, list({"running_ngrams", "words"}, scaling, {"one_hot"})},
        {default_lists::running_sparse,
         list({"running_ngrams", "words"}, running_scaling, running_categories)},
        {default_lists::dense, Json::array({step(svd(true)), step("class_evidence")})},
        {default_lists::directions, Json::array({step(svd(false))})},
        {"gaps", Json::array({step("impute", true)})},
        {"finish", Json::array({step("impute", true), step("one_hot")})}};
  };
  return {{"standard", lists("standardise", "running_scale")}, {"none", lists("impute", "impute")}};
}

}  // namespace moot
