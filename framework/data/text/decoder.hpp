// Turns the bytes of a text file into valid UTF-8 whose lines all end in '\n'.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace moot {

class Decoder {
 public:
  /// `encoding` is a name that iconv knows. If it is empty, a byte-order mark or the zero bytes of
  /// UTF-16 decide; failing those the text is UTF-8, and any byte that is not is Windows-1252.
  Decoder(std::string source, const std::string& encoding);
  ~Decoder();

  /// Appends the text of `bytes`, which may stop inside a character. Empty bytes end the input.
  void decode(std::string_view bytes, std::string& text);
  /// For text that the library has made itself, whatever encoding was named.
  void expect_utf8();
  /// The encoding of what has been read.
  [[nodiscard]] const std::string& encoding() const { return encoding_; }

 private:
  class Converter;
  void recognise(std::string_view start);
  void refuse_other_kind(std::string_view start) const;
  void refuse_binary(std::string_view start) const;
  /// Each returns how many bytes it used.
  std::size_t convert(std::string_view bytes, bool last, std::string& text);
  std::size_t repair(std::string_view bytes, bool last, std::string& text);
  void unify_line_ends(std::string& text, std::size_t from);

  std::string source_;
  std::string encoding_ = "UTF-8";
  std::unique_ptr<Converter> converter_;
  std::unique_ptr<Converter> fallback_;
  std::string held_;
  bool recognised_ = false;
  bool at_start_ = true;
  bool after_return_ = false;
  bool line_open_ = false;
};

}  // namespace moot
