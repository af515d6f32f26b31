// A view of a row-major matrix, and scratch memory.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace moot {

template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(T* data, std::size_t rows, std::size_t columns)
      : data_(data), rows_(rows), columns_(columns) {}
  operator Matrix<const T>() const { return {data_, rows_, columns_}; }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] bool empty() const { return rows_ == 0; }
  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::span<T> row(std::size_t r) const { return {data_ + r * columns_, columns_}; }
  [[nodiscard]] Matrix slice(std::size_t first, std::size_t count) const {
    return {data_ + first * columns_, count, columns_};
  }
  T& operator()(std::size_t r, std::size_t c) const { return data_[r * columns_ + c]; }

 private:
  T* data_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

/// The index of the largest value; the lowest such index on a tie.
inline std::size_t argmax(std::span<const double> values) {
  std::size_t best = 0;
  double top = values.empty() ? 0 : values[0];
  for (std::size_t i = 1; i < values.size(); ++i) {
    best = values[i] > top ? i : best;
    top = values[i] > top ? values[i] : top;
  }
  return best;
}

/// Working memory for one call. Each thread reuses its buffers, so a warm call allocates nothing.
/// Keep it in a local variable.
template <class T = double>
class Scratch {
 public:
  /// The contents are left over from earlier use.
  explicit Scratch(std::size_t size) : pool_(thread_pool()), size_(size) {
    if (pool_.used == pool_.buffers.size()) pool_.buffers.emplace_back();
    std::vector<T>& buffer = pool_.buffers[pool_.used];
    if (buffer.size() < size) buffer.resize(size);
    data_ = buffer.data();
    ++pool_.used;
  }
  Scratch(std::size_t size, T value) : Scratch(size) {
    for (T& item : *this) item = value;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    --pool_.used;
    if (size_ * sizeof(T) > kept_bytes) std::vector<T>().swap(pool_.buffers[pool_.used]);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  T& operator[](std::size_t i) const { return data_[i]; }

 private:
  struct Pool {
    std::vector<std::vector<T>> buffers;
    std::size_t used = 0;
  };
  // Hidden, so that each library has its own pool however it was linked.
  [[gnu::visibility("hidden")]] static Pool& thread_pool() {
    thread_local Pool pool;
    return pool;
  }
  static constexpr std::size_t kept_bytes = std::size_t{8} << 20;

  Pool& pool_;
  T* data_ = nullptr;
  std::size_t size_;
};

}  // namespace moot
