// Writing a resampler, which makes the rows that a member's classifier trains on. Besides what
// sdk/component.hpp lists, it has
//   void resample(const Training&, const RowList& out);
// The training rows are the member's own, as its classifier would read them, so they may have gaps
// and category codes; Setup::input_columns() tells. The host corrects the member's probabilities
// afterwards. An instance serves one member's fit, and needs no state().
#pragma once

#include "moot/sdk/component.hpp"
#include "moot/sdk/rows.hpp"

namespace moot {

/// The rows to train on. Use it only from the thread that received it.
class RowList {
 public:
  RowList(const moot_row_list* list, std::size_t inputs) : list_(list), inputs_(inputs) {}

  /// Adds a training row as it is, perhaps not for the first time.
  void keep(std::size_t row) const { detail::call(list_->add, list_->context, row, nullptr); }
  /// Adds a new row, which has the label, the weight, the texts and the sparse cells of `origin`.
  void add(std::size_t origin, std::span<const double> values) const {
    if (values.size() != inputs_) throw std::logic_error("a new row needs a value for each input");
    detail::call(list_->add, list_->context, origin, values.data());
  }

 private:
  const moot_row_list* list_;
  std::size_t inputs_;
};

template <class T>
concept Resampler =
    requires(T t, const Training training, const RowList out) { t.resample(training, out); };

namespace detail {

template <class T>
struct ResamplerTables {
  MOOT_LOCAL static const void* table(const char* id) {
    static constexpr moot_resampler main{
        sizeof(moot_resampler),
        [](void* self, const moot_training* training, const moot_row_list* out, moot_error* error) {
          return guarded(error, [&] {
            as<T>(self).resample(Training(training), RowList(out, training->rows->columns));
          });
        }};
    return is_table(id, MOOT_RESAMPLER_TABLE) ? &main : nullptr;
  }
};

}  // namespace detail

/// The entry for MOOT_PLUGIN.
template <class T>
const moot_component* resampler() {
  static_assert(Resampler<T>,
                "a resampler needs: void resample(const moot::Training&, const moot::RowList&);");
  if constexpr (Resampler<T>) {
    return detail::component<T, detail::ResamplerTables<T>>(MOOT_RESAMPLER);
  } else {
    return nullptr;
  }
}

}  // namespace moot
