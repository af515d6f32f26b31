#include "core/base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>

#include "core/base/decoder.hpp"
#include "core/base/fail.hpp"

namespace moot {
namespace {

constexpr std::size_t file_buffer_bytes = 1 << 16;

std::filesystem::path folder_of(const std::string& file) {
  return std::filesystem::path(file).parent_path() / ".";
}

void sync_path(const std::filesystem::path& path) {
  if (const int opened = open(path.c_str(), O_RDONLY | O_CLOEXEC); opened >= 0) {
    fsync(opened);
    close(opened);
  }
}

std::string temporary_name(const std::string& file) {
  static std::atomic<unsigned> serial{0};
  return fmt::format("{}.{}-{}.tmp", file, getpid(), serial++);
}

}  // namespace

std::string read_file(const std::string& path, std::size_t most) {
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      path == "-" ? stdin : std::fopen(path.c_str(), "rbe"), close);
  if (!file) fail("{}: cannot open: {}", path, std::strerror(errno));
  std::string bytes;
  struct stat status {};
  if (fstat(fileno(file.get()), &status) == 0 && S_ISREG(status.st_mode)) {
    bytes.reserve(std::min<std::size_t>(status.st_size, most) + file_buffer_bytes);
  }
  for (std::size_t got = file_buffer_bytes; got == file_buffer_bytes;) {
    const std::size_t before = bytes.size();
    bytes.resize(before + file_buffer_bytes);
    got = std::fread(&bytes[before], 1, file_buffer_bytes, file.get());
    bytes.resize(before + got);
    if (bytes.size() > most) fail("{}: larger than the limit of {} bytes", path, most);
  }
  if (std::ferror(file.get()) != 0) fail("{}: cannot read: {}", path, std::strerror(errno));
  return bytes;
}

std::string read_text_file(const std::string& path, std::size_t most) {
  const std::string bytes = read_file(path, most);
  Decoder decoder(path, Decoder::starts_as_utf16(bytes) ? "UTF-16" : "UTF-8");
  std::string text;
  if (!decoder.decode(bytes, text) || !decoder.decode({}, text)) {
    fail("{}, line {}: the text is not valid {}; save the file as UTF-8", path,
         1 + std::ranges::count(text, '\n'), decoder.encoding());
  }
  return text;
}

OutputFile::OutputFile(std::string path, Mode mode, std::uint64_t kept)
    : path_(std::move(path)), written_(kept) {
  if (path_ == "-" || path_ == "/dev/stdout") {
    path_ = "standard output";
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (descriptor_ < 0) refuse();
    return;
  }
  struct stat status {};
  const bool exists = stat(path_.c_str(), &status) == 0;
  if (mode == Mode::live || (exists && !S_ISREG(status.st_mode))) {
    descriptor_ =
        open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (kept > 0 ? O_APPEND : O_TRUNC), 0666);
    if (descriptor_ < 0 || (kept > 0 && ftruncate(descriptor_, static_cast<off_t>(kept)) != 0))
      refuse();
    return;
  }
  // A symbolic link stays a link, and the file keeps its permissions.
  destination_ = exists ? std::filesystem::canonical(path_).string() : path_;
  const mode_t permissions = exists ? status.st_mode & 0777 : 0666;
  // A file with no name vanishes with its process. Not every file system can make one.
  if (access("/proc/self/fd", F_OK) == 0)
    descriptor_ =
        open(folder_of(destination_).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, permissions);
  while (descriptor_ < 0) {
    temporary_ = temporary_name(destination_);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    if (descriptor_ < 0 && errno != EEXIST) refuse();
  }
  if (exists) fchmod(descriptor_, permissions);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::refuse() const {
  if (errno == EPIPE) throw PipeClosed();
  fail<Failure>("{}: cannot write: {}", path_, std::strerror(errno));
}

void OutputFile::write_through(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) refuse();
    if (written <= 0) continue;
    bytes.remove_prefix(written);
    written_ += written;
  }
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > file_buffer_bytes) flush();
  if (bytes.size() > file_buffer_bytes) return write_through(bytes);
  buffer_ += bytes;
}

void OutputFile::flush() {
  const std::uint64_t before = written_;
  try {
    write_through(buffer_);
  } catch (const Error&) {
    buffer_.erase(0, written_ - before);
    throw;
  }
  buffer_.clear();
}

void OutputFile::sync() const {
  // A pipe or a terminal has no disk.
  if (fdatasync(descriptor_) != 0 && errno != EINVAL && errno != EROFS) refuse();
}

void OutputFile::commit() {
  flush();
  if (destination_.empty()) return;
  if (fsync(descriptor_) != 0) refuse();
  // Only a file that has a name can take the place of another.
  while (temporary_.empty()) {
    const std::string name = temporary_name(destination_);
    const std::string nameless = fmt::format("/proc/self/fd/{}", descriptor_);
    if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) {
      temporary_ = name;
    } else if (errno != EEXIST) {
      refuse();
    }
  }
  if (rename(temporary_.c_str(), destination_.c_str()) != 0) refuse();
  temporary_.clear();
  // The new name is on the disk only once its directory is. Not every file system can do that.
  sync_path(folder_of(std::exchange(destination_, {})));
}

void make_folder(const std::string& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) fail<Failure>("{}: cannot make this folder: {}", path, failure.message());
}

std::string keep_copy(const std::string& path) {
  std::error_code failure;
  std::string kept;
  for (std::size_t n = 1; kept.empty() || std::filesystem::exists(kept, failure); ++n)
    kept = fmt::format("{}.{}", path, n);
  std::filesystem::copy_file(path, kept, failure);
  if (failure) {
    const std::string cause = failure.message();
    std::filesystem::remove(kept, failure);
    fail<Failure>("{}: cannot write: {}", kept, cause);
  }
  // The original may be overwritten at once.
  sync_path(kept);
  sync_path(folder_of(kept));
  return kept;
}

void remove_unfinished(const std::string& path) {
  std::error_code failure;
  const auto file = std::filesystem::weakly_canonical(std::filesystem::absolute(path), failure);
  const std::string start = file.filename().string() + '.';
  for (const auto& entry : std::filesystem::directory_iterator(file.parent_path(), failure)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(start) && name.ends_with(".tmp") &&
        name.find('-', start.size()) != name.npos &&
        name.find_first_not_of("0123456789-", start.size()) == name.size() - 4) {
      std::filesystem::remove(entry.path(), failure);
    }
  }
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void require_writable(const std::string& path) { const OutputFile never_committed(path); }

}  // namespace moot
