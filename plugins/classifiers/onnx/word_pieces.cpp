#include "classifiers/onnx/word_pieces.hpp"

#include <cctype>
#include <nlohmann/json.hpp>

namespace moot::onnx {
namespace {

using text::is_between;
using text::Letter;

bool is_ideograph(Letter c) {
  return (c >= 0x4E00 && c <= 0x9FFF) || (c >= 0x3400 && c <= 0x4DBF) ||
         (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x20000 && c <= 0x2A6DF) ||
         (c >= 0x2A700 && c <= 0x2B81F) || (c >= 0x2B920 && c <= 0x2CEAF) ||
         (c >= 0x2F800 && c <= 0x2FA1F);
}

bool is_punctuation(Letter c) {
  return c < 0x80 ? std::ispunct(c) != 0
                  : is_between(c, UTF8PROC_CATEGORY_PC, UTF8PROC_CATEGORY_PO);
}

}  // namespace

WordPieces::WordPieces(const std::string& description) try {
  const auto json = nlohmann::json::parse(description);
  const auto& model = json.at("model");
  const auto& normaliser = json.at("normalizer");
  if (model.value("type", "WordPiece") != "WordPiece" ||
      normaliser.at("type") != "BertNormalizer" ||
      json.at("pre_tokenizer").at("type") != "BertPreTokenizer")
    throw std::runtime_error("its tokenizer must be BERT's WordPiece");
  model.at("vocab").get_to(vocabulary_);
  for (const auto& token : json.at("added_tokens")) {
    if (!token.at("content").get<std::string>().empty())
      special_.emplace_back(token.at("content"), token.at("id"));
  }
  model.at("continuing_subword_prefix").get_to(inner_prefix_);
  model.at("max_input_chars_per_word").get_to(longest_word_);
  model.at("vocab").at(model.at("unk_token").get<std::string>()).get_to(unknown_);
  const auto& frame = json.at("post_processor");
  const auto id_of = [&](const nlohmann::json& item) -> std::int64_t {
    return frame.at("special_tokens")
        .at(item.at("SpecialToken").at("id").get<std::string>())
        .at("ids")
        .at(0);
  };
  const bool is_template = frame.contains("single");
  opening_ = is_template ? id_of(frame["single"].at(0)) : frame.at("cls").at(1).get<std::int64_t>();
  closing_ = is_template ? id_of(frame["single"].at(2)) : frame.at("sep").at(1).get<std::int64_t>();
  normaliser.at("lowercase").get_to(lowers_);
  normaliser.at("handle_chinese_chars").get_to(parts_ideographs_);
  strips_accents_ =
      normaliser.at("strip_accents").is_null() ? lowers_ : normaliser["strip_accents"].get<bool>();
} catch (const nlohmann::json::exception& problem) {
  throw std::runtime_error(std::string("its tokenizer is not BERT's WordPiece: ") + problem.what());
}

text::Letters WordPieces::cleaned(std::string_view text) const {
  text::Letters letters;
  text::each_letter(text, [&](Letter c) {
    const bool is_space = c == '\t' || c == '\n' || c == '\r' ||
                          is_between(c, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
    if (is_space) return letters.push_back(' ');
    if (c == 0xFFFD || is_between(c, UTF8PROC_CATEGORY_CC, UTF8PROC_CATEGORY_CO)) return;
    const bool is_alone = parts_ideographs_ && is_ideograph(c);
    if (is_alone) letters.push_back(' ');
    strips_accents_ ? text::add_decomposed(c, 0, letters) : letters.push_back(c);
    if (is_alone) letters.push_back(' ');
  });
  if (strips_accents_)
    std::erase_if(letters, [](Letter c) { return utf8proc_category(c) == UTF8PROC_CATEGORY_MN; });
  if (lowers_) std::ranges::transform(letters, letters.begin(), utf8proc_tolower);
  return letters;
}

void WordPieces::add_word(const std::string& word, std::size_t letters, Tokens& tokens) const {
  const std::size_t before = tokens.size();
  for (std::size_t start = 0, end = 0; start < word.size(); start = end) {
    auto found = vocabulary_.end();
    for (end = word.size(); end > start && letters <= longest_word_; --end) {
      found = vocabulary_.find((start > 0 ? inner_prefix_ : "") + word.substr(start, end - start));
      if (found != vocabulary_.end()) break;
    }
    if (found == vocabulary_.end()) {
      tokens.resize(before);
      return tokens.push_back(unknown_);
    }
    tokens.push_back(found->second);
  }
}

void WordPieces::add_words(std::string_view text, Tokens& tokens) const {
  std::string word;
  std::size_t letters = 0;
  const auto finish = [&] { add_word(std::exchange(word, {}), std::exchange(letters, 0), tokens); };
  for (const Letter c : cleaned(text)) {
    if (c == ' ' || is_punctuation(c)) finish();
    if (c == ' ') continue;
    utf8proc_uint8_t bytes[4];
    word.append(bytes, bytes + utf8proc_encode_char(c, bytes));
    ++letters;
    if (is_punctuation(c)) finish();
  }
  finish();
}

std::vector<std::int64_t> WordPieces::tokens_of(std::string_view text, std::size_t most) const {
  Tokens tokens{opening_};
  while (!text.empty() && tokens.size() < most) {
    const std::pair<std::string, std::int64_t>* next = nullptr;
    std::size_t at = text.size();
    for (const auto& token : special_) {
      if (text.find(token.first) >= at) continue;
      at = text.find(token.first);
      next = &token;
    }
    add_words(text.substr(0, at), tokens);
    if (next == nullptr) break;
    tokens.push_back(next->second);
    text.remove_prefix(at + next->first.size());
  }
  tokens.resize(std::min(tokens.size(), most - 1));
  tokens.push_back(closing_);
  return tokens;
}

}  // namespace moot::onnx
