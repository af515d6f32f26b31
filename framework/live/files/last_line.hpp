// A file that is being written may end in half a line. These judge a last line with no line end.
#pragma once

#include <cstring>

#include "core/base/text.hpp"
#include "live/files/stream_start.hpp"

namespace moot {

enum class Wholeness : std::uint8_t { cut_short, doubtful, whole };

/// A doubtful line of a file is left for the next run. A pipe has no more to bring.
inline bool is_taken_now(Wholeness wholeness, bool is_regular_file) {
  return wholeness >= (is_regular_file ? Wholeness::whole : Wholeness::doubtful);
}

/// For a label that ends its line. The start of a class is taken for a cut, and not for a new
/// class.
inline Wholeness wholeness_of_label(std::string_view label, const Stream& stream) {
  const bool starts_a_class = std::ranges::any_of(stream.classes(), [&](const std::string& name) {
    return name.size() > label.size() && name.starts_with(label);
  });
  if (stream.find_class(label) >= 0) return starts_a_class ? Wholeness::doubtful : Wholeness::whole;
  return starts_a_class ? Wholeness::cut_short : Wholeness::doubtful;
}

/// For the current row, which could be read. It may be of another input than the present one.
inline Wholeness wholeness_of_row(const StartedStreams& started, bool is_of_regular_file) {
  const std::string_view text = started.reading->record().text;
  if (trimmed(text).ends_with('}')) return Wholeness::whole;
  // After a separator, a pipe's row may simply have no label.
  if (std::strchr(",;|\t", text.back()) != nullptr)
    return is_of_regular_file ? Wholeness::cut_short : Wholeness::doubtful;
  const std::string_view label = started.reader->label();
  return started.reading->ends_with_label() && !label.empty()
             ? wholeness_of_label(label, started.streams[0])
             : Wholeness::doubtful;
}

}  // namespace moot
