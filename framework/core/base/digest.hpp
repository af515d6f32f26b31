// Hashes that tell whether a file or a table has changed. They are XXH3's of 128 bits, which is
// quick and no defence against forgery.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace moot {

/// Returns the hash in hexadecimal, as `xxhsum -H2` prints it.
std::string hash_of(std::string_view bytes);

/// The hash of many parts. Each is hashed alone first, so two parts cannot run into one another.
class Digest {
 public:
  void add(std::string_view bytes) { parts_ += hash_of(bytes); }
  template <class Numbers>
  void add_numbers(const Numbers& numbers) {
    add({reinterpret_cast<const char*>(numbers.data()), std::span(numbers).size_bytes()});
  }
  [[nodiscard]] std::string hash() const { return hash_of(parts_); }

 private:
  std::string parts_;
};

}  // namespace moot
