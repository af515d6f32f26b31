// What a component's constructor is given.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "moot/abi/component.h"
#include "moot/sdk/column.hpp"
#include "moot/sdk/status.hpp"

namespace moot {

/// The host's services. Copy it freely; it outlives every component.
class Host {
 public:
  explicit Host(const moot_host* host) : host_(host) {}

  /// Runs body(0) to body(count - 1) on the host's threads.
  template <class Body>
  void parallel_for(std::size_t count, Body body) const {
    const auto run = [](void* context, std::size_t i, moot_error* error) -> moot_status {
      return detail::guarded(error, [&] { (*static_cast<const Body*>(context))(i); });
    };
    detail::call(host_->parallel_for, count, +run, static_cast<void*>(&body));
  }
  void warn(const std::string& message) const { host_->warn(message.c_str()); }
  /// True once the caller wants the running call to end. A long fit asks now and then, and returns.
  [[nodiscard]] bool should_stop() const {
    return MOOT_HAS(moot_host, host_, should_stop) && host_->should_stop() != 0;
  }
  [[nodiscard]] const moot_host& abi() const { return *host_; }

 private:
  const moot_host* host_;
};

/// Valid only inside the constructor: copy what you need.
class Setup {
 public:
  explicit Setup(const moot_setup* setup) : setup_(setup) {}

  [[nodiscard]] Host host() const { return Host(setup_->host); }
  [[nodiscard]] std::uint64_t seed() const { return setup_->seed; }
  [[nodiscard]] std::size_t classes() const { return setup_->classes; }
  [[nodiscard]] std::size_t inputs() const { return setup_->inputs; }
  [[nodiscard]] std::size_t members() const { return setup_->members; }
  [[nodiscard]] std::vector<std::string> labels() const {
    return {setup_->labels, setup_->labels + setup_->classes};
  }
  [[nodiscard]] std::vector<std::string> input_names() const {
    return {setup_->input_names, setup_->input_names + setup_->inputs};
  }
  [[nodiscard]] bool input_is_text(std::size_t input) const {
    return setup_->input_is_text[input] != 0;
  }
  /// The name, the type and the levels of each input.
  [[nodiscard]] std::vector<InputColumn> input_columns() const {
    if (!MOOT_HAS(moot_setup, setup_, input_columns)) {
      throw std::runtime_error("needs Moot 1.1 or later, for the types of its inputs");
    }
    return detail::columns_of(setup_->input_columns, setup_->inputs);
  }

  /// True if the system's neighbourhood is another than the features' own.
  [[nodiscard]] bool has_neighbourhood() const {
    return MOOT_HAS(moot_setup, setup_, has_neighbourhood) && setup_->has_neighbourhood != 0;
  }

  /// True if the system has the key `monotone`.
  [[nodiscard]] bool is_monotone() const {
    return MOOT_HAS(moot_setup, setup_, is_monotone) && setup_->is_monotone != 0;
  }

  // For aggregators.
  [[nodiscard]] bool has_confidence() const { return setup_->confidence_low != nullptr; }
  [[nodiscard]] double confidence_low(std::size_t member) const {
    return setup_->confidence_low[member];
  }
  [[nodiscard]] double confidence_high(std::size_t member) const {
    return setup_->confidence_high[member];
  }

  // Parameters, already checked against their declarations.

  /// False for an optional parameter that was not given.
  [[nodiscard]] bool has(const char* name) const { return value(name).type != MOOT_NULL; }
  /// True if the value is this name.
  [[nodiscard]] bool is(const char* name, std::string_view choice) const {
    return value(name).type == MOOT_NAME && text(name) == choice;
  }
  [[nodiscard]] bool boolean(const char* name) const { return number(name) != 0; }
  [[nodiscard]] std::int64_t integer(const char* name) const {
    return static_cast<std::int64_t>(number(name));
  }
  /// 0 if the value is no number.
  [[nodiscard]] double number(const char* name) const { return value(name).number; }
  /// A name, a text or a file's bytes.
  [[nodiscard]] std::string text(const char* name) const {
    const moot_value& found = value(name);
    return found.text == nullptr ? std::string() : std::string(found.text, found.count);
  }
  [[nodiscard]] std::vector<double> numbers(const char* name) const {
    const moot_value& found = value(name);
    if (found.type != MOOT_NUMBER_LIST) return {};
    return {found.numbers, found.numbers + found.count};
  }
  [[nodiscard]] std::vector<std::string> texts(const char* name) const {
    const moot_value& found = value(name);
    if (found.type != MOOT_TEXT_LIST) return {};
    return {found.texts, found.texts + found.count};
  }

  [[nodiscard]] const moot_setup& abi() const { return *setup_; }

 private:
  [[nodiscard]] const moot_value& value(const char* name) const {
    const moot_value* found = setup_->parameter(setup_, name);
    if (found == nullptr) throw std::logic_error("undeclared parameter " + std::string(name));
    return *found;
  }

  const moot_setup* setup_;
};

}  // namespace moot
