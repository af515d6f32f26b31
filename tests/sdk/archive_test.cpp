#include "moot/sdk/archive.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

namespace {

struct Record {
  std::int32_t number = 0;
  bool flag = false;
  std::vector<std::string> texts;
  std::vector<std::vector<std::uint16_t>> lists;

  void state(moot::Archive& archive) { archive(number, flag, texts, lists); }
  bool operator==(const Record&) const = default;
};

template <class T>
std::string saved(T value) {
  std::string bytes;
  const moot_writer writer = moot::Archive::appender(bytes);
  moot::Archive archive(&writer);
  archive(value);
  return bytes;
}

template <class T>
T loaded(std::string_view bytes) {
  T value{};
  moot::Archive archive(moot_bytes{bytes.data(), bytes.size()});
  archive(value);
  return value;
}

}  // namespace

TEST_CASE("an archive gives back what it was given, and refuses every shorter copy") {
  CHECK(rc::check([](std::int32_t number, bool flag, const std::vector<std::string>& texts) {
    const Record record{number, flag, texts, {{}, {1, 2}}};
    const std::string bytes = saved(record);
    RC_ASSERT(loaded<Record>(bytes) == record);
    const std::size_t length = *rc::gen::inRange<std::size_t>(0, bytes.size());
    RC_ASSERT_THROWS_AS(loaded<Record>(bytes.substr(0, length)), std::runtime_error);
  }));
}

TEST_CASE("numbers are little-endian, and a sequence starts with a 64-bit count") {
  using namespace std::string_literals;
  CHECK(saved(Record{0x0102, true, {"ab"}, {}}) ==
        "\2\1\0\0"s + "\1" + "\1\0\0\0\0\0\0\0"s + "\2\0\0\0\0\0\0\0ab"s + std::string(8, '\0'));
}

TEST_CASE("a damaged count is refused before anything is allocated for it") {
  for (const std::uint64_t count : {UINT64_MAX, std::uint64_t{1} << 61, std::uint64_t{1} << 40}) {
    const std::string bytes = saved(count) + std::string(64, '\0');
    CHECK_THROWS_AS(loaded<std::vector<double>>(bytes), std::runtime_error);
    CHECK_THROWS_AS(loaded<std::vector<Record>>(bytes), std::runtime_error);
  }
}
