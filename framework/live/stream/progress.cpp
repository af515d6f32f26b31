#include "live/stream/progress.hpp"

#include <filesystem>

#include "moot/host/stream.hpp"
#include "moot/sdk/random.hpp"

namespace moot {
namespace {

/// It is saved, so it cannot be std::hash, which may change with the standard library.
std::uint64_t hash_of_id(std::string_view id) {
  std::uint64_t hash = 0;
  for (const unsigned char letter : id) hash = Random(hash, letter).next();
  return hash;
}

}  // namespace

void RecentIds::add(std::string_view id, std::size_t most) {
  hashes_.push_back(hash_of_id(id));
  while (hashes_.size() > most) hashes_.pop_front();
}

bool RecentIds::came_before_restart(std::string_view id) const {
  return !before_restart_.empty() && before_restart_.contains(hash_of_id(id));
}

void RecentIds::state(Archive& archive) {
  std::vector<std::uint64_t> hashes(hashes_.begin(), hashes_.end());
  archive(hashes);
  if (!archive.loading()) return;
  hashes_.assign(hashes.begin(), hashes.end());
  before_restart_ = {hashes.begin(), hashes.end()};
}

void StreamProgress::follow_move(const StreamFileOptions& options) {
  using std::filesystem::path;
  if (options.checkpoint.empty()) return;
  const path now = absolute(path(options.checkpoint)).lexically_normal().parent_path();
  const auto follow = [&](std::string& known, const std::string& given) {
    if (known.empty() || given.empty()) return;
    const path moved = (now / path(known).lexically_relative(folder)).lexically_normal();
    if (moved == absolute(path(given)).lexically_normal()) known = moved;
  };
  follow(predictions.path, options.output);
  follow(weights.path, options.weights);
  follow(events.path, options.events);
  follow(labels.path, options.labels);
  folder = now;
}

}  // namespace moot
