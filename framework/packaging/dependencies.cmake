# The libraries that the host and the bundled plugins need, each with the lowest version that is
# tested, which is Debian 12's.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12 OR
   CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Moot needs g++ 12 or clang 16, or a later one")
endif()

find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(EXPAT 2.5 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt 9.1 REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB 2021.8 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB 1.2.13 REQUIRED)
# Asked for a version, Eigen's package would refuse every later major one.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Moot needs Eigen 3.4 or later, but found ${Eigen3_VERSION}")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(MOOT_HIGHWAY REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
pkg_check_modules(MOOT_UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc>=2.6)
pkg_check_modules(MOOT_HOST_LIBRARIES REQUIRED IMPORTED_TARGET
  libxxhash>=0.8 libzstd>=1.5.4 minizip>=1.1 nanoflann>=1.4.2)
