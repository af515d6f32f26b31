#include "system/runtime/instance.hpp"

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "moot/sdk/random.hpp"
#include "moot/sdk/status.hpp"
#include "system/runtime/child.hpp"
#include "system/runtime/services.hpp"

namespace moot {

/// The moot_setup of one call to create, and all that it points to.
class Instance::Creation {
 public:
  Creation(Instance& instance, const InstanceSetup& given, std::uint64_t seed)
      : instance_(instance), given_(given) {
    for (const std::string& label : given.classes) labels_.push_back(label.c_str());
    for (const auto& [name, value] : instance.spec_->values) expose(value, values_[name]);
    columns_.reserve(given.inputs.size());
    for (const ColumnInfo* input : given.inputs) {
      names_.push_back(input->name.c_str());
      is_text_.push_back(input->holds_text() ? 1 : 0);
      column_pointers_.push_back(&columns_.emplace_back(input->abi()));
    }
    const bool confident = !given.confidence_low.empty();
    setup = {.size = sizeof setup,
             .host = &host_services(),
             .seed = seed,
             .classes = labels_.size(),
             .labels = labels_.data(),
             .inputs = names_.size(),
             .input_names = names_.data(),
             .input_is_text = is_text_.data(),
             .members = given.system->members,
             .confidence_low = confident ? given.confidence_low.data() : nullptr,
             .confidence_high = confident ? given.confidence_high.data() : nullptr,
             .context = this,
             .parameter = parameter,
             .child = child,
             .neighbourhood = neighbourhood,
             .input_columns = column_pointers_.data(),
             .has_neighbourhood = given.system->has_own_neighbourhood() ? 1U : 0U,
             .is_monotone = given.system->monotone.empty() ? 0U : 1U};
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
      const InstanceSetup& parent = of(from).given_;
      if (!parent.request_neighbourhood) fail("only measures and aggregators have neighbours");
      if (parent.inputs.empty()) fail("neighbours need features, and the data has none");
      *id = parent.request_neighbourhood(copy_sized<moot_neighbourhood>(wanted));
    });
  }

  moot_child make_child(const std::string& name, std::size_t inputs) {
    const auto spec = instance_.spec_->children.find(name);
    if (spec == instance_.spec_->children.end()) fail("'{}' names no child component", name);
    std::uint64_t seed = setup.seed;
    for (const char letter : name) seed = Random(seed, letter).next();
    return instance_.children_
        .emplace_back(std::make_unique<Child>(*spec->second, given_, inputs, seed))
        ->handle();
  }

  Instance& instance_;
  const InstanceSetup& given_;
  std::vector<const char*> labels_;
  std::vector<const char*> names_;
  std::vector<std::uint8_t> is_text_;
  std::vector<moot_column_info> columns_;
  std::vector<const moot_column_info*> column_pointers_;
  std::map<std::string, Exposed, std::less<>> values_;
};

Instance::Instance(const ComponentSpec& spec, const InstanceSetup& given, std::uint64_t seed)
    : system_(given.system), spec_(&spec), component_(spec.component.get()) {
  const Creation creation(*this, given, seed);
  moot_error error{};
  if (component_->abi.create(component_->source, &creation.setup, &self_, &error) != MOOT_OK) {
    failed(error);
  }
}

Instance::~Instance() { component_->abi.destroy(self_); }

std::string Instance::located(const std::string& problem) const {
  return fmt::format("{}: {}: {}: {}", system_->source, spec_->path, component_->title(), problem);
}

void Instance::refuse(const std::string& problem) const { throw BadInput(located(problem)); }

void Instance::blame(const std::string& problem) const { throw Failure(located(problem)); }

void Instance::failed(moot_error& error) const {
  check_interrupt();
  error.message[sizeof error.message - 1] = '\0';
  blame(error.message[0] != '\0' ? error.message : "failed without a message");
}

void Instance::refuse_partial_fit() { check_interrupt(); }

graph::Tensor Instance::to_onnx(const moot_graph_input& input) const {
  if (component_->graph.size == 0) refuse("has no ONNX graph");
  moot_tensor result = 0;
  try {
    detail::call(component_->graph.write, self_, &input, &result);
  } catch (const std::runtime_error& problem) {
    refuse(problem.what());
  }
  if (result == 0) blame("gave no tensor as its graph's result");
  return {input.graph, result};
}

bool Instance::is_online_classifier() const {
  const moot_online_classifier& online = component_->online_classifier;
  return online.size != 0 && online.learns(self_) != 0;
}

void Instance::each_child(const std::function<void(Child&)>& visit) const {
  for (const auto& child : children_) child->each(visit);
}

const Instance* Instance::refuses_class() const {
  const Instance* refusing = nullptr;
  each_child([&](const Child& child) { refusing = refusing ? refusing : child.refuses_class(); });
  if (refusing != nullptr) return refusing;
  if (component_->classes.size != 0) return component_->classes.can_add(self_) ? nullptr : this;
  // A transform's outputs never change, so a new class matters only to one that would learn it.
  if (component_->abi.kind == MOOT_TRANSFORM) {
    const bool uses_labels = (component_->transform.flags & MOOT_USES_LABELS) != 0;
    return uses_labels && component_->online_transform.size != 0 ? this : nullptr;
  }
  return component_->has_memory() || component_->abi.kind == MOOT_CLASSIFIER ? this : nullptr;
}

void Instance::add_class(const std::string& label) {
  each_child([&](Child& child) { child.add_class(label); });
  if (component_->classes.size != 0) call(component_->classes.add, label.c_str());
}

void Instance::teach_measures(const moot_block& row, moot_time time) {
  each_child([&](const Child& child) { child.instance().teach_measures(row, time); });
  if (component_->online_confidence.size != 0)
    call(component_->online_confidence.learn, &row, time);
}

bool Instance::has_online_measure() const {
  return component_->online_confidence.size != 0 ||
         std::ranges::any_of(
             children_, [](const auto& child) { return child->instance().has_online_measure(); });
}

void Instance::reset_member(std::size_t member) {
  each_child([&](const Child& child) { child.instance().reset_member(member); });
  if (component_->members.size != 0) call(component_->members.reset, member);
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
