// Finds where the table starts on a sheet, or in delimited text.
#pragma once

#include "data/text/layout/header_vote.hpp"
#include "data/text/layout/sample.hpp"
#include "moot/host/read.hpp"

namespace moot {

struct TableTop {
  /// The first row of the table. It is null if the sample has none.
  const SampleRow* first = nullptr;
  HeaderVote vote = HeaderVote::data;
  SampleRows body;
  /// The rows of units or of further names that lie between the header and the body.
  SampleRows lower_headers;

  [[nodiscard]] bool has_header() const {
    return vote == HeaderVote::header || vote == HeaderVote::likely_header;
  }
};

/// Passes over titles and other notes above the table, and over units under its header.
TableTop find_top(const Sample& sample, const ReadOptions& options, const Schema* trained);

}  // namespace moot
