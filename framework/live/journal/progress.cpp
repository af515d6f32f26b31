#include "live/journal/progress.hpp"

#include <filesystem>

#include "live/stream/saved_bytes.hpp"

namespace moot {
namespace {

constexpr std::string_view progress_magic = "progress 3\n";

/// Reads the layout of model format 2.
struct Format2Progress {
  StreamProgress& progress;

  void state(Archive& archive) {
    StreamPlace& place = progress.place;
    ReaderPosition& input = place.input.position;
    std::vector<std::uint64_t> ids;
    archive(input.first_record, input.digest_from, input.line, input.digest, ids);
    place.outputs.resize(3);
    for (OutputProgress& output : place.outputs)
      archive(output.path, output.length, output.unwritten);
    std::string layout;
    std::uint64_t shown_classes = 0;
    std::vector<std::string> figure_names;
    std::string folder;
    archive(layout, shown_classes, figure_names, progress.watch, place.labels.path,
            place.labels.offset, place.labels.line, folder);

    std::erase_if(place.outputs, [](const OutputProgress& output) { return output.path.empty(); });
    for (OutputProgress& output : place.outputs)
      output.path = std::filesystem::path(output.path).lexically_relative(folder);
    if (std::string& labels = place.labels.path; !labels.empty())
      labels = std::filesystem::path(labels).lexically_relative(folder);
    RowIdentity row;
    row.input = static_cast<std::uint32_t>(input.first_record);
    for (const std::uint64_t id : ids) {
      row.id = id;
      progress.seen.add(row, ids.size());
    }
  }
};

}  // namespace

StreamProgress StreamProgress::from(std::string_view bytes, const std::string& source) {
  StreamProgress progress;
  if (bytes.starts_with(progress_magic)) {
    load_bytes(progress, bytes.substr(progress_magic.size()), source);
  } else if (Format2Progress earlier{progress}; !bytes.empty()) {
    load_bytes(earlier, bytes, source);
  }
  return progress;
}

std::string StreamProgress::bytes() { return std::string(progress_magic) + saved_bytes(*this); }

}  // namespace moot
