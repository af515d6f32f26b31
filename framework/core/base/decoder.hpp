// The one place where the bytes of a file become text, which is UTF-8. iconv does the work.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace moot {

/// Unless an encoding is named, the first character beyond ASCII tells which of the three that
/// Windows and Excel write the file has: UTF-16 with its byte-order mark, UTF-8, or Windows-1252.
class Decoder {
 public:
  /// `encoding` is empty, or a name that iconv knows. `source` names the file in messages.
  Decoder(std::string source, const std::string& encoding);

  /// Appends the text of `bytes`, which may stop inside a character. Empty bytes end the input.
  /// Returns false at a byte that the encoding does not allow, with the text before it appended.
  [[nodiscard]] bool decode(std::string_view bytes, std::string& text);
  [[nodiscard]] const std::string& encoding() const { return encoding_; }

  static bool starts_as_utf16(std::string_view bytes) {
    return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  }

 private:
  void open(const std::string& encoding);
  void open_for(std::string_view beyond_ascii);
  /// Takes whole characters off `bytes`.
  bool convert(std::string_view& bytes, std::string& text);

  std::string source_;
  std::string encoding_ = "UTF-8";
  /// Null while the text is ASCII, which needs no conversion.
  std::unique_ptr<void, int (*)(void*)> converter_;
  /// The start of a character whose other bytes have yet to come.
  std::string held_;
  bool is_at_start_ = true;
};

}  // namespace moot
