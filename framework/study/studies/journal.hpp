// The scores of finished splits, kept in a file so that an interrupted comparison can go on.
#pragma once

#include <fstream>
#include <map>
#include <mutex>
#include <set>

#include "moot/host/compare.hpp"

namespace moot {

/// Changes with anything that changes a score, the files of the plugins included.
std::string fingerprint(std::span<const System> systems);
std::string fingerprint(std::span<const System> systems, const Dataset& data,
                        const Protocol& protocol);

class FoldJournal {
 public:
  /// Creates the file if there is none. Refuses one that holds anything else.
  explicit FoldJournal(std::string path);

  /// Returns an earlier run's scores, or null if it did not finish that split.
  [[nodiscard]] const std::string* find(const std::string& fingerprint, std::size_t split) const;
  /// True if an earlier run or this one has finished that split.
  [[nodiscard]] bool has(const std::string& fingerprint, std::size_t split) const;
  [[nodiscard]] bool empty() const { return scores_.empty(); }
  /// Written at once. Any thread may call it.
  void add(const std::string& fingerprint, std::size_t split, const std::string& score);

 private:
  void append(const std::string& text);

  std::string path_;
  std::map<std::string, std::string> scores_;
  std::set<std::string> added_;
  std::ofstream file_;
  mutable std::mutex mutex_;
};

}  // namespace moot
