// The confidence-weighted mean (Štefka and Holeňa, 2008), and with its parameters every dynamic
// selection method: prune, select, refine, then combine.
#pragma once

#include <optional>

#include "aggregators/combination.hpp"
#include "aggregators/selection.hpp"
#include "moot/sdk/child.hpp"
#include "moot/sdk/neighbourhood.hpp"

namespace moot {

class Weighted {
 public:
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {
        Parameter::choice("select", {"all", "best", "all_best", "above", "top"},
                          "which members take part, by their confidence"),
        Parameter::number("margin", 0, "for \"all_best\": also those this close to the best")
            .at_least(0),
        Parameter::number("threshold", 0.5, "for \"above\"; \"chance\" is 1 / classes")
            .or_names({"chance"}),
        Parameter::number("share", 0.5, "for \"top\": this share of the team, rounded down")
            .above(0)
            .at_most(1),
        Parameter::choice("combine", {"probabilities", "votes"}, "what the members contribute"),
        Parameter::boolean("weighted", true, "weigh the selected members by their confidence"),
        Parameter::child("pool", MOOT_CONFIDENCE,
                         "take the best by this measure for the whole team")
            .optional(),
        Parameter::child("prune", MOOT_CONFIDENCE, "first keep only the best by this measure")
            .optional(),
        Parameter::child("refine", MOOT_CONFIDENCE, "last keep only the top by this measure")
            .optional(),
        Parameter::number("refine_share", 0.3, "for refine: this share of the team, rounded up")
            .above(0)
            .at_most(1),
        Parameter::number("hardness", 0, "answer by k-NN where under this share of them dissent")
            .above(0)
            .at_most(1)
            .optional(),
        Parameter::integer("hardness_k", 7, "neighbours for hardness").at_least(1)};
  }

  explicit Weighted(const Setup& setup)
      : rule_(setup.is("select", "best")       ? Rule::best
              : setup.is("select", "all_best") ? Rule::all_best
              : setup.is("select", "above")    ? Rule::above
              : setup.is("select", "top")      ? Rule::top
                                               : Rule::all),
        above_chance_(setup.is("threshold", "chance")),
        margin_(setup.number("margin")),
        threshold_(setup.number("threshold")),
        share_(setup.number("share")),
        refine_share_(setup.number("refine_share")),
        hardness_(setup.number("hardness")),
        by_votes_(setup.is("combine", "votes")),
        weighted_(setup.boolean("weighted")) {
    if (margin_ > 0 && rule_ != Rule::all_best)
      throw std::invalid_argument(R"(a margin needs "select": "all_best")");
    if (setup.has("pool")) pool_.emplace(setup, "pool");
    if (setup.has("prune")) prune_.emplace(setup, "prune");
    if (setup.has("refine")) refine_.emplace(setup, "refine");
    if (setup.has("hardness")) neighbourhood_.emplace(setup, setup.integer("hardness_k"));
  }

  void fit(const Block& validation) {
    if (pool_) pool_->fit(validation);
    if (prune_) prune_->fit(validation);
    if (refine_) refine_->fit(validation);
  }

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    const std::size_t members = block.members();
    const Matrix<const double> confidences = block.confidences();
    const Scratch<double> pooling(pool_ ? block.rows() * members : 0, 0.0);
    const Scratch<double> pruning(prune_ ? block.rows() * members : 0, 0.0);
    const Scratch<double> refining(refine_ ? block.rows() * members : 0, 0.0);
    if (pool_) pool_->score(block, pooling);
    if (prune_) prune_->score(block, pruning);
    if (refine_) refine_->score(block, refining);

