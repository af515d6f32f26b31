// A component that another component uses, such as the classifier of `stacking`.
//
// A plugin's instance is fitted once, for the inputs and classes that it was created with. A parent
// wants more: to fit again, on other classes, or to start afresh. So the host keeps what it needs
// to create the child anew, and swaps the instance when that is called for. The parent of a
// classifier does not notice, since its calls pass through the host's tables (child_tables.cpp).
#pragma once

#include "system/runtime/instance.hpp"

namespace moot {

class Child {
 public:
  /// `parent` is what the parent was told. A classifier is given `inputs` features instead.
  Child(const ComponentSpec& spec, const InstanceSetup& parent, std::size_t inputs,
        std::uint64_t seed);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// What the parent holds.
  [[nodiscard]] moot_child handle() const;
  [[nodiscard]] Instance& instance() const { return *instance_; }
  /// True if the parent's calls reach the instance through the host.
  [[nodiscard]] bool is_relayed() const { return relayed_self_ != nullptr; }

  void reset();
  Child& sibling(std::size_t number);
  /// Calls visit for it and for each of its siblings.
  void each(const std::function<void(Child&)>& visit);

  // Fits a child that is a classifier.
  void fit(const moot_training& training);
  void predict(const moot_rows& rows, double* degrees) const;
  void learn(const moot_rows& row, std::int32_t label, moot_time time);

  [[nodiscard]] const Instance* refuses_class() const;
  void add_class(const std::string& label);
  void state(Archive& archive);

 private:
  [[nodiscard]] bool is_classifier() const { return spec_.component->abi.kind == MOOT_CLASSIFIER; }
  [[nodiscard]] bool follows_system_classes() const { return classes_ == system_classes_.size(); }
  /// True if it cannot answer or be saved, for want of a fit.
  [[nodiscard]] bool awaits_fit() const;
  void create();
  void start_afresh(std::size_t inputs, std::size_t classes);
  void require_inputs(const moot_rows& rows) const;

  const ComponentSpec& spec_;
  InstanceSetup setup_;
  std::vector<std::string> system_classes_;
  std::size_t inputs_;
  std::size_t classes_;
  std::uint64_t seed_;

  std::unique_ptr<Instance> instance_;
  bool is_fitted_ = false;
  /// The first instance's `self`, by which the host's tables find this child; or null.
  void* relayed_self_ = nullptr;
  /// Once it is replaced, that instance is kept so that no other can get its address.
  std::unique_ptr<Instance> first_instance_;
  std::vector<std::unique_ptr<Child>> siblings_;
};

}  // namespace moot
