#include "study/studies/journal.hpp"

#include <cstring>
#include <filesystem>

#include "core/base/digest.hpp"
#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/config/run_record.hpp"
#include "core/config/spec.hpp"
#include "data/data_hash.hpp"
#include "moot/host/runtime.hpp"
#include "study/studies/fold_score.hpp"

namespace moot {
namespace {

constexpr std::string_view journal_header = "moot journal 1\n";

/// Raise it when score_as_text() changes, so that earlier scores are not taken up.
constexpr int score_layout = 6;

void add_data(Digest& digest, const Dataset& data) {
  digest.add(hash_of(data));
  digest.add(fmt::format("{} {} {}", data.source, data.positive, data.finds_groups));
  digest.add_numbers(data.class_weights);
  digest.add_numbers(data.unlabelled_after);
}

std::string journal_key(const std::string& fingerprint, std::size_t split) {
  return fmt::format("{}/{}", fingerprint, split);
}

std::string checksum_of(const std::string& key, const std::string& score) {
  return fmt::format("{:x}", std::hash<std::string>()(key + score));
}

}  // namespace

std::string fingerprint(std::span<const System> systems) {
  Digest digest;
  digest.add(version());
  for (const System& system : systems) {
    if (const std::string& loss = system.spec().decision.loss_file; !loss.empty())
      digest.add(read_file(loss));
    digest.add(system.json());
    for (const auto& [place, bytes] : system.spec().files) digest.add(bytes);
    for (const System& candidate : system.spec().candidates)
      digest.add(fingerprint({&candidate, 1}));
    each_entry(system.spec(), [&](const TeamEntry& entry) {
      if (!entry.data.empty()) digest.add(read_file(entry.data));
    });
  }
  digest.add(dump_json(plugins_record(systems)));
  return digest.hash();
}

std::string fingerprint(std::span<const System> systems, const Dataset& data,
                        const Protocol& protocol) {
  Digest digest;
  digest.add(fingerprint(systems));
  digest.add(fmt::format("{} {} {} {} {}", score_layout, protocol.folds, protocol.repeats,
                         protocol.seed, protocol.time_ordered));
  // Folds hold every metric, so they can be ranked again by another. One split holds its test.
  const Judging& judging = protocol.judging;
  digest.add(fmt::format("{} {} {} {} {}", protocol.holdout, judging.predictions, judging.explains,
                         judging.importances,
                         folds_of(data, protocol) == 1 ? chosen_metric(judging).key : ""));
  if (!judging.loss.empty()) digest.add(read_file(judging.loss));
  const Dataset& tested = tested_table(data, protocol);
  for (const std::string& column : judging.by) {
    const Segments segments(column, judging, tested, tested, first_rows(tested.rows()));
    digest.add(dump_json({column, segments.values}));
    digest.add_numbers(segments.of_row);
  }
  add_data(digest, data);
  if (protocol.test != nullptr) add_data(digest, *protocol.test);
  return digest.hash();
}

FoldJournal::FoldJournal(std::string path) : path_(std::move(path)) {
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

const std::string* FoldJournal::find(const std::string& fingerprint, std::size_t split) const {
  const auto found = scores_.find(journal_key(fingerprint, split));
  return found == scores_.end() ? nullptr : &found->second;
}

void FoldJournal::add(const std::string& fingerprint, std::size_t split, const std::string& score) {
  const std::string key = journal_key(fingerprint, split);
  const std::scoped_lock lock(mutex_);
  append(fmt::format("{}\t{}\t{}\n", key, checksum_of(key, score), score));
  added_.insert(key);
}

bool FoldJournal::has(const std::string& fingerprint, std::size_t split) const {
  const std::scoped_lock lock(mutex_);
  return find(fingerprint, split) != nullptr || added_.contains(journal_key(fingerprint, split));
}

void FoldJournal::append(const std::string& text) {
  if (!(file_ << text << std::flush))
    fail<Failure>("{}: cannot write: {}", path_, std::strerror(errno));
}

}  // namespace moot
