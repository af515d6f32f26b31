// Reduces each sparse column to its main directions: a truncated singular value decomposition,
// which on text is latent semantic analysis (Deerwester and others, 1990). It is found by subspace
// iteration (Halko, Martinsson and Tropp, 2011) on the commonest features and a sample of the rows,
// so its time and size are bounded.
#pragma once

#include "common/linear_algebra.hpp"
#include "common/probability.hpp"
#include "moot/sdk/random.hpp"
#include "text/commonest.hpp"

namespace moot::text {

/// A sample of the rows of a sparse column, with only its commonest features.
class SampledRows {
 public:
  SampledRows(const Input& rows, std::size_t column, std::size_t most_features) {
    constexpr std::size_t most_rows = 20'000;
    const std::size_t step = 1 + rows.rows() / most_rows;
    features = Commonest(rows, column, most_features, step);
    bounds.assign(features.size(), 1);
    for (std::size_t r = 0; r < rows.rows(); r += step) {
      std::vector<Entry>& row = rows_.emplace_back();
      features.each_in(rows.sparse(r, column), [&](std::uint32_t place, float value) {
        row.push_back({place, value});
        bounds[place] = std::max(bounds[place], std::abs(value));
      });
    }
    for (std::vector<Entry>& row : rows_) {
      for (Entry& entry : row) entry.value /= bounds[entry.place];
    }
  }

  /// X'X times `vectors`, which is features x `width`.
  [[nodiscard]] std::vector<double> gram_times(const std::vector<double>& vectors,
                                               std::size_t width) const {
    std::vector<double> product(vectors.size());
    std::vector<double> projected(width);
    const auto add = [width](double factor, const double* __restrict from, double* __restrict to) {
      for (std::size_t k = 0; k < width; ++k) to[k] += factor * from[k];
    };
    simd::widened([&] {
      for (const std::vector<Entry>& row : rows_) {
        std::ranges::fill(projected, 0.0);
        for (const auto [place, value] : row) add(value, &vectors[place * width], projected.data());
        for (const auto [place, value] : row) add(value, projected.data(), &product[place * width]);
      }
    });
    return product;
  }

  Commonest features;
  /// A feature with values beyond 1 is divided by its largest, so that no unit drowns the others.
  std::vector<float> bounds;

 private:
  struct Entry {
    std::uint32_t place;
    float value;
  };
  std::vector<std::vector<Entry>> rows_;
};

class Svd {
 public:
  static constexpr const char* name = "svd";
  static constexpr const char* help = "reduces each sparse column to its main directions";
  static constexpr InputType takes[] = {InputType::sparse};
  static Parameters parameters() {
    return {Parameter::integer("components", 64, "of each column, at most").between(1, 1000),
            Parameter::integer("features", 8000, "the commonest, which alone are read")
                .between(1, 1'000'000),
            Parameter::number("length", 0, "scale each row's components to this length")
                .above(0)
                .at_most(1e6)
                .optional(),
            Parameter::boolean("keep", false, "the sparse columns go on beside their components")};
  }

  explicit Svd(const Setup& setup)
      : components_(setup.integer("components")),
        most_features_(setup.integer("features")),
        length_(setup.number("length")),
        keeps_(setup.boolean("keep")),
        inputs_(setup.input_columns()),
        bases_(inputs_.size()) {}

  void fit(const Training& training) {
    for (std::size_t c = 0; c < inputs_.size(); ++c)
      bases_[c] = basis_of(SampledRows(training.features(), c, most_features_));
  }

  [[nodiscard]] bool keeps_input(std::size_t /*input*/) const { return keeps_; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < bases_.size(); ++c) {
      for (std::size_t k = 1; k <= bases_[c].components; ++k)
        columns.push_back({inputs_[c].name + ":svd" + std::to_string(k), c});
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t c = 0, first = 0; c < bases_.size(); first += bases_[c++].components) {
        const std::span<double> out = cells.row(r).subspan(first, bases_[c].components);
        bases_[c].project(rows.sparse(r, c), out);
        const double factor = length_ > 0 ? ratio(length_, std::sqrt(dot(out, out))) : 1;
        for (double& component : out) component *= factor;
      }
    }
  }

  void state(Archive& archive) {
    for (std::size_t c = 0; c < bases_.size(); ++c) {
      Basis& basis = bases_[c];
      basis.features.state(archive, inputs_[c]);
      archive(basis.components, basis.loadings);
      archive.require(basis.components <= components_ &&
                      basis.loadings.size() == basis.features.size() * basis.components);
    }
  }

 private:
  struct Basis {
    Commonest features;
    std::size_t components = 1;
    /// Features x components.
    std::vector<float> loadings;

    void project(SparseCell cell, std::span<double> out) const {
      features.each_in(cell, [&](std::size_t place, double value) {
        for (std::size_t k = 0; k < out.size(); ++k)
          out[k] += value * loadings[place * out.size() + k];
      });
    }
  };

  /// Turns the columns of `vectors` to the eigenvectors of vectors' x `other`, largest first, and
  /// returns the eigenvalues. Those that only rounding made become 0.
  static std::vector<double> rotate(std::vector<double>& vectors, const std::vector<double>& other,
                                    std::size_t width) {
    const std::size_t rows = vectors.size() / width;
    std::vector<double> products(width * width);
    simd::multiply_add({vectors.data(), 1, width}, other.data(), products.data(), width, rows,
                       width);
    std::vector<double> values = eigen_decompose({products.data(), width, width});
    const double least = 1e-13 * values[0];
    for (double& value : values) value = value > least ? value : 0;
    std::vector<double> turn(products.size());
    for (std::size_t i = 0; i < turn.size(); ++i) turn[i] = products[i % width * width + i / width];
    std::vector<double> turned(vectors.size());
    simd::multiply_add({vectors.data(), width, 1}, turn.data(), turned.data(), rows, width, width);
    vectors = std::move(turned);
    return values;
  }

  [[nodiscard]] Basis basis_of(const SampledRows& common) const {
    constexpr std::size_t rounds = 4;
    constexpr std::size_t spare_vectors = 8;
    Basis basis{.features = common.features};
    if (basis.features.size() == 0) return basis;
    const std::size_t width = simd::padded(components_ + spare_vectors);
    // The start is the same for every seed, so that members with the same transforms share the
    // result.
    Random random(0);
    std::vector<double> vectors(basis.features.size() * width);
    for (double& cell : vectors) cell = random.uniform() - 0.5;
    for (std::size_t round = 0; round < rounds; ++round) {
      vectors = common.gram_times(vectors, width);
      std::vector<double> factors = rotate(vectors, vectors, width);
      for (double& factor : factors) factor = ratio(1, std::sqrt(factor));
      for (std::size_t i = 0; i < vectors.size(); ++i) vectors[i] *= factors[i % width];
    }
    const std::vector<double> values = rotate(vectors, common.gram_times(vectors, width), width);
    basis.components =
        std::clamp<std::size_t>(width - std::ranges::count(values, 0.0), 1, components_);
    for (std::size_t j = 0; j < basis.features.size(); ++j) {
      for (std::size_t k = 0; k < basis.components; ++k)
        basis.loadings.push_back(static_cast<float>(vectors[j * width + k] / common.bounds[j]));
    }
    return basis;
  }

  std::size_t components_;
  std::size_t most_features_;
  double length_;
  bool keeps_;
  std::vector<InputColumn> inputs_;
  std::vector<Basis> bases_;
};

}  // namespace moot::text
