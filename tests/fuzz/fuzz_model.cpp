// Any bytes are a model that can be used, or an Error.
#include <zlib.h>

#include <cstring>
#include <string>

#include "exercise.hpp"

namespace moot::fuzz {
namespace {

/// Mends the checksum and the length in the header, or no mutation would reach the parsers.
void seal(std::string& file) {
  constexpr std::size_t checksum_at = 12;
  constexpr std::size_t length_at = 16;
  constexpr std::size_t body_at = 24;
  if (file.size() < body_at) return;
  const std::uint64_t length = file.size() - body_at;
  const std::uint32_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(&file[body_at]), length);
  std::memcpy(&file[checksum_at], &checksum, sizeof checksum);
  std::memcpy(&file[length_at], &length, sizeof length);
}

}  // namespace
}  // namespace moot::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace moot::fuzz;
  std::string file(reinterpret_cast<const char*>(bytes), size);
  seal(file);
  try {
    moot::Model model = moot::Model::from_bytes(file, quiet_registry());
    exercise(model);
  } catch (const moot::Error&) {
    return 0;
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

/// Most changes keep the length: one that shifts the fields is refused at the next of them.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t most, unsigned seed) {
  constexpr std::size_t field = 8;
  if (size <= field || seed % 8 == 0) return LLVMFuzzerMutate(bytes, size, most);
  LLVMFuzzerMutate(bytes + seed / 8 % (size - field + 1), field, field);
  return size;
}