    const Scratch<double> weights(members);
    Selection selection(members);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      if (neighbourhood_ && answer_if_easy(block, r, probabilities.row(r))) continue;
      selection.clear();
      for (std::size_t m = 0; m < members; ++m) selection.add_if(block.answered(r, m), m);
      if (selection.members().empty()) continue;
      if (pool_) selection.keep_all_best({&pooling[r * members], members});
      const double team = selection.members().size();
      if (prune_) selection.keep_all_best({&pruning[r * members], members});
      select(selection, confidences.row(r), team, block.classes());
      if (refine_) {
        selection.keep_top({&refining[r * members], members},
                           std::ceil(refine_share_ * team - 1e-9));
      }
      weigh(block, selection, confidences.row(r), weights);
      (by_votes_ ? add_votes : add_probabilities)(block, r, weights, probabilities.row(r));
      explain(weights, shown, r);
    }
  }

  /// Under static confidences, every row has the same weights.
  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    if (looks_at_row())
      throw std::runtime_error("has no ONNX graph with 'pool', 'prune', 'refine' or 'hardness'");
    const Block row = source.any_row();
    std::vector<double> unused(row.classes());
    std::vector<double> weights(row.members());
    combine(row, {unused.data(), 1, unused.size()}, {weights.data(), 1, weights.size()});
    return (by_votes_ ? added_votes : added_probabilities)(source.degrees(), weights);
  }

  // All that it learns is in its children.
  void add_class(const std::string& /*label*/) {}
  void state(Archive& /*archive*/) {}

 protected:
  /// True if the weights may differ between rows even under static confidences.
  [[nodiscard]] bool looks_at_row() const { return pool_ || prune_ || refine_ || neighbourhood_; }

 private:
  enum class Rule { all, best, all_best, above, top };

  void select(Selection& selection, std::span<const double> confidences, double team,
              std::size_t classes) const {
    switch (rule_) {
      case Rule::all:
        return;
      case Rule::best:
        return selection.keep_top(confidences, 1);
      case Rule::all_best:
        return selection.keep_all_best(confidences, margin_);
      case Rule::above:
        return selection.keep_above(confidences, above_chance_ ? 1.0 / classes : threshold_);
      case Rule::top:
        return selection.keep_top(confidences, std::floor(share_ * team + 1e-9));
    }
  }

  /// Negative confidences count as 0, and weights that are all 0 as equal.
  void weigh(const Block& block, const Selection& selection, std::span<const double> confidences,
             std::span<double> weights) const {
    std::ranges::fill(weights, 0.0);
    bool any = false;
    for (const std::uint32_t m : selection.members()) {
      weights[m] = block.member_weight(m) * (weighted_ ? std::max(0.0, confidences[m]) : 1);
      any |= weights[m] > 0;
    }
    if (any) return;
    for (const std::uint32_t m : selection.members()) weights[m] = 1;
  }

  /// The hardness shortcut (Cruz, Zakane, Sabourin and Cavalcanti, 2017).
  bool answer_if_easy(const Block& block, std::size_t row, std::span<double> out) const {
    const Neighbours near = neighbourhood_->of(block);
    for (const std::uint32_t j : near.rows(row)) out[near.label(j)] += near.row_weight(j);
    if (1 - ratio(std::ranges::max(out), sum(out)) < hardness_ - tie) return true;
    std::ranges::fill(out, 0.0);
    return false;
  }

  Rule rule_;
  bool above_chance_;
  double margin_;
  double threshold_;
  double share_;
  double refine_share_;
  double hardness_;
  bool by_votes_;
  bool weighted_;
  std::optional<ChildConfidence> pool_;
  std::optional<ChildConfidence> prune_;
  std::optional<ChildConfidence> refine_;
  std::optional<Neighbourhood> neighbourhood_;
};

struct StaticWeighted : Weighted {
  static constexpr const char* name = "static_weighted";
  static constexpr const char* help = "selects and weighs members by a static confidence";
  static constexpr Needs needs = Needs::static_confidence;
  static constexpr bool keeps_monotone = true;
  explicit StaticWeighted(const Setup& setup) : Weighted(setup) {
    if (setup.is_monotone() && looks_at_row())
      throw std::invalid_argument(
          "cannot keep 'monotone' with 'pool', 'prune', 'refine' or 'hardness'");
  }
};

struct DynamicWeighted : Weighted {
  static constexpr const char* name = "dynamic_weighted";
  static constexpr const char* help = "selects and weighs members by their confidence at each row";
  static constexpr Needs needs = Needs::confidence;
  using Weighted::Weighted;
};

}  // namespace moot
