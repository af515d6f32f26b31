// Streams of rows with named cells.
#include "moot/host/stream.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "fronts/capi/boundary.hpp"

static_assert(MOOT_MOST_CLASSES == moot::limits::classes);

struct moot_stream {
  moot::Stream stream;
  moot::capi::ObjectMutex mutex;
};

namespace moot::capi {
namespace {

StreamOptions stream_options_of(const moot_stream_options* from) {
  const auto given = copy_sized<moot_stream_options>(from);
  StreamOptions options{.classes = strings_of(given.classes), .seed = given.seed};
  if (given.warmup != nullptr) options.warmup = *given.warmup;
  if (given.delay != nullptr) options.delay = *given.delay;
  if (given.max_pending != 0) options.max_pending = given.max_pending;
  return options;
}

NamedRow named_row(const moot_named_row* from) {
  const auto row = copy_sized<moot_named_row>(from);
  return {{row.names.items, row.names.count}, row.values, row.texts};
}

template <class Body>
moot_failure* streaming(moot_stream* handle, const Body& body) noexcept {
  return attempt([&] {
    const std::scoped_lock lock(handle->mutex);
    body(handle->stream);
  });
}

}  // namespace
}  // namespace moot::capi

using moot::capi::named_row;
using moot::capi::stream_options_of;
using moot::capi::streaming;

moot_failure* moot_stream_create(const moot_system* system, const moot_stream_options* options,
                                 moot_stream** out) {
  return moot::capi::attempt(
      [&] { *out = new moot_stream{moot::Stream(system->system, stream_options_of(options))}; });
}

moot_failure* moot_stream_from_bytes(const moot_registry* registry, const void* bytes, size_t count,
                                     const moot_system* system, const moot_stream_options* options,
                                     moot_stream** out) {
  return moot::capi::attempt([&] {
    *out = new moot_stream{
        moot::Stream::from_bytes({static_cast<const char*>(bytes), count}, registry->registry,
                                 system != nullptr ? std::optional(system->system) : std::nullopt,
                                 stream_options_of(options))};
  });
}

moot_failure* moot_stream_bytes(moot_stream* stream, moot_buffer* out) {
  return streaming(stream, [&](moot::Stream& held) { *out = moot::capi::buffer_of(held.bytes()); });
}

moot_failure* moot_stream_save(moot_stream* stream, const char* path) {
  return streaming(stream, [&](moot::Stream& held) { held.save(path); });
}

void moot_stream_free(moot_stream* stream) { delete stream; }

moot_failure* moot_stream_classes(moot_stream* stream, moot_buffer* out) {
  return streaming(
      stream, [&](const moot::Stream& held) { *out = moot::capi::list_buffer(held.classes()); });
}

moot_failure* moot_stream_find_class(moot_stream* stream, const char* label, int32_t* out) {
  return streaming(stream, [&](const moot::Stream& held) { *out = held.find_class(label); });
}

moot_failure* moot_stream_figures(moot_stream* stream, const moot_figures* out) {
  return streaming(stream, [&](const moot::Stream& held) {
    if (held.model() != nullptr) moot::capi::put_figures(held.model()->figures(), *out);
  });
}

moot_failure* moot_stream_scores(moot_stream* stream, const moot_figures* out) {
  return streaming(stream, [&](const moot::Stream& held) {
    const moot::StreamScores scores = held.scores();
    moot::capi::put_figures({{"rows", static_cast<double>(scores.rows)},
                             {"accuracy", scores.accuracy},
                             {"log_loss", scores.log_loss},
                             {"no_change_accuracy", scores.no_change_accuracy},
                             {"kappa_temporal", scores.kappa_temporal}},
                            *out);
    moot::capi::put_figures(held.metrics(), *out);
  });
}

int32_t moot_stream_has_model(moot_stream* stream) {
  bool has_model = false;
  moot_failure_free(
      streaming(stream, [&](const moot::Stream& held) { has_model = held.model() != nullptr; }));
  return has_model ? 1 : 0;
}

moot_failure* moot_stream_predict(moot_stream* stream, const moot_named_row* row,
                                  double* probabilities, size_t* classes) {
  return streaming(stream, [&](moot::Stream& held) {
    *classes = std::ranges::copy(held.predict(named_row(row)), probabilities).out - probabilities;
  });
}

moot_failure* moot_stream_decide(moot_stream* stream, const double* probabilities, size_t classes,
                                 int32_t* answer) {
  return streaming(stream, [&](const moot::Stream& held) {
    const moot::DecisionRule likeliest;
    const auto found = (held.model() != nullptr ? held.model()->decision() : likeliest)
                           .decide({probabilities, classes});
    *answer = found ? static_cast<std::int32_t>(*found) : -1;
  });
}

moot_failure* moot_stream_observe(moot_stream* stream, const moot_named_row* row, const char* id,
                                  double* probabilities, size_t* classes, int64_t* ticket) {
  return streaming(stream, [&](moot::Stream& held) {
    const moot::Stream::Answer answer = held.observe(named_row(row));
    *classes = std::ranges::copy(answer.probabilities, probabilities).out - probabilities;
    *ticket = answer.ticket;
    if (id != nullptr) held.await(answer.ticket, id);
  });
}

moot_failure* moot_stream_learn_row(moot_stream* stream, const moot_named_row* row,
                                    const char* label) {
  return streaming(stream, [&](moot::Stream& held) { held.learn(named_row(row), label); });
}

moot_failure* moot_stream_learn(moot_stream* stream, int64_t ticket, const char* label,
                                int32_t* learnt) {
  return streaming(stream,
                   [&](moot::Stream& held) { *learnt = held.learn(ticket, label) ? 1 : 0; });
}

moot_failure* moot_stream_deliver(moot_stream* stream, const char* id, const char* label,
                                  int32_t* learnt) {
  return streaming(stream, [&](moot::Stream& held) { *learnt = held.deliver(id, label) ? 1 : 0; });
}

moot_failure* moot_stream_set_label_type(moot_stream* stream, int32_t label_type) {
  return streaming(stream, [&](moot::Stream& held) {
    held.set_label_type(moot::capi::enumerator(label_type, moot::LabelType::boolean, "label type"));
  });
}

moot_failure* moot_stream_weigh(moot_stream* stream, int64_t ticket, double row_weight) {
  return streaming(stream, [&](moot::Stream& held) { held.weigh(ticket, row_weight); });
}
