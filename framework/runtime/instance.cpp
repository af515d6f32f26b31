#include "runtime/instance.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "combine/neighbourhoods.hpp"
#include "moot/sdk/random.hpp"
#include "moot/sdk/status.hpp"
#include "runtime/services.hpp"

namespace moot {

/// The moot_setup of one call to create, and all that it points to.
class Instance::Creation {
 public:
  Creation(Instance& instance, const Surroundings& surroundings, std::uint64_t seed)
      : instance_(instance), surroundings_(surroundings) {
    for (const std::string& label : surroundings.classes) labels_.push_back(label.c_str());
    for (const auto& [name, value] : instance.spec_->values) expose(value, values_[name]);
    const bool confident = !surroundings.confidence_low.empty();
    setup = {.size = sizeof setup,
             .host = &host_services(),
             .seed = seed,
             .classes = labels_.size(),
             .labels = labels_.data(),
             .inputs = surroundings.input_names.size(),
             .input_names = surroundings.input_names.data(),
             .input_is_text = surroundings.input_is_text.data(),
             .members = surroundings.members,
             .confidence_low = confident ? surroundings.confidence_low.data() : nullptr,
             .confidence_high = confident ? surroundings.confidence_high.data() : nullptr,
             .context = this,
             .parameter = parameter,
             .child = child,
             .neighbourhood = neighbourhood};
  }

  moot_setup setup{};

 private:
  struct Exposed {
    moot_value value{};
    std::vector<const char*> texts;
  };

  static void expose(const Value& value, Exposed& exposed) {
    for (const std::string& text : value.texts) exposed.texts.push_back(text.c_str());
    const bool textual = (value.type & (MOOT_NAME | MOOT_TEXT | MOOT_FILE)) != 0;
    exposed.value = {sizeof(moot_value),
                     value.type,
                     value.number,
                     textual ? value.text.c_str() : nullptr,
                     value.text.size() + value.numbers.size() + value.texts.size(),
                     value.numbers.data(),
                     exposed.texts.data()};
  }

  static Creation& of(const moot_setup* from) { return *static_cast<Creation*>(from->context); }

  static const moot_value* parameter(const moot_setup* from, const char* name) {
    const auto found = of(from).values_.find(std::string_view(name));
    return found == of(from).values_.end() ? nullptr : &found->second.value;
  }

  static moot_status child(const moot_setup* from, const char* name, std::size_t inputs,
                           moot_child* out, moot_error* error) {
    return detail::guarded(error, [&] { *out = of(from).make_child(name, inputs); });
  }

  static moot_status neighbourhood(const moot_setup* from, const moot_neighbourhood* wanted,
                                   std::uint32_t* id, moot_error* error) {
    return detail::guarded(error, [&] {
      const Surroundings& around = of(from).surroundings_;
      if (around.neighbourhoods == nullptr) fail("only measures and aggregators have neighbours");
      if (around.input_names.empty()) fail("neighbours need features, and the data has none");
      *id = around.neighbourhoods->request(copy_sized<moot_neighbourhood>(wanted));
    });
  }

  moot_child make_child(const std::string& name, std::size_t inputs) {
    const auto spec = instance_.spec_->children.find(name);
    if (spec == instance_.spec_->children.end()) fail("'{}' names no child component", name);
    const Component& component = *spec->second->component;
    Surroundings around = surroundings_;
    std::vector<std::string> names;
    if (component.abi.kind == MOOT_CLASSIFIER) {
      if (component.classifier.input == MOOT_CLAIMED_INPUT) {
        fail("{} reads columns of the data, so it cannot be a child", component.title());
      }
      for (std::size_t i = 1; i <= inputs; ++i) names.push_back(fmt::format("x{}", i));
      around.input_names.clear();
      for (const std::string& input : names) around.input_names.push_back(input.c_str());
      around.input_is_text.assign(inputs, 0);
    }
    std::uint64_t seed = setup.seed;
    for (const char letter : name) seed = Random(seed, letter).next();
    instance_.children_.push_back(std::make_unique<Instance>(*spec->second, around, seed));
    return {instance_.children_.back()->self_, &component, [](const void* context, const char* id) {
              return static_cast<const Component*>(context)->table(id);
            }};
  }

  Instance& instance_;
  const Surroundings& surroundings_;
  std::vector<const char*> labels_;
  std::map<std::string, Exposed, std::less<>> values_;
};

Instance::Instance(const ComponentSpec& spec, const Surroundings& surroundings, std::uint64_t seed)
    : system_(surroundings.system), spec_(&spec), component_(spec.component.get()) {
  const Creation creation(*this, surroundings, seed);
  moot_error error{};
  if (component_->abi.create(component_->source, &creation.setup, &self_, &error) != MOOT_OK) {
    failed(error);
  }
}

Instance::~Instance() { component_->abi.destroy(self_); }

void Instance::refuse(const std::string& problem) const {
  fail("{}: {}: {}: {}", system_->source, spec_->path, component_->title(), problem);
}

void Instance::failed(moot_error& error) const {
  check_interrupt();
  error.message[sizeof error.message - 1] = '\0';
  refuse(error.message[0] != '\0' ? error.message : "failed without a message");
}

const Instance* Instance::refuses_class() const {
  for (const auto& child : children_) {
    if (const Instance* refusing = child->refuses_class()) return refusing;
  }
  if (component_->classes.size != 0) return component_->classes.can_add(self_) ? nullptr : this;
  return component_->has_memory() || component_->abi.kind == MOOT_CLASSIFIER ? this : nullptr;
}

void Instance::add_class(const std::string& label) {
  for (const auto& child : children_) child->add_class(label);
  if (component_->classes.size != 0) call(component_->classes.add, label.c_str());
}

void Instance::teach_measures(const moot_block& row, moot_time time) {
  for (const auto& child : children_) child->teach_measures(row, time);
  if (component_->online_confidence.size != 0)
    call(component_->online_confidence.learn, &row, time);
}

bool Instance::has_online_measure() const {
  return component_->online_confidence.size != 0 ||
         std::ranges::any_of(children_, &Instance::has_online_measure);
}

void Instance::state(Archive& archive) {
  for (const auto& child : children_) child->state(archive);
  const moot_state& table = component_->state;
  if (table.size == 0 && component_->has_memory()) {
    refuse("cannot be saved or loaded: it learns, but has no saved state");
  }
  std::uint32_t version = table.version;
  std::string bytes;
  if (!archive.loading() && table.size != 0) {
    const moot_writer writer = Archive::appender(bytes);
    call(table.save, &writer);
  }
  archive(version, bytes);
  if (!archive.loading()) return;
  archive.require(version <= table.version);
  if (version == 0 && component_->has_memory()) refuse("the model holds no state for it");
  if (version > 0) call(table.load, version, moot_bytes{bytes.data(), bytes.size()});
}

}  // namespace moot
