#include "live/service/journalled_stream.hpp"

#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "live/stream/stream_state.hpp"

namespace moot {
namespace {

/// Past this much journal a checkpoint is due, however few the rows.
constexpr std::uint64_t most_journal_bytes = std::uint64_t{64} << 20;

const std::string& regular_checkpoint(const std::string& path) {
  if (path == "-" || (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)))
    fail("{}: the checkpoint must be a regular file", path);
  return path;
}

/// Beside the file itself, whichever link leads there.
std::string journal_path(const std::string& checkpoint) {
  const bool is_link = std::filesystem::is_symlink(checkpoint);
  return (is_link ? std::filesystem::weakly_canonical(checkpoint).string() : checkpoint) +
         ".journal";
}

std::string digest_of_checkpoint(std::string_view bytes) {
  return fmt::format("{}-{}", bytes.size(), crc_text(bytes));
}

}  // namespace

JournalledStream::JournalledStream(const std::string& model, const Registry& registry,
                                   const ServiceOptions& options)
    : registry_(registry),
      options_(options),
      lock_(regular_checkpoint(options.checkpoint)),
      journal_(journal_path(options.checkpoint), options.checkpoint) {
  restore(model);
  // The journal is replayed under the settings that it was written under, and these come after.
  if (options.max_pending || !options.classes.empty()) {
    stream_ = Stream::from_bytes(stream_->bytes(), registry_, {},
                                 {.max_pending = options.max_pending, .classes = options.classes});
  }
  save();
}

void JournalledStream::restore(const std::string& first) {
  const std::string& checkpoint = options_.checkpoint;
  const bool exists = std::filesystem::exists(checkpoint);
  stream_.emplace(Model::load(exists ? checkpoint : first, registry_));
  tally_ = {};
  const std::string digest = exists ? digest_of_checkpoint(read_file(checkpoint)) : "none";
  const std::vector<std::string> lines = journal_.recover();
  std::size_t line = 0;
  try {
    std::optional<std::size_t> mark;
    bool has_changes = false;
    for (; line < lines.size(); ++line) {
      if (!lines[line].starts_with(R"({"checkpoint":)")) {
        has_changes = true;
      } else if (const Json record = Json::parse(lines[line]); record.at("checkpoint") == digest) {
        mark = line;
        tally_ = ServiceTally::from(record.at("tally"));
      }
    }
    if (!mark && has_changes) {
      fail(
          "{}: holds rows or labels for a checkpoint that {} no longer is; put that one back, or "
          "remove the journal to give them up",
          journal_.path(), checkpoint);
    }
    for (line = mark.value_or(lines.size()); line < lines.size(); ++line)
      replay(Json::parse(lines[line]));
  } catch (const std::exception& problem) {
    if (line == lines.size()) throw;
    fail("{}, line {}: cannot be replayed: {}", journal_.path(), line + 1, problem.what());
  }
}

void JournalledStream::replay(const Json& record) {
  if (record.contains("checkpoint")) return;
  const auto ids = record.at("ids").get<std::vector<std::string>>();
  const bool has_rows = record.contains("rows");
  const auto items = record.at(has_rows ? "rows" : "labels").get<std::vector<std::string>>();
  if (items.size() != ids.size()) fail("it has {} ids for {} items", ids.size(), items.size());
  if (has_rows) {
    JsonRows rows(items);
    rows.bind(*stream_->model(), Absent::missing);
    apply_rows(rows, ids);
    return;
  }
  std::vector<Service::Label> labels(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) labels[i] = {ids[i], items[i]};
  apply_labels(labels);
}

void JournalledStream::transact(const Json& record, const std::function<bool()>& apply) {
  try {
    journal_.stage(record.dump());
  } catch (const Json::type_error&) {
    fail("ids and labels must be UTF-8");
  }
  try {
    if (apply()) journal_.commit();
  } catch (...) {
    // The stream may have taken a part of the change. The disk has none of it.
    is_lost_ = true;
    try {
      restore(options_.checkpoint);
    } catch (const std::exception& problem) {
      fail<Unavailable>("a failed change could not be undone: {}", problem.what());
    }
    is_lost_ = false;
    throw;
  }
}

std::vector<double> JournalledStream::apply_rows(const JsonRows& rows,
                                                 std::span<const std::string> ids) {
  std::vector<double> probabilities;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    at_item("rows", r, [&] {
      const Stream::Answer answer = stream_->observe(rows.named(r));
      probabilities.insert(probabilities.end(), answer.probabilities.begin(),
                           answer.probabilities.end());
      stream_->await(answer.ticket, ids[r]);
    });
    ++tally_.observed;
  }
  return probabilities;
}

std::size_t JournalledStream::apply_labels(std::span<const Service::Label> labels) {
  const std::uint64_t learnt = tally_.learnt;
  const auto sums = [&] { return stream_->state().running->score().sums(); };
  for (std::size_t i = 0; i < labels.size(); ++i) {
    at_item("labels", i, [&] {
      const StreamScore::Sums before = sums();
      if (stream_->deliver(labels[i].id, labels[i].label)) tally_.add_label(before, sums());
    });
  }
  return tally_.learnt - learnt;
}

std::vector<double> JournalledStream::observe(std::span<const std::string> objects,
                                              const JsonRows& rows,
                                              std::span<const std::string> ids) {
  std::vector<double> probabilities;
  transact({{"ids", ids}, {"rows", objects}}, [&] {
    probabilities = apply_rows(rows, ids);
    return !objects.empty();
  });
  return probabilities;
}

std::size_t JournalledStream::learn(std::span<const Service::Label> labels) {
  Json record = {{"ids", Json::array()}, {"labels", Json::array()}};
  for (const auto& [id, label] : labels) {
    record["ids"].push_back(id);
    record["labels"].push_back(label);
  }
  std::size_t learnt = 0;
  transact(record, [&] { return (learnt = apply_labels(labels)) > 0; });
  return learnt;
}

void JournalledStream::save() {
  if (is_lost_) fail<Unavailable>("{}: not saved, after a failed change", options_.checkpoint);
  saved_changes_ = tally_.observed + tally_.learnt;
  saved_journal_bytes_ = journal_.bytes();
  const std::string bytes = stream_->bytes();
  const std::string mark =
      Json{{"checkpoint", digest_of_checkpoint(bytes)}, {"tally", tally_.json()}}.dump();
  // The bytes are written first and named last, so that a full disk leaves no mark behind.
  OutputFile checkpoint(options_.checkpoint);
  checkpoint.write(bytes);
  checkpoint.flush();
  journal_.stage(mark);
  journal_.commit();
  journal_.sync();
  checkpoint.commit();
  journal_.restart(mark);
  saved_journal_bytes_ = journal_.bytes();
}

void JournalledStream::save_if_due() try {
  if (tally_.observed + tally_.learnt - saved_changes_ >= options_.checkpoint_every ||
      journal_.bytes() - saved_journal_bytes_ >= most_journal_bytes) {
    save();
  }
} catch (const std::exception& problem) {
  warn(fmt::format("no checkpoint was saved, so the journal grows: {}", problem.what()));
}

}  // namespace moot
