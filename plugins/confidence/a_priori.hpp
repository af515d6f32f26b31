// The a priori and a posteriori measures (Giacinto and Roli, 1999): the member's probability for
// the true class, averaged over N(x) or over N_i with nearer rows weighing more.
#pragma once

#include "confidence/local_measure.hpp"
#include "confidence/true_class_support.hpp"

namespace moot {

template <bool VotedClassOnly>
class LocalSupport {
 public:
  static constexpr bool takes_weights = true;
  static Parameters parameters() { return Neighbourhood::parameters(7); }
  explicit LocalSupport(const Setup& setup) : neighbourhood_(setup), support_(setup) {}

  void fit(const Block& validation) { support_.fit(validation); }
  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    const auto weight = [&](const Pair& pair) {
      return !VotedClassOnly || pair.label == block.vote(pair.row, pair.member)
                 ? closeness(pair.distance)
                 : 0;
    };
    local_mean(near, confidences, weight,
               [&](const Pair& pair) { return support_(pair.number, pair.member); });
  }

  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) { archive(support_); }

 private:
  Neighbourhood neighbourhood_;
  TrueClassSupport support_;
};

struct APriori : LocalSupport<false> {
  static constexpr const char* name = "a_priori";
  static constexpr const char* help = "the member's probability for its neighbours' true classes";
  using LocalSupport::LocalSupport;
};

struct APosteriori : LocalSupport<true> {
  static constexpr const char* name = "a_posteriori";
  static constexpr const char* help = "as a_priori, on neighbours of the class it votes for";
  using LocalSupport::LocalSupport;
};

}  // namespace moot
