#include "data/workbook/contents.hpp"

#include <utf8proc.h>

#include <charconv>
#include <filesystem>
#include <map>
#include <utility>

#include "core/base/fail.hpp"
#include "data/cells.hpp"

namespace moot {
namespace {

using Shows = WorkbookContents::Shows;

/// The standard's own formats have numbers and no code: dates, times, and East Asian dates.
Shows shown_by_standard(std::size_t id) {
  if (id == 9 || id == 10) return Shows::percentage;
  if (id == 46) return Shows::duration;
  const bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 ||
                       (id >= 50 && id <= 58);
  return is_date ? Shows::date : Shows::number;
}

/// The code of a date's format has a letter for one of its parts, outside its literal text and its
/// brackets. That of a duration has its largest unit in brackets.
Shows shown_by(std::string_view format) {
  const std::string code = lower_case(format);
  for (const char* unit : {"[h]", "[hh]", "[m]", "[mm]", "[s]", "[ss]"}) {
    if (code.find(unit) != code.npos) return Shows::duration;
  }
  for (std::size_t i = 0; i < code.size(); ++i) {
    const char letter = code[i];
    if (std::string_view("ymdhs").find(letter) != code.npos)
      return code.starts_with("standard") ? Shows::number : Shows::date;
    if (letter == '%') return Shows::percentage;
    if (letter == '\\' || letter == '_' || letter == '*') ++i;
    if (letter == '"' || letter == '[')
      i = std::min(code.find(letter == '"' ? '"' : ']', i + 1), code.size());
  }
  return Shows::number;
}

std::vector<Shows> read_styles(XmlArchive& archive, const std::string& part) {
  std::map<std::size_t, Shows> own_formats;
  std::vector<Shows> styles;
  bool in_cell_styles = false;
  const auto on_start = [&](const XmlElement& element) {
    const std::size_t id = index_in(element["numFmtId"]);
    if (element.name == "numFmt") own_formats.emplace(id, shown_by(element["formatCode"]));
    if (element.name == "xf" && in_cell_styles)
      styles.push_back(own_formats.contains(id) ? own_formats[id] : shown_by_standard(id));
    in_cell_styles = in_cell_styles || element.name == "cellXfs";
  };
  const auto on_end = [&](std::string_view name, std::string_view /*text*/) {
    in_cell_styles = in_cell_styles && name != "cellXfs";
  };
  archive.read(part, {on_start, on_end});
  return styles;
}

std::vector<std::string> read_shared_texts(XmlArchive& archive, const std::string& part) {
  std::vector<std::string> texts;
  RichText rich;
  const auto on_end = [&](std::string_view name, std::string_view text) {
    rich.end(name, text);
    if (name == "si") texts.push_back(rich.take());
  };
  archive.read(part, {[&](const XmlElement& element) { rich.start(element.name); }, on_end});
  return texts;
}

/// The parts that one part of the archive refers to.
struct Relationships {
  Relationships(XmlArchive& archive, const std::filesystem::path& owner) {
    const std::filesystem::path folder = owner.parent_path();
    archive.read(
        folder / "_rels" / (owner.filename().string() + ".rels"), {[&](const XmlElement& element) {
          const std::string part = (folder / element["Target"]).lexically_normal().relative_path();
          const std::string_view type = element["Type"];
          if (type.ends_with("/worksheet")) sheet_of_id.emplace(element["Id"], part);
          of_type.emplace(type.substr(type.rfind('/') + 1), part);
        }});
  }

  std::map<std::string, std::string, std::less<>> sheet_of_id;
  std::map<std::string, std::string> of_type;
};

}  // namespace

std::size_t index_in(std::string_view text) {
  std::size_t index = SIZE_MAX;
  std::from_chars(text.data(), text.data() + text.size(), index);
  return index;
}

std::string unescaped(std::string_view text) {
  constexpr std::size_t escape_length = 7;
  std::string plain;
  while (!text.empty()) {
    std::uint16_t code = 0;
    const bool is_escape = text.size() >= escape_length && text.starts_with("_x") &&
                           text[6] == '_' &&
                           std::from_chars(&text[2], &text[6], code, 16).ptr == &text[6] &&
                           utf8proc_codepoint_valid(code) && code != 0;
    utf8proc_uint8_t bytes[4] = {static_cast<utf8proc_uint8_t>(text[0])};
    plain.append(bytes, bytes + (is_escape ? utf8proc_encode_char(code, bytes) : 1));
    text.remove_prefix(is_escape ? escape_length : 1);
  }
  return plain;
}

std::string RichText::take() { return unescaped(std::exchange(text_, {})); }

WorkbookContents::WorkbookContents(XmlArchive& archive, const std::string& source) {
  const std::string main_part = Relationships(archive, "").of_type["officeDocument"];
  Relationships parts(archive, main_part);
  archive.read(main_part, {[&](const XmlElement& element) {
                 counts_from_1904 = counts_from_1904 || is_set(element["date1904"]);
                 wants_computing = wants_computing || is_set(element["fullCalcOnLoad"]);
                 const auto part = parts.sheet_of_id.find(element["id"]);
                 if (element.name != "sheet" || part == parts.sheet_of_id.end()) return;
                 const bool hidden = !element["state"].empty() && element["state"] != "visible";
                 sheets.push_back({std::string(element["name"]), part->second, hidden});
               }});
  if (sheets.empty()) {
    fail("{}: this is a zip archive, but no .xlsx workbook; unpack it, or save the sheet as CSV",
         source);
  }
  shared_texts = read_shared_texts(archive, parts.of_type["sharedStrings"]);
  styles = read_styles(archive, parts.of_type["styles"]);
}

}  // namespace moot
