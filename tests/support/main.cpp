#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "moot/host/call.hpp"

int main(int argc, char** argv) {
  // The tests expect advice as the program gives it.
  const moot::CallScope scope({.spell_option = moot::spell_as_flag});
  return doctest::Context(argc, argv).run();
}
