#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "moot/host/error.hpp"
#include "moot/host/system.hpp"

TEST_CASE("a resolved description resolves to itself") {
  const moot::Registry registry;
  for (const std::string& name : moot::System::shipped()) {
    if (name == "xgboost" && !MOOT_HAS_XGBOOST) continue;
    const moot::System system = moot::System::load(name, registry);
    CHECK(system.name() == name);
    if (system.json().find("\"data\"") != std::string::npos) continue;
    CHECK(moot::System::parse(system.json(), registry).json() == system.json());
  }
}

TEST_CASE("a mistyped description is accepted whole or refused with its source") {
  const moot::Registry registry;
  const std::string sound = moot::System::load("auto", registry).json();
  CHECK(rc::check([&] {
    std::string text = sound;
    const auto place = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
    text.replace(
        place, *rc::gen::inRange(0, 4),
        *rc::gen::elementOf(std::vector<std::string>{"", "-", "0", "1e999", "\"", "null", "[", "}",
                                                     ",", "\xFF", ".5", "//", "99999999999"}));
    try {
      const moot::System system = moot::System::parse(text, registry);
      RC_ASSERT(moot::System::parse(system.json(), registry).json() == system.json());
    } catch (const moot::Error& problem) {
      RC_ASSERT(std::string(problem.what()).starts_with("config: "));
    }
  }));
}
