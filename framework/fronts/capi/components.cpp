// The C API for components that a program registers itself.
#include <algorithm>

#include "fronts/capi/boundary.hpp"
#include "moot/host/plugin_tools.hpp"

void moot_block_degrees(const moot_block* block, double* degrees) {
  for (std::size_t i = 0; i < block->rows * block->members; ++i)
    std::copy_n(block->degrees[i], block->classes, degrees + i * block->classes);
}

moot_failure* moot_check_component(const moot_registry* registry, const moot_component* component,
                                   moot_texts settings, uint64_t seed, double tolerance,
                                   moot_buffer* out) {
  return moot::capi::attempt([&] {
    std::vector<std::string> items;
    moot::check_component(
        component, registry->registry, moot::capi::strings_of(settings), seed, tolerance,
        [&](const moot::CheckResult& result) {
          items.insert(items.end(), {result.check, result.verdict, result.detail});
        });
    *out = moot::capi::list_buffer(items);
  });
}
