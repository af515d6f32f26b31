#include "system/model/common_terms.hpp"

#include <set>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/labels.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

template <class Item, class LossOf>
void require_alike(std::span<const Item> items, const LossOf& loss_of) {
  if (std::ranges::all_of(items,
                          [&](const Item& item) { return loss_of(item) == loss_of(items[0]); }))
    return;
  fail<WrongCall>(
      "the systems have different loss matrices, so their costs cannot be ranked; in a "
      "comparison or an evaluation, {} gives one for all",
      option("loss"));
}

}  // namespace

std::string common_positive(const std::string& given, const std::vector<std::string>& of_systems) {
  std::string common = given;
  for (const std::string& label : of_systems) {
    if (!given.empty() || label.empty()) continue;
    if (common.empty()) common = label;
    if (find_class({common}, label) == 0) continue;
    fail<WrongCall>(
        "one system looks for the class {} and another for {}; name the one to score with {}",
        shown(common), shown(label), option("positive"));
  }
  return common;
}

std::string common_positive(const std::string& given, std::span<const Model* const> models) {
  std::vector<std::string> labels;
  for (const Model* model : models) labels.push_back(named_positive_of(*model));
  std::string named = common_positive(given, labels);
  if (!named.empty()) return named;
  // Models that were not told their positive class may have found different ones to be the rarer.
  std::set<std::string> rarer;
  for (const Model* model : models) rarer.insert(positive_of(*model));
  rarer.erase("");
  return rarer.size() == 1 ? *rarer.begin() : "";
}

void require_common_loss(std::span<const System> systems) {
  require_alike(systems, [](const System& system) {
    const DecisionSpec& decision = system.spec().decision;
    return std::tie(decision.loss_file, decision.loss_rows, decision.named_losses);
  });
}

void require_common_loss(std::span<const Model* const> models) {
  require_alike(models, [](const Model* model) { return std::tie(model->decision().loss); });
}

}  // namespace moot
