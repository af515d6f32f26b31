// The rows that classifiers and transforms answer and train on.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "moot/abi/data.h"
#include "moot/sdk/matrix.hpp"
#include "moot/sdk/sparse.hpp"
#include "moot/sdk/status.hpp"

namespace moot {

/// The code of a category that training did not have.
inline constexpr double unseen_code = MOOT_UNSEEN;

/// Rows x inputs. Prepared features are finite. Elsewhere NaN is a missing cell, and in raw columns
/// also a text; in typed columns a category is its code, or `unseen_code`.
class Input : public Matrix<const double> {
 public:
  explicit Input(const moot_rows* rows)
      : Matrix(rows->values, rows->count, rows->columns),
        texts_(rows->texts),
        row_weights_(MOOT_HAS(moot_rows, rows, row_weights) ? rows->row_weights : nullptr),
        store_(MOOT_HAS(moot_rows, rows, store) ? rows->store : nullptr) {}
  /// Null for a number or a missing cell.
  [[nodiscard]] const char* text(std::size_t row, std::size_t column) const {
    return texts_ == nullptr ? nullptr : texts_[row * columns() + column];
  }
  /// For a sparse column.
  [[nodiscard]] SparseCell sparse(std::size_t row, std::size_t column) const {
    return SparseCell::in((*this)(row, column));
  }
  /// In a transform that gives_sparse: copies the features, and returns the output cell for them.
  [[nodiscard]] double store(SparseCell features) const {
    if (store_ == nullptr) throw std::logic_error("sparse cells can be stored only in apply()");
    if (features.values.size() != features.size())
      throw std::logic_error("each index needs a value");
    const moot_sparse_cell given{features.size(), features.indices.data(), features.values.data()};
    double cell = 0;
    detail::call(store_->add, store_->context, &given, &cell);
    return cell;
  }
  /// Whether the data gives its rows weights. In a fit they are part of Training::weights().
  [[nodiscard]] bool weighted() const { return row_weights_ != nullptr; }
  /// In learn(): how many times the row counts.
  [[nodiscard]] double row_weight(std::size_t row) const {
    return row_weights_ == nullptr ? 1 : row_weights_[row];
  }

 private:
  const char* const* texts_;
  const double* row_weights_;
  const moot_sparse_store* store_;
};

class Training {
 public:
  explicit Training(const moot_training* training) : training_(training) {}

  [[nodiscard]] Input features() const { return Input(training_->rows); }
  [[nodiscard]] std::size_t rows() const { return training_->rows->count; }
  [[nodiscard]] std::span<const std::int32_t> labels() const {
    if (training_->labels == nullptr && rows() > 0) {
      throw std::logic_error("a transform gets labels only if it has uses_labels = true");
    }
    return {training_->labels, rows()};
  }
  /// How many times each row counts, possibly a fraction or 0. All 1 unless takes_weights.
  [[nodiscard]] std::span<const double> weights() const { return {training_->weights, rows()}; }
  /// Empty, or a number for each row. Whatever splits the rows must keep a group together.
  [[nodiscard]] std::span<const std::int32_t> groups() const {
    if (!MOOT_HAS(moot_training, training_, groups) || training_->groups == nullptr) return {};
    return {training_->groups, rows()};
  }
  /// Other rows, set aside for a classifier that has stopping_share(), if there were enough.
  [[nodiscard]] std::optional<Training> stopping_rows() const {
    if (!MOOT_HAS(moot_training, training_, stopping) || training_->stopping == nullptr) return {};
    return Training(training_->stopping);
  }
  /// For a classifier that has stopping_curve(): the number of steps to train for, if the host has
  /// already chosen it.
  [[nodiscard]] std::optional<std::size_t> steps() const {
    if (!MOOT_HAS(moot_training, training_, steps) || training_->steps == 0) return {};
    return training_->steps;
  }
  /// True if it is to keep every step, since the host will call cut().
  [[nodiscard]] bool is_cut_later() const {
    return MOOT_HAS(moot_training, training_, is_cut_later) && training_->is_cut_later != 0;
  }

  /// Shared(features()), made once for all members that train on these features. It lasts until
  /// fit() returns. `key` names the type among all plugins.
  template <class Shared>
  [[nodiscard]] const Shared& shared(const char* key) const {
    Input input = features();
    const moot_shared_work work{sizeof work, key, &input,
                                [](void* context) -> void* {
                                  try {
                                    return new Shared(*static_cast<const Input*>(context));
                                  } catch (...) {
                                    return nullptr;
                                  }
                                },
                                [](void* made) { delete static_cast<Shared*>(made); }};
    const void* made = training_->share(training_, &work);
    if (made == nullptr) throw std::runtime_error("could not prepare " + std::string(key));
    return *static_cast<const Shared*>(made);
  }

 private:
  const moot_training* training_;
};

}  // namespace moot
