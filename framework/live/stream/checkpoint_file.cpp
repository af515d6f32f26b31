#include "live/stream/checkpoint_file.hpp"

#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "live/stream/warm_up_log.hpp"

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
    if (name_one_file(file, options.checkpoint))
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
  lock_.emplace(options.checkpoint);
  // The last run may have been killed while it tried whether its outputs could be written.
  for (const std::string& output : {options.output, options.weights, options.events}) {
    if (!output.empty()) remove_unfinished(output);
  }
  exists_ = std::filesystem::exists(options.checkpoint, failure);
  if (!exists_) require_format(options.checkpoint, "moot");
  holds_rows_ = exists_ && WarmUpLog::is_one(options.checkpoint);
}

Model CheckpointFile::load(const Registry& registry) const {
  Model model = Model::load(options_.checkpoint, registry);
  if (!is_model_file(system_) &&
      System::load(system_, registry, options_.settings).json() != model.system().json()) {
    warn(fmt::format("{}: holds another system than {} now is, and goes on with its own",
                     options_.checkpoint, system_));
  }
  return model;
}

void CheckpointFile::keep_if_displaced() const {
  std::error_code failure;
  const std::string& path = options_.checkpoint;
  if (!exists_ || options_.resume || std::filesystem::equivalent(path, system_, failure)) return;
  std::string kept;
  for (std::size_t n = 1; kept.empty() || std::filesystem::exists(kept, failure); ++n)
    kept = fmt::format("{}.{}", path, n);
  std::filesystem::copy_file(path, kept, failure);
  if (failure) fail<Failure>("{}: cannot write: {}", kept, failure.message());
  warn(fmt::format("{}: exists already, and is kept as {}; {} would go on from it", path, kept,
                   option("resume")));
}

}  // namespace moot
