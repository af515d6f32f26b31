#include "studies/journal.hpp"

#include <cstring>
#include <filesystem>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "config/spec.hpp"
#include "moot/host/runtime.hpp"
#include "studies/fold_score.hpp"

namespace moot {
namespace {

constexpr std::string_view journal_header = "moot journal 1\n";

/// Raise it when score_as_text() changes, so that earlier scores are not taken up.
constexpr int score_layout = 4;

std::uint64_t hash_of(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

/// The hashes of many parts, which cannot run into one another as their bytes could.
struct Digest {
  std::string parts;

  void add(std::string_view bytes) { parts += fmt::format("{:x} ", hash_of(bytes)); }
  template <class Number>
  void add_numbers(const std::vector<Number>& numbers) {
    add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
  }
  void add_data(const Dataset& data) {
    add(data.source);
    add(data.target);
    for (const std::string& label : data.classes) add(label);
    add_numbers(data.labels);
    add_numbers(data.groups);
    add_numbers(data.weights);
    add_numbers(data.unlabelled_after);
    add(data.positive);
    for (const GivenSplit& split : data.splits) {
      add(split.name);
      add_numbers(split.training);
      add_numbers(split.test);
      if (split.training_data) add_data(*split.training_data);
      if (split.test_data) add_data(*split.test_data);
    }
    for (const Column& column : data.columns) {
      add(fmt::format("{} {} {} {}", column.used, column.is_date, column.is_free_text,
                      column.name));
      add_numbers(column.values);
      for (const std::string& level : column.levels) add(level);
    }
  }
};

std::string journal_key(std::uint64_t fingerprint, std::size_t split) {
  return fmt::format("{:x}/{}", fingerprint, split);
}

std::string checksum_of(const std::string& key, const std::string& score) {
  return fmt::format("{:x}", hash_of(key + score));
}

}  // namespace

std::uint64_t fingerprint(std::span<const System> systems, const Dataset& data,
                          const Protocol& protocol) {
  Digest digest;
  digest.add(fmt::format("{} {} {} {} {} {}", version(), score_layout, protocol.folds,
                         protocol.repeats, protocol.seed, protocol.time_ordered));
  // Folds hold every metric, so they can be ranked again by another. One split holds its test.
  const Judging& judging = protocol.judging;
  digest.add(fmt::format("{} {} {}", protocol.holdout, judging.predictions,
                         folds_of(data, protocol) == 1 ? chosen_metric(judging).key : ""));
  if (!judging.loss.empty()) digest.add(read_file(judging.loss));
  for (const System& system : systems) {
    if (const std::string& loss = system.spec().decision.loss_file; !loss.empty())
      digest.add(read_file(loss));
    digest.add(system.json());
    for (const auto& [place, bytes] : system.spec().files) digest.add(bytes);
    each_entry(system.spec(), [&](const TeamEntry& entry) {
      if (!entry.data.empty()) digest.add(read_file(entry.data));
    });
  }
  digest.add_data(data);
  if (protocol.test != nullptr) digest.add_data(*protocol.test);
  return hash_of(digest.parts);
}

Journal::Journal(std::string path) : path_(std::move(path)) {
  std::error_code failure;
  const std::string earlier =
      std::filesystem::is_regular_file(path_, failure) ? read_file(path_) : "";
  if (!earlier.empty() && !earlier.starts_with(journal_header)) {
    fail("{}: was not written by {}, and is left as it is", path_, option("resume"));
  }
  // A line that an interruption cut short fails its checksum, and its split is done again.
  for (const std::string& line : split(earlier, '\n')) {
    const std::vector<std::string> fields = split(line, '\t');
    if (fields.size() == 3 && fields[1] == checksum_of(fields[0], fields[2])) {
      scores_[fields[0]] = fields[2];
    }
  }
  file_.open(path_, std::ios::app | std::ios::binary);
  append(earlier.empty() ? std::string(journal_header) : earlier.ends_with('\n') ? "" : "\n");
}

const std::string* Journal::find(std::uint64_t fingerprint, std::size_t split) const {
  const auto found = scores_.find(journal_key(fingerprint, split));
  return found == scores_.end() ? nullptr : &found->second;
}

void Journal::add(std::uint64_t fingerprint, std::size_t split, const std::string& score) {
  const std::string key = journal_key(fingerprint, split);
  append(fmt::format("{}\t{}\t{}\n", key, checksum_of(key, score), score));
}

void Journal::append(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (!(file_ << text << std::flush))
    fail<Failure>("{}: cannot write: {}", path_, std::strerror(errno));
}

}  // namespace moot
