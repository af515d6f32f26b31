// KEEL publishes the folds of a data set as pairs of files: iris-5-1tra.dat and iris-5-1tst.dat.
#include <algorithm>
#include <filesystem>
#include <map>

#include "core/base/fail.hpp"
#include "data/rows.hpp"
#include "moot/host/read.hpp"

namespace moot {
namespace {

constexpr std::string_view training_ending = "tra.dat";

struct FoldName {
  /// "iris-5"; empty if the file is no fold's training file.
  std::string set;
  std::string fold;
};

FoldName fold_name(std::string_view path) {
  if (!path.ends_with(training_ending)) return {};
  path.remove_suffix(training_ending.size());
  const std::size_t dash = path.find_last_not_of("0123456789");
  if (dash == path.npos || dash + 1 == path.size() || path[dash] != '-') return {};
  return {std::string(path.substr(0, dash)), std::string(path.substr(dash + 1))};
}

std::string test_file_beside(const std::string& path) {
  return path.substr(0, path.size() - training_ending.size()) + "tst.dat";
}

}  // namespace

std::vector<std::vector<DataFiles>> gather_folds(const std::vector<DataFiles>& files) {
  std::map<std::string, std::vector<DataFiles>> folds_of_set;
  for (const auto& [path, test] : files) {
    const std::string set = fold_name(path).set;
    if (set.empty()) continue;
    std::error_code failure;
    if (!test.empty() || std::filesystem::exists(test_file_beside(path), failure))
      folds_of_set[set].push_back({path, test.empty() ? test_file_beside(path) : test});
  }
  std::erase_if(folds_of_set, [](const auto& set) { return set.second.size() < 2; });
  std::map<std::string, const std::vector<DataFiles>*> folds_with_file;
  for (auto& [set, folds] : folds_of_set) {
    // A shell lists fold 10 before fold 2.
    std::ranges::stable_sort(folds, {}, [](const DataFiles& fold) { return fold.path.size(); });
    for (const auto& [path, test] : folds) folds_with_file[path] = folds_with_file[test] = &folds;
  }
  std::vector<std::vector<DataFiles>> gathered;
  for (const DataFiles& file : files) {
    const auto found = folds_with_file.find(file.path);
    if (found == folds_with_file.end()) {
      gathered.push_back({file});
    } else if (found->second->front().path == file.path) {
      gathered.push_back(*found->second);
    }
  }
  return gathered;
}

Dataset read_folds(const std::vector<DataFiles>& folds, const ReadOptions& options) {
  if (folds.empty()) fail<WrongCall>("a data set needs at least one pair of files");
  std::vector<GivenSplit> splits;
  for (const auto& [path, test_path] : folds) {
    const auto training = std::make_shared<Dataset>(read_dataset(path, options));
    const auto test = std::make_shared<Dataset>(read_test_set(test_path, options, *training));
    splits.push_back({fold_name(path).fold, first_rows(training->rows()), first_rows(test->rows()),
                      training, test});
  }
  Dataset data = *splits[0].training_data;
  if (std::string set = fold_name(data.source).set; !set.empty()) data.source = std::move(set);
  data.splits = std::move(splits);
  return data;
}

}  // namespace moot
