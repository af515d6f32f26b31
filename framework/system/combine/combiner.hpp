// All that follows the team: neighbourhoods, confidence measures and the aggregator.
#pragma once

#include "moot/host/model.hpp"
#include "system/combine/neighbourhoods.hpp"
#include "system/team/team_fit.hpp"

namespace moot {

class Combiner;

/// The parts of a moot_block that differ from one to the next.
struct BlockRows {
  std::size_t count;
  const double* features;
  const std::int32_t* votes;
  const double* const* degrees;
  const std::int32_t* labels = nullptr;
  const std::uint32_t* numbers = nullptr;
  const double* row_weights = nullptr;
  const std::uint32_t* folds = nullptr;
};

/// `numbers` count its rows from 0.
BlockRows rows_of(const Validation& validation, const std::uint32_t* numbers);

/// A moot_block, with the neighbours and confidences that it computes on first use.
class LiveBlock {
 public:
  LiveBlock();
  /// Copies nothing: the pools that hold blocks only move idle ones.
  LiveBlock(const LiveBlock& /*idle*/) : LiveBlock() {}
  LiveBlock& operator=(const LiveBlock&) = delete;

  /// Forgets the last block.
  const moot_block& open(const Combiner& combiner, const BlockRows& rows);
  [[nodiscard]] const moot_block& abi() const { return abi_; }
  /// Returns the block, which under "normalise": false has the degrees as they were given.
  [[nodiscard]] const moot_block& for_aggregator() const;
  /// Borrows the results of all the combiner's searches, made elsewhere for these rows.
  void borrow(std::span<const FoundNeighbours* const> found) { searched_ = found; }
  /// Takes rows x members confidences that were scored elsewhere; none leaves it as it is.
  void take_confidences(std::vector<double> confidences);
  /// Has `score` make the confidences, should they be asked for, in place of the combiner's
  /// measures.
  void score_by(std::function<std::vector<double>()> score) { score_ = std::move(score); }
  /// Null in a confidence-free system.
  const double* confidences();

 private:
  void point_at_given_degrees();

  const Combiner* combiner_ = nullptr;
  moot_block abi_{};
  moot_block unnormalised_{};
  std::vector<const double*> given_degrees_;
  std::span<const FoundNeighbours* const> searched_;
  std::vector<FoundNeighbours> neighbours_;
  std::vector<double> confidences_;
  std::function<std::vector<double>()> score_;
  bool scored_ = false;
};

/// The team and the system's spec must outlive it.
class Combiner {
 public:
  /// An aggregator that is alone must be handed the confidences of every block.
  enum class Parts : std::uint8_t { all, aggregator_alone, measures_alone };

  /// A new combiner must be fitted or loaded.
  Combiner(const SystemSpec& system, const Team& team, Parts parts = Parts::all);
  /// `confidences` is empty, or has those of the validation rows for an aggregator that is alone.
  void fit(const Validation& validation, std::vector<double> confidences = {});
  /// True if a stream is to keep its latest labelled rows for refit().
  [[nodiscard]] bool follows_window() const { return follows_window_; }
  /// Fits the measures anew on those rows, and the aggregator too if refits_aggregator().
  void refit(const Validation& window);

  [[nodiscard]] const SystemSpec& system() const { return system_; }
  [[nodiscard]] std::size_t features() const { return features_; }
  [[nodiscard]] const Team& team() const { return team_; }
  [[nodiscard]] const Neighbourhoods& neighbourhoods() const { return *neighbourhoods_; }
  [[nodiscard]] bool has_confidence() const { return !system_.measures.empty(); }
  void score(const moot_block& block, double* confidences) const;
  /// Writes normalised probabilities, and the members' weights unless that is null.
  void combine(const LiveBlock& live, double* probabilities, double* weights) const;

  void observe(const LiveBlock& row, std::uint64_t step, double* probabilities,
               std::string& payload);
  /// True if learn() changes anything.
  [[nodiscard]] bool learns() const {
    return learns_from_degrees_ || neighbourhoods_->has_window();
  }
  /// True if learn() reads the members' degrees.
  [[nodiscard]] bool learns_from_degrees() const { return learns_from_degrees_; }
  /// Learns one labelled row, which is opened in `live`.
  void learn(LiveBlock& live, BlockRows row, moot_time time, const std::string& payload);

  /// Another classifier has taken this member's place.
  void reset_member(std::size_t member);

  /// The neighbourhoods, the measures, then the aggregator.
  [[nodiscard]] std::vector<Instance*> instances() const;
  [[nodiscard]] std::vector<Figure> figures() const;
  void state(Archive& archive);

 private:
  void fit_on(const Validation& validation, std::vector<double> confidences);
  void learn_once(const LiveBlock& live, moot_time time, const std::string& payload);
  /// Brings each row of probabilities to sum 1; a row of zeros becomes equal ones.
  void normalise_rows(std::size_t rows, double* probabilities) const;
  /// False if one of its components counts rows, and would count each once whatever its weight.
  [[nodiscard]] bool takes_weights() const;
  /// Asks the components whether they learn online, which may depend on what they have loaded.
  void find_online_parts();
  /// True under the system's own `window`, unless the aggregator learns online. The window of a
  /// measure says nothing of the rows that the aggregator is to learn from.
  [[nodiscard]] bool refits_aggregator() const {
    return system_.window_step > 0 && !has_online_aggregator_;
  }

  const SystemSpec& system_;
  const Team& team_;
  std::size_t features_;
  /// The components share it, since a child that is reset asks for its neighbours again.
  std::shared_ptr<Neighbourhoods> neighbourhoods_ = std::make_shared<Neighbourhoods>();
  std::vector<std::unique_ptr<Instance>> measures_;
  std::vector<std::size_t> measure_of_member_;
  std::unique_ptr<Instance> aggregator_;
  bool has_online_measure_ = false;
  bool has_online_aggregator_ = false;
  bool learns_from_degrees_ = false;
  /// True if the aggregator or one of its children searches all the validation rows.
  bool aggregator_reads_validation_ = false;
  bool follows_window_ = false;
};

}  // namespace moot
