#include "data/text/reader_position.hpp"

#include "core/base/current_call.hpp"
#include "data/text/row_reader_state.hpp"

namespace moot {

void PositionKeeper::look_at_first_row() {
  RowReader::State& state = *reader_.state_;
  if (Record first; state.read.first_record == 0 && state.table.records().next(first)) {
    state.read.first_record = state.checksum_of(first, 1);
    state.table.records().rewind(first);
  }
}

std::uint64_t PositionKeeper::first_record() const { return reader_.state_->read.first_record; }

bool PositionKeeper::starts_as(const ReaderPosition& earlier) {
  if (earlier.first_record == 0) return false;
  look_at_first_row();
  return earlier.first_record == reader_.state_->read.first_record;
}

void PositionKeeper::start_digest() {
  reader_.state_->read.digest_from = reader_.state_->table.records().line();
  mark();
}

bool PositionKeeper::skip_to(const ReaderPosition& earlier) {
  RowReader::State& state = *reader_.state_;
  state.read.digest_from = earlier.digest_from;
  while (state.read.line < earlier.line && state.next_record()) check_interrupt();
  mark();
  return marked_.line == earlier.line && marked_.digest == earlier.digest;
}

void PositionKeeper::skip_row() {
  reader_.state_->next_record();
  mark();
}

void PositionKeeper::mark() { marked_ = reader_.state_->read; }

}  // namespace moot
