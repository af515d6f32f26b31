#include "system/runtime/services.hpp"

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "moot/sdk/status.hpp"
#include "system/neighbours/index.hpp"

struct moot_index {
  moot::PointIndex points;
};

namespace moot {

const moot_host& host_services() {
  using detail::guarded;
  static constexpr moot_host host{
      .size = sizeof(moot_host),
      .parallel_for =
          [](std::size_t count, moot_status (*body)(void*, std::size_t, moot_error*), void* context,
             moot_error* error) {
            return guarded(error, [&] {
              parallel_for(count, [&](std::size_t i) { detail::call(body, context, i); });
            });
          },
      .warn =
          [](const char* message) {
            moot_error unreported;
            guarded(&unreported, [&] { warn(message); });
          },
      .index_create =
          [](moot_index_shape shape, std::uint32_t metric, const double* points, moot_index** out,
             moot_error* error) {
            return guarded(error,
                           [&] { *out = new moot_index{PointIndex(shape, metric, points)}; });
          },
      .index_destroy = [](moot_index* index) { delete index; },
      .index_shape = [](const moot_index* index) { return index->points.shape(); },
      .index_search =
          [](const moot_index* index, const double* queries, std::size_t count, std::size_t k,
             const std::uint32_t* excluded, std::uint32_t* slots, double* distances,
             moot_error* error) {
            return guarded(error, [&] {
              index->points.search(queries, count, k, excluded, slots, distances);
            });
          },
      .index_add =
          [](moot_index* index, const double* point, std::uint32_t* slot, moot_error* error) {
            return guarded(error, [&] { *slot = index->points.add(point); });
          },
      .index_save =
          [](const moot_index* index, const moot_writer* out, moot_error* error) {
            return guarded(error, [&] {
              std::uint32_t version = 1;
              Archive{out}(version, const_cast<PointIndex&>(index->points));
            });
          },
      .index_load =
          [](moot_bytes saved, moot_index** out, moot_error* error) {
            return guarded(error, [&] {
              auto index = std::make_unique<moot_index>();
              Archive archive(saved);
              std::uint32_t version = 0;
              archive(version);
              archive.require(version == 1);
              archive(index->points);
              *out = index.release();
            });
          },
      .should_stop = []() -> std::int32_t { return CurrentCall::stopped() ? 1 : 0; }};
  return host;
}

}  // namespace moot
