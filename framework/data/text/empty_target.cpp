// For a stream whose labels come from elsewhere, and whose rows have no column for them.
#include "data/text/format.hpp"

namespace moot {
namespace {

class WithEmptyTarget : public Format {
 public:
  WithEmptyTarget(std::unique_ptr<Format> inner, const std::string& name)
      : Format(*inner), inner_(std::move(inner)), place_(fields.size()) {
    fields.push_back({.name = name});
    target = place_;
  }

  bool split(const Record& record, Cells& cells) const override {
    if (!inner_->split(record, cells)) return false;
    cells.all.emplace(cells.all.begin() + place_);
    return true;
  }

  void widen(std::span<const Record> records) override {
    inner_->widen(records);
    fields.insert(fields.end(), inner_->fields.begin() + (fields.size() - 1), inner_->fields.end());
  }

 private:
  std::unique_ptr<Format> inner_;
  std::size_t place_;
};

}  // namespace

std::unique_ptr<Format> with_empty_target(std::unique_ptr<Format> format, const std::string& name) {
  return std::make_unique<WithEmptyTarget>(std::move(format), name);
}

}  // namespace moot
