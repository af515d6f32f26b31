// A C++ class as the host sees it.
#include "core/loading/component.hpp"

#include <doctest/doctest.h>

#include "moot/confidence.hpp"
#include "moot/host/error.hpp"

namespace {

struct Bare {
  static constexpr const char* name = "bare";
  static constexpr const char* help = "has only what it must";
  void score(const moot::Block& /*block*/, moot::Matrix<double> /*confidences*/) const {
    throw std::runtime_error(std::string(5000, 'x'));
  }
};

struct Able : Bare {
  static constexpr double low = -2;
  static constexpr bool is_static = true;
  static constexpr std::uint32_t state_version = 3;
  static moot::Parameters parameters() {
    return {moot::Parameter::number("rate", 0.1, "").above(0).at_most(1).or_names({"auto", "off"}),
            moot::Parameter::text("path", "")};
  }
  void learn(const moot::Block& /*row*/, moot::Time /*time*/) {}
  void state(moot::Archive& archive) { loaded_version = archive.version(); }
  std::uint32_t loaded_version = 0;
};

struct Repetitive : Bare {
  static moot::Parameters parameters() { return Able::parameters() + Able::parameters(); }
};

}  // namespace

TEST_CASE("a class has the abilities that it defines, and no others") {
  const moot::Component bare(moot::confidence<Bare>(), "");
  CHECK(!bare.has_memory());
  CHECK(bare.table(MOOT_STATE_TABLE) == nullptr);
  CHECK(bare.abi.table(bare.source, "moot.from_the_future") == nullptr);

  const moot::Component able(moot::confidence<Able>(), "");
  CHECK(able.has_memory());
  CHECK(able.confidence.flags == MOOT_STATIC);
  CHECK(able.confidence.low == -2);
  CHECK(able.confidence.high == 1);
  CHECK(able.state.version == 3);
  CHECK(able.table(MOOT_CLASSES_TABLE) == nullptr);
}

TEST_CASE("parameters arrive as declared") {
  const moot::Component able(moot::confidence<Able>(), "");
  CHECK(able.parameters.at(0).fallback == "0.1");
  CHECK(able.parameters.at(0).expected() == R"(a number > 0 and <= 1, "auto" or "off")");
  CHECK(!able.parameters.at(1).fallback);
  CHECK_THROWS_WITH_AS(moot::Component(moot::confidence<Repetitive>(), ""),
                       "confidence 'bare' declares the parameter 'rate' twice", moot::Error);
}

TEST_CASE("loading tells the state's version, and refuses bytes that are left over") {
  const moot::Component able(moot::confidence<Able>(), "");
  Able instance;
  moot_error error{};
  CHECK(able.state.load(&instance, 2, {"", 0}, &error) == MOOT_OK);
  CHECK(instance.loaded_version == 2);
  CHECK(able.state.load(&instance, 2, {"x", 1}, &error) == MOOT_FAILED);
}

TEST_CASE("an exception becomes a status and a message that fits") {
  const Bare instance;
  const moot_block block{};
  moot_error error{};
  const moot::Component bare(moot::confidence<Bare>(), "");
  CHECK(bare.confidence.score(&instance, &block, nullptr, &error) == MOOT_FAILED);
  CHECK(error.message == std::string(sizeof error.message - 1, 'x'));
}
