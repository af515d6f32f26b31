// The members' degrees for a row that waits for its label.
#pragma once

#include "system/team/learner.hpp"

namespace moot {

/// It holds nothing for a member without a vote. With many classes, 100,000 waiting rows would
/// still take gigabytes, so it then keeps single precision and only counts the zeros.
class KeptDegrees {
 public:
  /// It may take over the storage of `outputs`, which are for one row.
  void keep(TeamOutputs& outputs, DegreeShape shape);
  /// Points `outputs` at them, with zeros for the classes after the `known` ones. If none were
  /// kept, all are zeros.
  void recall(std::span<const std::int32_t> votes, std::size_t known, DegreeShape shape,
              TeamOutputs& outputs) const;

  void state(Archive& archive);
  /// Call this after loading, with the width that a member's degrees had. It throws unless they
  /// fit.
  void settle(const Archive& archive, std::span<const std::int32_t> votes, std::size_t width);

 private:
  // At most one of the two is in use. In the second, -n stands for n zeros.
  std::vector<double> exact_;
  std::vector<float> packed_;
};

}  // namespace moot
