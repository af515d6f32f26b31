// The values of an ONNX graph. Computing with them adds nodes to it, and broadcasts as NumPy does.
#pragma once

#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "moot/abi/graph.h"
#include "moot/sdk/status.hpp"

// A graph is written once, so its code is kept small.
#define MOOT_COLD [[gnu::cold, gnu::noinline]]

namespace moot::graph {

using Integers = std::vector<std::int64_t>;

/// A constant. A list has one axis, unless it is given a shape.
class Array {
 public:
  // NOLINTBEGIN(google-explicit-constructor): these stand for themselves in a formula.
  MOOT_COLD Array(double number) : doubles_{number} {}
  MOOT_COLD Array(std::vector<double> cells)
      : shape_{std::ssize(cells)}, doubles_(std::move(cells)) {}
  MOOT_COLD Array(std::vector<float> cells)
      : type_(MOOT_ONNX_FLOAT), shape_{std::ssize(cells)}, floats_(std::move(cells)) {}
  MOOT_COLD Array(Integers cells)
      : type_(MOOT_ONNX_INT64), shape_{std::ssize(cells)}, integers_(std::move(cells)) {}
  MOOT_COLD Array(std::vector<std::string> cells)
      : type_(MOOT_ONNX_STRING), shape_{std::ssize(cells)}, texts_(std::move(cells)) {}
  // NOLINTEND(google-explicit-constructor)
  MOOT_COLD Array(const Array&) = default;
  MOOT_COLD Array& operator=(const Array&) = default;
  MOOT_COLD ~Array() = default;

  MOOT_COLD static Array integer(std::int64_t one) { return Array(Integers{one}).shaped({}); }
  MOOT_COLD static Array text(std::string one) {
    return Array(std::vector{std::move(one)}).shaped({});
  }
  [[nodiscard]] MOOT_COLD Array shaped(const std::vector<std::size_t>& shape) const {
    std::size_t cells = 1;
    for (const std::size_t extent : shape) cells *= extent;
    if (cells != doubles_.size() + floats_.size() + integers_.size() + texts_.size())
      throw std::logic_error("an array's shape does not fit its cells");
    Array made = *this;
    made.shape_.assign(shape.begin(), shape.end());
    return made;
  }

  /// It points into this object.
  [[nodiscard]] MOOT_COLD moot_array abi() const {
    pointers_.clear();
    for (const std::string& one : texts_) pointers_.push_back(one.c_str());
    const void* cells = pointers_.data();
    if (type_ == MOOT_ONNX_DOUBLE) cells = doubles_.data();
    if (type_ == MOOT_ONNX_FLOAT) cells = floats_.data();
    if (type_ == MOOT_ONNX_INT64) cells = integers_.data();
    return {type_, shape_.size(), shape_.data(), cells};
  }

 private:
  std::uint32_t type_ = MOOT_ONNX_DOUBLE;
  Integers shape_;
  std::vector<double> doubles_;
  std::vector<float> floats_;
  Integers integers_;
  std::vector<std::string> texts_;
  mutable std::vector<const char*> pointers_;
};

struct Attribute {
  const char* name;
  Array value;
};
using Attributes = std::initializer_list<Attribute>;

class Tensor {
 public:
  Tensor() = default;
  Tensor(const moot_graph* graph, moot_tensor id) : graph_(graph), id_(id) {}
  [[nodiscard]] moot_tensor id() const { return id_; }

  /// A constant in the same graph as this one.
  [[nodiscard]] MOOT_COLD Tensor constant(const Array& value) const {
    const moot_array given = value.abi();
    moot_tensor made = 0;
    detail::call(graph_->constant, graph_->context, &given, &made);
    return {graph_, made};
  }
  /// With these two, a function can take a tensor or a constant alike.
  [[nodiscard]] Tensor operand(const Array& value) const { return constant(value); }
  [[nodiscard]] static Tensor operand(Tensor value) { return value; }

  /// Applies an operator to this and then `others`. Of several `outputs`, it gives the first.
  [[nodiscard]] MOOT_COLD Tensor apply(const char* type, const std::vector<Tensor>& others = {},
                                       Attributes attributes = {}, std::size_t outputs = 1) const {
    std::vector<moot_tensor> inputs{id_};
    for (const Tensor& other : others) inputs.push_back(other.id_);
    std::vector<moot_attribute> given;
    for (const Attribute& one : attributes) given.push_back({one.name, one.value.abi()});
    const moot_operator node{type,         inputs.size(), inputs.data(),
                             given.size(), given.data(),  outputs};
    std::vector<moot_tensor> made(outputs);
    detail::call(graph_->apply, graph_->context, &node, made.data());
    return {graph_, made[0]};
  }
  /// Applies an operator of two inputs.
  [[nodiscard]] MOOT_COLD Tensor with(const char* type, Tensor other) const {
    return apply(type, {other});
  }
  [[nodiscard]] MOOT_COLD Tensor with(const char* type, const Array& other) const {
    return with(type, constant(other));
  }

