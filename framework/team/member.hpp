// One classifier of a team: picks its inputs, and checks and normalises its answers.
#pragma once

#include <memory>
#include <vector>

#include "moot/host/dataset.hpp"
#include "moot/sdk/matrix.hpp"
#include "runtime/instance.hpp"

namespace moot {

/// Rows in both forms that members read.
struct TeamInput {
  Rows raw;
  std::size_t raw_width = 0;
  Matrix<const double> prepared;

  [[nodiscard]] std::size_t count() const { return raw.count; }
  [[nodiscard]] TeamInput slice(std::size_t first, std::size_t count) const;
};

/// Where one member's answers go. Row r has votes[r * stride] and degrees[r * stride].
struct AnswerSink {
  std::int32_t* votes;
  const double** degrees;
  std::size_t stride;
  /// rows x classes, for a member without a table.
  double* storage;
};

/// The degrees of a member that does not answer.
const double* zero_degrees();

/// Brings finite values >= 0 to sum 1 and returns the first of the largest: MOOT_NO_VOTE if all are
/// zero. Any other value is `author`'s error.
std::int32_t normalise_any(std::span<double> degrees, const Instance& author);

/// The same, and quick for two classes of which one has what the other leaves.
inline std::int32_t normalise(std::span<double> degrees, const Instance& author) {
  if (degrees.size() == 2 && degrees[0] + degrees[1] == 1 &&
      std::min(degrees[0], degrees[1]) >= 0) {
    return degrees[1] > degrees[0] ? 1 : 0;
  }
  return normalise_any(degrees, author);
}

class Member {
 public:
  /// `inputs` are features or raw columns, as the classifier asks; `all` is how many there are.
  Member(std::shared_ptr<Instance> instance, std::vector<std::uint32_t> inputs, std::size_t all);

  /// The same classifier with its two classes swapped.
  [[nodiscard]] Member twin() const;
  [[nodiscard]] bool is_twin() const { return twin_; }
  [[nodiscard]] Instance& instance() const { return *instance_; }
  [[nodiscard]] const std::vector<std::uint32_t>& inputs() const { return inputs_; }
  [[nodiscard]] bool reads_all() const { return reads_all_; }
  [[nodiscard]] bool learns() const { return learns_; }

  /// Call after fit, load and a new class.
  void ready(std::size_t classes);
  /// What its degrees point into if it needs no storage, else null.
  [[nodiscard]] std::shared_ptr<const void> table() const { return table_; }
  [[nodiscard]] bool needs_storage() const { return table_ == nullptr; }

  /// Its inputs on some rows, or on all if `rows` is null. Keep it in a local variable.
  class View {
   public:
    View(const Member& member, const TeamInput& input, std::size_t classes,
         const std::vector<std::uint32_t>* rows = nullptr);
    moot_rows abi;

   private:
    std::optional<Scratch<double>> values_;
    std::optional<Scratch<const char*>> texts_;
  };

  /// Answers some rows, or all if `rows` is null.
  void answer(const TeamInput& input, const AnswerSink& sink,
              const std::vector<std::uint32_t>* rows = nullptr) const;
  /// The same for a whole team and an input of one row, with less to do for each call. The storage
  /// must be zero.
  static void answer_one(std::span<const Member> members, const TeamInput& input, AnswerSink sink);
  void learn(std::span<const double> features, std::int32_t label, moot_time time);

 private:
  struct AnswerTable {
    std::vector<double> degrees;
    std::vector<std::int32_t> votes;
  };

  void look_up(const moot_rows& rows, const AnswerSink& sink) const;
  std::int32_t finish(std::span<double> degrees) const;

  std::shared_ptr<Instance> instance_;
  decltype(moot_classifier::predict) predict_;
  std::vector<std::uint32_t> inputs_;
  bool prepared_;
  std::shared_ptr<const AnswerTable> table_;
  std::size_t classes_ = 0;
  bool reads_all_;
  bool consecutive_;
  bool learns_;
  bool twin_ = false;
};

}  // namespace moot
