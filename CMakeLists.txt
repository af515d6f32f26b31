cmake_minimum_required(VERSION 3.25)
project(moot VERSION 1.2.0 LANGUAGES C CXX
  DESCRIPTION "A plugin framework for ensemble classifier systems")

option(MOOT_BUILD_HOST "Build the host, the program and the bundled plugins" ${PROJECT_IS_TOP_LEVEL})
option(MOOT_BUILD_TESTS "Build the tests" OFF)
option(MOOT_BUILD_FUZZERS "Build the libFuzzer programs" OFF)
option(MOOT_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

add_subdirectory(sdk)
if(NOT MOOT_BUILD_HOST)
  return()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(PROJECT_IS_TOP_LEVEL)
  option(CMAKE_UNITY_BUILD "Compile many sources as one file, which is several times as fast" ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# One set of baseline flags: wider SIMD is chosen at run time. Without contraction a sum rounds the
# same way wherever the compiler inlines it, which keeps results independent of the block size.
# Loops are vectorised, but not straight code: reading two fields at once just after they were
# written apart stalls the processor, on every call of a stream. A char is signed on arm64 too, so
# that text is hashed and ordered alike on every machine.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
  -fno-math-errno -fno-semantic-interposition -fno-tree-slp-vectorize -fsigned-char
  $<$<BOOL:${MOOT_WARNINGS_AS_ERRORS}>:-Werror>)
# g++ spends a tenth of its time collecting garbage, unless it may keep a gigabyte of it.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)

# The build tree has the layout of an installation, so the library finds its files the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/moot)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/moot/configs SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sdk/templates ${PROJECT_BINARY_DIR}/share/moot/templates SYMBOLIC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
include(framework/packaging/dependencies.cmake)
add_subdirectory(framework)
add_subdirectory(plugins)
add_custom_target(moot_layers
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
          -P ${PROJECT_SOURCE_DIR}/framework/packaging/check-layers.cmake
  COMMENT "Checking that each folder includes only what it may" VERBATIM)
add_dependencies(moot_plugins_common moot_layers)
add_dependencies(moot_objects moot_layers)
if(PROJECT_IS_TOP_LEVEL)
  include(framework/packaging/install.cmake)
  if(SKBUILD)
    include(framework/python/wheel.cmake)
  else()
    include(framework/packaging/packages.cmake)
  endif()
endif()
if(MOOT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MOOT_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
