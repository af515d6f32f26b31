// How many threads a loop gets: under a limit, a CPU quota, and after a fork.
#include "core/base/threads.hpp"

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <set>
#include <thread>

#include "core/base/cpu_quota.hpp"
#include "core/base/parallel.hpp"

namespace {

std::size_t quota_with_files(const std::map<std::string, std::string>& files) {
  const auto root =
      std::filesystem::temp_directory_path() / ("moot-quota-" + std::to_string(getpid()));
  for (const auto& [path, content] : files) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << content << '\n';
  }
  const std::size_t cores = moot::cpu_quota(root);
  std::filesystem::remove_all(root);
  return cores;
}

std::size_t threads_of_nested_loops() {
  std::mutex mutex;
  std::set<std::thread::id> seen;
  moot::parallel_for(8, [&](std::size_t /*outer*/) {
    moot::parallel_for(8, [&](std::size_t /*inner*/) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      const std::scoped_lock lock(mutex);
      seen.insert(std::this_thread::get_id());
    });
  });
  return seen.size();
}

}  // namespace

TEST_CASE("the tightest CPU quota above the process counts, rounded up") {
  const std::string groups = "proc/self/cgroup";
  const std::string top = "sys/fs/cgroup/";
  CHECK(quota_with_files({}) == 0);
  CHECK(quota_with_files({{groups, "0::/"}, {top + "cpu.max", "max 100000"}}) == 0);
  CHECK(quota_with_files({{groups, "0::/"}, {top + "cpu.max", "50000 100000"}}) == 1);
  CHECK(quota_with_files({{groups, "0::/pod/app"},
                          {top + "pod/cpu.max", "250000 100000"},
                          {top + "pod/app/cpu.max", "800000 100000"},
                          {top + "other/cpu.max", "100000 100000"}}) == 3);
  for (const auto& [quota, cores] : {std::pair{"400000", 4U}, {"-1", 0U}}) {
    CHECK(quota_with_files({{groups, "3:cpuset:/\n2:cpu,cpuacct:/docker/f00"},
                            {top + "cpu/cpu.cfs_quota_us", quota},
                            {top + "cpu/cpu.cfs_period_us", "100000"}}) == cores);
  }
}

TEST_CASE("a thread limit holds for nested loops") {
  const moot::ThreadLimit two(2);
  CHECK(threads_of_nested_loops() <= 2);
  const moot::ThreadLimit one(1);
  CHECK(threads_of_nested_loops() == 1);
}

TEST_CASE("a child that is forked after a loop runs on one thread") {
  threads_of_nested_loops();
  const pid_t child = fork();
  if (child == 0) _exit(static_cast<int>(threads_of_nested_loops()));
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WEXITSTATUS(status) == 1);
}
