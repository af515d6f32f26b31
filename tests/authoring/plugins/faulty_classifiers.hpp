#pragma once

#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <random>
#include <thread>

#include "moot/classifier.hpp"

namespace faulty {

using moot::Input, moot::Training;
using Degrees = moot::Matrix<double>;

/// Answers with the class counts, and far more for the class whose mean is nearest. The others each
/// spoil one thing of it.
struct Sound {
  static constexpr const char* name = "sound";
  static constexpr const char* help = "for tests";
  explicit Sound(const moot::Setup& setup)
      : counts(setup.classes()), sums(setup.classes() * setup.inputs()) {}

  void fit(const Training& training) {
    const std::size_t inputs = training.features().columns();
    for (std::size_t r = 0; r < training.rows(); ++r) {
      ++counts[training.labels()[r]];
      for (std::size_t j = 0; j < inputs; ++j)
        sums[training.labels()[r] * inputs + j] += training.features()(r, j);
    }
  }
  void predict(const Input& rows, Degrees degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t k = 0; k < counts.size(); ++k) {
        double distance = 0;
        for (std::size_t j = 0; j < rows.columns(); ++j)
          distance += std::abs(rows(r, j) - sums[k * rows.columns() + j] / counts[k]);
        degrees(r, k) = 1 + counts[k] * scale + (counts[k] >= 1 ? 1000 / (1 + distance) : 0);
      }
    }
  }
  void state(moot::Archive& archive) {
    archive.fixed(counts);
    archive.fixed(sums);
    archive(scale);
  }

  std::vector<double> counts;
  std::vector<double> sums;
  double scale = 1;
};

struct Guessing : Sound {
  static constexpr const char* name = "guessing";
  using Sound::Sound;
  void fit(const Training& /*training*/) {}
};

struct Crashing : Sound {
  static constexpr const char* name = "crashing";
  using Sound::Sound;
  void fit(const Training& /*training*/) { std::raise(SIGSEGV); }
};

struct Exiting : Sound {
  static constexpr const char* name = "exiting";
  using Sound::Sound;
  void fit(const Training& /*training*/) {
    std::puts("goodbye");
    std::fflush(stdout);
    std::_Exit(0);
  }
};

struct Hanging : Sound {
  static constexpr const char* name = "hanging";
  using Sound::Sound;
  void fit(const Training& /*training*/) { std::this_thread::sleep_for(std::chrono::hours(1)); }
};

struct Throwing : Sound {
  static constexpr const char* name = "throwing";
  using Sound::Sound;
  void fit(const Training& /*training*/) { throw std::runtime_error("the matrix is singular"); }
};

struct NotANumber : Sound {
  static constexpr const char* name = "nan";
  using Sound::Sound;
  void fit(const Training& /*training*/) { counts[0] = std::nan(""); }
};

struct Negative : Sound {
  static constexpr const char* name = "negative";
  using Sound::Sound;
  void fit(const Training& /*training*/) { counts[0] = -1.5; }
};

struct Unseeded : Sound {
  static constexpr const char* name = "unseeded";
  using Sound::Sound;
  void fit(const Training& /*training*/) { counts[0] = std::random_device()(); }
};

struct BlockBound : Sound {
  static constexpr const char* name = "block_bound";
  using Sound::Sound;
  void predict(const Input& rows, Degrees degrees) const {
    Sound::predict(rows, degrees);
    degrees(0, 0) += 1;
  }
};

/// Keeps a row in a member while it works. The pause lets another thread in, even on one core.
struct Racy : Sound {
  static constexpr const char* name = "racy";
  using Sound::Sound;
  void predict(const Input& rows, Degrees degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      current = std::abs(rows(r, 0));
      if (r == 1) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      degrees(r, 0) = current;
      degrees(r, 1) = 1;
    }
  }
  mutable std::atomic<double> current;
};

struct LossySave : Sound {
  static constexpr const char* name = "lossy_save";
  using Sound::Sound;
  void fit(const Training& training) {
    Sound::fit(training);
    scale = 0.1;
  }
  void state(moot::Archive& archive) {
    auto rounded = static_cast<float>(scale);
    archive.fixed(counts);
    archive.fixed(sums);
    archive(rounded);
    if (archive.loading()) scale = rounded;
  }
};

/// Believes a saved index.
struct Trusting : Sound {
  static constexpr const char* name = "trusting";
  using Sound::Sound;
  void predict(const Input& rows, Degrees degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) degrees(r, favourite) = 1;
  }
  void state(moot::Archive& archive) { archive(favourite); }
  std::size_t favourite = 0;
};

struct Unsavable {
  static constexpr const char* name = "unsavable";
  static constexpr const char* help = "for tests";
  void fit(const Training& training) { favourite = training.labels()[0]; }
  void predict(const Input& rows, Degrees degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) degrees(r, favourite) = 1;
  }
  std::size_t favourite = 0;
};

struct NeedsEveryClass : Sound {
  static constexpr const char* name = "needs_every_class";
  using Sound::Sound;
  void fit(const Training& training) {
    Sound::fit(training);
    if (training.rows() > 1) scale = 1 / counts[0];
  }
};

struct NeedsTwoRows : Sound {
  static constexpr const char* name = "needs_two_rows";
  using Sound::Sound;
  void fit(const Training& training) { scale = 1 / (training.rows() - 1.0); }
};

struct NeedsSpread : Sound {
  static constexpr const char* name = "needs_spread";
  using Sound::Sound;
  void fit(const Training& training) {
    double spread = training.rows() == 1 ? 1 : 0;
    for (std::size_t r = 1; r < training.rows(); ++r) {
      spread += std::abs(training.features()(r, 0) - training.features()(0, 0));
    }
    scale = 1 / spread;
  }
};

struct NeedsWholeWeights : Sound {
  static constexpr const char* name = "needs_whole_weights";
  static constexpr bool takes_weights = true;
  using Sound::Sound;
  void fit(const Training& training) {
    for (const double weight : training.weights()) {
      if (weight != std::floor(weight)) throw std::runtime_error("a fractional weight");
    }
    Sound::fit(training);
  }
  void predict(const Input& rows, Degrees degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) degrees(r, rows(r, 1) > 0 ? 1 : 0) = 1;
  }
};

struct WrongTable : Sound {
  static constexpr const char* name = "wrong_table";
  using Sound::Sound;
  [[nodiscard]] moot::Matrix<const double> answers() const {
    return {counts.data(), 1, counts.size()};
  }
  void locate(const Input& /*rows*/, std::span<std::uint32_t> found) const {
    for (std::uint32_t& answer : found) answer = 0;
  }
};

struct ForgetsNewClass : Sound {
  static constexpr const char* name = "forgets_new_class";
  using Sound::Sound;
  void add_class(const std::string& /*label*/) {}
};

struct BadDefault : Sound {
  static constexpr const char* name = "bad_default";
  using Sound::Sound;
  static moot::Parameters parameters() {
    return {moot::Parameter::integer("k", 0, "k").at_least(1)};
  }
};

/// No fault: it only has a required parameter.
struct Demanding : Sound {
  static constexpr const char* name = "demanding";
  using Sound::Sound;
  static moot::Parameters parameters() { return {moot::Parameter::text("key", "any text")}; }
};

struct NeverStarts : Sound {
  static constexpr const char* name = "never_starts";
  explicit NeverStarts(const moot::Setup& setup) : Sound(setup) { throw 7; }
};

}  // namespace faulty
