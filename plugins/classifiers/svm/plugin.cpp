#include "classifiers/svm/svm.hpp"

MOOT_PLUGIN(moot::classifier<moot::Svm>())
