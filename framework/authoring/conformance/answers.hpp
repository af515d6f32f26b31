// All that a model says about some rows, and what it must have in common with another's.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "moot/host/model.hpp"

namespace moot::conformance {

struct Answers {
  std::vector<double> degrees;
  std::vector<double> confidences;
  std::vector<double> probabilities;
  std::vector<double> weights;
};

/// Predicts in calls of at most `block` rows. The host itself refuses invalid degrees, confidences
/// and probabilities.
Answers answers_of(const Model& model, const Dataset& data, std::size_t block = SIZE_MAX);

/// Fails with "<what> was x, and is y <when>" at the first difference.
void require_same(std::span<const double> before, std::span<const double> after,
                  std::string_view what, std::string_view when, double tolerance = 0);
void require_same(const Answers& before, const Answers& after, std::string_view when,
                  double tolerance = 0);

/// Takes more steps of the stream that cycles through `data`, and returns the probabilities. Labels
/// come at once, late and out of order, or never.
std::vector<double> play(Model& model, const Dataset& data, std::size_t steps);

/// Requires valid answers and figures, before and after some steps of a stream.
void exercise(Model& model, const Dataset& data);

/// Through its file's bytes.
Model reloaded(const Model& model, const Registry& registry);

}  // namespace moot::conformance
