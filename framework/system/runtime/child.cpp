#include "system/runtime/child.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "data/rows.hpp"
#include "system/runtime/child_tables.hpp"
#include "system/runtime/training.hpp"

namespace moot {

Child::Child(const ComponentSpec& spec, const InstanceSetup& parent, std::size_t inputs,
             std::uint64_t seed)
    : spec_(spec),
      setup_(parent),
      system_classes_(parent.classes.begin(), parent.classes.end()),
      inputs_(inputs),
      classes_(system_classes_.size()),
      seed_(seed) {
  if (spec.component->classifier.input == MOOT_CLAIMED_INPUT) {
    fail("{} reads columns of the data, so it cannot be a child", spec.component->title());
  }
  if (is_classifier()) setup_.inputs.clear();
  create();
  // A classifier with no state may have no address of its own, and then needs no relay.
  if (is_classifier() && start_relay(instance_->self(), *this)) relayed_self_ = instance_->self();
}

Child::~Child() {
  if (is_relayed()) end_relay(relayed_self_);
}

void Child::create() {
  InstanceSetup setup = setup_;
  std::vector<std::string> labels = system_classes_;
  if (!follows_system_classes()) {
    labels.clear();
    for (std::size_t k = 0; k < classes_; ++k) labels.push_back(std::to_string(k));
  }
  setup.classes = labels;
  std::vector<ColumnInfo> features(is_classifier() ? inputs_ : 0);
  for (std::size_t i = 0; i < features.size(); ++i) {
    features[i].name = fmt::format("x{}", i + 1);
    setup.inputs.push_back(&features[i]);
  }
  auto replaced = std::exchange(instance_, std::make_unique<Instance>(spec_, setup, seed_));
  if (is_relayed() && !first_instance_) first_instance_ = std::move(replaced);
  is_fitted_ = false;
}

moot_child Child::handle() const {
  return {is_relayed() ? relayed_self_ : instance_->self(), this, child_table};
}

void Child::reset() { create(); }

Child& Child::sibling(std::size_t number) {
  if (number > siblings_.size() || number >= limits::members) {
    fail<WrongCall>("a child has {} siblings of at most {}, so the next is not number {}",
                    siblings_.size(), limits::members, number);
  }
  if (number == siblings_.size()) {
    InstanceSetup parent = setup_;
    parent.classes = system_classes_;
    siblings_.push_back(
        std::make_unique<Child>(spec_, parent, inputs_, Random(seed_, number).next()));
  }
  return *siblings_[number];
}

void Child::each(const std::function<void(Child&)>& visit) {
  visit(*this);
  for (const auto& other : siblings_) other->each(visit);
}

bool Child::awaits_fit() const {
  return is_relayed() && !is_fitted_ && spec_.component->classifier.fit != nullptr;
}

void Child::start_afresh(std::size_t inputs, std::size_t classes) {
  if (inputs == 0 || inputs > limits::features || classes == 0 || classes > limits::classes) {
    fail<WrongCall>("a child cannot have {} inputs and {} classes", inputs, classes);
  }
  if (!is_fitted_ && inputs == inputs_ && classes == classes_) return;
  inputs_ = inputs;
  classes_ = classes;
  create();
}

void Child::fit(const moot_training& training) {
  const moot_rows& rows = *training.rows;
  const std::span<const std::int32_t> labels(training.labels, rows.count);
  const std::span<const double> weights(training.weights, rows.count);
  for (std::size_t r = 0; r < rows.count; ++r) {
    if (static_cast<std::size_t>(labels[r]) >= rows.classes || !(weights[r] >= 0) ||
        std::isinf(weights[r])) {
      fail<WrongCall>("a child of {} classes was given the label {} with the weight {}",
                      rows.classes, labels[r], weights[r]);
    }
  }
  start_afresh(rows.columns, rows.classes);
  const ColumnSelection all(first_rows(inputs_), inputs_);
  const std::span<const std::int32_t> groups(training.groups, training.groups ? rows.count : 0);
  fit_classifier(*instance_, {{rows.values, rows.texts, inputs_}, all, classes_, labels, groups},
                 weights, Random(seed_));
  is_fitted_ = true;
}

void Child::require_inputs(const moot_rows& rows) const {
  if (rows.columns == inputs_) return;
  fail<WrongCall>("a child of {} inputs was given rows of {}", inputs_, rows.columns);
}

/// A parent may ask for another number of classes than the child has, as when a stream has added
/// one since. It gets the degrees of those that both know.
void Child::predict(const moot_rows& rows, double* degrees) const {
  if (awaits_fit()) return;
  require_inputs(rows);
  const auto predict_rows = spec_.component->classifier.predict;
  if (rows.classes == classes_) return instance_->call(predict_rows, &rows, degrees);
  moot_rows own = rows;
  own.classes = classes_;
  const Scratch<double> all(rows.count * classes_, 0.0);
  instance_->call(predict_rows, &own, all.data());
  for (std::size_t r = 0; r < rows.count; ++r) {
    std::copy_n(&all[r * classes_], std::min(classes_, rows.classes), degrees + r * rows.classes);
  }
}

void Child::learn(const moot_rows& row, std::int32_t label, moot_time time) {
  if (awaits_fit()) {
    moot_rows none = row;
    none.count = 0;
    fit({sizeof(moot_training), &none});
  }
  require_inputs(row);
  if (static_cast<std::size_t>(label) >= classes_) {
    fail<WrongCall>("a child of {} classes was given the label {}", classes_, label);
  }
  moot_rows own = row;
  own.classes = classes_;
  teach_classifier(*instance_, own, label, time, 1, seed_);
}

const Instance* Child::refuses_class() const {
  return follows_system_classes() && !awaits_fit() ? instance_->refuses_class() : nullptr;
}

void Child::add_class(const std::string& label) {
  const bool follows = follows_system_classes();
  system_classes_.push_back(label);
  if (!follows) return;
  ++classes_;
  if (awaits_fit()) return create();
  instance_->add_class(label);
}

void Child::state(Archive& archive) {
  // In format 1 a child kept the shape that it was created with, and had no siblings.
  if (archive.version() == 1) {
    is_fitted_ = true;
    return instance_->state(archive);
  }
  std::size_t inputs = inputs_;
  std::size_t classes = classes_;
  bool is_fitted = is_fitted_;
  std::size_t siblings = siblings_.size();
  archive(inputs, classes, is_fitted, siblings);
  if (archive.loading()) {
    if (is_relayed() && (inputs != inputs_ || classes != classes_)) start_afresh(inputs, classes);
    is_fitted_ = is_fitted;
  }
  if (!awaits_fit()) instance_->state(archive);
  for (std::size_t number = 0; number < siblings; ++number) sibling(number).state(archive);
}

}  // namespace moot
