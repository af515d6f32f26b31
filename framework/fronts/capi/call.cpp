// Warnings, progress and interruption for some calls.
#include <optional>

#include "core/base/threads.hpp"
#include "fronts/capi/boundary.hpp"

struct moot_call {
  moot_call_options options;
  std::atomic<bool> stop{false};
  std::optional<moot::CallScope> scope;
  std::optional<moot::ThreadLimit> limit;
};

moot_failure* moot_call_create(const moot_call_options* options, moot_call** out) {
  return moot::capi::attempt(
      [&] { *out = new moot_call{moot::copy_sized<moot_call_options>(options)}; });
}

void moot_call_enter(moot_call* call) {
  const moot_call_options* given = &call->options;
  moot::Call handlers{
      .stop = &call->stop, .spell_option = moot::spell_as_flag, .context = given->context};
  if (given->on_warning != nullptr) {
    handlers.on_warning = [given](const std::string& message) {
      given->on_warning(given->context, message.c_str());
    };
  }
  if (given->on_progress != nullptr) {
    handlers.on_progress = [given](const moot::Progress& progress) {
      given->on_progress(given->context, progress.done, progress.steps, progress.share);
    };
  }
  if (given->spell_option != nullptr) {
    handlers.spell_option = [given](std::string_view option,
                                    std::string_view value) -> std::string {
      const char* spelled = given->spell_option(given->context, std::string(option).c_str(),
                                                std::string(value).c_str());
      return spelled != nullptr ? spelled : moot::spell_as_flag(option, value);
    };
  }
  call->scope.emplace(std::move(handlers));
  call->limit.emplace(given->threads);
}

void moot_call_leave(moot_call* call) {
  call->limit.reset();
  call->scope.reset();
}

void* moot_call_context() { return moot::call_context(); }
void moot_call_stop(moot_call* call) { call->stop = true; }
void moot_call_free(moot_call* call) { delete call; }
