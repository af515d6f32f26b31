#include "neighbourhoods/forest_proximity.hpp"
#include "neighbourhoods/learnt_metric.hpp"
#include "neighbourhoods/output_profiles.hpp"

namespace moot {

struct Nearest {
  static constexpr const char* name = "nearest";
  static constexpr const char* help = "the nearest rows by their prepared features; the default";
  static constexpr bool keeps_features = true;
};

}  // namespace moot

MOOT_PLUGIN(moot::neighbourhood<moot::Nearest>(), moot::neighbourhood<moot::LearntMetric>(),
            moot::neighbourhood<moot::ForestProximity>(),
            moot::neighbourhood<moot::OutputProfiles>())
