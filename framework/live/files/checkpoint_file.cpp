#include "live/files/checkpoint_file.hpp"

#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/config/spec.hpp"
#include "live/files/warm_up_log.hpp"

namespace moot {
namespace {

/// Neither need exist yet. Devices such as /dev/null may be shared.
bool name_one_file(const std::string& first, const std::string& second) {
  std::error_code failure;
  const auto whole = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), failure);
  };
  return !first.empty() && !second.empty() && whole(first) == whole(second) &&
         !std::filesystem::is_other(first, failure);
}

}  // namespace

void check_stream_files(const StreamFileOptions& options, std::size_t systems) {
  if (systems > 1 && !options.checkpoint.empty())
    fail<WrongCall>("{} takes one system", option("checkpoint"));
  for (const auto& [name, file] : {std::pair("output", options.output),
                                   {"weights", options.weights},
                                   {"events", options.events}}) {
    if (systems > 1 && !file.empty()) fail<WrongCall>("{} takes one system", option(name));
    if (name_one_file(file, options.checkpoint) ||
        (!options.checkpoint.empty() && name_one_file(file, journal_path(options.checkpoint))))
      fail<WrongCall>("{} and {} both write to {}", option(name), option("checkpoint"), file);
  }
  require_format(options.events, "jsonl");
  if (options.resume && options.checkpoint.empty())
    fail<WrongCall>("resuming needs {}", option("checkpoint"));
}

CheckpointFile::CheckpointFile(const StreamFileOptions& options, const std::string& system)
    : options_(options), system_(system) {
  std::error_code failure;
  if (options.checkpoint.empty() || std::filesystem::is_other(options.checkpoint, failure)) return;
  journal_.emplace(options.checkpoint);
  // The last run may have been killed while it tried whether its outputs could be written.
  for (const std::string& output : {options.output, options.weights, options.events}) {
    if (!output.empty()) remove_unfinished(output);
  }
  exists_ = std::filesystem::exists(options.checkpoint, failure);
  if (!exists_) require_format(options.checkpoint, "moot");
  holds_rows_ = exists_ && WarmUpLog::is_one(options.checkpoint);
}

bool CheckpointFile::is(const std::string& path) const {
  std::error_code failure;
  return exists_ && std::filesystem::equivalent(options_.checkpoint, path, failure);
}

Model CheckpointFile::load(const std::string& path, const Registry& registry) {
  std::optional<Model> own = journal_ && is(path) ? journal_->recover(registry) : std::nullopt;
  was_loaded_ = own.has_value();
  return own ? std::move(*own) : Model::load(path, registry);
}

Model CheckpointFile::resume(const Registry& registry) {
  Model model = load(options_.checkpoint, registry);
  if (is_model_file(system_)) return model;
  const System given = System::load(system_, registry, options_.settings);
  const std::string& json = model.system().json();
  if (given.json() != json &&
      std::ranges::count(given.spec().candidates, json, &System::json) == 0) {
    warn(fmt::format("{}: holds another system than {} now is, and goes on with its own",
                     options_.checkpoint, system_));
  }
  return model;
}

void CheckpointFile::keep_if_displaced(bool has_fitted_its_rows) {
  if (!journal_ || was_loaded_) return;
  // A file that was not there at the start holds only this run's own warm-up.
  const std::string kept = journal_->start_afresh(exists_ && !has_fitted_its_rows);
  if (kept.empty()) return;
  warn(fmt::format("{}: exists already, and is kept as {}{}", options_.checkpoint, kept,
                   options_.resume ? "" : "; " + option("resume") + " would go on from it"));
}

std::filesystem::path CheckpointFile::folder() const {
  return std::filesystem::absolute(options_.checkpoint.empty() ? "none" : options_.checkpoint)
      .lexically_normal()
      .parent_path();
}

std::string CheckpointFile::name_of(const std::string& path) const {
  if (path == "-") return path;
  return std::filesystem::absolute(path).lexically_normal().lexically_relative(folder());
}

void CheckpointFile::save(Stream& stream) {
  journal_ ? journal_->save(stream) : write_file(options_.checkpoint, stream.bytes());
}

}  // namespace moot
