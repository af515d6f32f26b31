// Turns a C++ class into a moot_component: the part that all kinds share.
//
// Every component has
//   static constexpr const char* name;   what configs call it
//   static constexpr const char* help;   one line
//   a constructor from const Setup&, or a default one
// and may have
//   static Parameters parameters();
//   void state(Archive&);                to save and load what it has learnt
//   static constexpr std::uint32_t state_version;   1 if absent; raise it when state() changes
//   void add_class(const std::string& label);       to accept a new class in mid-stream
//   bool can_add_class() const;                     true if absent
//   void report(const Figures&) const;              named figures about its present state
//   graph::Tensor to_onnx(const graph::Source&) const;   to be exported; see moot/graph.hpp
#pragma once

#include <concepts>
#include <cstring>
#include <iterator>
#include <limits>
#include <string>

#include "moot/abi.h"
#include "moot/sdk/archive.hpp"
#include "moot/sdk/block.hpp"
#include "moot/sdk/parameter.hpp"
#include "moot/sdk/setup.hpp"

// Marks a function whose static variables belong to one plugin. Without it, plugins that are built
// with default visibility would share those of any two classes of the same name.
#define MOOT_LOCAL [[gnu::visibility("hidden")]]

namespace moot {

using Time = moot_time;

namespace graph {
class Source;
}

class Figures {
 public:
  explicit Figures(const moot_figures* figures) : figures_(figures) {}
  void put(const std::string& name, double value,
           double deviation = std::numeric_limits<double>::quiet_NaN()) const {
    figures_->put(figures_->context, name.c_str(), value, deviation);
  }
  [[nodiscard]] const moot_figures* abi() const { return figures_; }

