#include "system/model/compression.hpp"

#include <zstd.h>

#include <memory>

#include "core/base/fail.hpp"

namespace moot {
namespace {

/// So that a small damaged file cannot ask for all the memory. What packs better stays unpacked.
constexpr std::size_t largest_ratio = 1000;

}  // namespace

void pack(std::string_view bytes, const std::function<void(std::string_view)>& use) {
  constexpr std::size_t least_bytes = 1 << 20;
  if (bytes.size() < least_bytes) return;
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  // Two members may hold the same rows, megabytes apart.
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
  // Only the part of this room that is written takes any memory.
  const std::size_t room = ZSTD_compressBound(bytes.size());
  const auto out = std::make_unique_for_overwrite<char[]>(room);
  const std::size_t size =
      ZSTD_compress2(context.get(), out.get(), room, bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) fail<Failure>("cannot pack the model: {}", ZSTD_getErrorName(size));
  if (bytes.size() / largest_ratio < size) use({out.get(), size});
}

std::string unpacked(std::string_view bytes) {
  const unsigned long long size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size / largest_ratio < bytes.size()) {
    std::string out(size, '\0');
    if (ZSTD_decompress(out.data(), out.size(), bytes.data(), bytes.size()) == size) return out;
  }
  fail("the model file is damaged: it cannot be unpacked");
}

}  // namespace moot
