// A parent calls its child's functions with the `self` that it got at the start. For a classifier
// the host hands out relays in their place, which find the Child by that address and pass the call
// to its present instance. The address is a real instance's, so that a table which the host does
// not know works with it too.
#include "system/runtime/child_tables.hpp"

#include <pthread.h>

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "moot/sdk/status.hpp"
#include "system/runtime/child.hpp"

namespace moot {
namespace {

struct Relays {
  std::shared_mutex mutex;
  std::unordered_map<const void*, Child*> children;
};

Relays& relays() {
  // Never destroyed: models may outlive static objects at exit.
  static Relays* const all = [] {
    // A child of a fork would otherwise inherit a lock that no thread of its own can release.
    pthread_atfork([] { relays().mutex.lock(); }, [] { relays().mutex.unlock(); },
                   [] { std::construct_at(&relays().mutex); });
    return new Relays;
  }();
  return *all;
}

Child& relayed_child(const void* self) {
  const std::shared_lock lock(relays().mutex);
  return *relays().children.at(self);
}

/// The function at `Function` of the table at `Table`, called on the present instance.
template <auto Table, auto Function, class Self, class... Arguments>
auto relay(Self* self, Arguments... arguments) {
  const Instance& instance = relayed_child(self).instance();
  return (instance.component().*Table.*Function)(instance.self(), arguments...);
}

moot_status relay_predict(const void* self, const moot_rows* rows, double* degrees,
                          moot_error* error) {
  return detail::guarded(
      error, [&] { relayed_child(self).predict(copy_sized<moot_rows>(rows), degrees); });
}

moot_status relay_fit(void* self, const moot_training* training, moot_error* error) {
  return detail::guarded(error,
                         [&] { relayed_child(self).fit(copy_sized<moot_training>(training)); });
}

moot_status relay_learn(void* self, const moot_rows* row, std::int32_t label, moot_time time,
                        moot_error* error) {
  return detail::guarded(
      error, [&] { relayed_child(self).learn(copy_sized<moot_rows>(row), label, time); });
}

/// The host resamples for a child that takes no weights, so every relay takes them.
template <std::uint32_t Form>
const moot_classifier* classifier_relay(bool fits) {
  static constexpr moot_classifier fitted{sizeof(moot_classifier), Form, MOOT_TAKES_WEIGHTS,
                                          relay_predict, relay_fit};
  static constexpr moot_classifier frozen{sizeof(moot_classifier), Form, 0, relay_predict};
  return fits ? &fitted : &frozen;
}

/// Null for a table that has no relay.
const void* relay_table(const Component& component, std::string_view id) {
  static constexpr moot_online_classifier online{
      sizeof online, relay<&Component::online_classifier, &moot_online_classifier::learns>,
      relay_learn};
  static constexpr moot_lookup lookup{sizeof lookup,
                                      relay<&Component::lookup, &moot_lookup::answers>,
                                      relay<&Component::lookup, &moot_lookup::locate>};
  static constexpr moot_diagnostics diagnostics{
      sizeof diagnostics, relay<&Component::diagnostics, &moot_diagnostics::report>};
  static constexpr moot_graph_part graph{sizeof graph,
                                         relay<&Component::graph, &moot_graph_part::write>};
  if (id == MOOT_GRAPH_TABLE) return &graph;
  if (id == MOOT_ONLINE_CLASSIFIER_TABLE) return &online;
  if (id == MOOT_LOOKUP_TABLE) return &lookup;
  if (id == MOOT_DIAGNOSTICS_TABLE) return &diagnostics;
  if (id != MOOT_CLASSIFIER_TABLE) return nullptr;
  const bool fits = component.classifier.fit != nullptr;
  if (component.classifier.input == MOOT_RAW_INPUT) return classifier_relay<MOOT_RAW_INPUT>(fits);
  if (component.classifier.input == MOOT_TYPED_INPUT)
    return classifier_relay<MOOT_TYPED_INPUT>(fits);
  return classifier_relay<MOOT_PREPARED_INPUT>(fits);
}

/// The ABI hands the context around as const, since a parent may not look into it.
Child& child_of(const void* context) { return *static_cast<Child*>(const_cast<void*>(context)); }

constexpr moot_child_control child_control{
    sizeof(moot_child_control),
    [](const void* context) { return child_of(context).instance().self(); },
    [](const void* context, moot_child* out, moot_error* error) {
      return detail::guarded(error, [&] {
        child_of(context).reset();
        *out = child_of(context).handle();
      });
    },
    [](const void* context, std::size_t number, moot_child* out, moot_error* error) {
      return detail::guarded(error, [&] { *out = child_of(context).sibling(number).handle(); });
    }};

}  // namespace

const void* child_table(const void* context, const char* id) {
  if (std::string_view(id) == MOOT_CHILD_TABLE) return &child_control;
  const Child& child = child_of(context);
  const Component& component = child.instance().component();
  const void* own = component.table(id);
  const void* relayed = own != nullptr && child.is_relayed() ? relay_table(component, id) : nullptr;
  return relayed != nullptr ? relayed : own;
}

bool start_relay(const void* self, Child& child) {
  const std::scoped_lock lock(relays().mutex);
  return self != nullptr && relays().children.emplace(self, &child).second;
}

void end_relay(const void* self) {
  const std::scoped_lock lock(relays().mutex);
  relays().children.erase(self);
}

}  // namespace moot