  /// The columns at these places, of a tensor of rows x columns.
  [[nodiscard]] MOOT_COLD Tensor columns(const Integers& places) const {
    return apply("Gather", {constant(places)}, {{"axis", Array::integer(1)}});
  }
  [[nodiscard]] MOOT_COLD Tensor columns(std::size_t first, std::size_t count) const {
    Integers places(count);
    std::iota(places.begin(), places.end(), first);
    return columns(places);
  }
  [[nodiscard]] Tensor column(std::size_t place) const { return columns(place, 1); }
  /// True becomes 1, and false 0.
  [[nodiscard]] MOOT_COLD Tensor as(std::uint32_t type = MOOT_ONNX_DOUBLE) const {
    return apply("Cast", {}, {{"to", Array::integer(type)}});
  }
  /// Adds an axis of length 1.
  [[nodiscard]] MOOT_COLD Tensor with_axis(std::int64_t axis) const {
    return with("Unsqueeze", Integers{axis});
  }
  /// Reduces one axis by an operator such as "ReduceSum". A `kept` axis stays, with the length 1.
  [[nodiscard]] MOOT_COLD Tensor reduced(const char* type, std::int64_t axis, bool kept) const {
    return apply(type, {constant(Integers{axis})}, {{"keepdims", Array::integer(kept ? 1 : 0)}});
  }
  /// The sums along the last axis, which stays.
  [[nodiscard]] MOOT_COLD Tensor sums() const { return reduced("ReduceSum", -1, true); }
  [[nodiscard]] MOOT_COLD Tensor is_nan() const { return apply("IsNaN"); }

  // NOLINTBEGIN(bugprone-macro-parentheses)
#define MOOT_OPERATOR(sign, type)                                        \
  Tensor operator sign(Tensor other) const { return with(type, other); } \
  Tensor operator sign(const Array& other) const { return with(type, other); }
  // NOLINTEND(bugprone-macro-parentheses)
  MOOT_OPERATOR(+, "Add")
  MOOT_OPERATOR(-, "Sub")
  MOOT_OPERATOR(*, "Mul")
  MOOT_OPERATOR(/, "Div")
  MOOT_OPERATOR(<, "Less")
  MOOT_OPERATOR(<=, "LessOrEqual")
  MOOT_OPERATOR(>, "Greater")
  MOOT_OPERATOR(>=, "GreaterOrEqual")
  MOOT_OPERATOR(&, "And")
  MOOT_OPERATOR(|, "Or")
#undef MOOT_OPERATOR

 private:
  const moot_graph* graph_ = nullptr;
  moot_tensor id_ = 0;
};

/// Either of the two may be a tensor or a constant.
template <class Then, class Otherwise>
MOOT_COLD Tensor where(Tensor condition, const Then& then, const Otherwise& otherwise) {
  return condition.apply("Where", {condition.operand(then), condition.operand(otherwise)});
}

/// NaN stays.
MOOT_COLD inline Tensor clamp(Tensor x, double low, double high) {
  return where(x < low, low, where(x > high, high, x));
}

/// Runtimes often lack the operator Floor for doubles.
MOOT_COLD inline Tensor floor(Tensor x) {
  const Tensor nearest = x.apply("Round");
  return nearest - (nearest > x).as();
}

/// Joins tensors along their second axis. There must be one at least.
MOOT_COLD inline Tensor side_by_side(const std::vector<Tensor>& parts) {
  if (parts.size() == 1) return parts[0];
  return parts.at(0).apply("Concat", {parts.begin() + 1, parts.end()},
                           {{"axis", Array::integer(1)}});
}

/// The cells of a table at some places, which are whole doubles.
MOOT_COLD inline Tensor look_up(const Array& table, Tensor places) {
  return places.constant(table).with("Gather", places.as(MOOT_ONNX_INT64));
}

/// Whether a whole string fits a regular expression, in the syntax of RE2.
MOOT_COLD inline Tensor matches(Tensor texts, const std::string& pattern) {
  return texts.apply("RegexFullMatch", {}, {{"pattern", Array::text(pattern)}});
}

/// The number of a day of the calendar, where 1 January 1970 is 0. Month 13 is the next January.
MOOT_COLD inline Tensor day_number(Tensor year, Tensor month, Tensor day) {
  // Years are taken to start in March, so that a leap day comes last.
  const Tensor is_early = (month < 3.0).as();
  const Tensor y = year - is_early;
  const Tensor since_march = month - 3.0 + is_early * 12.0;
  return y * 365.0 + floor(y / 4.0) - floor(y / 100.0) + floor(y / 400.0) +
         floor((since_march * 153.0 + 2.0) / 5.0) + day - 719469.0;
}

}  // namespace moot::graph