 private:
  const moot_figures* figures_;
};

namespace detail {

template <class T>
T& as(void* self) {
  return *static_cast<T*>(self);
}
template <class T>
const T& as(const void* self) {
  return *static_cast<const T*>(self);
}

inline bool is_table(const char* id, const char* wanted) { return std::strcmp(id, wanted) == 0; }

// An optional method with the wrong signature would be passed over in silence. These tell it from
// an absent one: a name found in both bases is ambiguous.
struct OptionalNames {
  int parameters, state, add_class, can_add_class, report, fit, learn, learns, observe, to_onnx;
};
template <class T>
struct WithOptionalNames : T, OptionalNames {};
#define MOOT_LACKS(method)                                     \
  template <class T>                                           \
  concept lacks_##method = std::is_final_v<T> || requires {    \
    &WithOptionalNames<T>::method; /* NOLINT(*-parentheses) */ \
  }
MOOT_LACKS(parameters);
MOOT_LACKS(state);
MOOT_LACKS(add_class);
MOOT_LACKS(can_add_class);
MOOT_LACKS(report);
MOOT_LACKS(fit);
MOOT_LACKS(learn);
MOOT_LACKS(learns);
MOOT_LACKS(observe);
MOOT_LACKS(to_onnx);
#undef MOOT_LACKS

template <class T>
concept HasParameters = requires { Parameters(T::parameters()); };
template <class T>
concept HasState = requires(T t, Archive archive) { t.state(archive); };
template <class T>
concept AddsClasses = requires(T t, const std::string label) { t.add_class(label); };
template <class T>
concept Reports = requires(const T t, const Figures figures) { t.report(figures); };

template <class T>
constexpr std::uint32_t state_version() {
  if constexpr (requires { T::state_version; }) {
    return T::state_version;
  } else {
    return 1;
  }
}

template <class T>
MOOT_LOCAL const void* state_table() {
  static constexpr moot_state table{
      sizeof(moot_state), state_version<T>(),
      [](const void* self, const moot_writer* out, moot_error* error) {
        return guarded(error, [&] {
          Archive archive(out, state_version<T>());
          const_cast<T&>(as<T>(self)).state(archive);  // saving only reads
        });
      },
      [](void* self, std::uint32_t version, moot_bytes saved, moot_error* error) {
        return guarded(error, [&] {
          Archive archive(saved, version);
          as<T>(self).state(archive);
          archive.require(archive.rest().count == 0);
        });
      }};
  return &table;
}

template <class T>
MOOT_LOCAL const void* classes_table() {
  static constexpr moot_classes table{
      sizeof(moot_classes),
      []([[maybe_unused]] const void* self) noexcept -> std::int32_t {
        if constexpr (requires(const T t) { t.can_add_class(); }) {
          return as<T>(self).can_add_class();
        } else {
          static_assert(lacks_can_add_class<T>, "expected a public: bool can_add_class() const;");
          return 1;
        }
      },
      [](void* self, const char* label, moot_error* error) {
        return guarded(error, [&] { as<T>(self).add_class(label); });
      }};
  return &table;
}

template <class T>
MOOT_LOCAL const void* diagnostics_table() {
  static constexpr moot_diagnostics table{
      sizeof(moot_diagnostics), [](const void* self, const moot_figures* out, moot_error* error) {
        return guarded(error, [&] { as<T>(self).report(Figures(out)); });
      }};
  return &table;
}

template <class T>
concept ResetsMembers = requires(T t) { t.reset_member(std::size_t{}); };

template <class T>
MOOT_LOCAL const void* members_table() {
  static constexpr moot_members table{
      sizeof(moot_members), [](void* self, std::size_t member, moot_error* error) {
        return guarded(error, [&] { as<T>(self).reset_member(member); });
      }};
  return &table;
}

template <class T>
concept Exports = requires(const T t, const graph::Source& source) { t.to_onnx(source).id(); };

/// `Source` is a parameter, so that only a component which has a graph needs its header.
template <class T, class Source = graph::Source>
MOOT_LOCAL const void* graph_table() {
  static constexpr moot_graph_part table{
      sizeof(moot_graph_part),
      [](const void* self, const moot_graph_input* input, moot_tensor* result, moot_error* error) {
        return guarded(error, [&] { *result = as<T>(self).to_onnx(Source(input)).id(); });
      }};
  return &table;
}

template <class T>
constexpr std::uint32_t monotone_flag() {
  if constexpr (requires { bool{T::keeps_monotone}; }) {
    if (T::keeps_monotone) return MOOT_KEEPS_MONOTONE;
  }
  return 0;
}

/// The flags that measures, aggregators and neighbourhoods have in common.
template <class T>
constexpr std::uint32_t block_flags() {
  std::uint32_t flags = 0;
  if constexpr (requires { bool{T::takes_weights}; }) {
    if (T::takes_weights) flags |= MOOT_USES_ROW_WEIGHTS;
  }
  if constexpr (requires { bool{T::needs_given_degrees}; }) {
    if (T::needs_given_degrees) flags |= MOOT_NEEDS_GIVEN_DEGREES;
  }
  return flags;
}

/// The fit of a measure or an aggregator; null if it has none.
template <class T>
constexpr auto fit_on_block() -> moot_status (*)(void*, const moot_block*, moot_error*) {
  if constexpr (requires(T t, const Block validation) { t.fit(validation); }) {
    return [](void* self, const moot_block* validation, moot_error* error) {
      return guarded(error, [&] { as<T>(self).fit(Block(validation)); });
    };
  } else {
    static_assert(lacks_fit<T>, "expected a public: void fit(const moot::Block& validation);");
    return nullptr;
  }
}

template <class T, class Kind>
const void* table_of(const moot_component* /*component*/, const char* id) {
  if constexpr (HasState<T>) {
    if (is_table(id, MOOT_STATE_TABLE)) return state_table<T>();
  }
  if constexpr (AddsClasses<T>) {
    if (is_table(id, MOOT_CLASSES_TABLE)) return classes_table<T>();
  }
  if constexpr (Reports<T>) {
    if (is_table(id, MOOT_DIAGNOSTICS_TABLE)) return diagnostics_table<T>();
  }
  if constexpr (ResetsMembers<T>) {
    if (is_table(id, MOOT_MEMBERS_TABLE)) return members_table<T>();
  }
  if constexpr (Exports<T>) {
    if (is_table(id, MOOT_GRAPH_TABLE)) return graph_table<T>();
  }
  return Kind::table(id);
}

template <class T>
moot_status create(const moot_component* /*component*/, [[maybe_unused]] const moot_setup* setup,
                   void** self, moot_error* error) {
  return guarded(error, [&] {
    if constexpr (std::constructible_from<T, const Setup&>) {
      *self = new T(Setup(setup));
    } else {
      *self = new T();
    }
  });
}

template <class T, class Kind>
MOOT_LOCAL const moot_component* component(std::uint32_t kind) {
  static_assert(
      requires { std::string(T::name); },
      "a component needs: static constexpr const char* name = \"...\";");
  static_assert(
      requires { std::string(T::help); },
      "a component needs: static constexpr const char* help = \"...\";");
  static_assert(std::constructible_from<T, const Setup&> || std::default_initializable<T>,
                "a component needs a constructor from const moot::Setup&, or a default one");
  static_assert(HasParameters<T> || lacks_parameters<T>,
                "expected a public: static moot::Parameters parameters();");
  static_assert(HasState<T> || lacks_state<T>, "expected a public: void state(moot::Archive&);");
  static_assert(AddsClasses<T> || lacks_add_class<T>,
                "expected a public: void add_class(const std::string& label);");
  static_assert(Reports<T> || lacks_report<T>,
                "expected a public: void report(const moot::Figures&) const;");

  static_assert(
      Exports<T> || lacks_to_onnx<T>,
      "expected a public: moot::graph::Tensor to_onnx(const moot::graph::Source&) const;");

  struct Described {
    Parameters parameters;
    std::vector<const moot_parameter*> declarations;
    moot_component component{};
    explicit Described(std::uint32_t of_kind) {
      if constexpr (HasParameters<T>) parameters = T::parameters();
      for (Parameter& parameter : parameters) declarations.push_back(parameter.declaration());
      component = {sizeof component,
                   of_kind,
                   T::name,
                   T::help,
                   declarations.size(),
                   declarations.data(),
                   create<T>,
                   [](void* self) { delete static_cast<T*>(self); },
                   table_of<T, Kind>};
    }
  };
  // Never destroyed: models may outlive static objects at exit.
  static const Described* const described = new Described(kind);
  return &described->component;
}

}  // namespace detail
}  // namespace moot

/// The plugin's own version, as a string literal. Define it before including any header of Moot's.
#ifndef MOOT_PLUGIN_VERSION
#define MOOT_PLUGIN_VERSION nullptr
#endif

/// Lists a plugin's components, once per library:
///   MOOT_PLUGIN(moot::confidence<Mine>(), moot::aggregator<Other>())
#define MOOT_PLUGIN(...)                                                                          \
  extern "C" const moot_plugin* moot_plugin_entry() try {                                         \
    static const moot_component* const components[] = {__VA_ARGS__};                              \
    static const moot_plugin plugin{sizeof(moot_plugin), MOOT_ABI_VERSION, std::size(components), \
                                    components, MOOT_PLUGIN_VERSION};                             \
    return &plugin;                                                                               \
  } catch (...) {                                                                                 \
    return nullptr;                                                                               \
  }
