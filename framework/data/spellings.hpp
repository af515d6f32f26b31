// One value has many spellings: 3, 3.0 and 003; TRUE, True and 1; an accent as one character or as
// two. This is the one place that says which texts are the same value, for categories and classes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace moot {

/// Reads "true" or "false", in any letter case.
std::optional<bool> truth_word(std::string_view text);

/// The shortest plain form of a plain_number(). Long codes keep all their digits.
std::string plain_spelling(std::string_view number);

/// Returns the text without blanks around it, and in Unicode's composed form (NFC).
std::string composed(std::string_view text);

/// Equal for texts that are surely one value: composed(), with numbers and truth values by value.
std::string strict_key(std::string_view text);

/// Equal also for texts that differ in letter case or character width.
std::string loose_key(std::string_view text);

/// Some of the ways in which others write a text: in another letter case or Unicode form, beside a
/// tab or a no-break space, or by its value.
std::vector<std::string> other_spellings(const std::string& text);

/// Which of some known texts, all with the loose_key() of `text`, it stands for: the only one, or
/// else the only one that is composed alike. Empty if that leaves a doubt.
std::optional<std::size_t> choose_spelling(std::string_view text,
                                           std::span<const std::string> known,
                                           std::span<const std::size_t> candidates);

/// Returns for each distinct text of a column the index of the text that it is a respelling of, or
/// its own. Only what nobody tells apart on purpose counts: Unicode forms, blanks around a text,
/// and the spellings of true and false in a column that holds nothing else.
std::vector<std::size_t> usual_spellings(std::span<const std::string> texts);

}  // namespace moot
