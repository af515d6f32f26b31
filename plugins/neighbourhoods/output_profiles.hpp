// Two rows are near if the team says much the same of both. A row's output profile is all the
// members' degrees side by side (Cavalin, Sabourin and Suen, 2012).
#pragma once

#include "common/profiles.hpp"
#include "moot/neighbourhood.hpp"

namespace moot {

class OutputProfiles {
 public:
  static constexpr const char* name = "output_profiles";
  static constexpr const char* help = "the rows on which the members' outputs were most alike";
  explicit OutputProfiles(const Setup& setup)
      : members_(setup.members()), classes_(setup.classes()) {}

  [[nodiscard]] std::size_t coordinates() const { return members_ * classes_; }

  /// A class that a stream has added gets no coordinates.
  void place(const Block& block, Matrix<double> points) const {
    const Profiles profiles(block);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < members_; ++m)
        std::copy_n(&profiles.rows()(r, m * block.classes()), classes_, &points(r, m * classes_));
    }
  }

  void state(Archive& archive) {
    const std::size_t present = classes_;
    archive(classes_);
    archive.require(classes_ > 0 && classes_ <= present);
  }

 private:
  std::size_t members_;
  std::size_t classes_;
};

}  // namespace moot
