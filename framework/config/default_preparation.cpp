// The transforms of an entry that names none.
#include "config/resolver.hpp"

namespace moot {

TransformStep Resolver::bundled_transform(const JsonPlace& owner, const Json& description) {
  Json unused;
  return {
      component({description, owner.source, owner.path_to("transforms")}, MOOT_TRANSFORM, unused)};
}

/// The flags of words and gaps cannot be missing themselves, so they are not scaled: a rare flag
/// would otherwise outweigh every other feature in a distance.
void Resolver::resolve_default_preparation(const JsonPlace& root, bool standardises) {
  for (const char* name : {"date_parts", "first_number", "words", "gap_flags"})
    spec.preparation.push_back(bundled_transform(root, name));
  spec.preparation.push_back(bundled_transform(root, standardises ? "standardise" : "impute"));
  spec.preparation.back().only_gaps = true;
  spec.wide_preparation = spec.preparation;
  spec.preparation.push_back(bundled_transform(root, "one_hot"));
  spec.wide_preparation.push_back(bundled_transform(
      root,
      {{"type", "one_hot"}, {"most", wide_column_levels}, {"keep_above", wide_column_levels}}));
  spec.wide_own_transforms = {bundled_transform(root, "class_shares")};
}

/// The same for a stream. Shares serve the categories that have no indicator, since they are rare
/// or come later.
void Resolver::resolve_running_preparation(const JsonPlace& root, bool standardises) {
  constexpr std::size_t indicators = 16;
  std::vector<TransformStep>& steps = spec.running_preparation;
  steps.assign(spec.preparation.begin(), spec.preparation.end() - 1);
  if (standardises) steps.back().transform = bundled_transform(root, "running_scale").transform;
  steps.push_back(bundled_transform(root, {{"type", "running_shares"}, {"keep", true}}));
  steps.push_back(bundled_transform(root, {{"type", "one_hot"}, {"most", indicators}}));
}

}  // namespace moot
