#include "data/text/records.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/file_kind.hpp"
#include "data/parquet/parquet.hpp"
#include "data/text/text_records.hpp"
#include "data/text/typed_records.hpp"
#include "data/workbook/workbook.hpp"

namespace moot {
namespace {

void refuse_other_kind(std::string_view start, const std::string& source, bool has_encoding) {
  static constexpr std::pair<std::string_view, const char*> others[] = {
      {"\xd0\xcf\x11\xe0", "an old or encrypted Excel workbook; save it as .xlsx or CSV"},
      {"\x93NUMPY", "a NumPy array; save it as CSV"},
      {"BZh91AY", "packed with bzip2; unpack it first"},
      {"\xfd\x37zXZ", "packed with xz; unpack it first"},
      {"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"}};
  for (const auto& [signature, what] : others) {
    if (start.starts_with(signature)) fail("{}: this is {}", source, what);
  }
  // JSON Lines has an object on every line, and may well have the keys of a description.
  const std::string_view kind = kind_of_file(start.substr(0, 1 << 16));
  if (start.starts_with(model_magic) ||
      (kind.ends_with("system") && start.find("\n{") == start.npos &&
       start.find('{') < start.find('[')))
    fail("{}: is {}, where a data file belongs", source, kind);
  start = start.substr(0, 1024);
  const std::size_t controls = std::ranges::count_if(
      start, [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < '\x1a'); });
  if (controls > 2 && controls > start.size() / 20 && !has_encoding &&
      !Decoder::starts_as_utf16(start)) {
    fail(
        "{}: this is not text, an .xlsx workbook or Parquet; if it is text, name its encoding, as "
        "in {}",
        source, option("encoding", "utf-16le"));
  }
}

}  // namespace

std::string Records::place(std::size_t line) const {
  return fmt::format("{}, {} {}", source_, unit_, line);
}

void Records::skip_lines(std::size_t count) {
  const std::size_t wanted = line_ + std::min(count, SIZE_MAX - line_);
  for (Record record; line_ < wanted && next(record);) {
    if (record.line >= wanted) return rewind(record);
  }
}

std::unique_ptr<Records> open_records(const std::string& path, const ReadOptions& options,
                                      const Schema* trained, std::function<void()> on_wait) {
  std::error_code failure;
  if (path != "-" && std::filesystem::is_directory(path, failure))
    return std::make_unique<TypedRecords>(path, open_parquet(path, "Parquet"));
  auto bytes = std::make_unique<ByteSource>(path, std::move(on_wait));
  const std::string source = bytes->name();
  const std::string_view start = bytes->read();
  if (start.starts_with("PK\3\4")) {
    std::string whole(start);
    for (auto more = bytes->read(); !more.empty(); more = bytes->read()) whole += more;
    return std::make_unique<TypedRecords>(source,
                                          open_workbook(whole, source, options.sheet, trained));
  }
  using namespace std::string_view_literals;
  if (start.starts_with("PAR1\x15") || start.starts_with("ARROW1\0"sv)) {
    const char* format = start[0] == 'P' ? "Parquet" : "Feather";
    if (!bytes->is_plain_file())
      fail("{}: {} is read from a file by its name, not from a pipe or gzip", source, format);
    return std::make_unique<TypedRecords>(source, open_parquet(source, format));
  }
  refuse_other_kind(start, source, !options.encoding.empty());
  return std::make_unique<TextRecords>(std::move(bytes), start, options.encoding);
}

}  // namespace moot
