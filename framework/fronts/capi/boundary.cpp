#include "fronts/capi/boundary.hpp"

#include <algorithm>

#include "core/base/fail.hpp"
#include "moot/host/runtime.hpp"

namespace moot::capi {
namespace {

struct OwnedFailure : moot_failure {
  OwnedFailure(std::int32_t of_kind, std::int32_t of_cause, const char* what)
      : moot_failure{of_kind, nullptr, of_cause}, text(what) {
    message = text.c_str();
  }
  std::string text;
};

/// Reporting that memory ran out must take none.
moot_failure out_of_memory{MOOT_OUT_OF_MEMORY, "out of memory"};

}  // namespace

moot_failure* current_failure() noexcept {
  try {
    try {
      throw;
    } catch (const std::bad_alloc&) {
      return &out_of_memory;
    } catch (const Interrupted& problem) {
      return new OwnedFailure(MOOT_INTERRUPTED, 0, problem.what());
    } catch (const BadInput& problem) {
      return new OwnedFailure(MOOT_BAD_INPUT, MOOT_CAUSE_INPUT, problem.what());
    } catch (const WrongCall& problem) {
      return new OwnedFailure(MOOT_BAD_INPUT, MOOT_CAUSE_CALL, problem.what());
    } catch (const std::exception& problem) {
      return new OwnedFailure(MOOT_BAD_INPUT, MOOT_CAUSE_OPERATION, problem.what());
    } catch (...) {
      return new OwnedFailure(MOOT_BAD_INPUT, MOOT_CAUSE_OPERATION, "an exception of unknown type");
    }
  } catch (const std::bad_alloc&) {
    return &out_of_memory;
  }
}

Rows rows_for(const Model& model, const moot_rows& rows) {
  require_size(rows.size, offsetof(moot_rows, texts), "moot_rows");
  const std::size_t inputs = model.schema().inputs.size();
  if (rows.columns != inputs)
    fail<WrongCall>("the rows have {} columns, but the model reads {}", rows.columns, inputs);
  if (rows.classes != model.classes().size()) {
    fail<WrongCall>("the call expects {} classes, but the model has {}", rows.classes,
                    model.classes().size());
  }
  return {rows.count, rows.values, MOOT_HAS(moot_rows, &rows, texts) ? rows.texts : nullptr};
}

void require_size(std::size_t size, std::size_t least, const char* type) {
  if (size < least) fail<WrongCall>("{0}.size is {1}; set it to sizeof({0})", type, size);
}

void put_figures(const std::vector<Figure>& figures, const moot_figures& out) {
  for (const Figure& figure : figures)
    out.put(out.context, figure.name.c_str(), figure.value, figure.deviation);
}

std::vector<std::string> strings_of(moot_texts texts) {
  return {texts.items, texts.items + texts.count};
}

moot_buffer buffer_of(std::string_view bytes) {
  const moot_buffer buffer{new char[bytes.size() + 1], bytes.size()};
  *std::ranges::copy(bytes, buffer.data).out = '\0';
  return buffer;
}

moot_buffer list_buffer(const std::vector<std::string>& items) {
  std::string joined;
  for (const std::string& item : items) joined.append(item, 0, item.find('\0')).push_back('\0');
  return buffer_of(joined);
}

}  // namespace moot::capi

void moot_failure_free(moot_failure* failure) {
  if (failure != &moot::capi::out_of_memory) delete static_cast<moot::capi::OwnedFailure*>(failure);
}

void moot_buffer_free(moot_buffer* buffer) {
  if (buffer == nullptr) return;
  delete[] buffer->data;
  *buffer = {};
}

const char* moot_version() { return moot::version(); }
void moot_set_threads(size_t threads) { moot::set_threads(threads); }
void moot_interrupt(int32_t set) { moot::interrupt(set != 0); }

void moot_set_warning_handler(void (*handler)(const char*)) {
  if (handler == nullptr) return moot::set_warning_handler({});
  moot::set_warning_handler([handler](const std::string& message) { handler(message.c_str()); });
}
