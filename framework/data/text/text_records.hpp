// The text of a file or a pipe as records with line numbers.
#pragma once

#include "core/base/decoder.hpp"
#include "data/text/byte_source.hpp"
#include "data/text/delimited.hpp"
#include "data/text/records.hpp"

namespace moot {

class TextRecords : public Records {
 public:
  /// `start` is what has been read of the bytes already. `encoding` is as for Decoder.
  TextRecords(std::unique_ptr<ByteSource> bytes, std::string_view start,
              const std::string& encoding);

  bool next(Record& record) override;
  std::vector<Record> next(std::size_t count, std::size_t bytes) override;
  void rewind(const Record& record) override;
  [[nodiscard]] std::vector<Record> ahead(std::size_t count) const override;
  [[nodiscard]] std::size_t expected_count() const override;
  [[nodiscard]] std::string_view text_of(const Record& record,
                                         std::string& /*store*/) const override {
    return record.text;
  }
  /// From now on, quotes that open a cell can hold line ends.
  void set_separator(char separator) { separator_ = separator; }

  // Looking ahead, to recognise the format.

  /// Reads ahead by a sample's worth. Unless `patient`, it takes only what a pipe has ready.
  void gather(bool patient);
  /// Waits for more text; false at the end.
  bool read_more();
  /// The whole lines that have been read ahead.
  [[nodiscard]] std::string_view text_ahead() const;
  /// Whether those are as much as is worth waiting for.
  [[nodiscard]] bool sample_full() const;

  /// Such as "UTF-8, gzipped".
  [[nodiscard]] std::string storage() const;

 private:
  void take(std::string_view bytes);
  void unify_line_ends(std::size_t from);
  void unpack_json_list();
  bool pop(Record& record);
  void drop_consumed();

  std::unique_ptr<ByteSource> bytes_;
  Decoder decoder_;
  std::size_t bytes_read_ = 0;
  std::string text_;
  std::size_t at_ = 0;
  char separator_ = plain_lines;
  bool ended_ = false;
  bool lacks_last_end_ = false;
  bool after_return_ = false;
};

}  // namespace moot
