#include "authoring/conformance/isolate.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <thread>

#include "core/base/fail.hpp"

namespace moot::conformance {
namespace {

using Clock = std::chrono::steady_clock;

Ending attempt(const std::function<std::string()>& work) noexcept {
  try {
    return {Ending::Kind::returned, work()};
  } catch (const std::exception& problem) {
    return {Ending::Kind::threw, problem.what()};
  }
}

/// Sends the text, then the kind: a child that exits by itself sends neither.
[[noreturn]] void be_the_child(const std::function<std::string()>& work, int pipe_end) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // What a plugin prints must not land in the report.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const Ending ending = attempt(work);
  const std::string message = ending.text + static_cast<char>(ending.kind);
  std::FILE* pipe = fdopen(pipe_end, "w");
  const bool sent = pipe && std::fwrite(message.data(), message.size(), 1, pipe) == 1;
  std::fflush(nullptr);
  _exit(sent ? 0 : 1);
}

/// Reads until the pipe closes or the time is up.
std::string receive(int pipe_end, Clock::time_point deadline) {
  std::string message;
  for (pollfd watched{pipe_end, POLLIN, 0}; Clock::now() < deadline;) {
    if (poll(&watched, 1, 50) <= 0) continue;
    char buffer[4096];
    const ssize_t count = read(pipe_end, buffer, sizeof buffer);
    if (count <= 0) break;
    message.append(buffer, count);
  }
  return message;
}

}  // namespace

Ending isolate(const std::function<std::string()>& work, double limit_seconds) {
  if (limit_seconds == 0) return attempt(work);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail("cannot make a pipe: {}", std::strerror(errno));
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) fail("cannot start a process: {}", std::strerror(errno));
  if (child == 0) be_the_child(work, ends[1]);

  close(ends[1]);
  const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                           std::chrono::duration<double>(limit_seconds));
  std::string message = receive(ends[0], deadline);
  close(ends[0]);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (Clock::now() >= deadline) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      return {Ending::Kind::timed_out, fmt::format("did not finish within {} s", limit_seconds)};
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  if (WIFSIGNALED(status)) {
    return {Ending::Kind::died,
            fmt::format("killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))};
  }
  if (WEXITSTATUS(status) != 0 || message.empty()) {
    return {Ending::Kind::died, fmt::format("ended the process, status {}", WEXITSTATUS(status))};
  }
  const auto kind = static_cast<Ending::Kind>(message.back());
  message.pop_back();
  return {kind, std::move(message)};
}

void limit_memory_growth(std::size_t bytes) {
  // Relative to the present, since a sanitizer has already reserved terabytes.
  std::ifstream usage("/proc/self/statm");
  std::size_t data_pages = 0;
  for (int field = 0; field < 6; ++field) usage >> data_pages;
  rlimit limit{};
  if (!usage || getrlimit(RLIMIT_DATA, &limit) != 0) return;
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, data_pages * sysconf(_SC_PAGESIZE) + bytes);
  setrlimit(RLIMIT_DATA, &limit);
}

}  // namespace moot::conformance
