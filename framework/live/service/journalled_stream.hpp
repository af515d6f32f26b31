// A server's stream, whose every change is on the disk.
#pragma once

#include "live/journal/journal.hpp"
#include "live/journal/requests.hpp"

namespace moot {

/// For one thread at a time, but for sync(), is_broken() and is_lost().
class JournalledStream {
 public:
  /// Goes on from the checkpoint and its journal, or else starts them from the model.
  JournalledStream(const std::string& model, const Registry& registry,
                   const ServiceOptions& options);

  [[nodiscard]] const Stream& stream() const { return *stream_; }
  [[nodiscard]] const ServiceTally& tally() const { return requests_->tally(); }

  /// Throws unless a change can be recorded. Others may predict with the model meanwhile.
  void prepare_for_change();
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
  void go_on_from(Model model, const StreamOptions& options);
  /// Makes a change and its record together. `apply` returns false if it changed nothing.
  void transact(const std::string& record, const std::function<bool()>& apply);

  Registry registry_;
  ServiceOptions options_;
  Journal journal_;
  std::optional<Stream> stream_;
  std::optional<Requests> requests_;
  std::atomic<bool> is_lost_{false};
  /// False until the checkpoint has the settings of this run, under which its records are replayed.
  bool has_saved_ = false;
  /// The count of changes at the latest attempt to save.
  std::uint64_t saved_changes_ = 0;
};

}  // namespace moot
