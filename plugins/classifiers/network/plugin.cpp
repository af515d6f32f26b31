#include "classifiers/network/network.hpp"
#include "classifiers/network/realmlp.hpp"

MOOT_PLUGIN(moot::classifier<moot::network::Network>(), moot::classifier<moot::network::RealMlp>())
