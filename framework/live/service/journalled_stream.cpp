#include "live/service/journalled_stream.hpp"

#include "core/base/fail.hpp"

namespace moot {

JournalledStream::JournalledStream(const std::string& model, const Registry& registry,
                                   const ServiceOptions& options)
    : registry_(registry), options_(options), journal_(options.checkpoint) {
  std::optional<Model> saved = journal_.recover(registry);
  go_on_from(saved ? std::move(*saved) : Model::load(model, registry),
             {.max_pending = options.max_pending, .classes = options.classes});
  try {
    prepare_for_change();
  } catch (const Unavailable& problem) {
    warn(fmt::format("{}; it predicts, and learns once it can save", problem.what()));
  }
}

void JournalledStream::go_on_from(Model model, const StreamOptions& options) {
  requests_.emplace(stream_.emplace(std::move(model), options));
}

void JournalledStream::prepare_for_change() try {
  if (!has_saved_) save();
} catch (const Failure& problem) {
  throw Unavailable(problem.what());
}

void JournalledStream::transact(const std::string& record, const std::function<bool()>& apply) {
  bool has_begun = false;
  try {
    journal_.add(record, [&] { return has_begun = true, apply(); });
  } catch (...) {
    if (!has_begun) throw;
    // The stream may have taken a part of the change. The disk has none of it.
    is_lost_ = true;
    try {
      go_on_from(journal_.recover(registry_).value(), {});
    } catch (const std::exception& problem) {
      fail<Unavailable>("a failed change could not be undone: {}", problem.what());
    }
    is_lost_ = false;
    throw;
  }
}

std::vector<double> JournalledStream::observe(std::span<const std::string> objects,
                                              const JsonRows& rows,
                                              std::span<const std::string> ids) {
  std::vector<double> probabilities;
  transact(Requests::record_of(objects, ids), [&] {
    probabilities = requests_->observe(rows, ids);
    return !objects.empty();
  });
  return probabilities;
}

std::size_t JournalledStream::learn(std::span<const Service::Label> labels) {
  std::size_t found = 0;
  transact(Requests::record_of(labels), [&] { return (found = requests_->learn(labels)) > 0; });
  return found;
}

void JournalledStream::save() {
  if (is_lost_) fail<Unavailable>("{}: not saved, after a failed change", options_.checkpoint);
  saved_changes_ = tally().observed + tally().labelled;
  requests_->annotate_model();
  journal_.save(*stream_);
  has_saved_ = true;
}

void JournalledStream::save_if_due() try {
  if (tally().observed + tally().labelled - saved_changes_ >= options_.checkpoint_every ||
      journal_.is_long())
    save();
} catch (const std::exception& problem) {
  warn(fmt::format("no checkpoint was saved, so the journal grows: {}", problem.what()));
}

}  // namespace moot
