// The inside of a Stream.
#pragma once

#include "live/stream/streaming_model.hpp"
#include "live/stream/warm_up.hpp"

namespace moot {

struct Stream::State {
  explicit State(const StreamOptions& given) : options(given), warm_up(given) {}

  /// Ends the warm-up if it has enough. True once there is a model.
  bool is_running(const NamedRow& row);
  Rows bind(const NamedRow& row);
  /// The same, but a model that adapts first gains the columns that it lacks.
  Rows take_in(const NamedRow& row);

  /// The model, with notes of all that the stream is waiting for.
  Model& annotated_model();

  StreamOptions options;
  /// What the warm-up is for; absent once it is over.
  std::optional<System> system;
  WarmUp warm_up;
  std::optional<StreamingModel> running;
  RowBinder binder;
  std::vector<double> predicted;
};

}  // namespace moot
