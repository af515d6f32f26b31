// Growing one tree by Gini impurity: CART (Breiman, Friedman, Olshen and Stone, 1984), with the
// feature sampling of random forests (Breiman, 2001) and the random thresholds of extremely
// randomised trees (Geurts, Ernst and Wehenkel, 2006).
#pragma once

#include "classifiers/trees/nodes.hpp"
#include "moot/classifier.hpp"
#include "moot/sdk/random.hpp"

namespace moot {

class RankedFeatures;

struct Growth {
  /// The arguments are the defaults of those parameters.
  static Parameters parameters(const std::string& max_features, const std::string& thresholds,
                               std::int64_t min_leaf = 1);
  explicit Growth(const Setup& setup);

  std::size_t features;
  std::size_t classes;
  std::size_t max_depth;
  std::size_t min_leaf;
  std::size_t max_features;
  bool random_thresholds;
};

const RankedFeatures& ranked_features(const Training& training);

/// Rows of weight 0 are left out.
Trees grow_tree(const Growth& growth, const RankedFeatures& features,
                std::span<const std::int32_t> labels, std::span<const double> weights,
                Random random);

}  // namespace moot
