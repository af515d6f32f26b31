// Labels in real streams often depend on the labels just before. This member reads no features: it
// learns which label follows the latest one known, so it stays honest when labels come late.
#pragma once

#include <cmath>
#include <vector>

#include "common/probability.hpp"
#include "moot/classifier.hpp"

namespace moot {

class Markov {
 public:
  static constexpr const char* name = "markov";
  static constexpr const char* help = "for streams: the labels that have followed the latest label";
  static constexpr bool relative_degrees = true;
  /// A row that came several times in place of its weight would seem to follow itself.
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {Parameter::number("forgetting", 0.99,
                              "the share of a label's past kept each time it recurs")
                .above(0)
                .at_most(1)};
  }

  explicit Markov(const Setup& setup) : forgetting_(setup.number("forgetting")) {
    while (counts_.size() < setup.classes()) add_class("");
  }

  /// It takes the training rows to be in order. The rows that it is asked about need not follow
  /// them, so it abstains until a stream has given it a label.
  void fit(const Training& training) {
    const std::span<const std::int32_t> labels = training.labels();
    std::optional<std::int32_t> latest;
    for (std::size_t r = 0; r < labels.size(); ++r) {
      if (training.weights()[r] == 0) continue;
      if (latest) count(*latest, labels[r], training.weights()[r]);
      latest = labels[r];
    }
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    for (std::size_t r = 0; r < rows.rows() && !labels_.empty(); ++r) {
      for (std::size_t k = 0; k < counts_.size(); ++k) {
        degrees(r, k) = counts_[labels_.back()][k] + 1.0 / counts_.size();
      }
    }
  }

  void learn(const Input& row, std::int32_t label, Time time) {
    if (labels_.empty() && time.now > time.step) look_ahead(time.now - time.step + 1);
    // The latest label when that row was predicted is the last to have arrived before its step.
    const auto later = std::ranges::lower_bound(arrivals_, time.step) - arrivals_.begin();
    if (later > 0) count(labels_[later - 1], label, row.row_weight(0));
    if (labels_.size() == 2 * longest_delay) {
      arrivals_.erase(arrivals_.begin(), arrivals_.begin() + longest_delay);
      labels_.erase(labels_.begin(), labels_.begin() + longest_delay);
    }
    arrivals_.push_back(time.now);
    labels_.push_back(label);
  }

  void add_class(const std::string& /*label*/) {
    counts_.emplace_back();
    for (std::vector<double>& followers : counts_) followers.resize(counts_.size());
  }
  void state(Archive& archive) {
    for (std::vector<double>& followers : counts_) archive.fixed(followers);
    archive(arrivals_, labels_);
    archive.require(arrivals_.size() == labels_.size());
    for (const std::size_t label : labels_) archive.require(label < counts_.size());
  }

 private:
  /// A label later than this many others teaches it nothing.
  static constexpr std::size_t longest_delay = 2048;

  /// In training each label followed the one just before. If labels come late, a run lasts that
  /// many rows with a lower chance, and after it any class may come. The rows within one delay are
  /// much alike, so this guess counts for two delays' worth of them.
  void look_ahead(double rows) {
    std::vector<double> shares(counts_.size());
    for (const std::vector<double>& followers : counts_) {
      for (std::size_t k = 0; k < shares.size(); ++k) shares[k] += followers[k];
    }
    normalise(shares);
    for (std::size_t latest = 0; latest < counts_.size(); ++latest) {
      std::vector<double>& followers = counts_[latest];
      const double stays = std::pow(ratio(followers[latest], sum(followers)), rows);
      for (std::size_t k = 0; k < shares.size(); ++k)
        followers[k] = 2 * rows * ((1 - stays) * shares[k] + (k == latest ? stays : 0));
    }
  }

  void count(std::size_t latest, std::size_t label, double weight) {
    std::vector<double>& followers = counts_[latest];
    for (double& times : followers) times = times > 1e-9 ? times * forgetting_ : 0;
    followers[label] += weight;
  }

  double forgetting_;
  std::vector<std::vector<double>> counts_;
  std::vector<std::uint64_t> arrivals_;
  std::vector<std::int32_t> labels_;
};

}  // namespace moot
