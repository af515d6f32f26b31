#include "live/files/output_start.hpp"

#include <filesystem>
#include <fstream>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"

namespace moot {
namespace {

std::string bytes_at(const std::string& path, std::uint64_t offset, std::uint64_t count) {
  std::string bytes(count, '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

OutputStart after_earlier_bytes(const std::string& path, std::uint64_t size,
                                const OutputProgress* known, bool is_same_input) {
  const OutputProgress unknown{.length = size};
  const auto& [name, length, unwritten, header] = known != nullptr ? *known : unknown;
  // It is a pipe, or has been moved away or emptied.
  if (size == 0) return {0, length > 0 && !unwritten.empty() ? header + unwritten : unwritten};
  // The last run has added the column of a new class, which it does only to a complete file, and
  // has stopped before it could save that. The caller checks that the new header fits.
  if (size > length && length >= header.size() && bytes_at(path, 0, header.size()) != header)
    return {size};
  if (size < length) {
    fail("{}: has {} bytes, but had {} at the checkpoint; move it away to start it afresh", path,
         size, length);
  }
  // A power cut can leave the end of a file with other bytes than were written.
  const bool is_part = size - length <= unwritten.size();
  if (is_part && unwritten.starts_with(bytes_at(path, length, size - length)))
    return {size, unwritten.substr(size - length)};
  if (is_part || is_same_input) {
    warn(fmt::format(
        "{}: has other rows than the checkpoint knows of; it is kept as {}, and they are "
        "made again",
        path, keep_copy(path)));
    return {length, unwritten};
  }
  return {size};
}

void keep_completed_copy(const std::string& path, std::uint64_t size, const OutputProgress* known) {
  const std::string kept = keep_copy(path);
  warn(fmt::format("{}: exists already, and is kept as {}", path, kept));
  if (known == nullptr || size < known->length || size - known->length >= known->unwritten.size())
    return;
  OutputFile copy(kept, OutputFile::Mode::live, size);
  copy.append(std::string_view(known->unwritten).substr(size - known->length));
  copy.flush();
  copy.sync();
}

}  // namespace

bool can_be_reread(const std::string& output) {
  std::error_code failure;
  return output != "-" && output != "/dev/stdout" && !std::filesystem::is_other(output, failure);
}

OutputStart start_of_output(const std::string& path, const OutputProgress* known,
                            EarlierRun earlier) {
  constexpr std::uint64_t longest_header = 1 << 24;
  std::error_code failure;
  const bool exists = can_be_reread(path) && std::filesystem::is_regular_file(path, failure);
  const std::uint64_t size = exists ? std::filesystem::file_size(path, failure) : 0;
  if (earlier == EarlierRun::displaced && size > 0) keep_completed_copy(path, size, known);
  if (earlier <= EarlierRun::displaced) return {};
  OutputStart start =
      after_earlier_bytes(path, size, known, earlier == EarlierRun::resumed_with_same_input);
  if (start.kept > 0 && start.owed.empty() && bytes_at(path, start.kept - 1, 1) != "\n")
    start.owed = "\n";
  start.first_bytes = bytes_at(path, 0, std::min(start.kept, longest_header)) + start.owed;
  return start;
}

}  // namespace moot
