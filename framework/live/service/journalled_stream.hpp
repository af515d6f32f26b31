// A stream whose state is always on the disk: as a checkpoint, and a journal of all since.
#pragma once

#include "core/base/file_lock.hpp"
#include "live/service/json_rows.hpp"
#include "live/service/tally.hpp"
#include "live/service/write_ahead_log.hpp"
#include "moot/host/service.hpp"

namespace moot {

/// The journal has a record for each request that changed the stream, and marks. A mark names a
/// checkpoint by its size and checksum, and says that this checkpoint holds all records before it.
/// The mark is written first, then the checkpoint, and then the journal is cut down to the mark.
/// Wherever a crash falls, the checkpoint on the disk has its mark, so replaying the records after
/// that mark applies each exactly once.
///
/// For one thread at a time, but for sync() and is_broken().
class JournalledStream {
 public:
  /// Goes on from the checkpoint and its journal, or else starts them from the model.
  JournalledStream(const std::string& model, const Registry& registry,
                   const ServiceOptions& options);

  [[nodiscard]] const Stream& stream() const { return *stream_; }
  [[nodiscard]] const ServiceTally& tally() const { return tally_; }

  /// `rows` are the `objects`, bound. Returns their probabilities.
  std::vector<double> observe(std::span<const std::string> objects, const JsonRows& rows,
                              std::span<const std::string> ids);
  /// Returns how many found their rows.
  std::size_t learn(std::span<const Service::Label> labels);
  /// Waits until the disk has every change so far.
  void sync() { journal_.sync(); }

  /// Others may predict with the model meanwhile.
  void save();
  /// A failure is only a warning, since the journal still has everything.
  void save_if_due();

  [[nodiscard]] bool is_broken() const { return is_lost_ || journal_.is_broken(); }
  /// True if the stream is left halfway through a change, so that it must not answer either.
  [[nodiscard]] bool is_lost() const { return is_lost_; }

 private:
  /// Sets the stream to what the disk holds. Without a checkpoint, that is the model `first`.
  void restore(const std::string& first);
  void replay(const Json& record);
  /// Makes a change and its record together. `apply` returns false if it changed nothing.
  void transact(const Json& record, const std::function<bool()>& apply);
  std::vector<double> apply_rows(const JsonRows& rows, std::span<const std::string> ids);
  std::size_t apply_labels(std::span<const Service::Label> labels);

  Registry registry_;
  ServiceOptions options_;
  FileLock lock_;
  WriteAheadLog journal_;
  std::optional<Stream> stream_;
  ServiceTally tally_;
  std::atomic<bool> is_lost_{false};
  // The count of changes at the latest attempt to save.
  std::uint64_t saved_changes_ = 0;
  std::uint64_t saved_journal_bytes_ = 0;
};

}  // namespace moot
