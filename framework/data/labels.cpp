#include "data/labels.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "data/numbers.hpp"
#include "data/spellings.hpp"

namespace moot {
namespace {

bool all_numbers(std::span<const std::string> labels) {
  return std::ranges::all_of(labels, [](auto& label) { return plain_number(label).has_value(); });
}

std::int32_t find_by_key(const std::vector<std::string>& classes, std::string_view label,
                         std::string (*key_of)(std::string_view)) {
  if (const auto exact = std::ranges::find(classes, label); exact != classes.end())
    return static_cast<std::int32_t>(exact - classes.begin());
  const std::string key = key_of(label);
  std::vector<std::size_t> candidates;
  for (std::size_t k = 0; k < classes.size(); ++k) {
    if (key_of(classes[k]) == key) candidates.push_back(k);
  }
  const auto chosen = choose_spelling(label, classes, candidates);
  return chosen ? static_cast<std::int32_t>(*chosen) : -1;
}

}  // namespace

std::vector<std::string> sorted_classes(std::vector<std::string> labels, LabelType type) {
  const bool by_value = all_numbers(labels);
  if (type != LabelType::text) {
    const std::vector<std::string> given = labels;
    const std::vector<std::size_t> usual = usual_spellings(given);
    for (std::size_t i = 0; i < labels.size(); ++i)
      labels[i] = by_value ? plain_spelling(given[i]) : given[usual[i]];
  }
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  if (by_value) {
    std::ranges::stable_sort(labels, {}, [](auto& label) { return *plain_number(label); });
  }
  return labels;
}

bool share_a_value(std::span<const std::string> labels) {
  std::set<std::string> keys;
  return std::ranges::any_of(std::set(labels.begin(), labels.end()), [&](const std::string& label) {
    return !keys.insert(strict_key(label)).second;
  });
}

LabelType label_type_of(std::span<const std::string> labels, bool declared) {
  if (labels.empty()) return LabelType::unknown;
  if (declared && (share_a_value(labels) || std::ranges::any_of(labels, is_padded_code)))
    return LabelType::text;
  if (all_numbers(labels)) {
    const auto is_whole = [](auto& label) { return std::fmod(*plain_number(label), 1) == 0; };
    return std::ranges::all_of(labels, is_whole) ? LabelType::integer : LabelType::real;
  }
  const auto is_truth = [](auto& label) { return truth_word(label).has_value(); };
  return std::ranges::all_of(labels, is_truth) ? LabelType::boolean : LabelType::unknown;
}

std::int32_t find_class(const std::vector<std::string>& classes, std::string_view label) {
  return find_by_key(classes, label, loose_key);
}

std::int32_t find_same_class(const std::vector<std::string>& classes, std::string_view label) {
  return find_by_key(classes, label, strict_key);
}

std::vector<std::string> spelled_as(const std::vector<std::string>& classes,
                                    const std::vector<std::string>& labels) {
  std::vector<std::string> spelled = labels;
  for (std::string& label : spelled) {
    std::int32_t k = find_same_class(classes, label);
    if (k < 0) {
      k = find_class(classes, label);
      if (k >= 0 && std::ranges::count(labels, classes[k]) > 0) continue;
    }
    if (k >= 0) label = classes[k];
  }
  return spelled;
}

}  // namespace moot
