#include "live/journal/write_ahead_log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "moot/host/service.hpp"

namespace moot {
namespace {
constexpr std::string_view uncommitted = "-------- ";
}  // namespace

std::string crc_text(std::string_view bytes) {
  return fmt::format("{:08x}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

WriteAheadLog::WriteAheadLog(std::string path, std::string checkpoint)
    : path_(std::move(path)), checkpoint_(std::move(checkpoint)) {}

WriteAheadLog::~WriteAheadLog() {
  if (descriptor_ >= 0) close(descriptor_);
}

void WriteAheadLog::open_file() {
  struct stat status {};
  const bool exists = stat(checkpoint_.c_str(), &status) == 0;
  const mode_t permissions = exists ? (status.st_mode & 0666) | S_IRUSR | S_IWUSR : 0666;
  const int opened = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, permissions);
  if (opened < 0) break_off();
  const std::scoped_lock lock(sync_mutex_);
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = opened;
  if (exists) fchmod(descriptor_, permissions);
}

void WriteAheadLog::break_off() {
  broken_ = true;
  fail<Unavailable>("{}: cannot write: {}", path_, std::strerror(errno));
}

void WriteAheadLog::require_whole() const {
  if (broken_) fail<Unavailable>("{}: the disk has failed; restart to go on from it", path_);
}

std::vector<std::string> read_records(std::string_view file, const std::string& path) {
  std::vector<std::string> records;
  for (std::size_t start = 0, stop = 0, end = 0; (stop = file.find('\n', start)) != file.npos;
       start = stop + 1) {
    const std::string_view line = file.substr(start, stop - start);
    const std::string_view text = line.substr(std::min(line.size(), uncommitted.size()));
    if (!line.starts_with(crc_text(text) + ' ')) continue;
    if (start != end) {
      fail("{}, line {}: the record is damaged; remove that line to go on without it", path,
           records.size() + 1);
    }
    records.emplace_back(text);
    end = stop + 1;
  }
  return records;
}

std::vector<std::string> WriteAheadLog::recover() {
  open_file();
  const std::string file = read_file(path_);
  std::vector<std::string> records = read_records(file, path_);
  end_ = 0;
  for (const std::string& record : records) end_ += uncommitted.size() + record.size() + 1;
  if (end_ < file.size() && staged_bytes_ == 0)
    warn(fmt::format("{}: ends in an unfinished record, which is dropped", path_));
  if (ftruncate(descriptor_, static_cast<off_t>(end_)) != 0) break_off();
  staged_bytes_ = 0;
  return records;
}

bool WriteAheadLog::write_at_end(std::string_view bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(end_ + done));
    if (written < 0 && errno != EINTR) return false;
    done += std::max<ssize_t>(written, 0);
  }
  return true;
}

void WriteAheadLog::stage(const std::string& text) {
  require_whole();
  discard();
  const std::string line = fmt::format("{}{}\n", uncommitted, text);
  staged_bytes_ = line.size();
  staged_checksum_ = crc_text(text);
  if (!write_at_end(line)) fail<Unavailable>("{}: cannot write: {}", path_, std::strerror(errno));
}

void WriteAheadLog::discard() {
  if (staged_bytes_ > 0 && ftruncate(descriptor_, static_cast<off_t>(end_)) != 0) break_off();
  staged_bytes_ = 0;
}

void WriteAheadLog::commit() {
  if (!write_at_end(staged_checksum_)) break_off();
  end_ += std::exchange(staged_bytes_, 0);
  ++committed_;
}

void WriteAheadLog::sync() {
  const std::uint64_t wanted = committed_;
  const std::scoped_lock lock(sync_mutex_);
  if (synced_ >= wanted) return;
  // After a failed flush the system may have dropped the pages, so a second try proves nothing.
  require_whole();
  const std::uint64_t covered = committed_;
  if (fdatasync(descriptor_) != 0) break_off();
  synced_ = covered;
}

void WriteAheadLog::restart(const std::string& text) {
  const std::string line = fmt::format("{} {}\n", crc_text(text), text);
  write_file(path_, line);
  open_file();
  end_ = line.size();
  staged_bytes_ = 0;
}

}  // namespace moot
