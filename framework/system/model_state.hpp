// The inside of a Model.
#pragma once

#include "moot/host/model.hpp"
#include "system/combiner.hpp"
#include "system/tickets.hpp"

namespace moot {

/// The memory that one block of rows needs on its way through a model.
struct Workspace {
  std::vector<double> features;
  TeamOutputs outputs;
  LiveBlock block;
};

struct Model::State {
  State(System described, std::shared_ptr<Team> fitted)
      : system(std::move(described)), team(std::move(fitted)), combiner(system.spec(), *team) {}

  System system;
  /// Shared only between the models of a comparison, which never learn.
  std::shared_ptr<Team> team;
  Combiner combiner;
  Tickets tickets;
  Workspace stream;
  /// Saved with the model for whoever drives its stream.
  std::string stream_notes;
};

/// Completes a system over a team that was fitted for it, or for one with the same team key.
Model fit_model(const System& system, const FittedTeam& fitted);

/// Throws unless every component can take one more class.
void require_room_for_class(const Model::State& model, std::string_view label);

/// True if the file starts as a model does.
bool is_model_file(const std::string& path);

}  // namespace moot
